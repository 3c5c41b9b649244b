//! The whole job on one screen. It goes along with the steps, and so shares their sentences.

use super::{ScreenSpec, step};
use crate::tui::view::overview;

pub const SPEC: ScreenSpec = ScreenSpec { panes: overview::panes, ..step::SPEC };

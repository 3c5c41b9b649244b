//! The whole job on one screen. It goes along with the steps, and so shares their sentences.
//! Where the full figure would be in fragments, a summary shows fewer things whole.

mod figure;
mod summary;

use ratatui::layout::Rect;

use super::{ScreenSpec, step};
use crate::tui::view::pane::Pane;
use crate::tui::view::{Scene, is_wide};

pub const SPEC: ScreenSpec = ScreenSpec { panes, ..step::SPEC };

pub fn panes(scene: Scene, area: Rect) -> Vec<Pane> {
    // Without reducers the figure has three columns, which fit.
    if is_wide(area) || scene.trace.reducer_count() == 0 {
        figure::whole(scene, area)
    } else {
        summary::panes(scene, area)
    }
}

pub use figure::so_far;

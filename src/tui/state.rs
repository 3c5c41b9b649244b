//! Everything that the screen is drawn from. `App` changes it, and `view` only reads it.

use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::Instant;

use ratatui::layout::Rect;

use super::explorer::{Explorer, RunKind};
use super::keys::Context;
use super::modes::{Mode, Picker};
use super::notice::Notice;
use crate::check::Verdict;
use crate::run_handle::RunHandle;

pub struct State {
    pub picker: Picker,
    /// The open job. Without one, the picker shows.
    pub explorer: Option<Explorer>,
    /// What lies over the steps or the picker. The last is active.
    pub modes: Vec<Mode>,
    pub notice: Option<Notice>,
    pub busy: Option<Busy>,
    pub area: Rect,
}

/// The slow work that is under way.
pub struct Busy {
    /// If the work is a check, its verdict after each finding.
    pub verdicts: Option<Receiver<Verdict>>,
    pub run_handle: Arc<RunHandle>,
    pub since: Instant,
    /// The run that is given up if the user cancels.
    pub run: Option<RunKind>,
}

impl State {
    pub fn new(area: Rect) -> Self {
        Self {
            picker: Picker::new(),
            explorer: None,
            modes: Vec::new(),
            notice: None,
            busy: None,
            area,
        }
    }

    /// Which rows of the key table apply.
    pub fn context(&self) -> Context {
        match (self.modes.last(), &self.explorer) {
            (Some(mode), _) => mode.context(),
            (None, Some(explorer)) => explorer.context(),
            (None, None) => Context::Picker,
        }
    }

    /// The topmost mode that takes the place of the panes, rather than lying over them.
    pub fn full_screen_mode(&self) -> Option<&Mode> {
        self.modes.iter().rev().find(|mode| !mode.is_popup())
    }
}

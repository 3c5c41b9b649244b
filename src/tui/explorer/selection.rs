//! Selecting a row in a pane, and following it through the job.

use super::{Effect, Explorer};
use crate::trace::Subject;
use crate::tui::keys::Movement;
use crate::tui::screen::Screen;

/// What the keys that select need to know about the screen.
#[derive(Default)]
pub struct PaneMetrics {
    /// The panes that take the focus, in the order that Tab visits them.
    pub panes: Vec<PaneRows>,
    /// What Enter would follow.
    pub subject: Option<Subject>,
}

#[derive(Clone, Copy)]
pub struct PaneRows {
    pub len: usize,
    /// The row that a selection starts from.
    pub cursor: Option<usize>,
}

impl Explorer {
    pub(super) fn select(&mut self, movement: Movement, metrics: &PaneMetrics) {
        let pane_count = metrics.panes.len();
        if pane_count == 0 {
            return;
        }
        if let Movement::Switch(by) = movement {
            self.pane = (self.pane + pane_count).saturating_add_signed(by) % pane_count;
            self.selection = None;
        }
        let pane = metrics.panes[self.pane % pane_count];
        let rows = match movement {
            Movement::Switch(_) => 0,
            Movement::Rows(by) => by,
            Movement::Leap(by) => by * (pane.len / 10).max(5) as isize,
        };
        // Without a marked row to start from, the first press only shows the selection.
        let row = self.selection.or(pane.cursor).map_or(0, |from| from.saturating_add_signed(rows));
        self.selection = Some(row.min(pane.len - 1));
    }

    pub(super) fn follow_selection(&mut self, metrics: PaneMetrics) -> Option<Effect> {
        if self.screen == Screen::Path {
            let effect = self.go_to_path_entry(&metrics);
            self.show_screen(Screen::Step);
            return effect;
        } else if let Some(subject) = metrics.subject {
            self.follow(subject.clone());
            if self.traces.len() > 1 {
                return Some(self.follow_through_rounds(subject));
            }
        } else {
            return Some(Effect::inform(
                "First select a row with Tab and ↑↓. Enter then follows it through the whole job.",
            ));
        }
        None
    }

    pub(super) fn follow(&mut self, subject: Subject) {
        self.focus = self.trace().map(|trace| trace.follow(subject));
        self.chain_path = None;
        self.show_screen(Screen::Path);
    }
}

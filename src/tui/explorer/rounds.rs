//! Choosing a round from the table of rounds, and telling of a loop that failed.

use super::{Explorer, StepRef};
use crate::tui::screen::Screen;

impl Explorer {
    pub fn selected_round(&self) -> usize {
        self.selection.unwrap_or(self.round).min(self.traces.len().saturating_sub(1))
    }

    pub(super) fn open_selected_round(&mut self) {
        let round = self.selected_round();
        if round != self.round {
            self.leave_lesson();
            self.go_to(StepRef { round, step: 0 });
        }
        self.show_screen(Screen::Step);
    }

    pub(super) fn loop_warning(&self) -> Option<String> {
        let message = self.traces.last()?.loop_failure()?;
        Some(format!("{message}. O shows the rounds, and Esc hides this."))
    }
}

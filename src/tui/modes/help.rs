//! The list of keys. Any key that does not scroll closes it.

use super::{Keystroke, ModeOutcome, moved};
use crate::tui::keys::{self, Context, DialogAction};

pub struct Help {
    pub about: Context,
    pub scroll: usize,
}

impl Help {
    pub(super) fn handle(&mut self, keystroke: &Keystroke) -> ModeOutcome {
        let Some(DialogAction::Move(movement)) = keystroke.dialog_action() else {
            return ModeOutcome::Close;
        };
        self.scroll = moved(self.scroll, keys::bindings(self.about).count(), movement);
        ModeOutcome::Stay
    }
}

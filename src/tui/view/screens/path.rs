//! The way of what is followed, from the input to the output.

use super::{ScreenSpec, step};
use crate::tui::view::{Sentence, path};

pub const SPEC: ScreenSpec = ScreenSpec {
    panes: |scene, area| match scene.focus {
        Some(focus) => vec![path::pane(scene, &focus.path, area)],
        None => (step::SPEC.panes)(scene, area),
    },
    sentence: |_| {
        Sentence::plain(
            "It stays marked with •, and → ← visit only its steps, until Esc lets it go.",
        )
    },
    ..step::SPEC
};

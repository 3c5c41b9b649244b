//! The partition lab: each reducer's load, and what other partitioners would give.

use super::ScreenSpec;
use crate::tui::keys::{ExplorerAction, Setting};
use crate::tui::view::{Sentence, lab};

pub const SPEC: ScreenSpec = ScreenSpec {
    panes: |scene, area| lab::panes(scene, &scene.trace.balance, None, area),
    sentence: |scene| {
        let trace = scene.trace;
        Sentence::plain(lab::sentence(trace, &trace.balance, scene.explorer.shows_diagnosis, false))
    },
    favourites: |_| {
        &[
            ExplorerAction::MoveBoundaries,
            ExplorerAction::ToggleDiagnosis,
            ExplorerAction::Change(Setting::Partitioner),
        ]
    },
};

//! Running the check, and showing its findings as they come.

use std::sync::mpsc;

use super::App;
use crate::check::{self, Verdict};
use crate::tui::explorer::Explorer;
use crate::tui::modes::{Findings, Mode};
use crate::tui::worker::WorkResult;

impl App {
    pub(super) fn start_check(&mut self) {
        let Some(explorer) = &self.state.explorer else { return };
        let scenario = explorer.scenario_on_whole_input();
        let lesson = explorer.lesson.as_ref();
        let goals = lesson.map(|lesson| lesson.content.check.clone()).unwrap_or_default();
        // A lesson's stop is about one finding, which need not be the first.
        let waits_for_all = explorer.finding_to_show().is_some();
        let (sender, verdicts) = mpsc::channel();
        self.spawn(None, move |run_handle| {
            let mut report = |so_far: &Verdict| _ = sender.send(so_far.clone());
            WorkResult::Checked(check::check_and_report(&scenario, &goals, run_handle, &mut report))
        });
        if !waits_for_all && let Some(busy) = &mut self.state.busy {
            busy.verdicts = Some(verdicts);
        }
    }

    pub(super) fn show_findings_so_far(&mut self) {
        if let Some(busy) = &self.state.busy
            && let Some(verdicts) = &busy.verdicts
            && let Some(latest) = verdicts.try_iter().last()
        {
            self.show_verdict(latest);
        }
    }

    pub(super) fn show_verdict(&mut self, verdict: Verdict) {
        if let Some(Mode::Findings(shown)) = self.state.modes.last_mut()
            && !shown.verdict.is_complete
        {
            shown.verdict = verdict;
            return;
        }
        let wanted = self.state.explorer.as_ref().and_then(Explorer::finding_to_show);
        self.state.modes.push(Mode::Findings(Findings::new(verdict, wanted)));
    }
}

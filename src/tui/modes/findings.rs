//! The check, from inside the explorer.

use anyhow::Result;

use super::{Mode, moved};
use crate::check::{self, Verdict};
use crate::tui::keys::Action;
use crate::tui::{App, Position};

pub struct Findings {
    pub verdict: Verdict,
    pub selected: usize,
}

impl App {
    pub(in crate::tui) fn check(&mut self) {
        let Some(explorer) = &self.explorer else { return };
        let scenario = explorer.whole();
        let goals =
            explorer.tour.as_ref().map(|tour| tour.lesson.check.clone()).unwrap_or_default();
        let show = |app: &mut Self, verdict: Result<Verdict>| match verdict {
            Ok(verdict) => app.modes.push(Mode::Findings(Findings { verdict, selected: 0 })),
            Err(error) => app.problem(error),
        };
        self.spawn(move |run_handle| check::check(&scenario, &goals, run_handle), show, |_| {});
    }
}

impl Findings {
    pub(super) fn handle(mut self, app: &mut App, action: Option<Action>) {
        let Some(explorer) = &mut app.explorer else { return };
        match (action, self.verdict.findings.get(self.selected)) {
            (Some(Action::Back), _) | (Some(Action::Enter), None) => {}
            (Some(action @ (Action::Forward | Action::Backward | Action::EditJob)), _) => {
                app.act(action)
            }
            (Some(Action::Enter), Some(finding)) => {
                explorer.leave_tour();
                explorer.set_aside_for(finding.scenario.input.bytes());
                let summary = format!(
                    "The first step that differs: {}. Press 0 for your own settings and input.",
                    finding.summary
                );
                app.adopt(
                    finding.scenario.clone(),
                    Position::Step { round: finding.round, step: finding.step },
                    |app| app.inform(summary),
                );
            }
            _ => {
                self.selected = moved(self.selected, self.verdict.findings.len(), action);
                app.modes.push(Mode::Findings(self));
            }
        }
    }
}

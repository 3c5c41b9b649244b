//! What the check found, as a list to open findings from.

use super::{Keystroke, ModeOutcome, Request, moved};
use crate::check::Verdict;
use crate::tui::explorer::{AfterRun, Explorer};
use crate::tui::keys::{Action, DialogAction};
use crate::tui::opening::Position;

pub struct Findings {
    pub verdict: Verdict,
    pub selected: usize,
}

impl Findings {
    /// Starts on the finding with this cause, if there is one.
    pub fn new(verdict: Verdict, cause: Option<&str>) -> Self {
        let named = verdict.findings.iter().position(|it| Some(it.cause.name()) == cause);
        Self { verdict, selected: named.unwrap_or(0) }
    }

    pub(super) fn handle(&mut self, keystroke: &Keystroke, explorer: &mut Explorer) -> ModeOutcome {
        match keystroke.action {
            Some(Action::Explorer(action)) => ModeOutcome::CloseWith(Request::Explore(action)),
            // The findings are that stop's own screen, and a clicker sends Esc.
            Some(Action::Dialog(DialogAction::Back)) if explorer.is_at_check_stop() => {
                ModeOutcome::Stay
            }
            Some(Action::Dialog(DialogAction::Back)) => ModeOutcome::Close,
            Some(Action::Dialog(DialogAction::Enter)) => self.open_selected(explorer),
            Some(Action::Dialog(DialogAction::Move(movement))) => {
                self.selected = moved(self.selected, self.verdict.findings.len(), movement);
                ModeOutcome::Stay
            }
            _ => ModeOutcome::Stay,
        }
    }

    fn open_selected(&self, explorer: &mut Explorer) -> ModeOutcome {
        let Some(finding) = self.verdict.findings.get(self.selected) else {
            return ModeOutcome::Close;
        };
        explorer.leave_lesson();
        explorer.stash_input(finding.scenario.input.bytes());
        let position = Position::Step { round: finding.round, step: finding.step };
        let shown = if finding.cause.shows_by_chance() {
            "A new run with retried mappers, in which other rows may go wrong, or none".into()
        } else {
            format!("The first step that differs: {}", finding.summary)
        };
        let after = AfterRun::Inform(format!(
            "{shown}. Press 0 to go back to your own settings and input."
        ));
        let effect = explorer.rerun_with(finding.scenario.clone(), position, after);
        ModeOutcome::CloseWith(Request::Effect(effect))
    }
}

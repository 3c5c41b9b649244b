//! A question that hides a step until it is answered or revealed.

use super::{Keystroke, ModeOutcome, Request, moved};
use crate::explain::Question;
use crate::tui::explorer::{Explorer, StepRef};
use crate::tui::keys::{DialogAction, ExplorerAction};
use crate::tui::notice::Notice;

pub struct Quiz {
    pub question: Question,
    pub selected: Option<usize>,
    pub hidden_step: StepRef,
}

impl Quiz {
    pub(super) fn handle(&mut self, keystroke: &Keystroke, explorer: &mut Explorer) -> ModeOutcome {
        let choice_count = self.question.choices.len();
        if let Some(digit) = keystroke.character()
            && let Some(choice) = self.question.choice_with(digit)
        {
            return self.reveal(explorer, Some(choice));
        }
        match keystroke.dialog_action() {
            Some(DialogAction::Choose(choice)) if choice < choice_count => {
                self.reveal(explorer, Some(choice))
            }
            Some(DialogAction::Enter) => self.reveal(explorer, self.selected),
            Some(DialogAction::Forward) => self.reveal(explorer, None),
            Some(DialogAction::StopPredicting) => {
                explorer.predicting = false;
                self.reveal(explorer, None)
            }
            // A lesson has moved to its stop already, so it has to go back.
            Some(DialogAction::Back | DialogAction::Backward) if explorer.is_in_lesson() => {
                ModeOutcome::CloseWith(Request::Explore(ExplorerAction::Backward))
            }
            Some(DialogAction::Back | DialogAction::Backward) => {
                explorer.playing = false;
                ModeOutcome::Close
            }
            Some(DialogAction::Move(movement)) => {
                let row = self.selected.map_or(0, |row| moved(row, choice_count, movement));
                self.selected = Some(row);
                ModeOutcome::Stay
            }
            _ => ModeOutcome::Stay,
        }
    }

    /// Shows the hidden step, and marks the answer if there is one.
    fn reveal(&self, explorer: &mut Explorer, answer: Option<usize>) -> ModeOutcome {
        if !explorer.is_in_lesson() {
            explorer.go_to(self.hidden_step);
        }
        let Some(answer) = answer else { return ModeOutcome::Close };
        let sentence = explorer.sentence();
        explorer.score.answered += 1;
        let notice = if answer == self.question.answer {
            explorer.score.right += 1;
            Notice::Good(format!("Right. {sentence}"))
        } else {
            let given = &self.question.choices[answer];
            let right = &self.question.choices[self.question.answer];
            Notice::Problem(format!("Not {given}, but {right}. {sentence}"))
        };
        ModeOutcome::CloseWith(Request::Notify(notice))
    }
}

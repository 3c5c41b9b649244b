//! A question that hides a step until it is answered or revealed.

use super::{Keystroke, ModeOutcome, Request, moved};
use crate::explain::Question;
use crate::tui::explorer::{Explorer, StepRef};
use crate::tui::keys::{Action, DialogAction, ExplorerAction};
use crate::tui::notice::Answer;
use crate::tui::screen::Screen;

pub struct Quiz {
    pub question: Question,
    pub selected: Option<usize>,
    /// On the timeline, it is the next event that is hidden.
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
        if let Some(Action::Explorer(action)) = keystroke.action {
            return ModeOutcome::CloseWith(Request::Explore(action));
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
            // A clicker sends Esc by itself, and that must neither reveal nor skip the question.
            Some(DialogAction::Back) if explorer.is_in_lesson() => ModeOutcome::Stay,
            Some(DialogAction::Backward) if explorer.is_at_first_stop() => ModeOutcome::Stay,
            // A lesson has moved to its stop already, so it has to go back.
            Some(DialogAction::Backward) if explorer.is_in_lesson() => {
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
            if explorer.screen == Screen::Timeline {
                explorer.go_to_event(explorer.event() + 1);
            } else {
                explorer.go_to(self.hidden_step);
            }
        }
        if let Some(answer) = answer {
            explorer.score.answered += 1;
            explorer.score.right += usize::from(answer == self.question.answer);
        }
        let choice = |index: usize| {
            let text = self.question.choices[index].replace('\n', "; ");
            format!("{}) {text}", Question::letter(index))
        };
        let answer = Answer { right: choice(self.question.answer), chosen: answer.map(choice) };
        ModeOutcome::CloseWith(Request::Reveal(answer))
    }
}

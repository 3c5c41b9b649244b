//! A question that hides a step until it is answered or revealed.

use crossterm::event::Event;

use super::{Mode, moved};
use crate::trace::Question;
use crate::tui::App;
use crate::tui::app::Notice;
use crate::tui::keys::{self, Action};

pub struct Quiz {
    pub question: Question,
    pub selected: Option<usize>,
    /// The step that it hides.
    pub round: usize,
    pub step: usize,
}

impl App {
    pub(in crate::tui) fn quiz(&mut self, question: Question, round: usize, step: usize) {
        self.modes.push(Mode::Quiz(Quiz { question, selected: None, round, step }));
    }
}

impl Quiz {
    pub(super) fn handle(mut self, app: &mut App, action: Option<Action>, event: Event) {
        let Some(explorer) = &mut app.explorer else { return };
        let choices = &self.question.choices;
        let digit = event
            .as_key_event()
            .and_then(keys::typed)
            .and_then(|digit| self.question.choice_with(digit));
        let answer = match digit.map(Action::Choose).or(action) {
            Some(Action::Choose(choice)) if choice < choices.len() => Some(choice),
            Some(Action::Enter) => self.selected,
            Some(Action::Forward) => None,
            Some(Action::Predict) => {
                explorer.predicting = false;
                None
            }
            Some(Action::Back | Action::Backward) => {
                explorer.playing = false;
                return if explorer.is_touring() {
                    app.act(Action::Backward)
                };
            }
            _ => {
                let first = matches!(action, Some(Action::Up | Action::Down)).then_some(0);
                self.selected =
                    self.selected.map(|selected| moved(selected, choices.len(), action)).or(first);
                return app.modes.push(Mode::Quiz(self));
            }
        };
        if !explorer.is_touring() {
            explorer.go(self.round, self.step);
        }
        let Some(answer) = answer else { return };
        let is_right = answer == self.question.answer;
        explorer.score = (explorer.score.0 + usize::from(is_right), explorer.score.1 + 1);
        let right = &choices[self.question.answer];
        let sentence = explorer.sentence();
        app.notice = Some(if is_right {
            Notice::Good(format!("Right. {sentence}"))
        } else {
            Notice::Problem(format!("Not {}, but {right}. {sentence}", choices[answer]))
        });
    }
}

//! Moving partition boundaries. The loads follow at once; the job reruns only when they are kept.

use anyhow::Result;

use super::{Keystroke, ModeOutcome, Prompt, Purpose, Request, cycled};
use crate::engine::Key;
use crate::trace::{Balance, Trace};
use crate::tui::explorer::Explorer;
use crate::tui::keys::{DialogAction, Movement};
use crate::tui::notice::Notice;

pub struct BoundaryEditor {
    pub balance: Balance,
    /// The boundary that the arrows move.
    pub picked: usize,
    pub has_text_keys: bool,
}

impl BoundaryEditor {
    /// None if the run has no boundary to move.
    pub fn new(trace: &Trace) -> Option<Self> {
        let balance = trace.movable()?;
        let first = trace.info().keys.decode(&balance.partitioner.boundaries()[0]);
        let has_text_keys = matches!(first, Key::Text(_));
        Some(Self { balance, picked: 0, has_text_keys })
    }

    pub fn put_at(&mut self, trace: &Trace, typed: String) -> Result<()> {
        let text = crate::engine::typed::unquote(&typed).unwrap_or(typed);
        trace.set_boundary(&mut self.balance, self.picked, text)
    }

    pub(super) fn handle(&mut self, keystroke: &Keystroke, explorer: &mut Explorer) -> ModeOutcome {
        let Some(trace) = explorer.trace() else { return ModeOutcome::Close };
        match keystroke.dialog_action() {
            Some(DialogAction::Back) => ModeOutcome::Close,
            Some(DialogAction::Enter) => {
                let strategy = self.balance.partitioner.strategy.clone();
                ModeOutcome::CloseWith(Request::Effect(explorer.keep_boundaries(strategy)))
            }
            Some(DialogAction::Move(Movement::Switch(by))) => {
                self.picked = cycled(self.picked, self.balance.partitioner.boundaries().len(), by);
                ModeOutcome::Stay
            }
            Some(DialogAction::Forward) => self.move_past(trace, 1),
            Some(DialogAction::Backward) => self.move_past(trace, -1),
            Some(DialogAction::Move(Movement::Leap(by))) => {
                self.move_past(trace, by * (trace.keys().len() / 20).max(2) as isize)
            }
            Some(DialogAction::TypeValue) => ask_for_value(""),
            Some(DialogAction::ToggleDiagnosis) => {
                explorer.shows_diagnosis = !explorer.shows_diagnosis;
                ModeOutcome::Stay
            }
            _ => match keystroke.character() {
                Some(first) if self.starts_value(first) => ask_for_value(&first.to_string()),
                _ => ModeOutcome::Stay,
            },
        }
    }

    fn starts_value(&self, character: char) -> bool {
        character.is_ascii_digit()
            || ['-', '(', '"'].contains(&character)
            || (self.has_text_keys && character.is_alphabetic())
    }

    fn move_past(&mut self, trace: &Trace, keys: isize) -> ModeOutcome {
        if trace.move_boundary(&mut self.balance, self.picked, keys) {
            return ModeOutcome::Stay;
        }
        ModeOutcome::StayWith(Request::Notify(Notice::info(
            "No key lies between this boundary and its neighbour. Tab picks another boundary.",
        )))
    }
}

fn ask_for_value(start: &str) -> ModeOutcome {
    let prompt = Prompt::new("Put the boundary at", Purpose::Boundary);
    ModeOutcome::StayWith(Request::prompt(prompt.starting_with(start)))
}

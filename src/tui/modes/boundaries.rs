//! Moving partition boundaries. The loads follow at once; the job reruns only when they are kept.

use crossterm::event::Event;

use super::{Mode, Prompt};
use crate::engine::Key;
use crate::trace::Balance;
use crate::tui::App;
use crate::tui::keys::{self, Action};

pub struct Boundaries {
    pub balance: Balance,
    pub picked: usize,
    pub has_text_keys: bool,
}

impl App {
    pub(in crate::tui) fn move_boundaries(&mut self) {
        match self
            .explorer
            .as_ref()
            .and_then(|explorer| explorer.trace())
            .and_then(|trace| Some((trace.info(), trace.movable()?)))
        {
            Some((info, balance)) => {
                let has_text_keys =
                    matches!(info.keys.decode(&balance.partitioner.boundaries()[0]), Key::Text(_));
                self.modes.push(Mode::Boundaries(Boundaries { balance, picked: 0, has_text_keys }));
            }
            None => self.inform(
                "A boundary needs two reducers and some keys. Press r for another reducer.",
            ),
        }
    }

    fn type_boundary(&mut self, text: String) {
        let (Some(Mode::Boundaries(mode)), Some(trace)) =
            (self.modes.last_mut(), self.explorer.as_ref().and_then(|explorer| explorer.trace()))
        else {
            return;
        };
        if let Err(error) = trace.set_boundary(&mut mode.balance, mode.picked, text) {
            self.problem(error);
        }
    }
}

impl Boundaries {
    pub(super) fn handle(mut self, app: &mut App, action: Option<Action>, event: Event) {
        let Some(explorer) = &mut app.explorer else { return };
        let Some(trace) = explorer.trace() else { return };
        let count = self.balance.partitioner.boundaries().len();
        let mut typed = None;
        let mut keys = 0;
        match (action, event) {
            (Some(Action::Back), _) => return,
            (Some(Action::Enter), _) => {
                return app.keep_boundaries(self.balance.partitioner.strategy);
            }
            (Some(Action::Switch(by)), _) => {
                self.picked = (self.picked + count).saturating_add_signed(by) % count
            }
            (Some(Action::Forward), _) => keys = 1,
            (Some(Action::Backward), _) => keys = -1,
            (Some(Action::Leap(by)), _) => keys = by * (trace.histogram.len() / 20).max(2) as isize,
            (Some(Action::TypeValue), _) => typed = Some(String::new()),
            (None, Event::Key(key)) => {
                typed = keys::typed(key)
                    .filter(|c| {
                        c.is_ascii_digit() || *c == '-' || (self.has_text_keys && c.is_alphabetic())
                    })
                    .map(String::from)
            }
            _ => {}
        }
        if keys != 0 && !trace.move_boundary(&mut self.balance, self.picked, keys) {
            app.inform(
                "No key lies between this boundary and its neighbour. Tab picks another boundary.",
            );
        } else if action == Some(Action::Why) {
            explorer.why = !explorer.why;
        }
        app.modes.push(Mode::Boundaries(self));
        if let Some(start) = typed {
            let mut prompt = Prompt::new("Put the boundary at", "", App::type_boundary);
            prompt.text.insert_str(start);
            app.prompt(prompt);
        }
    }
}

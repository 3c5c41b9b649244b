//! Opening something to explore, and asking first when it brings code of its own.

use std::path::PathBuf;

use anyhow::Result;

use super::App;
use super::explorer::{Explorer, Tour};
use super::modes::Confirm;
use crate::control::Control;
use crate::lesson::Lesson;
use crate::scenario::{Machine, Saved, Scenario};
use crate::trace::Anchor;

/// Reads whatever has to be read, off the drawing thread. It runs no job.
pub type Opener = Box<dyn FnOnce(&Control) -> Result<Opened> + Send>;

pub struct Opened {
    pub scenario: Scenario,
    pub position: Position,
    pub lesson: Option<Lesson>,
    /// The saved file that this came from.
    pub file: Option<PathBuf>,
    /// Code that the user has to agree to.
    pub foreign_code: Option<String>,
}

#[derive(Clone)]
pub enum Position {
    Step { round: usize, step: usize },
    Anchor(Anchor),
}

impl Opened {
    pub fn new(scenario: Scenario) -> Self {
        Self { scenario, position: Position::Anchor(Anchor::default()), lesson: None, file: None, foreign_code: None }
    }

    pub fn saved(saved: &Saved, file: Option<PathBuf>, machine: &Machine, control: &Control) -> Result<Self> {
        let (scenario, lesson) = (saved.scenario(machine, control)?, Lesson::of(saved)?);
        let foreign_code =
            lesson.as_ref().map_or(Ok(scenario.foreign_code()), |lesson| lesson.foreign_code(&scenario))?;
        Ok(Self { scenario, position: Position::Anchor(saved.position.clone()), lesson, file, foreign_code })
    }

    /// A bundled lesson's edits are bundled code too.
    pub fn bundled(saved: &Saved, machine: &Machine, control: &Control) -> Result<Self> {
        Ok(Self { foreign_code: None, ..Self::saved(saved, None, machine, control)? })
    }
}

impl App {
    pub(super) fn open(&mut self, opener: Opener, on_error: fn(&mut Self, String)) {
        let then = move |app: &mut Self, opened: Result<Opened>| match opened {
            Err(error) => on_error(app, format!("{error:#}")),
            Ok(mut opened) => match opened.foreign_code.take() {
                None => app.begin(opened),
                Some(code) => {
                    let question = "This file carries the code below. It would run with your rights, and could do anything that you can. Run it?";
                    app.ask(Confirm::new(question, |app| app.begin(opened)).showing(&code));
                }
            },
        };
        self.spawn(opener, then, |_| {});
    }

    pub(super) fn begin(&mut self, Opened { scenario, position, lesson, file, .. }: Opened) {
        let tour = lesson.map(|lesson| Tour::new(lesson, scenario.clone()));
        let has_tour = tour.is_some();
        self.explorer = Some(Explorer::new(scenario.clone(), tour, file));
        if has_tour { self.visit_stop(0, false) } else { self.adopt(scenario, position, |_| {}) }
    }
}

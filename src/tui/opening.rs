//! Something to explore, as it was read: a scenario, a saved run or a lesson.

use std::path::PathBuf;

use anyhow::Result;

use crate::jobs::Script;
use crate::lesson::Lesson;
use crate::run_handle::RunHandle;
use crate::scenario::{Machine, Saved, Scenario};
use crate::trace::Anchor;

/// Reads whatever has to be read, off the drawing thread. It runs no code that needs consent.
pub type Opener = Box<dyn FnOnce(&RunHandle) -> Result<Opened> + Send>;

pub struct Opened {
    pub scenario: Scenario,
    pub position: Position,
    pub lesson: Option<Lesson>,
    /// The saved run that this came from, and that `s` offers to replace. Never a lesson.
    pub file: Option<PathBuf>,
    /// Code that the user has to agree to.
    pub foreign_code: Vec<Script>,
    /// Whether its lesson is still to be rehearsed, which runs that code.
    pub needs_rehearsal: bool,
    /// The files, saved by their paths, that are no longer what they were.
    pub changed_files: Vec<String>,
}

#[derive(Clone)]
pub enum Position {
    Step { round: usize, step: usize },
    Anchor(Anchor),
}

impl Opened {
    pub fn new(scenario: Scenario) -> Self {
        Self {
            scenario,
            position: Position::Anchor(Anchor::default()),
            lesson: None,
            file: None,
            foreign_code: Vec::new(),
            needs_rehearsal: false,
            changed_files: Vec::new(),
        }
    }

    pub fn saved(
        saved: &Saved,
        file: Option<PathBuf>,
        machine: &Machine,
        run_handle: &RunHandle,
    ) -> Result<Self> {
        let opened = Self::read(saved, file, machine, run_handle)?;
        if opened.foreign_code.is_empty() { opened.rehearsed(run_handle) } else { Ok(opened) }
    }

    /// A bundled lesson's edits are bundled code too, and the tests have rehearsed it.
    pub fn bundled(saved: &Saved, machine: &Machine, run_handle: &RunHandle) -> Result<Self> {
        let opened = Self::read(saved, None, machine, run_handle)?;
        Ok(Self { foreign_code: Vec::new(), needs_rehearsal: false, ..opened })
    }

    /// Fails if the lesson has a mistake. Call it only once the user has agreed to the code.
    pub(super) fn rehearsed(self, run_handle: &RunHandle) -> Result<Self> {
        if self.needs_rehearsal
            && let Some(lesson) = &self.lesson
        {
            lesson.rehearse(&self.scenario, run_handle)?;
        }
        Ok(Self { foreign_code: Vec::new(), needs_rehearsal: false, ..self })
    }

    fn read(
        saved: &Saved,
        file: Option<PathBuf>,
        machine: &Machine,
        run_handle: &RunHandle,
    ) -> Result<Self> {
        let lesson = Lesson::of(saved)?;
        let scenario = saved.scenario(machine, run_handle)?;
        let foreign_code = match &lesson {
            Some(lesson) => lesson.foreign_code(&scenario)?,
            None => scenario.foreign_code(),
        };
        Ok(Self {
            position: Position::Anchor(saved.position.clone()),
            file: if lesson.is_some() { None } else { file },
            changed_files: saved.changed_files(&scenario),
            // Format 1 allows what a rehearsal refuses, such as a key that the run lacks.
            needs_rehearsal: lesson.is_some() && !saved.is_format_1(),
            scenario,
            lesson,
            foreign_code,
        })
    }
}

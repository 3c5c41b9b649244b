//! Opening something to explore, and asking first when it brings code of its own.

use std::path::PathBuf;

use anyhow::Result;

use super::App;
use super::explorer::{Explorer, Tour};
use super::modes::Confirm;
use crate::jobs::Script;
use crate::lesson::Lesson;
use crate::run_handle::RunHandle;
use crate::scenario::{Machine, Saved, Scenario};
use crate::text::{clip, list, printable};
use crate::trace::Anchor;

/// Reads whatever has to be read, off the drawing thread. It runs no job.
pub type Opener = Box<dyn FnOnce(&RunHandle) -> Result<Opened> + Send>;

pub struct Opened {
    pub scenario: Scenario,
    pub position: Position,
    pub lesson: Option<Lesson>,
    /// The saved run that this came from, and that `s` offers to replace. Never a lesson.
    pub file: Option<PathBuf>,
    /// Code that the user has to agree to.
    pub foreign_code: Vec<Script>,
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
            changed_files: Vec::new(),
        }
    }

    pub fn saved(
        saved: &Saved,
        file: Option<PathBuf>,
        machine: &Machine,
        run_handle: &RunHandle,
    ) -> Result<Self> {
        let lesson = Lesson::of(saved)?;
        let scenario = saved.scenario(machine, run_handle)?;
        let mut foreign_code = scenario.foreign_code();
        if let Some(lesson) = &lesson {
            foreign_code.extend(lesson.edited_code(&scenario)?);
        }
        Ok(Self {
            position: Position::Anchor(saved.position.clone()),
            file: if lesson.is_some() { None } else { file },
            changed_files: saved.changed_files(&scenario),
            scenario,
            lesson,
            foreign_code,
        })
    }

    /// A bundled lesson's edits are bundled code too.
    pub fn bundled(saved: &Saved, machine: &Machine, run_handle: &RunHandle) -> Result<Self> {
        Ok(Self { foreign_code: Vec::new(), ..Self::saved(saved, None, machine, run_handle)? })
    }
}

impl App {
    pub(super) fn open(&mut self, opener: Opener, on_error: fn(&mut Self, String)) {
        let then = move |app: &mut Self, opened: Result<Opened>| match opened {
            Err(error) => on_error(app, format!("{error:#}")),
            Ok(opened) if opened.foreign_code.is_empty() => app.begin(opened),
            Ok(opened) => app.ask_for_consent(opened),
        };
        self.spawn(opener, then, |_| {});
    }

    fn ask_for_consent(&mut self, opened: Opened) {
        let names = list(opened.foreign_code.iter().map(|code| clip(&code.name, 30)));
        let question = format!(
            "This file brings {names}, shown below. That could run with your rights, and do anything that you can. Run it?"
        );
        let section = |script: &Script| {
            format!("# {}\n{}\n", printable(&script.name), script.code.trim_end())
        };
        let sections: Vec<String> = opened.foreign_code.iter().map(section).collect();
        self.ask(Confirm::new(question, |app| app.begin(opened)).showing(&sections.join("\n")));
        self.unseen_question.set(true);
    }

    pub(super) fn begin(
        &mut self,
        Opened { scenario, position, lesson, file, changed_files, .. }: Opened,
    ) {
        let tour = lesson.map(|lesson| Tour::new(lesson, scenario.clone()));
        let has_tour = tour.is_some();
        let mut explorer = Explorer::new(scenario.clone(), tour, file);
        if !changed_files.is_empty() {
            let verb = if changed_files.len() == 1 { "has" } else { "have" };
            explorer.warning = Some(format!(
                "{} {verb} changed since this run was saved. Esc hides this.",
                list(changed_files)
            ));
        }
        self.explorer = Some(explorer);
        if has_tour { self.visit_stop(0, false) } else { self.adopt(scenario, position, |_| {}) }
    }
}

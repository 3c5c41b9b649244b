//! Editing the input and the job. An edit changes the run, and no file until the user says so.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::watch::Watched;
use crate::jobs::{JobSpec, Script};
use crate::scenario::{Scenario, samples};
use crate::tui::App;
use crate::tui::modes::{Confirm, Editor, Mode, Target};

pub(super) struct Edits {
    /// Whether the input has changes that no file holds.
    pub input_unsaved: bool,
    /// The jobs whose code no file holds.
    pub jobs_unsaved: Vec<usize>,
    /// What each job's own file held when it was last read or written.
    pub on_disk: BTreeMap<usize, Script>,
    /// The other files that the jobs need.
    pub watched: Watched,
    /// Where `s` saves.
    pub file: Option<PathBuf>,
}

impl Edits {
    pub fn new(scenario: &Scenario, file: Option<PathBuf>) -> Self {
        let with_file = |(index, job): (usize, &JobSpec)| match job {
            JobSpec::Python(script) if script.path.is_some() => Some((index, script.clone())),
            _ => None,
        };
        Self {
            input_unsaved: false,
            jobs_unsaved: Vec::new(),
            on_disk: scenario.jobs.iter().enumerate().filter_map(with_file).collect(),
            watched: Watched::default(),
            file,
        }
    }

    pub fn is_watching(&self) -> bool {
        !self.on_disk.is_empty() || !self.watched.is_empty()
    }
}

impl super::Explorer {
    pub fn has_unsaved_edits(&self) -> bool {
        self.edits.input_unsaved || !self.edits.jobs_unsaved.is_empty()
    }

    /// The record that the screen is on, as a file and a line from 0.
    fn input_cursor(&self) -> Option<(usize, usize)> {
        let (trace, step) = self
            .trace()
            .filter(|_| self.round == 0)
            .map(|trace| (trace, trace.steps.get(self.step)))?;
        (step.kind == crate::trace::StepKind::Record)
            .then(|| (trace.run.splits[step.task].file, trace.line(step.task, step.index) - 1))
    }
}

impl App {
    pub(in crate::tui) fn edit_input(&mut self) {
        let Some(explorer) = &self.explorer else { return };
        if explorer.is_shrunk() {
            return self
                .inform("This is a finding, on a few lines of your input. Press 0 for all of it, then i to edit.");
        }
        let files = explorer
            .scenario
            .input
            .files
            .iter()
            .map(|file| (file.name.as_str(), &file.text[file.start()..]));
        match Editor::new(Target::Input, files.collect(), explorer.input_cursor().unwrap_or((0, 0)))
        {
            Ok(editor) => self.modes.push(Mode::Editor(editor)),
            Err(error) => self.problem(error),
        }
    }

    pub(in crate::tui) fn edit_job(&mut self) {
        let Some(explorer) = &self.explorer else { return };
        let script = match &explorer.scenario.jobs[explorer.job()] {
            JobSpec::Python(script) => Some(script.clone()),
            JobSpec::Builtin(name) => samples::bundled(name).map(samples::Bundled::script),
            JobSpec::Streaming(_) => None,
        };
        let Some(script) = script else {
            if explorer.edits.watched.is_empty() && !explorer.scenario.side_files.is_empty() {
                return self
                    .inform("These programs came inside the saved file. Edit its side_files, and open it again.");
            }
            return self.inform("Streaming programs are your own files. Save one in your editor, and the job reruns.");
        };
        let line = explorer
            .trace()
            .and_then(|trace| trace.fault_at(explorer.step)?.code_line)
            .map_or(0, |line| line as usize - 1);
        match Editor::new(
            Target::Job(explorer.job(), script.clone()),
            vec![(&script.name, script.code.as_bytes())],
            (0, line),
        ) {
            Ok(editor) => {
                let replaces_table_job = explorer.scenario.jobs[explorer.job()].takes("--header");
                self.modes.push(Mode::Editor(Editor { replaces_table_job, ..editor }));
            }
            Err(error) => self.problem(error),
        }
    }

    /// Reruns with an editor's texts.
    pub(in crate::tui) fn apply_edit(&mut self, editor: &Editor) {
        let Some(scenario) = self.explorer.as_mut().map(|explorer| explorer.edited(editor)) else {
            return;
        };
        self.rerun_and_compare(scenario, String::new());
    }

    /// Afterwards, says `cause` and how the output changed.
    fn rerun_and_compare(&mut self, scenario: Scenario, cause: String) {
        let Some(explorer) = &self.explorer else { return };
        let is_small = scenario.input.bytes() <= crate::limits::EDITOR_BYTES;
        let earlier = explorer
            .traces
            .last()
            .filter(|trace| is_small && trace.failure().is_none())
            .map(Arc::clone);
        self.adopt_in_place(scenario, move |app| {
            let now = app
                .explorer
                .as_ref()
                .and_then(|explorer| explorer.traces.last())
                .filter(|trace| trace.failure().is_none());
            let Some(now) = now else { return };
            let changes = earlier.map(|earlier| now.changes_since(&earlier)).unwrap_or_default();
            let message = cause + &changes;
            if !message.is_empty() {
                app.inform(message);
            }
        });
    }

    /// Reruns once a program, a module or a side file has been saved. Returns whether one was.
    pub(in crate::tui) fn rerun_if_files_changed(&mut self) -> bool {
        let Some(explorer) = &self.explorer else { return false };
        let Some(name) = explorer.edits.watched.changed_file() else { return false };
        self.rerun_and_compare(explorer.scenario.clone(), format!("Reloaded {name}. "));
        true
    }

    /// Takes up a job file that another editor has saved. Returns whether there was one.
    pub(in crate::tui) fn reload_changed_job(&mut self) -> bool {
        let Some(explorer) = &mut self.explorer else { return false };
        // An editor may empty the file for a moment while it saves.
        let reread = |(&index, known): (&usize, &Script)| {
            Some((
                index,
                Script::read(known.path.clone()?)
                    .ok()
                    .filter(|new| new != known && !new.code.is_empty())?,
            ))
        };
        let Some((index, script)) = explorer.edits.on_disk.iter().find_map(reread) else {
            return false;
        };
        explorer.edits.on_disk.insert(index, script.clone());
        let question = format!(
            "{} has changed on disk. Load it, and lose the edits that you made here?",
            script.name
        );
        let conflicts = explorer.edits.jobs_unsaved.contains(&index);
        let load = move |app: &mut Self| {
            let Some(explorer) = &mut app.explorer else { return };
            explorer.edits.jobs_unsaved.retain(|&job| job != index);
            let mut scenario = explorer.scenario.clone();
            let cause = format!("Reloaded {}. ", script.name);
            scenario.jobs[index] = JobSpec::Python(script);
            app.rerun_and_compare(scenario, cause);
        };
        if conflicts {
            self.ask(Confirm::new(question, load))
        } else {
            load(self)
        }
        true
    }
}

impl super::Explorer {
    /// The scenario with an editor's texts, which from now on count as unsaved.
    pub(super) fn edited(&mut self, editor: &Editor) -> Scenario {
        let mut scenario = self.scenario.clone();
        match &editor.target {
            Target::Input => {
                for (index, text) in editor.changed_texts() {
                    scenario.input.files[index] =
                        scenario.input.files[index].with_text(text.into());
                    scenario.dataset =
                        format!("{} (edited)", scenario.dataset.trim_end_matches(" (edited)"));
                    self.edits.input_unsaved = true;
                    self.tour.iter_mut().for_each(|tour| tour.own_input = true);
                }
            }
            Target::Job(index, script) => {
                let code = editor.changed_texts().next().map(|(_, code)| code);
                if code.is_some() && !self.edits.jobs_unsaved.contains(index) {
                    self.edits.jobs_unsaved.push(*index);
                }
                self.tour.iter_mut().for_each(|tour| tour.own_job |= code.is_some());
                scenario.jobs[*index] = JobSpec::Python(Script {
                    code: code.unwrap_or(script.code.clone()),
                    ..script.clone()
                });
            }
        }
        scenario
    }
}

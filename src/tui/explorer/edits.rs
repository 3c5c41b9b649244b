//! Editing the input and the job. An edit changes the run, and no file until the user says so.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::watch::Watched;
use super::{AfterRun, Effect, Explorer, InputCursor};
use crate::jobs::Script;
use crate::limits::EDITOR_BYTES;
use crate::scenario::Scenario;
use crate::trace::StepKind;

/// How the scenario stands to the files that it came from. Jobs go by their index in it.
pub(super) struct Edits {
    /// Whether the input has changes that no file holds.
    input_unsaved: bool,
    /// The jobs whose code no file holds.
    jobs_unsaved: BTreeSet<usize>,
    /// What each job's own file held when it was last read or written.
    on_disk: BTreeMap<usize, Script>,
    /// The other files that the jobs need.
    pub watched: Watched,
    /// Where the run was last saved or opened from.
    saved_run: Option<PathBuf>,
}

pub struct JobToEdit {
    pub job: usize,
    pub script: Script,
    /// Where the cursor starts, from 0.
    pub line: usize,
    /// Whether the code stands in for a built-in that reads tables by fuller rules than it does.
    pub replaces_table_job: bool,
}

#[derive(Clone)]
pub enum EditTarget {
    Input,
    /// A job, and the code that the edit starts from.
    Job {
        job: usize,
        script: Script,
    },
}

/// What comes back from the editor.
pub struct Edit {
    pub target: EditTarget,
    pub changed: Vec<ChangedText>,
}

pub struct ChangedText {
    /// Which of the editor's files this is.
    pub file: usize,
    pub text: String,
}

/// New code for a job: from its file, or on its way there.
pub struct ChangedJob {
    pub job: usize,
    pub script: Script,
}

impl Edits {
    pub fn new(scenario: &Scenario, saved_run: Option<PathBuf>) -> Self {
        let mut on_disk = BTreeMap::new();
        for (job, spec) in scenario.jobs.iter().enumerate() {
            if let Some(script) = spec.scripts().first()
                && script.path.is_some()
            {
                on_disk.insert(job, script.clone());
            }
        }
        Self {
            input_unsaved: false,
            jobs_unsaved: BTreeSet::new(),
            on_disk,
            watched: Watched::default(),
            saved_run,
        }
    }

    pub fn is_watching(&self) -> bool {
        !self.on_disk.is_empty() || !self.watched.is_empty()
    }
}

impl Explorer {
    pub(super) fn edit_input(&self) -> Effect {
        if self.is_shrunk() {
            return Effect::inform(
                "This finding shows only a few lines of your input. Press 0 to get it all back, then i to edit it.",
            );
        }
        Effect::EditInput(self.input_cursor().unwrap_or_default())
    }

    /// The line of the user's input that the step is on.
    fn input_cursor(&self) -> Option<InputCursor> {
        let trace = self.trace()?;
        let step = trace.steps.get(self.step);
        if self.round > 0 || step.kind != StepKind::Record {
            return None;
        }
        let file = trace.split(step.mapper()).file;
        Some(InputCursor { file, line: trace.line_of(step.record()) - 1 })
    }

    pub(super) fn edit_job(&self) -> Effect {
        let job = self.job();
        let spec = &self.scenario.jobs[job];
        if let Some(option) = self.scenario.options.columns.beyond_python_version(spec) {
            return Effect::inform(format!(
                "The Python version of {} has no {option}, so it would compute something else. Open the job without that option to edit it.",
                spec.name()
            ));
        }
        let Some(script) = spec.editable_scripts().into_iter().next() else {
            let came_in_saved_file =
                self.edits.watched.is_empty() && !self.scenario.side_files.is_empty();
            return Effect::inform(if came_in_saved_file {
                "These programs came inside the saved file. Edit its side_files, and open it again."
            } else {
                "Streaming programs are your own files. Save one in your editor, and the job reruns."
            });
        };
        let fault_line = self.trace().and_then(|trace| trace.fault_at(self.step)?.code_line);
        Effect::EditJob(JobToEdit {
            job,
            script,
            line: fault_line.map_or(0, |line| line as usize - 1),
            replaces_table_job: spec.takes("--header"),
        })
    }

    pub fn apply_edit(&mut self, edit: Edit) -> Effect {
        let scenario = self.edited_scenario(edit);
        self.rerun_and_compare(scenario, String::new())
    }

    /// The scenario with an editor's texts, which from now on count as unsaved.
    pub fn edited_scenario(&mut self, Edit { target, mut changed }: Edit) -> Scenario {
        let mut scenario = self.scenario.clone();
        match target {
            EditTarget::Input if changed.is_empty() => {}
            EditTarget::Input => {
                for ChangedText { file, text } in changed {
                    scenario.input.files[file] = scenario.input.files[file].with_text(text.into());
                }
                let dataset = scenario.dataset.trim_end_matches(" (edited)");
                scenario.dataset = format!("{dataset} (edited)");
                self.edits.input_unsaved = true;
                if let Some(lesson) = &mut self.lesson {
                    lesson.has_own_input = true;
                }
            }
            EditTarget::Job { job, mut script } => {
                if let Some(changed) = changed.pop() {
                    script.code = changed.text;
                    self.edits.jobs_unsaved.insert(job);
                    if let Some(lesson) = &mut self.lesson {
                        lesson.has_own_job = true;
                    }
                }
                scenario.jobs[job] = scenario.jobs[job].with_script(script);
            }
        }
        scenario
    }

    /// Afterwards, says `cause` and how the output changed.
    fn rerun_and_compare(&mut self, scenario: Scenario, cause: String) -> Effect {
        let is_small = scenario.input.bytes() <= EDITOR_BYTES;
        let earlier = if is_small { self.completed_trace().cloned() } else { None };
        self.rerun_in_place(scenario, AfterRun::Compare { cause, earlier })
    }

    /// Reruns once a program, a module or a side file has been saved.
    pub fn rerun_if_files_changed(&mut self) -> Option<Effect> {
        let name = self.edits.watched.changed_file()?;
        Some(self.rerun_and_compare(self.scenario.clone(), format!("Reloaded {name}. ")))
    }

    /// A job whose file another editor has saved. Each change is reported once.
    pub fn take_job_changed_on_disk(&mut self) -> Option<ChangedJob> {
        for (&job, known) in &mut self.edits.on_disk {
            let Some(Ok(script)) = known.path.clone().map(Script::read) else { continue };
            // An editor may empty the file for a moment while it saves.
            if script != *known && !script.code.is_empty() {
                *known = script.clone();
                return Some(ChangedJob { job, script });
            }
        }
        None
    }

    pub fn reload_job(&mut self, ChangedJob { job, script }: ChangedJob) -> Effect {
        self.edits.jobs_unsaved.remove(&job);
        let cause = format!("Reloaded {}. ", script.name);
        let mut scenario = self.scenario.clone();
        scenario.jobs[job] = scenario.jobs[job].with_script(script);
        self.rerun_and_compare(scenario, cause)
    }

    pub fn has_unsaved_edits(&self) -> bool {
        self.edits.input_unsaved || !self.edits.jobs_unsaved.is_empty()
    }

    pub fn is_job_unsaved(&self, job: usize) -> bool {
        self.edits.jobs_unsaved.contains(&job)
    }

    /// The first job from `from` on whose code differs from its file, or has none and was edited.
    pub fn job_to_write(&self, from: usize) -> Option<ChangedJob> {
        for (job, spec) in self.scenario.jobs.iter().enumerate().skip(from) {
            let Some(script) = spec.scripts().first() else { continue };
            let needs_writing = match self.edits.on_disk.get(&job) {
                Some(known) => known.code != script.code,
                None => self.is_job_unsaved(job),
            };
            if needs_writing {
                return Some(ChangedJob { job, script: script.clone() });
            }
        }
        None
    }

    pub fn note_job_written(&mut self, ChangedJob { job, script }: ChangedJob) {
        self.edits.jobs_unsaved.remove(&job);
        self.edits.on_disk.insert(job, script.clone());
        self.scenario.jobs[job] = self.scenario.jobs[job].with_script(script);
    }

    pub fn saved_run(&self) -> Option<&Path> {
        self.edits.saved_run.as_deref()
    }

    pub fn note_run_saved(&mut self, path: PathBuf) {
        self.edits.input_unsaved = false;
        self.edits.jobs_unsaved.clear();
        self.edits.saved_run = Some(path);
        self.warning = None;
    }
}

//! Editing the input and the job. An edit changes the run, and no file until the user says so.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::watch::Watched;
use super::{AfterRun, Effect, Explorer, InputCursor};
use crate::engine::Language;
use crate::jobs::Script;
use crate::limits::EDITOR_BYTES;
use crate::scenario::Scenario;
use crate::trace::StepKind;

/// How the scenario stands to the files that it came from. Jobs go by their index in it.
pub(super) struct Edits {
    /// Whether the input has changes that no file holds.
    input_unsaved: bool,
    /// The scripts whose code no file holds.
    scripts_unsaved: BTreeSet<ScriptId>,
    /// What each script's own file held when it was last read or written.
    on_disk: BTreeMap<ScriptId, Script>,
    /// The other files that the jobs need.
    pub watched: Watched,
    /// Where the run was last saved or opened from.
    saved_run: Option<PathBuf>,
}

/// One of the files of code of one of the scenario's jobs.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct ScriptId {
    job: usize,
    name: String,
}

impl ScriptId {
    fn new(job: usize, script: &Script) -> Self {
        Self { job, name: script.name.clone() }
    }
}

pub struct JobToEdit {
    pub job: usize,
    pub scripts: Vec<Script>,
    pub cursor: InputCursor,
    /// Whether the code stands in for a built-in that reads tables by fuller rules than it does.
    pub replaces_table_job: bool,
}

#[derive(Clone)]
pub enum EditTarget {
    Input,
    /// A job, and the code that the edit starts from.
    Job {
        job: usize,
        scripts: Vec<Script>,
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
    /// What `script` replaces.
    pub id: ScriptId,
    pub script: Script,
}

impl Edits {
    pub fn new(scenario: &Scenario, saved_run: Option<PathBuf>) -> Self {
        let mut on_disk = BTreeMap::new();
        for (job, spec) in scenario.jobs.iter().enumerate() {
            for script in spec.scripts().iter().filter(|script| script.path.is_some()) {
                on_disk.insert(ScriptId::new(job, script), script.clone());
            }
        }
        Self {
            input_unsaved: false,
            scripts_unsaved: BTreeSet::new(),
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
        // A program that submits its own jobs may give the first one only some of the files.
        let name = &trace.file(step.mapper()).name;
        let file = self.scenario.input.files.iter().position(|file| file.name == *name)?;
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
        let scripts = spec.editable_scripts();
        if scripts.is_empty() {
            return Effect::inform(self.why_no_code());
        }
        let cursor = self.code_cursor(&scripts).unwrap_or_default();
        Effect::EditJob(JobToEdit {
            job,
            scripts,
            cursor,
            replaces_table_job: spec.takes("--header"),
        })
    }

    fn why_no_code(&self) -> &'static str {
        let runs_commands = self.scenario.jobs[self.job()].command_problems().is_some();
        if !runs_commands {
            "This job came compiled, with no source to edit. Open its .java files to edit it here."
        } else if self.edits.watched.is_empty() && !self.scenario.side_files.is_empty() {
            "These programs came inside the saved file. Edit its side_files, and open it again."
        } else {
            "Streaming programs are your own files. Save one in your editor, and the job reruns."
        }
    }

    /// The line that the code pane marks or starts with, or the one that kept the job from running.
    fn code_cursor(&self, scripts: &[Script]) -> Option<InputCursor> {
        let Some(trace) = self.trace() else {
            return cursor_in_error(self.stopped.as_ref()?, scripts);
        };
        let code = trace.code_at(self.step)?;
        let line = trace.info().source.as_ref()?.line(code.marked.unwrap_or(code.lines?.start))?;
        let file = scripts.iter().position(|script| script.name == line.file.name)?;
        Some(InputCursor { file, line: line.number_in_file as usize - 1 })
    }

    pub fn apply_edit(&mut self, edit: Edit) -> Effect {
        let scenario = self.edited_scenario(edit);
        self.rerun_and_compare(scenario, String::new())
    }

    /// The scenario with an editor's texts, which from now on count as unsaved.
    pub fn edited_scenario(&mut self, Edit { target, changed }: Edit) -> Scenario {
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
            // Even unchanged, a built-in's Python version takes its place.
            EditTarget::Job { job, mut scripts } if changed.is_empty() => {
                scenario.jobs[job] = scenario.jobs[job].with_script(scripts.swap_remove(0));
            }
            EditTarget::Job { job, scripts } => {
                for ChangedText { file, text } in changed {
                    let script = Script { code: text, ..scripts[file].clone() };
                    self.edits.scripts_unsaved.insert(ScriptId::new(job, &script));
                    scenario.jobs[job] = scenario.jobs[job].with_script(script);
                }
                if let Some(lesson) = &mut self.lesson {
                    lesson.has_own_job = true;
                }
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
        for (id, known) in &mut self.edits.on_disk {
            let Some(Ok(Script { code, .. })) = known.path.clone().map(Script::read) else {
                continue;
            };
            // An editor may empty the file for a moment while it saves.
            if code != known.code && !code.is_empty() {
                known.code = code;
                return Some(ChangedJob { id: id.clone(), script: known.clone() });
            }
        }
        None
    }

    pub fn reload_job(&mut self, ChangedJob { id, script }: ChangedJob) -> Effect {
        self.edits.scripts_unsaved.remove(&id);
        let cause = format!("Reloaded {}. ", script.name);
        let mut scenario = self.scenario.clone();
        scenario.jobs[id.job] = scenario.jobs[id.job].with_script(script);
        self.rerun_and_compare(scenario, cause)
    }

    pub fn has_unsaved_edits(&self) -> bool {
        self.edits.input_unsaved || !self.edits.scripts_unsaved.is_empty()
    }

    pub fn is_script_unsaved(&self, id: &ScriptId) -> bool {
        self.edits.scripts_unsaved.contains(id)
    }

    /// The next script after `after` that differs from its file, or has none and was edited.
    pub fn script_to_write(&self, after: Option<&ScriptId>) -> Option<ChangedJob> {
        let mut changed = Vec::new();
        for (job, spec) in self.scenario.jobs.iter().enumerate() {
            for script in spec.scripts() {
                let id = ScriptId::new(job, script);
                let needs_writing = match self.edits.on_disk.get(&id) {
                    Some(known) => known.code != script.code,
                    None => self.is_script_unsaved(&id),
                };
                if needs_writing && Some(&id) > after {
                    changed.push(ChangedJob { id, script: script.clone() });
                }
            }
        }
        changed.into_iter().min_by_key(|changed| changed.id.clone())
    }

    pub fn note_script_written(&mut self, id: &ScriptId, path: PathBuf, code: String) {
        // A Java file has the name of its class, wherever a copy is written.
        let name = match path.file_name() {
            Some(name) if Language::of_file(&id.name) != Language::Java => {
                name.to_string_lossy().into()
            }
            _ => id.name.clone(),
        };
        let script = Script { name, code, path: Some(path) };
        self.edits.scripts_unsaved.remove(id);
        self.edits.on_disk.remove(id);
        self.edits.on_disk.insert(ScriptId::new(id.job, &script), script.clone());
        self.scenario.jobs[id.job] = self.scenario.jobs[id.job].with_script(script);
    }

    pub fn saved_run(&self) -> Option<&Path> {
        self.edits.saved_run.as_deref()
    }

    pub fn note_run_saved(&mut self, path: PathBuf) {
        self.edits.input_unsaved = false;
        self.edits.scripts_unsaved.clear();
        self.edits.saved_run = Some(path);
        self.warning = None;
    }
}

/// The place that an error names as `FILE:LINE:`, the way compilers do.
fn cursor_in_error(error: &str, scripts: &[Script]) -> Option<InputCursor> {
    error.split_whitespace().find_map(|word| {
        let (name, line) = word.strip_suffix(':')?.rsplit_once(':')?;
        let file = scripts.iter().position(|script| Path::new(&script.name).ends_with(name))?;
        Some(InputCursor { file, line: line.parse::<usize>().ok()?.checked_sub(1)? })
    })
}

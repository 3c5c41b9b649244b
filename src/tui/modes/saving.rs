//! Saving, and leaving. Nothing is overwritten and no edit is lost without a question.
//!
//! Saving is a chain of questions: a file for each edited job's code, then one for the whole run.
//! Each function here is one link, and returns the request for the next. `leave` is handed along
//! the chain, and says where the user goes at its end.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::prompt::{is_json, typed_path};
use super::{Confirm, Leave, Prompt, Purpose, Request};
use crate::files;
use crate::jobs::Script;
use crate::scenario::{Saved, Scenario};
use crate::trace::Anchor;
use crate::tui::explorer::{ChangedJob, Explorer, ScriptId};
use crate::tui::notice::Notice;

/// Leaves at once if nothing is unsaved, and asks first otherwise.
pub fn ask_before_leaving(explorer: Option<&Explorer>, leave: Leave) -> Request {
    if !explorer.is_some_and(Explorer::has_unsaved_edits) {
        return Request::Leave(leave);
    }
    let question = "You have unsaved edits. Save them first? Answering no discards them.";
    let confirm = Confirm::new(question, Request::SaveAndLeave(leave));
    Request::confirm(confirm.or_else(Request::Leave(leave)))
}

/// Asks where to write the next edited script after `after`, or else the run.
pub fn ask_for_next_file(
    explorer: &Explorer,
    after: Option<&ScriptId>,
    leave: Option<Leave>,
) -> Request {
    if let Some(changed) = explorer.script_to_write(after) {
        let script = &changed.script;
        let suggested = script.path.clone().unwrap_or(file_name(&script.name).into());
        let has_several_files = explorer.scenario.jobs.iter().any(|job| job.scripts().len() > 1);
        let what = if has_several_files { &script.name } else { "the job's code" };
        let label = format!("Write {what} to (leave empty to skip)");
        let prompt = Prompt::new(label, Purpose::JobFile(changed, leave));
        return Request::prompt(prompt.suggesting(&suggested));
    }
    if let Some(leave) = leave
        && !explorer.has_unsaved_edits()
    {
        return Request::Leave(leave);
    }
    let label = "Save the job, its settings, the input and your place to";
    let prompt = Prompt::new(label, Purpose::RunFile(leave));
    Request::prompt(prompt.suggesting(&suggested_run_file(explorer)))
}

pub fn write_job(
    explorer: &Explorer,
    ChangedJob { id, script }: ChangedJob,
    typed: &str,
    leave: Option<Leave>,
) -> Request {
    if typed.trim().is_empty() {
        return ask_for_next_file(explorer, Some(&id), leave);
    }
    let path = typed_path(typed);
    if let Err(error) = Script::check_may_replace(&path) {
        return Request::problem(error);
    }
    PendingWrite::new(path, script.code, Contents::Script(id), leave).into_request()
}

/// A run on its way to a file. Turning it into JSON may be slow, so it holds all that it needs.
pub struct RunToSave {
    scenario: Scenario,
    position: Anchor,
    path: PathBuf,
    leave: Option<Leave>,
}

impl RunToSave {
    pub fn new(explorer: &Explorer, typed: &str, leave: Option<Leave>) -> Self {
        let mut path = typed_path(typed);
        if !is_json(&path) {
            path.add_extension("json");
        }
        let scenario = explorer.scenario_on_whole_input();
        Self { scenario, position: explorer.anchor().unwrap_or_default(), path, leave }
    }

    pub fn into_write(self) -> Result<PendingWrite> {
        self.scenario.check_file_names()?;
        let mut saved = Saved::new(&self.scenario, self.position)?;
        if self.path.is_file()
            && let Ok(old) = Saved::read(&self.path)
        {
            // A lesson's stops build on its start, so no run may replace that start.
            if old.is_lesson() {
                bail!(
                    "{} is a lesson, and this would replace its start. Press s and type another name.",
                    self.path.display()
                );
            }
            saved.rest = old.rest;
        }
        Ok(PendingWrite::new(self.path, saved.to_json()?, Contents::Run, self.leave))
    }
}

pub struct PendingWrite {
    path: PathBuf,
    text: String,
    contents: Contents,
    /// Whether the file exists, so that the user has to agree first.
    replaces: bool,
    leave: Option<Leave>,
}

enum Contents {
    Script(ScriptId),
    Run,
}

impl PendingWrite {
    fn new(path: PathBuf, text: String, contents: Contents, leave: Option<Leave>) -> Self {
        Self { replaces: files::exists(&path), path, text, contents, leave }
    }

    /// The write itself, or first the question whether to replace the file.
    pub fn into_request(self) -> Request {
        if !self.replaces {
            return Request::Write(Box::new(self));
        }
        let question = format!("{} exists. Replace it?", self.path.display());
        Request::confirm(Confirm::new(question, Request::Write(Box::new(self))))
    }

    pub fn write(self, explorer: &mut Explorer) -> Vec<Request> {
        if let Err(error) = files::save(&self.path, self.text.as_bytes(), self.replaces) {
            return vec![Request::problem(error)];
        }
        let shown = self.path.display().to_string();
        match self.contents {
            Contents::Script(id) => {
                explorer.note_script_written(&id, self.path, self.text);
                let notice = Notice::Good(format!("Wrote {shown}."));
                vec![Request::Notify(notice), ask_for_next_file(explorer, Some(&id), self.leave)]
            }
            Contents::Run => {
                explorer.note_run_saved(self.path);
                let notice = Notice::Good(format!("Saved. Reopen it with: mrlens explore {shown}"));
                let mut requests = vec![Request::Notify(notice)];
                requests.extend(self.leave.map(Request::Leave));
                requests
            }
        }
    }
}

/// When there is no chance to ask, unsaved edits go to a new temporary file.
pub fn rescue(explorer: &Explorer) -> Option<PathBuf> {
    if !explorer.has_unsaved_edits() {
        return None;
    }
    let position = explorer.anchor().unwrap_or_default();
    let saved = Saved::new(&explorer.scenario_on_whole_input(), position).ok()?;
    let json = saved.to_json().ok()?;
    let file =
        tempfile::Builder::new().prefix("mrlens-unsaved-").suffix(".json").tempfile().ok()?;
    std::fs::write(file.path(), json).ok()?;
    file.into_temp_path().keep().ok()
}

fn suggested_run_file(explorer: &Explorer) -> PathBuf {
    if let Some(path) = explorer.saved_run() {
        return path.into();
    }
    let job = file_name(explorer.scenario.jobs[0].name());
    let ending = if explorer.lesson.is_some() { "-run.json" } else { ".json" };
    let endings = [".py", ".java", ".jar"];
    let stem = endings.iter().find_map(|it| job.strip_suffix(it)).unwrap_or(&job);
    format!("{stem}{ending}").into()
}

/// A job's name may come from a saved file, which gets no say in the folder that is written to.
fn file_name(path: impl AsRef<Path>) -> String {
    path.as_ref().file_name().unwrap_or_default().to_string_lossy().into()
}

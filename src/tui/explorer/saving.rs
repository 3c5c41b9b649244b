//! Saving, and leaving. Nothing is overwritten and no edit is lost without a question.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::Explorer;
use crate::files;
use crate::jobs::{JobSpec, Script};
use crate::scenario::{Saved, Scenario};
use crate::trace::Anchor;
use crate::tui::modes::{Confirm, Mode, Prompt, typed_path};
use crate::tui::{App, app::Notice};

type Next = Box<dyn FnOnce(&mut App) + Send>;

/// What to write to `target`. A lesson's stops build on its start, so no run may take that start's place.
fn to_json(scenario: &Scenario, position: Anchor, target: &Path) -> Result<String> {
    scenario.check_file_names()?;
    let mut saved = Saved::new(scenario, position)?;
    if target.is_file()
        && let Ok(old) = Saved::read(target)
    {
        if old.is_lesson() {
            bail!(
                "{} is a lesson, and this would replace its start. Press s and type another name.",
                target.display()
            );
        }
        saved.rest = old.rest;
    }
    saved.to_json()
}

impl Explorer {
    fn suggested_file(&self) -> PathBuf {
        let job = plain_name(self.scenario.jobs[0].name());
        let ending = if self.tour.is_some() { "-run.json" } else { ".json" };
        self.edits.file.clone().unwrap_or(format!("{}{ending}", job.trim_end_matches(".py")).into())
    }

    /// A job whose code differs from its file, or that has none and was edited.
    fn job_to_write(&self, from: usize) -> Option<(usize, Script)> {
        self.scenario.jobs.iter().enumerate().skip(from).find_map(|(index, job)| {
            match (job, self.edits.on_disk.get(&index)) {
                (JobSpec::Python(script), Some(known)) if known.code != script.code => {
                    Some((index, script.clone()))
                }
                (JobSpec::Python(script), None) if self.edits.jobs_unsaved.contains(&index) => {
                    Some((index, script.clone()))
                }
                _ => None,
            }
        })
    }
}

/// A job's name may come from a saved file, which gets no say in the folder that is written to.
fn plain_name(name: &str) -> String {
    Path::new(name).file_name().unwrap_or_default().to_string_lossy().into()
}

impl App {
    /// Offers to write each edited job's code, then saves the whole run as JSON.
    pub(super) fn save(&mut self, then: impl FnOnce(&mut Self) + Send + 'static) {
        self.offer_job_files(0, Box::new(|app| app.save_run(Box::new(then))));
    }

    /// Does `then` once nothing unsaved stands in the way.
    pub(in crate::tui) fn leave(&mut self, then: fn(&mut Self)) {
        if !self.explorer.as_ref().is_some_and(Explorer::has_unsaved_edits) {
            return then(self);
        }
        let save_the_rest = move |app: &mut Self| match &app.explorer {
            Some(explorer) if explorer.has_unsaved_edits() => app.save_run(Box::new(then)),
            _ => then(app),
        };
        let save = move |app: &mut Self| app.offer_job_files(0, Box::new(save_the_rest));
        self.ask(
            Confirm::new(
                "You have unsaved edits. Save them first? Answering no discards them.",
                save,
            )
            .or_else(then),
        );
    }

    fn offer_job_files(&mut self, from: usize, then: Next) {
        let Some((index, script)) =
            self.explorer.as_ref().and_then(|explorer| explorer.job_to_write(from))
        else {
            return then(self);
        };
        let suggested = script.path.clone().unwrap_or(plain_name(&script.name).into());
        let accept = move |app: &mut Self, text: String| {
            if text.trim().is_empty() {
                return app.offer_job_files(index + 1, then);
            }
            let path = typed_path(&text);
            let name = path.file_name().unwrap_or_default().to_string_lossy().into();
            let written = Script { name, path: Some(path.clone()), code: script.code.clone() };
            app.write(
                path,
                script.code,
                Box::new(move |app| {
                    if let Some(explorer) = &mut app.explorer {
                        explorer.edits.jobs_unsaved.retain(|&job| job != index);
                        explorer.scenario.jobs[index] = JobSpec::Python(written.clone());
                        explorer.edits.on_disk.insert(index, written);
                    }
                    app.offer_job_files(index + 1, then);
                }),
            );
        };
        self.prompt(Prompt::new(
            "Write the job's code to (leave empty to skip)",
            &suggested.to_string_lossy(),
            accept,
        ));
    }

    fn save_run(&mut self, then: Next) {
        let Some(explorer) = &self.explorer else { return };
        let suggested = explorer.suggested_file();
        let accept = move |app: &mut Self, text: String| {
            let mut path = typed_path(&text);
            if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
                path.add_extension("json");
            }
            let saved = path.clone();
            let done = move |app: &mut Self| {
                app.notice = Some(Notice::Good(format!(
                    "Saved. Reopen it with: mrlens explore {}",
                    saved.display()
                )));
                if let Some(explorer) = &mut app.explorer {
                    explorer.edits.input_unsaved = false;
                    explorer.edits.jobs_unsaved = Vec::new();
                    explorer.edits.file = Some(saved);
                    explorer.warning = None;
                }
                then(app);
            };
            let Some(explorer) = &app.explorer else { return };
            let scenario = explorer.whole();
            let position = explorer.anchor().unwrap_or_default();
            let target = path.clone();
            let write = move |app: &mut Self, json: Result<String>| match json {
                Ok(json) => app.write(path, json, Box::new(done)),
                Err(error) => app.problem(error),
            };
            app.spawn(move |_| to_json(&scenario, position, &target), write, |_| {});
        };
        self.prompt(Prompt::new(
            "Save the job, its settings, the input and your place to",
            &suggested.to_string_lossy(),
            accept,
        ));
    }

    fn write(&mut self, path: PathBuf, text: String, then: Next) {
        let replace = files::exists(&path);
        let question = format!("{} exists. Replace it?", path.display());
        let write = move |app: &mut Self| match files::save(&path, text.as_bytes(), replace) {
            Ok(()) => {
                app.notice = Some(Notice::Good(format!("Wrote {}.", path.display())));
                then(app);
            }
            Err(error) => app.problem(error),
        };
        if replace { self.ask(Confirm::new(question, write)) } else { write(self) }
    }

    /// When there is no chance to ask, unsaved edits go to a new temporary file.
    pub(in crate::tui) fn rescue(&mut self) -> Option<PathBuf> {
        let explorer = self.explorer.as_mut()?;
        for mode in &self.modes {
            if let Mode::Editor(editor) = mode {
                explorer.scenario = explorer.edited(editor);
            }
        }
        if !explorer.has_unsaved_edits() {
            return None;
        }
        let json = Saved::new(&explorer.whole(), explorer.anchor().unwrap_or_default())
            .ok()?
            .to_json()
            .ok()?;
        let file =
            tempfile::Builder::new().prefix("mrlens-unsaved-").suffix(".json").tempfile().ok()?;
        std::fs::write(file.path(), json).ok()?;
        file.into_temp_path().keep().ok()
    }
}

//! Saving, and leaving. Nothing is overwritten and no edit is lost without a question.

use std::path::PathBuf;

use anyhow::Result;

use super::Explorer;
use crate::files;
use crate::jobs::{JobSpec, Script};
use crate::scenario::Saved;
use crate::tui::modes::{Confirm, Mode, Prompt, typed_path};
use crate::tui::{App, app::Notice};

type Next = Box<dyn FnOnce(&mut App)>;

impl Explorer {
    fn to_json(&self) -> Result<String> {
        let mut saved = Saved::new(&self.whole(), self.anchor().unwrap_or_default())?;
        // Saving over a lesson must not cost it its stops.
        if let Some(old) = self.edits.file.as_deref().and_then(|file| Saved::read(file).ok()) {
            saved.rest = old.rest;
        }
        saved.to_json()
    }

    /// A job whose code differs from its file, or that has none and was edited.
    fn job_to_write(&self, from: usize) -> Option<(usize, Script)> {
        self.scenario.jobs.iter().enumerate().skip(from).find_map(|(index, job)| {
            match (job, self.edits.on_disk.get(&index)) {
                (JobSpec::Python(script), Some(known)) if known.code != script.code => Some((index, script.clone())),
                (JobSpec::Python(script), None) if self.edits.jobs_unsaved.contains(&index) => {
                    Some((index, script.clone()))
                }
                _ => None,
            }
        })
    }
}

impl App {
    /// Offers to write each edited job's code, then saves the whole run as JSON.
    pub(super) fn save(&mut self, then: impl FnOnce(&mut Self) + 'static) {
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
            Confirm::new("You have unsaved edits. Save them first? Answering no discards them.", save).or_else(then),
        );
    }

    fn offer_job_files(&mut self, from: usize, then: Next) {
        let Some((index, script)) = self.explorer.as_ref().and_then(|explorer| explorer.job_to_write(from)) else {
            return then(self);
        };
        let suggested = script.path.clone().unwrap_or(script.name.clone().into());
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
        self.prompt(Prompt::new("Write the job's code to (leave empty to skip)", &suggested.to_string_lossy(), accept));
    }

    fn save_run(&mut self, then: Next) {
        let Some(explorer) = &self.explorer else { return };
        let job = explorer.scenario.jobs[0].name();
        let suggested = explorer.edits.file.clone().unwrap_or(format!("{}.json", job.trim_end_matches(".py")).into());
        let accept = move |app: &mut Self, text: String| {
            let mut path = typed_path(&text);
            if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
                path.add_extension("json");
            }
            let saved = path.clone();
            let done = move |app: &mut Self| {
                app.notice = Some(Notice::Good(format!("Saved. Reopen it with: mrlens explore {}", saved.display())));
                if let Some(explorer) = &mut app.explorer {
                    (explorer.edits.input_unsaved, explorer.edits.jobs_unsaved, explorer.edits.file) =
                        (false, Vec::new(), Some(saved));
                }
                then(app);
            };
            match app.explorer.as_ref().map(Explorer::to_json) {
                Some(Ok(json)) => app.write(path, json, Box::new(done)),
                Some(Err(error)) => app.problem(error),
                None => {}
            }
        };
        self.prompt(Prompt::new(
            "Save the job, its settings, the input and your place to",
            &suggested.to_string_lossy(),
            accept,
        ));
    }

    fn write(&mut self, path: PathBuf, text: String, then: Next) {
        let (replace, question) = (files::exists(&path), format!("{} exists. Replace it?", path.display()));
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
        let json = explorer.has_unsaved_edits().then(|| explorer.to_json().ok())??;
        let file = tempfile::Builder::new().prefix("mrlens-unsaved-").suffix(".json").tempfile().ok()?;
        std::fs::write(file.path(), json).ok()?;
        file.into_temp_path().keep().ok()
    }
}

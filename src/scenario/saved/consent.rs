//! What the user has to read, and agree to, before a saved file opens.
//!
//! That is everything that is not bundled and could ever run. Any side file could: a job may
//! import it, and a built-in job becomes a Python job when the user edits it.

use std::fs;

use super::format_1;
use crate::jobs::{JobSpec, LocalFile, Script, SideFile};
use crate::limits;
use crate::scenario::{Scenario, samples};

/// Of a folder, more files than this are not shown.
const MOST_FILES: usize = 100;

impl Scenario {
    /// Code comes first, since a long table would push it out of sight.
    pub fn foreign_code(&self) -> Vec<Script> {
        let mut files = Vec::new();
        let mut named = Vec::new();
        for file in &self.side_files {
            match file {
                SideFile::Text { name, text } if is_bundled_side_file(name, text) => {}
                SideFile::Text { name, text } => files.push(Script::new(name, text.clone())),
                SideFile::Link { name, path } => named.push(LocalFile {
                    name: name.clone(),
                    path: path.clone(),
                    typed_as: None,
                    is_shipped: true,
                }),
            }
        }
        for file in self.local_files() {
            if !named.contains(&file) {
                named.push(file);
            }
        }
        files.extend(named.into_iter().flat_map(on_this_computer));
        files.sort_by_key(|file| !file.name.ends_with(".py") && !file.code.starts_with("#!"));
        self.jobs.iter().filter_map(foreign_job).chain(files).collect()
    }
}

fn foreign_job(job: &JobSpec) -> Option<Script> {
    if is_bundled(job) {
        return None;
    }
    job.code_to_confirm()
}

/// Bundled code with anything added, such as a jar or an argument, is not bundled.
fn is_bundled(job: &JobSpec) -> bool {
    let [script] = job.scripts() else { return false };
    let is_same =
        |bundled: Script| bundled.code == script.code && JobSpec::of_script(script.clone()) == *job;
    samples::catalog()
        .iter()
        .any(|job| is_same(job.script()) || format_1::job(&job.name).is_some_and(is_same))
}

fn is_bundled_side_file(name: &str, text: &str) -> bool {
    let mut bundled_names =
        samples::catalog().iter().flat_map(|job| &job.datasets).flat_map(|set| &set.side_files);
    bundled_names.any(|bundled| bundled == name) && samples::data(name) == text
}

/// A file or folder that the saved file only names. It may have come in the same download.
fn on_this_computer(named: LocalFile) -> Vec<Script> {
    let mut shown = Vec::new();
    if named.path.is_dir() {
        let note = format!(
            "# All of the folder {}. Up to {MOST_FILES} of its files are shown.\n",
            named.path.display()
        );
        shown.push(Script::new(&named.name, note));
    }
    for file in named.files_within(MOST_FILES) {
        let is_small = file
            .path
            .metadata()
            .is_ok_and(|it| it.is_file() && it.len() <= limits::EDITOR_BYTES as u64);
        let text = if is_small { fs::read_to_string(&file.path).ok() } else { None };
        let text =
            text.unwrap_or("# It is missing, too large to show, or not UTF-8 text.\n".into());
        shown.push(Script::new(&file.name, format!("# The file {}\n{text}", file.path.display())));
    }
    shown
}

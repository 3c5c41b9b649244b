//! The files that a saved file holds besides the jobs' own code, so that they run from any folder.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};

use crate::jobs::{JobSpec, LocalFile, SideFile};
use crate::limits;
use crate::scenario::Scenario;

/// A folder with more files than this is saved by its path.
const MOST_FILES: usize = 1000;

pub struct Inlined {
    pub jobs: Vec<JobSpec>,
    pub side_files: Vec<SideFile>,
    /// The names of the side files that no flag ships.
    pub unshipped: BTreeSet<String>,
}

impl Inlined {
    pub fn new(scenario: &Scenario) -> Self {
        let local_files = scenario.local_files();
        let jobs = scenario
            .jobs
            .iter()
            .map(|job| job.using_saved_copies(&local_files).unwrap_or(job.clone()))
            .collect();
        let texts = scenario.side_files.iter().filter(|file| matches!(file, SideFile::Text { .. }));
        let mut side_files: Vec<SideFile> = texts.cloned().collect();
        let mut unshipped = scenario.unshipped.clone();
        for file in local_files {
            let is_shipped = file.is_shipped && !scenario.unshipped.contains(&file.name);
            for copy in inline(file) {
                // Of two files with one name, the first is kept.
                if !is_shipped && side_files.iter().all(|earlier| earlier.name() != copy.name()) {
                    unshipped.insert(copy.name().into());
                }
                side_files.push(copy);
            }
        }
        let mut names = BTreeSet::new();
        side_files.retain(|file| names.insert(file.name().to_string()));
        Self { jobs, side_files, unshipped }
    }
}

impl Scenario {
    /// The files on this computer that the jobs are made of.
    pub fn local_files(&self) -> Vec<LocalFile> {
        let mut files: Vec<LocalFile> =
            self.jobs.iter().flat_map(|job| job.local_files(&self.side_files)).collect();
        // The jobs of a chain share their side files, so a file that any of them ships is shipped.
        files.sort_by_key(|file| !file.is_shipped);
        let mut seen = BTreeSet::new();
        files.retain(|file| {
            seen.insert((file.name.clone(), file.path.clone(), file.typed_as.clone()))
        });
        files
    }

    /// The jobs of a saved chain share their side files, so one name cannot stand for two files.
    pub fn check_file_names(&self) -> Result<()> {
        let mut paths = BTreeMap::new();
        for LocalFile { name, path, .. } in self.local_files() {
            if let Some(other) = paths.insert(name.clone(), path.clone())
                && other.canonicalize().ok() != path.canonicalize().ok()
            {
                bail!(
                    "{} and {} would both be saved as {name}. Rename one of them.",
                    other.display(),
                    path.display()
                );
            }
        }
        Ok(())
    }
}

/// Small text is copied into the saved file. Anything else is saved by its path.
fn inline(file: LocalFile) -> Vec<SideFile> {
    let files = file.clone().files_within(MOST_FILES + 1);
    let bytes: u64 = files
        .iter()
        .filter_map(|file| file.path.metadata().ok())
        .map(|metadata| metadata.len())
        .sum();
    let is_small = (1..=MOST_FILES).contains(&files.len()) && bytes <= limits::EDITOR_BYTES as u64;
    let read = |file: LocalFile| {
        Some(SideFile::Text { text: std::fs::read_to_string(file.path).ok()?, name: file.name })
    };
    if is_small
        && files.iter().all(|file| file.path.is_file())
        && let Some(texts) = files.into_iter().map(read).collect()
    {
        return texts;
    }
    vec![SideFile::Link { name: file.name, path: file.path }]
}

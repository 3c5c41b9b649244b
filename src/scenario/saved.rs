//! A scenario and a position in it, as one JSON file. `docs/lessons.md` describes the format.

mod consent;
mod fields;
mod fingerprint;
mod format_1;
mod inlined;
mod named_job;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Machine, Scenario, samples};
use crate::input::{File, Input};
use crate::jobs::{JobSpec, SideFile};
use crate::limits;
use crate::run_handle::RunHandle;
use crate::text::thousands;
use crate::trace::Anchor;
use fingerprint::Fingerprint;
pub use named_job::NamedJob;

const VERSION: u64 = 2;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Saved {
    /// The version of the format.
    mrlens: u64,
    jobs: Vec<SavedJob>,
    #[serde(skip_serializing_if = "is_zero")]
    repeated: usize,
    #[serde(skip_serializing_if = "is_zero")]
    partitioned: usize,
    dataset: Option<String>,
    /// Without files, `dataset` names a sample of the first job.
    input: Option<Vec<SavedFile>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    side_files: Vec<SavedSideFile>,
    options: Map<String, Value>,
    #[serde(skip)]
    overrides: Map<String, Value>,
    /// The folder that the file was read from.
    #[serde(skip)]
    folder: Option<PathBuf>,
    pub position: Anchor,
    /// Whatever else the file holds, such as a lesson's stops.
    #[serde(flatten)]
    pub rest: Map<String, Value>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "a bundled job's name, a job's file, or an object with python, java or streaming"
)]
enum SavedJob {
    /// A bundled job, or a job's file.
    Named(String),
    Own(JobSpec),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct SavedFile {
    name: String,
    /// Which of the job's inputs the file belongs to, from 0. By default, each is its own.
    input: Option<usize>,
    #[serde(flatten)]
    content: Content,
    /// Of a file that is saved by its path: its text, unpacked and decoded.
    #[serde(flatten)]
    fingerprint: Option<Fingerprint>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct SavedSideFile {
    #[serde(flatten)]
    file: SideFile,
    /// Whether `--shipped-only` keeps it from the tasks.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    unshipped: bool,
    /// Of a file that is saved by its path.
    #[serde(flatten)]
    fingerprint: Option<Fingerprint>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Content {
    Text(String),
    /// A file that is too large to edit, is packed, or is not text.
    Path(PathBuf),
}

impl SavedFile {
    fn new(file: &File, input_is_large: bool) -> Result<Self> {
        let text = str::from_utf8(&file.text);
        let content;
        let mut fingerprint = None;
        if let Some(path) = &file.path
            && (file.gzip || text.is_err() || input_is_large)
        {
            content = Content::Path(std::path::absolute(path)?);
            fingerprint = Some(Fingerprint::of(&file.text));
        } else {
            let problem =
                || format!("{} is not UTF-8 text. Put it in a file, and open that", file.name);
            content = Content::Text(text.with_context(problem)?.into());
        }
        Ok(Self { name: file.name.clone(), input: Some(file.input_index), content, fingerprint })
    }
}

fn is_zero(n: &usize) -> bool {
    *n == 0
}

impl Saved {
    pub fn new(scenario: &Scenario, position: Anchor) -> Result<Self> {
        scenario.jobs.iter().try_for_each(|job| job.check_saved())?;
        let is_large = scenario.input.bytes() > limits::EDITOR_BYTES;
        let file = |file| SavedFile::new(file, is_large);
        let inlined = inlined::Inlined::new(scenario);
        let side_file = |file: SideFile| SavedSideFile {
            unshipped: inlined.unshipped.contains(file.name()),
            fingerprint: Fingerprint::of_side_file(&file),
            file,
        };
        let job = |job: &JobSpec| {
            if job.is_saved_by_name() {
                SavedJob::Named(job.name().into())
            } else {
                SavedJob::Own(job.clone())
            }
        };
        Ok(Self {
            mrlens: VERSION,
            jobs: inlined.jobs.iter().map(job).collect(),
            repeated: scenario.repeated,
            partitioned: scenario.partitioned,
            dataset: Some(scenario.dataset.clone()),
            input: Some(scenario.input.files.iter().map(file).collect::<Result<_>>()?),
            side_files: inlined.side_files.into_iter().map(side_file).collect(),
            options: scenario.options.given(),
            overrides: Map::new(),
            folder: None,
            position,
            rest: Map::new(),
        })
    }

    /// Options from the command line, which win over the saved ones.
    pub fn set_options(&mut self, options: Map<String, Value>) {
        self.overrides = options;
    }

    pub fn is_lesson(&self) -> bool {
        self.rest.contains_key("stops")
    }

    pub fn to_json(&self) -> Result<String> {
        Ok(serde_json::to_string_pretty(self)? + "\n")
    }

    pub fn read(path: &Path) -> Result<Self> {
        let text = std::fs::read_to_string(path)
            .with_context(|| format!("cannot read {}", path.display()))?;
        let mut saved =
            Self::parse(&text).with_context(|| format!("cannot open {}", path.display()))?;
        let folder = path.parent().unwrap_or(Path::new(""));
        saved.find_files_in(folder);
        saved.folder = Some(folder.into());
        Ok(saved)
    }

    /// A path that leads nowhere from the launch folder is taken from this file's folder.
    fn find_files_in(&mut self, folder: &Path) {
        let mut paths = Vec::new();
        for file in self.input.iter_mut().flatten() {
            if let Content::Path(path) = &mut file.content {
                paths.push(path);
            }
        }
        for saved in &mut self.side_files {
            if let SideFile::Link { path, .. } = &mut saved.file {
                paths.push(path);
            }
        }
        for path in paths {
            if !path.exists()
                && let Ok(beside) = std::path::absolute(folder.join(&path))
            {
                *path = beside;
            }
        }
    }

    pub fn job_named(&self, name: &str) -> Result<NamedJob> {
        let mut job = NamedJob::read(name, self.folder.as_deref())?;
        if self.is_format_1()
            && let Some(script) = format_1::job(name)
        {
            job.spec = JobSpec::Python(script);
        }
        Ok(job)
    }

    pub fn is_format_1(&self) -> bool {
        self.mrlens == 1
    }

    pub fn first_job_name(&self) -> Option<&str> {
        match self.jobs.first()? {
            SavedJob::Named(name) => Some(name),
            SavedJob::Own(_) => None,
        }
    }

    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
        let file: Value = serde_json::from_str(text)?;
        match file["mrlens"].as_u64() {
            Some(1) => Ok(serde_json::from_str(text)?),
            Some(VERSION) => {
                if file.get("stops").is_some() {
                    fields::check_lesson(&file)?;
                }
                Ok(serde_json::from_str(text)?)
            }
            Some(version) => bail!(
                "it has format version {version}, and this mrlens reads versions 1 to {VERSION}. \
                 Install a newer mrlens"
            ),
            None => {
                bail!("it is not a file that mrlens saved: it has no \"mrlens\" version number")
            }
        }
    }

    /// Reads any files that the scenario names. It runs no code.
    pub fn scenario(&self, machine: &Machine, run_handle: &RunHandle) -> Result<Scenario> {
        if self.jobs.len() > limits::ROUNDS {
            bail!(
                "the file has {} jobs, and the limit is {}",
                thousands(self.jobs.len()),
                thousands(limits::ROUNDS)
            );
        }
        let mut jobs = Vec::new();
        let mut from_files = Vec::new();
        for job in &self.jobs {
            match job {
                SavedJob::Own(spec) => {
                    spec.check_saved()?;
                    jobs.push(spec.clone());
                }
                SavedJob::Named(name) => {
                    let named = self.job_named(name)?;
                    jobs.push(named.spec.clone());
                    if JobSpec::is_file_name(name) {
                        from_files.push(named);
                    }
                }
            }
        }
        let mut scenario = self.before_input(jobs.first())?;
        scenario.options = scenario.options.with(&self.options)?.with(&self.overrides)?;
        scenario.options.cluster_setup().check()?;
        for saved in &self.side_files {
            scenario.side_files.push(saved.file.clone());
            if saved.unshipped {
                scenario.unshipped.insert(saved.file.name().into());
            }
        }
        for job in from_files {
            job.add_files_to(&mut scenario);
        }
        scenario.repeated = self.repeated.min(jobs.len() - 1);
        scenario.partitioned = self.partitioned.min(jobs.len() - 1);
        scenario.jobs = jobs;
        scenario.machine = machine.clone();
        if let Some(files) = &self.input {
            let input = load(files, &scenario, run_handle)?;
            scenario.set_input(input);
        } else if self.is_format_1()
            && let Some(input) = format_1::sample(&scenario.dataset)
        {
            scenario.input = input;
        }
        scenario.dataset = self.dataset.clone().unwrap_or(scenario.dataset);
        Ok(scenario)
    }

    /// The sample that the file names or, if it has its own input, a scenario to load that into.
    fn before_input(&self, first_job: Option<&JobSpec>) -> Result<Scenario> {
        let Some(first_job) = first_job else { bail!("a saved file needs \"jobs\"") };
        let name = self.first_job_name();
        if self.input.is_some() {
            Ok(Scenario::new(first_job.clone(), Input::default()))
        } else if let Some(dataset) = &self.dataset {
            samples::scenario_with_dataset(name, dataset)
        } else if let Some(bundled) = name.and_then(samples::bundled) {
            Ok(bundled.scenario(bundled.dataset(None)?))
        } else {
            bail!("a job of your own needs \"input\", or a sample as its \"dataset\"")
        }
    }

    /// The names of the files that were saved by their paths, and have changed since.
    pub fn changed_files(&self, scenario: &Scenario) -> Vec<String> {
        let loaded: HashMap<&Path, &File> = scenario
            .input
            .files
            .iter()
            .filter_map(|file| Some((file.path.as_deref()?, file)))
            .collect();
        let mut changed = Vec::new();
        for saved in self.input.iter().flatten() {
            if let Content::Path(path) = &saved.content
                && let Some(file) = loaded.get(path.as_path())
                && saved.fingerprint.is_some_and(|earlier| earlier != Fingerprint::of(&file.text))
            {
                changed.push(file.short_name().into());
            }
        }
        for saved in &self.side_files {
            if saved.fingerprint.is_some()
                && saved.fingerprint != Fingerprint::of_side_file(&saved.file)
            {
                changed.push(saved.file.name().into());
            }
        }
        changed
    }
}

fn load(saved: &[SavedFile], scenario: &Scenario, run_handle: &RunHandle) -> Result<Input> {
    let mut files = Vec::new();
    for (n, file) in saved.iter().enumerate() {
        let input_index = file.input.unwrap_or(n).min(saved.len());
        match &file.content {
            Content::Text(text) => {
                files.push(File::new(file.name.clone(), input_index, text.clone().into()))
            }
            // Reading a device, a pipe or `-` could wait for ever, or take the keyboard.
            Content::Path(path) if !path.is_file() && !path.is_dir() => {
                bail!(
                    "the input {} was saved by its path, and there is no file at {}",
                    file.name,
                    path.display()
                )
            }
            Content::Path(path) => {
                let loaded = scenario.load(std::slice::from_ref(path), run_handle)?.files;
                files.extend(loaded.into_iter().map(|loaded| File {
                    name: file.name.clone(),
                    input_index,
                    ..loaded
                }));
            }
        }
    }
    files.sort_by_key(|file| file.input_index);
    Ok(Input { input_count: files.last().map_or(0, |last| last.input_index + 1), files })
}

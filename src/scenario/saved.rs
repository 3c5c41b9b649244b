//! A scenario and a position in it, as one JSON file. `docs/teaching.md` describes the format.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Machine, Options, Scenario, samples};
use crate::control::Control;
use crate::input::{File, Input};
use crate::jobs::{JobSpec, SideFile};
use crate::limits;
use crate::trace::Anchor;

const VERSION: u64 = 1;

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
    side_files: Vec<SideFile>,
    options: Map<String, Value>,
    #[serde(skip)]
    overrides: Map<String, Value>,
    pub position: Anchor,
    /// Whatever else the file holds, such as a lesson's stops.
    #[serde(flatten)]
    pub rest: Map<String, Value>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(untagged, expecting = "a bundled job's name, or an object with python or streaming")]
enum SavedJob {
    Bundled(String),
    Own(JobSpec),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct SavedFile {
    name: String,
    /// Which of the job's inputs the file belongs to, from 0. By default, each is its own.
    input: Option<usize>,
    #[serde(flatten)]
    content: Content,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Content {
    Text(String),
    /// A file that is too large to edit, and so cannot have changed.
    Path(PathBuf),
}

fn is_zero(n: &usize) -> bool {
    *n == 0
}

impl Saved {
    pub fn new(scenario: &Scenario, position: Anchor) -> Result<Self> {
        let file = |file: &File| {
            let text = str::from_utf8(&file.text);
            let content = match &file.path {
                Some(path) if file.gzip || text.is_err() || scenario.input.bytes() > limits::EDITOR_BYTES => {
                    Content::Path(std::path::absolute(path)?)
                }
                _ => Content::Text(
                    text.with_context(|| format!("{} is not UTF-8 text. Put it in a file, and open that", file.name))?
                        .into(),
                ),
            };
            Ok(SavedFile { name: file.name.clone(), input: Some(file.operand), content })
        };
        let job = |job: &JobSpec| {
            if let JobSpec::Builtin(name) = job { SavedJob::Bundled(name.clone()) } else { SavedJob::Own(job.clone()) }
        };
        Ok(Self {
            mrlens: VERSION,
            jobs: scenario.jobs.iter().map(job).collect(),
            repeated: scenario.repeated,
            partitioned: scenario.partitioned,
            dataset: Some(scenario.dataset.clone()),
            input: Some(scenario.input.files.iter().map(file).collect::<Result<_>>()?),
            side_files: scenario.side_files.iter().map(carried).collect(),
            options: scenario.options.given(),
            overrides: Map::new(),
            position,
            rest: Map::new(),
        })
    }

    /// Options from the command line, which win over the saved ones.
    pub fn set_options(&mut self, options: Map<String, Value>) {
        self.overrides = options;
    }

    pub fn to_json(&self) -> Result<String> {
        Ok(serde_json::to_string_pretty(self)? + "\n")
    }

    pub fn read(path: &Path) -> Result<Self> {
        let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
        Self::parse(&text).with_context(|| format!("cannot open {}", path.display()))
    }

    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
        match serde_json::from_str::<Value>(text)?["mrlens"].as_u64() {
            Some(VERSION) => Ok(serde_json::from_str(text)?),
            Some(version) => bail!(
                "it has format version {version}, and this mrlens reads version {VERSION}. Install a newer mrlens"
            ),
            None => bail!("it is not a file that mrlens saved: it has no \"mrlens\" version number"),
        }
    }

    /// Reads any files that the scenario names. It runs no code.
    pub fn scenario(&self, machine: &Machine, control: &Control) -> Result<Scenario> {
        let bundled = |name: &str| samples::bundled(name).with_context(|| format!("there is no bundled job {name}"));
        let spec = |job: &SavedJob| match job {
            SavedJob::Bundled(name) => Ok(bundled(name)?.spec()),
            SavedJob::Own(spec) => Ok(spec.clone()),
        };
        let jobs: Vec<JobSpec> = self.jobs.iter().map(spec).collect::<Result<_>>()?;
        let mut scenario = match (self.jobs.first(), &self.input) {
            (Some(_), Some(_)) => Scenario::new(jobs[0].clone(), Input::default()),
            (Some(SavedJob::Bundled(name)), None) => {
                bundled(name)?.scenario(bundled(name)?.dataset(self.dataset.as_deref())?)
            }
            _ => bail!("a saved file needs \"jobs\" and \"input\""),
        };
        scenario.options = scenario.options.with(&self.options)?.with(&self.overrides)?;
        scenario.side_files.extend(self.side_files.iter().cloned());
        (scenario.repeated, scenario.partitioned) =
            (self.repeated.min(jobs.len() - 1), self.partitioned.min(jobs.len() - 1));
        (scenario.jobs, scenario.machine) = (jobs, machine.clone());
        if let Some(files) = &self.input {
            let input = load(files, &scenario, control)?;
            scenario.set_input(input);
        }
        scenario.dataset = self.dataset.clone().unwrap_or(scenario.dataset);
        Options::check_limits(&scenario.options)?;
        Ok(scenario)
    }
}

fn load(saved: &[SavedFile], scenario: &Scenario, control: &Control) -> Result<Input> {
    let mut files = Vec::new();
    for (n, file) in saved.iter().enumerate() {
        let operand = file.input.unwrap_or(n).min(saved.len());
        match &file.content {
            Content::Text(text) => files.push(File::new(file.name.clone(), operand, text.clone().into())),
            Content::Path(path) => {
                let loaded = scenario.load(std::slice::from_ref(path), control)?.files;
                files.extend(loaded.into_iter().map(|loaded| File { name: file.name.clone(), operand, ..loaded }));
            }
        }
    }
    files.sort_by_key(|file| file.operand);
    Ok(Input { operands: files.last().map_or(0, |last| last.operand + 1), files })
}

/// A small side file travels inside the saved file.
fn carried(file: &SideFile) -> SideFile {
    let SideFile::Link { name, path } = file else { return file.clone() };
    let is_small = path.metadata().is_ok_and(|about| about.is_file() && about.len() <= limits::EDITOR_BYTES as u64);
    let text = is_small.then(|| std::fs::read_to_string(path).ok()).flatten();
    text.map_or(file.clone(), |text| SideFile::Text { name: name.clone(), text })
}

impl Scenario {
    /// The code that is not bundled, and whatever it could load, for the user to read before it runs.
    pub fn foreign_code(&self) -> Option<String> {
        let is_bundled = |code: &str| samples::catalog().iter().any(|job| job.script().code == code);
        let code = |job: &JobSpec| match job {
            JobSpec::Builtin(_) => None,
            JobSpec::Python(script) => {
                (!is_bundled(&script.code)).then(|| format!("# {}\n{}", script.name, script.code))
            }
            JobSpec::Streaming(flags) => Some(format!(
                "# Hadoop Streaming commands\n{}",
                flags.chunks(2).map(|flag| flag.join(" ") + "\n").collect::<String>()
            )),
        };
        let mut all: Vec<String> = self.jobs.iter().filter_map(code).collect();
        if all.is_empty() {
            return None;
        }
        all.extend(self.side_files.iter().map(|file| match file {
            SideFile::Text { name, text } => format!("# side file {name}\n{text}"),
            SideFile::Link { name, path } => format!("# side file {name} is {}\n", path.display()),
        }));
        Some(all.join("\n"))
    }
}

//! What to run: jobs, their input and their options. Every command and the explorer start here.

mod chain;
mod cluster_options;
mod feed;
mod input_rounds;
mod options;
mod reuse;
mod round;
mod round_output;
pub mod samples;
mod saved;
mod settings;
mod until;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

pub use chain::{Recording, Report, RoundJob};
pub use cluster_options::ClusterOptions;
pub use options::{Machine, Options};
pub use reuse::KnownRounds;
pub use saved::{NamedJob, Saved};

use crate::input::{File, Input, Loader};
use crate::jobs::{JobSpec, SideFile};
use crate::run_handle::RunHandle;
use crate::text::count;

/// Cloning is cheap: the input's text is shared.
#[derive(Debug, Clone)]
pub struct Scenario {
    /// Each reads the output of the one before.
    pub jobs: Vec<JobSpec>,
    /// The job that `rounds`, `until` and `feed` are for.
    pub repeated: usize,
    /// The job that `partitioner` and `boundaries` are for. Other jobs may have other keys.
    pub partitioned: usize,
    pub input: Input,
    /// What the input is called on the screen.
    pub dataset: String,
    pub side_files: Vec<SideFile>,
    /// The side files that are only saved copies of the launch folder's, and that no flag ships.
    pub unshipped: BTreeSet<String>,
    pub options: Options,
    pub machine: Machine,
}

impl Scenario {
    pub fn new(job: JobSpec, input: Input) -> Self {
        Self {
            jobs: vec![job],
            repeated: 0,
            partitioned: 0,
            dataset: dataset_name(&input),
            input,
            side_files: Vec::new(),
            unshipped: BTreeSet::new(),
            options: Options::default(),
            machine: Machine::default(),
        }
    }

    pub fn set_input(&mut self, input: Input) {
        self.dataset = dataset_name(&input);
        self.input = input;
    }

    /// Whether a run of `other` would be a run of this.
    pub fn runs_like(&self, other: &Self) -> bool {
        self.jobs == other.jobs
            && self.repeated == other.repeated
            && self.partitioned == other.partitioned
            && self.side_files == other.side_files
            && self.unshipped == other.unshipped
            && self.options.runs_like(&other.options)
            && self.input.files.len() == other.input.files.len()
            && self.input.files.iter().zip(&other.input.files).all(|(a, b)| is_same_file(a, b))
    }

    /// Reads files by this scenario's options.
    pub fn load(&self, paths: &[PathBuf], run_handle: &RunHandle) -> Result<Input> {
        let loader = Loader {
            encoding: self.options.read.encoding.as_deref(),
            any_bytes: self.jobs[0].reads_any_bytes(),
            may_map: self.machine.maps_files,
            budget: self.budget(),
            run_handle,
        };
        loader.load(paths)
    }
}

fn is_same_file(one: &File, other: &File) -> bool {
    // Shared text, which may be large, need not be read.
    let is_same_text = Arc::ptr_eq(&one.text, &other.text) || one.text[..] == other.text[..];
    one.name == other.name && one.input_index == other.input_index && is_same_text
}

fn dataset_name(input: &Input) -> String {
    match input.files.len() {
        1 | 2 => input.files.iter().map(File::short_name).collect::<Vec<_>>().join(", "),
        files => count(files, "file"),
    }
}

//! All that the rest of mrlens may ask about a job before it runs.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::local_files::FileSearch;
use super::{ColumnRole, Driver, JobSpec, LocalFile, Script, Setup};
use crate::engine::Job;
use crate::input::{Input, ReadOptions, SplitSize};

/// A kind of job, such as a Python file. A new kind needs only `name`, `build` and
/// `code_to_confirm`, and overrides the other methods where it differs.
pub trait JobKind {
    fn name(&self) -> &str;

    /// A longer name, which tells the jobs of a chain apart.
    fn title(&self) -> String {
        self.name().into()
    }

    /// Makes the job that the engine runs, and settles how its tables are read.
    fn build(&self, input: &mut Input, setup: &Setup) -> Result<Arc<dyn Job>>;

    /// Makes one step of the job, counted from 0. Each is a round, and reads the part files of the
    /// step before. Most jobs are one step.
    fn build_step(&self, _step: usize, input: &mut Input, setup: &Setup) -> Result<Step> {
        Ok(Step { job: self.build(input, setup)?, defaults: self.defaults(), is_last: true })
    }

    /// Starts the job's own program, if that submits its jobs. Then `build` is never called.
    fn driver(&self, _input: &Input, _setup: &Setup) -> Option<Result<Box<dyn Driver>>> {
        None
    }

    /// Whether what follows `--` is its own.
    fn takes_arguments(&self) -> bool {
        self.defaults().submits_jobs
    }

    /// The job with `--main`, and with the arguments that follow `--`.
    fn with_arguments(&self, main: Option<&str>, _arguments: Option<&[String]>) -> Result<JobSpec> {
        let given = if main.is_some() { "--main is" } else { "arguments after -- are" };
        bail!("{given} for a Java program, and {} is not one", self.name())
    }

    // Its input.

    /// The files that its arguments name. They are the input when no INPUT is given.
    fn inputs_in_arguments(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// What each of its inputs is called.
    fn input_names(&self) -> &'static [&'static str] {
        &["input"]
    }

    /// The columns that a user may have to choose. `Columns::choose` makes options of them.
    fn column_roles(&self) -> &'static [ColumnRole] {
        &[]
    }

    /// Whether it takes one of the options about tables, such as `--separator`.
    fn takes(&self, _option: &str) -> bool {
        false
    }

    /// Whether its input may hold bytes that are not text.
    fn reads_any_bytes(&self) -> bool {
        false
    }

    // Its settings.

    fn defaults(&self) -> Defaults {
        Defaults::default()
    }

    /// How its input is split unless the user says otherwise.
    fn split_size(&self, _input: &Input) -> Result<SplitSize> {
        Ok(SplitSize::Default)
    }

    /// A notice about an option that was given, and that this job cannot follow.
    fn ignored_option(&self, _read: &ReadOptions) -> Option<String> {
        None
    }

    // What `check` asks.

    /// Why Hadoop would not run its command as it is meant. `None` if it has no command.
    fn command_problems(&self) -> Option<Vec<String>> {
        None
    }

    /// Whether it lists the files that its tasks get on a cluster, and so may have left one out.
    fn lists_its_files(&self) -> bool {
        false
    }

    fn advice(&self) -> Advice {
        Advice::default()
    }

    // Its code.

    /// The job's own code, which is edited in place. The main file comes first.
    fn scripts(&self) -> &[Script] {
        &[]
    }

    /// What the editor opens. For a built-in, that is the same job in Python.
    fn editable_scripts(&self) -> Vec<Script> {
        self.scripts().to_vec()
    }

    /// The job with `script` in place of the one of the same name among its `editable_scripts`.
    fn with_script(&self, script: Script) -> JobSpec {
        JobSpec::of_script(script)
    }

    // Saving it.

    /// Whether its name is all that a saved file needs.
    fn is_saved_by_name(&self) -> bool {
        false
    }

    /// What a user has to read before this job runs from someone else's saved file.
    fn code_to_confirm(&self) -> Option<Script>;

    /// Adds the files on this computer that the job is made of.
    fn find_local_files(&self, _search: &mut FileSearch) {}

    /// The job as it has to be saved, if it must change to find the saved copies of `files`.
    fn using_saved_copies(&self, _files: &[LocalFile]) -> Option<JobSpec> {
        None
    }
}

/// One step of a job, ready to run as a round.
pub struct Step {
    pub job: Arc<dyn Job>,
    pub defaults: Defaults,
    pub is_last: bool,
}

/// The settings that a job brings along. The user's options win over them.
#[derive(Debug, Default)]
pub struct Defaults {
    pub reducers: Option<usize>,
    /// Whether the job decides how many mappers it has, or its output depends on that.
    pub fixes_mappers: bool,
    /// Whether its combiner runs without `--combiner`.
    pub uses_combiner: bool,
    /// Whether it has a [`Driver`], or comes from one. Each submitted job has its own defaults.
    pub submits_jobs: bool,
}

/// Reasons for a finding that can be read from the job itself. Each is a whole sentence.
#[derive(Debug, Default)]
pub struct Advice {
    /// Why its rows may change with the number of reducers.
    pub on_reducers: Option<String>,
    /// What usually goes wrong in a partitioner of its kind.
    pub on_partitioner: Option<String>,
    /// Why its output may not be in key order.
    pub on_key_order: Option<String>,
}

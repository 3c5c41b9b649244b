//! The jobs that the engine can run: built-ins, Python files, mrjob classes, Java and Hadoop
//! Streaming programs.
//!
//! Each kind has a folder that implements [`JobKind`], and a variant of [`JobSpec`]. Nothing
//! outside this module asks which kind a job is.

mod builtin;
mod builtin_kind;
mod child;
mod driver;
mod java;
mod kind;
mod local_files;
mod mrjob;
mod partitioner_name;
mod pyspark;
mod python;
mod streaming;

use std::fs;
use std::ops::Deref;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

pub use builtin::{ColumnRole, Columns, JoinKind};
pub use child::SideFile;
pub use driver::{Driver, SubmittedJob};
pub use kind::{Advice, Defaults, JobKind, Step};
pub use local_files::LocalFile;
pub use partitioner_name::PartitionerName;
pub use streaming::{FlaggedFiles, FlaggedJob, JobFlags};

use crate::input::ReadOptions;
use crate::run_handle::RunHandle;

/// A job as the user chose it, before it has met an input. It has the methods of [`JobKind`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum JobSpec {
    Builtin(builtin_kind::BuiltinName),
    Python(Script),
    MrJob(mrjob::Class),
    Java(java::Program),
    Streaming(streaming::Command),
}

impl Deref for JobSpec {
    type Target = dyn JobKind;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Builtin(name) => name,
            Self::Python(script) => script,
            Self::MrJob(class) => class,
            Self::Java(program) => program,
            Self::Streaming(command) => command,
        }
    }
}

impl JobSpec {
    /// The job in a file or a folder. `None` if no kind of job has such files.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        if path.is_dir() {
            return Ok(java::Program::read_folder(path)?.map(Self::Java));
        }
        Ok(match ending(path).as_str() {
            "py" => Some(Self::of_script(Script::read(path.into())?)),
            "java" => Some(Self::Java(java::Program::read_file(path)?)),
            "jar" => Some(Self::Java(java::Program::read_jar(path)?)),
            _ => None,
        })
    }

    /// Whether `read` takes a file of this name.
    pub fn is_file_name(name: &str) -> bool {
        ["py", "java", "jar"].contains(&ending(Path::new(name)).as_str())
    }

    /// The job that this code is all of.
    pub fn of_script(script: Script) -> Self {
        if ending(Path::new(&script.name)) == "java" {
            Self::Java(java::Program::of_script(script))
        } else {
            mrjob::class_or_functions(script)
        }
    }

    /// The same job, with no tie to the files that its code came from.
    pub fn copy(&self) -> Self {
        match self {
            Self::Python(script) => Self::Python(Script::new(&script.name, &script.code)),
            Self::MrJob(class) => Self::MrJob(class.copy()),
            Self::Java(program) => Self::Java(program.copy()),
            other => other.clone(),
        }
    }

    /// Fails if a saved file may not hold this job.
    pub fn check_saved(&self) -> Result<()> {
        match self {
            Self::Java(program) => program.check_saved(),
            _ => Ok(()),
        }
    }
}

fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// A file of code.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Script {
    pub name: String,
    pub code: String,
    /// The file that the code came from. A saved run cannot set this, so it cannot choose which
    /// file an edit is written to.
    #[serde(skip)]
    pub path: Option<PathBuf>,
}

impl Script {
    /// Code that is in no file of the user's.
    pub fn new(name: impl Into<String>, code: impl Into<String>) -> Self {
        Self { name: name.into(), code: code.into(), path: None }
    }

    pub fn read(path: PathBuf) -> Result<Self> {
        let problem = || format!("cannot read {}", path.display());
        let code = if ending(&path) == "java" {
            // Java files often have comments in an encoding such as GBK.
            encoding_rs::UTF_8.decode(&fs::read(&path).with_context(problem)?).0.into_owned()
        } else {
            fs::read_to_string(&path).with_context(problem)?
        };
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { name, code: code.trim_start_matches('\u{feff}').into(), path: Some(path) })
    }

    /// Fails if the file at `path` has bytes that reading it as code would lose.
    pub fn check_may_replace(path: &Path) -> Result<()> {
        if path.is_file() && fs::read(path).is_ok_and(|bytes| encoding_rs::UTF_8.decode(&bytes).2) {
            bail!(
                "{} is not UTF-8, so writing over it would lose some of its text. Press s and \
                 type another path.",
                path.display()
            );
        }
        Ok(())
    }
}

/// What a job may need besides its input.
pub struct Setup<'a> {
    pub columns: &'a Columns,
    pub read: &'a ReadOptions,
    /// What tasks find in their working folder.
    pub side_files: &'a [SideFile],
    /// Those too that `--shipped-only` keeps out of it. A saved job's own modules are among them.
    pub all_side_files: &'a [SideFile],
    /// Whether tasks also find the files of the folder that mrlens was started in.
    pub with_launch_folder: bool,
    /// Whether it is worth running a task again to learn what its rows depend on.
    pub needs_sources: bool,
    pub python: Option<&'a str>,
    pub run_handle: &'a RunHandle,
}

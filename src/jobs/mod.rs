//! The jobs that the engine can run: built-ins, Python files and Hadoop Streaming programs.
//!
//! Each kind has a folder that implements [`JobKind`], and a variant of [`JobSpec`]. Nothing
//! outside this module asks which kind a job is.

mod builtin;
mod builtin_kind;
mod child;
mod driver;
mod kind;
mod local_files;
mod partitioner_name;
mod python;
mod streaming;

use std::ops::Deref;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

pub use builtin::{ColumnRole, Columns, JoinKind};
pub use child::SideFile;
pub use driver::{Driver, SubmittedJob};
pub use kind::{Advice, Defaults, JobKind};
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
    Streaming(streaming::Command),
}

impl Deref for JobSpec {
    type Target = dyn JobKind;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Builtin(name) => name,
            Self::Python(script) => script,
            Self::Streaming(command) => command,
        }
    }
}

impl JobSpec {
    /// The job in a file. `None` if no kind of job has files that end as this one does.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        Ok(match ending.as_str() {
            "py" => Some(Self::Python(Script::read(path.into())?)),
            _ => None,
        })
    }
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
        let code = std::fs::read_to_string(&path)
            .with_context(|| format!("cannot read {}", path.display()))?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { name, code: code.trim_start_matches('\u{feff}').into(), path: Some(path) })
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
    pub python: Option<&'a str>,
    pub run_handle: &'a RunHandle,
}

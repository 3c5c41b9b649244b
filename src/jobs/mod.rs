//! The jobs that the engine can run: built-ins, Python files and Hadoop Streaming programs.

pub mod builtin;
mod child;
mod local_files;
mod python;
pub mod streaming;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

pub use builtin::{Columns, JoinKind};
pub use child::SideFile;
pub use local_files::LocalFile;

use crate::engine::Job;
use crate::input::{Input, ReadOptions};
use crate::run_handle::RunHandle;

/// A job as the user chose it, before it has met an input.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum JobSpec {
    Builtin(String),
    Python(Script),
    /// Hadoop Streaming's flags, without input and output.
    Streaming(Vec<String>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Script {
    pub name: String,
    pub code: String,
    /// The file that the code came from. A saved run cannot set this, and so cannot aim a write.
    #[serde(skip)]
    pub path: Option<PathBuf>,
}

/// What a job may need besides its input.
pub struct Setup<'a> {
    pub columns: &'a Columns,
    pub read: &'a ReadOptions,
    pub side_files: &'a [SideFile],
    /// Whether tasks also find the files of the folder that mrlens was started in.
    pub with_launch_folder: bool,
    pub python: Option<&'a str>,
    pub run_handle: &'a RunHandle,
}

impl JobSpec {
    pub fn builtin(name: &str) -> Option<Self> {
        builtin::BUILTINS.iter().any(|known| known.name == name).then(|| Self::Builtin(name.into()))
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Builtin(name) | Self::Python(Script { name, .. }) => name,
            Self::Streaming(_) => "streaming",
        }
    }

    pub fn is_table_option(option: &str) -> bool {
        builtin::BUILTINS.iter().any(|known| known.options.contains(&option))
    }

    /// Whether the job takes one of the options about tables.
    pub fn takes(&self, option: &str) -> bool {
        let takes = |known: &builtin::Definition| {
            known.name == self.name() && known.options.contains(&option)
        };
        matches!(self, Self::Builtin(_)) && builtin::BUILTINS.iter().any(takes)
    }

    /// Builds the job, and settles how its tables are read.
    pub fn build(&self, input: &mut Input, setup: &Setup) -> Result<Arc<dyn Job>> {
        match self {
            Self::Builtin(name) => {
                let found = builtin::BUILTINS.iter().find(|known| known.name == name);
                let builtin::Definition { build, .. } =
                    found.with_context(|| format!("there is no built-in job {name}"))?;
                build(input, setup.columns, setup.read)
            }
            Self::Python(script) => python::build(script, setup),
            Self::Streaming(flags) => streaming::build(flags, setup),
        }
    }
}

impl Script {
    pub fn read(path: PathBuf) -> Result<Self> {
        let code = std::fs::read_to_string(&path)
            .with_context(|| format!("cannot read {}", path.display()))?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { name, code: code.trim_start_matches('\u{feff}').into(), path: Some(path) })
    }
}

//! A Hadoop program in Java: sources or a jar, with a main that submits jobs.

mod arguments;
mod folder;
mod jar;
mod methods;
mod needed;
mod outline;
mod read;
mod run;
mod saving;
#[cfg(test)]
mod tests;
mod tokens;
mod toolchain;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

pub use jar::Jar;
pub use methods::Method;

use super::{Advice, Defaults, Driver, JobKind, JobSpec, Script, Setup};
use crate::engine::Job;
use crate::input::{Input, ReadOptions};
use folder::SourceFolder;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Program {
    pub name: String,
    /// Only those that it needs, the one with main first. Each name is a relative path with `/`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<Script>,
    /// The job's own jar, if it has no sources, and libraries.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub jars: Vec<Jar>,
    /// For sources, a binary name such as `a.b.Driver`, and `check_main` says why there is none.
    /// For a jar, what `--main` says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub main: Option<String>,
    /// What follows `--`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arguments: Option<Vec<String>>,
    /// Where the classes are that an edit may come to mention. A saved run cannot set this.
    #[serde(skip)]
    folder: Option<SourceFolder>,
    #[serde(skip)]
    idle_jvms: run::IdleJvms,
}

impl JobKind for Program {
    fn name(&self) -> &str {
        &self.name
    }

    fn build(&self, _: &mut Input, _: &Setup) -> Result<Arc<dyn Job>> {
        bail!("{} submits its own jobs, so it runs only through its main", self.name)
    }

    fn driver(&self, input: &Input, setup: &Setup) -> Option<Result<Box<dyn Driver>>> {
        Some(self.check_main().and_then(|()| run::start(self, input, setup)))
    }

    fn ignored_option(&self, read: &ReadOptions) -> Option<String> {
        read.skip_bad.then(|| "--skip-bad does nothing for a Java job".into())
    }

    fn with_arguments(&self, main: Option<&str>, arguments: Option<&[String]>) -> Result<JobSpec> {
        let mut program = self.clone();
        if let Some(main) = main {
            program.choose_main(main)?;
        }
        if let Some(arguments) = arguments {
            program.arguments = Some(arguments.to_vec());
        }
        program.check_main()?;
        Ok(JobSpec::Java(program))
    }

    fn inputs_in_arguments(&self) -> Vec<PathBuf> {
        arguments::inputs(self.arguments.as_deref().unwrap_or_default())
    }

    fn reads_any_bytes(&self) -> bool {
        true
    }

    fn defaults(&self) -> Defaults {
        Defaults { submits_jobs: true, ..Defaults::default() }
    }

    fn advice(&self) -> Advice {
        let on_partitioner = "getPartition must give 0 to partitions - 1, from the key alone, for \
                              any number of reducers. In Java, % of a negative number or hash \
                              code is negative; Math.floorMod is not.";
        Advice { on_partitioner: Some(on_partitioner.into()), ..Advice::default() }
    }

    fn scripts(&self) -> &[Script] {
        &self.sources
    }

    fn with_script(&self, script: Script) -> JobSpec {
        let mut program = self.clone();
        program.replace_source(script);
        JobSpec::Java(program)
    }

    fn code_to_confirm(&self) -> Option<Script> {
        Some(self.listing())
    }
}

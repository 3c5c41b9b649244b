//! A class for the mrjob library, run on the user's own mrjob.
//!
//! mrjob turns each step into a Hadoop Streaming job. So the tasks here exchange lines, and keys
//! are placed and ordered as the text that the job's protocols make of them.

mod description;
mod job;
mod lines;
mod recognise;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use super::local_files::FileSearch;
use super::{Defaults, JobKind, JobSpec, Script, Setup, SideFile, Step};
use crate::engine::Job;
use crate::input::Input;

/// A Python file with an `MRJob` class.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Class {
    pub script: Script,
    /// What follows `--`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub arguments: Vec<String>,
}

/// The job in a Python file, which is an mrjob class or else plain functions.
pub fn class_or_functions(script: Script) -> JobSpec {
    if recognise::is_class(&script) {
        JobSpec::MrJob(Class { script, arguments: Vec::new() })
    } else {
        JobSpec::Python(script)
    }
}

impl Class {
    pub fn copy(&self) -> Self {
        let script = Script::new(&self.script.name, &self.script.code);
        Self { script, arguments: self.arguments.clone() }
    }

    fn sets_reducers(&self) -> bool {
        let is_set_in = |text: &String| {
            text.contains("mapreduce.job.reduces") || text.contains("mapred.reduce.tasks")
        };
        is_set_in(&self.script.code) || self.arguments.iter().any(is_set_in)
    }
}

impl JobKind for Class {
    fn name(&self) -> &str {
        &self.script.name
    }

    fn build(&self, input: &mut Input, setup: &Setup) -> Result<Arc<dyn Job>> {
        Ok(self.build_step(0, input, setup)?.job)
    }

    fn build_step(&self, step: usize, _: &mut Input, setup: &Setup) -> Result<Step> {
        job::build(self, step, setup)
    }

    fn takes_arguments(&self) -> bool {
        true
    }

    fn with_arguments(&self, main: Option<&str>, arguments: Option<&[String]>) -> Result<JobSpec> {
        if main.is_some() {
            bail!("--main is for a Java program, and {} is not one", self.name());
        }
        let arguments = arguments.unwrap_or_default().to_vec();
        Ok(JobSpec::MrJob(Self { script: self.script.clone(), arguments }))
    }

    /// Each step has its own number of reducers, which is known once the step is built.
    fn defaults(&self) -> Defaults {
        Defaults {
            reducers: self.sets_reducers().then_some(1),
            uses_combiner: true,
            ..Defaults::default()
        }
    }

    fn scripts(&self) -> &[Script] {
        std::slice::from_ref(&self.script)
    }

    fn with_script(&self, script: Script) -> JobSpec {
        // A saved job has no neighbours on disk to show that its base class is an MRJob.
        if recognise::is_class(&script) || recognise::may_be_subclass(&script.code) {
            JobSpec::MrJob(Self { script, arguments: self.arguments.clone() })
        } else {
            JobSpec::Python(script)
        }
    }

    fn code_to_confirm(&self) -> Option<Script> {
        let mut script = self.script.clone();
        if !self.arguments.is_empty() {
            script.code = format!("# Its arguments: {:?}\n{}", self.arguments, script.code);
        }
        Some(script)
    }

    fn find_local_files(&self, search: &mut FileSearch) {
        let mut named = Vec::new();
        if let Some(folder) = self.script.path.as_deref().and_then(Path::parent) {
            for listed in recognise::listed_files(&self.script.code) {
                named.push(folder.join(listed).to_string_lossy().into_owned());
            }
            let values = self.arguments.iter().filter_map(|word| word.rsplit('=').next());
            let files = values.filter(|value| SideFile::path_and_name(value).0.is_file());
            named.extend(files.map(String::from));
        }
        for file in named.iter().filter_map(|given| SideFile::parse(given).ok()) {
            search.add_side_file(file);
        }
        self.script.find_local_files(search);
    }
}

//! A job that a file gives by name: a bundled one, or a `.py` file beside it.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::inlined::Inlined;
use crate::input::Input;
use crate::jobs::{JobSpec, Script, SideFile};
use crate::scenario::{Scenario, samples};

#[derive(Debug, Clone)]
pub struct NamedJob {
    pub spec: JobSpec,
    /// The modules and data that it needs.
    side_files: Vec<SideFile>,
    unshipped: BTreeSet<String>,
}

impl NamedJob {
    /// Reads the job, and runs none of it.
    pub(super) fn read(name: &str, folder: &Path) -> Result<Self> {
        if !is_file_name(name) {
            let bundled = samples::bundled(name).with_context(|| {
                format!("there is no bundled job {name}. Use one from `mrlens list`, or a .py file")
            })?;
            let side_files = bundled.scenario(bundled.dataset(None)?).side_files;
            return Ok(Self { spec: bundled.spec(), side_files, unshipped: BTreeSet::new() });
        }
        let path = folder.join(name);
        if !path.is_file() {
            bail!("there is no job file {}. Give its path from this file's folder", path.display());
        }
        // The job and its modules are copied, so the code that is agreed to is the code that runs,
        // and no edit of a lesson's can reach the file.
        let script = Script::read(path)?;
        let copy = Script::new(&script.name, &script.code);
        let on_disk = Scenario::new(JobSpec::Python(script), Input::default());
        let Inlined { side_files, unshipped, .. } = Inlined::new(&on_disk);
        Ok(Self { spec: JobSpec::Python(copy), side_files, unshipped })
    }

    /// Adds the files that the job needs, but for those that the scenario has its own of.
    pub fn add_files_to(&self, scenario: &mut Scenario) {
        for file in &self.side_files {
            if scenario.side_files.iter().all(|known| known.name() != file.name()) {
                scenario.side_files.push(file.clone());
                scenario.unshipped.extend(self.unshipped.get(file.name()).cloned());
            }
        }
    }
}

pub(super) fn is_file_name(name: &str) -> bool {
    name.to_lowercase().ends_with(".py")
}

impl Scenario {
    /// Adds side files, each in place of any with its name.
    pub fn add_side_files(&mut self, files: &[SideFile]) {
        self.side_files.retain(|old| files.iter().all(|new| new.name() != old.name()));
        self.side_files.extend_from_slice(files);
    }
}

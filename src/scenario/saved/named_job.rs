//! A job that a file gives by name: a bundled one, or a file beside it.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::inlined::Inlined;
use crate::input::Input;
use crate::jobs::{JobSpec, SideFile};
use crate::scenario::{Scenario, samples};

#[derive(Debug, Clone)]
pub struct NamedJob {
    pub spec: JobSpec,
    /// The modules and data that it needs.
    side_files: Vec<SideFile>,
    unshipped: BTreeSet<String>,
}

impl NamedJob {
    /// Reads the job, and runs none of it. A bundled lesson has no `folder`.
    pub(super) fn read(name: &str, folder: Option<&Path>) -> Result<Self> {
        let path = folder.unwrap_or(Path::new("")).join(name);
        let is_beside = folder.is_some() && JobSpec::is_file_name(name) && path.is_file();
        if !is_beside && let Some(bundled) = samples::bundled(name) {
            let side_files = bundled.scenario(bundled.dataset(None)?).side_files;
            return Ok(Self { spec: bundled.spec(), side_files, unshipped: BTreeSet::new() });
        }
        if !JobSpec::is_file_name(name) {
            bail!(
                "there is no bundled job {name}. Use one from `mrlens list`, or a .py, .java or \
                 .jar file"
            );
        }
        let on_disk = if is_beside { JobSpec::read(&path)? } else { None };
        let on_disk = on_disk.with_context(|| {
            format!(
                "there is no job file {}. Give its path from this file's folder",
                path.display()
            )
        })?;
        // The job and its modules are copied, so the code that is agreed to is the code that runs,
        // and no edit of a lesson's can reach the file.
        let spec = on_disk.copy();
        let Inlined { side_files, unshipped, .. } =
            Inlined::new(&Scenario::new(on_disk, Input::default()));
        Ok(Self { spec, side_files, unshipped })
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

impl Scenario {
    /// Adds side files, each in place of any with its name.
    pub fn add_side_files(&mut self, files: &[SideFile]) {
        self.side_files.retain(|old| files.iter().all(|new| new.name() != old.name()));
        self.side_files.extend_from_slice(files);
    }
}

//! The bundled jobs and datasets, which `samples/catalog.json` lists and the binary holds.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result};
use include_dir::{Dir, include_dir};
use serde::Deserialize;

use super::{Options, Scenario};
use crate::input::Input;
use crate::jobs::{JobSpec, Script, SideFile};
use crate::text::list;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/samples");

#[derive(Debug, Deserialize)]
pub struct BundledJob {
    #[serde(rename = "job")]
    pub name: String,
    pub teaches: String,
    /// Wrong on purpose, for a lesson.
    #[serde(default)]
    pub broken: bool,
    pub datasets: Vec<Dataset>,
}

#[derive(Debug, Deserialize)]
pub struct Dataset {
    pub name: String,
    pub about: String,
    pub files: Vec<String>,
    #[serde(default)]
    pub side_files: Vec<String>,
    pub options: Options,
}

pub fn catalog() -> &'static [BundledJob] {
    static CATALOG: LazyLock<Vec<BundledJob>> = LazyLock::new(|| {
        serde_json::from_str(text("catalog.json")).expect("the tests read the whole catalog")
    });
    &CATALOG
}

pub fn bundled(name: &str) -> Option<&'static BundledJob> {
    catalog().iter().find(|job| job.name == name)
}

/// The bundled job that a user means by `name`. A file of their own wins over a bundled file.
pub fn typed(name: &str) -> Option<&'static BundledJob> {
    let plain = |name: &str| name.to_lowercase().replace(['-', '_'], "");
    let job = catalog().iter().find(|job| plain(&job.name) == plain(name))?;
    if !job.is_java() {
        return Some(job);
    }
    // A slip in the name of the user's own file must not run ours in its place.
    if job.name == name && !Path::new(name).exists() { Some(job) } else { None }
}

/// A sample by its name. It is one of `job`'s if that is a bundled job, and otherwise any job's.
pub fn scenario_with_dataset(job: Option<&str>, name: &str) -> Result<Scenario> {
    let has_it = |job: &&BundledJob| job.datasets.iter().any(|dataset| dataset.name == name);
    let owner = job.and_then(bundled).or_else(|| catalog().iter().find(has_it));
    let owner =
        owner.with_context(|| format!("there is no sample {name}. `mrlens list` names them"))?;
    Ok(owner.scenario(owner.dataset(Some(name))?))
}

fn text(path: &str) -> &'static str {
    FILES.get_file(path).and_then(|file| file.contents_utf8()).unwrap_or_default()
}

pub fn data(name: &str) -> &'static str {
    text(&format!("data/{name}"))
}

/// Most bundled jobs open no file, so their tasks need no copy of the launch folder.
pub(super) fn opens_no_file(job: &JobSpec) -> bool {
    catalog().iter().any(|bundled| {
        bundled.spec() == *job && bundled.datasets.iter().all(|sample| sample.side_files.is_empty())
    })
}

impl BundledJob {
    pub fn spec(&self) -> JobSpec {
        JobSpec::builtin(&self.name).unwrap_or_else(|| JobSpec::of_script(self.script()))
    }

    /// Whether it is built in, and so runs without Python.
    pub fn is_classic(&self) -> bool {
        JobSpec::builtin(&self.name).is_some()
    }

    pub fn is_java(&self) -> bool {
        self.name.ends_with(".java")
    }

    /// The job's code. A built-in has a short version in Python, for users to start from.
    pub fn script(&self) -> Script {
        if self.is_java() {
            let folder = if self.broken { "java/bugs" } else { "java" };
            return Script::new(&self.name, text(&format!("{folder}/{}", self.name)));
        }
        if let Some(script) =
            JobSpec::builtin(&self.name).and_then(|job| job.editable_scripts().pop())
        {
            return script;
        }
        let name = format!("{}.py", self.name.replace('-', "_"));
        Script::new(&name, text(&format!("jobs/{name}")))
    }

    /// The dataset of this name, or else the first.
    pub fn dataset(&self, name: Option<&str>) -> Result<&Dataset> {
        let found =
            self.datasets.iter().find(|dataset| name.is_none_or(|name| name == dataset.name));
        let names = || list(self.datasets.iter().map(|dataset| &dataset.name));
        found.with_context(|| {
            format!("{} has no sample {}. It has {}", self.name, name.unwrap_or(""), names())
        })
    }

    pub fn scenario(&self, dataset: &Dataset) -> Scenario {
        let side_file =
            |name: &String| SideFile::Text { name: name.clone(), text: data(name).into() };
        Scenario {
            dataset: dataset.name.clone(),
            side_files: dataset.side_files.iter().map(side_file).collect(),
            options: dataset.options.clone(),
            ..Scenario::new(
                self.spec(),
                Input::from_texts(dataset.files.iter().map(|name| (name, data(name)))),
            )
        }
    }
}

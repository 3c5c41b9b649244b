//! A lesson is a saved run with a list of stops. `docs/teaching.md` describes the format.

use anyhow::{Context, Result, bail};
use include_dir::{Dir, include_dir};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::check::Goals;
use crate::jobs::{JobSpec, Script};
use crate::scenario::{Options, Saved, Scenario};
use crate::trace::Anchor;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/lessons");

#[derive(Debug, Clone, Deserialize)]
pub struct Lesson {
    #[serde(default)]
    pub title: String,
    /// What the check requires of the job, besides the usual.
    #[serde(default)]
    pub check: Goals,
    pub stops: Vec<Stop>,
}

/// Changes stay in force for the stops that follow.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Stop {
    pub caption: String,
    /// Without one, the position of the stop before.
    pub at: Option<Anchor>,
    pub set: Map<String, Value>,
    /// Lines to add to the last input file.
    pub add_lines: Vec<String>,
    /// Text in the job's code, and what replaces it.
    pub edit: Vec<[String; 2]>,
    /// Whether to ask for the step's result before showing it.
    pub question: bool,
    pub view: Option<View>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum View {
    Overview,
    Lab,
    /// The lab, with its diagnosis.
    Why,
    Path,
    Check,
}

pub struct BundledLesson {
    pub name: String,
    pub lesson: Lesson,
    pub saved: Saved,
}

/// The bundled lessons, in teaching order. A file's name is its number, a dash and the lesson's
/// name.
pub fn bundled() -> Result<Vec<BundledLesson>> {
    let mut files: Vec<_> = FILES.files().collect();
    files.sort_by_key(|file| file.path());
    let read = |file: &include_dir::File| {
        let stem = file.path().file_stem().unwrap_or_default().to_string_lossy();
        let saved = Saved::parse(file.contents_utf8().unwrap_or_default())?;
        let lesson = Lesson::of(&saved)?.context("a bundled lesson has no stops")?;
        Ok(BundledLesson {
            name: stem.split_once('-').map_or("", |(_, name)| name).into(),
            lesson,
            saved,
        })
    };
    files.into_iter().map(read).collect()
}

impl Lesson {
    /// `None` for a saved run without stops.
    pub fn of(saved: &Saved) -> Result<Option<Self>> {
        let Some(stops) = saved.rest.get("stops") else { return Ok(None) };
        for (number, stop) in (1..).zip(stops.as_array().into_iter().flatten()) {
            let stop = Stop::deserialize(stop)
                .with_context(|| format!("stop {number} of the lesson is wrong"))?;
            Options::default()
                .with(&stop.set)
                .with_context(|| format!("stop {number} of the lesson has a wrong \"set\""))?;
        }
        let lesson =
            Self::deserialize(Value::Object(saved.rest.clone())).context("the lesson is wrong")?;
        if lesson.stops.is_empty() {
            bail!("the lesson has no stops. Give it one, such as {{\"caption\": \"Welcome\"}}");
        }
        Ok(Some(lesson))
    }

    /// The scenario at a stop. It depends only on the stops so far, so going back is exact.
    pub fn scenario_at(&self, start: &Scenario, stop: usize) -> Result<Scenario> {
        let mut scenario = start.clone();
        for stop in &self.stops[..=stop] {
            stop.apply(&mut scenario)?;
        }
        Ok(scenario)
    }

    pub fn anchor_at(&self, stop: usize) -> Option<&Anchor> {
        self.stops[..=stop].iter().rev().find_map(|stop| stop.at.as_ref())
    }

    /// Each version of the code that the lesson's own edits make, since that will run too.
    pub fn edited_code(&self, start: &Scenario) -> Result<Vec<Script>> {
        let mut job = start.jobs[0].clone();
        let mut versions = Vec::new();
        for (number, stop) in (1..).zip(&self.stops).filter(|(_, stop)| !stop.edit.is_empty()) {
            stop.edit_job(&mut job)
                .with_context(|| format!("stop {number} of the lesson is wrong"))?;
            if let Some(script) = job.script() {
                versions.push(Script {
                    name: format!("{} from stop {number}", script.name),
                    ..script.clone()
                });
            }
        }
        Ok(versions)
    }
}

impl Stop {
    fn apply(&self, scenario: &mut Scenario) -> Result<()> {
        scenario.options = scenario.options.with(&self.set)?;
        if !self.add_lines.is_empty()
            && let Some(file) = scenario.input.files.last_mut()
        {
            let mut text = file.text.to_vec();
            if text.last().is_some_and(|last| !b"\r\n".contains(last)) {
                text.push(b'\n');
            }
            text.extend(self.add_lines.iter().flat_map(|line| [line.as_bytes(), b"\n"].concat()));
            *file = file.with_text(text);
        }
        self.edit_job(&mut scenario.jobs[0])
    }

    fn edit_job(&self, job: &mut JobSpec) -> Result<()> {
        for [old, new] in &self.edit {
            let Some(script) = job.script().filter(|script| script.code.contains(old)) else {
                bail!("it edits {old:?}, which is not in a Python job's code");
            };
            let code = script.code.replacen(old, new, 1);
            *job = job.with_script(Script { code, ..script.clone() });
        }
        Ok(())
    }
}

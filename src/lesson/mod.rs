//! A lesson is a saved run with a list of stops. `docs/lessons.md` describes the format.

pub mod figures;
mod fit;
mod moment;
mod own_question;
mod rehearsal;
mod stop;

use anyhow::{Context, Result, bail};
use include_dir::{Dir, include_dir};
use serde::Deserialize;

pub use fit::TEXT_COLUMNS;
pub use moment::StopMoment;
pub use stop::{Stop, View};

use crate::check::Goals;
use crate::jobs::Script;
use crate::scenario::{Saved, Scenario};
use crate::trace::Anchor;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/lessons");

#[derive(Debug, Clone)]
pub struct Lesson {
    pub title: String,
    /// What the check requires of the job, besides the usual.
    pub check: Goals,
    pub stops: Vec<Stop>,
    /// The name of the job that it starts with, if the file gives that job by name.
    first_job: Option<String>,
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
        let lesson = Lesson::of(&saved).with_context(|| format!("cannot open {stem}"))?;
        let lesson = lesson.context("a bundled lesson has no stops")?;
        Ok(BundledLesson {
            name: stem.split_once('-').map_or("", |(_, name)| name).into(),
            lesson,
            saved,
        })
    };
    files.into_iter().map(read).collect()
}

fn wrong_stop(index: usize) -> String {
    format!("stop {} of the lesson is wrong", index + 1)
}

impl Lesson {
    /// `None` for a saved run without stops. This runs no code: [`Self::rehearse`] does.
    pub fn of(saved: &Saved) -> Result<Option<Self>> {
        let Some(listed) = saved.rest.get("stops") else { return Ok(None) };
        let mut stops = Vec::new();
        for (index, fields) in listed.as_array().into_iter().flatten().enumerate() {
            stops.push(Stop::read(fields, saved).context(wrong_stop(index))?);
        }
        if stops.is_empty() {
            bail!(
                "the lesson has no stops. Give it a list, such as [{{\"caption\": \"Welcome\"}}]"
            );
        }
        let title = saved.rest.get("title").map(String::deserialize).transpose();
        let check = saved.rest.get("check").map(Goals::deserialize).transpose();
        Ok(Some(Self {
            title: title.context("the lesson's \"title\" is wrong")?.unwrap_or_default(),
            check: check.context("the lesson's \"check\" is wrong")?.unwrap_or_default(),
            stops,
            first_job: saved.first_job_name().map(String::from),
        }))
    }

    /// The scenario at a stop. It depends only on the stops so far, so going back is exact.
    pub fn scenario_at(&self, start: &Scenario, stop: usize) -> Result<Scenario> {
        let mut scenario = start.clone();
        for index in 0..=stop {
            self.apply_stop(index, &mut scenario)?;
        }
        Ok(scenario)
    }

    fn apply_stop(&self, index: usize, scenario: &mut Scenario) -> Result<()> {
        let switched = self.job_switch_before(index).and_then(|at| self.stops[at].job.as_deref());
        let job = switched.or(self.first_job.as_deref());
        self.stops[index].apply(scenario, job).context(wrong_stop(index))
    }

    /// The last stop, up to and including `stop`, that switches to another job.
    pub fn job_switch_before(&self, stop: usize) -> Option<usize> {
        self.stops[..=stop].iter().rposition(|stop| stop.job.is_some())
    }

    /// The last stop, up to and including `stop`, that switches to another dataset.
    pub fn dataset_switch_before(&self, stop: usize) -> Option<usize> {
        self.stops[..=stop].iter().rposition(|stop| stop.dataset.is_some())
    }

    pub fn anchor_at(&self, stop: usize) -> Option<&Anchor> {
        self.stops[..=stop].iter().rev().find_map(|stop| stop.at.as_ref())
    }

    pub fn moment_at(&self, stop: usize) -> StopMoment {
        self.stops[..=stop].iter().rev().find_map(|stop| stop.moment).unwrap_or_default()
    }

    /// All that is not bundled and could run: at the start, and after each stop's job or edit.
    pub fn foreign_code(&self, start: &Scenario) -> Result<Vec<Script>> {
        let mut seen = start.foreign_code();
        let mut shown = seen.clone();
        let mut scenario = start.clone();
        for (index, stop) in self.stops.iter().enumerate() {
            self.apply_stop(index, &mut scenario)?;
            if stop.job.is_none() && stop.edit.is_empty() {
                continue;
            }
            for script in scenario.foreign_code() {
                if !seen.contains(&script) {
                    let name = format!("{} from stop {}", script.name, index + 1);
                    shown.push(Script::new(name, &script.code));
                    seen.push(script);
                }
            }
        }
        Ok(shown)
    }
}

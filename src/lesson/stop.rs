//! One stop of a lesson: its fields, and what it changes in the run.

use anyhow::{Result, bail};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::own_question::{OwnQuestion, ShownFunction};
use super::{StopMoment, figures, fit};
use crate::check::Cause;
use crate::jobs::{JobSpec, Script};
use crate::scenario::{NamedJob, Options, Saved, Scenario, samples};
use crate::trace::Anchor;

/// Changes stay in force for the stops that follow.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Stop {
    pub caption: String,
    /// Without one, the position of the stop before.
    pub at: Option<Anchor>,
    pub view: Option<View>,
    /// Where the timeline stands. Without one, the moment of the stop before.
    pub moment: Option<StopMoment>,
    /// The cause of the finding that the check opens on.
    pub finding: Option<String>,
    /// Another job, by its bundled name or its file.
    pub job: Option<String>,
    /// Another sample, which brings its own options.
    pub dataset: Option<String>,
    pub set: Map<String, Value>,
    /// Lines to add to the last input file.
    pub add_lines: Vec<String>,
    /// Text in the job's code, and what replaces it.
    pub edit: Vec<[String; 2]>,
    /// Whether to ask for the step's result before showing it.
    pub question: bool,
    ask: Option<String>,
    choices: Vec<Value>,
    answer: Option<Value>,
    code: Option<ShownFunction>,
    /// What `ask`, `choices`, `answer` and `code` say.
    #[serde(skip)]
    pub own_question: Option<OwnQuestion>,
    /// What `job` names.
    #[serde(skip)]
    named_job: Option<NamedJob>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum View {
    Overview,
    Lab,
    /// The lab, with its diagnosis.
    Why,
    Path,
    /// The table of rounds.
    Rounds,
    /// The simulated cluster.
    Timeline,
    Check,
    /// Only the caption.
    Text,
    /// The job's whole code.
    Code,
}

impl Stop {
    /// Reads a stop, and finds the mistakes that show without a run.
    pub(super) fn read(fields: &Value, saved: &Saved) -> Result<Self> {
        let mut stop = Self::deserialize(fields)?;
        if let Err(error) = Options::default().with(&stop.set) {
            bail!("its \"set\" is wrong: {error:#}");
        }
        if let Some(name) = &stop.job {
            stop.named_job = Some(saved.job_named(name)?);
        }
        stop.own_question =
            OwnQuestion::read(stop.ask.as_deref(), &stop.choices, stop.answer.as_ref(), stop.code)?;
        if stop.question && stop.own_question.is_some() {
            bail!("it has both \"question\" and \"ask\", and a stop asks only once. Remove one");
        }
        stop.check_finding()?;
        stop.read_moment()?;
        if saved.is_format_1() {
            stop.caption = figures::keep_double_braces(&stop.caption);
        } else {
            stop.texts().into_iter().try_for_each(figures::check_names)?;
            // The rehearsal measures it again, with the real figures.
            fit::check_caption(&figures::as_one_digit(&stop.caption), stop.view)?;
        }
        Ok(stop)
    }

    /// A position that was saved on the timeline names a moment too.
    fn read_moment(&mut self) -> Result<()> {
        if let Some(Anchor { time: Some(time), event, .. }) = self.at {
            if self.moment.is_some() {
                bail!("it has both a \"moment\" and a \"time\" in \"at\". Remove one");
            }
            self.moment = Some(StopMoment::Time { time, event });
        }
        if self.moment.is_some() && self.view != Some(View::Timeline) {
            bail!("it names a moment, which only the timeline shows. Add \"view\": \"timeline\"");
        }
        Ok(())
    }

    fn check_finding(&self) -> Result<()> {
        let Some(finding) = &self.finding else { return Ok(()) };
        if self.view != Some(View::Check) {
            bail!("it has a \"finding\", which only the check shows. Add \"view\": \"check\"");
        }
        let causes = Cause::ALL.map(Cause::name);
        if !causes.contains(&finding.as_str()) {
            bail!("there is no finding {finding:?}. Use one of {}", causes.join(", "));
        }
        Ok(())
    }

    /// All that may have figures in it.
    pub(super) fn texts(&self) -> Vec<&str> {
        let mut texts = vec![self.caption.as_str()];
        if let Some(question) = &self.own_question {
            texts.push(&question.ask);
            texts.extend(question.choices.iter().map(String::as_str));
        }
        texts
    }

    pub fn asks(&self) -> bool {
        self.question || self.own_question.is_some()
    }

    pub(super) fn changes_the_run(&self) -> bool {
        self.changes_code_or_input() || !self.set.is_empty() || self.job.is_some()
    }

    pub(super) fn changes_code_or_input(&self) -> bool {
        self.dataset.is_some() || !self.add_lines.is_empty() || !self.edit.is_empty()
    }

    /// `sample_owner` is the bundled job whose samples `dataset` chooses from.
    pub(super) fn apply(&self, scenario: &mut Scenario, sample_owner: Option<&str>) -> Result<()> {
        if let Some(name) = &self.dataset {
            let sample = samples::scenario_with_dataset(sample_owner, name)?;
            scenario.input = sample.input;
            scenario.dataset = sample.dataset;
            scenario.options = sample.options;
            scenario.add_side_files(&sample.side_files);
        }
        if let Some(job) = &self.named_job {
            scenario.jobs = vec![job.spec.clone()];
            scenario.repeated = 0;
            scenario.partitioned = 0;
            job.add_files_to(scenario);
        }
        scenario.options = scenario.options.with(&self.set)?;
        self.add_lines_to(scenario);
        self.edit_job(&mut scenario.jobs[0])
    }

    fn add_lines_to(&self, scenario: &mut Scenario) {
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
    }

    fn edit_job(&self, job: &mut JobSpec) -> Result<()> {
        for [old, new] in &self.edit {
            let Some(script) = job.scripts().iter().find(|script| script.code.contains(old)) else {
                bail!(
                    "it edits {old:?}, which is not in the job's own code. Copy the text exactly"
                );
            };
            let code = script.code.replacen(old, new, 1);
            *job = job.with_script(Script { code, ..script.clone() });
        }
        Ok(())
    }
}

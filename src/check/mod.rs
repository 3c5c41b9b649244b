//! Most wrong jobs are right on one mapper and one reducer. The check reruns a job in the ways
//! that a cluster may, one change at a time, and compares the rows.

mod compare;
mod finding;
mod locate;
mod shrink;
mod trial;

use anyhow::{Result, bail};

pub use finding::{Cause, Finding};

use crate::control::Control;
use crate::scenario::Scenario;
use crate::text::{count, list};
use compare::Output;
use trial::{Bench, Trial};

/// What is required beyond giving the same rows every time.
#[derive(Debug, Clone, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Goals {
    /// The part files, end to end, are in key order.
    pub sorted: bool,
    /// The known answer's rows.
    pub expect: Option<Vec<String>>,
}

pub struct Verdict {
    pub findings: Vec<Finding>,
    pub tried: Vec<Cause>,
    is_silent: bool,
}

pub fn check(scenario: &Scenario, goals: &Goals, control: &Control) -> Result<Verdict> {
    let bench = Bench::new(scenario, goals, control)?;
    let is_silent = match &*bench.plain_output()? {
        Output::Failed(fault) => {
            bail!("the job fails in the plainest run, which has one reducer and no combiner. {fault}")
        }
        Output::Rows(text, _) => text.is_empty(),
    };
    let mut verdict = Verdict { findings: Vec::new(), tried: Vec::new(), is_silent };
    for cause in Cause::ALL {
        let trials = bench.trials(cause);
        if trials.is_empty() {
            continue;
        }
        verdict.tried.push(cause);
        let Some(trial) = bench.first_failing(&trials)? else { continue };
        verdict.findings.push(explain(&bench, trial, &trials)?);
        // When identical runs differ, any two runs may, and no other cause can be told apart.
        if cause == Cause::Rerun {
            break;
        }
    }
    Ok(verdict)
}

fn explain(bench: &Bench, trial: Trial, trials: &[Trial]) -> Result<Finding> {
    // A known answer is for the whole input.
    let shrunk = if trial.cause == Cause::Expect { None } else { shrink::shrink(bench, trial, trials)? };
    match shrunk {
        Some((lines, trial)) => Finding::new(&bench.on_lines(&lines), trial, &bench.scenario.input, Some(lines)),
        None => Finding::new(bench, trial, &bench.scenario.input, None),
    }
}

impl Verdict {
    pub fn summary(&self) -> String {
        let is_clean = |cause: &&Cause| self.findings.iter().all(|finding| finding.cause != **cause);
        let clean: Vec<&str> = self.tried.iter().filter(is_clean).map(|cause| cause.name()).collect();
        let passed = if clean.is_empty() { String::new() } else { format!(" Passed: {}.", clean.join(", ")) };
        match self.findings.len() {
            0 if self.is_silent => "No findings, but the job wrote no rows, so there was nothing to compare.".into(),
            0 => format!("No findings.{passed}"),
            n => format!(
                "{}: {}.{passed}",
                count(n, "finding"),
                list(self.findings.iter().map(|finding| finding.cause.name()))
            ),
        }
    }
}

//! Most wrong jobs are right on one mapper and one reducer. The check reruns a job in the ways
//! that a cluster may, one change at a time, and compares the rows.

mod cause;
mod compare;
mod finding;
mod locate;
mod reason;
mod shrink;
mod trial;

use std::time::Duration;

use anyhow::Result;

pub use cause::Cause;
pub use finding::Finding;

use crate::engine::Fault;
use crate::run_handle::{RunHandle, TimedOut};
use crate::scenario::{RoundJob, Scenario};
use crate::text::{count, list};
use compare::Output;
use shrink::Shrunk;
use trial::{Checker, PLAIN, Trial};

/// What is required beyond giving the same rows every time.
#[derive(Debug, Clone, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Goals {
    /// The part files, end to end, are in key order.
    pub sorted: bool,
    /// The known answer's rows.
    pub expect: Option<Vec<String>>,
    /// How long any one run may take.
    #[serde(skip)]
    pub timeout: Option<Duration>,
    /// How many runs may go into shrinking each finding, if not the usual number.
    #[serde(skip)]
    pub shrink_runs: Option<usize>,
}

#[derive(Clone, Default)]
pub struct Verdict {
    /// Unset while causes are still to be tried.
    pub is_complete: bool,
    pub findings: Vec<Finding>,
    pub tried: Vec<Cause>,
    /// What the check could not prove.
    pub caveats: Vec<String>,
    /// What the user should know about the job itself.
    pub notices: Vec<String>,
    /// Causes that were tried, on input that could not have shown them.
    unproven: Vec<Cause>,
}

/// Of all that drivers print, `run_handle` is left with what they printed in the plainest run.
pub fn check(scenario: &Scenario, goals: &Goals, run_handle: &RunHandle) -> Result<Verdict> {
    check_and_report(scenario, goals, run_handle, &mut |_| {})
}

/// [`check`], which gives `report` the verdict so far whenever it has new findings and more runs
/// may follow. Findings are only ever added at the end.
pub fn check_and_report(
    scenario: &Scenario,
    goals: &Goals,
    run_handle: &RunHandle,
    report: &mut dyn FnMut(&Verdict),
) -> Result<Verdict> {
    let mut verdict = Verdict::default();
    match Checker::new(scenario, goals, run_handle) {
        Ok(mut checker) => {
            let learned = checker.learn_rounds();
            let prints = run_handle.take_prints();
            verdict.check_commands(scenario, &checker.rounds);
            verdict.collect_notices(&checker);
            if !verdict.findings.is_empty() {
                report(&verdict);
            }
            let outcome = learned.and_then(|()| verdict.check_runs(&checker, report));
            run_handle.take_prints();
            run_handle.add_prints(&prints);
            if let Err(error) = outcome {
                verdict.add_failure(error, checker.scenario_for(checker.latest.get()))?;
            }
        }
        Err(error) => {
            verdict.check_commands(scenario, &[]);
            verdict.add_failure(error, scenario.clone())?;
        }
    }
    verdict.is_complete = true;
    Ok(verdict)
}

/// Says which round of a chain a finding is about, as in `in round 2, mean.py, …`.
fn name_round(finding: &mut Finding, rounds: &[RoundJob]) {
    let turns = finding.scenario.turns();
    if finding.cause == Cause::Command {
        let first_round = rounds.iter().position(|round| round.index == finding.job);
        let first_turn = turns.partition_point(|&job| job < finding.job);
        finding.round = first_round.unwrap_or(first_turn);
    }
    let is_chain = turns.len() > 1 || rounds.len() > 1 || finding.round > 0;
    let is_about_one_job = finding.step > 0 || finding.cause == Cause::Command;
    if is_chain && is_about_one_job {
        let job = finding.scenario.jobs[finding.job].title();
        finding.summary = format!("in round {}, {job}, {}", finding.round + 1, finding.summary);
    }
}

impl Verdict {
    fn add(&mut self, mut finding: Finding, rounds: &[RoundJob]) {
        name_round(&mut finding, rounds);
        self.findings.push(finding);
    }

    fn check_commands(&mut self, scenario: &Scenario, rounds: &[RoundJob]) {
        for (index, job) in scenario.jobs.iter().enumerate() {
            let Some(problems) = job.command_problems() else { continue };
            if !self.tried.contains(&Cause::Command) {
                self.tried.push(Cause::Command);
            }
            for problem in problems {
                let finding = Finding::plain(Cause::Command, problem, scenario.clone());
                self.add(Finding { job: index, ..finding }, rounds);
            }
        }
    }

    fn collect_notices(&mut self, checker: &Checker) {
        let built = checker.jobs.iter().map(|job| job.info());
        let ran = checker.rounds.iter().map(|round| &round.info);
        for notice in built.chain(ran).flat_map(|info| &info.notices) {
            let is_a_finding =
                self.findings.iter().any(|finding| finding.summary.ends_with(notice));
            if !is_a_finding && !self.notices.contains(notice) {
                self.notices.push(notice.clone());
            }
        }
    }

    fn check_runs(&mut self, checker: &Checker, report: &mut dyn FnMut(&Verdict)) -> Result<()> {
        let wrote_nothing = match &*checker.plain_output()? {
            Output::Failed(fault) => return self.locate_failure(checker, fault),
            Output::Rows { text, .. } => text.is_empty(),
        };
        for cause in Cause::tried_by_running() {
            let trials = checker.trials(cause);
            let is_hidden = self.findings.iter().any(|finding| cause.is_hidden_by(finding.cause));
            if trials.is_empty() || is_hidden {
                continue;
            }
            self.tried.push(cause);
            let Some(trial) = checker.first_failing(&trials)? else { continue };
            self.add(explain(checker, trial, &trials)?, &checker.rounds);
            if cause.hides_others() {
                return Ok(());
            }
            report(self);
        }
        if wrote_nothing {
            self.caveats.push("The job wrote no rows, so there was nothing to compare.".into());
            self.unproven.extend(
                Cause::tried_by_running().into_iter().filter(|&cause| cause != Cause::Expect),
            );
        } else {
            self.check_keys_were_spread(checker);
        }
        Ok(())
    }

    /// A job whose keys all go to one reducer behaves on any number of reducers as it does on one.
    fn check_keys_were_spread(&mut self, checker: &Checker) {
        let busy = checker.most_busy_reducers.borrow();
        let Some(round) = busy.iter().position(|&busy| busy == Some(1)) else { return };
        if self.findings.iter().any(|finding| finding.cause == Cause::Reducers) {
            return;
        }
        self.unproven.extend([Cause::Reducers, Cause::Retry]);
        // Then the runs on several reducers failed, and the input is not to blame.
        if self.findings.iter().any(|finding| finding.cause == Cause::Partitioner) {
            return;
        }
        let keys = if busy.len() > 1 {
            format!("In round {}, all keys", round + 1)
        } else {
            "All keys".into()
        };
        self.caveats.push(format!(
            "{keys} reached one reducer, however many there were, so that proves nothing about \
             several reducers. If the job should spread its keys, check it on input with more of \
             them."
        ));
    }

    fn locate_failure(&mut self, checker: &Checker, fault: &Fault) -> Result<()> {
        let traces = checker.traces(PLAIN)?;
        let mut finding =
            Finding::plain(Cause::Fails, fault.message.clone(), checker.scenario_for(PLAIN));
        if let Some(last) = traces.last() {
            finding.job = last.job;
            finding.round = traces.len() - 1;
            finding.step = last.steps.last();
            finding.notes = finding::failure_detail(last);
        }
        self.tried.push(Cause::Fails);
        self.add(finding, &checker.rounds);
        Ok(())
    }

    /// The job's own error is a finding. Any other, such as a missing Python, ends the check.
    fn add_failure(&mut self, error: anyhow::Error, scenario: Scenario) -> Result<()> {
        let mut finding = Finding::plain(Cause::Fails, String::new(), scenario);
        if error.is::<TimedOut>() {
            finding.summary = format!("a run was stopped: {error}");
            finding.reason =
                "Usually a loop never ends. If the job is only slow, raise --timeout.".into();
            // The cause that was being tried has not passed.
            self.unproven.extend(self.tried.last());
        } else {
            let fault: Fault = error.downcast()?;
            finding.summary = fault.message;
            finding.notes = fault.detail.lines().map(String::from).collect();
        }
        self.tried.push(Cause::Fails);
        self.findings.push(finding);
        Ok(())
    }

    pub fn passed(&self) -> impl Iterator<Item = Cause> {
        let is_found = |cause: Cause| self.findings.iter().any(|finding| finding.cause == cause);
        self.tried
            .iter()
            .copied()
            .filter(move |&cause| !is_found(cause) && !self.unproven.contains(&cause))
    }

    pub fn summary(&self) -> String {
        let mut found: Vec<&str> =
            self.findings.iter().map(|finding| finding.cause.name()).collect();
        found.dedup();
        let passed: Vec<&str> = self.passed().map(Cause::name).collect();
        let mut sentences = vec![match self.findings.len() {
            0 => "No findings.".into(),
            n if !self.is_complete => format!("{} so far: {}.", count(n, "finding"), list(found)),
            n => format!("{}: {}.", count(n, "finding"), list(found)),
        }];
        if !passed.is_empty() {
            sentences.push(format!("Passed: {}.", passed.join(", ")));
        }
        sentences.extend(self.caveats.iter().cloned());
        sentences.join(" ")
    }
}

fn explain(checker: &Checker, trial: Trial, trials: &[Trial]) -> Result<Finding> {
    // A known answer is for the whole input.
    let shrunk = if trial.cause == Cause::Expect {
        Shrunk { lines: None, checker: None, trial, was_cut_short: false }
    } else {
        shrink::shrink(checker, trial, trials)?
    };
    let whole = &checker.scenario.input;
    let on_fewest_lines = shrunk.checker.as_ref().unwrap_or(checker);
    let finding = Finding::new(on_fewest_lines, shrunk.trial, whole, shrunk.lines);
    let finding =
        finding.map(|finding| Finding { shrinking_cut_short: shrunk.was_cut_short, ..finding });
    // A driver that fails between its jobs leaves no run to point into.
    finding.or_else(|error| {
        let fault: Fault = error.downcast()?;
        let label = checker.label(trial.cause, trial.after);
        let summary = format!("with {label}, the job fails: {}", fault.message);
        let mut finding = Finding::plain(trial.cause, summary, checker.scenario_for(trial.after));
        finding.notes = fault.detail.lines().map(String::from).collect();
        Ok(finding)
    })
}

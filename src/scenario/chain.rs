//! Running a chain of jobs: each round reads the part files of the round before.

use std::sync::Arc;

use anyhow::Result;

use super::Scenario;
use super::round_output::RoundOutput;
use crate::engine::{Counters, Execution, Job, JobInfo, Settings, Summary};
use crate::input::{Input, Written};
use crate::limits::Budget;
use crate::run_handle::RunHandle;
use crate::trace::Trace;

/// What a whole chain of jobs reports besides its rows.
pub struct Report {
    /// Each round's counters and logs.
    pub rounds: Vec<Summary>,
    /// What was skipped, guessed or left unused.
    pub notices: Vec<String>,
}

/// A whole chain of jobs, kept for looking at.
pub struct Recording {
    /// One for each round. A round that fails is the last.
    pub traces: Vec<Trace>,
    /// The same as a [`Report`]'s.
    pub notices: Vec<String>,
}

/// A round that is ready to run.
struct Round {
    number: usize,
    is_last: bool,
    job: Arc<dyn Job>,
    input: Input,
    settings: Settings,
}

struct FinishedRound {
    counters: Counters,
    /// `None` ends the chain.
    next_input: Option<Input>,
}

impl Scenario {
    /// The job of each round, as an index into `jobs`.
    pub fn rounds(&self) -> Vec<usize> {
        let mut rounds = Vec::new();
        for job in 0..self.jobs.len() {
            let times = if job == self.repeated { self.options.rounds.unwrap_or(1) } else { 1 };
            rounds.extend(std::iter::repeat_n(job, times));
        }
        rounds
    }

    /// Runs every round, and passes on the last one's text with the name of its part file.
    pub fn run_to(
        &self,
        run_handle: &RunHandle,
        sink: &mut (dyn FnMut(String, &[u8]) -> Result<()> + Send),
    ) -> Result<Report> {
        let mut rounds = Vec::new();
        let notices = self.run_rounds(run_handle, |round| {
            let info = round.job.info().clone();
            let mut output = RoundOutput::new(round.number, self.budget());
            let mut write = |part, text: &[u8]| {
                let name = info.part_name(part);
                if round.is_last { sink(name, text) } else { output.append(name, text) }
            };
            let budget = self.budget();
            let summary =
                Execution::new(round.job, round.input, round.settings, run_handle, &budget)?
                    .run_to(&mut write)?;
            let counters = summary.counters.clone();
            rounds.push(summary);
            Ok(FinishedRound { counters, next_input: Some(output.into_input(info.written())) })
        })?;
        Ok(Report { rounds, notices })
    }

    /// Runs every round and keeps it.
    pub fn record(&self, run_handle: &RunHandle) -> Result<Recording> {
        let mut traces = Vec::new();
        // Every round stays in memory, so all draw on one budget.
        let budget = self.budget();
        let notices = self.run_rounds(run_handle, |round| {
            let execution =
                Execution::new(round.job, round.input, round.settings, run_handle, &budget)?;
            let trace = Trace::record(execution, run_handle)?;
            let mut next_input = None;
            if !round.is_last && trace.failure().is_none() {
                budget.charge(trace.index_bytes())?;
                let mut output = RoundOutput::new(round.number, self.budget());
                output.append_rows_of(&trace)?;
                next_input = Some(output.into_input(trace.info().written()));
            }
            let counters = trace.counters().clone();
            traces.push(trace);
            Ok(FinishedRound { counters, next_input })
        })?;
        Ok(Recording { traces, notices })
    }

    /// [`Self::record`] without the notices.
    pub fn run_recorded(&self, run_handle: &RunHandle) -> Result<Vec<Trace>> {
        Ok(self.record(run_handle)?.traces)
    }

    /// Each job, ready to run. Later jobs have no input yet, and are built for an empty one.
    pub fn built_jobs(&self, run_handle: &RunHandle) -> Result<Vec<Arc<dyn Job>>> {
        let mut jobs = Vec::new();
        let mut input = self.input.clone();
        for index in 0..self.jobs.len() {
            jobs.push(self.build(index, index, &mut input, run_handle)?);
            input = Input::from_parts(Vec::new(), Written::default());
        }
        Ok(jobs)
    }

    /// Prepares each round and hands it to `run`. Returns the notices of them all.
    fn run_rounds(
        &self,
        run_handle: &RunHandle,
        mut run: impl FnMut(Round) -> Result<FinishedRound>,
    ) -> Result<Vec<String>> {
        self.options.check_limits()?;
        let rounds = self.rounds();
        let mut notices = Vec::new();
        let mut input = self.input.clone();
        // While a job lives, the next one can use its tasks' working folders.
        let mut _earlier_job = None;
        for (number, &index) in rounds.iter().enumerate() {
            let job = self.build(number, index, &mut input, run_handle)?;
            let settings = self.settings(index, job.info(), &input)?;
            notices.extend(input_notices(&input));
            for notice in &job.info().notices {
                if !notices.contains(notice) {
                    notices.push(notice.clone());
                }
            }
            if number == 0 {
                notices.extend(self.ignored_options(job.info()));
            }

            let is_last = number + 1 == rounds.len();
            let finished = run(Round { number, is_last, job: Arc::clone(&job), input, settings })?;
            notices.extend(job.info().empty_notice(&finished.counters).map(String::from));
            _earlier_job = Some(job);
            let Some(next_input) = finished.next_input else { break };
            input = next_input;
        }
        Ok(notices)
    }

    fn ignored_options(&self, first_job: &JobInfo) -> Vec<String> {
        let mut notices = Vec::new();
        if self.options.combiner && first_job.combiner.is_none() && self.rounds().len() == 1 {
            notices.push(format!("{} has no combiner, so --combiner does nothing", first_job.name));
        }
        notices.extend(self.jobs[0].ignored_option(&self.options.read));
        notices
    }

    pub(super) fn budget(&self) -> Budget {
        Budget::new(self.machine.max_memory)
    }
}

/// What was skipped or guessed in each file.
fn input_notices(input: &Input) -> impl Iterator<Item = String> {
    input.files.iter().filter_map(|file| {
        let notice = file.layout.as_ref()?.notice()?;
        Some(format!("{}: {notice}", file.name))
    })
}

//! Running a chain of jobs: each reads the output of the one before.
//!
//! A job has a **turn**, or several in a loop. A **round** is one pass through the engine.
//! Most turns are one round. A job with steps has a round for each, and a driver has one for each
//! job that it submits, so the number of rounds is known only at the end.

mod repeat;

use std::borrow::Cow;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::Scenario;
use super::feed::Feed;
use super::reuse::{KnownRounds, Reuser};
use super::round::{FileSink, Recorder, Round, RoundRunner, Summarizer};
use super::round_output::RoundOutput;
use crate::engine::{Counters, Fault, Job, JobInfo, Summary};
use crate::input::{Input, Written};
use crate::jobs::{Defaults, Driver, Step, SubmittedJob};
use crate::limits::{self, Budget};
use crate::run_handle::RunHandle;
use crate::text::thousands;
use crate::trace::Trace;

/// What a whole chain of jobs reports besides its rows.
pub struct Report {
    /// Each round's counters and logs.
    pub rounds: Vec<Summary>,
    /// What ran in each round.
    pub jobs: Vec<RoundJob>,
    /// What was skipped, guessed or left unused.
    pub notices: Vec<String>,
}

/// The job that ran in a round.
#[derive(Clone)]
pub struct RoundJob {
    /// The job of the scenario that it is, or that submitted it.
    pub index: usize,
    pub info: JobInfo,
    /// How many reducers it asks for itself.
    pub own_reducers: Option<usize>,
}

/// A whole chain of jobs, kept for looking at.
pub struct Recording {
    /// One for each round. A round that fails is the last.
    pub traces: Vec<Trace>,
    /// The same as a [`Report`]'s.
    pub notices: Vec<String>,
}

impl Scenario {
    /// The job of each turn, as an index into `jobs`. `--until` may leave some out.
    pub fn turns(&self) -> Vec<usize> {
        let mut turns = Vec::new();
        for job in 0..self.jobs.len() {
            let times = if job == self.repeated { self.options.most_turns() } else { 1 };
            turns.extend(std::iter::repeat_n(job, times));
        }
        turns
    }

    /// Runs every round, and passes on the last one's text with the name of its file.
    pub fn run_to(&self, run_handle: &RunHandle, sink: &mut FileSink) -> Result<Report> {
        self.report(run_handle, Destination { sink, as_text: true })
    }

    /// [`Self::run_to`], but each file is as the job wrote it, which need not be text.
    pub fn run_to_files(&self, run_handle: &RunHandle, sink: &mut FileSink) -> Result<Report> {
        self.report(run_handle, Destination { sink, as_text: false })
    }

    /// [`Self::run_to`], but a round that is `known` is not run again.
    pub fn run_reusing(
        &self,
        known: &mut KnownRounds,
        run_handle: &RunHandle,
        sink: &mut FileSink,
    ) -> Result<Report> {
        let mut chain = Chain::new(self, run_handle, Reuser::new(self, run_handle, known));
        chain.run(Some(Destination { sink, as_text: true }))?;
        let rounds = chain.runner.summarizer.summaries;
        Ok(Report { rounds, jobs: chain.jobs, notices: chain.notices })
    }

    fn report(&self, run_handle: &RunHandle, destination: Destination) -> Result<Report> {
        let mut chain = Chain::new(self, run_handle, Summarizer::new(self, run_handle));
        chain.run(Some(destination))?;
        Ok(Report { rounds: chain.runner.summaries, jobs: chain.jobs, notices: chain.notices })
    }

    /// Runs every round and keeps it.
    pub fn record(&self, run_handle: &RunHandle) -> Result<Recording> {
        let mut chain = Chain::new(self, run_handle, Recorder::new(self, run_handle));
        chain.run(None)?;
        Ok(Recording { traces: chain.runner.traces, notices: chain.notices })
    }

    /// [`Self::record`] without the notices.
    pub fn run_recorded(&self, run_handle: &RunHandle) -> Result<Vec<Trace>> {
        Ok(self.record(run_handle)?.traces)
    }

    /// The first step of each job but the drivers. Later jobs have no input yet, and are built for an
    /// empty one.
    pub fn built_jobs(&self, run_handle: &RunHandle) -> Result<Vec<Arc<dyn Job>>> {
        let mut jobs = Vec::new();
        let mut input = self.input.clone();
        for (index, job) in self.jobs.iter().enumerate() {
            if !job.defaults().submits_jobs {
                jobs.push(self.build_step(index, index, 0, &mut input, run_handle)?.job);
            }
            input = Input::from_parts(Vec::new(), Written::default());
        }
        Ok(jobs)
    }

    pub(super) fn budget(&self) -> Budget {
        Budget::new(self.machine.max_memory)
    }
}

/// Where the output of a turn goes.
struct Destination<'a, 'b> {
    sink: &'a mut FileSink<'b>,
    /// Whether a driver's binary files are turned into lines.
    as_text: bool,
}

/// A chain while it runs.
struct Chain<'a, R> {
    scenario: &'a Scenario,
    run_handle: &'a RunHandle,
    runner: R,
    /// One for each round so far.
    jobs: Vec<RoundJob>,
    /// One for each round since a loop's latest turn began.
    counters: Vec<Counters>,
    feed: Option<Feed>,
    notices: Vec<String>,
    /// While a job lives, the next one can use its tasks' working folders.
    latest_job: Option<Arc<dyn Job>>,
}

impl<'a, R: RoundRunner> Chain<'a, R> {
    fn new(scenario: &'a Scenario, run_handle: &'a RunHandle, runner: R) -> Self {
        let notices = Vec::from_iter(scenario.jobs[0].ignored_option(&scenario.options.read));
        Self {
            scenario,
            run_handle,
            runner,
            jobs: Vec::new(),
            counters: Vec::new(),
            feed: None,
            notices,
            latest_job: None,
        }
    }

    fn run(&mut self, mut destination: Option<Destination>) -> Result<()> {
        let scenario = self.scenario;
        let options = &scenario.options;
        options.check_limits()?;
        let has_loop =
            options.most_turns() > 1 || options.until.is_some() || options.feed.is_some();
        let mut input = scenario.input.clone();
        for index in 0..scenario.jobs.len() {
            let is_last = index + 1 == scenario.jobs.len();
            let destination = if is_last { destination.take() } else { None };
            let output = if has_loop && index == scenario.repeated {
                self.repeat(index, input, destination)?
            } else {
                self.run_once(index, input, destination)?
            };
            let Some(output) = output else { break };
            input = output;
        }
        self.note_unused_combiner();
        Ok(())
    }

    /// Returns the next job's input. `None` if the chain ends here, or has failed.
    fn run_once(
        &mut self,
        index: usize,
        input: Input,
        destination: Option<Destination>,
    ) -> Result<Option<Input>> {
        if index + 1 < self.scenario.jobs.len() {
            return self.run_for_output(index, index, input);
        }
        self.run_turn(index, index, input, destination)?;
        Ok(None)
    }

    /// Runs a turn, and returns its part files. `None` if it failed.
    fn run_for_output(&mut self, turn: usize, index: usize, input: Input) -> Result<Option<Input>> {
        let mut output = RoundOutput::new(self.scenario.budget());
        let sink = &mut |name, text: &[u8]| output.append(name, text);
        self.run_turn(turn, index, input, Some(Destination { sink, as_text: true }))?;
        if self.runner.has_failed() {
            return Ok(None);
        }
        Ok(Some(output.into_input(&self.jobs)))
    }

    fn run_turn(
        &mut self,
        turn: usize,
        index: usize,
        mut input: Input,
        destination: Option<Destination>,
    ) -> Result<()> {
        let scenario = match &self.feed {
            Some(feed) => Cow::Owned(feed.apply(self.scenario)),
            None => Cow::Borrowed(self.scenario),
        };
        if let Some(driver) = scenario.driver(turn, index, &mut input, self.run_handle) {
            return self.run_driver(index, driver?.as_mut(), destination);
        }
        for number in 0..limits::ROUNDS {
            let step = scenario.build_step(turn, index, number, &mut input, self.run_handle)?;
            if step.is_last {
                let sink = destination.map(|destination| destination.sink);
                return self.run_round(index, step, input, sink);
            }
            let mut output = RoundOutput::new(scenario.budget());
            self.run_round(index, step, input, Some(&mut |name, text| output.append(name, text)))?;
            if self.runner.has_failed() {
                return Ok(());
            }
            input = output.into_input(&self.jobs);
        }
        let name = scenario.jobs[index].name();
        bail!("{name} has too many steps: the limit is {}", thousands(limits::ROUNDS))
    }

    fn run_driver(
        &mut self,
        index: usize,
        driver: &mut dyn Driver,
        destination: Option<Destination>,
    ) -> Result<()> {
        let name = self.scenario.jobs[index].name();
        let first_round = self.jobs.len();
        let mut prints_at_start = String::new();
        loop {
            let submitted = driver.next_job(self.run_handle);
            let prints = driver.take_prints();
            let is_at_start = self.jobs.len() == first_round;
            if is_at_start && matches!(submitted, Ok(None)) {
                bail!(no_job_message(name, &prints));
            }
            self.run_handle.add_prints(&prints);
            if is_at_start {
                prints_at_start = prints;
            } else if let Some(trace) = self.runner.latest_trace() {
                trace.driver_prints.push_str(&prints);
            }

            let Some(SubmittedJob { job, input, defaults }) = submitted? else { break };
            if self.jobs.len() >= limits::ROUNDS {
                bail!(
                    "{name} keeps submitting jobs, and the limit is {} rounds. See whether its \
                     loop ever ends",
                    thousands(limits::ROUNDS)
                );
            }
            let defaults = Defaults { submits_jobs: true, ..defaults };
            self.run_round(index, Step { job, defaults, is_last: true }, input, None)?;
            if let Some(trace) = self.runner.latest_trace() {
                trace.driver_prints = std::mem::take(&mut prints_at_start);
            }
            if self.runner.has_failed() {
                return Ok(());
            }
        }
        self.scenario.check_partitioner_was_used(index, &self.jobs[first_round..])?;
        let Some(Destination { sink, as_text }) = destination else { return Ok(()) };
        driver.write_output(self.run_handle, as_text, sink)
    }

    fn run_round(
        &mut self,
        index: usize,
        step: Step,
        input: Input,
        sink: Option<&mut FileSink>,
    ) -> Result<()> {
        let settings = self.scenario.settings(index, &step, &input)?;
        let Step { job, defaults, .. } = step;
        let info = job.info();
        for notice in input_notices(&input).chain(info.notices.iter().cloned()) {
            if !self.notices.contains(&notice) {
                self.notices.push(notice);
            }
        }
        self.jobs.push(RoundJob { index, info: info.clone(), own_reducers: defaults.reducers });
        let is_submitted = defaults.submits_jobs;
        let round = Round { index, job: Arc::clone(&job), input, settings, is_submitted };
        let outcome = self.runner.run(round, sink);
        let counters = outcome.map_err(|error| in_round(error, self.jobs.len()))?;
        self.notices.extend(info.empty_notice(&counters).map(String::from));
        self.counters.push(counters);
        if let Some(trace) = self.runner.latest_trace() {
            trace.fed_round = self.feed.as_ref().and_then(|feed| feed.round);
        }
        self.latest_job = Some(job);
        Ok(())
    }

    fn note_unused_combiner(&mut self) {
        if let [RoundJob { info, .. }] = &self.jobs[..]
            && self.scenario.options.combiner
            && info.combiner.is_none()
        {
            self.notices.push(format!("{} has no combiner, so --combiner does nothing", info.name));
        }
    }
}

/// Says which round a job's fault is in, unless that is the first.
fn in_round(mut error: anyhow::Error, round: usize) -> anyhow::Error {
    if let Some(fault) = error.downcast_mut::<Fault>()
        && round > 1
    {
        fault.message += &format!(" (in round {round})");
    }
    error
}

/// Most such programs print how they want to be called.
fn no_job_message(name: &str, prints: &str) -> String {
    let message = format!(
        "{name} ended without submitting a job. If its main needs other arguments, give them \
         after --"
    );
    if prints.trim().is_empty() {
        return message;
    }
    format!("{message}. It printed:\n{}", prints.trim_end())
}

/// What was skipped or guessed in each file.
fn input_notices(input: &Input) -> impl Iterator<Item = String> {
    input.files.iter().filter_map(|file| {
        let notice = file.layout.as_ref()?.notice()?;
        Some(format!("{}: {notice}", file.name))
    })
}

#[cfg(test)]
mod tests;

//! The configurations in which a cluster may run a job, and whether two of them agree.

mod choice;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;

use super::compare::{Output, Precision};
use super::{Cause, Goals};
use crate::engine::{Job, PartitionStrategy, ValueOrder};
use crate::input::SplitSize;
use crate::limits::Budget;
use crate::run_handle::RunHandle;
use crate::scenario::{KnownRounds, Options, RoundJob, Scenario};
use crate::trace::Trace;

/// Outputs are remembered while they are this small, since many trials share a configuration.
const REMEMBERED_BYTES: usize = 1 << 20;
const FINE_SPLITS: usize = 12;

/// The settings that `check` varies.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RunConfig {
    splitting: Splitting,
    /// `None` is what the user chose.
    reducers: Option<usize>,
    combiner_passes: usize,
    value_order: ValueOrder,
    attempt: u32,
    retry: bool,
    /// Whether tasks find only the files that the command ships.
    shipped_only: bool,
}

/// How the input is split. A percentage of the longest file keeps its meaning while the input
/// shrinks.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Splitting {
    Never,
    Percent(usize),
    /// About one line to a split, up to [`FINE_SPLITS`].
    Fine,
    AsChosen,
}

/// Two configurations that differ in one thing. Some causes need only the second.
#[derive(Debug, Clone, Copy)]
pub struct Trial {
    pub cause: Cause,
    pub before: RunConfig,
    pub after: RunConfig,
}

pub struct Checker<'a> {
    pub scenario: Scenario,
    pub goals: &'a Goals,
    pub run_handle: &'a RunHandle,
    /// While these live, each run can use the working folders of the one before.
    pub jobs: Rc<[Arc<dyn Job>]>,
    /// What ran in each round of the plainest run. Empty if that failed.
    pub rounds: Rc<[RoundJob]>,
    /// The configuration of the run that was started last.
    pub latest: Rc<Cell<RunConfig>>,
    /// For each round, the most reducers that had pairs in any one run. `None` if it is map-only.
    pub most_busy_reducers: RefCell<Vec<Option<usize>>>,
    /// How many runs were started on this input.
    pub runs: Cell<usize>,
    remembered: RefCell<Vec<Remembered>>,
    known_rounds: RefCell<KnownRounds>,
    examples: RefCell<Vec<Example>>,
}

/// The lines that a finding was shrunk to, and the runs on them. The next often shows on the same.
struct Example {
    lines: Vec<usize>,
    remembered: Vec<Remembered>,
}

#[derive(Clone)]
struct Remembered {
    options: Options,
    output: Rc<Output>,
    rounds: Rc<[RoundJob]>,
}

/// One mapper to a file, one reducer and no combiner.
pub const PLAIN: RunConfig = RunConfig {
    splitting: Splitting::Never,
    reducers: Some(1),
    combiner_passes: 0,
    value_order: ValueOrder::Input,
    attempt: 0,
    retry: false,
    shipped_only: false,
};

impl<'a> Checker<'a> {
    pub fn new(scenario: &Scenario, goals: &'a Goals, run_handle: &'a RunHandle) -> Result<Self> {
        Ok(Self {
            rounds: Rc::default(),
            jobs: run_handle.within(goals.timeout, || scenario.built_jobs(run_handle))?.into(),
            scenario: scenario.clone(),
            goals,
            run_handle,
            latest: Rc::new(Cell::new(PLAIN)),
            most_busy_reducers: RefCell::default(),
            runs: Cell::default(),
            remembered: RefCell::default(),
            known_rounds: RefCell::default(),
            examples: RefCell::default(),
        })
    }

    /// Makes the plainest run. Only a run shows which jobs a driver submits.
    pub fn learn_rounds(&mut self) -> Result<()> {
        self.rounds = self.run(PLAIN)?.rounds;
        Ok(())
    }

    /// The same checker with only some lines of the input, which are in order and counted from 1.
    pub fn on_lines(&self, lines: &[usize]) -> Self {
        let input = self.scenario.input.only_lines(|line| lines.binary_search(&line).is_ok());
        let examples = self.examples.borrow();
        let example = examples.iter().find(|example| example.lines == lines);
        let remembered = example.map(|example| example.remembered.clone()).unwrap_or_default();
        Self {
            scenario: Scenario { input, ..self.scenario.clone() },
            jobs: Rc::clone(&self.jobs),
            rounds: Rc::clone(&self.rounds),
            latest: Rc::clone(&self.latest),
            most_busy_reducers: RefCell::default(),
            runs: Cell::default(),
            remembered: RefCell::new(remembered),
            known_rounds: RefCell::default(),
            examples: RefCell::default(),
            ..*self
        }
    }

    /// Keeps the runs that `on_lines` has made, for the next checker on the same `lines`.
    pub fn remember_example(&self, lines: &[usize], on_lines: &Self) {
        let remembered = on_lines.remembered.borrow().clone();
        self.examples.borrow_mut().push(Example { lines: lines.into(), remembered });
    }

    pub fn scenario_for(&self, config: RunConfig) -> Scenario {
        let mut scenario = self.scenario.clone();
        scenario.set_combiner_passes(config.combiner_passes);
        let options = &mut scenario.options;
        if let Some(size) = self.split_size(config.splitting) {
            options.set_split(size);
        }
        // A job that is checked with sorted values keeps them where the order is not on trial.
        if config.value_order != ValueOrder::Input {
            options.value_order = Some(config.value_order);
        } else if options.value_order != Some(ValueOrder::Sorted) {
            options.value_order = None;
        }
        options.attempt = (config.attempt > 0).then_some(config.attempt);
        options.retry = config.retry;
        options.shipped_only |= config.shipped_only;
        if config.reducers.is_some() {
            options.reducers = config.reducers;
            if !options.boundaries.is_empty() {
                options.set_partition_strategy(PartitionStrategy::Sample);
            }
        }
        scenario
    }

    /// `None` is what the user chose.
    fn split_size(&self, splitting: Splitting) -> Option<SplitSize> {
        let input = &self.scenario.input;
        let longest = input.files.iter().map(|file| file.text.len()).max().unwrap_or(0).max(1);
        let bytes = match splitting {
            Splitting::AsChosen => return None,
            Splitting::Never => return Some(SplitSize::Mappers(1)),
            // A driver may find or make its input itself, and then no size is known.
            Splitting::Percent(percent) if input.files.is_empty() => {
                return Some(SplitSize::Mappers(100_usize.div_ceil(percent)));
            }
            Splitting::Fine if input.files.is_empty() => {
                return Some(SplitSize::Mappers(FINE_SPLITS));
            }
            Splitting::Percent(percent) => (longest * percent).div_ceil(100),
            Splitting::Fine => {
                let lines = input.files.iter().map(|file| file.lines().take(FINE_SPLITS).count());
                longest / lines.max().unwrap_or(0).max(1)
            }
        };
        // Later rounds have inputs of their own, and many small splits of those would be slow.
        if self.rounds.len() > 1 {
            Some(SplitSize::Mappers(input.split_count(SplitSize::Bytes(bytes))))
        } else {
            Some(SplitSize::Bytes(bytes.max(1)))
        }
    }

    pub fn output(&self, config: RunConfig) -> Result<Rc<Output>> {
        Ok(self.run(config)?.output)
    }

    fn run(&self, config: RunConfig) -> Result<Remembered> {
        let scenario = self.scenario_for(config);
        if let Some(known) =
            self.remembered.borrow().iter().find(|known| known.options == scenario.options)
        {
            return Ok(known.clone());
        }
        let mut text = Vec::new();
        let budget = Budget::new(scenario.machine.max_memory);
        let mut collect = |_, more: &[u8]| {
            budget.charge(more.len())?;
            text.extend_from_slice(more);
            Ok(())
        };
        let outcome = self.start(config, || {
            scenario.run_reusing(&mut self.known_rounds.borrow_mut(), self.run_handle, &mut collect)
        });
        let is_small = text.len() <= REMEMBERED_BYTES;
        let mut rounds = Rc::default();
        let output = Rc::new(match outcome {
            Ok(report) => {
                let mut most = self.most_busy_reducers.borrow_mut();
                if most.len() < report.rounds.len() {
                    most.resize(report.rounds.len(), None);
                }
                for (most, round) in most.iter_mut().zip(&report.rounds) {
                    *most = round.busy_reducers.max(*most);
                }
                rounds = report.jobs.into();
                Output::rows(text)
            }
            Err(error) => Output::Failed(error.downcast()?),
        });
        let known = Remembered { options: scenario.options, output, rounds };
        if is_small || config == PLAIN {
            self.remembered.borrow_mut().push(known.clone());
        }
        Ok(known)
    }

    pub fn traces(&self, config: RunConfig) -> Result<Vec<Trace>> {
        let mut scenario = self.scenario_for(config);
        scenario.machine.skips_sources = true;
        self.start(config, || scenario.run_recorded(self.run_handle))
    }

    /// Every run starts here, to be counted and held to the time limit.
    fn start<T>(&self, config: RunConfig, run: impl FnOnce() -> Result<T>) -> Result<T> {
        self.latest.set(config);
        self.runs.set(self.runs.get() + 1);
        self.run_handle.within(self.goals.timeout, run)
    }

    pub fn plain_output(&self) -> Result<Rc<Output>> {
        self.output(PLAIN)
    }

    pub fn fails(&self, Trial { cause, before, after }: Trial) -> Result<bool> {
        Ok(match (cause, &self.goals.expect) {
            (Cause::Partitioner, _) if !self.runs_code_to_partition() => false,
            (Cause::Partitioner, _) => self.traces(after)?.iter().any(|trace| {
                let partitioner_failed =
                    trace.failure().is_some_and(|failure| failure.fault.in_partitioner);
                let splits_a_key = trace.keys().key_on_two_reducers().is_some();
                partitioner_failed || (splits_a_key && !has_scattered_key(trace))
            }),
            (Cause::Reducers, _) if self.scatters_keys(after)? => true,
            (Cause::Sorted, _) => {
                self.traces(after)?.last().is_some_and(|trace| !trace.is_output_sorted())
            }
            (Cause::Expect, Some(rows)) => !Output::typed(rows)
                .agrees_with(&self.output(after)?.loosely(), Precision::KnownAnswer),
            // The outputs come first, since other causes need them too.
            (Cause::Comparator, _) => {
                self.outputs_differ(before, after)?
                    && self.traces(after)?.iter().any(|trace| trace.repeated_key().is_some())
            }
            (Cause::Retry, _) => {
                self.outputs_differ(before, after)? && !self.differs_without_retry(before, after)?
            }
            _ => self.outputs_differ(before, after)?,
        })
    }

    /// Whether either attempt changes the rows even when all reducers read it.
    fn differs_without_retry(&self, before: RunConfig, after: RunConfig) -> Result<bool> {
        let first = RunConfig { retry: false, ..after };
        let second = RunConfig { attempt: first.attempt + 1, ..first };
        Ok(self.outputs_differ(before, first)? || self.outputs_differ(before, second)?)
    }

    /// Whether a trial that has failed does so in each of `times` new runs.
    pub fn keeps_failing(&self, trial: Trial, times: usize) -> Result<bool> {
        let options = self.scenario_for(trial.after).options;
        for _ in 0..times {
            self.remembered.borrow_mut().retain(|known| known.options != options);
            self.known_rounds.take();
            if !self.fails(trial)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn outputs_differ(&self, before: RunConfig, after: RunConfig) -> Result<bool> {
        Ok(match (&*self.output(before)?, &*self.output(after)?) {
            // These have causes of their own.
            (Output::Failed(_), _) => false,
            (_, Output::Failed(fault)) => !fault.in_partitioner,
            (before, after) => !before.agrees_with(after, Precision::BetweenRuns),
        })
    }

    /// Only the user's code can give a number out of range, or two numbers for one key.
    fn runs_code_to_partition(&self) -> bool {
        self.rounds.iter().any(|round| {
            round.info.partitioner == PartitionStrategy::Own && !round.info.partitions_by_key_fields
        })
    }

    fn scatters_keys(&self, config: RunConfig) -> Result<bool> {
        let may_scatter = self.rounds.iter().any(|round| round.info.advice_on_reducers.is_some());
        Ok(may_scatter && self.traces(config)?.iter().any(has_scattered_key))
    }

    pub fn first_failing(&self, trials: &[Trial]) -> Result<Option<Trial>> {
        let mut passed = Vec::new();
        for &trial in trials {
            // What the user chose is often one of the other trials.
            let options = [trial.before, trial.after].map(|it| self.scenario_for(it).options);
            if passed.contains(&options) {
                continue;
            }
            if self.fails(trial)? {
                return Ok(Some(trial));
            }
            passed.push(options);
        }
        Ok(None)
    }
}

/// Whether one key reached two reducers for a reason that the job knows, such as a key class
/// without `hashCode`. Its partitioner is not to blame then.
pub fn has_scattered_key(trace: &Trace) -> bool {
    trace.info().advice_on_reducers.is_some() && trace.keys().key_on_two_reducers().is_some()
}

//! The ways that a cluster may run a job, and whether two of them agree.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;

use super::compare::{Output, Precision};
use super::{Cause, Goals};
use crate::engine::{Job, JobInfo, KeyKind, PartitionStrategy, ValueOrder};
use crate::input::SplitSize;
use crate::limits::Budget;
use crate::run_handle::RunHandle;
use crate::scenario::{Options, Scenario};
use crate::text::count;
use crate::trace::Trace;

/// Outputs are remembered while they are this small, since many trials share a way.
const REMEMBERED_BYTES: usize = 1 << 20;

/// One way to run the job.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RunConfig {
    cut: Cut,
    /// `None` is what the user chose.
    reducers: Option<usize>,
    passes: usize,
    order: ValueOrder,
    attempt: u32,
    /// Whether tasks find only the files that the command ships.
    shipped_only: bool,
}

/// How the input is split. Shares of a file keep their meaning while the input shrinks.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Cut {
    Never,
    Percent(usize),
    /// About one line to a split, up to a dozen splits.
    Fine,
    AsChosen,
}

/// Two ways that differ in one thing. Some causes need only the second.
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
    /// The way of the run that was started last.
    pub latest: Rc<Cell<RunConfig>>,
    /// For each round, the most reducers that had pairs in any one run. `None` if it is map-only.
    pub most_busy_reducers: RefCell<Vec<Option<usize>>>,
    remembered: RefCell<Vec<(Options, Rc<Output>)>>,
}

pub const PLAIN: RunConfig = RunConfig {
    cut: Cut::Never,
    reducers: Some(1),
    passes: 0,
    order: ValueOrder::Input,
    attempt: 0,
    shipped_only: false,
};

impl<'a> Checker<'a> {
    pub fn new(scenario: &Scenario, goals: &'a Goals, run_handle: &'a RunHandle) -> Result<Self> {
        Ok(Self {
            jobs: run_handle.within(goals.timeout, || scenario.built_jobs(run_handle))?.into(),
            scenario: scenario.clone(),
            goals,
            run_handle,
            latest: Rc::new(Cell::new(PLAIN)),
            most_busy_reducers: RefCell::default(),
            remembered: RefCell::default(),
        })
    }

    /// The same bench with only some lines of the input, which are in order and counted from 1.
    pub fn on_lines(&self, lines: &[usize]) -> Self {
        let input = self.scenario.input.only_lines(|line| lines.binary_search(&line).is_ok());
        Self {
            scenario: Scenario { input, ..self.scenario.clone() },
            jobs: Rc::clone(&self.jobs),
            latest: Rc::clone(&self.latest),
            most_busy_reducers: RefCell::default(),
            remembered: RefCell::default(),
            ..*self
        }
    }

    pub fn trials(&self, cause: Cause) -> Vec<Trial> {
        let any = |test: fn(&JobInfo) -> bool| self.jobs.iter().any(|job| test(job.info()));
        // Equal halves would hide a mean of means.
        let cuts = [Cut::Percent(62), Cut::Percent(37), Cut::Percent(23), Cut::Fine, Cut::AsChosen]
            .map(|cut| RunConfig { cut, ..PLAIN });
        let spread =
            [None, Some(2), Some(3), Some(7)].map(|reducers| RunConfig { reducers, ..PLAIN });
        let from_plain = |ways: &[RunConfig]| ways.iter().map(|&way| (PLAIN, way)).collect();
        let pairs: Vec<(RunConfig, RunConfig)> = match cause {
            Cause::Rerun => from_plain(&[1, 2].map(|attempt| RunConfig { attempt, ..PLAIN })),
            Cause::Splits => from_plain(&cuts),
            Cause::Files if self.scenario.jobs.iter().any(|job| job.lists_its_files()) => {
                // The combiner is a file too.
                let combining =
                    RunConfig { passes: any(|info| info.combiner.is_some()).into(), ..PLAIN };
                vec![(combining, RunConfig { shipped_only: true, ..combining })]
            }
            _ if cause != Cause::Expect && !any(|info| !info.map_only) => Vec::new(),
            Cause::Comparator if any(|info| matches!(info.keys, KeyKind::Collated(_))) => {
                // Sorting the values also gathers the keys that tie.
                let gathered = RunConfig { order: ValueOrder::Sorted, ..PLAIN };
                vec![
                    (gathered, PLAIN),
                    (gathered, RunConfig { order: ValueOrder::Shuffled, ..PLAIN }),
                ]
            }
            Cause::Reducers => from_plain(&spread),
            Cause::Combiner if any(|info| info.combiner.is_some()) => {
                let ways = || cuts.into_iter().chain([PLAIN]);
                ways()
                    .map(|way| (way, 1))
                    .chain(ways().step_by(2).map(|way| (way, 2)))
                    .map(|(way, passes)| (way, RunConfig { passes, ..way }))
                    .collect()
            }
            Cause::ValueOrder => from_plain(
                &[ValueOrder::Reversed, ValueOrder::Shuffled, ValueOrder::Sorted]
                    .map(|order| RunConfig { order, ..PLAIN }),
            ),
            Cause::Partitioner if any(|info| info.partitioner == PartitionStrategy::Own) => {
                from_plain(&spread.map(|way| RunConfig { cut: Cut::Percent(23), ..way }))
            }
            Cause::Sorted if self.goals.sorted => from_plain(&spread),
            Cause::Expect if self.goals.expect.is_some() => from_plain(&[PLAIN]),
            _ => Vec::new(),
        };
        pairs.into_iter().map(|(before, after)| Trial { cause, before, after }).collect()
    }

    pub fn scenario_for(&self, way: RunConfig) -> Scenario {
        let chosen = &self.scenario.options;
        let input = &self.scenario.input;
        let longest = input.files.iter().map(|file| file.text.len()).max().unwrap_or(0).max(1);
        // Later rounds have inputs of their own, and many small splits of those would be slow.
        let bytes = |bytes: usize| {
            if self.scenario.rounds().len() > 1 {
                (Some(input.split_count(SplitSize::Bytes(bytes))), None)
            } else {
                (None, Some(bytes.max(1) as u64))
            }
        };
        let (mappers, split_size) = match way.cut {
            Cut::Never => (Some(1), None),
            Cut::Percent(share) => bytes((longest * share).div_ceil(100)),
            Cut::Fine => bytes(
                longest
                    / input
                        .files
                        .iter()
                        .map(|file| file.lines().take(12).count())
                        .max()
                        .unwrap_or(0)
                        .max(1),
            ),
            Cut::AsChosen => (chosen.mappers, chosen.split_size),
        };
        let mut options = Options { mappers, split_size, ..chosen.clone() };
        options.value_order = Some(way.order)
            .filter(|&order| order != ValueOrder::Input)
            .or(chosen.value_order.filter(|&order| order == ValueOrder::Sorted));
        options.attempt = Some(way.attempt).filter(|&attempt| attempt > 0);
        options.shipped_only |= way.shipped_only;
        if way.reducers.is_some() {
            options.reducers = way.reducers;
            if !options.boundaries.is_empty() {
                options.set_partition_strategy(PartitionStrategy::Sample);
            }
        }
        let mut scenario = Scenario { options, ..self.scenario.clone() };
        scenario.set_combiner_passes(way.passes);
        scenario
    }

    pub fn label(&self, cause: Cause, way: RunConfig) -> String {
        let scenario = self.scenario_for(way);
        let options = &scenario.options;
        let input = &scenario.input;
        let mappers =
            count(input.split_count(options.split().unwrap_or(SplitSize::Default)), "mapper");
        match cause {
            Cause::Rerun => format!("run {}", way.attempt + 1),
            Cause::Splits => mappers,
            Cause::Combiner => format!(
                "{mappers}, {}",
                ["no combiner", "combiner once", "combiner twice"][way.passes]
            ),
            Cause::ValueOrder => {
                format!("values in {} order", options.value_order.unwrap_or_default().name())
            }
            Cause::Comparator if way.order == ValueOrder::Sorted => "equal keys together".into(),
            Cause::Comparator => "keys that tie, mixed".into(),
            Cause::Files if way.shipped_only => "only the shipped files".into(),
            Cause::Files => "every file of this folder".into(),
            Cause::Expect => "the job".into(),
            _ if options.boundaries.is_empty() => {
                count(scenario.reducers(scenario.jobs.len() - 1), "reducer")
            }
            _ => count(options.boundaries.len() + 1, "reducer"),
        }
    }

    pub fn output(&self, way: RunConfig) -> Result<Rc<Output>> {
        let scenario = self.scenario_for(way);
        if let Some((_, known)) =
            self.remembered.borrow().iter().find(|(options, _)| *options == scenario.options)
        {
            return Ok(Rc::clone(known));
        }
        let mut text = Vec::new();
        let budget = Budget::new(scenario.machine.max_memory);
        let mut collect = |_, more: &[u8]| {
            budget.charge(more.len())?;
            text.extend_from_slice(more);
            Ok(())
        };
        self.latest.set(way);
        let outcome = self
            .run_handle
            .within(self.goals.timeout, || scenario.run_to(self.run_handle, &mut collect));
        let is_small = text.len() <= REMEMBERED_BYTES;
        let output = Rc::new(match outcome {
            Ok(report) => {
                let mut most = self.most_busy_reducers.borrow_mut();
                most.resize(report.rounds.len(), None);
                for (most, round) in most.iter_mut().zip(&report.rounds) {
                    *most = round.busy_reducers.max(*most);
                }
                Output::rows(text)
            }
            Err(error) => Output::Failed(error.downcast()?),
        });
        if is_small || way == PLAIN {
            self.remembered.borrow_mut().push((scenario.options, Rc::clone(&output)));
        }
        Ok(output)
    }

    pub fn traces(&self, way: RunConfig) -> Result<Vec<Trace>> {
        self.latest.set(way);
        self.run_handle
            .within(self.goals.timeout, || self.scenario_for(way).run_recorded(self.run_handle))
    }

    pub fn plain_output(&self) -> Result<Rc<Output>> {
        self.output(PLAIN)
    }

    pub fn fails(&self, Trial { cause, before, after }: Trial) -> Result<bool> {
        Ok(match (cause, &self.goals.expect) {
            (Cause::Partitioner, _) => self.traces(after)?.iter().any(|trace| {
                let lost = trace.failure().is_some_and(|failure| failure.fault.in_partitioner);
                lost || trace.histogram.key_on_two_reducers(&trace.run).is_some()
            }),
            (Cause::Sorted, _) => {
                self.traces(after)?.last().is_some_and(|trace| !trace.is_output_sorted())
            }
            (Cause::Expect, Some(rows)) => !Output::typed(rows)
                .agrees_with(&self.output(after)?.loosely(), Precision::KnownAnswer),
            (Cause::Comparator, _)
                if self.traces(after)?.iter().all(|trace| trace.repeated_key().is_none()) =>
            {
                false
            }
            _ => match (&*self.output(before)?, &*self.output(after)?) {
                // These have causes of their own.
                (Output::Failed(_), _) => false,
                (_, Output::Failed(fault)) => !fault.in_partitioner,
                (before, after) => !before.agrees_with(after, Precision::BetweenRuns),
            },
        })
    }

    pub fn first_failing(&self, trials: &[Trial]) -> Result<Option<Trial>> {
        for &trial in trials {
            if self.fails(trial)? {
                return Ok(Some(trial));
            }
        }
        Ok(None)
    }
}

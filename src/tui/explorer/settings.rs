//! The keys that rerun a job with another setting.

use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::task::Task;
use super::{AfterRun, Effect, Explorer};
use crate::engine::{PartitionStrategy, ValueOrder};
use crate::input::{Input, SplitSize};
use crate::limits;
use crate::scenario::{Options, Scenario};
use crate::trace::Trace;
use crate::tui::keys::Setting;
use crate::tui::screen::Screen;

/// What the settings need to know of the last run. It outlives a large run that is being replaced.
#[derive(Default)]
pub(super) struct RunFacts {
    /// The partitioners that `p` cycles through.
    strategies: Vec<PartitionStrategy>,
    default_strategy: PartitionStrategy,
    reducers: usize,
    has_combiner: bool,
    map_only: bool,
}

/// Counting splits takes a while when there are many files, so it is a task of its own.
pub struct MapperChange {
    scenario: Scenario,
    trace: Option<Arc<Trace>>,
    by: isize,
    /// Whether this task ended a run of other settings, which is taken up again afterwards.
    pub(super) replaces_trial: bool,
}

pub struct MapperResult {
    change: MapperChange,
    mappers: Result<usize>,
}

impl MapperChange {
    pub(super) fn run(self) -> MapperResult {
        let trace = self.trace.as_deref();
        let input = trace.map_or(&self.scenario.input, Trace::input);
        let size_in_use = trace.map_or(SplitSize::Default, |trace| trace.settings().split_size);
        let now = input.split_count(self.scenario.options.split().unwrap_or(size_in_use));
        let mappers =
            if self.by < 0 { fewer_mappers(input, now) } else { more_mappers(input, now) };
        MapperResult { change: self, mappers }
    }
}

fn fewer_mappers(input: &Input, now: usize) -> Result<usize> {
    if now <= input.files.len().max(1) {
        bail!("Every file needs a mapper of its own, so there can be no fewer.");
    }
    Ok(now - 1)
}

fn more_mappers(input: &Input, now: usize) -> Result<usize> {
    let mappers = input.more_mappers_than(now).filter(|&mappers| mappers <= limits::MAPPERS);
    mappers.context("This input cannot be cut into more splits.")
}

impl Explorer {
    pub(super) fn change(&mut self, setting: Setting) -> Effect {
        self.note_run_facts();
        match self.with_setting(setting) {
            Ok(scenario) => self.try_settings(scenario),
            Err(error) => Effect::inform(error.to_string()),
        }
    }

    pub(super) fn change_mappers(&mut self, by: isize) -> Effect {
        self.note_run_facts();
        let change = MapperChange {
            scenario: self.latest_scenario(),
            trace: self.traces.get(self.round).cloned(),
            by,
            replaces_trial: self.is_trying_settings(),
        };
        self.trial = None;
        Effect::start(Task::ChangeMappers(change))
    }

    pub(super) fn finish_mapper_change(&mut self, result: MapperResult) -> Vec<Effect> {
        let mut scenario = result.change.scenario;
        match result.mappers {
            Ok(mappers) => {
                scenario.options.mappers = Some(mappers);
                scenario.options.split_size = None;
                vec![self.try_settings(scenario)]
            }
            Err(error) if result.change.replaces_trial => {
                vec![self.try_settings(scenario), Effect::inform(error.to_string())]
            }
            Err(error) => vec![Effect::inform(error.to_string())],
        }
    }

    /// How the tables are read stays as it is, since the job may not run otherwise.
    pub(super) fn reset_settings(&mut self) -> Effect {
        self.note_run_facts();
        let mut scenario = self.latest_scenario();
        scenario.options = Options {
            columns: scenario.options.columns,
            read: scenario.options.read,
            ..self.first_options.clone()
        };
        scenario.options.read.skip_bad = self.first_options.read.skip_bad;
        if let Some(input) = self.stashed_input.take() {
            scenario.input = input;
        }
        self.rerun_in_place(scenario, AfterRun::Nothing)
    }

    /// Whether the step is a bad record that could be left out.
    pub(super) fn offers_to_skip(&self) -> bool {
        let fault = self.trace().and_then(|trace| trace.fault_at(self.step));
        fault.is_some_and(|fault| fault.can_be_skipped)
            && !self.scenario.options.read.skip_bad
            && self.screen == Screen::Step
            && self.selection.is_none()
    }

    pub(super) fn skip_bad_records(&mut self) -> Effect {
        let mut scenario = self.scenario.clone();
        scenario.options.read.skip_bad = true;
        let message = "Bad records are now skipped and counted. Press 0 to undo that.";
        self.rerun_in_place(scenario, AfterRun::Inform(message.into()))
    }

    pub fn keep_boundaries(&mut self, strategy: PartitionStrategy) -> Effect {
        let mut scenario = Scenario { partitioned: self.job(), ..self.scenario.clone() };
        scenario.options.set_partition_strategy(strategy);
        self.kept_boundaries = scenario.options.boundaries.clone();
        self.try_settings(scenario)
    }

    /// A new setting adds to those whose run is still under way.
    fn latest_scenario(&self) -> Scenario {
        self.trial.as_ref().unwrap_or(&self.scenario).clone()
    }

    fn note_run_facts(&mut self) {
        let Some(trace) = self.trace() else { return };
        let info = trace.info();
        let mut strategies = Vec::new();
        if info.partitioner == PartitionStrategy::Own {
            strategies.push(PartitionStrategy::Own);
        }
        strategies
            .extend(trace.alternatives.iter().map(|other| other.partitioner.strategy.clone()));
        self.run_facts = RunFacts {
            strategies,
            default_strategy: info.partitioner.clone(),
            reducers: trace.settings().reducers,
            has_combiner: info.combiner.is_some(),
            map_only: info.map_only,
        };
    }

    fn with_setting(&self, setting: Setting) -> Result<Scenario> {
        if self.run_facts.map_only {
            bail!("This job has no reducer, so it has no combiner, partitioner or shuffle.");
        }
        let mut scenario = self.latest_scenario();
        match setting {
            Setting::Reducers(by) => self.change_reducers(&mut scenario, by)?,
            Setting::Combiner if !self.run_facts.has_combiner => bail!("This job has no combiner."),
            Setting::Combiner => scenario.set_combiner(!scenario.uses_combiner(self.job())),
            Setting::Partitioner => {
                let next = self.strategy_after(&self.strategy_in(&scenario));
                scenario.options.set_partition_strategy(next);
                scenario.partitioned = self.job();
            }
            Setting::ValueOrder => {
                let order = &mut scenario.options.value_order;
                *order = match order.unwrap_or_default() {
                    ValueOrder::Input => Some(ValueOrder::Shuffled),
                    ValueOrder::Shuffled => Some(ValueOrder::Reversed),
                    ValueOrder::Reversed => Some(ValueOrder::Sorted),
                    ValueOrder::Sorted => None,
                };
            }
        }
        scenario.options.check_limits()?;
        Ok(scenario)
    }

    fn change_reducers(&self, scenario: &mut Scenario, by: isize) -> Result<()> {
        let mut now = scenario.options.reducers.unwrap_or(self.run_facts.reducers);
        // Given boundaries fit only one number of reducers.
        if let PartitionStrategy::Given(boundaries) = self.strategy_in(scenario) {
            now = boundaries.len() + 1;
            scenario.options.set_partition_strategy(PartitionStrategy::Sample);
        }
        let Some(reducers @ 1..) = now.checked_add_signed(by) else {
            bail!("The job needs at least one reducer.")
        };
        scenario.options.reducers = Some(reducers);
        Ok(())
    }

    /// The partitioner that `scenario` gives the job on the screen.
    fn strategy_in(&self, scenario: &Scenario) -> PartitionStrategy {
        match scenario.options.partition_strategy() {
            Some(strategy) if scenario.partitioned == self.job() => strategy,
            _ => self.run_facts.default_strategy.clone(),
        }
    }

    fn strategy_after(&self, current: &PartitionStrategy) -> PartitionStrategy {
        let mut cycle = self.run_facts.strategies.clone();
        if !self.kept_boundaries.is_empty() {
            cycle.push(PartitionStrategy::Given(self.kept_boundaries.clone()));
        }
        let position = cycle.iter().position(|strategy| strategy == current);
        let next = position.map_or(0, |position| (position + 1) % cycle.len());
        cycle.get(next).cloned().unwrap_or(PartitionStrategy::Hash)
    }
}

//! The keys that rerun a job with another setting.

use anyhow::{Context, Result, bail};

use super::{Explorer, Screen};
use crate::engine::{PartitionStrategy, ValueOrder};
use crate::input::{Input, SplitSize};
use crate::limits;
use crate::scenario::{Options, Scenario};
use crate::tui::App;
use crate::tui::keys::Setting;

/// What a run knows that the settings need, kept while a large run is being replaced.
#[derive(Default)]
pub(super) struct Choices {
    rules: Vec<PartitionStrategy>,
    own_rule: PartitionStrategy,
    reducers: usize,
    combines: bool,
    has_combiner: bool,
    map_only: bool,
}

impl App {
    pub(super) fn change(&mut self, setting: Setting) {
        if let Setting::Mappers(by) = setting {
            return self.change_mappers(by);
        }
        match self.explorer.as_mut().map(|explorer| explorer.with_setting(setting)) {
            Some(Ok(scenario)) if setting == Setting::Reset => {
                self.adopt_in_place(scenario, |_| {})
            }
            Some(Ok(scenario)) => self.try_settings(scenario),
            Some(Err(error)) => self.inform(error.to_string()),
            None => {}
        }
    }

    /// Counting splits takes a while when there are many files, so the worker does it. That ends
    /// any run of other settings, which is taken up again afterwards.
    fn change_mappers(&mut self, by: isize) {
        let Some(explorer) = &mut self.explorer else { return };
        explorer.learn_choices();
        let was_changing = explorer.is_changing();
        let mut scenario = explorer.wanted.take().unwrap_or_else(|| explorer.scenario.clone());
        let trace = explorer.traces.get(explorer.round).cloned();
        let search = move |_: &_| {
            let input = trace.as_ref().map_or(&scenario.input, |trace| trace.input());
            let size_in_use =
                trace.as_ref().map_or(SplitSize::Default, |trace| trace.settings().split_size);
            let now = input.split_count(scenario.options.split().unwrap_or(size_in_use));
            let outcome = if by < 0 { fewer_mappers(input, now) } else { more_mappers(input, now) };
            if let Ok(mappers) = outcome {
                scenario.options.mappers = Some(mappers);
                scenario.options.split_size = None;
            }
            (scenario, outcome)
        };
        let apply = move |app: &mut Self, (scenario, outcome): (Scenario, Result<usize>)| {
            if outcome.is_ok() || was_changing {
                app.try_settings(scenario);
            }
            if let Err(error) = outcome {
                app.inform(error.to_string());
            }
        };
        self.spawn(search, apply, move |app| {
            if was_changing {
                app.give_up(true, "The run was cancelled.".into());
            }
        });
    }

    /// Does what the message about a bad record advises for the command line.
    pub(super) fn skip_bad_records(&mut self) {
        let Some(explorer) = &self.explorer else { return };
        let mut scenario = explorer.scenario.clone();
        scenario.options.read.skip_bad = true;
        self.adopt_in_place(scenario, |app| {
            app.inform("Bad records are now skipped and counted. 0 resets that.")
        });
    }

    pub(in crate::tui) fn keep_boundaries(&mut self, rule: PartitionStrategy) {
        let Some(explorer) = &mut self.explorer else { return };
        let mut scenario = Scenario { partitioned: explorer.job(), ..explorer.scenario.clone() };
        scenario.options.set_rule(rule);
        explorer.kept_boundaries = scenario.options.boundaries.clone();
        self.try_settings(scenario);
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
    /// Whether the step is a bad record, and skipping such records is advised.
    pub fn offers_to_skip(&self) -> bool {
        let fault = self.trace().and_then(|trace| trace.fault_at(self.step));
        let is_advised = fault.is_some_and(|fault| fault.message.contains("--skip-bad"));
        is_advised
            && !self.scenario.options.read.skip_bad
            && self.screen == Screen::Step
            && self.selection.is_none()
    }

    fn learn_choices(&mut self) {
        let Some(trace) = self.trace() else { return };
        let info = trace.info();
        let settings = trace.settings();
        let own = (info.partitioner == PartitionStrategy::Own).then_some(PartitionStrategy::Own);
        self.choices = Choices {
            rules: own
                .into_iter()
                .chain(trace.alternatives.iter().map(|other| other.partitioner.strategy.clone()))
                .collect(),
            own_rule: info.partitioner.clone(),
            reducers: settings.reducers,
            combines: settings.combiner_passes > 0,
            has_combiner: info.combiner.is_some(),
            map_only: info.map_only,
        };
    }

    fn with_setting(&mut self, setting: Setting) -> Result<Scenario> {
        self.learn_choices();
        let mut scenario = self.wanted.as_ref().unwrap_or(&self.scenario).clone();
        let job = self.job();
        let choices = &self.choices;
        let rule = scenario
            .options
            .rule()
            .filter(|_| scenario.partitioned == job)
            .unwrap_or(choices.own_rule.clone());
        let options = &mut scenario.options;
        match setting {
            Setting::Reset => {
                *options = Options {
                    columns: options.columns.clone(),
                    read: options.read.clone(),
                    ..self.first_options.clone()
                };
                options.read.skip_bad = self.first_options.read.skip_bad;
                scenario.input = self.whole_input.take().unwrap_or(scenario.input);
            }
            Setting::Mappers(_) => unreachable!("change_mappers takes these"),
            _ if choices.map_only => {
                bail!("This job has no reducer, so it has no combiner, partitioner or shuffle.")
            }
            Setting::Reducers(by) => {
                let now = if let PartitionStrategy::Given(boundaries) = &rule {
                    boundaries.len() + 1
                } else {
                    options.reducers.unwrap_or(choices.reducers)
                };
                let Some(wanted @ 1..) = now.checked_add_signed(by) else {
                    bail!("One reducer is the fewest.")
                };
                options.reducers = Some(wanted);
                if let PartitionStrategy::Given(_) = rule {
                    options.set_rule(PartitionStrategy::Sample);
                }
            }
            Setting::Combiner if !choices.has_combiner => bail!("This job has no combiner."),
            Setting::Combiner => {
                let is_on = options.combiner_passes.map_or(
                    options.combiner || (choices.combines && self.wanted.is_none()),
                    |passes| passes > 0,
                );
                options.combiner = !is_on;
                options.combiner_passes = Some(0).filter(|_| is_on && self.scenario.is_streaming());
            }
            Setting::Partitioner => {
                let kept = (!self.kept_boundaries.is_empty())
                    .then(|| PartitionStrategy::Given(self.kept_boundaries.clone()));
                let rules: Vec<PartitionStrategy> =
                    choices.rules.iter().cloned().chain(kept).collect();
                let next = rules
                    .iter()
                    .position(|other| *other == rule)
                    .map_or(0, |at| (at + 1) % rules.len());
                options.set_rule(rules.get(next).cloned().unwrap_or(PartitionStrategy::Hash));
                scenario.partitioned = job;
            }
            Setting::ValueOrder => {
                options.value_order = match options.value_order.unwrap_or_default() {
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
}

//! The keys that rerun a job with another setting.

use anyhow::{Result, bail};

use super::Explorer;
use crate::engine::{Rule, ValueOrder};
use crate::input::SplitSize;
use crate::scenario::{Options, Scenario};
use crate::tui::App;
use crate::tui::keys::Setting;

/// What a run knows that the settings need, kept while a large run is being replaced.
#[derive(Default)]
pub(super) struct Choices {
    rules: Vec<Rule>,
    own_rule: Rule,
    reducers: usize,
    combines: bool,
    has_combiner: bool,
    map_only: bool,
}

impl App {
    pub(super) fn change(&mut self, setting: Setting) {
        match self.explorer.as_mut().map(|explorer| explorer.with_setting(setting)) {
            Some(Ok(scenario)) if setting == Setting::Reset => self.adopt_in_place(scenario, |_| {}),
            Some(Ok(scenario)) => self.try_settings(scenario),
            Some(Err(error)) => self.inform(error.to_string()),
            None => {}
        }
    }

    pub(in crate::tui) fn keep_boundaries(&mut self, rule: Rule) {
        let Some(explorer) = &mut self.explorer else { return };
        let mut scenario = Scenario { partitioned: explorer.job(), ..explorer.scenario.clone() };
        scenario.options.set_rule(rule);
        explorer.kept_boundaries = scenario.options.boundaries.clone();
        self.try_settings(scenario);
    }
}

impl Explorer {
    fn learn_choices(&mut self) {
        let Some(trace) = self.trace() else { return };
        let (shape, settings) = (trace.shape(), &trace.run.settings);
        let own = (shape.partitioner == Rule::Own).then_some(Rule::Own);
        self.choices = Choices {
            rules: own
                .into_iter()
                .chain(trace.alternatives.iter().map(|other| other.partitioner.rule.clone()))
                .collect(),
            own_rule: shape.partitioner.clone(),
            reducers: settings.reducers,
            combines: settings.combiner_passes > 0,
            has_combiner: shape.combiner.is_some(),
            map_only: shape.map_only,
        };
    }

    fn with_setting(&mut self, setting: Setting) -> Result<Scenario> {
        self.learn_choices();
        let (mut scenario, job, choices) =
            (self.wanted.as_ref().unwrap_or(&self.scenario).clone(), self.job(), &self.choices);
        let rule = scenario.options.rule().filter(|_| scenario.partitioned == job).unwrap_or(choices.own_rule.clone());
        let options = &mut scenario.options;
        match setting {
            Setting::Reset => {
                *options = Options {
                    columns: options.columns.clone(),
                    read: options.read.clone(),
                    ..self.first_options.clone()
                };
                scenario.input = self.whole_input.take().unwrap_or(scenario.input);
            }
            Setting::Mappers(by) => {
                let input = self.trace().map_or(&scenario.input, |trace| &trace.run.input);
                let now = input.split_count(options.split().unwrap_or(SplitSize::Default));
                // Files are cut one by one, so not every number of splits can be had.
                let mut tries =
                    (1..=now + 2).map_while(|n| now.checked_add_signed(by * n as isize)).filter(|&wanted| wanted > 0);
                let Some(wanted) = tries.find(|&wanted| input.split_count(SplitSize::Mappers(wanted)) != now) else {
                    bail!(if by < 0 {
                        "Every file needs a mapper of its own, so there can be no fewer."
                    } else {
                        "This input cannot be cut into more splits."
                    });
                };
                (options.mappers, options.split_size) = (Some(wanted), None);
            }
            _ if choices.map_only => bail!("This job has no reducer, so it has no combiner, partitioner or shuffle."),
            Setting::Reducers(by) => {
                let now = if let Rule::Given(boundaries) = &rule {
                    boundaries.len() + 1
                } else {
                    options.reducers.unwrap_or(choices.reducers)
                };
                let Some(wanted @ 1..) = now.checked_add_signed(by) else { bail!("One reducer is the fewest.") };
                options.reducers = Some(wanted);
                if let Rule::Given(_) = rule {
                    options.set_rule(Rule::Sample);
                }
            }
            Setting::Combiner if !choices.has_combiner => bail!("This job has no combiner."),
            Setting::Combiner => {
                let is_on = options
                    .combiner_passes
                    .map_or(options.combiner || (choices.combines && self.wanted.is_none()), |passes| passes > 0);
                (options.combiner, options.combiner_passes) =
                    (!is_on, Some(0).filter(|_| is_on && self.scenario.is_streaming()));
            }
            Setting::Partitioner => {
                let kept = (!self.kept_boundaries.is_empty()).then(|| Rule::Given(self.kept_boundaries.clone()));
                let rules: Vec<Rule> = choices.rules.iter().cloned().chain(kept).collect();
                let next = rules.iter().position(|other| *other == rule).map_or(0, |at| (at + 1) % rules.len());
                options.set_rule(rules.get(next).cloned().unwrap_or(Rule::Hash));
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

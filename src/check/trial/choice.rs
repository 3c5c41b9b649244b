//! Which trials each cause calls for, and what they are called.

use super::{Checker, PLAIN, RunConfig, Splitting, Trial};
use crate::check::Cause;
use crate::engine::{JobInfo, KeyKind, PartitionStrategy, ValueOrder};
use crate::input::SplitSize;
use crate::text::count;

/// The reducers in each trial of a retry. A record with a random salt goes wrong in about half of
/// them, and most often on two reducers, which take neighbouring salts in turn.
const REDUCERS_IN_RETRIES: [usize; 8] = [2, 2, 3, 2, 7, 2, 3, 2];
const LEAST_RETRIES: usize = 2;
/// An input of this size has so many records that the least number of retries will do.
const LARGE_INPUT_BYTES: usize = 1 << 20;

impl Checker<'_> {
    pub fn trials(&self, cause: Cause) -> Vec<Trial> {
        let any = |test: fn(&JobInfo) -> bool| self.rounds.iter().any(|round| test(&round.info));
        // Equal halves would hide a mean of means.
        let splittings = [
            Splitting::Percent(62),
            Splitting::Percent(37),
            Splitting::Percent(23),
            Splitting::Fine,
            Splitting::AsChosen,
        ]
        .map(|splitting| RunConfig { splitting, ..PLAIN });
        let reducer_counts =
            [None, Some(2), Some(3), Some(7)].map(|reducers| RunConfig { reducers, ..PLAIN });
        let trial = |before, after| Trial { cause, before, after };
        let from_plain =
            |configs: &[RunConfig]| configs.iter().map(|&config| trial(PLAIN, config)).collect();
        match cause {
            Cause::Rerun => from_plain(&[1, 2].map(|attempt| RunConfig { attempt, ..PLAIN })),
            Cause::Splits => from_plain(&splittings),
            Cause::Files if self.scenario.jobs.iter().any(|job| job.lists_its_files()) => {
                // The combiner is a file too.
                let combining = RunConfig {
                    combiner_passes: any(|info| info.combiner.is_some()).into(),
                    ..PLAIN
                };
                vec![trial(combining, RunConfig { shipped_only: true, ..combining })]
            }
            _ if cause != Cause::Expect && !any(|info| !info.map_only) => Vec::new(),
            Cause::Comparator if any(|info| matches!(info.keys, KeyKind::Collated(_))) => {
                // Sorting the values also gathers the keys that tie.
                let gathered = RunConfig { value_order: ValueOrder::Sorted, ..PLAIN };
                vec![
                    trial(gathered, PLAIN),
                    trial(gathered, RunConfig { value_order: ValueOrder::Shuffled, ..PLAIN }),
                ]
            }
            Cause::Reducers => from_plain(&reducer_counts),
            Cause::Combiner if any(|info| info.combiner.is_some()) => {
                let configs = [&splittings[..], &[PLAIN]].concat();
                let with = |config, combiner_passes| {
                    trial(config, RunConfig { combiner_passes, ..config })
                };
                let once = configs.iter().map(|&config| with(config, 1));
                let twice = configs.iter().step_by(2).map(|&config| with(config, 2));
                once.chain(twice).collect()
            }
            Cause::ValueOrder => from_plain(
                &[ValueOrder::Reversed, ValueOrder::Shuffled, ValueOrder::Sorted]
                    .map(|value_order| RunConfig { value_order, ..PLAIN }),
            ),
            Cause::Partitioner if any(|info| info.partitioner == PartitionStrategy::Own) => {
                from_plain(
                    &reducer_counts
                        .map(|config| RunConfig { splitting: Splitting::Percent(23), ..config }),
                )
            }
            Cause::Retry if any(JobInfo::retry_may_matter) => self.retry_trials(),
            Cause::Sorted if self.goals.sorted => from_plain(&reducer_counts),
            Cause::Expect if self.goals.expect.is_some() => from_plain(&[PLAIN]),
            _ => Vec::new(),
        }
    }

    /// Each has other hash seeds. The runs without a retry are known from the trials of reducers.
    fn retry_trials(&self) -> Vec<Trial> {
        let mut wanted = LEAST_RETRIES.max(REDUCERS_IN_RETRIES.len() / self.rounds.len());
        if self.scenario.input.bytes() >= LARGE_INPUT_BYTES {
            wanted = LEAST_RETRIES;
        }
        let trial = |(attempt, reducers)| {
            let before = RunConfig { reducers: Some(reducers), ..PLAIN };
            let after = RunConfig { attempt, retry: true, ..before };
            Trial { cause: Cause::Retry, before, after }
        };
        (0..).zip(REDUCERS_IN_RETRIES).take(wanted).map(trial).collect()
    }

    pub fn label(&self, cause: Cause, config: RunConfig) -> String {
        let scenario = self.scenario_for(config);
        let options = &scenario.options;
        let input = &scenario.input;
        let mappers = match options.split().unwrap_or(SplitSize::Default) {
            SplitSize::Mappers(wanted) if input.files.is_empty() => count(wanted, "mapper"),
            size => count(input.split_count(size), "mapper"),
        };
        match cause {
            Cause::Rerun => format!("run {}", config.attempt + 1),
            Cause::Splits => mappers,
            Cause::Retry if config.retry => "mappers run twice".into(),
            Cause::Retry => "mappers run once".into(),
            Cause::Combiner => format!(
                "{mappers}, {}",
                ["no combiner", "combiner once", "combiner twice"][config.combiner_passes]
            ),
            Cause::ValueOrder => {
                format!("values in {} order", options.value_order.unwrap_or_default().name())
            }
            Cause::Comparator if config.value_order == ValueOrder::Sorted => {
                "equal keys together".into()
            }
            Cause::Comparator => "keys that tie, mixed".into(),
            Cause::Files if config.shipped_only => "only the shipped files".into(),
            Cause::Files => "every file of this folder".into(),
            Cause::Expect => "the job".into(),
            _ if options.boundaries.is_empty() => {
                let last_job = scenario.jobs.len() - 1;
                let rounds = self.rounds.iter().filter(|round| round.index == last_job);
                let own = rounds.filter_map(|round| round.own_reducers).max();
                count(scenario.reducers(own), "reducer")
            }
            _ => count(options.boundaries.len() + 1, "reducer"),
        }
    }
}

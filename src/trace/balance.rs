//! How evenly a partitioner spreads the pairs, and why.

use std::collections::BTreeSet;

use anyhow::Result;

use super::histogram::is_in_order;
use super::run::Run;
use super::{KeyHistogram, Load, Trace};
use crate::engine::{Key, PartitionStrategy, Partitioner};
use crate::text::{count, list, percent, thousands};

/// Skew below this is not worth a diagnosis.
const EVEN: f64 = 1.25;

#[derive(Clone)]
pub struct Balance {
    pub partitioner: Partitioner,
    pub loads: Vec<Load>,
}

impl Balance {
    /// The columns of [`Trace::load_cells`].
    pub const HEADINGS: [&str; 8] =
        ["reducer", "pairs", "share", "keys", "bytes", "first key", "last key", "heaviest keys"];

    pub(super) fn alternatives(run: &Run, histogram: &KeyHistogram) -> Vec<Self> {
        let rules = [PartitionStrategy::Hash, PartitionStrategy::Range, PartitionStrategy::Sample]
            .into_iter()
            .filter(|_| !run.reducers.is_empty());
        rules
            .filter_map(|rule| Self::under(rule, run.reducers.len(), run, histogram).ok())
            .collect()
    }

    fn under(
        rule: PartitionStrategy,
        reducers: usize,
        run: &Run,
        histogram: &KeyHistogram,
    ) -> Result<Self> {
        let partitioner =
            run.partitioner.with_strategy(rule, reducers, &run.sample, histogram.ends(run))?;
        Ok(Self { loads: histogram.loads(run, &partitioner), partitioner })
    }

    pub fn pairs(&self) -> u64 {
        self.loads.iter().map(|load| load.pairs).sum()
    }

    /// The reducer with the most pairs, and their number.
    pub fn busiest(&self) -> (usize, u64) {
        self.loads
            .iter()
            .map(|load| load.pairs)
            .enumerate()
            .rev()
            .max_by_key(|&(_, pairs)| pairs)
            .unwrap_or((0, 0))
    }

    /// The largest load over the mean.
    pub fn skew(&self) -> f64 {
        if self.pairs() == 0 {
            1.0
        } else {
            self.busiest().1 as f64 * self.loads.len() as f64 / self.pairs() as f64
        }
    }

    /// A reducer's part of all pairs: `93%`, or `idle`.
    pub fn share(&self, reducer: usize) -> String {
        if self.loads[reducer].pairs == 0 {
            "idle".into()
        } else {
            percent(self.loads[reducer].pairs, self.pairs())
        }
    }

    pub fn is_even(&self) -> bool {
        self.skew() < EVEN
    }

    pub fn idle(&self) -> Vec<usize> {
        (0..self.loads.len()).filter(|&reducer| self.loads[reducer].pairs == 0).collect()
    }

    /// Whether the partitions, end to end, are in key order.
    pub fn is_sorted(&self, run: &Run) -> bool {
        is_in_order(&self.loads, run)
    }

    /// The skew, the idle reducers and the order, in one line.
    pub fn verdict(&self, run: &Run) -> String {
        let order = if self.is_sorted(run) { "sorted" } else { "not sorted" };
        format!(
            "skew {:.1} · {} · {order} end to end",
            self.skew(),
            count(self.idle().len(), "idle reducer")
        )
    }
}

impl Trace {
    /// Whether the part files, end to end, are in key order. Keys that gave no rows do not count.
    pub fn is_output_sorted(&self) -> bool {
        let is_traced = !self.is_traced_by_task();
        let ends =
            self.run.reducers.iter().filter(|reducer| reducer.rows() > 0).flat_map(|reducer| {
                let groups = &reducer.groups;
                let ids = reducer.groups.ids();
                // A row that belongs to no group may stand for any key of its task.
                let group = |row| {
                    Some(reducer.group_of_row(row))
                        .filter(|&group| is_traced && group < groups.len())
                };
                let first =
                    group(0).map_or(ids.first(), |group| ids.get(groups.range(group).start));
                let last = group(reducer.rows() - 1)
                    .map_or(ids.last(), |group| ids.get(groups.range(group).end - 1));
                [first, last]
            });
        ends.flatten().map(|&id| self.run.sent.key(id)).is_sorted()
    }

    /// The loads under boundaries that can be moved: this run's, or else sampled ones.
    pub fn movable(&self) -> Option<Balance> {
        let sampled = self
            .alternatives
            .iter()
            .filter(|other| other.partitioner.strategy == PartitionStrategy::Sample);
        let from = [&self.balance]
            .into_iter()
            .chain(sampled)
            .find(|balance| !balance.partitioner.boundaries().is_empty())?;
        // Sampling drops repeated boundaries. Spare keys stand in, so that no reducer vanishes.
        let mut keys: BTreeSet<&[u8]> =
            from.partitioner.boundaries().iter().map(Vec::as_slice).collect();
        let mut spare = (1..self.histogram.len()).rev().map(|n| self.histogram.get(&self.run, n).0);
        while keys.len() + 1 < from.loads.len()
            && let Some(key) = spare.next()
        {
            keys.insert(key);
        }
        let texts: Vec<String> = keys.iter().map(|key| self.key_text(key)).collect();
        let reducers = texts.len() + 1;
        Balance::under(PartitionStrategy::Given(texts), reducers, &self.run, &self.histogram).ok()
    }

    /// Puts one boundary at a key, as it is typed. Only the two loads beside it are weighed again.
    pub fn set_boundary(&self, balance: &mut Balance, boundary: usize, text: String) -> Result<()> {
        let PartitionStrategy::Given(mut texts) = balance.partitioner.strategy.clone() else {
            return Ok(());
        };
        texts[boundary] = text;
        balance.partitioner = balance.partitioner.with_strategy(
            PartitionStrategy::Given(texts),
            balance.loads.len(),
            &self.run.sample,
            None,
        )?;
        for reducer in [boundary, boundary + 1] {
            balance.loads[reducer] = self.histogram.weigh(self.histogram.range(
                &self.run,
                &balance.partitioner,
                reducer,
            ));
        }
        Ok(())
    }

    /// Moves a boundary past so many keys, up to its neighbour. Returns whether it moved.
    pub fn move_boundary(&self, balance: &mut Balance, boundary: usize, keys: isize) -> bool {
        let run = &self.run;
        let histogram = &self.histogram;
        let all = balance.partitioner.boundaries();
        let above = |key: &Vec<u8>| {
            let rank = histogram.rank(run, key);
            rank + usize::from(rank < histogram.len() && histogram.get(run, rank).0 == &key[..])
        };
        let lowest = boundary.checked_sub(1).map_or(0, |below| above(&all[below]));
        let past = all.get(boundary + 1).map_or(histogram.len(), |key| histogram.rank(run, key));
        if lowest >= past {
            return false;
        }
        let key = histogram
            .get(
                run,
                histogram
                    .rank(run, &all[boundary])
                    .saturating_add_signed(keys)
                    .clamp(lowest, past - 1),
            )
            .0;
        key.cmp(&all[boundary]) == keys.cmp(&0)
            && self.set_boundary(balance, boundary, self.key_text(key)).is_ok()
    }

    /// One reducer's row in a table of loads.
    pub fn load_cells(&self, balance: &Balance, reducer: usize) -> [String; 8] {
        let load = &balance.loads[reducer];
        let key = |id: Option<_>| {
            id.map_or(String::new(), |id| {
                crate::text::clip(&self.show_key(self.run.sent.key(id)), 24)
            })
        };
        let heavy = load
            .heaviest
            .iter()
            .map(|&(id, pairs)| format!("{} ×{}", key(Some(id)), thousands(pairs)));
        let heaviest = heavy.collect::<Vec<_>>().join(", ");
        let pairs = thousands(load.pairs);
        let keys = thousands(load.keys);
        let bytes = crate::text::size(load.bytes);
        [
            format!("r{reducer}"),
            pairs,
            balance.share(reducer),
            keys,
            bytes,
            key(load.first),
            key(load.last),
            heaviest,
        ]
    }

    /// The keys that a reducer is for, such as `13044 to 26087`.
    pub fn stretch(&self, partitioner: &Partitioner, reducer: usize) -> String {
        let all = partitioner.boundaries();
        let keys = &self.info().keys;
        let show = |key: &[u8]| crate::text::clip(&self.show_key(key), 14);
        match (reducer.checked_sub(1).map(|below| all.get(below)), all.get(reducer)) {
            _ if !partitioner.strategy.has_boundaries() => String::new(),
            (None, None) => "every key".into(),
            (None, Some(high)) => format!("below {}", show(high)),
            (Some(None), _) => "no range".into(),
            (Some(Some(low)), None) => format!("{} and up", show(low)),
            (Some(Some(low)), Some(high)) => match keys.decode(high) {
                Key::Number(high)
                    if let Some(high) = high.whole().filter(|_| !partitioner.has_decimals()) =>
                {
                    format!("{} to {}", show(low), high.saturating_sub(1))
                }
                _ => format!("{} to <{}", show(low), show(high)),
            },
        }
    }

    /// Which kind of skew this is: `none`, `hot-key`, `boundaries` or `collisions`, and why.
    pub fn diagnose(&self, balance: &Balance) -> (&'static str, String) {
        let skew = balance.skew();
        let (busiest, most) = balance.busiest();
        let hottest = self.histogram.weigh(0..self.histogram.len()).heaviest.first().copied();
        let Some((id, pairs)) = hottest.filter(|_| !balance.is_even()) else {
            return (
                "none",
                "No reducer has much more than its share, so there is no skew to explain.".into(),
            );
        };
        let sampled = self
            .alternatives
            .iter()
            .find(|other| other.partitioner.strategy == PartitionStrategy::Sample)
            .map(Balance::skew);
        let help = sampled.filter(|&sampled| sampled < skew * 0.95).map(|sampled| {
            format!(" Sampled boundaries bring the skew from {skew:.1} to {sampled:.1}.")
        });
        let exceeds_share =
            pairs as f64 * balance.loads.len() as f64 >= EVEN * balance.pairs() as f64;
        if exceeds_share && pairs > 1 && pairs * 2 > most {
            let key = self.name_key(self.run.sent.key(id));
            let share = percent(pairs, balance.pairs());
            let remedy = if self.info().combiner.is_some() && !self.run.is_combined() {
                " A combiner would shrink it."
            } else {
                ""
            };
            return (
                "hot-key",
                format!(
                    "One hot key: {key} has {} pairs, {share} of all. A key's pairs must meet on one reducer, so no partitioner can split it.{remedy}",
                    thousands(pairs)
                ),
            );
        }
        let keys = count(balance.loads[busiest].keys, "key");
        if balance.partitioner.strategy.has_boundaries() {
            let help = help.unwrap_or(" Moving a boundary can share them out.".into());
            return (
                "boundaries",
                format!(
                    "Bad boundaries: the range of reducer {busiest} holds {keys}, and no single one is to blame.{help}"
                ),
            );
        }
        let heavy = list(
            balance.loads[busiest]
                .heaviest
                .iter()
                .map(|&(id, _)| self.name_key(self.run.sent.key(id))),
        );
        let help = help.unwrap_or(" Another number of reducers may part them.".into());
        (
            "collisions",
            format!(
                "No single key is to blame: {keys} land together on reducer {busiest}, led by {heavy}.{help}"
            ),
        )
    }
}

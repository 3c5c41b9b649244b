//! How evenly a partitioner spreads the pairs.

use anyhow::Result;

use super::histogram::is_in_key_order;
use super::{KeyCount, Load, SortedKeys};
use crate::engine::{PartitionStrategy, Partitioner, ReducerId};
use crate::trace::Trace;
use crate::trace::run::Run;

/// A load below this many times the mean counts as even.
const EVEN: f64 = 1.25;

/// A partitioner, and the load that it gives each reducer.
#[derive(Clone)]
pub struct Balance {
    pub partitioner: Partitioner,
    pub loads: Vec<Load>,
}

impl Balance {
    pub(in crate::trace) fn alternatives(run: &Run, keys: SortedKeys) -> Vec<Self> {
        if run.reducers.is_empty() {
            return Vec::new();
        }
        [PartitionStrategy::Hash, PartitionStrategy::Range, PartitionStrategy::Sample]
            .into_iter()
            .filter_map(|strategy| Self::under(strategy, run.reducers.len(), run, keys).ok())
            .collect()
    }

    pub(super) fn under(
        strategy: PartitionStrategy,
        reducers: usize,
        run: &Run,
        keys: SortedKeys,
    ) -> Result<Self> {
        let partitioner =
            run.partitioner.with_strategy(strategy, reducers, &run.sample, keys.ends())?;
        Ok(Self { loads: keys.loads(&partitioner), partitioner })
    }

    pub fn reducers(&self) -> impl DoubleEndedIterator<Item = ReducerId> + use<> {
        (0..self.loads.len()).map(ReducerId)
    }

    pub fn load(&self, reducer: ReducerId) -> &Load {
        &self.loads[reducer.0]
    }

    pub fn pairs(&self) -> u64 {
        self.loads.iter().map(|load| load.pairs).sum()
    }

    /// The reducer with the most pairs. Of several, the first.
    pub fn busiest(&self) -> ReducerId {
        self.reducers().rev().max_by_key(|&reducer| self.load(reducer).pairs).unwrap_or_default()
    }

    /// The pairs of the busiest reducer.
    pub fn most_pairs(&self) -> u64 {
        self.loads.iter().map(|load| load.pairs).max().unwrap_or(0)
    }

    /// The largest load over the mean.
    pub fn skew(&self) -> f64 {
        if self.pairs() == 0 {
            return 1.0;
        }
        self.most_pairs() as f64 * self.loads.len() as f64 / self.pairs() as f64
    }

    pub fn is_even(&self) -> bool {
        self.skew() < EVEN
    }

    /// Whether a key alone makes the load uneven, and is most of the busiest reducer's load.
    pub fn is_hot(&self, key: &KeyCount) -> bool {
        let is_too_much = key.pairs as f64 * self.loads.len() as f64 >= EVEN * self.pairs() as f64;
        is_too_much && key.pairs > 1 && key.pairs * 2 > self.most_pairs()
    }

    /// The reducers that get no pairs.
    pub fn idle(&self) -> Vec<ReducerId> {
        self.reducers().filter(|&reducer| self.load(reducer).pairs == 0).collect()
    }
}

impl Trace {
    /// The loads that another strategy would give this run's keys, if it can take them.
    pub fn alternative(&self, strategy: &PartitionStrategy) -> Option<&Balance> {
        self.alternatives.iter().find(|other| other.partitioner.strategy == *strategy)
    }

    /// Whether the partitions, end to end, are in key order.
    pub fn is_sorted(&self, balance: &Balance) -> bool {
        is_in_key_order(&balance.loads, &self.run)
    }

    pub fn heaviest_key(&self, load: &Load) -> Option<&[u8]> {
        Some(self.run.sent.key(load.heaviest.first()?.id))
    }
}

//! How evenly a partitioner spreads the work.

use anyhow::Result;

use super::histogram::is_in_key_order;
use super::{KeyWork, Load, SortedKeys, Work};
use crate::engine::{PairId, PartitionStrategy, Partitioner, ReducerId};
use crate::trace::Trace;
use crate::trace::run::Run;

/// A load below this many times the mean counts as even.
const EVEN: f64 = 1.25;
/// Another partitioner is worth having if it brings the skew below this fraction of what it is.
const WORTH_CHANGING: f64 = 0.95;

/// A partitioner, and the load that it gives each reducer.
#[derive(Clone)]
pub struct Balance {
    pub partitioner: Partitioner,
    pub loads: Vec<Load>,
}

impl Balance {
    /// The strategies that every run is compared with.
    pub const COMPARED: [PartitionStrategy; 4] = [
        PartitionStrategy::Hash,
        PartitionStrategy::Range,
        PartitionStrategy::Sample,
        PartitionStrategy::Best,
    ];

    pub(in crate::trace) fn alternatives(run: &Run, keys: SortedKeys) -> Vec<Self> {
        if run.reducers.is_empty() {
            return Vec::new();
        }
        let under = |strategy| Self::under(strategy, run.reducers.len(), run, keys).ok();
        let mut others: Vec<Self> = Self::COMPARED.into_iter().filter_map(under).collect();
        let by_work = others.last().and_then(|best| Self::by_work(best, run, keys));
        others.extend(by_work);
        others
    }

    /// Given boundaries that count rows and bytes too, if they clearly beat `best`.
    fn by_work(best: &Self, run: &Run, keys: SortedKeys) -> Option<Self> {
        let reducers = best.loads.len();
        if best.is_even() || keys.len() < reducers {
            return None;
        }
        let text = |key| run.job.info().keys.decode(key).whole_text();
        let boundaries = keys.boundaries_by_work(reducers).into_iter().map(text).collect();
        let by_work =
            Self::under(PartitionStrategy::Given(boundaries), reducers, run, keys).ok()?;
        by_work.clearly_beats(best).then_some(by_work)
    }

    pub fn clearly_beats(&self, other: &Self) -> bool {
        self.skew() < other.skew() * WORTH_CHANGING
    }

    /// What it is called among [`Trace::alternatives`].
    pub fn name_as_alternative(&self) -> &'static str {
        match &self.partitioner.strategy {
            PartitionStrategy::Given(_) => "by work",
            strategy => strategy.name(),
        }
    }

    pub(super) fn under(
        strategy: PartitionStrategy,
        reducers: usize,
        run: &Run,
        keys: SortedKeys,
    ) -> Result<Self> {
        let partitioner = run.partitioner.with_strategy(strategy, reducers, &keys)?;
        Ok(Self { loads: keys.loads(&partitioner), partitioner })
    }

    pub fn reducers(&self) -> impl DoubleEndedIterator<Item = ReducerId> + use<> {
        (0..self.loads.len()).map(ReducerId)
    }

    pub fn load(&self, reducer: ReducerId) -> &Load {
        &self.loads[reducer.0]
    }

    /// The work of all reducers.
    pub fn work(&self) -> Work {
        let mut all = Work::default();
        for load in &self.loads {
            all += load.work;
        }
        all
    }

    /// The reducer with the most work. Of several, the first.
    pub fn busiest(&self) -> ReducerId {
        let work = |reducer: &ReducerId| self.load(*reducer).work.total();
        self.reducers().rev().max_by(|a, b| work(a).total_cmp(&work(b))).unwrap_or_default()
    }

    /// The most pairs that any reducer gets.
    pub fn most_pairs(&self) -> u64 {
        self.loads.iter().map(|load| load.work.pairs).max().unwrap_or(0)
    }

    /// How many times the mean work of a reducer `work` is.
    pub fn times_the_mean(&self, work: Work) -> f64 {
        let all = self.work().total();
        if all == 0.0 { 1.0 } else { work.total() * self.loads.len() as f64 / all }
    }

    /// The busiest reducer's work over the mean.
    pub fn skew(&self) -> f64 {
        self.loads.get(self.busiest().0).map_or(1.0, |load| self.times_the_mean(load.work))
    }

    pub fn is_even(&self) -> bool {
        self.skew() < EVEN
    }

    /// Whether a key alone makes the work uneven.
    pub fn is_too_much(&self, key: &KeyWork) -> bool {
        let is_one_of_few =
            key.work.pairs == 1 && !key.work.is_mostly_rows() && !key.work.is_mostly_bytes();
        self.times_the_mean(key.work) >= EVEN && !is_one_of_few
    }

    /// Whether a key is too much, and is also most of what the busiest reducer has.
    pub fn is_hot(&self, key: &KeyWork) -> bool {
        self.is_too_much(key) && key.work.total() * 2.0 > self.load(self.busiest()).work.total()
    }

    /// The reducers that get no pairs.
    pub fn idle(&self) -> Vec<ReducerId> {
        self.reducers().filter(|&reducer| self.load(reducer).keys == 0).collect()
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

    /// In a join, how many left and right values have the key of a sent pair.
    pub fn join_sides(&self, id: PairId) -> Option<[u64; 2]> {
        self.info().join.as_ref()?;
        let groups = &self.run.reducers[self.run.reducer_of(id)].groups;
        let group = groups.get(&self.run.sent, groups.find(&self.run.sent, self.run.sent.key(id))?);
        let (lefts, rights) = group.sides();
        Some([lefts.len() as u64, rights.len() as u64])
    }

    pub fn heaviest_key(&self, load: &Load) -> Option<&[u8]> {
        Some(self.run.sent.key(load.heaviest.first()?.id))
    }
}

//! Every distinct key in order, with its weight, so that any range of keys is weighed at once.

use std::ops::Range;

use rayon::prelude::*;

use super::packed_keys::{PackedKey, PackedKeys};
use super::{KeyWork, Load, Work};
use crate::engine::{AllKeys, Granularity, PairId, Partitioner, ReducerId, best_cuts};
use crate::trace::Trace;
use crate::trace::run::{ReduceTaskRecord, Run};

/// How many neighbouring keys are weighed together in advance.
const BLOCK: usize = 512;

pub struct KeyHistogram {
    packed: PackedKeys,
    blocks: Vec<Load>,
}

/// The distinct keys that reached the reducers. A key's rank is its number in key order.
#[derive(Clone, Copy)]
pub struct SortedKeys<'a> {
    run: &'a Run,
    histogram: &'a KeyHistogram,
}

/// A key that a faulty partitioner sent to two reducers.
pub struct SplitKey<'a> {
    pub key: &'a [u8],
    pub reducers: [ReducerId; 2],
}

impl KeyHistogram {
    /// Also returns what each reducer really got.
    pub(in crate::trace) fn new(run: &Run) -> (Self, Vec<Load>) {
        let store = &run.sent;
        let mut packed = PackedKeys::default();
        packed.keys.reserve(run.counters.reduce_groups as usize);
        let mut keys = Vec::new();
        let mut loads = Vec::new();
        for reducer in &run.reducers {
            let groups = &reducer.groups;
            let rows_of = |group| reducer.rows_of(group).end - reducer.rows_of(group).start;
            if run.job.info().has_grouping_comparator || !groups.is_in_key_order() {
                // A group is not one key here, so the keys are found afresh.
                let mut ids = groups.ids().to_vec();
                ids.sort_by_key(|&id| store.key(id));
                let same_key = ids.chunk_by(|&a, &b| store.key(a) == store.key(b));
                keys.extend(same_key.map(|ids| weigh_key(run, ids, 0..ids.len(), 0)));
            } else {
                let knows_rows = run.job.info().capabilities.lineage == Granularity::Record;
                let rows = |group| if knows_rows { rows_of(group) } else { 0 };
                let weigh = |group| weigh_key(run, groups.ids(), groups.range(group), rows(group));
                keys.par_extend((0..groups.len()).into_par_iter().map(weigh));
            }
            share_out_other_rows(reducer, &mut keys);
            loads.push(Load::of(keys.iter().copied()));
            keys.drain(..).for_each(|key| packed.push(key));
        }
        if !is_in_key_order(&loads, run) {
            packed.keys.par_sort_by(|a, b| store.key(a.id).cmp(store.key(b.id)));
        }
        let blocks =
            packed.keys.par_chunks(BLOCK).map(|keys| Load::of(packed.unpack_all(keys))).collect();
        (Self { packed, blocks }, loads)
    }

    pub(in crate::trace) fn key_count(&self) -> usize {
        self.packed.keys.len()
    }
}

/// Weighs `ids[range]`, which have one key. The pairs after them are prefetched for the next call.
fn weigh_key(run: &Run, ids: &[PairId], range: Range<usize>, rows: u64) -> KeyWork {
    let id = ids[range.start];
    let pairs = range.len();
    let mut bytes = pairs * run.job.info().keys.size(run.sent.key(id));
    for n in range {
        run.sent.prefetch(ids, n);
        bytes += run.job.value_size(run.sent.value(ids[n]));
    }
    KeyWork { id, work: Work { pairs: pairs as u64, rows, bytes: bytes as u64 } }
}

/// Rows that belong to no one key, such as a whole task's, count for each key by its pairs.
fn share_out_other_rows(reducer: &ReduceTaskRecord, keys: &mut [KeyWork]) {
    let rows = reducer.rows() - keys.iter().map(|key| key.work.rows).sum::<u64>();
    if rows == 0 {
        return;
    }
    let share = |pairs: u64| {
        (u128::from(rows) * u128::from(pairs) / reducer.groups.ids().len() as u128) as u64
    };
    let mut pairs_so_far = 0;
    for key in keys {
        key.work.rows += share(pairs_so_far + key.work.pairs) - share(pairs_so_far);
        pairs_so_far += key.work.pairs;
    }
}

impl AllKeys for SortedKeys<'_> {
    fn ends(&self) -> Option<(&[u8], &[u8])> {
        SortedKeys::ends(*self)
    }

    fn best_boundaries(&self, reducers: usize) -> Vec<Vec<u8>> {
        let counts = self.weights(0..self.len()).map(|key| key.work.pairs as u32).collect();
        best_cuts(counts, reducers).into_iter().map(|rank| self.key(rank).to_vec()).collect()
    }
}

/// Whether each reducer's keys all come before the next one's.
pub(super) fn is_in_key_order(loads: &[Load], run: &Run) -> bool {
    let ends = loads.iter().flat_map(|load| [load.first, load.last]).flatten();
    ends.map(|id| run.sent.key(id)).is_sorted()
}

impl Trace {
    pub fn keys(&self) -> SortedKeys<'_> {
        SortedKeys::new(&self.run, &self.histogram)
    }
}

impl<'a> SortedKeys<'a> {
    pub(in crate::trace) fn new(run: &'a Run, histogram: &'a KeyHistogram) -> Self {
        Self { run, histogram }
    }

    pub fn len(self) -> usize {
        self.histogram.key_count()
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    pub fn key(self, rank: usize) -> &'a [u8] {
        self.run.sent.key(self.histogram.packed.keys[rank].id)
    }

    /// How many pairs have a key.
    pub fn pairs(self, rank: usize) -> u64 {
        self.histogram.packed.unpack(&self.histogram.packed.keys[rank]).work.pairs
    }

    /// How many keys are below `key`.
    pub fn rank(self, key: &[u8]) -> usize {
        self.histogram.packed.keys.partition_point(|other| self.run.sent.key(other.id) < key)
    }

    /// The smallest and the largest key.
    pub fn ends(self) -> Option<(&'a [u8], &'a [u8])> {
        let last = self.len().checked_sub(1)?;
        Some((self.key(0), self.key(last)))
    }

    /// The boundaries that even out the work, where `best` evens out the pairs alone.
    pub(super) fn boundaries_by_work(self, reducers: usize) -> Vec<&'a [u8]> {
        // The search adds up weights in 32 bits, so all the work is scaled to fit.
        let scale = f64::from(i32::MAX) / self.weigh(0..self.len()).work.total();
        let weight = |key: KeyWork| (key.work.total() * scale).ceil() as u32;
        let weights = self.weights(0..self.len()).map(weight).collect();
        best_cuts(weights, reducers).into_iter().map(|rank| self.key(rank)).collect()
    }

    fn weights(self, ranks: Range<usize>) -> impl Iterator<Item = KeyWork> {
        let packed = &self.histogram.packed;
        packed.unpack_all(&packed.keys[ranks])
    }

    pub fn weigh(self, ranks: Range<usize>) -> Load {
        let whole_blocks = ranks.start.div_ceil(BLOCK)..ranks.end / BLOCK;
        if whole_blocks.is_empty() {
            return Load::of(self.weights(ranks));
        }
        let before = self.weights(ranks.start..whole_blocks.start * BLOCK);
        let after = self.weights(whole_blocks.end * BLOCK..ranks.end);
        let mut load = Load::of(before);
        for block in &self.histogram.blocks[whole_blocks] {
            load.add_load(block);
        }
        load.add_load(&Load::of(after));
        load
    }

    /// The ranks of one reducer's keys, under a partitioner with boundaries.
    pub fn ranks_of(self, partitioner: &Partitioner, reducer: ReducerId) -> Range<usize> {
        let rank_of_boundary = |boundary: usize| match partitioner.boundaries().get(boundary) {
            Some(key) => self.rank(key),
            None => self.len(),
        };
        let start = if reducer.0 == 0 { 0 } else { rank_of_boundary(reducer.0 - 1) };
        start..rank_of_boundary(reducer.0)
    }

    /// The loads that a partitioner would give.
    pub(super) fn loads(self, partitioner: &Partitioner) -> Vec<Load> {
        if partitioner.strategy.has_boundaries() {
            let weigh = |reducer| self.weigh(self.ranks_of(partitioner, ReducerId(reducer)));
            return (0..partitioner.reducers).map(weigh).collect();
        }
        let keys = &self.histogram.packed.keys;
        let reducer_of =
            |key: &PackedKey| partitioner.reducer_of(self.run.sent.key(key.id)).0 as u16;
        let reducers: Vec<u16> = keys.par_iter().map(reducer_of).collect();
        let mut loads = vec![Load::default(); partitioner.reducers];
        for (key, reducer) in self.weights(0..self.len()).zip(reducers) {
            loads[usize::from(reducer)].add_key(&key);
        }
        loads
    }

    pub fn key_on_two_reducers(self) -> Option<SplitKey<'a>> {
        let second = (1..self.len()).find(|&rank| self.key(rank - 1) == self.key(rank))?;
        let reducer =
            |rank: usize| ReducerId(self.run.reducer_of(self.histogram.packed.keys[rank].id));
        Some(SplitKey { key: self.key(second), reducers: [reducer(second - 1), reducer(second)] })
    }
}

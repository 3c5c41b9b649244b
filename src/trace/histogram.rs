//! Every distinct key in order, with its weight, so that any range of keys is weighed at once.

use std::ops::Range;

use rayon::prelude::*;

use super::run::Run;
use crate::engine::{PairId, Partitioner};

const BLOCK: usize = 512;
const HEAVIEST: usize = 3;

#[derive(Debug, Clone, Copy)]
struct Counted {
    /// A pair with this key.
    id: PairId,
    pairs: u64,
    bytes: u64,
}

/// The weight of some keys. Each key is given as a pair that has it.
#[derive(Debug, Clone, Default)]
pub struct Load {
    pub pairs: u64,
    pub keys: u64,
    pub bytes: u64,
    pub first: Option<PairId>,
    pub last: Option<PairId>,
    /// With their pairs, the heaviest first.
    pub heaviest: Vec<(PairId, u64)>,
}

pub struct KeyHistogram {
    keys: Vec<Counted>,
    blocks: Vec<Load>,
}

impl Load {
    /// Keys are added in order.
    #[inline]
    fn add(&mut self, key: &Counted) {
        self.pairs += key.pairs;
        self.keys += 1;
        self.bytes += key.bytes;
        self.first.get_or_insert(key.id);
        self.last = Some(key.id);
        self.consider(key.id, key.pairs);
    }

    #[inline]
    fn consider(&mut self, id: PairId, pairs: u64) {
        if self.heaviest.get(HEAVIEST - 1).is_none_or(|&(_, lightest)| pairs > lightest) {
            self.heaviest.truncate(HEAVIEST - 1);
            self.heaviest
                .insert(self.heaviest.partition_point(|&(_, other)| other >= pairs), (id, pairs));
        }
    }

    fn absorb(&mut self, later: &Self) {
        self.pairs += later.pairs;
        self.keys += later.keys;
        self.bytes += later.bytes;
        self.first = self.first.or(later.first);
        self.last = later.last.or(self.last);
        later.heaviest.iter().for_each(|&(id, pairs)| self.consider(id, pairs));
    }

    fn of(keys: &[Counted]) -> Self {
        let mut load = Self::default();
        keys.iter().for_each(|key| load.add(key));
        load
    }
}

impl KeyHistogram {
    /// Also returns what each reducer really got.
    pub(super) fn new(run: &Run) -> (Self, Vec<Load>) {
        let store = &run.sent;
        let job = &*run.job;
        let count = |all: &[PairId], range: Range<usize>| {
            let size = |n: usize| {
                store.prefetch(all, n);
                job.value_size(store.value(all[n]))
            };
            let id = all[range.start];
            let pairs = range.len();
            let bytes =
                range.map(size).sum::<usize>() + pairs * job.info().keys.size(store.key(id));
            Counted { id, pairs: pairs as u64, bytes: bytes as u64 }
        };
        let mut keys = Vec::with_capacity(run.counters.reduce_groups as usize);
        let mut loads = Vec::new();
        for groups in run.reducers.iter().map(|reducer| &reducer.groups) {
            let start = keys.len();
            if job.info().has_grouping_comparator || !groups.is_in_key_order() {
                let mut ids = groups.ids().to_vec();
                ids.sort_by_key(|&id| store.key(id));
                let same_key = ids.chunk_by(|&a, &b| store.key(a) == store.key(b));
                keys.extend(same_key.map(|ids| count(ids, 0..ids.len())));
            } else {
                keys.par_extend(
                    (0..groups.len()).into_par_iter().map(|n| count(groups.ids(), groups.range(n))),
                );
            }
            loads.push(Load::of(&keys[start..]));
        }
        if !is_in_order(&loads, run) {
            keys.par_sort_by(|a, b| store.key(a.id).cmp(store.key(b.id)));
        }
        (Self { blocks: keys.par_chunks(BLOCK).map(Load::of).collect(), keys }, loads)
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    /// The nth key, and its pairs.
    pub fn get<'a>(&self, run: &'a Run, n: usize) -> (&'a [u8], u64) {
        (run.sent.key(self.keys[n].id), self.keys[n].pairs)
    }

    /// How many keys are below `key`.
    pub fn rank(&self, run: &Run, key: &[u8]) -> usize {
        self.keys.partition_point(|counted| run.sent.key(counted.id) < key)
    }

    /// The smallest and the largest key.
    pub fn ends<'a>(&self, run: &'a Run) -> Option<(&'a [u8], &'a [u8])> {
        Some((run.sent.key(self.keys.first()?.id), run.sent.key(self.keys.last()?.id)))
    }

    pub fn weigh(&self, keys: Range<usize>) -> Load {
        let first_block = keys.start.div_ceil(BLOCK);
        let past_blocks = keys.end / BLOCK;
        if first_block >= past_blocks {
            return Load::of(&self.keys[keys]);
        }
        let mut load = Load::of(&self.keys[keys.start..first_block * BLOCK]);
        self.blocks[first_block..past_blocks].iter().for_each(|block| load.absorb(block));
        load.absorb(&Load::of(&self.keys[past_blocks * BLOCK..keys.end]));
        load
    }

    /// The keys of one reducer under a partitioner with boundaries.
    pub fn range(&self, run: &Run, partitioner: &Partitioner, reducer: usize) -> Range<usize> {
        let rank = |boundary: usize| {
            partitioner.boundaries().get(boundary).map_or(self.len(), |key| self.rank(run, key))
        };
        reducer.checked_sub(1).map_or(0, rank)..rank(reducer)
    }

    /// The loads that a partitioner would give.
    pub(super) fn loads(&self, run: &Run, partitioner: &Partitioner) -> Vec<Load> {
        if partitioner.strategy.has_boundaries() {
            return (0..partitioner.reducers)
                .map(|reducer| self.weigh(self.range(run, partitioner, reducer)))
                .collect();
        }
        let reducers: Vec<u16> = self
            .keys
            .par_iter()
            .map(|key| partitioner.of_key(run.sent.key(key.id)) as u16)
            .collect();
        let mut loads = vec![Load::default(); partitioner.reducers];
        self.keys
            .iter()
            .zip(reducers)
            .for_each(|(key, reducer)| loads[usize::from(reducer)].add(key));
        loads
    }

    /// A key that two reducers both got, as a pair on each.
    pub fn key_on_two_reducers(&self, run: &Run) -> Option<[PairId; 2]> {
        let torn =
            self.keys.windows(2).find(|two| run.sent.key(two[0].id) == run.sent.key(two[1].id))?;
        Some([torn[0].id, torn[1].id])
    }
}

/// Whether each reducer's keys all come before the next one's.
pub(super) fn is_in_order(loads: &[Load], run: &Run) -> bool {
    loads
        .iter()
        .flat_map(|load| [load.first, load.last])
        .flatten()
        .map(|id| run.sent.key(id))
        .is_sorted()
}

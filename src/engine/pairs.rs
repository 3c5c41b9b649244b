//! The pairs of a whole run. Everything that sorts, groups or shows one refers to it by its [`PairId`].

use prefetch_index::prefetch_index;
use rayon::prelude::*;

use super::arena::{Arena, RawPair};

/// A task and an offset in its arena. Places sort in input order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct PairId(pub(super) u64);

impl PairId {
    const TASK_SHIFT: u32 = 40;
    /// The bits above these are free.
    pub(super) const BITS: u32 = 60;

    #[inline(always)]
    pub(super) fn new(task: usize, offset: usize) -> Self {
        Self((task as u64) << Self::TASK_SHIFT | offset as u64)
    }

    /// The mapper that made the pair.
    pub fn mapper(self) -> super::MapperId {
        super::MapperId(self.task())
    }

    #[inline(always)]
    pub fn task(self) -> usize {
        (self.0 >> Self::TASK_SHIFT) as usize
    }

    #[inline(always)]
    pub(super) fn offset(self) -> usize {
        (self.0 & ((1 << Self::TASK_SHIFT) - 1)) as usize
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Pair<'a> {
    pub key: &'a [u8],
    pub value: &'a [u8],
    pub id: PairId,
    /// The record that made it, counted within its task, if details are kept.
    pub record: usize,
    /// The line of the job's code that emitted it, or 0.
    pub code_line: u32,
}

/// Every task's arena.
#[derive(Debug, Default)]
pub struct Store(pub(super) Vec<Arena>);

impl Store {
    pub(super) fn len(&self) -> usize {
        self.0.iter().map(|arena| arena.pairs).sum()
    }

    #[inline(always)]
    pub(super) fn raw(&self, id: PairId) -> RawPair<'_> {
        self.0[id.task()].at(id.offset())
    }

    /// For a loop that has reached `ids[n]`: starts loading a pair that it will soon want.
    #[inline(always)]
    pub fn prefetch(&self, ids: &[PairId], n: usize) {
        if let Some(id) = ids.get(n + 12) {
            prefetch_index(&self.0[id.task()].bytes, id.offset());
        }
    }

    #[inline(always)]
    pub fn key(&self, id: PairId) -> &[u8] {
        self.raw(id).key.bytes()
    }

    #[inline(always)]
    pub fn value(&self, id: PairId) -> &[u8] {
        self.raw(id).value().bytes()
    }

    pub fn pair(&self, id: PairId) -> Pair<'_> {
        let pair = self.raw(id);
        let origin = pair.value().next(self.0[id.task()].origin_bytes).prefix().swap_bytes();
        let key = pair.key.bytes();
        let value = pair.value().bytes();
        Pair { key, value, id, record: origin as u32 as usize, code_line: (origin >> 32) as u32 }
    }

    /// Up to `most` pairs, one from each equal stretch of them all. The pick within a stretch
    /// varies, so that a pattern in the input cannot fool it, but is the same on every run.
    pub(super) fn sample(&self, most: usize) -> Vec<RawPair<'_>> {
        let total = self.len();
        let mut random = fastrand::Rng::with_seed(1);
        let count = total.min(most);
        let mut task = 0;
        let mut passed = 0;
        let pick = |n: usize| {
            let at =
                random.u64((n * total / count) as u64..((n + 1) * total / count) as u64) as usize;
            while at >= passed + self.0[task].pairs {
                passed += self.0[task].pairs;
                task += 1;
            }
            (task, at - passed)
        };
        let picks: Vec<_> = (0..count).map(pick).collect();
        picks.into_par_iter().with_min_len(1024).map(|(task, n)| self.0[task].nth(n)).collect()
    }
}

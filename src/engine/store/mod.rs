//! How the engine is made fast. Nothing here is needed to understand MapReduce.
//!
//! No pair is allocated alone. A map task appends its pairs to an **arena**, one long run of bytes,
//! and from then on a pair is known by its [`PairId`]. Keys are stored as bytes that sort in the
//! right order, so nothing here needs to know what they mean.
//!
//! | File | Its job |
//! |---|---|
//! | `emitter`, `arena` | collect a task's pairs |
//! | `fold_table` | combines counts as they are emitted |
//! | `buckets`, `bucketed_output`, `range_search` | cut partitions into pieces that fit in the cache |
//! | `prefix_sort`, `groups` | sort a bucket, and hand it to reduce as groups |
//! | `reduce_output`, `cells`, `ordered_writer` | write rows, count them, or make just one |
//! | `key_counts` | counts each key's pairs, for the best boundaries |
//! | `pair_index` | lists one mapper's pairs for the explorer |
//!
//! `docs/performance.md` gives what each technique gains.

mod arena;
mod bucketed_output;
mod buckets;
mod cells;
mod emitter;
mod fold_table;
mod groups;
mod key_counts;
mod ordered_writer;
mod pair;
mod pair_index;
mod prefix_sort;
mod range_search;
mod reduce_output;

use prefetch_index::prefetch_index;
use rayon::prelude::*;

pub use arena::{Arena, RawPair};
pub use buckets::{Bucket, Buckets};
pub use cells::{Cell, Cells};
pub use emitter::{Emitted, Emitter};
pub use fold_table::{FoldTable, FoldTables};
pub use groups::{Group, GroupIter, Groups, KeyValue, Values};
pub use ordered_writer::OrderedWriter;
pub use pair::{MapKey, Nothing, Pair, PairId, Value};
pub use pair_index::PairIndex;
pub use prefix_sort::{SortEntry, sort};
pub use range_search::RangeSearch;
pub use reduce_output::{ReduceOutput, RowPattern, RowSpan, Rows};

use super::MapperId;

/// How far ahead of a loop over scattered pairs their memory is asked for.
const PREFETCH_PAIRS: usize = 12;

/// The pairs of all mappers.
#[derive(Debug, Default)]
pub struct Store {
    arenas: Vec<Arena>,
}

impl Store {
    /// Adds the next mapper's pairs.
    pub(super) fn push(&mut self, arena: Arena) {
        self.arenas.push(arena);
    }

    pub fn mappers(&self) -> usize {
        self.arenas.len()
    }

    pub fn pair_count(&self) -> usize {
        self.arenas.iter().map(Arena::len).sum()
    }

    pub(super) fn pair_count_of(&self, mapper: MapperId) -> usize {
        self.arena(mapper).len()
    }

    #[inline(always)]
    pub(super) fn arena(&self, mapper: MapperId) -> &Arena {
        &self.arenas[mapper.0]
    }

    /// A mapper's pairs in the order emitted.
    pub(super) fn pairs_of(&self, mapper: MapperId) -> impl Iterator<Item = RawPair<'_>> {
        self.arena(mapper).all()
    }

    /// Every mapper's pairs.
    pub(super) fn all(&self) -> impl Iterator<Item = Pair<'_>> {
        self.arenas.iter().flat_map(|arena| arena.all().map(|raw| arena.pair(raw)))
    }

    /// Every [`PairId`] changes.
    pub(super) fn replace_keys(&mut self, key_of: impl Fn(Pair) -> Vec<u8> + Sync) {
        self.arenas.par_iter_mut().for_each(|arena| *arena = arena.with_keys(&key_of));
    }

    /// A mapper's pairs by key.
    pub(super) fn sorted(&self, mapper: MapperId) -> Groups {
        sort(&mut SortEntry::all(self.arena(mapper)), self)
    }

    #[inline(always)]
    pub(super) fn raw(&self, id: PairId) -> RawPair<'_> {
        self.arena(id.mapper()).at(id.offset())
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
        self.arena(id.mapper()).pair(self.raw(id))
    }

    /// For a loop that has reached `ids[n]`: starts loading a pair that it will soon want.
    #[inline(always)]
    pub fn prefetch(&self, ids: &[PairId], n: usize) {
        if let Some(id) = ids.get(n + PREFETCH_PAIRS) {
            prefetch_index(&self.arena(id.mapper()).bytes, id.offset());
        }
    }

    /// Up to `most` pairs, one from each equal stretch of them all. The pick within a stretch
    /// varies, so that a pattern in the input cannot fool it, but is the same on every run.
    pub(super) fn sample(&self, most: usize) -> Vec<RawPair<'_>> {
        let total = self.pair_count();
        let count = total.min(most);
        let mut random = fastrand::Rng::with_seed(1);
        let mut arena = 0;
        let mut pairs_before_arena = 0;
        let mut picks = Vec::with_capacity(count);
        for n in 0..count {
            let stretch = (n * total / count) as u64..((n + 1) * total / count) as u64;
            let pick = random.u64(stretch) as usize;
            while pick >= pairs_before_arena + self.arenas[arena].len() {
                pairs_before_arena += self.arenas[arena].len();
                arena += 1;
            }
            picks.push((&self.arenas[arena], pick - pairs_before_arena));
        }
        picks.into_par_iter().with_min_len(1024).map(|(arena, n)| arena.nth(n)).collect()
    }

    /// The smallest key and the largest.
    pub(super) fn key_range(&self) -> Option<(&[u8], &[u8])> {
        // The prefix settles most comparisons without a call.
        fn comparable<'a>(pair: RawPair<'a>) -> (u64, &'a [u8]) {
            (pair.key.prefix(), pair.key.bytes())
        }
        let of_arena = |arena| {
            let mut keys = Arena::all(arena).map(comparable);
            let first = keys.next()?;
            Some(keys.fold((first, first), |(least, most), key| (least.min(key), most.max(key))))
        };
        let ranges: Vec<_> = self.arenas.par_iter().filter_map(of_arena).collect();
        let (_, smallest) = ranges.iter().map(|&(least, _)| least).min()?;
        let (_, largest) = ranges.iter().map(|&(_, most)| most).max()?;
        Some((smallest, largest))
    }
}

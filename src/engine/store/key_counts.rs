//! Every distinct key in order, with its number of pairs, before the pairs have been shuffled.

use rayon::prelude::*;

use super::{PairId, RangeSearch, SortEntry, Store, sort};

/// The keys are cut into ranges of about this many pairs, which are sorted in parallel.
const RANGE_PAIRS: usize = 64 << 10;

pub struct KeyCounts {
    /// A pair with each key.
    pub ids: Vec<PairId>,
    pub counts: Vec<u32>,
}

impl Store {
    /// With `once_per_mapper`, the counts are those that a usual combiner will leave.
    pub(in crate::engine) fn key_counts(&self, once_per_mapper: bool) -> KeyCounts {
        let sample = self.sample(self.pair_count() / RANGE_PAIRS);
        let mut cuts: Vec<Vec<u8>> = sample.iter().map(|pair| pair.key.to_vec()).collect();
        cuts.sort_unstable();
        cuts.truncate(RangeSearch::MOST_KEYS);
        let search = RangeSearch::new(cuts);
        let by_range = |arena: &super::Arena| {
            let mut ranges: Vec<Vec<SortEntry>> = vec![Vec::new(); search.ranges()];
            for pair in arena.all() {
                ranges[search.range_of(pair.key)].push(pair.into());
            }
            ranges
        };
        let by_mapper: Vec<_> = self.arenas.par_iter().map(by_range).collect();
        let count_range = |range: usize| {
            let entries = by_mapper.iter().flat_map(|ranges| &ranges[range]);
            let groups = sort(&mut entries.copied().collect::<Vec<_>>(), self);
            let count = |index: usize| {
                let ids = &groups.ids()[groups.range(index)];
                let mappers = || ids.chunk_by(|a, b| a.mapper() == b.mapper()).count();
                (ids[0], if once_per_mapper { mappers() } else { ids.len() } as u32)
            };
            (0..groups.len()).map(count).collect::<Vec<_>>()
        };
        let (ids, counts) = (0..search.ranges()).into_par_iter().flat_map_iter(count_range).unzip();
        KeyCounts { ids, counts }
    }
}

//! One mapper's pairs in the three orders that the explorer shows: as emitted, by key, and with the
//! keys in the order first seen.

use anyhow::{Context, Result};

use super::{Groups, PairId, SortEntry, Store, sort};
use crate::engine::MapperId;

pub struct PairIndex {
    mapper: MapperId,
    offsets: Vec<u32>,
    pub groups: Groups,
    /// The groups in the order that their keys first appeared.
    pub first_seen: Vec<u32>,
}

impl PairIndex {
    pub fn new(store: &Store, mapper: MapperId, is_join: bool) -> Result<Self> {
        let mut entries = SortEntry::all(store.arena(mapper));
        let offsets = entries.iter().map(|entry| u32::try_from(entry.id().offset()));
        let offsets = offsets
            .collect::<Result<_, _>>()
            .context("one mapper made more than 4 GiB of pairs. Use more mappers")?;
        let mut groups = sort(&mut entries, store);
        groups.shrink_to_fit();
        if is_join {
            groups.index_sides(store);
        }
        // Each number is a group's first offset and, below that, its index.
        let firsts =
            groups.all(store).map(|it| (it.ids[0].offset() as u64) << 32 | it.index as u64);
        let mut firsts: Vec<u64> = firsts.collect();
        firsts.sort_unstable();
        let first_seen = firsts.iter().map(|&first| first as u32).collect();
        Ok(Self { mapper, offsets, groups, first_seen })
    }

    pub fn len(&self) -> usize {
        self.offsets.len()
    }

    pub fn is_empty(&self) -> bool {
        self.offsets.is_empty()
    }

    /// The nth pair emitted.
    pub fn id(&self, n: usize) -> PairId {
        PairId::new(self.mapper, self.offsets[n] as usize)
    }

    /// How many pairs pass `test`, which must hold for the first ones and for no others.
    pub fn count_while(&self, test: impl Fn(PairId) -> bool) -> usize {
        self.offsets.partition_point(|&offset| test(PairId::new(self.mapper, offset as usize)))
    }
}

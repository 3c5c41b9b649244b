//! A built-in combiner: counts are folded in a hash table as they are emitted.
//!
//! Keys lie in the order first seen, which keeps the common ones together in the cache, and an
//! index with linear probing leads to them. A library's table cannot be read ahead as this one is.

use std::hash::BuildHasher;
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::quality::RandomState;
use prefetch_index::prefetch_index;

use super::{Arena, Nothing};
use crate::bytes::{BLOCK, PaddedSlice};

/// A key of up to this many bytes is all in its slot.
const SHORT: usize = 16;
/// Keys are looked up this many at a time, so that their waits for memory overlap.
const BATCH: usize = 128;

const FIRST_INDEX: usize = 8 * BATCH;

pub struct FoldTable {
    combine: fn(u64, u64) -> u64,
    hasher: RandomState,
    /// Slot 0 holds no key.
    slots: Vec<Slot>,
    /// The hash table itself, which is never more than half full. A key's search starts at the low
    /// bits of its hash. An entry has the number of a slot in those bits and the key's hash in the
    /// others, so most wrong keys are passed over without a look at their slot. 0 is empty.
    index: Vec<u32>,
    /// Short keys that are yet to be looked up.
    waiting: Vec<Slot>,
    long_keys: Vec<u8>,
}

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Slot {
    /// A short key's bytes. For a long key, its offset in the high half and its hash in the low.
    key: u128,
    count: u64,
    length: u32,
    /// The first record with this key.
    record: u32,
}

impl FoldTable {
    fn new(combine: fn(u64, u64) -> u64) -> Self {
        Self {
            combine,
            hasher: RandomState::default(),
            slots: vec![Slot::default()],
            index: vec![0; FIRST_INDEX],
            waiting: Vec::new(),
            long_keys: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn add(&mut self, key: PaddedSlice, count: u64, record: u32) {
        let Some(mask) = key.mask::<SHORT>() else { return self.add_long(&key, count, record) };
        let bytes = u128::from_le_bytes(key.head()) & u128::from_le_bytes(mask);
        self.waiting.push(Slot { key: bytes, count, length: key.len() as u32, record });
        if self.waiting.len() == BATCH {
            self.add_waiting();
        }
    }

    fn add_waiting(&mut self) {
        self.make_room();
        let mut waiting = std::mem::take(&mut self.waiting);
        let mut hashes = [0; BATCH];
        let mask = self.mask();
        for (new, hash) in waiting.iter().zip(&mut hashes) {
            *hash = self.hash(new);
            prefetch_index(&self.index, (*hash & mask) as usize);
        }
        for hash in &hashes[..waiting.len()] {
            prefetch_index(&self.slots, (self.index[(hash & mask) as usize] & mask) as usize);
        }
        for (new, &hash) in waiting.iter().zip(&hashes) {
            self.fold_in(new, hash, |slot, _| (slot.key == new.key) & (slot.length == new.length));
        }
        waiting.clear();
        self.waiting = waiting;
    }

    fn add_long(&mut self, key: &[u8], count: u64, record: u32) {
        if !self.waiting.is_empty() {
            self.add_waiting();
        }
        self.make_room();
        let hash = self.hasher.hash_one(key);
        let known = self.slots.len();
        let offset = (self.long_keys.len() as u128) << 64;
        let new = Slot { key: offset | u128::from(hash), count, length: key.len() as u32, record };
        self.fold_in(&new, hash as u32, |slot, long_keys| {
            slot.key as u64 == hash && slot.length == new.length && slot.long_key(long_keys) == key
        });
        if self.slots.len() > known {
            self.long_keys.extend_from_slice(key);
        }
    }

    #[inline(always)]
    fn fold_in(&mut self, new: &Slot, hash: u32, same: impl Fn(&Slot, &[u8]) -> bool) {
        let mask = self.mask();
        let mut at = hash & self.mask();
        while let found @ 1.. = self.index[at as usize] {
            let slot = &mut self.slots[(found & mask) as usize];
            let has_same_high_bits = (found & !mask) == (hash & !mask);
            if has_same_high_bits && same(slot, &self.long_keys) {
                slot.count = (self.combine)(slot.count, new.count);
                return;
            }
            at = (at + 1) & mask;
        }
        self.index[at as usize] = (hash & !mask) | self.slots.len() as u32;
        self.slots.push(*new);
    }

    #[inline(always)]
    fn mask(&self) -> u32 {
        (self.index.len() - 1) as u32
    }

    #[inline(always)]
    fn hash(&self, slot: &Slot) -> u32 {
        if slot.length as usize > SHORT {
            slot.key as u32
        } else {
            self.hasher.hash_one(slot.key) as u32
        }
    }

    /// For one more batch.
    fn make_room(&mut self) {
        if 2 * (self.slots.len() + BATCH) <= self.index.len() {
            return;
        }
        self.clear_index(4 * self.index.len());
        for (slot, number) in self.slots.iter().zip(0..).skip(1) {
            let hash = self.hash(slot);
            let mask = self.mask();
            let mut at = hash & mask;
            while self.index[at as usize] != 0 {
                at = (at + 1) & mask;
            }
            self.index[at as usize] = (hash & !mask) | number;
        }
    }

    fn clear_index(&mut self, length: usize) {
        self.index.clear();
        self.index.resize(length, 0);
    }

    pub fn bytes(&self) -> usize {
        self.long_keys.len() + size_of_val(&self.slots[1..])
    }

    /// Adds one pair per key, in the order first seen. The table is left empty, with its memory.
    pub(super) fn drain(&mut self, mut arena: Arena) -> Arena {
        self.add_waiting();
        arena.bytes.reserve(self.slots.iter().map(|slot| slot.length as usize + 4).sum());
        for slot in &self.slots[1..] {
            let mut short = [0; BLOCK];
            short[..SHORT].copy_from_slice(&slot.key.to_le_bytes());
            let key = match slot.length as usize {
                length @ ..=SHORT => PaddedSlice::new(&short, 0..length),
                _ => slot.long_key(&self.long_keys).into(),
            };
            match slot.count {
                0 => arena.push(&key, &Nothing, slot.record, 0),
                count => arena.push(&key, &count, slot.record, 0),
            }
        }
        // The next task will probably have about as many keys.
        self.clear_index((2 * self.slots.len()).next_power_of_two().max(FIRST_INDEX));
        self.slots.truncate(1);
        self.long_keys.clear();
        arena
    }
}

impl Slot {
    fn long_key<'a>(&self, long_keys: &'a [u8]) -> &'a [u8] {
        &long_keys[(self.key >> 64) as usize..][..self.length as usize]
    }
}

/// The tables of map tasks that have ended. Tasks hand them on, because fresh memory is slow to touch.
#[derive(Default)]
pub struct FoldTables(Mutex<Vec<FoldTable>>);

impl FoldTables {
    fn spare(&self) -> MutexGuard<'_, Vec<FoldTable>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn take(&self, combine: fn(u64, u64) -> u64) -> FoldTable {
        self.spare().pop().unwrap_or_else(|| FoldTable::new(combine))
    }

    pub fn give_back(&self, table: FoldTable) {
        self.spare().push(table);
    }

    pub fn free(&self) {
        self.spare().clear();
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::engine::{MapperId, Provenance};

    #[test]
    fn the_sums_are_those_of_a_map_each_time_the_table_is_used() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut table = FoldTable::new(|a, b| a + b);
        for keys in [5000, 0, 30] {
            let mut expected: BTreeMap<Vec<u8>, u64> = BTreeMap::new();
            for _ in 0..4 * keys {
                let key =
                    format!("{:\0>1$}", random.u32(..keys), random.choice([1, 16, 17]).unwrap());
                table.add(key.as_bytes().into(), 3, 0);
                *expected.entry(key.into()).or_default() += 3;
            }
            let arena = table.drain(Arena::new(MapperId(0), Provenance::Off));
            let sum = |digits: &[u8]| str::from_utf8(digits).unwrap().parse::<u64>().unwrap();
            let mut sums: Vec<_> =
                arena.all().map(|it| (it.key.to_vec(), sum(&it.value()))).collect();
            sums.sort();
            assert_eq!(sums, Vec::from_iter(expected));
        }
    }
}

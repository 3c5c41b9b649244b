//! A built-in combiner: counts are folded in a hash table as they are emitted.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::emit::Output;
use super::pairs::prefix;
use super::{Entry, Place};

/// A key of up to this many bytes is all in its two ends.
const SHORT: usize = 16;
/// Keys are looked up this many at a time, so that their waits for memory overlap.
const BATCH: usize = 64;

pub struct Fold {
    combine: fn(u64, u64) -> u64,
    hasher: RandomState,
    table: HashTable<Slot>,
    /// Short keys that are yet to be looked up, each with its record in place of `nth`.
    waiting: Vec<Slot>,
    /// Each key's first record, in the order first seen.
    records: Vec<u32>,
    long_keys: Vec<u8>,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    /// A short key's first and last eight bytes, or a long key's hash and offset.
    ends: [u64; 2],
    count: u64,
    length: u32,
    nth: u32,
}

impl Fold {
    pub fn new(combine: fn(u64, u64) -> u64) -> Self {
        let (hasher, table, waiting, records, long_keys) = Default::default();
        Self { combine, hasher, table, waiting, records, long_keys }
    }

    /// Returns whether the table may have grown.
    #[inline(always)]
    pub fn add(&mut self, key: &[u8], count: u64, record: u32) -> bool {
        if key.len() > SHORT {
            self.add_long(key, count, record);
            return true;
        }
        let ends = [prefix(key), prefix(&key[key.len().saturating_sub(8)..])].map(u64::from_ne_bytes);
        self.waiting.push(Slot { ends, count, length: key.len() as u32, nth: record });
        let is_full = self.waiting.len() == BATCH;
        if is_full {
            self.add_waiting();
        }
        is_full
    }

    fn add_waiting(&mut self) {
        let (mut waiting, mut hashes) = (std::mem::take(&mut self.waiting), [0; BATCH]);
        waiting.iter().zip(&mut hashes).for_each(|(new, hash)| *hash = new.hash(&self.hasher));
        let candidates = hashes[..waiting.len()].iter().filter_map(|&hash| self.table.iter_hash(hash).next());
        std::hint::black_box(candidates.fold(0, |all, slot| all ^ slot.length));
        for (new, hash) in waiting.drain(..).zip(hashes) {
            let same = |slot: &Slot| {
                (slot.ends[0] ^ new.ends[0]) | (slot.ends[1] ^ new.ends[1]) | u64::from(slot.length ^ new.length) == 0
            };
            match self.table.find_mut(hash, same) {
                Some(slot) => slot.count = (self.combine)(slot.count, new.count),
                None => self.insert(hash, new),
            }
        }
        self.waiting = waiting;
    }

    fn add_long(&mut self, key: &[u8], count: u64, record: u32) {
        if !self.waiting.is_empty() {
            self.add_waiting();
        }
        let (hash, length) = (self.hasher.hash_one(key), key.len() as u32);
        let same = |slot: &Slot| {
            slot.ends[0] == hash && slot.length == length && self.long_keys[slot.ends[1] as usize..].starts_with(key)
        };
        if let Some(slot) = self.table.find_mut(hash, same) {
            slot.count = (self.combine)(slot.count, count);
            return;
        }
        self.insert(hash, Slot { ends: [hash, self.long_keys.len() as u64], count, length, nth: record });
        self.long_keys.extend_from_slice(key);
    }

    #[inline]
    fn insert(&mut self, hash: u64, new: Slot) {
        self.table.insert_unique(hash, Slot { nth: self.records.len() as u32, ..new }, |slot| slot.hash(&self.hasher));
        self.records.push(new.nth);
    }

    /// About the size of the pairs that this will become.
    #[inline]
    pub fn bytes(&self) -> usize {
        self.long_keys.len() + self.records.len() * size_of::<Slot>()
    }

    /// One pair per key, in the order first seen.
    pub fn finish(mut self, task: usize) -> Output {
        self.add_waiting();
        let mut slots = vec![Slot::default(); self.records.len()];
        self.table.into_iter().for_each(|slot| slots[slot.nth as usize] = slot);
        let mut output = Output { entries: Vec::with_capacity(slots.len()), ..Output::default() };
        output.arena.bytes.reserve(slots.iter().map(|slot| slot.length as usize + 10).sum());
        for (Slot { ends, count, length, .. }, record) in slots.into_iter().zip(self.records) {
            let (mut short, length) = ([0; SHORT], length as usize);
            let key = if length > SHORT {
                &self.long_keys[ends[1] as usize..][..length]
            } else {
                short[length.saturating_sub(8)..][..8].copy_from_slice(&ends[1].to_ne_bytes());
                short[..8].copy_from_slice(&ends[0].to_ne_bytes());
                &short[..length]
            };
            output.entries.push(Entry::new(key, Place::in_arena(task, output.arena.push(key, &count, record, 0))));
        }
        output
    }
}

impl Slot {
    #[inline(always)]
    fn hash(&self, hasher: &RandomState) -> u64 {
        if self.length as usize > SHORT { self.ends[0] } else { hasher.hash_one((self.ends[0], self.ends[1])) }
    }
}

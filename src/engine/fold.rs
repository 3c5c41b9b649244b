//! A built-in combiner: counts are folded in a hash table as they are emitted.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::emit::Output;
use super::pairs::prefix;
use super::{Entry, Place};

pub struct Fold {
    combine: fn(u64, u64) -> u64,
    hasher: RandomState,
    table: HashTable<Slot>,
    /// Each key's offset in `keys` and its first record, in the order first seen.
    firsts: Vec<(usize, u32)>,
    keys: Vec<u8>,
}

/// A short key is compared without leaving the table.
struct Slot {
    prefix: [u8; 8],
    count: u64,
    length: u32,
    nth: u32,
}

impl Fold {
    pub fn new(combine: fn(u64, u64) -> u64) -> Self {
        Self { combine, hasher: RandomState::default(), table: HashTable::new(), firsts: Vec::new(), keys: Vec::new() }
    }

    /// Returns whether the key is new.
    #[inline(always)]
    pub fn add(&mut self, key: &[u8], count: u64, record: u32) -> bool {
        let Self { combine, hasher, table, firsts, keys } = self;
        let (start, length) = (prefix(key), key.len() as u32);
        let key_of = |slot: &Slot| &keys[firsts[slot.nth as usize].0..][..slot.length as usize];
        let hash = |start: [u8; 8], rest: &[u8]| match rest {
            [] => hasher.hash_one(u64::from_ne_bytes(start)),
            _ => hasher.hash_one((u64::from_ne_bytes(start), rest)),
        };
        let hashed = hash(start, key.get(8..).unwrap_or_default());
        let same = |slot: &Slot| slot.prefix == start && slot.length == length && (length <= 8 || key_of(slot) == key);
        if let Some(slot) = table.find_mut(hashed, same) {
            slot.count = combine(slot.count, count);
            return false;
        }
        let slot = Slot { prefix: start, count, length, nth: firsts.len() as u32 };
        table.insert_unique(hashed, slot, |slot| {
            hash(slot.prefix, if slot.length > 8 { &key_of(slot)[8..] } else { &[] })
        });
        firsts.push((keys.len(), record));
        keys.extend_from_slice(key);
        true
    }

    /// The size of the pairs that this will become.
    #[inline]
    pub fn bytes(&self) -> usize {
        self.keys.len() + self.firsts.len() * 2 * size_of::<Entry>()
    }

    /// One pair per key, in the order first seen.
    pub fn finish(self, task: usize) -> Output {
        let mut totals = vec![(0, 0); self.firsts.len()];
        for slot in self.table {
            totals[slot.nth as usize] = (slot.count, slot.length as usize);
        }
        let mut output = Output { entries: Vec::with_capacity(totals.len()), ..Output::default() };
        for ((offset, record), (count, length)) in self.firsts.into_iter().zip(totals) {
            let key = &self.keys[offset..][..length];
            output.entries.push(Entry::new(key, Place::in_arena(task, output.arena.push(key, &count, record, 0))));
        }
        output
    }
}

//! How much each reducer has to do, under this run's partitioner or any other.

mod balance;
mod boundaries;
mod histogram;
mod packed_keys;

use std::ops::AddAssign;

pub use balance::Balance;
pub use histogram::{KeyHistogram, SortedKeys, SplitKey};

use crate::engine::PairId;

/// How many of its heaviest keys a load remembers.
const HEAVIEST: usize = 3;
/// Fetching this many bytes counts as much as handling one pair or writing one row.
const BYTES_PER_PAIR: f64 = 100.0;

/// What a reducer does: it fetches pairs, of so many bytes, and writes rows.
#[derive(Debug, Clone, Copy, Default)]
pub struct Work {
    pub pairs: u64,
    pub rows: u64,
    pub bytes: u64,
}

impl Work {
    /// All three as one figure. Only its ratios mean anything.
    pub fn total(self) -> f64 {
        (self.pairs as f64 + self.rows as f64) * BYTES_PER_PAIR + self.bytes as f64
    }

    /// Whether writing rows is most of the work.
    pub fn is_mostly_rows(self) -> bool {
        Self { rows: 0, ..self }.total() * 2.0 < self.total()
    }

    /// Whether the size of the pairs matters more than their number.
    pub fn is_mostly_bytes(self) -> bool {
        Self { bytes: 0, ..self }.total() * 2.0 < self.total()
    }
}

impl AddAssign for Work {
    fn add_assign(&mut self, other: Self) {
        self.pairs += other.pairs;
        self.rows += other.rows;
        self.bytes += other.bytes;
    }
}

/// The work for some keys. Each key is given as a sent pair that has it.
#[derive(Debug, Clone, Default)]
pub struct Load {
    pub work: Work,
    pub keys: u64,
    /// The most pairs that any one key has.
    pub most_pairs_of_a_key: u64,
    pub first: Option<PairId>,
    pub last: Option<PairId>,
    /// The keys with the most work, the heaviest first.
    pub heaviest: Vec<KeyWork>,
}

/// The work for one key.
#[derive(Debug, Clone, Copy)]
pub struct KeyWork {
    /// A sent pair with this key.
    pub id: PairId,
    pub work: Work,
}

impl Load {
    fn of(keys: impl Iterator<Item = KeyWork>) -> Self {
        let mut load = Self::default();
        for key in keys {
            load.add_key(&key);
        }
        load
    }

    /// Keys must be added in order.
    #[inline]
    fn add_key(&mut self, key: &KeyWork) {
        self.work += key.work;
        self.keys += 1;
        self.most_pairs_of_a_key = self.most_pairs_of_a_key.max(key.work.pairs);
        self.first.get_or_insert(key.id);
        self.last = Some(key.id);
        self.keep_if_heavy(key);
    }

    fn add_load(&mut self, later: &Self) {
        self.work += later.work;
        self.keys += later.keys;
        self.most_pairs_of_a_key = self.most_pairs_of_a_key.max(later.most_pairs_of_a_key);
        self.first = self.first.or(later.first);
        self.last = later.last.or(self.last);
        for key in &later.heaviest {
            self.keep_if_heavy(key);
        }
    }

    #[inline]
    fn keep_if_heavy(&mut self, key: &KeyWork) {
        let work = key.work.total();
        if self.heaviest.get(HEAVIEST - 1).is_none_or(|lightest| work > lightest.work.total()) {
            self.heaviest.truncate(HEAVIEST - 1);
            let at = self.heaviest.partition_point(|other| other.work.total() >= work);
            self.heaviest.insert(at, *key);
        }
    }
}

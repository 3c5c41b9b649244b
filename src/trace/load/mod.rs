//! How much each reducer gets, under this run's partitioner or any other.

mod balance;
mod boundaries;
mod histogram;

pub use balance::Balance;
pub use histogram::{KeyHistogram, SortedKeys, SplitKey};

use crate::engine::PairId;

/// How many of its heaviest keys a load remembers.
const HEAVIEST: usize = 3;

/// The weight of some keys. Each key is given as a sent pair that has it.
#[derive(Debug, Clone, Default)]
pub struct Load {
    pub pairs: u64,
    pub keys: u64,
    pub bytes: u64,
    pub first: Option<PairId>,
    pub last: Option<PairId>,
    /// The keys with the most pairs, the heaviest first.
    pub heaviest: Vec<KeyCount>,
}

/// The weight of one key.
#[derive(Debug, Clone, Copy)]
pub struct KeyCount {
    /// A sent pair with this key.
    pub id: PairId,
    pub pairs: u64,
    bytes: u64,
}

impl Load {
    fn of(keys: &[KeyCount]) -> Self {
        let mut load = Self::default();
        for key in keys {
            load.add_key(key);
        }
        load
    }

    /// Keys must be added in order.
    #[inline]
    fn add_key(&mut self, key: &KeyCount) {
        self.pairs += key.pairs;
        self.keys += 1;
        self.bytes += key.bytes;
        self.first.get_or_insert(key.id);
        self.last = Some(key.id);
        self.keep_if_heavy(key);
    }

    fn add_load(&mut self, later: &Self) {
        self.pairs += later.pairs;
        self.keys += later.keys;
        self.bytes += later.bytes;
        self.first = self.first.or(later.first);
        self.last = later.last.or(self.last);
        for key in &later.heaviest {
            self.keep_if_heavy(key);
        }
    }

    #[inline]
    fn keep_if_heavy(&mut self, key: &KeyCount) {
        if self.heaviest.get(HEAVIEST - 1).is_none_or(|lightest| key.pairs > lightest.pairs) {
            self.heaviest.truncate(HEAVIEST - 1);
            let at = self.heaviest.partition_point(|other| other.pairs >= key.pairs);
            self.heaviest.insert(at, *key);
        }
    }
}

//! Join keys that differ only in letter case, spaces or leading zeros, and so do not match.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use rayon::prelude::*;

use super::{SortedKeys, Trace};
use crate::engine::{JobInfo, Number};
use crate::text::preview;

/// How many keys with one hash are looked at.
const MOST_CANDIDATES: usize = 50;

/// Every key of a join, in the order of its loose form's hash.
pub(super) struct LookalikeIndex(Vec<HashedKey>);

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct HashedKey {
    hash: u32,
    /// Its number among the [`SortedKeys`].
    rank: u32,
}

/// A key in lower case and without spaces or, if it is then a number, that number.
pub fn loose_form(key: &[u8]) -> String {
    let mut text = preview(key).to_lowercase();
    text.retain(|c| !c.is_whitespace());
    Number::parse(&text).map_or(text, |number| number.to_string())
}

fn loose_hash(key: &[u8]) -> u32 {
    FixedState::default().hash_one(loose_form(key)) as u32
}

impl LookalikeIndex {
    pub fn new(info: &JobInfo, keys: SortedKeys) -> Self {
        if info.join.is_none() {
            return Self(Vec::new());
        }
        let hash = |rank| HashedKey { hash: loose_hash(keys.key(rank)), rank: rank as u32 };
        let mut hashed: Vec<_> = (0..keys.len()).into_par_iter().map(hash).collect();
        hashed.par_sort_unstable();
        Self(hashed)
    }
}

impl Trace {
    /// The keys of a join that have the same [`loose_form`] as `key`, which is among them.
    pub fn lookalikes(&self, key: &[u8]) -> impl Iterator<Item = &[u8]> {
        let all = &self.lookalikes.0;
        let hash = loose_hash(key);
        let form = loose_form(key);
        all[all.partition_point(|other| other.hash < hash)..]
            .iter()
            .take(MOST_CANDIDATES)
            .take_while(move |other| other.hash == hash)
            .map(|other| self.keys().key(other.rank as usize))
            .filter(move |other| loose_form(other) == form)
    }
}

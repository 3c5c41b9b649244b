//! How a job speaks of its own data. Nothing here changes what the job does.

use super::{Group, Pair};
use crate::text::preview;

/// Whatever a job leaves out is told in general terms.
pub trait Narrator {
    fn show_value(&self, value: &[u8]) -> String {
        if value.is_empty() { "∅".into() } else { preview(value) }
    }

    /// What a pair's key is grouped by, in a job that groups by a part of its keys.
    fn show_grouping_key(&self, _pair: Pair) -> Option<String> {
        None
    }

    /// A few words for the way in which the job itself places its keys.
    fn name_partitioner(&self) -> &'static str {
        "own partitioner"
    }

    /// The arithmetic by which the job's own partitioner picks the reducer for `key`.
    fn tell_partition(&self, _key: &[u8], _reducers: usize) -> Option<String> {
        None
    }

    /// A sentence about a record that gave `pairs` pairs, `first` first.
    fn tell_map(&self, _record: &str, _first: Pair, _pairs: usize) -> Option<String> {
        None
    }

    /// A sentence about a group that gave `rows` rows, after `before` pairs in earlier partitions.
    fn tell_reduce(
        &self,
        _group: &Group,
        _rows: u64,
        _first_row: &str,
        _before: u64,
    ) -> Option<String> {
        None
    }
}

/// The job's own words for its keys and values, as [`crate::text::count`] takes them.
#[derive(Debug, Clone)]
pub struct Nouns {
    pub key: &'static str,
    pub value: &'static str,
}

impl Default for Nouns {
    fn default() -> Self {
        Self { key: "key", value: "value" }
    }
}

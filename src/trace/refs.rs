//! The addresses of records, groups and rows. A pair's address is the engine's `PairId`.

use crate::engine::{MapperId, ReducerId};

/// A record of the input.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct RecordRef {
    pub mapper: MapperId,
    /// Counted within the mapper's split, from 0.
    pub index: usize,
}

/// A key group on a reducer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct GroupRef {
    pub reducer: ReducerId,
    /// Counted in the order that the reducer takes its groups, from 0.
    pub index: usize,
}

/// A row of the output.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct RowRef {
    /// The number of the part file: its reducer's or, in a map-only job, its mapper's.
    pub part: usize,
    /// Counted within the part file, from 0. A header is not a row.
    pub row: u64,
}

/// A part file that one round of a chain wrote. Both are counted from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct PartOfRound {
    pub round: usize,
    pub part: usize,
}

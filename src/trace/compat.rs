//! Calls that are on their way out. Each gives its replacement.
//!
//! Fields and variants that go with them:
//! - `trace.run.reducers.len()` is `trace.reducer_count()`, `trace.run.failure` is
//!   `trace.failure()`, `trace.run.counters` is `trace.counters()`, and `trace.run.splits[n]` is
//!   `trace.split(step.mapper())`.
//! - `trace.histogram.len()` is `trace.keys().len()`.
//! - `path.strands` is `path.keys()`.
//! - `Subject::Record { .. }` is `Subject::InputRecord(RecordRef)`, as from `step.record()`.
//! - `Subject::Row { .. }` is `Subject::OutputRow(RowRef)`.

use std::ops::Range;

use super::{KeyHistogram, RecordRef, RowRef, Run, SortedKeys, SplitKey, Subject, Trace};
use crate::engine::{MapperId, PairId};
/// Use `explain::Question`.
pub use crate::explain::Question;

impl Trace {
    /// Use `trace.row(RowRef { part, row }).bytes`.
    pub fn row_bytes(&self, part: usize, row: u64) -> Vec<u8> {
        self.row(RowRef { part, row }).bytes
    }

    /// Use `trace.show_row(RowRef { part, row })`.
    pub fn row_text(&self, part: usize, row: u64) -> String {
        self.show_row(RowRef { part, row })
    }

    /// Use `trace.line_of(step.record())`.
    pub fn line(&self, mapper: usize, index: usize) -> usize {
        self.line_of(RecordRef { mapper: MapperId(mapper), index })
    }

    /// Use `trace.records_before(mapper)`.
    pub fn records_of(&self, mappers: Range<usize>) -> Range<usize> {
        self.records_before(MapperId(mappers.start))..self.records_before(MapperId(mappers.end))
    }

    /// Use `trace.record_of(id)`.
    pub fn origin(&self, id: PairId) -> Option<(usize, usize)> {
        self.record_of(id).map(|record| (record.mapper.0, record.index))
    }
}

impl KeyHistogram {
    /// Use `trace.keys().len()`.
    pub fn len(&self) -> usize {
        self.key_count()
    }

    /// Use `trace.keys().key_on_two_reducers()`.
    pub fn key_on_two_reducers<'a>(&'a self, run: &'a Run) -> Option<SplitKey<'a>> {
        SortedKeys::new(run, self).key_on_two_reducers()
    }
}

impl Subject {
    pub(super) fn upgraded(&self) -> Self {
        match *self {
            Self::Record { mapper, index } => {
                Self::InputRecord(RecordRef { mapper: MapperId(mapper), index })
            }
            Self::Row { part, row } => Self::OutputRow(RowRef { part, row }),
            _ => self.clone(),
        }
    }
}

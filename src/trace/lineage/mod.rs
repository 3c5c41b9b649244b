//! Where a record, a pair, a key or a row came from, and where it went.

mod focus;
mod path;
mod rounds;

pub use focus::Focus;
pub use path::{KeyLineage, Path};
pub use rounds::{Lineage, LineageFinder, RoundLineage, SourceLine};

use super::{RecordRef, RowRef};
use crate::engine::PairId;

/// Something on the screen that can be followed.
#[derive(Debug, Clone, PartialEq)]
pub enum Subject {
    InputRecord(RecordRef),
    /// A pair as map emitted it.
    Emitted(PairId),
    /// A pair as it left its mapper.
    Sent(PairId),
    Key(Vec<u8>),
    OutputRow(RowRef),
}

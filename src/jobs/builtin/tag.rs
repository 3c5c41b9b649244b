//! How both joins tag a value with its table.

use crate::bytes::PaddedSlice;
use crate::engine::Side;
use crate::input::table::push_cell;

/// Writes a value of a join: its side, then its cells as they will be printed.
#[inline(always)]
pub fn tagged<'a>(to: &mut Vec<u8>, side: Side, cells: impl IntoIterator<Item = PaddedSlice<'a>>) {
    to.push(side as u8);
    for (n, cell) in cells.into_iter().enumerate() {
        if n > 0 {
            to.push(b'\t');
        }
        push_cell(to, cell);
    }
}

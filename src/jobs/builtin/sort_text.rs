//! `sort --text`: names and ISO dates in the order of Hadoop's Text, which compares bytes.

use anyhow::Result;

use super::native::{Builtin, MapResult};
use super::sort::tell_ranks;
use crate::bytes::PaddedSlice;
use crate::engine::{Cells, Emitter, Group, Narrator, Nothing, Pair, ReduceOutput};
use crate::input::table::{Row, push_cell};
use crate::text::{preview, quoted};

const PSEUDOCODE: &str = "
map(offset, row):
    key = the text in the row's column
    emit(key, ∅)

reduce(key, copies):
    # rank starts at how many rows the earlier reducers have.
    # On Hadoop, an extra pass has to count them first.
    for each copy in copies:
        rank = rank + 1
        emit(rank, key)
";

pub struct TextSort;

impl Builtin for TextSort {
    #[inline(always)]
    fn map(&self, row: &Row, out: &mut Emitter) -> MapResult {
        out.emit(row.key(), Nothing);
        Ok(())
    }

    #[inline(always)]
    fn reduce(&self, copies: &Group, out: &mut ReduceOutput) -> Result<()> {
        let before = out.pairs_before_partition + copies.pairs_before();
        out.each(copies.values(), |nth, copy| (before + nth, KeyCell(copy.key)))
    }

    fn adapt_pseudocode(&self, _: &str) -> String {
        PSEUDOCODE.into()
    }
}

/// A key as one cell, which is quoted if it has to be.
struct KeyCell<'a>(PaddedSlice<'a>);

impl Cells for KeyCell<'_> {
    #[inline(always)]
    fn write(&self, to: &mut Vec<u8>) {
        push_cell(to, self.0);
        to.push(b'\t');
    }
}

impl Narrator for TextSort {
    fn tell_map(&self, _: &str, pair: Pair, _: usize) -> Option<String> {
        Some(format!(
            "Map makes {} the key. MapReduce sorts by key anyway, and compares text byte by byte.",
            quoted(&preview(pair.key))
        ))
    }

    fn tell_reduce(&self, copies: &Group, rows: u64, _: &str, offset: u64) -> Option<String> {
        Some(tell_ranks(&quoted(&preview(copies.key())), "row", "copies", copies, rows, offset))
    }
}

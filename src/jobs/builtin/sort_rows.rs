//! `sort --keep-rows`: one column is the key, and the whole row travels with it as the value.

use anyhow::Result;

use super::native::{Builtin, MapResult};
use super::sort::{TEXT_ADVICE, has_number, read_number, tell_ranks};
use crate::engine::{Emitter, Group, Narrator, Number, Pair, ReduceOutput, Value};
use crate::input::table::{Row, push_cell};
use crate::text::{preview, quoted};

const PSEUDOCODE: &str = "
map(offset, row):
    key = the {kind} in the row's column
    emit(key, row)

reduce(key, rows):
    # rank starts at how many rows the earlier reducers have.
    # On Hadoop, an extra pass has to count them first.
    for each row in rows:
        rank = rank + 1
        emit(rank, row)
";

pub struct RowSort {
    pub is_text: bool,
    /// The cells as [`Row::cell`] numbers them, in the order of the table's first file.
    pub cells: Vec<usize>,
}

impl Builtin for RowSort {
    #[inline(always)]
    fn map(&self, row: &Row, out: &mut Emitter) -> MapResult {
        let whole_row = WholeRow { row, cells: &self.cells };
        if self.is_text {
            out.emit(row.key(), whole_row);
        } else if let Some(number) = Number::plain(row.key()) {
            out.emit(number, whole_row);
        } else {
            let number = read_number(*row, out)?;
            out.emit(number, whole_row);
        }
        Ok(())
    }

    #[inline(always)]
    fn reduce(&self, rows: &Group, out: &mut ReduceOutput) -> Result<()> {
        let before = out.pairs_before_partition + rows.pairs_before();
        out.each(rows.values(), |nth, row| (before + nth, row.value))
    }

    fn adapt_pseudocode(&self, _: &str) -> String {
        PSEUDOCODE.replace("{kind}", if self.is_text { "text" } else { "number" })
    }

    fn accepts(&self, row: &Row) -> bool {
        self.is_text || has_number(row)
    }

    fn advice_on_refused_row(&self) -> Option<&'static str> {
        Some(TEXT_ADVICE)
    }
}

/// A row's cells as they will be printed.
struct WholeRow<'a> {
    row: &'a Row<'a>,
    cells: &'a [usize],
}

impl Value for WholeRow<'_> {
    #[inline(always)]
    fn write(&self, to: &mut Vec<u8>) {
        for &cell in self.cells {
            push_cell(to, self.row.cell(cell));
            to.push(b'\t');
        }
        to.pop();
    }
}

impl RowSort {
    fn name_key(&self, key: &[u8]) -> String {
        if self.is_text { quoted(&preview(key)) } else { Number::from_bytes(key).to_string() }
    }
}

impl Narrator for RowSort {
    fn show_value(&self, value: &[u8]) -> String {
        preview(value).replace('\t', " · ")
    }

    fn tell_map(&self, _: &str, pair: Pair, _: usize) -> Option<String> {
        Some(format!(
            "Map makes {} the key, and the whole row its value. MapReduce sorts by key, and the row goes along.",
            self.name_key(pair.key)
        ))
    }

    fn tell_reduce(&self, group: &Group, rows: u64, _: &str, offset: u64) -> Option<String> {
        Some(tell_ranks(&self.name_key(group.key()), "row", "rows", group, rows, offset))
    }
}

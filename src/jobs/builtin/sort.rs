//! Numbers in total order, with ranks. The shuffle sorts each partition, and range partitioning
//! puts the partitions themselves in order. `sort_text.rs` and `sort_rows.rs` have its variants.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::native::{self, Builtin, MapResult};
use super::sort_rows::RowSort;
use super::sort_text::TextSort;
use super::{ColumnRole, Columns, Definition};
use crate::engine::FloatFields;
use crate::engine::{
    Cell, Cells, Emitter, Group, Job, JobInfo, KeyKind, KeyValue, Narrator, Nothing, Nouns, Number,
    Pair, PartitionStrategy, ReduceOutput,
};
use crate::input::table::{self, Column, Row, TableLayout, TableSpec};
use crate::input::{Input, Numeral, ReadOptions, RowFormat};
use crate::text::{count, preview, quoted, thousands};

pub const DEFINITION: Definition = Definition {
    name: "sort",
    inputs: &["input"],
    column_roles: &[ColumnRole { name: "Numbers", input_index: 0 }],
    options: &[
        "--separator",
        "--header",
        "--quotes",
        "--no-quotes",
        "--column",
        "--decimal",
        "--text",
        "--keep-rows",
    ],
    pseudocode: PSEUDOCODE,
    python: include_str!("../../../samples/jobs/sort.py"),
    build,
};

const PSEUDOCODE: &str = "
map(offset, row):
    number = the number in the row
    if it is a plain whole number:
        emit(number, ∅)
    else:
        emit(number, how it was typed)

reduce(number, copies):
    # rank starts at how many numbers the earlier reducers have.
    # On Hadoop, an extra pass has to count them first.
    for each copy in copies:
        rank = rank + 1
        emit(rank, number)
";

pub const TEXT_ADVICE: &str = "To sort names or dates, pass --text";

struct Sort;

impl Builtin for Sort {
    const MAY_JOIN_GROUPS: bool = true;

    #[inline(always)]
    fn map(&self, row: &Row, out: &mut Emitter) -> MapResult {
        if let Some(number) = Number::plain(row.key()) {
            out.emit(number, Nothing);
        } else {
            let number = read_number(*row, out)?;
            let as_typed = row.key();
            out.emit_from(1, number, as_typed);
        }
        Ok(())
    }

    #[inline(always)]
    fn reduce(&self, copies: &Group, out: &mut ReduceOutput) -> Result<()> {
        let before = out.pairs_before_partition + copies.pairs_before();
        out.each(copies.values(), |nth, copy| (before + nth, AsTyped(copy)))
    }

    fn accepts(&self, row: &Row) -> bool {
        has_number(row)
    }

    fn advice_on_refused_row(&self) -> Option<&'static str> {
        Some(TEXT_ADVICE)
    }
}

pub fn has_number(row: &Row) -> bool {
    row.key_without_commas().is_ok_and(|plain| Numeral::parse(&plain).is_some())
}

#[inline(never)]
pub fn read_number(row: Row, out: &mut Emitter) -> Result<Number, String> {
    let typed = row.key().bytes();
    let plain = row.key_without_commas()?;
    let numeral = Numeral::parse(&plain).ok_or_else(|| match row.width() {
        1 => "is not a number".to_string(),
        _ => format!("has {} where a number should be", quoted(&preview(typed))),
    })?;
    let in_range =
        |number: &Number| numeral.decimal || numeral.whole.len() < 19 || number.whole().is_some();
    let number = Number::new(numeral)
        .filter(in_range)
        .ok_or("is out of range: whole numbers have 64 bits, and exponents stop at 2000")?;
    out.float_fields |= FloatFields(u64::from(numeral.decimal));
    Ok(number)
}

/// A number prints as it was typed. A plain one needs no value for that.
struct AsTyped<'a>(KeyValue<'a>);

impl Cells for AsTyped<'_> {
    #[inline(always)]
    fn write(&self, to: &mut Vec<u8>) {
        if self.0.value.is_empty() {
            Number::push_plain(self.0.key.head(), to)
        } else {
            self.0.value.push_to(to)
        }
        to.push(b'\t');
    }
}

fn build(input: &mut Input, columns: &Columns, options: &ReadOptions) -> Result<Arc<dyn Job>> {
    if columns.text && options.decimal.is_some() {
        bail!("--decimal would do nothing with --text, which reads no numbers. Leave one out");
    }
    let asked = columns.column.as_deref().map(Column::parse).into_iter().collect::<Result<_>>()?;
    let spec = TableSpec {
        asked,
        option: "--column",
        usual_width: 1,
        usual_keys: &[0],
        numbers: !columns.text,
        any_text: columns.text,
        others: columns.keep_rows,
        ..TableSpec::default()
    };
    table::lay_out(&mut input.files, &spec, options)?;
    let info = if columns.text {
        JobInfo {
            variant: Some("as text".into()),
            keys: KeyKind::Text,
            partitioner: PartitionStrategy::Sample,
            format: RowFormat::QuotedTabs,
            nouns: Nouns { key: "key", value: "copy/copies" },
            ..JobInfo::default()
        }
    } else {
        JobInfo {
            keys: KeyKind::Number,
            partitioner: PartitionStrategy::Range,
            nouns: Nouns { key: "number", value: "copy/copies" },
            ..JobInfo::default()
        }
    };
    if columns.keep_rows {
        let layout = table::first_file(&input.files).map(|(_, layout)| layout);
        Ok(keeping_rows(layout, columns.text, info))
    } else if columns.text {
        Ok(native::job(TextSort, &DEFINITION, info))
    } else {
        Ok(native::job(Sort, &DEFINITION, info))
    }
}

/// `layout` is that of the first file with rows, if there is one.
fn keeping_rows(layout: Option<&TableLayout>, is_text: bool, info: JobInfo) -> Arc<dyn Job> {
    let cells: Vec<usize> = layout.into_iter().flat_map(TableLayout::in_file_order).collect();
    let header = layout.and_then(TableLayout::names).map(|names| {
        let mut line = b"rank\t".to_vec();
        for &cell in &cells {
            Cell(names[cell].as_bytes()).write(&mut line);
        }
        line.pop();
        line
    });
    let info = JobInfo {
        variant: Some(if is_text { "rows by text" } else { "whole rows" }.into()),
        format: RowFormat::QuotedTabs,
        header,
        nouns: Nouns { value: "row", ..info.nouns },
        ..info
    };
    native::job(RowSort { is_text, cells }, &DEFINITION, info)
}

impl Narrator for Sort {
    fn tell_map(&self, _: &str, pair: Pair, _: usize) -> Option<String> {
        Some(format!(
            "Map makes {} the key. MapReduce sorts by key anyway, so it will do the sorting for us.",
            Number::from_bytes(pair.key)
        ))
    }

    fn tell_reduce(&self, copies: &Group, rows: u64, _: &str, offset: u64) -> Option<String> {
        let number = Number::from_bytes(copies.key()).to_string();
        Some(tell_ranks(&number, "number", "copies", copies, rows, offset))
    }
}

/// Which ranks a group gets, after `offset` pairs on earlier reducers. `noun` is what is ranked, and
/// `values` what the group has several of.
pub fn tell_ranks(
    key: &str,
    noun: &str,
    values: &str,
    group: &Group,
    rows: u64,
    offset: u64,
) -> String {
    let here = group.pairs_before();
    let first = thousands(offset + here + 1);
    let ranks = if rows > 1 {
        format!("its {values} get ranks {first} to {}", thousands(offset + here + rows))
    } else {
        format!("it gets rank {first}")
    };
    if offset == 0 {
        return format!("{key} has {} before it, so {ranks}.", count(here, noun));
    }
    format!(
        "{key} comes after {} on earlier reducers and {} on this one, so {ranks}.",
        count(offset, noun),
        thousands(here)
    )
}

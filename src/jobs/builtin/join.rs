//! A reduce-side join of two tables. Rows with the same key meet on one reducer, each tagged with
//! the table that it came from.

use std::sync::Arc;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use super::join_key::JoinKey;
use super::native::{self, Builtin, MapResult};
use super::tag::tagged;
use super::{ColumnRole, Columns, Definition};
use crate::bytes::PaddedSlice;
use crate::engine::{
    Cell, Cells, Emitter, Group, Job, JobInfo, JoinInfo, Narrator, Nouns, Pair, ReduceOutput, Side,
    Value,
};
use crate::input::table::{self, Row};
use crate::input::{Input, ReadOptions, RowFormat};
use crate::text::{clip, count, preview, thousands};

pub const DEFINITION: Definition = Definition {
    name: "join",
    inputs: &["left", "right"],
    column_roles: &[
        ColumnRole { name: "Left key", input_index: 0 },
        ColumnRole { name: "Right key", input_index: 1 },
    ],
    options: &[
        "--separator",
        "--header",
        "--quotes",
        "--no-quotes",
        "--on",
        "--join",
        "--keep-key",
    ],
    pseudocode: PSEUDOCODE,
    python: include_str!("../../../samples/jobs/join.py"),
    build,
};

const PSEUDOCODE: &str = "
map(offset, row):
    key, rest = the join {columns}, the other columns
    if the row is from {left}:
        emit(key, rest tagged {left})
    else:
        emit(key, rest tagged {right})

reduce(key, rows):   # {empty key} matches nothing
    for each left in rows tagged {left}:
        for each right in rows tagged {right}:
            emit({key}left, right)
";

/// What an outer join adds to `reduce`.
const KEEP_LEFT: &str = "    for each left that had no match:
        emit({key}left, empty cells)
";
const KEEP_RIGHT: &str = "    for each right that had no match:
        emit({key}empty cells, right)
";

#[derive(Debug, Clone, Copy, Default, PartialEq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum JoinKind {
    #[default]
    Inner,
    Left,
    Right,
    Full,
}

struct Join {
    key: JoinKey,
    keeps_left: bool,
    keeps_right: bool,
    keeps_key: bool,
    /// The empty cells that stand in for a missing row. A table that is only a key has none.
    blanks: [Option<Vec<u8>>; 2],
    tables: [String; 2],
}

impl Builtin for Join {
    #[inline(always)]
    fn map(&self, row: &Row, out: &mut Emitter) -> MapResult {
        if self.key.is_tuple() {
            let side = if row.table == 0 { Side::Left } else { Side::Right };
            let value = Tag { side, row, keys: self.key.columns };
            self.key.emit_tuple(side as u32, row, value, out);
        } else if row.table == 0 {
            out.emit(row.key(), Tag { side: Side::Left, row, keys: 1 });
        } else {
            out.emit_from(1, row.key(), Tag { side: Side::Right, row, keys: 1 });
        }
        Ok(())
    }

    #[inline(always)]
    fn reduce(&self, rows: &Group, out: &mut ReduceOutput) -> Result<()> {
        let key_cells = self.keeps_key.then(|| self.key.cells(rows.key()));
        let key = key_cells.as_deref();
        let (lefts, rights) = rows.sides();
        if !(lefts.is_empty() || rights.is_empty() || self.key.has_empty_cell(rows.key())) {
            return out.cross(lefts, rights, |left, right| self.row(key, Some(left), Some(right)));
        }
        if self.keeps_left {
            out.each_from(1, lefts, |_, left| self.row(key, Some(left.value), None))?;
        }
        if self.keeps_right {
            let emit = if self.keeps_left { 2 } else { 1 };
            out.each_from(emit, rights, |_, right| self.row(key, None, Some(right.value)))?;
        }
        Ok(())
    }

    fn adapt_pseudocode(&self, pseudocode: &str) -> String {
        let mut text = pseudocode.to_string();
        if self.keeps_left {
            text += KEEP_LEFT;
        }
        if self.keeps_right {
            text += KEEP_RIGHT;
        }
        let is_tuple = self.key.is_tuple();
        text.replace("{key}", if self.keeps_key { "key, " } else { "" })
            .replace("{columns}", if is_tuple { "columns" } else { "column" })
            .replace(
                "{empty key}",
                if is_tuple { "a key with an empty cell" } else { "an empty key" },
            )
            .replace("{left}", &self.tables[0])
            .replace("{right}", &self.tables[1])
    }
}

impl Join {
    #[inline(always)]
    fn row<'a>(
        &'a self,
        key: Option<&'a [u8]>,
        left: Option<PaddedSlice<'a>>,
        right: Option<PaddedSlice<'a>>,
    ) -> impl Cells + 'a {
        let side = |n: usize, cells: Option<PaddedSlice<'a>>| {
            self.blanks[n].as_deref().map(|blanks| cells.unwrap_or(blanks.into()))
        };
        (key, (side(0, left), side(1, right)))
    }
}

/// A row, tagged with its table. The key is left out, since the pair carries it.
struct Tag<'a> {
    side: Side,
    row: &'a Row<'a>,
    /// How many of the row's first cells are the key.
    keys: usize,
}

impl Value for Tag<'_> {
    #[inline(always)]
    fn write(&self, to: &mut Vec<u8>) {
        tagged(to, self.side, (self.keys..self.row.width()).map(|n| self.row.cell(n)));
    }
}

fn build(input: &mut Input, columns: &Columns, options: &ReadOptions) -> Result<Arc<dyn Job>> {
    if input.input_count != 2 {
        bail!(
            "join needs two inputs, the left table and the right, but got {}. A table of many files goes in a folder",
            input.input_count
        );
    }
    let kind = columns.join.unwrap_or_default();
    let [left, right] =
        table::lay_out_join(input, columns.on.as_deref(), kind != JoinKind::Inner, options)?;
    let key = JoinKey { columns: left.keys };
    let blanks = [&left, &right]
        .map(|table| table.width.checked_sub(key.columns + 1).map(|tabs| vec![b'\t'; tabs]));
    let tables = if left.name == right.name {
        ["left".into(), "right".into()]
    } else {
        [&left, &right].map(|table| clip(&table.name, 12))
    };
    let join = Join {
        key,
        keeps_left: matches!(kind, JoinKind::Left | JoinKind::Full),
        keeps_right: matches!(kind, JoinKind::Right | JoinKind::Full),
        keeps_key: columns.keep_key || blanks == [None, None],
        blanks,
        tables,
    };
    let when_empty = Some(format!(
        "no key in {} matches one in {}. Keys are compared as text, so 7 is not 07 or 7.0. Choose other columns with --on",
        left.key_columns, right.key_columns
    ));
    let header = left.names.zip(right.names).map(|(left, right)| {
        let mut line = Vec::new();
        let left_out = if join.keeps_key { 0 } else { key.columns };
        let names = left[left_out..].iter().chain(&right[key.columns..]);
        names.for_each(|name| Cell(name.as_bytes()).write(&mut line));
        line.pop();
        line
    });
    let variant = (kind != JoinKind::Inner).then(|| format!("{kind:?} join").to_lowercase());
    let nouns = Nouns { key: "key", value: "row" };
    let sides = JoinInfo {
        nouns: join.tables.clone().map(|table| format!("{table} row")),
        is_self_join: false,
    };
    let info = JobInfo {
        variant,
        keys: key.kind(),
        format: RowFormat::QuotedTabs,
        header,
        when_empty,
        nouns,
        join: Some(sides),
        ..JobInfo::default()
    };
    Ok(native::job(join, &DEFINITION, info))
}

impl Narrator for Join {
    fn show_value(&self, value: &[u8]) -> String {
        format!(
            "{}:{}",
            self.tables[Side::of(value) as usize],
            preview(&value[1..]).replace('\t', ", ")
        )
    }

    fn tell_map(&self, _: &str, pair: Pair, _: usize) -> Option<String> {
        let key = self.key.name(pair.key);
        let columns =
            if self.key.is_tuple() { "a tuple of the join columns" } else { "the join column" };
        let table = &self.tables[Side::of(pair.value) as usize];
        Some(format!(
            "The key is {columns}, {key}. The value gets the tag {table}, so that reduce can tell which table it came from."
        ))
    }

    fn tell_reduce(&self, group: &Group, rows: u64, _: &str, _: u64) -> Option<String> {
        let (left, right) = group.sides();
        let has = |n: usize, rows: usize| count(rows, &format!("{} row", self.tables[n]));
        let key = self.key.name(group.key());
        let has_empty_cell = self.key.has_empty_cell(group.key());
        let facts = if !has_empty_cell {
            format!("Key {key} has {} and {}", has(0, left.len()), has(1, right.len()))
        } else if self.key.is_tuple() {
            format!("Key {key} has an empty cell, so it matches nothing")
        } else {
            "An empty key matches nothing".into()
        };
        Some(match (rows, has_empty_cell || left.is_empty() || right.is_empty()) {
            (0, _) => format!("{facts}. With no match, reduce writes nothing."),
            (_, true) => format!(
                "{facts}. An outer join still writes {}, with empty cells.",
                count(rows, "row")
            ),
            (_, false) => {
                format!(
                    "{facts}. Reduce writes every combination: {} × {} = {}.",
                    thousands(left.len()),
                    thousands(right.len()),
                    count(rows, "row")
                )
            }
        })
    }
}

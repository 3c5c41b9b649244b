//! A reduce-side join of two tables. Rows with the same key meet on one reducer, each tagged with
//! the table that it came from.

use std::sync::Arc;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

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
use crate::text::{clip, count, preview, quoted, thousands};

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
    key, rest = the join column, the other columns
    if the row is from {left}:
        emit(key, rest tagged {left})
    else:
        emit(key, rest tagged {right})

reduce(key, rows):   # an empty key matches nothing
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
        match row.table {
            0 => out.emit(row.key(), Tag(Side::Left, row)),
            _ => out.emit_from(1, row.key(), Tag(Side::Right, row)),
        }
        Ok(())
    }

    #[inline(always)]
    fn reduce(&self, rows: &Group, out: &mut ReduceOutput) -> Result<()> {
        let key = rows.key();
        let (lefts, rights) = rows.sides();
        if !(key.is_empty() || lefts.is_empty() || rights.is_empty()) {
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
        text.replace("{key}", if self.keeps_key { "key, " } else { "" })
            .replace("{left}", &self.tables[0])
            .replace("{right}", &self.tables[1])
    }
}

impl Join {
    #[inline(always)]
    fn row<'a>(
        &'a self,
        key: &'a [u8],
        left: Option<PaddedSlice<'a>>,
        right: Option<PaddedSlice<'a>>,
    ) -> impl Cells + 'a {
        let side = |n: usize, cells: Option<PaddedSlice<'a>>| {
            self.blanks[n].as_deref().map(|blanks| cells.unwrap_or(blanks.into()))
        };
        (self.keeps_key.then_some(Cell(key)), (side(0, left), side(1, right)))
    }
}

/// A row, tagged with its table. The key is left out, since the pair carries it.
struct Tag<'a>(Side, &'a Row<'a>);

impl Value for Tag<'_> {
    #[inline(always)]
    fn write(&self, to: &mut Vec<u8>) {
        tagged(to, self.0, (1..self.1.width()).map(|n| self.1.cell(n)));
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
    let blanks =
        [&left, &right].map(|table| table.width.checked_sub(2).map(|tabs| vec![b'\t'; tabs]));
    let tables = if left.name == right.name {
        ["left".into(), "right".into()]
    } else {
        [&left, &right].map(|table| clip(&table.name, 12))
    };
    let join = Join {
        keeps_left: matches!(kind, JoinKind::Left | JoinKind::Full),
        keeps_right: matches!(kind, JoinKind::Right | JoinKind::Full),
        keeps_key: columns.keep_key || blanks == [None, None],
        blanks,
        tables,
    };
    let when_empty = Some(format!(
        "no key in {} matches one in {}. Keys are compared as text, so 7 is not 07 or 7.0. Choose other columns with --on",
        left.key_column, right.key_column
    ));
    let header = left.names.zip(right.names).map(|(left, right)| {
        let mut line = Vec::new();
        let names = left.iter().skip(usize::from(!join.keeps_key)).chain(&right[1..]);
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
        let key = quoted(&preview(pair.key));
        let table = &self.tables[Side::of(pair.value) as usize];
        Some(format!(
            "The key is the join column, {key}. The value gets the tag {table}, so that reduce can tell which table it came from."
        ))
    }

    fn tell_reduce(&self, group: &Group, rows: u64, _: &str, _: u64) -> Option<String> {
        let (left, right) = group.sides();
        let has = |n: usize, rows: usize| count(rows, &format!("{} row", self.tables[n]));
        let facts = match group.key() {
            [] => "An empty key matches nothing".into(),
            key => format!(
                "Key {} has {} and {}",
                quoted(&preview(key)),
                has(0, left.len()),
                has(1, right.len())
            ),
        };
        Some(match (rows, group.key().is_empty() || left.is_empty() || right.is_empty()) {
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

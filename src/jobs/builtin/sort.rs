//! Numbers in total order, with ranks. The shuffle sorts each partition, and range partitioning
//! puts the partitions themselves in order.

use std::sync::Arc;

use anyhow::Result;

use super::{Builtin, Columns, Mapped, NOTHING, native};
use crate::engine::{Cells, Emitter, Group, Job, KeyKind, Nouns, Number, Pair, Rows, Rule, Shape, Story};
use crate::input::table::{self, Column, Row, Want};
use crate::input::{Input, Numeral, ReadOptions};
use crate::text::{glimpse, quoted, thousands};

struct Sort;

impl Builtin for Sort {
    #[inline(always)]
    fn map(&self, row: &Row, out: &mut Emitter) -> Mapped {
        let (number, as_typed) = read_number(row, out)?;
        out.emit(number, as_typed);
        Ok(())
    }

    #[inline(always)]
    fn reduce(&self, copies: &Group, out: &mut Rows) -> Result<()> {
        for (nth, copy) in out.each(copies.values()) {
            let own_count = copies.seen() + nth;
            let rank = out.offset + own_count;
            out.emit((rank, Typed(copies.key(), copy)))?;
        }
        Ok(())
    }
}

/// A row's number, and its text unless that is plain enough to print again from the number.
#[inline(always)]
fn read_number<'a>(row: &Row<'a>, out: &mut Emitter) -> Result<(Number, &'a [u8]), String> {
    Number::plain(row.key()).map_or_else(|| read_any_number(row, out), |number| Ok((number, NOTHING)))
}

#[inline(never)]
fn read_any_number<'a>(row: &Row<'a>, out: &mut Emitter) -> Result<(Number, &'a [u8]), String> {
    let (typed, plain) = (row.key(), row.key_without_commas()?);
    let numeral = Numeral::parse(&plain).ok_or_else(|| match row.width() {
        1 => "is not a number".to_string(),
        _ => format!("has {} where a number should be", quoted(&glimpse(typed))),
    })?;
    let in_range = |number: &Number| numeral.decimal || numeral.whole.len() < 19 || number.whole().is_some();
    let number = Number::new(numeral)
        .filter(in_range)
        .ok_or("is out of range: whole numbers have 64 bits, and exponents stop at 2000")?;
    out.decimals |= u64::from(numeral.decimal);
    Ok((number, typed))
}

/// A key and one of its values, which prints as the number was typed.
struct Typed<'a>(&'a [u8], &'a [u8]);

impl Cells for Typed<'_> {
    #[inline(always)]
    fn write(&self, to: &mut Vec<u8>) {
        match self.1 {
            [] => Number::from_bytes(self.0).push_plain(to),
            typed => to.extend_from_slice(typed),
        }
        to.push(b'\t');
    }
}

pub fn build(input: &mut Input, columns: &Columns, options: &ReadOptions) -> Result<Arc<dyn Job>> {
    let asked = columns.column.as_deref().map(Column::parse).into_iter().collect::<Result<_>>()?;
    let want = Want { asked, option: "--column", usual_width: 1, usual_keys: &[0], numbers: true, ..Want::default() };
    table::lay_out(&mut input.files, &want, options)?;
    let nouns = Nouns { key: "number", value: "copy/copies", sides: None };
    let shape = Shape { keys: KeyKind::Number, partitioner: Rule::Range, nouns, ..Shape::default() };
    Ok(native(Sort, "sort", include_str!("sort.rs"), shape))
}

impl Story for Sort {
    fn tell_map(&self, _: &str, pair: Pair, _: usize) -> Option<String> {
        Some(format!("{} becomes a key, because the shuffle sorts keys.", Number::from_bytes(pair.key)))
    }

    fn tell_reduce(&self, copies: &Group, rows: u64, _: &str, offset: u64) -> Option<String> {
        let (number, own) = (Number::from_bytes(copies.key()), copies.seen() + 1);
        let [last, rank, own] = [offset + own + rows - 1, offset + own, own].map(thousands);
        let more = if rows > 1 { format!("; its copies run on to {last}") } else { String::new() };
        let pass = if offset > 0 { " Hadoop needs a counting pass to learn the offset." } else { "" };
        Some(format!("{number} gets rank {rank} = offset {} + own count {own}{more}.{pass}", thousands(offset)))
    }
}

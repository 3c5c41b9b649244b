//! Numbers in total order, with ranks. The shuffle sorts each partition, and range partitioning
//! puts the partitions themselves in order.

use std::sync::Arc;

use anyhow::Result;

use super::{Builtin, Columns, Mapped, NOTHING, native};
use crate::engine::{Arrival, Cells, Emitter, Group, Job, KeyKind, Nouns, Number, Pair, Rows, Rule, Shape, Story};
use crate::input::table::{self, Column, Row, Want};
use crate::input::{Input, Numeral, ReadOptions};
use crate::text::{glimpse, quoted, thousands};

struct Sort;

impl Builtin for Sort {
    #[inline(always)]
    fn map(&self, row: &Row, out: &mut Emitter) -> Mapped {
        if let Some(number) = Number::plain(row.key()) {
            out.emit(number, NOTHING);
        } else {
            let (number, as_typed) = (read_number(*row, out)?, row.key());
            out.emit(number, as_typed);
        }
        Ok(())
    }

    #[inline(always)]
    fn reduce(&self, copies: &Group, out: &mut Rows) -> Result<()> {
        for (nth, copy) in out.each(copies.values()) {
            let own_count = copies.seen() + nth;
            let rank = out.offset + own_count;
            out.emit((rank, AsTyped(copy)))?;
        }
        Ok(())
    }

    fn accepts(&self, row: &Row) -> bool {
        row.key_without_commas().is_ok_and(|plain| Numeral::parse(&plain).is_some())
    }
}

#[inline(never)]
fn read_number(row: Row, out: &mut Emitter) -> Result<Number, String> {
    let (typed, plain) = (row.key().bytes(), row.key_without_commas()?);
    let numeral = Numeral::parse(&plain).ok_or_else(|| match row.width() {
        1 => "is not a number".to_string(),
        _ => format!("has {} where a number should be", quoted(&glimpse(typed))),
    })?;
    let in_range = |number: &Number| numeral.decimal || numeral.whole.len() < 19 || number.whole().is_some();
    let number = Number::new(numeral)
        .filter(in_range)
        .ok_or("is out of range: whole numbers have 64 bits, and exponents stop at 2000")?;
    out.decimals |= u64::from(numeral.decimal);
    Ok(number)
}

/// A number prints as it was typed. A plain one needs no value for that.
struct AsTyped<'a>(Arrival<'a>);

impl Cells for AsTyped<'_> {
    #[inline(always)]
    fn write(&self, to: &mut Vec<u8>) {
        match self.0.value.is_empty() {
            true => Number::push_plain(self.0.key.head(), to),
            false => self.0.value.push_to(to),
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

//! Each distinct line, once. The shuffle does the work: equal lines are one key.

use std::sync::Arc;

use anyhow::Result;

use super::{Builtin, Columns, Mapped, NOTHING, native};
use crate::engine::{Combiner, Emitter, Group, Job, Nouns, Pair, Rows, Shape, Story};
use crate::input::{Input, ReadOptions, table::Row};
use crate::text::{quoted, thousands};

struct Dedup;

impl Builtin for Dedup {
    #[inline(always)]
    fn map(&self, record: &Row, out: &mut Emitter) -> Mapped {
        out.emit(record.line, NOTHING);
        Ok(())
    }

    fn reduce(&self, copies: &Group, out: &mut Rows) -> Result<()> {
        let line = copies.key();
        out.emit(line)
    }
}

fn combine(first: u64, _copy: u64) -> u64 {
    first
}

pub fn build(_: &mut Input, _: &Columns, _: &ReadOptions) -> Result<Arc<dyn Job>> {
    let nouns = Nouns { key: "line", value: "copy/copies", sides: None };
    let shape = Shape { combiner: Some(Combiner::Fold(combine)), nouns, ..Shape::default() };
    Ok(native(Dedup, "dedup", include_str!("dedup.rs"), shape))
}

impl Story for Dedup {
    fn tell_map(&self, line: &str, _: Pair, _: usize) -> Option<String> {
        Some(format!("The whole line {} is the key, so its copies will meet. The value is nothing.", quoted(line)))
    }

    fn tell_reduce(&self, copies: &Group, _: u64, line: &str, _: u64) -> Option<String> {
        Some(match copies.len() {
            1 => format!("{} arrived once, and is written once.", quoted(line)),
            n => format!("{} arrived {} times, and is written once.", quoted(line), thousands(n)),
        })
    }
}

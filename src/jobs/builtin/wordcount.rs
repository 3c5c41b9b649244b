//! How often each word occurs.

use std::sync::Arc;

use anyhow::Result;

use super::{Builtin, Columns, Definition, Mapped, native};
use crate::engine::{Combiner, Emitter, Group, Job, JobInfo, Narrator, Nouns, Pair, ReduceOutput};
use crate::input::{Input, ReadOptions, table::Row};
use crate::text::{count, preview, quoted};

pub const DEFINITION: Definition = Definition {
    name: "wordcount",
    inputs: &["input"],
    column_roles: &[],
    options: &[],
    python: include_str!("../../../samples/jobs/wordcount.py"),
    build,
};

struct WordCount;

impl Builtin for WordCount {
    fn map(&self, line: &Row, out: &mut Emitter) -> Mapped {
        for word in line.words() {
            out.emit(word, 1);
        }
        Ok(())
    }

    fn reduce(&self, counts: &Group, out: &mut ReduceOutput) -> Result<()> {
        let word = counts.key();
        out.emit((word, counts.sum()))
    }
}

fn combine(so_far: u64, count: u64) -> u64 {
    so_far + count
}

fn build(_: &mut Input, _: &Columns, _: &ReadOptions) -> Result<Arc<dyn Job>> {
    let nouns = Nouns { key: "word", value: "count" };
    let info = JobInfo { combiner: Some(Combiner::Fold(combine)), nouns, ..JobInfo::default() };
    Ok(native(WordCount, DEFINITION.name, include_str!("wordcount.rs"), info))
}

impl Narrator for WordCount {
    fn tell_map(&self, _: &str, _: Pair, pairs: usize) -> Option<String> {
        Some(format!(
            "The line has {}, and each becomes (word, 1). Nothing is added up yet.",
            count(pairs, "word")
        ))
    }

    fn tell_reduce(&self, counts: &Group, _: u64, row: &str, _: u64) -> Option<String> {
        let total: u64 = row.rsplit('\t').next()?.parse().ok()?;
        let word = quoted(&preview(counts.key()));
        let counts = count(counts.len(), "count");
        Some(format!("Adding up {counts} shows that {word} occurs {}.", count(total, "time")))
    }
}

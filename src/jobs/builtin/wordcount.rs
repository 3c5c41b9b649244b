//! How often each word occurs.

use std::sync::Arc;

use anyhow::Result;

use super::native::{self, Builtin, MapResult};
use super::{Columns, Definition};
use crate::engine::{Combiner, Emitter, Group, Job, JobInfo, Narrator, Nouns, Pair, ReduceOutput};
use crate::input::{Input, ReadOptions, table::Row};
use crate::text::{count, preview, quoted};

pub const DEFINITION: Definition = Definition {
    name: "wordcount",
    inputs: &["input"],
    column_roles: &[],
    options: &[],
    pseudocode: PSEUDOCODE,
    python: include_str!("../../../samples/jobs/wordcount.py"),
    build,
};

const PSEUDOCODE: &str = "
map(offset, line):
    for each word in line:
        emit(word, 1)

combine(word, counts):
    # Safe, because addition is associative and commutative.
    emit(word, sum of counts)

reduce(word, counts):
    emit(word, sum of counts)
";

struct WordCount;

impl Builtin for WordCount {
    fn map(&self, line: &Row, out: &mut Emitter) -> MapResult {
        for word in line.words() {
            out.emit(word, 1);
        }
        Ok(())
    }

    fn combine(&self, counts: &Group, out: &mut Emitter) {
        out.emit(counts.key(), sum(counts));
    }

    fn reduce(&self, counts: &Group, out: &mut ReduceOutput) -> Result<()> {
        let word = counts.key();
        out.emit((word, sum(counts)))
    }
}

#[inline(always)]
fn sum(counts: &Group) -> u64 {
    let number = |digits: &[u8]| digits.iter().fold(0, |n, digit| n * 10 + u64::from(digit - b'0'));
    counts.each_value().map(number).sum()
}

fn build(_: &mut Input, _: &Columns, _: &ReadOptions) -> Result<Arc<dyn Job>> {
    let nouns = Nouns { key: "word", value: "count" };
    let info =
        JobInfo { combiner: Some(Combiner::Fold(|a, b| a + b)), nouns, ..JobInfo::default() };
    Ok(native::job(WordCount, &DEFINITION, info))
}

impl Narrator for WordCount {
    fn tell_map(&self, _: &str, _: Pair, pairs: usize) -> Option<String> {
        Some(format!(
            "The line has {}. Map emits (word, 1) for each one, even for a repeat. Nothing is added up yet.",
            count(pairs, "word")
        ))
    }

    fn tell_reduce(&self, counts: &Group, _: u64, row: &str, _: u64) -> Option<String> {
        let total: u64 = row.rsplit('\t').next()?.parse().ok()?;
        let word = quoted(&preview(counts.key()));
        let counts = count(counts.len(), "count");
        Some(format!("Reduce adds up {counts}: {word} occurs {}.", count(total, "time")))
    }
}

//! Each distinct line, once. The shuffle does the work: equal lines are one key.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::native::{self, Builtin, MapResult};
use super::{Columns, Definition};
use crate::engine::{
    Combiner, Emitter, Group, Job, JobInfo, Narrator, Nothing, Nouns, Pair, ReduceOutput,
};
use crate::input::{Input, ReadOptions, RowFormat, table::Row};
use crate::text::{quoted, thousands};

pub const DEFINITION: Definition = Definition {
    name: "dedup",
    inputs: &["input"],
    column_roles: &[],
    options: &[],
    pseudocode: PSEUDOCODE,
    python: include_str!("../../../samples/jobs/dedup.py"),
    build,
};

const PSEUDOCODE: &str = "
map(offset, line):
    emit(line, ∅)

combine(line, copies):
    emit(line, ∅)

reduce(line, copies):
    emit(line)
";

struct Dedup;

impl Builtin for Dedup {
    #[inline(always)]
    fn map(&self, record: &Row, out: &mut Emitter) -> MapResult {
        out.emit(record.line, Nothing);
        Ok(())
    }

    fn combine(&self, copies: &Group, out: &mut Emitter) {
        out.emit(copies.key(), Nothing);
    }

    fn reduce(&self, copies: &Group, out: &mut ReduceOutput) -> Result<()> {
        let line = copies.key();
        out.emit(line)
    }
}

fn build(input: &mut Input, _: &Columns, _: &ReadOptions) -> Result<Arc<dyn Job>> {
    let nouns = Nouns { key: "line", value: "copy/copies" };
    let combiner = Some(Combiner::Fold(|first, _| first));
    let info = JobInfo {
        combiner,
        format: RowFormat::Lines,
        header: header(input)?,
        nouns,
        ..JobInfo::default()
    };
    Ok(native::job(Dedup, &DEFINITION, info))
}

/// The header that the files share, to be written once.
fn header(input: &Input) -> Result<Option<Vec<u8>>> {
    let with_header = input.files.iter().filter(|file| file.skips_first_line);
    let mut headers = with_header.filter_map(|file| Some((&file.name, file.lines().next()?.text)));
    let Some((first, header)) = headers.next() else { return Ok(None) };
    if let Some((other, _)) = headers.find(|(_, line)| !line.eq_ignore_ascii_case(header)) {
        bail!(
            "{first} and {other} start with different lines. Give them the same header, or leave out --header"
        );
    }
    Ok(Some(header.into()))
}

impl Narrator for Dedup {
    fn tell_map(&self, line: &str, _: Pair, _: usize) -> Option<String> {
        Some(format!(
            "The whole line {} is the key, so all its copies will meet. No value is needed: ∅ means empty.",
            quoted(line)
        ))
    }

    fn tell_reduce(&self, copies: &Group, _: u64, line: &str, _: u64) -> Option<String> {
        Some(match copies.len() {
            1 => format!("{} arrived once. Reduce writes it once.", quoted(line)),
            n => format!(
                "{} arrived {} times. Reduce writes it only once.",
                quoted(line),
                thousands(n)
            ),
        })
    }
}

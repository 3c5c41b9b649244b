//! The five classic jobs. The code pane shows the real `map` and `reduce` of each file here, so
//! their lines are short enough for a projector.

mod dedup;
mod join;
mod self_join;
mod sort;
mod wordcount;

use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::bytes::PaddedSlice;
use crate::engine::{
    Emitter, Fault, Function, Group, GroupIter, Job, JobInfo, MapTask, Narrator, ReduceOutput,
    Side, Source, Task,
};
use crate::input::table::{Reading, Row, RowReader, push_cell};
use crate::input::{File, Input, ReadOptions};
use crate::text::{clip, preview};
pub use join::JoinKind;

pub const BUILTINS: &[Definition] = &[
    wordcount::DEFINITION,
    dedup::DEFINITION,
    sort::DEFINITION,
    self_join::DEFINITION,
    join::DEFINITION,
];

pub fn find(name: &str) -> Option<&'static Definition> {
    BUILTINS.iter().find(|definition| definition.name == name)
}

/// All that the rest of mrlens knows about a built-in job before it has an input.
pub struct Definition {
    pub name: &'static str,
    /// What each of its inputs is called.
    pub inputs: &'static [&'static str],
    /// The columns that the explorer asks for, when the input does not settle them.
    pub column_roles: &'static [ColumnRole],
    /// The options about tables that it takes.
    pub options: &'static [&'static str],
    /// The same job in Python, which the explorer's editor starts from.
    pub python: &'static str,
    /// Makes the job, and settles how its tables are read.
    pub build: fn(&mut Input, &Columns, &ReadOptions) -> Result<Arc<dyn Job>>,
}

#[derive(Debug, Clone, Copy)]
pub struct ColumnRole {
    pub name: &'static str,
    /// Which input has the column.
    pub input_index: usize,
}

/// Which columns a job uses.
#[derive(Debug, Clone, Default, PartialEq, clap::Args, Serialize, Deserialize)]
#[command(next_help_heading = "Columns, by name or from 1")]
#[serde(default)]
pub struct Columns {
    /// The key column of a join's left table and of its right; for self-join, CHILD=PARENT
    #[arg(long, value_name = "COL[=COL]")]
    pub on: Option<String>,
    /// Which rows without a partner a join keeps [default: inner]
    #[arg(long, value_name = "KIND", ignore_case = true)]
    pub join: Option<JoinKind>,
    /// Start each row of a join with its key
    #[arg(long)]
    pub keep_key: bool,
    /// The column that sort reads
    #[arg(long, value_name = "COL")]
    pub column: Option<String>,
}

/// What is wrong with a record, worded to follow its text.
type Mapped = Result<(), String>;

trait Builtin: Narrator + Send + Sync + 'static {
    fn map(&self, row: &Row, out: &mut Emitter) -> Mapped;
    fn reduce(&self, group: &Group, out: &mut ReduceOutput) -> Result<()>;

    /// Whether `map` would take a row. Only asked to word a message.
    fn accepts(&self, _: &Row) -> bool {
        true
    }
}

/// Runs a built-in's functions over whole tasks.
struct Native<B> {
    info: JobInfo,
    builtin: B,
}

fn native(builtin: impl Builtin, name: &str, source: &str, info: JobInfo) -> Arc<dyn Job> {
    let openings = vec![
        (Function::Map, "fn map("),
        (Function::Combine, "fn combine("),
        (Function::Reduce, "fn reduce("),
    ];
    let source = Source { text: source.into(), openings };
    Arc::new(Native { builtin, info: JobInfo { name: name.into(), source: Some(source), ..info } })
}

/// A task reports its progress, and looks at the memory budget, after this much input.
const REPORT_BYTES: usize = 64 << 10;

impl<B: Builtin> Job for Native<B> {
    fn info(&self) -> &JobInfo {
        &self.info
    }

    fn narrator(&self) -> &dyn Narrator {
        &self.builtin
    }

    fn map(&self, map: &MapTask, out: &mut Emitter) -> Result<()> {
        let mut reader = RowReader::new(map.file);
        let mut reported = map.split.bytes.start;
        for (index, record) in map.records().enumerate() {
            out.record = index as u32;
            out.log.records = index as u64 + 1;
            if record.offset > reported + REPORT_BYTES {
                if reported == map.split.bytes.start {
                    out.expect_more(
                        (record.offset - reported) as f64 / map.split.bytes.len() as f64,
                    );
                }
                map.task
                    .run_handle
                    .advance(record.offset - std::mem::replace(&mut reported, record.offset))?;
                out.check()?;
            }
            let outcome = match reader.read(record) {
                Reading::Row(row) => self.builtin.map(&row, out),
                Reading::Bad(problem) => Err(problem),
                Reading::Title | Reading::Header | Reading::Blank | Reading::Comment => continue,
            };
            let Err(problem) = outcome else {
                out.log.accepted += 1;
                continue;
            };
            if !map.task.settings.skip_bad {
                let location = map.file.location(record.offset);
                let text = clip(&preview(record.text), 80);
                let can_be_skipped = !self.most_rows_are_bad(map.file);
                let advice = self.advice(map.file, record.offset, can_be_skipped);
                let message = format!("{location}: \"{text}\" {problem}. {advice}");
                return Err(Fault { index, message, can_be_skipped, ..Fault::default() }.into());
            }
            out.skip(index, problem);
        }
        Ok(map.task.run_handle.advance(map.split.bytes.end.saturating_sub(reported))?)
    }

    fn reduce(&self, _: &Task, mut groups: GroupIter, out: &mut ReduceOutput) -> Result<()> {
        groups.try_for_each(|group| self.builtin.reduce(&group, out))
    }
}

impl<B: Builtin> Native<B> {
    /// What to do about the bad record at `offset`.
    fn advice(&self, file: &File, offset: usize, can_be_skipped: bool) -> String {
        let header = if offset > file.start() {
            ""
        } else if file.written.is_some() {
            "If it is a header, choose the columns by name. "
        } else {
            "Pass --header if it is one. "
        };
        let cure = if !can_be_skipped {
            "Most rows of this file are bad, so it may need other options"
        } else {
            "Fix it, or pass --skip-bad to skip such records"
        };
        format!("{header}{cure}")
    }

    fn most_rows_are_bad(&self, file: &File) -> bool {
        let mut reader = RowReader::new(file);
        let mut good = 0_u64;
        let mut bad = 0_u64;
        for record in file.records(&(0..file.text.len())) {
            match reader.read(record) {
                Reading::Row(row) if self.builtin.accepts(&row) => good += 1,
                Reading::Row(_) | Reading::Bad(_) => bad += 1,
                Reading::Title | Reading::Header | Reading::Blank | Reading::Comment => {}
            }
        }
        bad > good
    }
}

/// Hadoop's NullWritable.
const NOTHING: &[u8] = &[];

/// Writes a value of a join: its side, then its cells as they will be printed.
#[inline(always)]
fn tagged<'a>(to: &mut Vec<u8>, side: Side, cells: impl IntoIterator<Item = PaddedSlice<'a>>) {
    to.push(side as u8);
    for (n, cell) in cells.into_iter().enumerate() {
        if n > 0 {
            to.push(b'\t');
        }
        push_cell(to, cell);
    }
}

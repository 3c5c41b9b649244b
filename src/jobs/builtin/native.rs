//! What a built-in job implements, and how the engine's tasks call it record by record.

use std::sync::Arc;

use anyhow::Result;

use super::Definition;
use crate::engine::{
    Emitter, Fault, Group, GroupIter, Job, JobInfo, MapTask, Narrator, ReduceOutput, Source, Task,
};
use crate::input::table::{Reading, Row, RowReader};
use crate::input::{File, Record};
use crate::text::{clip, preview};

/// A task reports its progress, and looks at the memory budget, after this much input.
const REPORT_BYTES: usize = 64 << 10;

/// The error is what is wrong with the record, worded to follow its text: "is not a number".
pub type MapResult = Result<(), String>;

/// None of these may remember anything from one call to the next.
pub trait Builtin: Narrator + Send + Sync + 'static {
    /// Whether `reduce` writes the same rows if it gets neighbouring groups as one. It is then
    /// called that way when rows are only written, which saves much if most groups have one value.
    const MAY_JOIN_GROUPS: bool = false;

    fn map(&self, row: &Row, out: &mut Emitter) -> MapResult;

    /// Runs only if the job's [`JobInfo::combiner`] is set. By default it changes nothing.
    fn combine(&self, group: &Group, out: &mut Emitter) {
        for value in group.each_value() {
            out.emit(group.key(), value);
        }
    }

    fn reduce(&self, group: &Group, out: &mut ReduceOutput) -> Result<()>;

    /// Makes the definition's pseudocode true for this run's options and tables.
    fn adapt_pseudocode(&self, pseudocode: &str) -> String {
        pseudocode.into()
    }

    /// Whether `map` would take a row. Only asked to word a message.
    fn accepts(&self, _: &Row) -> bool {
        true
    }

    /// A further sentence for the message about a row that it does not accept.
    fn advice_on_refused_row(&self) -> Option<&'static str> {
        None
    }
}

/// The job that runs `builtin`.
pub fn job(builtin: impl Builtin, definition: &Definition, info: JobInfo) -> Arc<dyn Job> {
    let source = Some(Source::pseudocode(builtin.adapt_pseudocode(definition.pseudocode)));
    let info = JobInfo { name: definition.name.into(), source, is_deterministic: true, ..info };
    Arc::new(Native { builtin, info })
}

struct Native<B> {
    info: JobInfo,
    builtin: B,
}

impl<B: Builtin> Job for Native<B> {
    fn info(&self) -> &JobInfo {
        &self.info
    }

    fn narrator(&self) -> &dyn Narrator {
        &self.builtin
    }

    fn map(&self, map: &MapTask, out: &mut Emitter) -> Result<()> {
        let split = &map.split.bytes;
        let mut reader = RowReader::new(map.file);
        let mut reported = split.start;
        for (index, record) in map.records().enumerate() {
            out.record = index as u32;
            out.log.records = index as u64 + 1;
            if record.offset > reported + REPORT_BYTES {
                map.task.run_handle.advance(record.offset - reported)?;
                reported = record.offset;
                out.check()?;
            }
            let result = if let Some(row) = reader.read_one_cell(record) {
                self.builtin.map(&row, out)
            } else {
                match reader.read(record) {
                    Reading::Row(row) => self.builtin.map(&row, out),
                    Reading::Bad(problem) => Err(problem),
                    Reading::Title | Reading::Header | Reading::Blank | Reading::Comment => {
                        continue;
                    }
                }
            };
            match result {
                Ok(()) => out.log.accepted += 1,
                Err(problem) if map.task.settings.skip_bad => out.skip(index, problem),
                Err(problem) => {
                    return Err(self.bad_record(map.file, index, record, &problem).into());
                }
            }
        }
        Ok(map.task.run_handle.advance(split.end.saturating_sub(reported))?)
    }

    fn combine(&self, _: &Task, groups: GroupIter, out: &mut Emitter) -> Result<()> {
        for group in groups {
            out.record = group.pair(0).record as u32;
            self.builtin.combine(&group, out);
        }
        Ok(())
    }

    fn reduce(&self, task: &Task, groups: GroupIter, out: &mut ReduceOutput) -> Result<()> {
        out.pairs_before_partition = task.pairs_before_partition;
        if B::MAY_JOIN_GROUPS && out.only_writes() {
            return groups.joined().map_or(Ok(()), |all| self.builtin.reduce(&all, out));
        }
        for group in groups {
            self.builtin.reduce(&group, out)?;
            out.end_group();
        }
        Ok(())
    }
}

impl<B: Builtin> Native<B> {
    #[cold]
    fn bad_record(&self, file: &File, index: usize, record: Record, problem: &str) -> Fault {
        let location = file.location(record.offset);
        let text = clip(&preview(record.text), 80);
        let can_be_skipped = !self.most_rows_are_bad(file);
        let advice = self.advice(file, record.offset, can_be_skipped);
        let mut message = format!("{location}: \"{text}\" {problem}. {advice}");
        if let Reading::Row(row) = RowReader::new(file).read(record)
            && !self.builtin.accepts(&row)
            && let Some(more) = self.builtin.advice_on_refused_row()
        {
            message += &format!(". {more}");
        }
        Fault { index, can_be_skipped, ..Fault::new(message) }
    }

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

//! Where a map or combine task puts its pairs: Hadoop's `context.write`.

use anyhow::Result;

use super::{Arena, FoldTable, FoldTables, MapKey, SortEntry, Value};
use crate::engine::{FloatFields, MapperId, Task, TaskLog};

/// All threads share the budget, so it is charged in steps.
const BUDGET_STEP: usize = 4 << 10;
/// The explorer gives the reason for this many skipped records in each task.
const MOST_REASONS: u64 = 10_000;

pub struct Emitter<'a> {
    /// The record that the next pairs come from.
    pub record: u32,
    /// The reducer for the next pairs, if the job chooses it.
    pub reducer: Option<u32>,
    /// Which fields of the keys so far hold a decimal.
    pub float_fields: FloatFields,
    pub log: TaskLog,
    task: Task<'a>,
    count: u64,
    arena: Arena,
    fold_table: Option<FoldTable>,
    charged_bytes: usize,
}

/// All that a task emitted.
pub struct Emitted {
    pub count: u64,
    /// If `is_folded`, one for each key.
    pub pairs: Arena,
    pub is_folded: bool,
    /// The pairs as they were emitted, if they are folded and provenance is on.
    pub before_fold: Option<Arena>,
    pub float_fields: FloatFields,
    pub log: TaskLog,
}

impl<'a> Emitter<'a> {
    pub(in crate::engine) fn new(task: Task<'a>, fold_table: Option<FoldTable>) -> Self {
        Self {
            record: 0,
            reducer: None,
            float_fields: FloatFields::NONE,
            log: TaskLog::default(),
            task,
            count: 0,
            arena: Arena::new(MapperId(task.number), task.provenance),
            fold_table,
            charged_bytes: 0,
        }
    }

    /// The code pane marks the function's first `emit`. [`Self::emit_from`] names another.
    #[inline(always)]
    pub fn emit(&mut self, key: impl MapKey, value: impl Value) {
        self.emit_from(0, key, value);
    }

    #[inline(always)]
    pub fn emit_from(&mut self, code_line: u32, key: impl MapKey, value: impl Value) {
        self.count += 1;
        if let Some(table) = &mut self.fold_table {
            let count = value.as_count().expect("a job whose combiner is a fold must emit counts");
            table.add(key.as_slice(), count, self.record);
            if !self.arena.has_provenance() {
                return;
            }
        }
        if let Some(reducer) = self.reducer {
            self.arena.choose_reducer(reducer);
        }
        self.arena.push(&key, &value, self.record, code_line);
    }

    /// Counts pairs that the job has written to a file itself.
    pub fn count_written_by_job(&mut self, pairs: u64) {
        self.count += pairs;
    }

    pub fn is_recorded(&self) -> bool {
        self.task.provenance.is_on()
    }

    /// Counts a bad record that `--skip-bad` leaves out. `problem` is worded to follow "it".
    pub fn skip(&mut self, record: usize, problem: String) {
        self.log.skipped += 1;
        if self.task.provenance.is_on() && self.log.skipped <= MOST_REASONS {
            self.log.reasons.insert(record, problem);
        }
    }

    /// Fails once the task should stop, or its pairs are past the budget. A job calls this often.
    #[cold]
    pub fn check(&mut self) -> Result<()> {
        let in_arena = self.arena.bytes.len() + self.arena.len() * size_of::<SortEntry>();
        let used = in_arena + self.fold_table.as_ref().map_or(0, FoldTable::bytes);
        if used > self.charged_bytes + BUDGET_STEP || self.charged_bytes == 0 {
            let more = used - self.charged_bytes;
            self.charged_bytes = used;
            self.task.budget.charge(more)?;
        }
        self.arena.prepare_room();
        Ok(self.task.check()?)
    }

    pub(in crate::engine) fn finish(mut self, spare_tables: &FoldTables) -> Emitted {
        self.arena.bytes.shrink_to_fit();
        let mut emitted = Emitted {
            count: self.count,
            pairs: self.arena,
            is_folded: self.fold_table.is_some(),
            before_fold: None,
            float_fields: self.float_fields,
            log: self.log,
        };
        if let Some(mut table) = self.fold_table {
            let folded = table.drain(Arena::new(MapperId(self.task.number), self.task.provenance));
            let as_emitted = std::mem::replace(&mut emitted.pairs, folded);
            emitted.before_fold = self.task.provenance.is_on().then_some(as_emitted);
            spare_tables.give_back(table);
        }
        emitted
    }
}

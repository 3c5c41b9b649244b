//! A run that is kept, so that any moment of it can be looked at afterwards. It never changes.

mod recorder;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

pub use recorder::record;

use crate::engine::{
    Counters, Failure, Group, Groups, Job, PairId, PairIndex, Partitioner, ReduceOutput,
    ReduceUnit, ReducerId, RowSpan, Rows, SETUP, Settings, Store, Task, TaskId, TaskLog,
};
use crate::input::{Input, Split};
use crate::limits::Budget;
use crate::run_handle::RunHandle;

pub struct Run {
    pub job: Arc<dyn Job>,
    pub input: Input,
    pub settings: Settings,
    pub splits: Vec<Split>,
    /// After a failure among the mappers, only those up to the one that failed.
    pub mappers: Vec<MapTaskRecord>,
    /// The pairs that left the mappers.
    pub sent: Store,
    before_combiner: Option<Store>,
    pub partitioner: Partitioner,
    pub reducers: Vec<ReduceTaskRecord>,
    pub counters: Counters,
    pub failure: Option<Failure>,
}

pub struct MapTaskRecord {
    /// The offset of each record.
    pub records: Vec<usize>,
    pub emitted: PairIndex,
    pub combined: Option<PairIndex>,
    pub log: TaskLog,
    pub combine_log: TaskLog,
}

#[derive(Default)]
pub struct ReduceTaskRecord {
    pub groups: Groups,
    pub pairs_before_partition: u64,
    /// The rows that the task wrote before its first group.
    setup_rows: u64,
    /// The rows up to and including each group's, and last those of the task's end.
    row_ends: Vec<u64>,
    /// The output of a job whose groups cannot be reduced again one by one.
    kept_rows: Rows,
    /// By group, the one row of each large group that has one row, since it is slow to make again.
    slow_rows: BTreeMap<usize, Rows>,
    log: TaskLog,
}

impl MapTaskRecord {
    /// The pairs that leave this mapper.
    pub fn sent(&self) -> &PairIndex {
        self.combined.as_ref().unwrap_or(&self.emitted)
    }
}

impl ReduceTaskRecord {
    pub fn log(&self) -> &TaskLog {
        &self.log
    }

    pub fn rows(&self) -> u64 {
        self.row_ends.last().copied().unwrap_or(0)
    }

    /// A group's rows within the part. One past the last group stands for the task's end.
    pub fn rows_of(&self, group: usize) -> Range<u64> {
        match group {
            SETUP => 0..self.setup_rows,
            0 => self.setup_rows..self.row_ends[0],
            _ => self.row_ends[group - 1]..self.row_ends[group],
        }
    }

    pub fn group_of_row(&self, row: u64) -> usize {
        if row < self.setup_rows { SETUP } else { self.row_ends.partition_point(|&end| end <= row) }
    }

    /// Every group that holds `key`. A job's own comparator may part equal keys, even neighbours.
    pub fn groups_with(&self, sent: &Store, key: &[u8]) -> Vec<usize> {
        let mut found = self.groups.find_all(sent, key);
        let later = found.last().map_or(0..0, |last| last + 1..self.groups.len());
        found.extend(later.take_while(|&index| self.groups.get(sent, index).key() == key));
        found
    }
}

impl Run {
    /// The pairs as map emitted them, before any combiner.
    pub fn emitted(&self) -> &Store {
        self.before_combiner.as_ref().unwrap_or(&self.sent)
    }

    pub fn is_combined(&self) -> bool {
        self.before_combiner.is_some()
    }

    pub fn group(&self, reducer: usize, index: usize) -> Group<'_> {
        self.reducers[reducer].groups.get(&self.sent, index)
    }

    /// The reducer that a sent pair goes to.
    pub fn reducer_of(&self, id: PairId) -> usize {
        self.partitioner.reducer_of_id(id, &self.sent).0
    }

    /// A row of output without its line end, and the line of code that made it.
    pub fn row(&self, part: usize, row: u64) -> (Vec<u8>, u32) {
        if self.job.info().map_only {
            let pair = self.sent.pair(self.mappers[part].emitted.id(row as usize));
            return (self.job.line(pair), pair.code_line);
        }
        let reducer = &self.reducers[part];
        let owned = |rows: &Rows, n: usize| rows.kept(n).map(|(text, line)| (text.to_vec(), line));
        if let Some(kept) = owned(&reducer.kept_rows, row as usize) {
            return kept;
        }
        let group = reducer.group_of_row(row);
        let within = row - reducer.rows_of(group).start;
        let made = match reducer.slow_rows.get(&group) {
            Some(rows) => owned(rows, 0),
            None => owned(&self.reduce_again(part, group, within..within + 1), 0),
        };
        made.unwrap_or_default()
    }

    /// The loops that made a group's rows. With none, each row may depend on the whole group.
    pub fn row_spans(&self, reducer: usize, group: usize) -> Vec<RowSpan> {
        if self.job.info().capabilities.reduce != ReduceUnit::Group {
            return Vec::new();
        }
        match self.reducers[reducer].slow_rows.get(&group) {
            Some(rows) => rows.spans.clone(),
            None => self.reduce_again(reducer, group, 0..0).spans,
        }
    }

    fn keep_slow_rows(&mut self) {
        if self.job.info().capabilities.reduce != ReduceUnit::Group {
            return;
        }
        for number in 0..self.reducers.len() {
            let reducer = &self.reducers[number];
            let is_slow = |&group: &usize| {
                let rows = reducer.rows_of(group);
                reducer.groups.range(group).len() >= Groups::LARGE && rows.end - rows.start == 1
            };
            let groups = (0..reducer.groups.len()).into_par_iter().filter(is_slow);
            let rows =
                groups.map(|group| (group, self.reduce_again(number, group, 0..1))).collect();
            self.reducers[number].slow_rows = rows;
        }
    }

    fn reduce_again(&self, reducer: usize, group: usize, wanted: Range<u64>) -> Rows {
        let run_handle = RunHandle::default();
        let budget = Budget::new(Some(u64::MAX));
        let id = TaskId::reduce(ReducerId(reducer));
        let mut task = Task::new(id, &self.settings, &run_handle, &budget);
        task.pairs_before_partition = self.reducers[reducer].pairs_before_partition;
        let mut output = ReduceOutput::keeping(wanted);
        // Such a reducer fails only when its rows cannot be written, and these go nowhere.
        self.job.reduce(&task, self.group(reducer, group).alone(), &mut output).ok();
        output.rows
    }
}

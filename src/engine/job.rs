//! What the engine asks of a job.

use anyhow::{Result, bail};

use super::{
    Counters, Emitter, GroupIter, JoinInfo, KeyKind, MapTask, Narrator, Nouns, Pair,
    PartitionStrategy, ReduceOutput, Source, Task,
};
use crate::input::{RowFormat, Written};
use crate::run_handle::RunHandle;

/// The engine hands a job whole tasks, so a job may run each one in a child process.
pub trait Job: Send + Sync {
    fn info(&self) -> &JobInfo;

    fn map(&self, task: &MapTask, out: &mut Emitter) -> Result<()>;

    /// With [`JobInfo::ranks_keys`], gets every pair once the mappers have ended.
    fn learn_key_order(&self, _: &mut dyn Iterator<Item = Pair>, _: &RunHandle) -> Result<()> {
        Ok(())
    }

    /// After that, the bytes that sort a pair's key in its place.
    fn ranked_key(&self, pair: Pair) -> Vec<u8> {
        pair.key.into()
    }

    /// Gets the groups that one mapper holds for one reducer.
    fn combine(&self, _task: &Task, _groups: GroupIter, _out: &mut Emitter) -> Result<()> {
        bail!("{} has no combiner", self.info().name)
    }

    fn reduce(&self, task: &Task, groups: GroupIter, out: &mut ReduceOutput) -> Result<()>;

    /// With [`JobInfo::has_grouping_comparator`], neighbouring keys that agree on this share one reduce call.
    fn grouping_key<'a>(&self, pair: Pair<'a>) -> &'a [u8] {
        pair.key
    }

    /// A pair as a line of text, without its line end. A map-only job's output is made of these.
    fn line(&self, pair: Pair) -> Vec<u8> {
        [pair.key, pair.value].join(&b'\t')
    }

    /// Bytes that sort as the value does, for [`super::ValueOrder::Sorted`].
    fn value_sort_key(&self, value: &[u8]) -> Vec<u8> {
        value.to_vec()
    }

    /// The bytes of a value's text. Only a recorded run asks.
    fn value_size(&self, value: &[u8]) -> usize {
        value.len()
    }

    /// Whether its tasks are told [`Task::input_lines`], which takes a pass over the input.
    fn needs_line_count(&self) -> bool {
        false
    }

    fn narrator(&self) -> &dyn Narrator;
}

/// The facts about a job that do not need it to run.
#[derive(Clone, Default)]
pub struct JobInfo {
    pub name: String,
    /// What sets this run of the job apart from the usual, such as `left join`.
    pub variant: Option<String>,
    pub keys: KeyKind,
    /// Whether a key's bytes sort in the right order only after the job has compared all keys.
    pub ranks_keys: bool,
    /// The partitioner that is used unless the user picks another.
    pub partitioner: PartitionStrategy,
    /// Whether its own partitioner is Hadoop's KeyFieldBasedPartitioner, and so no code of the user's.
    pub partitions_by_key_fields: bool,
    pub combiner: Option<Combiner>,
    pub map_only: bool,
    /// Whether two attempts of a mapper are sure to give the same pairs.
    pub is_deterministic: bool,
    pub has_grouping_comparator: bool,
    pub capabilities: Capabilities,
    pub join: Option<JoinInfo>,
    pub format: RowFormat,
    /// The first line of part 0.
    pub header: Option<Vec<u8>>,
    /// What to tell a user whose input gave no rows.
    pub when_empty: Option<String>,
    /// What users should know before they trust a run, such as a property that does nothing.
    pub notices: Vec<String>,
    /// Why its rows may change with the number of reducers, as whole sentences.
    pub advice_on_reducers: Option<String>,
    pub source: Option<Source>,
    pub side_files: Vec<SideFilePreview>,
    pub nouns: Nouns,
}

/// A file that every task is given, as the explorer shows it.
#[derive(Clone)]
pub struct SideFilePreview {
    pub name: String,
    /// `None` for a folder or a pipe.
    pub bytes: Option<u64>,
    /// As much of it as a screen can show.
    pub start: Vec<u8>,
}

#[derive(Clone, Copy)]
pub enum Combiner {
    /// [`Job::combine`] runs on each mapper's sorted output.
    Sorted,
    /// The values are counts above 0, or all [`super::Nothing`], and
    /// [`Job::combine`] only applies this function to them. So the first
    /// pass can run in a hash table as the pairs are emitted, which is much faster.
    Fold(fn(u64, u64) -> u64),
}

/// What a kind of job can do. Nothing outside `src/jobs/` needs to know which kind it is.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Capabilities {
    pub reduce: ReduceUnit,
    pub lineage: Granularity,
    pub hooks: Hooks,
    pub api: HadoopApi,
}

/// The least that can be reduced alone.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum ReduceUnit {
    /// No state is kept between groups, so any group can be reduced on any thread, at any time.
    #[default]
    Group,
    /// A program may remember earlier groups, so it gets its whole partition, in order.
    Partition,
}

/// How exactly the job can say where a pair or a row came from.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Granularity {
    /// Each pair has its record, and each row its group.
    #[default]
    Record,
    /// Only a whole task's input and output can be seen, unless its log has a [`super::LineLog`].
    Task,
}

/// The job's own names for the code that runs at a task's start and end: Hadoop's `setup` and `cleanup`.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Hooks {
    pub map_setup: Option<&'static str>,
    pub map_cleanup: Option<&'static str>,
    pub reduce_setup: Option<&'static str>,
    pub reduce_cleanup: Option<&'static str>,
}

/// In place of a record's or a group's number: the task's setup, which comes before them all.
/// Its cleanup has the number after the last record or group.
pub const SETUP: usize = u32::MAX as usize;

/// A number that sorts as a task meets its setup, its records or groups, and its cleanup.
pub fn order_in_task(item: usize) -> usize {
    if item == SETUP { 0 } else { item + 1 }
}

/// Hadoop has two APIs, which name their part files differently. Streaming uses the old one.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum HadoopApi {
    Old,
    #[default]
    New,
}

impl JobInfo {
    /// Whether reducers could read different pairs from two attempts of one mapper.
    pub fn retry_may_matter(&self) -> bool {
        !self.is_deterministic && !self.map_only
    }

    /// What the next round needs to know to read this job's output.
    pub fn written(&self) -> Written {
        Written { format: self.format, header: self.header.is_some() }
    }

    pub fn empty_notice(&self, counters: &Counters) -> Option<&str> {
        self.when_empty
            .as_deref()
            .filter(|_| counters.reduce_input > 0 && counters.reduce_output == 0)
    }

    /// Streaming uses Hadoop's old API, which names its files differently.
    pub fn part_name(&self, part: usize) -> String {
        match (self.capabilities.api, self.map_only) {
            (HadoopApi::Old, _) => format!("part-{part:05}"),
            (_, true) => format!("part-m-{part:05}"),
            (_, false) => format!("part-r-{part:05}"),
        }
    }
}

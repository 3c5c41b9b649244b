//! One task: who it is, what it is told, and what it reports besides its results.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use serde::Serialize;
use tempfile::TempPath;

use super::{LineLog, PartitionStrategy, Provenance, Settings, Variables};
use crate::input::{File, Records, Split};
use crate::limits::Budget;
use crate::run_handle::{Cancelled, RunHandle};

/// A map task's number, from 0. It is also the number of its split.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct MapperId(pub usize);

/// A reduce task's number, from 0. It is also the number of its partition and of its part file.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct ReducerId(pub usize);

impl fmt::Display for MapperId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for ReducerId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Which of the job's functions a task calls.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Stage {
    Map,
    Combine,
    Reduce,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TaskId {
    pub stage: Stage,
    pub number: usize,
}

impl TaskId {
    pub fn map(mapper: MapperId) -> Self {
        Self { stage: Stage::Map, number: mapper.0 }
    }

    pub fn combine(mapper: MapperId) -> Self {
        Self { stage: Stage::Combine, number: mapper.0 }
    }

    pub fn reduce(reducer: ReducerId) -> Self {
        Self { stage: Stage::Reduce, number: reducer.0 }
    }
}

/// What a running task is told: Hadoop's task context.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    /// The number of its mapper or reducer.
    pub number: usize,
    pub mappers: usize,
    /// For a reducer, the pairs in earlier partitions. On Hadoop, knowing this takes a counting pass.
    pub pairs_before_partition: u64,
    /// The lines of the whole input, if the job needs that count.
    pub input_lines: usize,
    pub provenance: Provenance,
    pub settings: &'a Settings,
    pub run_handle: &'a RunHandle,
    pub budget: &'a Budget,
    pub(super) earlier: Option<EarlierTasks<'a>>,
}

/// The tasks that were started before one. If any of them fails, that one is needless.
#[derive(Clone, Copy)]
pub(super) struct EarlierTasks<'a> {
    pub count: usize,
    pub first_failed: &'a AtomicUsize,
}

impl<'a> Task<'a> {
    pub fn new(
        id: TaskId,
        settings: &'a Settings,
        run_handle: &'a RunHandle,
        budget: &'a Budget,
    ) -> Self {
        Self {
            number: id.number,
            mappers: 0,
            pairs_before_partition: 0,
            input_lines: 0,
            provenance: Provenance::Off,
            settings,
            run_handle,
            budget,
            earlier: None,
        }
    }

    /// Fails once the task should stop. A job calls this often.
    pub fn check(&self) -> Result<(), Cancelled> {
        if self.earlier.is_some_and(|earlier| earlier.first_failed.load(Relaxed) < earlier.count) {
            return Err(Cancelled);
        }
        self.run_handle.check()
    }

    /// Whether the job must say where each pair goes. With one reducer, Hadoop never asks.
    pub fn uses_own_partitioner(&self) -> bool {
        self.settings.partitioner == PartitionStrategy::Own && self.settings.reducers > 1
    }
}

pub struct MapTask<'a> {
    pub task: Task<'a>,
    pub file: &'a File,
    pub split: &'a Split,
}

impl<'a> MapTask<'a> {
    pub fn records(&self) -> Records<'a> {
        self.file.records(&self.split.bytes)
    }
}

/// What a task reports besides its results.
#[derive(Debug, Default, Clone)]
pub struct TaskLog {
    pub records: u64,
    /// The bad records that were skipped.
    pub skipped: u64,
    /// The rows that were read well. Titles, headers and blank lines are neither.
    pub accepted: u64,
    /// Why records were skipped, if provenance is on.
    pub reasons: BTreeMap<usize, String>,
    /// Text that the job printed, under the record or group that it was working on.
    pub prints: BTreeMap<usize, String>,
    /// The lines that a program wrote, if provenance is on and only whole tasks can be seen.
    pub stdout: Vec<Vec<u8>>,
    /// What was seen of a program that could be watched line by line, if provenance is on.
    pub lines: Option<LineLog>,
    /// Why a program could not be watched, as a clause.
    pub why_whole: Option<String>,
    /// What the job's code remembered, if provenance is on.
    pub variables: Variables,
    /// The job's own counters.
    pub counters: BTreeMap<String, i64>,
    /// Advice about something that is legal but seldom meant.
    pub hint: Option<String>,
    pub files: Vec<TaskFile>,
}

impl TaskLog {
    pub fn count(&mut self, amounts: impl IntoIterator<Item = (String, i64)>) {
        super::counters::add_amounts(&mut self.counters, amounts);
    }

    /// Adds the log of a later pass of the combiner.
    pub(super) fn append(&mut self, later: Self) {
        for (index, text) in later.prints {
            *self.prints.entry(index).or_default() += &text;
        }
        self.stdout = later.stdout;
        self.files.extend(later.files);
    }
}

/// A file that a task made or changed in its working folder. It is kept as long as this is.
#[derive(Debug, Clone)]
pub struct TaskFile {
    /// Its path within the working folder.
    pub name: PathBuf,
    pub bytes: u64,
    /// As much of it as a screen can show.
    pub start: Vec<u8>,
    kept: Arc<TempPath>,
}

impl TaskFile {
    const SHOWN_BYTES: u64 = 4 << 10;

    pub fn new(name: PathBuf, kept: TempPath) -> io::Result<Self> {
        let mut start = Vec::new();
        std::fs::File::open(&kept)?.take(Self::SHOWN_BYTES).read_to_end(&mut start)?;
        Ok(Self { name, bytes: kept.metadata()?.len(), start, kept: Arc::new(kept) })
    }

    /// Where it can be read.
    pub fn path(&self) -> &Path {
        &self.kept
    }
}

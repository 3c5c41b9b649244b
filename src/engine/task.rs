//! One task: what it is told, what it reports, and how it fails.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::Result;
use rayon::prelude::*;
use tempfile::TempPath;

use super::{Execution, Settings};
use crate::input::{File, Records, Split};
use crate::limits::Budget;
use crate::run_handle::{Cancelled, RunHandle};

const SHOWN_FILE_BYTES: u64 = 4 << 10;

#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub number: usize,
    pub mappers: usize,
    /// For a reducer, the pairs in earlier partitions.
    pub before: u64,
    /// Whether anyone will look at the details.
    pub keep: bool,
    pub settings: &'a Settings,
    pub run_handle: &'a RunHandle,
    pub budget: &'a Budget,
    pub(super) first_failed: &'a AtomicUsize,
}

pub struct MapTask<'a> {
    pub task: Task<'a>,
    pub file: &'a File,
    pub split: &'a Split,
}

/// What a task reports besides its results.
#[derive(Debug, Default, Clone)]
pub struct TaskLog {
    pub records: u64,
    /// Bad records that were skipped, and rows that were read well.
    pub skipped: u64,
    pub accepted: u64,
    /// Why records were skipped, when details are kept.
    pub reasons: BTreeMap<usize, String>,
    /// Text that the job printed, under the record or group that it was working on.
    pub prints: BTreeMap<usize, String>,
    /// A Streaming program's own output, when details are kept.
    pub stdout: Vec<Vec<u8>>,
    pub counters: BTreeMap<String, i64>,
    /// Advice about something that is legal but seldom meant.
    pub hint: Option<String>,
    pub files: Vec<TaskFile>,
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
    pub fn new(name: PathBuf, kept: TempPath) -> std::io::Result<Self> {
        let mut start = Vec::new();
        std::fs::File::open(&kept)?.take(SHOWN_FILE_BYTES).read_to_end(&mut start)?;
        Ok(Self { name, bytes: kept.metadata()?.len(), start, kept: Arc::new(kept) })
    }

    /// Where it can be read.
    pub fn path(&self) -> &Path {
        &self.kept
    }
}

/// A job's own error, at a place that the explorer can show.
#[derive(Debug, Clone, Default, thiserror::Error)]
#[error("{message}{}{detail}", if detail.is_empty() { "" } else { "\n" })]
pub struct Fault {
    /// The record or group that was being worked on.
    pub index: usize,
    pub code_line: Option<u32>,
    pub message: String,
    pub detail: String,
    pub in_partitioner: bool,
    /// Whether this is a bad record among good ones, which `--skip-bad` would leave out.
    pub can_be_skipped: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Stage {
    Map,
    Combine,
    Reduce,
}

#[derive(Debug, Clone)]
pub struct Failure {
    pub stage: Stage,
    pub task: usize,
    pub fault: Fault,
}

impl Fault {
    pub fn new(message: String) -> Self {
        Self { message, ..Self::default() }
    }
}

impl TaskLog {
    pub fn count(&mut self, amounts: impl IntoIterator<Item = (String, i64)>) {
        add_counts(&mut self.counters, amounts);
    }
}

pub(super) fn add_counts(
    totals: &mut BTreeMap<String, i64>,
    amounts: impl IntoIterator<Item = (String, i64)>,
) {
    for (name, amount) in amounts {
        let total = totals.entry(name).or_default();
        *total = total.wrapping_add(amount);
    }
}

impl Task<'_> {
    /// Fails once the run is cancelled, or an earlier task's failure has made this one needless.
    pub fn check(&self) -> Result<(), Cancelled> {
        if self.first_failed.load(Relaxed) < self.number {
            Err(Cancelled)
        } else {
            self.run_handle.check()
        }
    }

    /// Whether the job's own partitioner has to place each pair. With one reducer, Hadoop never asks.
    pub fn uses_own_partitioner(&self) -> bool {
        self.settings.partitioner == super::PartitionStrategy::Own && self.settings.reducers > 1
    }
}

impl<'a> MapTask<'a> {
    pub fn records(&self) -> Records<'a> {
        self.file.records(&self.split.bytes)
    }
}

impl Execution<'_> {
    /// Runs one task per item, in parallel. When tasks fail, the results end with those of the
    /// lowest-numbered one, whichever thread got there first.
    pub(super) fn run_tasks<I: Send, T: Send>(
        &self,
        stage: Stage,
        mappers: usize,
        items: Vec<I>,
        work: impl Fn(Task, I) -> (T, Result<()>) + Sync,
    ) -> Result<(Vec<T>, Option<Failure>)> {
        let first_failed = AtomicUsize::new(usize::MAX);
        let run = |(number, item)| {
            let task = self.task(number, mappers, &first_failed);
            task.check().ok()?;
            let (result, outcome) = work(task, item);
            if outcome.is_err() {
                first_failed.fetch_min(number, Relaxed);
            }
            Some((result, outcome))
        };
        let finished: Vec<_> = items.into_par_iter().with_max_len(1).enumerate().map(run).collect();
        self.run_handle.check()?;
        let mut results = Vec::new();
        for (task, (result, outcome)) in finished.into_iter().flatten().enumerate() {
            results.push(result);
            if let Err(error) = outcome {
                return Ok((results, Some(Failure { stage, task, fault: error.downcast()? })));
            }
        }
        Ok((results, None))
    }

    pub(super) fn task<'a>(
        &'a self,
        number: usize,
        mappers: usize,
        first_failed: &'a AtomicUsize,
    ) -> Task<'a> {
        let Self { keep, settings, run_handle, budget, .. } = self;
        Task { number, mappers, before: 0, keep: *keep, settings, run_handle, budget, first_failed }
    }
}

/// A map task's number, from 0. It is also the number of its split.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
pub struct MapperId(pub usize);

/// A reduce task's number, from 0. It is also the number of its partition and of its part file.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
pub struct ReducerId(pub usize);

impl std::fmt::Display for MapperId {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl std::fmt::Display for ReducerId {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

//! One job on one input, with its settings: what every phase needs to know.

use std::cmp::Reverse;
use std::sync::Arc;

use anyhow::Result;

use super::store::FoldTables;
use super::{HadoopApi, Job, PartitionStrategy, Task, TaskId, ValueOrder};
use crate::input::{File, Input, Split, SplitSize};
use crate::limits::Budget;
use crate::run_handle::RunHandle;

#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    pub reducers: usize,
    pub split_size: SplitSize,
    /// How often the job's combiner runs on each mapper's output. Hadoop promises no number.
    pub combiner_passes: usize,
    pub partitioner: PartitionStrategy,
    pub value_order: ValueOrder,
    pub skip_bad: bool,
    /// Stands for what differs between two runs on a cluster, such as Python's hash seed.
    pub attempt: u32,
    /// Whether every mapper runs twice, and the odd reducers read its second attempt.
    pub retry: bool,
}

/// Whether to keep where everything came from: each pair's record and line of code, and the pairs
/// as they were before the combiner. The explorer needs that. It changes no result.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Provenance {
    Off,
    On,
}

impl Provenance {
    pub fn is_on(self) -> bool {
        self == Self::On
    }
}

pub struct Execution<'a> {
    pub job: Arc<dyn Job>,
    pub input: Input,
    /// One for each mapper.
    pub splits: Vec<Split>,
    pub settings: Settings,
    pub provenance: Provenance,
    pub run_handle: &'a RunHandle,
    pub(super) budget: &'a Budget,
    pub(super) fold_tables: FoldTables,
    input_lines: usize,
}

impl<'a> Execution<'a> {
    pub fn new(
        job: Arc<dyn Job>,
        input: Input,
        settings: Settings,
        run_handle: &'a RunHandle,
        budget: &'a Budget,
    ) -> Result<Self> {
        budget.charge(input.bytes())?;
        let mut splits = input.splits(settings.split_size)?;
        if job.info().map_only && job.info().capabilities.api == HadoopApi::Old {
            // Hadoop numbers its maps longest first, and here that names the part files.
            splits.sort_by_key(|split| Reverse(split.bytes.len()));
        }
        let provenance = Provenance::Off;
        let fold_tables = FoldTables::default();
        let mut input_lines = 0;
        if job.needs_line_count() {
            input_lines = input.files.iter().map(File::line_count).sum();
        }
        Ok(Self {
            job,
            input,
            splits,
            settings,
            provenance,
            run_handle,
            budget,
            fold_tables,
            input_lines,
        })
    }

    /// A task of this job that runs alone, and so is stopped by no other's failure.
    pub fn task(&self, id: TaskId) -> Task<'_> {
        Task {
            mappers: self.splits.len(),
            input_lines: self.input_lines,
            provenance: self.provenance,
            ..Task::new(id, &self.settings, self.run_handle, self.budget)
        }
    }
}

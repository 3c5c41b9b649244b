//! MapReduce as Hadoop does it, in memory.
//!
//! 1. The input is cut into splits, and a **map** task turns each split's records into pairs.
//! 2. A **combiner** may fold each mapper's pairs by key, so that fewer have to travel.
//! 3. The **partitioner** picks a reducer for every key.
//! 4. The **shuffle** sorts each reducer's pairs by key, which brings equal keys together.
//! 5. **Reduce** turns each group of equal keys into rows of that reducer's part file.
//!
//! Tasks run in parallel, but they are numbered by their place in the input and the sort is
//! stable, so no result depends on the number of threads.
//!
//! [`Execution::stream`] writes the rows and keeps nothing. [`Execution::record`] takes the same
//! steps and keeps a [`Run`] to look back on. The engine never prints.

mod arena;
mod boundaries;
mod combine;
mod counters;
mod emit;
mod fold;
mod groups;
mod job;
mod key;
mod map;
mod merge;
mod number;
mod outbox;
mod pairs;
mod partition;
mod record;
mod reduce;
mod rows;
mod shuffle;
mod sort;
mod task;
mod turns;

use std::sync::Arc;

use anyhow::Result;

pub use counters::Counters;
pub use emit::{Emitter, MapKey, Value};
pub use groups::{Group, GroupIter, Groups, KeyValue, Side, ValueOrder, Values};
pub use job::{
    Capabilities, Combiner, Function, Granularity, HadoopApi, Hooks, Job, JobInfo, JoinInfo,
    Narrator, Nouns, ReduceUnit, Source,
};
pub use key::{Key, KeyKind, java_hash, partition_of};
pub use number::Number;
pub use pairs::{Pair, PairId, Store};
pub use partition::{PartitionStrategy, Partitioner};
pub use record::{MapTaskRecord, PairIndex, ReduceTaskRecord, Run};
pub use reduce::Summary;
pub use rows::{Cell, Cells, ReduceOutput, RowPattern, RowSpan};
pub use task::{Failure, Fault, MapTask, MapperId, ReducerId, Stage, Task, TaskFile, TaskLog};

use crate::input::{Input, SplitSize};
use crate::limits::Budget;
use crate::run_handle::RunHandle;

#[derive(Debug, Clone)]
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
}

/// One job on one input.
pub struct Execution<'a> {
    job: Arc<dyn Job>,
    input: Input,
    settings: Settings,
    run_handle: &'a RunHandle,
    budget: &'a Budget,
    /// Whether to keep what the views need.
    keep: bool,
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
        Ok(Self { job, input, settings, run_handle, budget, keep: false })
    }
}

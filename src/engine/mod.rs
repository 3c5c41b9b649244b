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
mod digits;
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
pub use emit::{Emitted, Emitter, Value};
pub use groups::{Arrival, Batch, Group, Groups, Side, ValueOrder, Values};
pub use job::{Combiner, Job, Nouns, Shape, Source, Story, Tasks};
pub use key::{Key, KeyKind, java_hash};
pub use number::Number;
pub use pairs::{Pair, Place, Store};
pub use partition::{Partitioner, Rule};
pub use record::{Listing, Mapper, Reducer, Run};
pub use reduce::Summary;
pub use rows::{Basis, Block, Cell, Cells, Rows};
pub use task::{Failure, Fault, Log, MapTask, Stage, Task, TaskFile};

use crate::control::Control;
use crate::input::{Input, SplitSize};
use crate::limits::Budget;

#[derive(Debug, Clone)]
pub struct Settings {
    pub reducers: usize,
    pub split_size: SplitSize,
    /// How often the job's combiner runs on each mapper's output. Hadoop promises no number.
    pub combiner_passes: usize,
    pub partitioner: Rule,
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
    control: &'a Control,
    budget: &'a Budget,
    /// Whether to keep what the views need.
    keep: bool,
}

impl<'a> Execution<'a> {
    pub fn new(
        job: Arc<dyn Job>,
        input: Input,
        settings: Settings,
        control: &'a Control,
        budget: &'a Budget,
    ) -> Result<Self> {
        budget.charge(input.bytes())?;
        Ok(Self { job, input, settings, control, budget, keep: false })
    }
}

//! MapReduce as Hadoop does it, in memory. This page follows one word count through every phase.
//!
//! # The idea
//!
//! A job is two functions. **Map** turns one record of the input into any number of pairs, each a
//! key and a value. **Reduce** turns one key, with all the values that it was paired with, into
//! rows of output. Everything between the two is the framework's work, and is the same for every
//! job. Its purpose is that equal keys meet, wherever their pairs were made.
//!
//! ```text
//!  split           map                  partition, shuffle         reduce
//!  "the owl"  ->  (the,1) (owl,1)  --+-->  fox: 1    the: 1 1  ->  fox 1, the 2   part-r-00000
//!  "the fox"  ->  (the,1) (fox,1)  --+-->  owl: 1              ->  owl 1          part-r-00001
//! ```
//!
//! 1. The input is cut into **splits**, and one map task reads each: [`map`].
//! 2. The **partitioner** gives each key to one of R reducers, by default `hash(key) mod R`. It
//!    looks at nothing but the key, so mappers that know nothing of each other agree on where
//!    `the` goes: [`partition`].
//! 3. A **combiner**, if the job has one, reduces each mapper's own pairs early, so that fewer
//!    have to travel. `(the,1) (the,1)` leaves its mapper as `(the,2)`: [`combine`].
//! 4. In the **shuffle**, each reducer fetches its partition from every mapper and puts it in key
//!    order. That makes equal keys neighbours, and so forms the **groups**: [`shuffle`].
//! 5. Each reduce task calls **reduce** once for each group, and writes one part file: [`reduce`].
//!
//! [`pipeline`] calls these five in order, for the command line and the explorer alike.
//!
//! # The whole of it, on one thread
//!
//! This is all that MapReduce computes. The rest of this folder adds speed, other kinds of job,
//! and a record of what happened.
//!
//! ```
//! use mrlens::engine::{partition_of, text_hash};
//!
//! fn map(line: &str) -> Vec<(&str, u64)> {
//!     line.split(' ').map(|word| (word, 1)).collect()
//! }
//!
//! fn reduce(word: &str, counts: &[u64]) -> String {
//!     format!("{word} {}", counts.iter().sum::<u64>())
//! }
//!
//! let splits = [["the owl"], ["the fox"]];
//! let reducers = 2;
//!
//! // Map each record, and give each pair to the reducer of its key.
//! let mut partitions = vec![Vec::new(); reducers];
//! for split in splits {
//!     for (key, value) in split.into_iter().flat_map(map) {
//!         partitions[partition_of(text_hash(key.as_bytes()), reducers)].push((key, value));
//!     }
//! }
//!
//! // Sort each partition by key, and reduce each group of equal keys.
//! let mut parts = Vec::new();
//! for mut pairs in partitions {
//!     pairs.sort_by_key(|&(key, _)| key);
//!     let mut rows = Vec::new();
//!     for group in pairs.chunk_by(|a, b| a.0 == b.0) {
//!         let values: Vec<u64> = group.iter().map(|&(_, value)| value).collect();
//!         rows.push(reduce(group[0].0, &values));
//!     }
//!     parts.push(rows);
//! }
//!
//! assert_eq!(parts, [vec!["fox 1", "the 2"], vec!["owl 1"]]);
//! ```
//!
//! `tests/phases/` has more tiny jobs, with what each phase makes of them.
//!
//! # Where the fast path differs from the screen
//!
//! The explorer shows Hadoop's shuffle: each mapper sorts its output into one **run** for each
//! reducer, and the reducer **merges** its runs. Hadoop works that way because the pairs are on
//! disk. Here they are in memory, and it is faster to cut each partition into **buckets** of
//! neighbouring keys, send the pairs there unsorted, and sort each bucket in the processor's
//! cache. Both ways give the same groups in the same order. The runs on the screen are each
//! mapper's real pairs, sorted once more for the purpose.
//!
//! A merge and a sort differ only if a run is out of order, which a faulty combiner can cause.
//! Then the engine does merge, as Hadoop would: see `merge.rs`.
//!
//! A built-in job's combiner may also run in a hash table as the pairs are emitted, where Hadoop
//! would sort them first. The pairs that leave the mapper are the same.
//!
//! # Where this differs from Hadoop
//!
//! - Nothing is spilled to disk, so the combiner runs as often as [`Settings`] says, and not once
//!   for each spill.
//! - Hadoop promises no order of the values in a group. Here they come in input order, unless
//!   [`ValueOrder`] says otherwise, so no result depends on the number of threads.
//! - Range boundaries are chosen from the mappers' keys. Hadoop samples the input beforehand.
//! - A task that fails is not tried again, and ends the job. Mappers run twice only if
//!   [`Settings::retry`] says so.
//!
//! # The other files
//!
//! `job.rs` is what a job must provide, `task.rs` what a task is told and reports, and `key/` how
//! keys sort and hash. `store/` is how all this is made fast, and a reader may skip it. The engine
//! never prints.

pub mod combine;
pub mod map;
pub mod partition;
pub mod pipeline;
pub mod reduce;
pub mod shuffle;

mod boundaries;
mod counters;
mod execution;
mod failure;
mod job;
mod join;
mod key;
mod line_log;
mod merge;
mod narrator;
mod output;
mod scheduler;
mod source;
mod store;
mod task;
mod value_order;
mod variables;

pub use boundaries::best_cuts;
pub use counters::Counters;
pub use execution::{Execution, Provenance, Settings};
pub use failure::{Failure, Fault};
pub use job::{
    Capabilities, Combiner, Granularity, HadoopApi, Hooks, Job, JobInfo, ReduceUnit, SETUP,
    SideFilePreview, order_in_task,
};
pub use join::{JoinInfo, Side};
pub use key::{
    FloatFields, Key, KeyKind, Number, java_hash, partition_of, push_field, tagged, text_hash,
    typed,
};
pub use line_log::{LineLog, Remembers, WrittenRow};
pub use narrator::{Narrator, Nouns};
pub use output::{Output, PartWriter};
pub use partition::{AllKeys, PartitionStrategy, Partitioner};
pub use pipeline::Summary;
pub use source::{Function, FunctionLines, Language, Source, SourceFile, SourceLine};
pub use store::{
    Bucket, Cell, Cells, Emitter, Group, GroupIter, Groups, KeyValue, MapKey, Nothing, Pair,
    PairId, PairIndex, ReduceOutput, RowPattern, RowSpan, Rows, Store, Value, Values,
};
pub use task::{MapTask, MapperId, ReducerId, Stage, Task, TaskFile, TaskId, TaskLog};
pub use value_order::ValueOrder;
pub use variables::{Variable, Variables};

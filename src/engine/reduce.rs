//! The reduce phase.
//!
//! Hadoop starts one reduce task for each partition, even an empty one. A task calls the job's
//! `reduce` once for each of its groups, in key order, and what that writes is its part file.
//!
//! Here the unit of work is a bucket: a whole partition or, for a job that keeps no state between
//! groups, a stretch of one. That keeps all cores busy even when there is one reducer. Buckets
//! are written in order, and a bucket's number in that order is its turn.

use anyhow::Result;
use rayon::prelude::*;

use super::scheduler::{Attempt, run_tasks};
use super::shuffle::Partitions;
use super::{
    Bucket, Counters, Execution, Failure, Groups, Output, ReducerId, Rows, Task, TaskId, TaskLog,
};

/// What reducing one bucket leaves behind.
pub struct Reduced<Kept> {
    pub reducer: ReducerId,
    pub counters: Counters,
    pub log: TaskLog,
    /// What the output chose to keep. `None` if it could not take the rows.
    pub kept: Option<Kept>,
}

/// Runs every reduce task.
pub(super) fn run<O: Output>(
    execution: &Execution,
    partitions: &Partitions,
    output: &O,
    done: &mut Vec<Reduced<O::Kept>>,
) -> Result<()> {
    execution.run_handle.begin("Reducing", partitions.pairs.pair_count());
    let buckets = partitions.buckets();
    let finished = run_buckets(execution, partitions, buckets, output);
    *done = finished.output;
    let has_failed = finished.result.as_ref().is_err_and(|error| error.is::<Failure>());
    if has_failed && execution.provenance.is_on() {
        // The reducers that never ran still have a shuffle to show.
        let never_ran = buckets.par_iter().enumerate().skip(done.len());
        done.par_extend(never_ran.map(|(turn, bucket)| {
            let groups = partitions.groups(execution, bucket);
            close(output, turn, bucket, groups, Rows::default(), TaskLog::default()).output
        }));
    }
    finished.result
}

/// Runs one reduce task alone.
pub fn run_task<O: Output>(
    execution: &Execution,
    partitions: &Partitions,
    reducer: ReducerId,
    output: &O,
) -> Result<Vec<Reduced<O::Kept>>> {
    let finished = run_buckets(execution, partitions, partitions.buckets_of(reducer), output);
    finished.result.map(|()| finished.output)
}

fn run_buckets<O: Output>(
    execution: &Execution,
    partitions: &Partitions,
    buckets: &[Bucket],
    output: &O,
) -> Attempt<Vec<Reduced<O::Kept>>> {
    let ids: Vec<TaskId> = buckets.iter().map(|bucket| TaskId::reduce(bucket.reducer)).collect();
    let mut finished = run_tasks(execution, &ids, |task, turn| {
        let bucket = &buckets[turn];
        let task = Task { pairs_before_partition: bucket.pairs_before_partition, ..task };
        let mut groups = partitions.groups(execution, bucket);
        let mut rows = output.open(turn, bucket);

        let result = execution.job.reduce(&task, groups.all(partitions.pairs), &mut rows);

        if let Some(starts) = rows.group_starts.take() {
            groups.regroup(partitions.pairs, starts, result.is_ok());
        }
        let result = result.and_then(|()| Ok(execution.run_handle.advance(bucket.pairs)?));
        if result.is_err() {
            output.abort();
        }
        let closed = close(output, turn, bucket, groups, rows.rows, rows.log);
        Attempt { output: closed.output, result: result.and(closed.result) }
    });
    finished.result = finished.result.and_then(|()| output.commit(&finished.output));
    finished
}

fn close<O: Output>(
    output: &O,
    turn: usize,
    bucket: &Bucket,
    groups: Groups,
    rows: Rows,
    log: TaskLog,
) -> Attempt<Reduced<O::Kept>> {
    let counters = Counters {
        reduce_input: bucket.pairs as u64,
        reduce_groups: groups.len() as u64,
        reduce_output: rows.count(),
        ..Counters::of(&log)
    };
    let reduced = |kept| Reduced { reducer: bucket.reducer, counters, log, kept };
    match output.close(turn, bucket, groups, rows) {
        Ok(kept) => Attempt { output: reduced(Some(kept)), result: Ok(()) },
        Err(error) => Attempt { output: reduced(None), result: Err(error) },
    }
}

//! The reduce phase of a job that is only run: rows go out in order, and are not kept.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use rayon::prelude::*;

use super::map::Mapped;
use super::shuffle::Shuffle;
use super::turns::{OrderedWriter, Sink};
use super::{
    Counters, Execution, Failure, Groups, ReduceOutput, ReduceUnit, Stage, Store, Task, TaskLog,
};
use crate::run_handle::Cancelled;

#[derive(Debug, Default)]
pub struct Summary {
    pub counters: Counters,
    /// Each task's name and log.
    pub logs: Vec<(String, TaskLog)>,
    /// How many reducers got any pairs. `None` for a map-only job.
    pub busy_reducers: Option<usize>,
}

impl Execution<'_> {
    /// Runs the job. If the job itself fails, nothing has been written.
    pub fn run_to(self, sink: Sink) -> Result<Summary> {
        let mut mapped = self.map()?;
        fail(mapped.failure.take())?;
        if self.job.info().map_only {
            self.write_pairs(&mapped, sink)?;
            let logs = named("mapper", mapped.logs).collect();
            return Ok(Summary { logs, counters: mapped.counters, busy_reducers: None });
        }
        let (partitioner, _) = self.partitioner(&mapped.pairs, mapped.decimals)?;
        self.combine(&mut mapped, &partitioner)?;
        fail(mapped.failure)?;
        let mut counters = mapped.counters;
        counters.reduce_input = mapped.pairs.len() as u64;
        let shuffle = self.shuffle(mapped.pairs, &partitioner)?;

        self.run_handle.begin("Reducing", counters.reduce_input as usize);
        let mut logs: Vec<_> =
            named("mapper", mapped.logs).chain(named("combiner", mapped.combine_logs)).collect();
        if self.job.info().capabilities.reduce == ReduceUnit::Group {
            (counters.reduce_groups, counters.reduce_output) =
                self.stream_buckets(&shuffle, mapped.splits.len(), sink)?;
        } else {
            let reduce = |task: Task, bucket| {
                let groups = self.groups(&shuffle, bucket);
                let (output, outcome) = self.reduce_whole(
                    Task { before: bucket.before, ..task },
                    &groups,
                    &shuffle.store,
                );
                ((groups.len() as u64, output), outcome)
            };
            let (parts, failure) = self.run_tasks(
                Stage::Reduce,
                mapped.splits.len(),
                shuffle.buckets.iter().collect(),
                reduce,
            )?;
            fail(failure)?;
            for (part, (groups, output)) in parts.iter().enumerate() {
                counters.add(&output.log);
                counters.reduce_groups += groups;
                counters.reduce_output += output.count;
                sink(part, &output.text)?;
            }
            logs.extend(named("reducer", parts.into_iter().map(|(_, output)| output.log)));
        }
        let partitions = shuffle.buckets.chunk_by(|a, b| a.reducer == b.reducer);
        let busy_reducers =
            partitions.filter(|buckets| buckets.iter().any(|bucket| bucket.pairs > 0)).count();
        // Giving memory back takes the system a while, and all cores can share that.
        shuffle.store.0.into_par_iter().for_each(drop);
        Ok(Summary { counters, logs, busy_reducers: Some(busy_reducers) })
    }

    /// One reducer's whole partition, in one call, with the output stored.
    pub(super) fn reduce_whole(
        &self,
        task: Task,
        groups: &Groups,
        store: &Store,
    ) -> (Stored, Result<()>) {
        let mut rows = ReduceOutput::new(task.before, 0..u64::MAX, self.keep);
        let outcome = self.job.reduce(&task, groups.all(store), &mut rows);
        let outcome = outcome.and_then(|()| Ok(self.run_handle.advance(groups.ids().len())?));
        let marks = rows.details.unwrap_or_default().0;
        (Stored { text: rows.text, marks, count: rows.count, log: rows.log }, outcome)
    }

    /// Threads take buckets in order and write in order, so only a few are held at any time.
    fn stream_buckets(&self, shuffle: &Shuffle, mappers: usize, sink: Sink) -> Result<(u64, u64)> {
        if let Some(header) = &self.job.info().header {
            sink(0, &[&header[..], b"\n"].concat())?;
        }
        let next = AtomicUsize::new(0);
        let unfailed = AtomicUsize::new(usize::MAX);
        let turns = OrderedWriter::new(sink);
        let work = || -> Result<(u64, u64)> {
            let mut group_count = 0;
            let mut row_count = 0;
            let mut expected = 0;
            loop {
                let turn = next.fetch_add(1, Relaxed);
                let Some(bucket) = shuffle.buckets.get(turn) else {
                    return Ok((group_count, row_count));
                };
                let groups = self.groups(shuffle, bucket);
                let mut spill = |text: &[u8]| {
                    self.run_handle.check()?;
                    turns.write(turn, bucket.reducer, text)
                };
                let mut rows = ReduceOutput::new(bucket.before, 0..u64::MAX, false);
                rows.text.reserve(2 * expected);
                rows.spill = Some(&mut spill);
                let task =
                    Task { before: bucket.before, ..self.task(bucket.reducer, mappers, &unfailed) };
                self.job.reduce(&task, groups.all(&shuffle.store), &mut rows)?;
                expected = rows.text.len();
                turns.finish(turn, bucket.reducer, rows.text)?;
                self.run_handle.advance(bucket.pairs)?;
                group_count += groups.len() as u64;
                row_count += rows.count;
            }
        };
        let results = Mutex::new(Vec::new());
        rayon::scope(|scope| {
            for _ in 0..rayon::current_num_threads().min(shuffle.buckets.len()) {
                scope.spawn(|_| {
                    let result = work().inspect_err(|_| turns.abandon());
                    results.lock().unwrap_or_else(PoisonError::into_inner).push(result);
                });
            }
        });
        let mut results = results.into_inner().unwrap_or_else(PoisonError::into_inner);
        // The threads that were only told to stop do not know why.
        results.sort_by_key(|result| result.as_ref().is_err_and(|error| error.is::<Cancelled>()));
        results.into_iter().try_fold((0, 0), |sum, counts| {
            counts.map(|(groups, rows)| (sum.0 + groups, sum.1 + rows))
        })
    }

    /// A map-only job has no shuffle: each mapper's pairs are its part file.
    fn write_pairs(&self, mapped: &Mapped, sink: Sink) -> Result<()> {
        for (part, arena) in mapped.pairs.0.iter().enumerate() {
            let mut text = Vec::new();
            for pair in arena.all() {
                text.extend(self.job.line(mapped.pairs.pair(pair.id)));
                text.push(b'\n');
            }
            sink(part, &text)?;
        }
        Ok(())
    }
}

/// A reducer's output, held in memory.
#[derive(Debug, Default)]
pub(super) struct Stored {
    pub text: Vec<u8>,
    pub marks: Vec<super::rows::RowOrigin>,
    pub count: u64,
    pub log: TaskLog,
}

fn fail(failure: Option<Failure>) -> Result<()> {
    failure.map_or(Ok(()), |failure| Err(failure.fault.into()))
}

fn named(
    kind: &str,
    logs: impl IntoIterator<Item = TaskLog>,
) -> impl Iterator<Item = (String, TaskLog)> {
    logs.into_iter().enumerate().map(move |(number, log)| (format!("{kind} {number}"), log))
}

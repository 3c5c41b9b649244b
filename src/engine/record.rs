//! A run that is kept, so that any moment of it can be looked at afterwards. It never changes.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::reduce::Stored;
use super::sort::{Entry, sort};
use super::{
    Counters, Execution, Failure, Group, Groups, Job, PairId, Partitioner, ReduceOutput,
    ReduceUnit, RowSpan, Settings, Stage, Store, Task, TaskLog,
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
    uncombined: Option<Store>,
    pub partitioner: Partitioner,
    /// Some of the keys, in order, as the `sample` partitioner sees them.
    pub sample: Vec<Vec<u8>>,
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

/// One mapper's pairs, in the three orders that the views need.
pub struct PairIndex {
    task: usize,
    offsets: Vec<u32>,
    pub groups: Groups,
    /// The groups in the order that their keys first appeared.
    pub first_seen: Vec<u32>,
}

#[derive(Default)]
pub struct ReduceTaskRecord {
    pub groups: Groups,
    /// The pairs in earlier partitions.
    pub before: u64,
    /// The rows up to and including each group's, and last those of the task's end.
    row_ends: Vec<u64>,
    /// A child process's output.
    stored: Stored,
    /// A built-in's output for each large group that makes one row, which is slow to make again.
    totals: BTreeMap<usize, (Vec<u8>, u32)>,
}

impl Execution<'_> {
    /// Runs the job and keeps everything. A job that fails is kept up to its failure.
    pub fn run_recorded(mut self) -> Result<Run> {
        self.keep = true;
        let mut mapped = self.map()?;
        let reduces = !self.job.info().map_only;
        let (mut partitioner, mut sample) = Default::default();
        if reduces && mapped.failure.is_none() {
            (partitioner, sample) = self.partitioner(&mapped.pairs, mapped.decimals)?;
            self.combine(&mut mapped, &partitioner)?;
        }

        let emitted = mapped.uncombined.as_ref().unwrap_or(&mapped.pairs);
        self.run_handle.begin("Indexing", emitted.len());
        let index = |(task, split): (usize, &Split)| -> Result<MapTaskRecord> {
            let records =
                self.input.files[split.file].records(&split.bytes).map(|record| record.offset);
            let combined = mapped
                .uncombined
                .as_ref()
                .map(|_| self.listing(task, &mapped.pairs))
                .transpose()?;
            let (log, combine_log) = Default::default();
            let mapper = MapTaskRecord {
                records: records.collect(),
                emitted: self.listing(task, emitted)?,
                combined,
                log,
                combine_log,
            };
            self.run_handle.advance(mapper.emitted.len())?;
            Ok(mapper)
        };
        let finished = mapped.splits[..mapped.pairs.0.len()].par_iter().with_max_len(1);
        let mut mappers: Vec<MapTaskRecord> =
            finished.enumerate().map(index).collect::<Result<_>>()?;
        mappers.iter_mut().zip(mapped.logs).for_each(|(mapper, log)| mapper.log = log);
        mappers
            .iter_mut()
            .zip(mapped.combine_logs)
            .for_each(|(mapper, log)| mapper.combine_log = log);

        let mut counters = mapped.counters;
        let mut failure = mapped.failure;
        let uncombined = mapped.uncombined;
        let (sent, mut reducers) = if reduces && failure.is_none() {
            self.gather(mapped.pairs, &partitioner)?
        } else {
            (mapped.pairs, Vec::new())
        };
        if !reducers.is_empty() {
            failure = self.reduce_all(&mut reducers, &sent, mappers.len())?;
        }
        for reducer in &reducers {
            counters.add(reducer.log());
            counters.reduce_groups += reducer.groups.len() as u64;
            counters.reduce_input += reducer.groups.ids().len() as u64;
            counters.reduce_output += reducer.rows();
        }
        let Self { job, input, settings, .. } = self;
        let splits = mapped.splits;
        Ok(Run {
            job,
            input,
            settings,
            splits,
            mappers,
            sent,
            uncombined,
            partitioner,
            sample,
            reducers,
            counters,
            failure,
        })
    }

    fn listing(&self, task: usize, pairs: &Store) -> Result<PairIndex> {
        let mut entries = Entry::all(&pairs.0[task]);
        let offsets: Result<_, _> =
            entries.iter().map(|entry| u32::try_from(entry.id().offset())).collect();
        let offsets =
            offsets.context("one mapper made more than 4 GiB of pairs. Use more mappers")?;
        let mut groups = sort(&mut entries, pairs).shrunk();
        groups.split_sides(pairs, &*self.job);
        let first = |group: Group| (group.ids[0].offset() as u64) << 32 | group.index as u64;
        let mut firsts: Vec<u64> = groups.all(pairs).map(first).collect();
        firsts.sort_unstable();
        Ok(PairIndex {
            task,
            offsets,
            groups,
            first_seen: firsts.iter().map(|&first| first as u32).collect(),
        })
    }

    fn gather(
        &self,
        pairs: Store,
        partitioner: &Partitioner,
    ) -> Result<(Store, Vec<ReduceTaskRecord>)> {
        let total = pairs.len();
        let shuffle = self.shuffle(pairs, partitioner)?;
        self.run_handle.begin("Sorting", total);
        let reducer = |buckets: &[_]| -> Result<ReduceTaskRecord> {
            let sorted = buckets.par_iter().map(|bucket: &super::shuffle::Bucket| {
                self.run_handle.advance(bucket.pairs)?;
                Ok(self.groups(&shuffle, bucket).shrunk())
            });
            let groups = Groups::concat(sorted.collect::<Result<_>>()?);
            Ok(ReduceTaskRecord {
                groups,
                before: buckets[0].before,
                ..ReduceTaskRecord::default()
            })
        };
        let partitions: Vec<_> = shuffle.buckets.chunk_by(|a, b| a.reducer == b.reducer).collect();
        let reducers = partitions.into_par_iter().map(reducer).collect::<Result<_>>()?;
        Ok((shuffle.store, reducers))
    }

    fn reduce_all(
        &self,
        reducers: &mut [ReduceTaskRecord],
        store: &Store,
        mappers: usize,
    ) -> Result<Option<Failure>> {
        self.run_handle
            .begin("Reducing", reducers.iter().map(|reducer| reducer.groups.ids().len()).sum());
        let reduce = |task: Task, reducer: &mut ReduceTaskRecord| {
            let task = Task { before: reducer.before, ..task };
            if self.job.info().capabilities.reduce == ReduceUnit::Group {
                return ((), self.count_rows(&task, reducer, store));
            }
            let (stored, outcome) = self.reduce_whole(task, &reducer.groups, store);
            let rows_through =
                |group| stored.marks.partition_point(|mark| mark.group <= group) as u64;
            reducer.row_ends = (0..=reducer.groups.len()).map(rows_through).collect();
            reducer.stored = stored;
            ((), outcome)
        };
        let (_, failure) =
            self.run_tasks(Stage::Reduce, mappers, reducers.iter_mut().collect(), reduce)?;
        // Whether a task after the failed one got to run depends on the threads.
        for reducer in reducers
            .iter_mut()
            .skip(failure.as_ref().map_or(usize::MAX, |failure| failure.task + 1))
        {
            reducer.row_ends = vec![0; reducer.groups.len() + 1];
            reducer.stored = Stored::default();
        }
        Ok(failure)
    }

    fn count_rows(&self, task: &Task, reducer: &mut ReduceTaskRecord, store: &Store) -> Result<()> {
        let mut counted = ReduceOutput::new(task.before, 0..0, false);
        reducer.row_ends.reserve_exact(reducer.groups.len() + 1);
        for group in reducer.groups.all(store) {
            let before = counted.count;
            self.job.reduce(task, group.alone(), &mut counted)?;
            reducer.row_ends.push(counted.count);
            if group.len() >= Groups::LARGE && counted.count == before + 1 {
                let mut row = ReduceOutput::new(task.before, 0..1, true);
                self.job.reduce(task, group.alone(), &mut row)?;
                if let Some(([mark], [])) =
                    row.details.as_ref().map(|(marks, blocks)| (&marks[..], &blocks[..]))
                {
                    reducer
                        .totals
                        .insert(group.index, (row.text[..mark.end - 1].to_vec(), mark.code_line));
                }
            }
            if group.index % 4096 == 0 {
                task.check()?;
            }
        }
        reducer.row_ends.push(counted.count);
        Ok(self.run_handle.advance(reducer.groups.ids().len())?)
    }
}

impl PairIndex {
    pub fn len(&self) -> usize {
        self.offsets.len()
    }

    pub fn is_empty(&self) -> bool {
        self.offsets.is_empty()
    }

    /// The nth pair emitted.
    pub fn id(&self, n: usize) -> PairId {
        PairId::new(self.task, self.offsets[n] as usize)
    }

    /// How many pairs pass `test`, which must hold for the first ones and for no others.
    pub fn count_while(&self, test: impl Fn(PairId) -> bool) -> usize {
        self.offsets.partition_point(|&offset| test(PairId::new(self.task, offset as usize)))
    }
}

impl MapTaskRecord {
    /// The pairs that leave this mapper.
    pub fn sent(&self) -> &PairIndex {
        self.combined.as_ref().unwrap_or(&self.emitted)
    }
}

impl ReduceTaskRecord {
    pub fn log(&self) -> &TaskLog {
        &self.stored.log
    }

    pub fn rows(&self) -> u64 {
        self.row_ends.last().copied().unwrap_or(0)
    }

    /// A group's rows within the part. One past the last group stands for the task's end.
    pub fn rows_of(&self, group: usize) -> Range<u64> {
        group.checked_sub(1).map_or(0, |earlier| self.row_ends[earlier])..self.row_ends[group]
    }

    pub fn group_of_row(&self, row: u64) -> usize {
        self.row_ends.partition_point(|&end| end <= row)
    }
}

impl Run {
    /// The pairs as map emitted them, before any combiner.
    pub fn emitted(&self) -> &Store {
        self.uncombined.as_ref().unwrap_or(&self.sent)
    }

    pub fn is_combined(&self) -> bool {
        self.uncombined.is_some()
    }

    pub fn group(&self, reducer: usize, index: usize) -> Group<'_> {
        self.reducers[reducer].groups.get(&self.sent, index)
    }

    /// The reducer that a sent pair goes to.
    pub fn reducer_of(&self, id: PairId) -> usize {
        self.partitioner.of_pair(self.sent.raw(id), &self.sent.0[id.task()])
    }

    /// A row of output without its line end, and the line of code that made it.
    pub fn row(&self, part: usize, row: u64) -> (Vec<u8>, u32) {
        if self.job.info().map_only {
            let pair = self.sent.pair(self.mappers[part].emitted.id(row as usize));
            return (self.job.line(pair), pair.code_line);
        }
        let reducer = &self.reducers[part];
        if let Some(mark) = reducer.stored.marks.get(row as usize) {
            let start =
                row.checked_sub(1).map_or(0, |earlier| reducer.stored.marks[earlier as usize].end);
            return (reducer.stored.text[start..mark.end - 1].to_vec(), mark.code_line);
        }
        let group = reducer.group_of_row(row);
        reducer.totals.get(&group).cloned().unwrap_or_else(|| {
            let within = row - reducer.rows_of(group).start;
            let mut rows = self.reduce_again(part, group, within..within + 1);
            rows.text.pop();
            (
                rows.text,
                rows.details.and_then(|(marks, _)| Some(marks.first()?.code_line)).unwrap_or(0),
            )
        })
    }

    /// The loops that made a group's rows. With none, each row may depend on the whole group.
    pub fn row_spans(&self, reducer: usize, group: usize) -> Vec<RowSpan> {
        if self.job.info().capabilities.reduce != ReduceUnit::Group
            || self.reducers[reducer].totals.contains_key(&group)
        {
            return Vec::new();
        }
        self.reduce_again(reducer, group, 0..0).details.unwrap_or_default().1
    }

    fn reduce_again(
        &self,
        number: usize,
        group: usize,
        wanted: Range<u64>,
    ) -> ReduceOutput<'static> {
        let run_handle = &RunHandle::default();
        let budget = &Budget::new(Some(u64::MAX));
        let first_failed = &AtomicUsize::new(usize::MAX);
        let mappers = self.mappers.len();
        let before = self.reducers[number].before;
        let settings = &self.settings;
        let task = Task {
            number,
            mappers,
            before,
            keep: true,
            settings,
            run_handle,
            budget,
            first_failed,
        };
        let mut rows = ReduceOutput::new(before, wanted, true);
        // A built-in reducer fails only when its rows cannot be written, and these go nowhere.
        self.job.reduce(&task, self.group(number, group).alone(), &mut rows).ok();
        rows
    }
}

//! Read-only questions about a finished run: what is step N, where did this row come from, why is
//! this reducer busy?
//!
//! A step is a position, not a snapshot. Each answer costs about what is shown of it, so step
//! 20,000,000 is as quick as step 1. The explorer, `trace`, `partitions`, `diagram` and the
//! lessons all ask here.

mod anchor;
mod balance;
mod changes;
mod follow;
mod group_view;
mod histogram;
mod json;
mod lineage;
mod narrate;
mod near_miss;
mod overview;
mod question;
mod run;
mod search;
mod steps;

use std::ops::Range;

use anyhow::Result;
use rayon::prelude::*;

pub use anchor::Anchor;
pub use balance::Balance;
pub use follow::Focus;
pub use group_view::GroupView;
pub use histogram::{KeyHistogram, Load};
pub use lineage::{KeyLineage, Path, Subject};
pub use overview::{Item, Node, Overview};
pub use question::Question;
pub use steps::{Phase, Step, StepKind, Steps};

use crate::engine::{
    Counters, Execution, Failure, Fault, Granularity, Group, JobInfo, Pair, PartitionStrategy,
    Settings, Side, TaskFile, ValueOrder,
};
use crate::input::{File, Input, Record};
use crate::run_handle::RunHandle;
use crate::text::{clip, count, preview};
use group_view::Repeats;
use run::Run;

pub struct Trace {
    pub run: Run,
    pub steps: Steps,
    pub histogram: KeyHistogram,
    /// The loads of this run.
    pub balance: Balance,
    /// The loads that hash, range and sample would give the same keys. Range needs numbers.
    pub alternatives: Vec<Balance>,
    /// For each reducer, the pairs from each mapper that sends it any.
    traffic: Vec<Vec<(usize, u64)>>,
    /// The line that each mapper's first record is on.
    first_lines: Vec<usize>,
    /// The records of all earlier mappers, and last the total.
    records_before: Vec<usize>,
    emitted_repeats: Vec<Repeats>,
    combined_repeats: Vec<Repeats>,
    received_repeats: Vec<Repeats>,
    lookalikes: near_miss::Index,
}

impl Trace {
    /// Runs a job and keeps everything. A job that fails is kept up to its failure.
    pub fn record(execution: Execution, run_handle: &RunHandle) -> Result<Self> {
        let run = run::record(execution)?;
        run_handle.begin("Weighing the partitions", 4);
        let (histogram, loads) = KeyHistogram::new(&run);
        run_handle.advance(1)?;
        let alternatives = Balance::alternatives(&run, &histogram);
        run_handle.advance(1)?;
        let mappers = run.mappers.par_iter();
        let emitted_repeats = mappers
            .clone()
            .map(|mapper| Repeats::of(&mapper.emitted.groups, run.emitted()))
            .collect();
        let combined = mappers.filter_map(|mapper| mapper.combined.as_ref());
        let combined_repeats =
            combined.map(|listing| Repeats::of(&listing.groups, &run.sent)).collect();
        let received_repeats = run
            .reducers
            .par_iter()
            .map(|reducer| Repeats::of(&reducer.groups, &run.sent))
            .collect();
        run_handle.advance(1)?;
        let mut records_before = vec![0];
        for mapper in &run.mappers {
            records_before.push(records_before[records_before.len() - 1] + mapper.records.len());
        }
        Ok(Self {
            steps: Steps::new(&run),
            balance: Balance { partitioner: run.partitioner.clone(), loads },
            traffic: run.reducers.par_iter().map(|reducer| traffic(reducer.groups.ids())).collect(),
            first_lines: first_lines(&run),
            lookalikes: near_miss::Index::new(&run, &histogram),
            run,
            histogram,
            alternatives,
            records_before,
            emitted_repeats,
            combined_repeats,
            received_repeats,
        })
    }

    /// About how much memory the indexes take, beyond what was charged for the input and the pairs.
    pub fn index_bytes(&self) -> usize {
        const FOR_EACH_RECORD: usize = 16;
        const FOR_EACH_PAIR: usize = 16;
        const FOR_EACH_KEY: usize = 56;
        let Run { counters, sample, .. } = &self.run;
        let sample: usize = sample.iter().map(|key| key.len() + FOR_EACH_KEY).sum();
        sample
            + counters.map_input as usize * FOR_EACH_RECORD
            + counters.map_output as usize * FOR_EACH_PAIR
            + self.histogram.len() * FOR_EACH_KEY
    }

    pub fn input(&self) -> &Input {
        &self.run.input
    }

    pub fn settings(&self) -> &Settings {
        &self.run.settings
    }

    pub fn counters(&self) -> &Counters {
        &self.run.counters
    }

    pub fn failure(&self) -> Option<&Failure> {
        self.run.failure.as_ref()
    }

    /// A whole row of output, without its line end.
    pub fn row_bytes(&self, part: usize, row: u64) -> Vec<u8> {
        self.run.row(part, row).0
    }

    pub fn info(&self) -> &JobInfo {
        self.run.job.info()
    }

    /// The tasks and every setting that is not the usual one: `3 mappers → 2 reducers · range`.
    pub fn setup(&self) -> String {
        let Run { settings, splits, .. } = &self.run;
        if self.info().map_only {
            return format!("{} · map only", count(splits.len(), "mapper"));
        }
        let mut facts = vec![format!(
            "{} → {}",
            count(splits.len(), "mapper"),
            count(settings.reducers, "reducer")
        )];
        facts.extend(self.info().variant.clone());
        facts.extend(
            (settings.partitioner != PartitionStrategy::Hash)
                .then(|| settings.partitioner.name().into()),
        );
        facts.extend((settings.combiner_passes > 0).then(|| match settings.combiner_passes {
            1 => "combiner".into(),
            passes => format!("combiner ×{passes}"),
        }));
        facts.extend(
            (settings.value_order != ValueOrder::Input).then(|| settings.value_order.name()),
        );
        facts.join(" · ")
    }

    pub fn title(&self) -> String {
        format!("{} · {}", clip(&self.info().name, 24), self.setup())
    }

    /// Whether one table is both sides of a join.
    pub fn is_self_join(&self) -> bool {
        self.info().join.as_ref().is_some_and(|join| join.is_self_join)
    }

    pub fn is_traced_by_task(&self) -> bool {
        self.info().capabilities.lineage == Granularity::Task
    }

    pub fn show_key(&self, key: &[u8]) -> String {
        if key.is_empty() { "\"\"".into() } else { self.info().keys.show(key) }
    }

    /// A key as it stands in a sentence.
    pub fn name_key(&self, key: &[u8]) -> String {
        let shown = clip(&self.info().keys.show(key), 32);
        if let crate::engine::Key::Text(_) = self.info().keys.decode(key) {
            format!("\"{shown}\"")
        } else {
            shown
        }
    }

    pub fn show_value(&self, value: &[u8]) -> String {
        self.run.job.narrator().show_value(value)
    }

    pub fn show_pair(&self, pair: Pair) -> String {
        format!("({}, {})", self.show_key(pair.key), self.show_value(pair.value))
    }

    /// Which table a value is from, in a join.
    pub fn side(&self, value: &[u8]) -> Option<Side> {
        self.info().join.as_ref().map(|_| Side::of(value))
    }

    pub fn file(&self, mapper: usize) -> &File {
        &self.run.input.files[self.run.splits[mapper].file]
    }

    pub fn input_record(&self, mapper: usize, index: usize) -> Record<'_> {
        self.file(mapper).record_at(self.run.mappers[mapper].records[index])
    }

    /// The line, from 1, that a record starts on.
    pub fn line(&self, mapper: usize, index: usize) -> usize {
        let records = &self.run.mappers[mapper].records;
        let file = self.file(mapper);
        self.first_lines[mapper] + index + file.breaks_in_rows_before(records[index])
            - file.breaks_in_rows_before(records[0])
    }

    /// `family.txt:6`.
    pub fn location(&self, mapper: usize, index: usize) -> String {
        format!("{}:{}", self.file(mapper).short_name(), self.line(mapper, index))
    }

    /// The records of some neighbouring mappers, counted through all mappers.
    pub fn records_of(&self, mappers: Range<usize>) -> Range<usize> {
        let before = |mapper: usize| self.records_before[mapper.min(self.run.mappers.len())];
        before(mappers.start)..before(mappers.end)
    }

    /// The mapper and index of a record that is counted through all mappers.
    pub fn nth_record(&self, n: usize) -> (usize, usize) {
        let mapper = self.records_before.partition_point(|&before| before <= n) - 1;
        (mapper, n - self.records_before[mapper])
    }

    /// Where a record's pairs are among those that its mapper emitted.
    pub fn pairs_of_record(&self, mapper: usize, index: usize) -> Range<usize> {
        let before = |record| {
            self.run.mappers[mapper]
                .emitted
                .count_while(|id| self.run.emitted().pair(id).record < record)
        };
        before(index)..before(index + 1)
    }

    /// The nth pair that a mapper emitted.
    pub fn pair(&self, mapper: usize, n: usize) -> Pair<'_> {
        self.run.emitted().pair(self.run.mappers[mapper].emitted.id(n))
    }

    /// The key group that a step is about.
    pub fn group(&self, step: Step) -> Option<Group<'_>> {
        match step.kind {
            StepKind::Combine => Some(self.emitted(step.task).get(step.index)),
            StepKind::Partition => Some(
                self.sent(step.task)
                    .get(self.run.mappers[step.task].sent().first_seen[step.index] as usize),
            ),
            StepKind::Shuffle | StepKind::Reduce => Some(self.run.group(step.task, step.index)),
            _ => None,
        }
    }

    pub fn parts(&self) -> usize {
        if self.info().map_only { self.run.mappers.len() } else { self.run.reducers.len() }
    }

    pub fn rows(&self, part: usize) -> u64 {
        if self.info().map_only {
            self.run.mappers[part].emitted.len() as u64
        } else {
            self.run.reducers[part].rows()
        }
    }

    pub fn row_text(&self, part: usize, row: u64) -> String {
        preview(&self.run.row(part, row).0)
    }

    pub fn header(&self, part: usize) -> Option<&[u8]> {
        self.info().header.as_deref().filter(|_| part == 0)
    }

    /// The pairs that one mapper sends to one reducer.
    pub fn traffic(&self, mapper: usize, reducer: usize) -> u64 {
        let senders = self.senders(reducer);
        senders.binary_search_by_key(&mapper, |&(mapper, _)| mapper).map_or(0, |at| senders[at].1)
    }

    pub fn senders(&self, reducer: usize) -> &[(usize, u64)] {
        &self.traffic[reducer]
    }

    /// What the job printed during a step.
    pub fn prints(&self, step: Step) -> Option<&str> {
        let log = match step.kind {
            StepKind::Record | StepKind::MapEnd | StepKind::MapTask => {
                &self.run.mappers[step.task].log
            }
            StepKind::Combine | StepKind::CombineTask => &self.run.mappers[step.task].combine_log,
            StepKind::Reduce | StepKind::ReduceEnd | StepKind::ReduceTask => {
                self.run.reducers[step.task].log()
            }
            _ => return None,
        };
        log.prints.get(&self.item(step)).map(String::as_str)
    }

    /// The files that a task left in its working folder, if this is its last step.
    pub fn task_files(&self, step: Step) -> &[TaskFile] {
        let (log, last_kind) = match step.kind {
            StepKind::Record | StepKind::MapEnd | StepKind::MapTask => {
                (&self.run.mappers[step.task].log, StepKind::MapEnd)
            }
            StepKind::Combine | StepKind::CombineTask => {
                (&self.run.mappers[step.task].combine_log, StepKind::CombineTask)
            }
            StepKind::Reduce | StepKind::ReduceEnd | StepKind::ReduceTask => {
                (self.run.reducers[step.task].log(), StepKind::ReduceEnd)
            }
            _ => return &[],
        };
        let has = |kind, index| self.steps.position(kind, step.task, index).is_some();
        let goes_on =
            has(step.kind, step.index + 1) || (step.kind != last_kind && has(last_kind, 0));
        if goes_on { &[] } else { &log.files }
    }

    /// The record or group that a step works on. A task's end comes one past the last.
    pub fn item(&self, step: Step) -> usize {
        match step.kind {
            StepKind::MapEnd => self.run.mappers[step.task].records.len(),
            StepKind::ReduceEnd => self.run.reducers[step.task].groups.len(),
            _ => step.index,
        }
    }

    /// The job's error, if it happened in this step, which is then the last.
    pub fn fault_at(&self, position: usize) -> Option<&Fault> {
        self.run
            .failure
            .as_ref()
            .map(|failure| &failure.fault)
            .filter(|_| position == self.steps.last())
    }
}

fn traffic(ids: &[crate::engine::PairId]) -> Vec<(usize, u64)> {
    let mut pairs = foldhash::HashMap::default();
    for run in ids.chunk_by(|a, b| a.task() == b.task()) {
        *pairs.entry(run[0].task()).or_default() += run.len() as u64;
    }
    let mut pairs: Vec<_> = pairs.into_iter().collect();
    pairs.sort_unstable();
    pairs
}

fn first_lines(run: &Run) -> Vec<usize> {
    let mut in_file_order: Vec<usize> = (0..run.mappers.len()).collect();
    in_file_order.sort_by_key(|&mapper| run.splits[mapper].bytes.start);
    let mut lines = vec![0; run.mappers.len()];
    let mut records = vec![0; run.input.files.len()];
    for mapper in in_file_order {
        let file = run.splits[mapper].file;
        let own = &run.mappers[mapper].records;
        lines[mapper] = 1
            + records[file]
            + own.first().map_or(0, |&first| run.input.files[file].breaks_in_rows_before(first));
        records[file] += own.len();
    }
    lines
}

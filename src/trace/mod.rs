//! A finished run, and questions about it: what is step N, where did this row come from, how
//! busy is this reducer?
//!
//! A step is a position, not a snapshot. Each answer costs about what is shown of it, so step
//! 20,000,000 is as quick as step 1. Answers are keys, values and counts: how the pairs are
//! stored does not show outside this folder. The `explain` module puts the answers into words.

mod anchor;
mod code;
mod group_view;
mod lineage;
mod load;
mod lookalikes;
mod phases;
mod refs;
mod repetition;
mod run;
mod search;
mod show;
mod steps;
mod task_log;

use anyhow::Result;

pub use anchor::Anchor;
pub use code::CodeAtWork;
pub use group_view::{GroupView, Repeat};
pub use lineage::{
    Focus, KeyLineage, Lineage, LineageFinder, Path, RoundLineage, SourceLine, Subject,
};
pub use load::{Balance, KeyWork, Load, SortedKeys, SplitKey, Work};
pub use lookalikes::loose_form;
pub use phases::{Contribution, MapProgress, OutputRow, PartitionProgress, Sender};
pub use refs::{GroupRef, PartOfRound, RecordRef, RowRef};
pub use repetition::{ChangedRows, LoopEnd, RowChanges};
pub use search::Match;
pub use steps::{Phase, Step, StepKind, Steps};

use crate::engine::{
    Counters, Execution, Failure, Fault, Group, JobInfo, MapperId, Narrator, ReducerId, SETUP,
    Settings,
};
use crate::input::Input;
use crate::run_handle::RunHandle;
use group_view::RepeatIndex;
use load::KeyHistogram;
use lookalikes::LookalikeIndex;
use phases::RecordIndex;
use run::Run;

pub struct Trace {
    run: Run,
    /// The job of the scenario that this round comes from.
    pub job: usize,
    /// What the driver printed from this round to the next. Its first round has what came before.
    pub driver_prints: String,
    /// For each input file, the part file of an earlier round that it is. `None` for the user's own.
    pub input_rounds: Vec<Option<PartOfRound>>,
    /// The round, from 0, whose output `--feed` gave to this one as a side file.
    pub fed_round: Option<usize>,
    /// In a loop, how the output differs from that of the time before.
    pub changes: Option<RowChanges>,
    /// Set in the round at which `--until` stopped.
    pub loop_end: Option<LoopEnd>,
    pub steps: Steps,
    /// The loads of this run.
    pub balance: Balance,
    /// The loads that hash, range, sample and best would give the same keys. Range needs numbers.
    /// Last come boundaries that count rows and bytes too, where those do better.
    pub alternatives: Vec<Balance>,
    /// The group with the most values.
    pub largest_group: Option<GroupRef>,
    histogram: KeyHistogram,
    /// For each reducer, the mappers that send it any pairs.
    senders: Vec<Vec<Sender>>,
    records: RecordIndex,
    repeats: RepeatIndex,
    lookalikes: LookalikeIndex,
}

impl Trace {
    /// Runs a job and keeps everything. A job that fails is kept up to its failure.
    pub fn record(execution: Execution, run_handle: &RunHandle) -> Result<Self> {
        let run = run::record(execution)?;
        run_handle.begin("Weighing the partitions", 4);
        let (histogram, loads) = KeyHistogram::new(&run);
        let keys = SortedKeys::new(&run, &histogram);
        run_handle.advance(1)?;
        let alternatives = Balance::alternatives(&run, keys);
        run_handle.advance(1)?;
        let repeats = RepeatIndex::new(&run);
        run_handle.advance(1)?;
        Ok(Self {
            job: 0,
            driver_prints: String::new(),
            input_rounds: vec![None; run.input.files.len()],
            fed_round: None,
            changes: None,
            loop_end: None,
            steps: Steps::new(&run),
            balance: Balance { partitioner: run.partitioner.clone(), loads },
            largest_group: phases::largest_group(&run),
            senders: Sender::of_each_reducer(&run),
            records: RecordIndex::new(&run),
            lookalikes: LookalikeIndex::new(run.job.info(), keys),
            run,
            histogram,
            alternatives,
            repeats,
        })
    }

    /// About how much memory the indexes take, beyond what was charged for the input and the pairs.
    pub fn index_bytes(&self) -> usize {
        const FOR_EACH_RECORD: usize = 16;
        const FOR_EACH_PAIR: usize = 16;
        const FOR_EACH_KEY: usize = 56;
        let counters = &self.run.counters;
        let sample = self.run.partitioner.sample();
        let sample: usize = sample.iter().map(|key| key.len() + FOR_EACH_KEY).sum();
        sample
            + counters.map_input as usize * FOR_EACH_RECORD
            + counters.map_output as usize * FOR_EACH_PAIR
            + self.keys().len() * FOR_EACH_KEY
    }

    pub fn info(&self) -> &JobInfo {
        self.run.job.info()
    }

    pub fn narrator(&self) -> &dyn Narrator {
        self.run.job.narrator()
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

    /// Why a loop failed in this round, though the round itself ran to its end.
    pub fn loop_failure(&self) -> Option<&str> {
        match &self.loop_end {
            Some(LoopEnd::Failed(message)) => Some(message),
            _ => None,
        }
    }

    /// The job's error, if it happened in this step, which is then the last.
    pub fn fault_at(&self, position: usize) -> Option<&Fault> {
        if position == self.steps.last() { Some(&self.failure()?.fault) } else { None }
    }

    /// The mappers that ran. After a failure among them, only those up to the one that failed.
    pub fn mappers(&self) -> impl Iterator<Item = MapperId> + use<> {
        (0..self.mapper_count()).map(MapperId)
    }

    pub fn mapper_count(&self) -> usize {
        self.run.mappers.len()
    }

    pub fn reducers(&self) -> impl Iterator<Item = ReducerId> + use<> {
        (0..self.reducer_count()).map(ReducerId)
    }

    /// 0 for a map-only job, and for one that failed before the shuffle.
    pub fn reducer_count(&self) -> usize {
        self.run.reducers.len()
    }

    /// Whether one table is both sides of a join.
    pub fn is_self_join(&self) -> bool {
        self.info().join.as_ref().is_some_and(|join| join.is_self_join)
    }

    /// Whether of some task only the whole input and output are known, and not what made what.
    pub fn is_traced_by_task(&self) -> bool {
        let is_whole =
            |reducer| self.is_whole_reducer(reducer) && !self.received(reducer).is_empty();
        self.mappers().any(|mapper| self.is_whole_mapper(mapper)) || self.reducers().any(is_whole)
    }

    /// The key group that a step is about.
    pub fn group(&self, step: Step) -> Option<Group<'_>> {
        match step.kind {
            StepKind::Combine => Some(self.emitted(step.mapper()).get(step.index)),
            StepKind::Partition => Some(self.partition_progress(step).current()),
            StepKind::Shuffle | StepKind::Reduce => Some(self.group_at(step.group())),
            StepKind::ReduceLine => Some(self.group_at(self.group_of_line(step))),
            _ => None,
        }
    }

    /// The record, group or line that a step works on. A task's end comes one past the last.
    pub fn item(&self, step: Step) -> usize {
        match step.kind {
            StepKind::MapStart | StepKind::ReduceStart => SETUP,
            StepKind::MapEnd => self.record_count(step.mapper()),
            StepKind::ReduceEnd if self.reducer_lines(step.reducer()).is_some() => {
                self.received(step.reducer()).pair_count()
            }
            StepKind::ReduceEnd => self.received(step.reducer()).len(),
            _ => step.index,
        }
    }
}

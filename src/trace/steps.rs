//! The run as a line of steps. Tasks run in parallel; the steps take them one after another.

use std::collections::HashMap;
use std::ops::{ControlFlow, Range};

use serde::{Deserialize, Serialize};

use super::run::Run;
use super::{GroupRef, RecordRef};
use crate::engine::{Granularity, MapperId, ReducerId, SETUP, Stage};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    #[default]
    Input,
    Map,
    Partition,
    Shuffle,
    Reduce,
    Output,
}

impl Phase {
    pub const ALL: [Self; 6] =
        [Self::Input, Self::Map, Self::Partition, Self::Shuffle, Self::Reduce, Self::Output];
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum StepKind {
    /// The untouched input.
    Start,
    Split,
    /// The code that a mapper runs before its first record.
    MapStart,
    /// One record becomes pairs.
    Record,
    /// The code that a mapper runs after its last record.
    MapEnd,
    /// A whole map task, for a job that is traced by task.
    MapTask,
    /// The combiner takes one group.
    #[serde(rename = "fold")]
    Combine,
    CombineTask,
    /// One mapper sends one key's pairs to a reducer.
    #[serde(rename = "send")]
    Partition,
    /// One mapper sorts its pairs by key, into a run for each reducer.
    Sort,
    /// One key's values come together.
    #[serde(rename = "gather")]
    Shuffle,
    /// The code that a reducer runs before its first group.
    ReduceStart,
    /// One group becomes output.
    Reduce,
    /// A watched program reads one line of its partition.
    ReduceLine,
    ReduceEnd,
    ReduceTask,
    Part,
    Counters,
}

impl StepKind {
    pub fn phase(self) -> Phase {
        match self {
            Self::Start | Self::Split => Phase::Input,
            Self::MapStart
            | Self::Record
            | Self::MapEnd
            | Self::MapTask
            | Self::Combine
            | Self::CombineTask => Phase::Map,
            Self::Partition | Self::Sort => Phase::Partition,
            Self::Shuffle => Phase::Shuffle,
            Self::ReduceStart
            | Self::Reduce
            | Self::ReduceLine
            | Self::ReduceEnd
            | Self::ReduceTask => Phase::Reduce,
            Self::Part | Self::Counters => Phase::Output,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Step {
    pub kind: StepKind,
    /// The number of the mapper, the reducer or the part file, as the kind has it.
    pub task: usize,
    /// Which of that task's records, groups or lines.
    pub index: usize,
}

impl Step {
    /// For a step up to the partition phase.
    pub fn mapper(self) -> MapperId {
        MapperId(self.task)
    }

    /// For a step of the shuffle or reduce phase.
    pub fn reducer(self) -> ReducerId {
        ReducerId(self.task)
    }

    /// For [`StepKind::Record`].
    pub fn record(self) -> RecordRef {
        RecordRef { mapper: self.mapper(), index: self.index }
    }

    /// For [`StepKind::Shuffle`] and [`StepKind::Reduce`].
    pub fn group(self) -> GroupRef {
        GroupRef { reducer: self.reducer(), index: self.index }
    }
}

/// All steps of a run. It holds one entry for each task and kind, however many steps they make.
#[derive(Default)]
pub struct Steps {
    /// In the order of their positions.
    spans: Vec<StepSpan>,
    positions: HashMap<TaskSteps, Range<usize>>,
    len: usize,
}

/// The steps of one kind in one task. They follow one another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct TaskSteps {
    kind: StepKind,
    task: usize,
}

struct StepSpan {
    first_position: usize,
    steps: TaskSteps,
}

/// One run of the job's code: a step for each record or group, and perhaps one for its start and its end.
struct TaskPlan {
    stage: Stage,
    task: usize,
    items: usize,
    has_setup: bool,
    has_cleanup: bool,
    /// Whether it is a program that was seen line by line.
    is_watched: bool,
}

/// The kinds of step that a stage has.
struct StageKinds {
    start: StepKind,
    item: StepKind,
    end: StepKind,
    whole: StepKind,
}

impl StageKinds {
    fn of(stage: Stage) -> Self {
        use StepKind::*;
        match stage {
            Stage::Map => Self { start: MapStart, item: Record, end: MapEnd, whole: MapTask },
            Stage::Combine => {
                Self { start: CombineTask, item: Combine, end: CombineTask, whole: CombineTask }
            }
            Stage::Reduce => {
                Self { start: ReduceStart, item: Reduce, end: ReduceEnd, whole: ReduceTask }
            }
        }
    }
}

impl Steps {
    pub(super) fn new(run: &Run) -> Self {
        let mut steps = Self::default();
        if steps.add_phases(run).is_continue() {
            steps.add(StepKind::Counters, 0, 1);
        }
        steps
    }

    /// Breaks off at the step where the job failed.
    fn add_phases(&mut self, run: &Run) -> ControlFlow<()> {
        let info = run.job.info();
        let hooks = info.capabilities.hooks;
        self.add(StepKind::Start, 0, 1);
        for task in 0..run.mappers.len() {
            self.add(StepKind::Split, task, 1);
        }
        for (task, mapper) in run.mappers.iter().enumerate() {
            let items = mapper.records.len();
            let is_watched = mapper.log.lines.is_some();
            let has_output_at = |item: usize, pair: usize| {
                let is_emitted_there = pair < mapper.emitted.len()
                    && run.emitted().pair(mapper.emitted.id(pair)).record == item;
                is_watched && (is_emitted_there || mapper.log.prints.contains_key(&item))
            };
            let has_setup = hooks.map_setup.is_some()
                || mapper.log.prints.contains_key(&SETUP)
                || has_output_at(SETUP, 0);
            let has_cleanup = hooks.map_cleanup.is_some()
                || has_output_at(items, mapper.emitted.len().saturating_sub(1));
            self.add_task(
                run,
                TaskPlan { stage: Stage::Map, task, items, has_setup, has_cleanup, is_watched },
            )?;
            if mapper.combined.is_some() {
                let items = mapper.emitted.groups.len();
                let plan = TaskPlan {
                    stage: Stage::Combine,
                    task,
                    items,
                    has_setup: false,
                    has_cleanup: false,
                    is_watched: false,
                };
                self.add_task(run, plan)?;
            }
        }
        if !info.map_only {
            for (task, mapper) in run.mappers.iter().enumerate() {
                let keys = mapper.sent().groups.len();
                self.add(StepKind::Partition, task, keys);
                if keys > 0 {
                    self.add(StepKind::Sort, task, 1);
                }
            }
        }
        for (task, reducer) in run.reducers.iter().enumerate() {
            self.add(StepKind::Shuffle, task, reducer.groups.len());
        }
        for (task, reducer) in run.reducers.iter().enumerate() {
            let lines = reducer.log().lines.as_ref();
            let is_watched = lines.is_some();
            let items = if is_watched { reducer.groups.ids().len() } else { reducer.groups.len() };
            let first_row = lines.and_then(|lines| lines.rows.first());
            let has_setup = hooks.reduce_setup.is_some()
                || reducer.log().prints.contains_key(&SETUP)
                || first_row.is_some_and(|row| row.after_line == SETUP);
            let has_cleanup = hooks.reduce_cleanup.is_some() || is_watched;
            self.add_task(
                run,
                TaskPlan { stage: Stage::Reduce, task, items, has_setup, has_cleanup, is_watched },
            )?;
        }
        for part in 0..super::phases::part_count(run) {
            self.add(StepKind::Part, part, 1);
        }
        ControlFlow::Continue(())
    }

    /// Adds a task's steps. If it failed, breaks off after the step that did.
    fn add_task(&mut self, run: &Run, plan: TaskPlan) -> ControlFlow<()> {
        let TaskPlan { stage, task, items, has_setup, has_cleanup, is_watched } = plan;
        let mut kinds = StageKinds::of(stage);
        if is_watched && stage == Stage::Reduce {
            kinds.item = StepKind::ReduceLine;
        }
        let failure = run.failure.as_ref().filter(|it| it.stage == stage && it.task == task);
        let failed_item = failure.map(|failure| failure.fault.index);
        if run.job.info().capabilities.lineage == Granularity::Task && !is_watched {
            self.add(kinds.whole, task, 1);
        } else if failed_item == Some(SETUP) {
            self.add(kinds.start, task, 1);
        } else {
            self.add(kinds.start, task, usize::from(has_setup));
            if let Some(item) = failed_item
                && item < items
            {
                self.add(kinds.item, task, item + 1);
            } else {
                self.add(kinds.item, task, items);
                self.add(kinds.end, task, usize::from(has_cleanup || failure.is_some()));
            }
        }
        if failure.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn add(&mut self, kind: StepKind, task: usize, count: usize) {
        if count > 0 {
            let steps = TaskSteps { kind, task };
            self.spans.push(StepSpan { first_position: self.len, steps });
            self.positions.insert(steps, self.len..self.len + count);
            self.len += count;
        }
    }

    /// The position of the last step. There is always a first.
    pub fn last(&self) -> usize {
        self.len - 1
    }

    /// A position past the end gives the last step.
    pub fn get(&self, position: usize) -> Step {
        let started = self.spans.partition_point(|span| span.first_position <= position);
        let span = &self.spans[started - 1];
        let TaskSteps { kind, task } = span.steps;
        Step { kind, task, index: position.min(self.last()) - span.first_position }
    }

    pub fn position(&self, kind: StepKind, task: usize, index: usize) -> Option<usize> {
        self.positions.get(&TaskSteps { kind, task })?.clone().nth(index)
    }

    /// The step in which map reads a record or, if the job is traced by task, its whole task.
    pub(super) fn mapping(&self, record: RecordRef) -> Option<usize> {
        let task = record.mapper.0;
        if record.index == SETUP {
            return self.position(StepKind::MapStart, task, 0);
        }
        self.position(StepKind::Record, task, record.index).or(self.position(
            StepKind::MapTask,
            task,
            0,
        ))
    }

    /// The step in which reduce takes a group or, if the job is traced by task, its whole task.
    pub(super) fn reducing(&self, group: GroupRef) -> Option<usize> {
        let task = group.reducer.0;
        if group.index == SETUP {
            return self.position(StepKind::ReduceStart, task, 0);
        }
        self.position(StepKind::Reduce, task, group.index).or(self.position(
            StepKind::ReduceTask,
            task,
            0,
        ))
    }

    /// The positions of a phase's steps. They are none for a phase that the run does not have.
    pub fn phase(&self, phase: Phase) -> Range<usize> {
        let start_of = |n: usize| self.spans.get(n).map_or(self.len, |span| span.first_position);
        let first = self.spans.partition_point(|span| span.steps.kind.phase() < phase);
        let past = self.spans.partition_point(|span| span.steps.kind.phase() <= phase);
        start_of(first)..start_of(past)
    }
}

//! The run as a line of steps. Tasks run in parallel; the steps take them one after another.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::run::Run;
use crate::engine::{Granularity, Stage};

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
    /// One record becomes pairs.
    Record,
    /// A mapper's final function.
    MapEnd,
    /// A Streaming mapper, from start to end.
    MapTask,
    /// The combiner folds one group.
    #[serde(rename = "fold")]
    Combine,
    CombineTask,
    /// One mapper sends one key's pairs to a reducer.
    #[serde(rename = "send")]
    Partition,
    /// One key's values come together.
    #[serde(rename = "gather")]
    Shuffle,
    /// One group becomes output.
    Reduce,
    ReduceEnd,
    ReduceTask,
    Part,
    Counters,
}

impl StepKind {
    pub fn phase(self) -> Phase {
        match self {
            Self::Start | Self::Split => Phase::Input,
            Self::Record | Self::MapEnd | Self::MapTask | Self::Combine | Self::CombineTask => {
                Phase::Map
            }
            Self::Partition => Phase::Partition,
            Self::Shuffle => Phase::Shuffle,
            Self::Reduce | Self::ReduceEnd | Self::ReduceTask => Phase::Reduce,
            Self::Part | Self::Counters => Phase::Output,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Step {
    pub kind: StepKind,
    /// The mapper or reducer.
    pub task: usize,
    /// Which of that task's records or groups.
    pub index: usize,
}

/// Holds one stretch for each task and kind of step, however many steps that makes.
#[derive(Default)]
pub struct Steps {
    /// Each stretch's first position, with its kind and task.
    stretches: Vec<(usize, StepKind, usize)>,
    spans: HashMap<(StepKind, usize), (usize, usize)>,
    len: usize,
}

impl Steps {
    pub(super) fn new(run: &Run) -> Self {
        let mut line = Self::default();
        let info = run.job.info();
        let streaming = info.capabilities.lineage == Granularity::Task;
        let map_final = info.capabilities.hooks.map_cleanup.is_some();
        let reduce_final = info.capabilities.hooks.reduce_cleanup.is_some();
        let failed = |stage, task| {
            run.failure
                .as_ref()
                .filter(|it| it.stage == stage && it.task == task)
                .map(|it| it.fault.index)
        };
        line.add(StepKind::Start, 0, 1);
        (0..run.mappers.len()).for_each(|task| line.add(StepKind::Split, task, 1));
        for (task, mapper) in run.mappers.iter().enumerate() {
            let records = if streaming { 0 } else { mapper.records.len() };
            let end = if streaming { StepKind::MapTask } else { StepKind::MapEnd };
            if line.add_task(
                [StepKind::Record, end],
                task,
                records,
                streaming || map_final,
                failed(Stage::Map, task),
            ) {
                return line;
            }
            if mapper.combined.is_some() {
                let folds = if streaming { 0 } else { mapper.emitted.groups.len() };
                if line.add_task(
                    [StepKind::Combine, StepKind::CombineTask],
                    task,
                    folds,
                    streaming,
                    failed(Stage::Combine, task),
                ) {
                    return line;
                }
            }
        }
        if !info.map_only {
            run.mappers.iter().enumerate().for_each(|(task, mapper)| {
                line.add(StepKind::Partition, task, mapper.sent().groups.len())
            });
        }
        run.reducers
            .iter()
            .enumerate()
            .for_each(|(task, reducer)| line.add(StepKind::Shuffle, task, reducer.groups.len()));
        for (task, reducer) in run.reducers.iter().enumerate() {
            let (groups, end) = if streaming {
                (0, StepKind::ReduceTask)
            } else {
                (reducer.groups.len(), StepKind::ReduceEnd)
            };
            if line.add_task(
                [StepKind::Reduce, end],
                task,
                groups,
                streaming || reduce_final,
                failed(Stage::Reduce, task),
            ) {
                return line;
            }
        }
        let parts = if info.map_only { run.mappers.len() } else { run.reducers.len() };
        (0..parts).for_each(|part| line.add(StepKind::Part, part, 1));
        line.add(StepKind::Counters, 0, 1);
        line
    }

    fn add(&mut self, kind: StepKind, task: usize, steps: usize) {
        if steps > 0 {
            self.stretches.push((self.len, kind, task));
            self.spans.insert((kind, task), (self.len, steps));
            self.len += steps;
        }
    }

    /// Adds a task's items and its end, up to the one that failed. Returns whether one did.
    fn add_task(
        &mut self,
        [item, end]: [StepKind; 2],
        task: usize,
        items: usize,
        has_end: bool,
        failed: Option<usize>,
    ) -> bool {
        self.add(item, task, failed.map_or(items, |at| items.min(at + 1)));
        self.add(end, task, failed.map_or(has_end, |at| at >= items).into());
        failed.is_some()
    }

    /// There is always a first step.
    pub fn last(&self) -> usize {
        self.len - 1
    }

    pub fn get(&self, position: usize) -> Step {
        let (first, kind, task) =
            self.stretches[self.stretches.partition_point(|&(first, ..)| first <= position) - 1];
        Step { kind, task, index: position.min(self.last()) - first }
    }

    pub fn position(&self, kind: StepKind, task: usize, index: usize) -> Option<usize> {
        self.spans
            .get(&(kind, task))
            .filter(|&&(_, steps)| index < steps)
            .map(|(first, _)| first + index)
    }

    /// The steps of a phase. They are none for a phase that the run does not have.
    pub fn phase(&self, phase: Phase) -> std::ops::Range<usize> {
        let start = |at: usize| self.stretches.get(at).map_or(self.len, |&(first, ..)| first);
        let count = |test: &dyn Fn(Phase) -> bool| {
            self.stretches.partition_point(|&(_, kind, _)| test(kind.phase()))
        };
        start(count(&|other| other < phase))..start(count(&|other| other <= phase))
    }
}

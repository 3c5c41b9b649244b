//! A position in words that survive a rerun: a phase, and a key or a record.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Phase, RecordRef, StepKind, Subject, Trace};
use crate::engine::MapperId;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Anchor {
    /// Counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub round: Option<usize>,
    pub phase: Phase,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    /// Among the lines with that key that a Streaming reducer reads, counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// `file:line`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub record: Option<String>,
    /// The mapper, the reducer or the part.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task: Option<usize>,
    /// The last step of the phase, or of the task in it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub last: bool,
    /// A simulated time. With one, the position is in the cluster's timeline.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<u64>,
    /// Among the events at that time, counted from 1. By default, the last.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub event: Option<usize>,
}

impl Trace {
    pub fn anchor(&self, position: usize) -> Anchor {
        let step = self.steps.get(position);
        let mut anchor = Anchor {
            phase: step.kind.phase(),
            key: self.group(step).map(|group| self.info().keys.show(group.key())),
            last: matches!(
                step.kind,
                StepKind::MapEnd
                    | StepKind::CombineTask
                    | StepKind::Sort
                    | StepKind::ReduceEnd
                    | StepKind::Counters
            ),
            ..Anchor::default()
        };
        if step.kind == StepKind::Record {
            let file = &self.file(step.mapper()).name;
            anchor.record = Some(format!("{file}:{}", self.line_of(step.record())));
        }
        if step.kind == StepKind::ReduceLine {
            let lines = self.received(step.reducer()).pairs_of(self.group_of_line(step).index);
            anchor.line = Some(step.index - lines.start + 1);
        }
        if !matches!(step.kind, StepKind::Start | StepKind::Counters) {
            anchor.task = Some(step.task);
        }
        anchor
    }

    /// The anchored step or, where its key or record is gone, the nearest in the same phase.
    pub fn resolve(&self, anchor: &Anchor) -> usize {
        if let Some(position) = self.resolve_exactly(anchor) {
            return position;
        }
        let in_task = anchor.task.map(|task| self.steps_of_task(anchor.phase, task));
        let near = match in_task {
            Some(steps) if !steps.is_empty() => steps,
            _ => self.steps.phase(anchor.phase),
        };
        let position = if anchor.last && !near.is_empty() { near.end - 1 } else { near.start };
        position.min(self.steps.last())
    }

    /// `None` if the anchor names no key or record that this run has in that phase.
    pub fn resolve_exactly(&self, anchor: &Anchor) -> Option<usize> {
        if let Some(record) = &anchor.record
            && let Some((file, line)) = record.rsplit_once(':')
        {
            if anchor.phase != Phase::Map {
                return None;
            }
            let record = self.find_record(file, line.parse().ok()?, anchor)?;
            return self.steps.position(StepKind::Record, record.mapper.0, record.index);
        }
        let key = self.find_key(anchor.key.as_ref()?)?;
        if anchor.phase == Phase::Map
            && let Some(position) = self.find_combine_step(&key, anchor)
        {
            return Some(position);
        }
        if anchor.phase == Phase::Reduce
            && let Some(position) = self.find_reducer_line(&key, anchor)
        {
            return Some(position);
        }
        let focus = self.follow(Subject::Key(key));
        let phase = self.steps.phase(anchor.phase);
        let first_from = |start| focus.step_from(self, start).filter(|step| phase.contains(step));
        let task_start = anchor.task.map(|task| self.steps_of_task(anchor.phase, task).start);
        task_start.and_then(first_from).or_else(|| first_from(phase.start))
    }

    /// Every mapper, with the anchor's own tried first.
    fn mappers_to_try(&self, anchor: &Anchor) -> impl Iterator<Item = MapperId> {
        let own = anchor.task.filter(|&task| task < self.mapper_count());
        own.map(MapperId).into_iter().chain(self.mappers())
    }

    fn find_combine_step(&self, key: &[u8], anchor: &Anchor) -> Option<usize> {
        self.mappers_to_try(anchor).find_map(|mapper| {
            self.steps.position(StepKind::Combine, mapper.0, self.emitted(mapper).find(key)?)
        })
    }

    fn find_reducer_line(&self, key: &[u8], anchor: &Anchor) -> Option<usize> {
        let groups = self.groups_with(key);
        let own = groups.iter().find(|group| Some(group.reducer.0) == anchor.task);
        let group = own.or(groups.first())?;
        let lines = self.received(group.reducer).pairs_of(group.index);
        let within = anchor.line.unwrap_or(1).clamp(1, lines.len()) - 1;
        self.steps.position(StepKind::ReduceLine, group.reducer.0, lines.start + within)
    }

    fn find_record(&self, name: &str, line: usize, anchor: &Anchor) -> Option<RecordRef> {
        for mapper in self.mappers_to_try(anchor) {
            let file = self.file(mapper);
            if file.name != name && file.short_name() != name {
                continue;
            }
            let records = self.record_count(mapper);
            let line_at = |index| self.line_of(RecordRef { mapper, index });
            let index = first_where(0..records, |index| line_at(index) >= line);
            if index < records && line_at(index) == line {
                return Some(RecordRef { mapper, index });
            }
        }
        None
    }

    fn steps_of_task(&self, phase: Phase, task: usize) -> Range<usize> {
        let steps = self.steps.phase(phase);
        // The very first and last steps belong to no task, so tasks are counted from 1 here.
        let order = |position: usize| {
            let step = self.steps.get(position);
            match step.kind {
                StepKind::Start => 0,
                StepKind::Counters => usize::MAX,
                _ => step.task + 1,
            }
        };
        let start_of = |task: usize| first_where(steps.clone(), |position| order(position) > task);
        start_of(task)..start_of(task.saturating_add(1))
    }
}

/// The first number in `range` that passes `test`, which must hold from there on.
fn first_where(range: Range<usize>, test: impl Fn(usize) -> bool) -> usize {
    let mut low = range.start;
    let mut high = range.end;
    while low < high {
        let middle = low.midpoint(high);
        if test(middle) { high = middle } else { low = middle + 1 }
    }
    low
}

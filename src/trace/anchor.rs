//! A position in words that survive a rerun: a phase, and a key or a record.

use serde::{Deserialize, Serialize};

use super::{Phase, StepKind, Subject, Trace};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Anchor {
    /// Counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub round: Option<usize>,
    pub phase: Phase,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    /// `file:line`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub record: Option<String>,
    /// The mapper, the reducer or the part.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task: Option<usize>,
    /// The last step of the phase, or of the task in it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub last: bool,
}

impl Trace {
    pub fn anchor(&self, position: usize) -> Anchor {
        let step = self.steps.get(position);
        Anchor {
            round: None,
            phase: step.kind.phase(),
            key: self.group(step).map(|group| self.info().keys.show(group.key())),
            record: (step.kind == StepKind::Record).then(|| {
                format!("{}:{}", self.file(step.task).name, self.line(step.task, step.index))
            }),
            task: (![StepKind::Start, StepKind::Counters].contains(&step.kind))
                .then_some(step.task),
            last: [
                StepKind::MapEnd,
                StepKind::CombineTask,
                StepKind::ReduceEnd,
                StepKind::Counters,
            ]
            .contains(&step.kind),
        }
    }

    /// The anchored step or, where its key or record is gone, the nearest in the same phase.
    pub fn resolve(&self, anchor: &Anchor) -> usize {
        let phase = self.steps.phase(anchor.phase);
        let own = anchor.task.map_or(phase.clone(), |task| self.steps_of_task(anchor.phase, task));
        let near = if own.is_empty() { phase } else { own };
        let fallback = if anchor.last && !near.is_empty() { near.end - 1 } else { near.start };
        self.resolve_exactly(anchor).unwrap_or(fallback.min(self.steps.last()))
    }

    /// `None` if the anchor names no key or record that this run has in that phase.
    pub fn resolve_exactly(&self, anchor: &Anchor) -> Option<usize> {
        if let Some((name, line)) =
            anchor.record.as_ref().and_then(|record| record.rsplit_once(':'))
        {
            let (mapper, index) = self.find_record(name, line.parse().ok()?, anchor.task)?;
            return self
                .steps
                .position(StepKind::Record, mapper, index)
                .filter(|_| anchor.phase == Phase::Map);
        }
        let key = self.find_key(anchor.key.as_ref()?)?;
        let task = anchor.task.filter(|&task| task < self.run.mappers.len());
        let fold = |mapper: usize| {
            self.steps.position(StepKind::Combine, mapper, self.emitted(mapper).find(&key)?)
        };
        let folded = || task.and_then(fold).or_else(|| (0..self.run.mappers.len()).find_map(fold));
        let focus = self.follow(Subject::Key(key.clone()));
        let phase = self.steps.phase(anchor.phase);
        let from = |start| focus.step_from(self, start).filter(|step| phase.contains(step));
        let in_task = || from(self.steps_of_task(anchor.phase, anchor.task?).start);
        (anchor.phase == Phase::Map)
            .then(folded)
            .flatten()
            .or_else(in_task)
            .or_else(|| from(phase.start))
    }

    fn steps_of_task(&self, phase: Phase, task: usize) -> std::ops::Range<usize> {
        let steps = self.steps.phase(phase);
        // The very first and last steps belong to no task.
        let order = |position: usize| match self.steps.get(position) {
            step if step.kind == StepKind::Start => 0,
            step if step.kind == StepKind::Counters => usize::MAX,
            step => step.task + 1,
        };
        let first_past =
            |task: usize| first_where(steps.clone(), |position| order(position) > task);
        first_past(task)..first_past(task.saturating_add(1))
    }

    fn find_record(&self, name: &str, line: usize, near: Option<usize>) -> Option<(usize, usize)> {
        let within = |mapper: usize| {
            let file = self.file(mapper);
            let records = self.run.mappers[mapper].records.len();
            let index = first_where(0..records, |index| self.line(mapper, index) >= line);
            ((file.name == name || file.short_name() == name)
                && index < records
                && self.line(mapper, index) == line)
                .then_some((mapper, index))
        };
        let mappers = 0..self.run.mappers.len();
        near.filter(|near| mappers.contains(near)).into_iter().chain(mappers).find_map(within)
    }

    /// The key that is written like this, if any mapper has it.
    pub fn find_key(&self, text: &str) -> Option<Vec<u8>> {
        let shelves = || {
            (0..self.run.mappers.len()).flat_map(|mapper| [self.emitted(mapper), self.sent(mapper)])
        };
        // A Python job may mix types of key, and these sort to different ends.
        let filled = shelves().filter(|shelf| !shelf.groups.is_empty()).take(4);
        let examples = filled.flat_map(|shelf| {
            [0, shelf.groups.len() / 2, shelf.groups.len() - 1].map(|n| Some(shelf.get(n).key()))
        });
        let mut readings: Vec<Vec<u8>> = examples
            .chain([None])
            .filter_map(|example| self.info().keys.parse(text, example))
            .collect();
        readings.dedup();
        readings.into_iter().find(|key| shelves().any(|shelf| shelf.find(key).is_some()))
    }
}

/// The first number in `range` that passes `test`, which must hold from there on.
pub(super) fn first_where(range: std::ops::Range<usize>, test: impl Fn(usize) -> bool) -> usize {
    let mut low = range.start;
    let mut high = range.end;
    while low < high {
        let middle = low.midpoint(high);
        if test(middle) { high = middle } else { low = middle + 1 }
    }
    low
}

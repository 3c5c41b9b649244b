//! Partition: the reducer that each pair goes to. A mapper takes one step for each of its keys,
//! in the order that they first appeared.

use crate::engine::{Group, Groups, MapperId, Pair, PairId, Partitioner, ReducerId};
use crate::trace::{Step, StepKind, Trace};

impl Trace {
    pub fn partitioner(&self) -> &Partitioner {
        &self.run.partitioner
    }

    /// A pair as it left its mapper.
    pub fn sent_pair(&self, id: PairId) -> Pair<'_> {
        self.run.sent.pair(id)
    }

    /// The reducer that a sent pair goes to.
    pub fn reducer_of(&self, id: PairId) -> ReducerId {
        ReducerId(self.run.reducer_of(id))
    }

    /// The reducer that a mapper sent its first pair with `key` to.
    pub fn reducer_of_key(&self, mapper: MapperId, key: &[u8]) -> Option<ReducerId> {
        let sent = self.sent(mapper);
        Some(self.reducer_of(sent.get(sent.find(key)?).ids[0]))
    }

    /// Whether the first pairs of a mapper's group go to more than one reducer.
    pub fn is_scattered(&self, group: &Group) -> bool {
        let reducer = self.reducer_of(group.ids[0]);
        group.ids.iter().take(Groups::LARGE).any(|&id| self.reducer_of(id) != reducer)
    }

    /// For a step of the partition phase.
    pub fn partition_progress(&self, step: Step) -> PartitionProgress<'_> {
        PartitionProgress { trace: self, step }
    }

    /// The step in which a mapper sends its pairs with `key`.
    pub(in crate::trace) fn partition_step(&self, mapper: MapperId, key: &[u8]) -> Option<usize> {
        let sent = self.sent(mapper);
        let first_pair = |group: usize| sent.get(group).ids[0];
        let wanted = first_pair(sent.find(key)?);
        let first_seen = &self.run.mappers[mapper.0].sent().first_seen;
        let index = first_seen.partition_point(|&group| first_pair(group as usize) < wanted);
        self.steps.position(StepKind::Partition, mapper.0, index)
    }
}

/// A mapper's output, part of which has been given its reducer.
#[derive(Clone, Copy)]
pub struct PartitionProgress<'a> {
    trace: &'a Trace,
    step: Step,
}

impl<'a> PartitionProgress<'a> {
    /// The group of the mapper's nth partition step.
    pub fn group(self, n: usize) -> Group<'a> {
        let first_seen = &self.trace.run.mappers[self.step.task].sent().first_seen;
        self.trace.sent(self.step.mapper()).get(first_seen[n] as usize)
    }

    /// The group that is sent in this step.
    pub fn current(self) -> Group<'a> {
        self.group(self.step.index)
    }

    /// The nth pair, in the order that the mapper or its combiner wrote them.
    pub fn pair(self, n: usize) -> Pair<'a> {
        self.trace.sent_pair(self.trace.run.mappers[self.step.task].sent().id(n))
    }

    /// How many pairs were written before the first of the current group.
    pub fn pairs_before_current(self) -> usize {
        let first = self.current().ids[0];
        self.trace.run.mappers[self.step.task].sent().count_while(|id| id < first)
    }

    /// Whether a pair's key has had its step, so that its reducer is known.
    pub fn is_sent(self, pair: Pair) -> bool {
        let sent = self.trace.sent(self.step.mapper());
        let first = sent.find(pair.key).map_or(pair.id, |group| sent.get(group).ids[0]);
        first <= self.current().ids[0]
    }
}

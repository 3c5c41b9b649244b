//! Map: the pairs that each record made, and what a mapper has emitted so far.

use std::ops::Range;

use crate::engine::{Group, MapperId, Pair, PairId, order_in_task};
use crate::trace::{RecordRef, Step, StepKind, Trace};

impl Trace {
    pub fn is_combined(&self) -> bool {
        self.run.is_combined()
    }

    /// A pair as map emitted it.
    pub fn emitted_pair(&self, id: PairId) -> Pair<'_> {
        self.run.emitted().pair(id)
    }

    /// A mapper's pairs are numbered from 0, in the order that it emitted them.
    pub fn nth_emitted(&self, mapper: MapperId, n: usize) -> Pair<'_> {
        self.emitted_pair(self.run.mappers[mapper.0].emitted.id(n))
    }

    /// The inverse of [`Self::nth_emitted`].
    pub fn emitted_before(&self, id: PairId) -> usize {
        self.run.mappers[id.mapper().0].emitted.count_while(|earlier| earlier < id)
    }

    /// The numbers of a record's pairs among those that its mapper emitted.
    pub fn pairs_of_record(&self, record: RecordRef) -> Range<usize> {
        let emitted = &self.run.mappers[record.mapper.0].emitted;
        let before =
            |order| emitted.count_while(|id| order_in_task(self.emitted_pair(id).record) < order);
        let order = order_in_task(record.index);
        before(order)..before(order + 1)
    }

    /// The numbers of the pairs that a map step emitted. A sort step is about all of them.
    pub fn pairs_of_step(&self, step: Step) -> Range<usize> {
        if step.kind == StepKind::Sort {
            return 0..self.emitted(step.mapper()).pair_count();
        }
        self.pairs_of_record(RecordRef { mapper: step.mapper(), index: self.item(step) })
    }

    /// The record at which a pair was emitted, if that is known. [`Self::records_behind`] has all
    /// that it may come from.
    pub fn record_of(&self, id: PairId) -> Option<RecordRef> {
        let record = RecordRef { mapper: id.mapper(), index: self.emitted_pair(id).record };
        let is_from_setup_or_cleanup = record.index >= self.record_count(record.mapper);
        if self.is_whole_mapper(record.mapper) || is_from_setup_or_cleanup {
            None
        } else {
            Some(record)
        }
    }

    /// What the job found wrong with a record that it skipped.
    pub fn skip_reason(&self, record: RecordRef) -> Option<&str> {
        let log = &self.run.mappers[record.mapper.0].log;
        log.reasons.get(&record.index).map(|reason| &reason[..])
    }

    /// A mapper at the moment when it has emitted its first `pairs` pairs.
    pub fn map_progress(&self, mapper: MapperId, pairs: usize) -> MapProgress<'_> {
        let emitted = &self.run.mappers[mapper.0].emitted;
        let next = if pairs < emitted.len() { Some(emitted.id(pairs)) } else { None };
        MapProgress { trace: self, mapper, first_seen: &emitted.first_seen, next }
    }
}

/// What a mapper has emitted so far. Its keys are numbered in the order that they first appeared.
#[derive(Clone, Copy)]
pub struct MapProgress<'a> {
    trace: &'a Trace,
    mapper: MapperId,
    first_seen: &'a [u32],
    /// The first pair that is still to come.
    next: Option<PairId>,
}

impl<'a> MapProgress<'a> {
    /// The number of distinct keys so far.
    pub fn key_count(self) -> usize {
        self.first_seen.partition_point(|&group| self.is_emitted(self.first_pair(group as usize)))
    }

    /// All pairs with the nth key, even those still to come.
    pub fn group(self, n: usize) -> Group<'a> {
        self.trace.emitted(self.mapper).get(self.first_seen[n] as usize)
    }

    /// The number of pairs with the nth key so far.
    pub fn value_count(self, n: usize) -> usize {
        self.group(n).ids.partition_point(|&id| self.is_emitted(id))
    }

    pub fn number_of_key(self, key: &[u8]) -> Option<usize> {
        let first = self.first_pair(self.trace.emitted(self.mapper).find(key)?);
        Some(self.first_seen.partition_point(|&group| self.first_pair(group as usize) < first))
    }

    fn first_pair(self, group: usize) -> PairId {
        self.trace.emitted(self.mapper).get(group).ids[0]
    }

    fn is_emitted(self, id: PairId) -> bool {
        self.next.is_none_or(|next| id < next)
    }
}

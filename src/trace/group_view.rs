//! One task's pairs as key groups, with equal neighbouring values counted: `1 ×48,210`.

use std::ops::Range;

use rayon::prelude::*;

use super::Trace;
use super::run::Run;
use crate::engine::{Group, Groups, MapperId, Pair, PairId, ReducerId, Store};

/// One task's groups. Its pairs are numbered from 0, group after group.
#[derive(Clone, Copy)]
pub struct GroupView<'a> {
    groups: &'a Groups,
    store: &'a Store,
    long_repeats: &'a [Range<usize>],
}

/// Neighbouring pairs with one value.
#[derive(Clone, Copy)]
pub struct Repeat<'a> {
    pub first: Pair<'a>,
    pub times: usize,
}

/// For each task, where a value repeats too often to be counted on every key press.
pub(super) struct RepeatIndex {
    emitted: Vec<Vec<Range<usize>>>,
    /// Empty if no combiner ran.
    combined: Vec<Vec<Range<usize>>>,
    received: Vec<Vec<Range<usize>>>,
}

impl RepeatIndex {
    pub fn new(run: &Run) -> Self {
        let emitted = run.mappers.par_iter().map(|mapper| &mapper.emitted);
        let combined = run.mappers.par_iter().filter_map(|mapper| mapper.combined.as_ref());
        let reducers = run.reducers.par_iter();
        Self {
            emitted: emitted.map(|pairs| long_repeats(&pairs.groups, run.emitted())).collect(),
            combined: combined.map(|pairs| long_repeats(&pairs.groups, &run.sent)).collect(),
            received: reducers.map(|reducer| long_repeats(&reducer.groups, &run.sent)).collect(),
        }
    }
}

fn long_repeats(groups: &Groups, store: &Store) -> Vec<Range<usize>> {
    let mut repeats = Vec::new();
    for group in groups.all(store).filter(|group| group.len() >= Groups::LARGE) {
        let mut start = groups.range(group.index).start;
        let mut values = group.each_id().map(|id| store.value(id)).peekable();
        while let Some(value) = values.next() {
            let mut times = 1;
            while values.next_if_eq(&value).is_some() {
                times += 1;
            }
            if times >= Groups::LARGE {
                repeats.push(start..start + times);
            }
            start += times;
        }
    }
    repeats
}

impl Trace {
    /// A mapper's pairs before any combiner.
    pub fn emitted(&self, mapper: MapperId) -> GroupView<'_> {
        GroupView {
            groups: &self.run.mappers[mapper.0].emitted.groups,
            store: self.run.emitted(),
            long_repeats: &self.repeats.emitted[mapper.0],
        }
    }

    /// A mapper's pairs as they leave it.
    pub fn sent(&self, mapper: MapperId) -> GroupView<'_> {
        let combined = self.repeats.combined.get(mapper.0);
        GroupView {
            groups: &self.run.mappers[mapper.0].sent().groups,
            store: &self.run.sent,
            long_repeats: combined.unwrap_or(&self.repeats.emitted[mapper.0]),
        }
    }

    /// A reducer's pairs after the shuffle.
    pub fn received(&self, reducer: ReducerId) -> GroupView<'_> {
        GroupView {
            groups: &self.run.reducers[reducer.0].groups,
            store: &self.run.sent,
            long_repeats: &self.repeats.received[reducer.0],
        }
    }
}

impl<'a> GroupView<'a> {
    /// The number of groups.
    pub fn len(self) -> usize {
        self.groups.len()
    }

    pub fn is_empty(self) -> bool {
        self.groups.is_empty()
    }

    pub fn get(self, group: usize) -> Group<'a> {
        self.groups.get(self.store, group)
    }

    pub fn iter(self) -> impl Iterator<Item = Group<'a>> {
        self.groups.all(self.store)
    }

    /// The first group that holds `key`.
    pub fn find(self, key: &[u8]) -> Option<usize> {
        self.groups.find(self.store, key)
    }

    /// How many groups start with a key below `key`.
    pub fn rank(self, key: &[u8]) -> usize {
        self.groups.rank(self.store, key)
    }

    /// How many groups there are up to and including that of `key`, which may have none.
    pub fn count_through(self, key: &[u8]) -> usize {
        match self.find(key) {
            Some(group) => group + 1,
            None => self.rank(key),
        }
    }

    pub fn is_in_key_order(self) -> bool {
        self.groups.is_in_key_order()
    }

    pub fn pair_count(self) -> usize {
        self.groups.ids().len()
    }

    pub fn nth_pair(self, n: usize) -> Pair<'a> {
        self.store.pair(self.groups.ids()[n])
    }

    /// The numbers of a group's pairs.
    pub fn pairs_of(self, group: usize) -> Range<usize> {
        self.groups.range(group)
    }

    /// The group that holds pair number `n`.
    pub fn group_of_pair(self, n: usize) -> usize {
        self.groups.holding(n)
    }

    /// The value of one of this task's pairs.
    pub fn value(self, id: PairId) -> &'a [u8] {
        self.store.value(id)
    }

    /// The left and the right values of a join among `pairs`, which are the start of one group.
    pub fn sides(self, pairs: Range<usize>) -> [&'a [PairId]; 2] {
        let group = self.get(self.group_of_pair(pairs.start));
        let (left, right) = group.sides();
        if pairs.len() == group.len() {
            return [left.ids(), right.ids()];
        }
        // Only a mapper's groups are ever taken in part, and those are in the order emitted.
        let last = self.nth_pair(pairs.end - 1).id;
        [left.ids(), right.ids()].map(|ids| &ids[..ids.partition_point(|&id| id <= last)])
    }

    /// The values of some pairs, with equal neighbours counted.
    pub fn repeats(self, pairs: Range<usize>) -> impl Iterator<Item = Repeat<'a>> {
        let mut start = pairs.start;
        std::iter::from_fn(move || {
            if start >= pairs.end {
                return None;
            }
            let repeat = self.first_repeat(start..pairs.end);
            start += repeat.times;
            Some(repeat)
        })
    }

    fn first_repeat(self, pairs: Range<usize>) -> Repeat<'a> {
        let first = self.nth_pair(pairs.start);
        let passed = self.long_repeats.partition_point(|long| long.end <= pairs.start);
        if let Some(long) = self.long_repeats.get(passed)
            && long.start <= pairs.start
        {
            return Repeat { first, times: long.end.min(pairs.end) - pairs.start };
        }
        let ids = self.groups.ids()[pairs].iter().take(Groups::LARGE);
        Repeat { first, times: ids.take_while(|&&id| self.value(id) == first.value).count() }
    }
}

//! Shuffle: what each mapper sends to each reducer, and how the sorted runs merge into groups.

use std::ops::Range;

use rayon::prelude::*;

use crate::engine::{Group, MapperId, PairId, ReducerId, Side};
use crate::trace::run::Run;
use crate::trace::{GroupRef, Repeat, Trace};

/// How far to look in a mapper's keys for the next ones that go to one reducer.
const LOOK_AHEAD: usize = 400;

/// A mapper, and how many pairs it sends to one reducer.
#[derive(Clone, Copy)]
pub struct Sender {
    pub mapper: MapperId,
    pub pairs: u64,
}

/// The pairs that one mapper adds to a reducer's group.
#[derive(Clone)]
pub struct Contribution {
    pub mapper: MapperId,
    /// Their numbers in [`Trace::sent`].
    pub pairs: Range<usize>,
}

impl Sender {
    pub(in crate::trace) fn of_each_reducer(run: &Run) -> Vec<Vec<Self>> {
        run.reducers.par_iter().map(|reducer| Self::of_pairs(reducer.groups.ids())).collect()
    }

    fn of_pairs(ids: &[PairId]) -> Vec<Self> {
        let mut counts = foldhash::HashMap::default();
        for neighbours in ids.chunk_by(|a, b| a.mapper() == b.mapper()) {
            *counts.entry(neighbours[0].mapper()).or_default() += neighbours.len() as u64;
        }
        let mut senders: Vec<Self> =
            counts.into_iter().map(|(mapper, pairs)| Self { mapper, pairs }).collect();
        senders.sort_unstable_by_key(|sender| sender.mapper);
        senders
    }
}

impl Trace {
    /// The mappers that send a reducer any pairs, in order.
    pub fn senders(&self, reducer: ReducerId) -> &[Sender] {
        &self.senders[reducer.0]
    }

    /// How many pairs one mapper sends to one reducer.
    pub fn traffic(&self, mapper: MapperId, reducer: ReducerId) -> u64 {
        let senders = self.senders(reducer);
        let found = senders.binary_search_by_key(&mapper, |sender| sender.mapper);
        found.map_or(0, |at| senders[at].pairs)
    }

    /// All of a reducer's pairs as they arrive, mapper by mapper. This sorts them, so it is for
    /// small partitions.
    pub fn arrivals(&self, reducer: ReducerId) -> Vec<PairId> {
        let mut ids = self.run.reducers[reducer.0].groups.ids().to_vec();
        if self.is_combined() {
            // A combiner leaves its pairs in key order.
            ids.sort_by_key(|&id| (id.mapper(), self.run.sent.key(id), id));
        } else {
            ids.sort_unstable();
        }
        ids
    }

    /// The mappers that a group's values come from, in order.
    pub fn contributions(&self, at: GroupRef) -> Vec<Contribution> {
        let group = self.group_at(at);
        if self.continues_a_key(at) || self.continues_a_key(GroupRef { index: at.index + 1, ..at })
        {
            return self.contributions_by_pair(&group);
        }
        let senders = self.senders(at.reducer);
        // Either list has every mapper that adds to the group, so the shorter one will do.
        let mut mappers: Vec<MapperId> = if senders.len() < group.len() {
            senders.iter().map(|sender| sender.mapper).collect()
        } else {
            group.ids.iter().map(|id| id.mapper()).collect()
        };
        mappers.sort_unstable();
        mappers.dedup();
        // A grouping comparator may have put several neighbouring keys in the group.
        let last_key = group.pair(group.len() - 1).key;
        let mut contributions = Vec::new();
        for mapper in mappers {
            let sent = self.sent(mapper);
            let first = sent.rank(group.key());
            let past = sent.count_through(last_key);
            if first < past && self.reducer_of(sent.get(first).ids[0]) == at.reducer {
                let pairs = sent.pairs_of(first).start..sent.pairs_of(past - 1).end;
                contributions.push(Contribution { mapper, pairs });
            }
        }
        contributions
    }

    /// Whether a group starts with the key that the one before it ended with. A comparator that
    /// never returns 0 does that.
    pub fn continues_a_key(&self, at: GroupRef) -> bool {
        let groups = self.received(at.reducer);
        if !(1..groups.len()).contains(&at.index) {
            return false;
        }
        let before = groups.get(at.index - 1);
        before.pair(before.len() - 1).key == groups.get(at.index).key()
    }

    /// For a group that has only some of the pairs with its key.
    fn contributions_by_pair(&self, group: &Group) -> Vec<Contribution> {
        let mut ids = group.ids.to_vec();
        ids.sort_unstable_by_key(|&id| (id.mapper(), self.run.sent.key(id), id));
        let contribution = |ids: &[PairId]| {
            let mapper = ids[0].mapper();
            let sent = self.sent(mapper);
            let with_key = sent.find(self.run.sent.key(ids[0]))?;
            let earlier = sent.get(with_key).ids.partition_point(|&id| id < ids[0]);
            let first = sent.pairs_of(with_key).start + earlier;
            Some(Contribution { mapper, pairs: first..first + ids.len() })
        };
        ids.chunk_by(|a, b| a.mapper() == b.mapper()).filter_map(contribution).collect()
    }

    /// Whether a mapper adds any value from one side of a join.
    pub fn contributes_side(&self, contribution: &Contribution, side: Side) -> bool {
        let sent = self.sent(contribution.mapper);
        let group = sent.get(sent.group_of_pair(contribution.pairs.start));
        !group.side(Some(side)).is_empty()
    }

    /// The start of what is left of a mapper's sorted run when the merge reaches a group.
    pub fn remaining_run(
        &self,
        mapper: MapperId,
        at: GroupRef,
    ) -> impl Iterator<Item = Repeat<'_>> {
        let sent = self.sent(mapper);
        (sent.rank(self.group_at(at).key())..sent.len())
            .take(LOOK_AHEAD)
            .filter(move |&group| self.reducer_of(sent.get(group).ids[0]) == at.reducer)
            .flat_map(move |group| sent.repeats(sent.pairs_of(group)))
    }

    /// How many pairs [`Self::remaining_run`] has. `None` if the run is too long to count at once.
    pub fn remaining_pairs(&self, mapper: MapperId, at: GroupRef) -> Option<usize> {
        let sent = self.sent(mapper);
        let groups = sent.rank(self.group_at(at).key())..sent.len();
        if groups.len() > LOOK_AHEAD {
            return None;
        }
        let in_run = groups.filter(|&group| self.reducer_of(sent.get(group).ids[0]) == at.reducer);
        Some(in_run.map(|group| sent.pairs_of(group).len()).sum())
    }

    /// The first group whose key has come before on its reducer, with another key in between.
    pub fn repeated_key(&self) -> Option<GroupRef> {
        self.reducers().find_map(|reducer| {
            let index = self.run.reducers[reducer.0].groups.repeated_key(&self.run.sent)?;
            Some(GroupRef { reducer, index })
        })
    }
}

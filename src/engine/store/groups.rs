//! Sorted pairs as groups: a key, and all of its values.

use std::ops::Range;

use super::{Pair, PairId, Store};
use crate::bytes::PaddedSlice;
use crate::engine::Side;

#[derive(Debug)]
pub struct Groups {
    /// Where each group starts among the ids, and last where they end.
    starts: Vec<u32>,
    ids: Vec<PairId>,
    /// The pairs of this partition that come before these.
    pairs_before: u64,
    /// For a join, the ids again with each group's left values first, and how many those are.
    ids_by_side: Vec<PairId>,
    lefts: Vec<u32>,
    /// The groups in key order, if they are not in that order themselves. A key may then have several.
    by_key: Option<Vec<u32>>,
}

/// Some neighbouring groups.
#[derive(Clone)]
pub struct GroupIter<'a> {
    groups: &'a Groups,
    store: &'a Store,
    range: Range<usize>,
}

#[derive(Clone, Copy)]
pub struct Group<'a> {
    pub index: usize,
    groups: &'a Groups,
    store: &'a Store,
    start: usize,
    pub ids: &'a [PairId],
}

/// A group's values, or those of one side without their tag.
#[derive(Clone, Copy)]
pub struct Values<'a> {
    store: &'a Store,
    pub(super) side: Option<Side>,
    ids: &'a [PairId],
}

/// One pair, as reduce sees it.
#[derive(Clone, Copy)]
pub struct KeyValue<'a> {
    pub key: PaddedSlice<'a>,
    pub value: PaddedSlice<'a>,
}

impl Default for Groups {
    fn default() -> Self {
        Self::new(Vec::new(), Vec::new())
    }
}

impl Groups {
    /// A group of this many values is too slow to walk on every key press.
    pub const LARGE: usize = 256;

    pub(super) fn new(mut starts: Vec<u32>, ids: Vec<PairId>) -> Self {
        starts.push(ids.len() as u32);
        Self {
            starts,
            ids,
            pairs_before: 0,
            ids_by_side: Vec::new(),
            lefts: Vec::new(),
            by_key: None,
        }
    }

    /// Pairs in the order given. A group is as many neighbours as have one key.
    pub(in crate::engine) fn of_neighbours(ids: Vec<PairId>, store: &Store) -> Self {
        let is_start = |&n: &usize| n == 0 || store.key(ids[n - 1]) != store.key(ids[n]);
        let starts = (0..ids.len()).filter(is_start).map(|n| n as u32).collect();
        Self::new(starts, ids).indexed(store)
    }

    /// Notes the order of the keys, if it is not that of the groups.
    fn indexed(mut self, store: &Store) -> Self {
        let mut by_key: Vec<u32> = (0..self.len() as u32).collect();
        by_key.sort_by_key(|&index| self.get(store, index as usize).key());
        self.by_key = (!by_key.is_sorted()).then_some(by_key);
        self
    }

    pub fn is_in_key_order(&self) -> bool {
        self.by_key.is_none()
    }

    /// Every group that holds `key`, in order.
    pub fn find_all(&self, store: &Store, key: &[u8]) -> Vec<usize> {
        let Some(by_key) = &self.by_key else { return self.find(store, key).into_iter().collect() };
        let first = by_key.partition_point(|&index| self.get(store, index as usize).key() < key);
        let indexes = by_key[first..].iter().map(|&index| index as usize);
        indexes.take_while(|&index| self.get(store, index).key() == key).collect()
    }

    /// The first key that comes again after another key, as the second of its groups.
    pub fn repeated_key(&self, store: &Store) -> Option<usize> {
        let key = |index: u32| self.get(store, index as usize).key();
        let repeats = self.by_key.as_ref()?.windows(2).filter(|two| key(two[0]) == key(two[1]));
        repeats.map(|two| two[1] as usize).min()
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    /// Every pair, group after group.
    pub fn ids(&self) -> &[PairId] {
        &self.ids
    }

    /// Where a group's pairs are among [`Self::ids`].
    #[inline(always)]
    pub fn range(&self, index: usize) -> Range<usize> {
        self.starts[index] as usize..self.starts[index + 1] as usize
    }

    /// The group that holds pair `n` of [`Self::ids`].
    pub fn holding(&self, n: usize) -> usize {
        self.starts.partition_point(|&start| start as usize <= n) - 1
    }

    #[inline(always)]
    pub fn get<'a>(&'a self, store: &'a Store, index: usize) -> Group<'a> {
        let range = self.range(index);
        Group { index, groups: self, store, start: range.start, ids: &self.ids[range] }
    }

    pub fn all<'a>(&'a self, store: &'a Store) -> GroupIter<'a> {
        GroupIter { groups: self, store, range: 0..self.len() }
    }

    /// How many groups start with a key below `key`.
    pub fn rank(&self, store: &Store, key: &[u8]) -> usize {
        self.starts[..self.len()]
            .partition_point(|&start| store.key(self.ids[start as usize]) < key)
    }

    /// The first group that holds `key`.
    pub fn find(&self, store: &Store, key: &[u8]) -> Option<usize> {
        if let Some(by_key) = &self.by_key {
            let first =
                by_key.partition_point(|&index| self.get(store, index as usize).key() < key);
            return by_key
                .get(first)
                .map(|&index| index as usize)
                .filter(|&index| self.get(store, index).key() == key);
        }
        let rank = self.rank(store, key);
        let holds = |&index: &usize| {
            let group = self.get(store, index);
            (group.key()..=group.pair(group.len() - 1).key).contains(&key)
        };
        (rank.saturating_sub(1)..self.len().min(rank + 1)).find(holds)
    }

    pub(in crate::engine) fn set_pairs_before(&mut self, pairs: u64) {
        self.pairs_before = pairs;
    }

    /// Lets `reorder` change the order of each group's pairs.
    pub(in crate::engine) fn reorder_each(&mut self, reorder: impl Fn(&mut [PairId])) {
        for index in 0..self.len() {
            let range = self.range(index);
            reorder(&mut self.ids[range]);
        }
    }

    /// Hadoop's grouping comparator: it only decides whether neighbours share a reduce call.
    pub(in crate::engine) fn join_neighbours<'a>(
        &mut self,
        store: &'a Store,
        grouping_key: impl Fn(Pair<'a>) -> &'a [u8],
    ) {
        let grouping_key = |start: &u32| grouping_key(store.pair(self.ids[*start as usize]));
        let end = self.starts.pop();
        self.starts.dedup_by(|later, earlier| grouping_key(later) == grouping_key(earlier));
        self.starts.extend(end);
        if self.by_key.is_some() {
            *self = std::mem::take(self).indexed(store);
        }
    }

    /// Makes the groups start where a job says that they did. If it did not get to the end, the
    /// later groups stay as they are.
    pub(in crate::engine) fn regroup(&mut self, store: &Store, mut starts: Vec<u32>, is_all: bool) {
        if self.is_empty() {
            return;
        }
        let end = self.starts.pop();
        if !is_all {
            let last = starts.last().copied();
            starts.extend(self.starts.iter().filter(|&&start| Some(start) > last));
        }
        starts.extend(end);
        self.starts = starts;
        *self = std::mem::take(self).indexed(store);
    }

    /// The groups of neighbouring buckets as one.
    pub fn concat(mut parts: Vec<Self>) -> Self {
        if parts.len() == 1 {
            return parts.remove(0);
        }
        let starts: usize = parts.iter().map(Self::len).sum();
        let ids = parts.iter().map(|part| part.ids.len()).sum();
        let mut all = Self::new(Vec::with_capacity(starts + 1), Vec::with_capacity(ids));
        for part in parts {
            all.append(part);
        }
        all
    }

    /// Adds the groups of the next bucket.
    pub(in crate::engine) fn append(&mut self, later: Self) {
        // Groups that are out of order are a whole partition, so nothing comes before them.
        self.by_key = later.by_key;
        let shift = self.ids.len() as u32;
        self.starts.extend(later.starts[1..].iter().map(|start| start + shift));
        self.ids.extend(later.ids);
        self.ids_by_side.extend(later.ids_by_side);
        self.lefts.extend(later.lefts);
    }

    /// Parts each group's values by their table, for [`Group::sides`].
    pub(in crate::engine) fn index_sides(&mut self, store: &Store) {
        let mut rights = Vec::new();
        self.ids_by_side = Vec::with_capacity(self.ids.len());
        self.lefts = Vec::with_capacity(self.len());
        for index in 0..self.len() {
            let ids = &self.ids[self.range(index)];
            for (n, &id) in self.range(index).zip(ids) {
                store.prefetch(&self.ids, n);
                match Side::of(store.value(id)) {
                    Side::Left => self.ids_by_side.push(id),
                    Side::Right => rights.push(id),
                }
            }
            self.lefts.push((ids.len() - rights.len()) as u32);
            self.ids_by_side.append(&mut rights);
        }
    }

    /// Gives back spare room, for groups that are to be kept.
    pub fn shrink_to_fit(&mut self) {
        self.starts.shrink_to_fit();
    }
}

impl<'a> Iterator for GroupIter<'a> {
    type Item = Group<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Group<'a>> {
        let group = self.groups.get(self.store, self.range.next()?);
        self.store.prefetch(self.groups.ids(), group.start);
        Some(group)
    }

    fn nth(&mut self, n: usize) -> Option<Group<'a>> {
        self.range.nth(n).map(|index| self.groups.get(self.store, index))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.range.size_hint()
    }
}

impl ExactSizeIterator for GroupIter<'_> {}

impl<'a> GroupIter<'a> {
    /// All of their pairs as one group, if there are any.
    pub fn joined(mut self) -> Option<Group<'a>> {
        let end = self.groups.starts[self.range.end] as usize;
        let first = self.next()?;
        Some(Group { ids: &self.groups.ids[first.start..end], ..first })
    }
}

impl<'a> Group<'a> {
    #[inline(always)]
    pub fn key(&self) -> &'a [u8] {
        self.store.key(self.ids[0])
    }

    #[inline(always)]
    #[expect(clippy::len_without_is_empty, reason = "a group always has a value")]
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    pub fn pair(&self, n: usize) -> Pair<'a> {
        self.store.pair(self.ids[n])
    }

    /// The ids in order, with the pairs after each on their way into the cache.
    #[inline(always)]
    pub fn each_id(self) -> impl Iterator<Item = PairId> {
        (self.start..).zip(self.ids).map(move |(n, &id)| {
            self.store.prefetch(self.groups.ids(), n);
            id
        })
    }

    pub fn pairs(self) -> impl Iterator<Item = Pair<'a>> {
        self.each_id().map(move |id| self.store.pair(id))
    }

    /// How many pairs this reducer has seen before this group.
    #[inline(always)]
    pub fn pairs_before(&self) -> u64 {
        self.groups.pairs_before + self.start as u64
    }

    /// This group as a batch of its own.
    pub fn alone(&self) -> GroupIter<'a> {
        GroupIter { groups: self.groups, store: self.store, range: self.index..self.index + 1 }
    }

    #[inline(always)]
    pub fn values(&self) -> Values<'a> {
        Values { store: self.store, side: None, ids: self.ids }
    }

    /// The values in order.
    #[inline(always)]
    pub fn each_value(self) -> impl Iterator<Item = &'a [u8]> {
        self.each_id().map(move |id| self.store.value(id))
    }

    /// A join's values: those from the left table, and those from the right.
    #[inline(always)]
    pub fn sides(&self) -> (Values<'a>, Values<'a>) {
        let (lefts, rights) = self.groups.ids_by_side[self.groups.range(self.index)]
            .split_at(self.groups.lefts[self.index] as usize);
        let side = |side, ids| Values { store: self.store, side: Some(side), ids };
        (side(Side::Left, lefts), side(Side::Right, rights))
    }

    /// One side of a join's values, or all values.
    pub fn side(&self, side: Option<Side>) -> Values<'a> {
        match side {
            Some(Side::Left) => self.sides().0,
            Some(Side::Right) => self.sides().1,
            None => self.values(),
        }
    }
}

impl<'a> Values<'a> {
    #[inline(always)]
    pub fn ids(&self) -> &'a [PairId] {
        self.ids
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.ids().len()
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub fn get(&self, n: usize) -> KeyValue<'a> {
        self.store.prefetch(self.ids, n);
        let pair = self.store.raw(self.ids()[n]);
        KeyValue { key: pair.key, value: pair.value().skip(self.side.is_some().into()) }
    }
}

//! Sorted pairs as groups: a key, and all of its values.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Job, Pair, Place, Store, java_hash};
use crate::input::Piece;

/// The order of a group's values. Hadoop promises none.
#[derive(Debug, Clone, Copy, Default, PartialEq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ValueOrder {
    #[default]
    Input,
    Sorted,
    Reversed,
    Shuffled,
}

impl ValueOrder {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// The table that a value of a join comes from. It is the value's first byte.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    #[inline(always)]
    pub fn of(value: &[u8]) -> Self {
        if value.first() == Some(&(Self::Left as u8)) { Self::Left } else { Self::Right }
    }
}

#[derive(Debug)]
pub struct Groups {
    /// Where each group starts among the places, and last where they end.
    starts: Vec<u32>,
    places: Vec<Place>,
    /// The pairs of this partition that come before these.
    pub(super) position: u64,
    /// For a join, the places again with each group's left values first, and how many those are.
    by_side: Vec<Place>,
    lefts: Vec<u32>,
    /// The groups in key order, if they are not in that order themselves. A key may then have several.
    by_key: Option<Vec<u32>>,
}

/// Some neighbouring groups.
#[derive(Clone)]
pub struct Batch<'a> {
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
    pub places: &'a [Place],
}

/// A group's values, or those of one side without their tag.
#[derive(Clone, Copy)]
pub struct Values<'a> {
    store: &'a Store,
    pub(super) side: Option<Side>,
    places: &'a [Place],
}

/// One pair, as reduce sees it.
#[derive(Clone, Copy)]
pub struct Arrival<'a> {
    pub key: Piece<'a>,
    pub value: Piece<'a>,
}

impl Default for Groups {
    fn default() -> Self {
        Self::new(Vec::new(), Vec::new())
    }
}

impl Groups {
    /// A group of this many values is too slow to walk on every key press.
    pub const LARGE: usize = 256;

    pub(super) fn new(mut starts: Vec<u32>, places: Vec<Place>) -> Self {
        starts.push(places.len() as u32);
        Self { starts, places, position: 0, by_side: Vec::new(), lefts: Vec::new(), by_key: None }
    }

    /// Pairs in the order given. A group is as many neighbours as have one key.
    pub(super) fn of_neighbours(places: Vec<Place>, store: &Store) -> Self {
        let is_start = |&n: &usize| n == 0 || store.key(places[n - 1]) != store.key(places[n]);
        let starts = (0..places.len()).filter(is_start).map(|n| n as u32).collect();
        Self::new(starts, places).indexed(store)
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
        self.places.is_empty()
    }

    /// Every pair, group after group.
    pub fn places(&self) -> &[Place] {
        &self.places
    }

    /// Where a group's pairs are among [`Self::places`].
    #[inline(always)]
    pub fn range(&self, index: usize) -> Range<usize> {
        self.starts[index] as usize..self.starts[index + 1] as usize
    }

    /// The group that holds pair `n` of [`Self::places`].
    pub fn holding(&self, n: usize) -> usize {
        self.starts.partition_point(|&start| start as usize <= n) - 1
    }

    #[inline(always)]
    pub fn get<'a>(&'a self, store: &'a Store, index: usize) -> Group<'a> {
        let range = self.range(index);
        Group { index, groups: self, store, start: range.start, places: &self.places[range] }
    }

    pub fn all<'a>(&'a self, store: &'a Store) -> Batch<'a> {
        Batch { groups: self, store, range: 0..self.len() }
    }

    /// How many groups start with a key below `key`.
    pub fn rank(&self, store: &Store, key: &[u8]) -> usize {
        self.starts[..self.len()].partition_point(|&start| store.key(self.places[start as usize]) < key)
    }

    /// The first group that holds `key`.
    pub fn find(&self, store: &Store, key: &[u8]) -> Option<usize> {
        if let Some(by_key) = &self.by_key {
            let first = by_key.partition_point(|&index| self.get(store, index as usize).key() < key);
            return by_key.get(first).map(|&index| index as usize).filter(|&index| self.get(store, index).key() == key);
        }
        let rank = self.rank(store, key);
        let holds = |&index: &usize| {
            let group = self.get(store, index);
            (group.key()..=group.pair(group.len() - 1).key).contains(&key)
        };
        (rank.saturating_sub(1)..self.len().min(rank + 1)).find(holds)
    }

    pub(super) fn order_values(&mut self, order: ValueOrder, store: &Store, job: &dyn Job) {
        if order == ValueOrder::Input {
            return;
        }
        for index in 0..self.len() {
            let (seed, range) = (java_hash(1, self.get(store, index).key()), self.range(index));
            let places = &mut self.places[range];
            match order {
                ValueOrder::Sorted => places.sort_by_cached_key(|&place| job.value_rank(store.value(place))),
                ValueOrder::Shuffled => fastrand::Rng::with_seed(seed as u64).shuffle(places),
                _ => places.reverse(),
            }
        }
    }

    /// Hadoop's grouping comparator: it only decides whether neighbours share a reduce call.
    pub(super) fn regroup(&mut self, store: &Store, job: &dyn Job) {
        let group_of = |start: &u32| job.group_of(store.pair(self.places[*start as usize]));
        let end = self.starts.pop();
        self.starts.dedup_by(|later, earlier| group_of(later) == group_of(earlier));
        self.starts.extend(end);
        if self.by_key.is_some() {
            *self = std::mem::take(self).indexed(store);
        }
    }

    /// The groups of neighbouring buckets as one.
    pub(super) fn concat(mut parts: Vec<Self>) -> Self {
        if parts.len() == 1 {
            return parts.remove(0);
        }
        let (starts, places) = parts.iter().fold((0, 0), |sum, part| (sum.0 + part.len(), sum.1 + part.places.len()));
        let mut all = Self::new(Vec::with_capacity(starts + 1), Vec::with_capacity(places));
        for part in parts {
            let shift = all.places.len() as u32;
            all.starts.extend(part.starts[1..].iter().map(|start| start + shift));
            all.places.extend(part.places);
            all.by_side.extend(part.by_side);
            all.lefts.extend(part.lefts);
        }
        all
    }

    /// Parts each group's values by their table, if the job is a join.
    pub(super) fn split_sides(&mut self, store: &Store, job: &dyn Job) {
        if job.shape().nouns.sides.is_none() {
            return;
        }
        let mut rights = Vec::new();
        (self.by_side, self.lefts) = (Vec::with_capacity(self.places.len()), Vec::with_capacity(self.len()));
        for index in 0..self.len() {
            let places = &self.places[self.range(index)];
            for (n, &place) in self.range(index).zip(places) {
                store.prefetch(&self.places, n);
                if Side::of(store.value(place)) == Side::Left { &mut self.by_side } else { &mut rights }.push(place);
            }
            self.lefts.push((places.len() - rights.len()) as u32);
            self.by_side.append(&mut rights);
        }
    }

    /// Gives back spare room, for groups that are to be kept.
    pub(super) fn shrunk(mut self) -> Self {
        self.starts.shrink_to_fit();
        self
    }
}

impl<'a> Iterator for Batch<'a> {
    type Item = Group<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Group<'a>> {
        let group = self.groups.get(self.store, self.range.next()?);
        self.store.prefetch(self.groups.places(), group.start);
        Some(group)
    }

    fn nth(&mut self, n: usize) -> Option<Group<'a>> {
        self.range.nth(n).map(|index| self.groups.get(self.store, index))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.range.size_hint()
    }
}

impl ExactSizeIterator for Batch<'_> {}

impl<'a> Group<'a> {
    #[inline(always)]
    pub fn key(&self) -> &'a [u8] {
        self.store.key(self.places[0])
    }

    #[inline(always)]
    #[expect(clippy::len_without_is_empty, reason = "a group always has a value")]
    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn pair(&self, n: usize) -> Pair<'a> {
        self.store.pair(self.places[n])
    }

    /// The places in order, with the pairs after each on their way into the cache.
    #[inline(always)]
    pub fn each_place(self) -> impl Iterator<Item = Place> {
        (self.start..).zip(self.places).map(move |(n, &place)| {
            self.store.prefetch(self.groups.places(), n);
            place
        })
    }

    pub fn pairs(self) -> impl Iterator<Item = Pair<'a>> {
        self.each_place().map(move |place| self.store.pair(place))
    }

    /// How many pairs this reducer has seen before this group.
    #[inline(always)]
    pub fn seen(&self) -> u64 {
        self.groups.position + self.start as u64
    }

    /// This group as a batch of its own.
    pub fn alone(&self) -> Batch<'a> {
        Batch { groups: self.groups, store: self.store, range: self.index..self.index + 1 }
    }

    #[inline(always)]
    pub fn values(&self) -> Values<'a> {
        Values { store: self.store, side: None, places: self.places }
    }

    /// The sum of values that are counts.
    #[inline(always)]
    pub fn sum(&self) -> u64 {
        let count = |digits: &[u8]| digits.iter().fold(0, |count, digit| count * 10 + u64::from(digit - b'0'));
        self.each_place().map(|place| count(self.store.value(place))).sum()
    }

    /// A join's values: those from the left table, and those from the right.
    #[inline(always)]
    pub fn sides(&self) -> (Values<'a>, Values<'a>) {
        let (lefts, rights) =
            self.groups.by_side[self.groups.range(self.index)].split_at(self.groups.lefts[self.index] as usize);
        let side = |side, places| Values { store: self.store, side: Some(side), places };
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
    pub fn places(&self) -> &'a [Place] {
        self.places
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.places().len()
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub fn get(&self, n: usize) -> Arrival<'a> {
        let pair = self.store.packed(self.places()[n]);
        Arrival { key: pair.key, value: pair.value().skip(self.side.is_some().into()) }
    }
}

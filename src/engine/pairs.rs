//! How pairs lie in memory. A map task appends them to its own [`Arena`], in the order emitted and
//! with no allocation for any one. Everything else refers to a pair by its [`Place`].

use std::ops::Range;

use prefetch_index::prefetch_index;
use rayon::prelude::*;

use super::{Emitted, Value};
use crate::input::Piece;

/// A task and an offset in its arena. Places sort in input order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place(pub(super) u64);

impl Place {
    const TASK_SHIFT: u32 = 40;
    /// The bits above these are free.
    pub(super) const BITS: u32 = 60;

    #[inline(always)]
    pub(super) fn new(task: usize, offset: usize) -> Self {
        Self((task as u64) << Self::TASK_SHIFT | offset as u64)
    }

    #[inline(always)]
    pub fn task(self) -> usize {
        (self.0 >> Self::TASK_SHIFT) as usize
    }

    #[inline(always)]
    pub(super) fn offset(self) -> usize {
        (self.0 & ((1 << Self::TASK_SHIFT) - 1)) as usize
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Pair<'a> {
    pub key: &'a [u8],
    pub value: &'a [u8],
    pub place: Place,
    /// The record that made it, counted within its task, if details are kept.
    pub record: usize,
    /// The line of the job's code that emitted it, or 0.
    pub code_line: u32,
}

/// A pair as the shuffle sees it.
#[derive(Clone, Copy)]
pub(super) struct Packed<'a> {
    pub place: Place,
    pub key: Piece<'a>,
    value_length: usize,
    /// All of its bytes in the arena.
    pub whole: Piece<'a>,
}

/// One task's pairs. Each is two lengths, its key, its value and, if details are kept, its origin.
#[derive(Debug)]
pub(super) struct Arena {
    task: usize,
    pub bytes: Vec<u8>,
    pub pairs: usize,
    origin_bytes: usize,
    /// The offset of every [`STRIDE`]th pair.
    marks: Vec<usize>,
    /// The reducer of each pair, by offset, where the job's own partitioner chose.
    pub reducers: Vec<(usize, u32)>,
}

/// Each length is one byte. If either needs more, both are this, and each follows in four.
const WIDE: u8 = u8::MAX;
/// Four bytes for the record and two for the line of code.
const ORIGIN_BYTES: usize = 6;
const STRIDE: usize = 64;

impl Arena {
    pub fn new(task: usize, keep: bool) -> Self {
        let (bytes, marks, reducers) = Default::default();
        Self { task, bytes, pairs: 0, origin_bytes: if keep { ORIGIN_BYTES } else { 0 }, marks, reducers }
    }

    #[inline(always)]
    pub fn push(&mut self, key: &impl Emitted, value: &impl Value, record: u32, code_line: u32) {
        let (offset, key_length) = (self.bytes.len(), key.piece().len());
        if self.pairs.is_multiple_of(STRIDE) {
            self.marks.push(offset);
        }
        self.pairs += 1;
        self.bytes.extend_from_slice(&[key_length as u8, 0]);
        key.write(&mut self.bytes);
        let value_start = self.bytes.len();
        value.write(&mut self.bytes);
        match self.bytes.len() - value_start {
            0 if key_length < WIDE.into() => {}
            value_length if key_length.max(value_length) < WIDE.into() => self.bytes[offset + 1] = value_length as u8,
            value_length => self.widen(offset, [key_length, value_length]),
        }
        if self.origin_bytes > 0 {
            let line = u16::try_from(code_line).unwrap_or(0);
            self.bytes.extend_from_slice(&(u64::from(record) | u64::from(line) << 32).to_le_bytes()[..ORIGIN_BYTES]);
        }
    }

    #[cold]
    fn widen(&mut self, offset: usize, lengths: [usize; 2]) {
        let lengths = lengths.into_iter().flat_map(|length| (length as u32).to_le_bytes());
        self.bytes.splice(offset..offset + 2, [WIDE; 2].into_iter().chain(lengths));
    }

    #[inline(always)]
    fn view(&self) -> View<'_> {
        View { bytes: &self.bytes, first: Place::new(self.task, 0), origin_bytes: self.origin_bytes }
    }

    #[inline(always)]
    pub fn at(&self, offset: usize) -> Packed<'_> {
        self.view().at(offset)
    }

    /// The pairs that start in a range of offsets.
    #[inline(always)]
    pub fn within(&self, offsets: Range<usize>) -> Walk<'_> {
        Walk { view: self.view(), offsets }
    }

    #[inline(always)]
    pub fn all(&self) -> Walk<'_> {
        self.within(0..self.bytes.len())
    }

    /// The reducer that the job itself chose for a pair.
    #[inline(always)]
    pub fn reducer(&self, place: Place) -> Option<usize> {
        let at = self.reducers.binary_search_by_key(&place.offset(), |&(offset, _)| offset).ok()?;
        Some(self.reducers[at].1 as usize)
    }

    /// The nth pair emitted.
    pub fn nth(&self, n: usize) -> Packed<'_> {
        self.at((0..n % STRIDE).fold(self.marks[n / STRIDE], |offset, _| offset + self.at(offset).whole.len()))
    }
}

/// What reading an arena takes, by value so that it stays in registers.
#[derive(Clone, Copy)]
struct View<'a> {
    bytes: &'a [u8],
    first: Place,
    origin_bytes: usize,
}

impl<'a> View<'a> {
    #[inline(always)]
    fn at(self, offset: usize) -> Packed<'a> {
        let pair = Piece::from(&self.bytes[offset..]);
        let wide = |at: usize| u32::from_le_bytes(pair.skip(at).head()) as usize;
        let (start, key, value) = match pair.head() {
            [WIDE, _] => (10, wide(2), wide(6)),
            [key, value] => (2, key.into(), value.into()),
        };
        let whole = pair.part(0..start + key + value + self.origin_bytes);
        Packed {
            place: Place(self.first.0 | offset as u64),
            key: pair.part(start..start + key),
            value_length: value,
            whole,
        }
    }
}

impl<'a> Packed<'a> {
    #[inline(always)]
    pub fn value(self) -> Piece<'a> {
        self.key.next(self.value_length)
    }
}

pub(super) struct Walk<'a> {
    view: View<'a>,
    offsets: Range<usize>,
}

impl<'a> Iterator for Walk<'a> {
    type Item = Packed<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Packed<'a>> {
        if self.offsets.is_empty() {
            return None;
        }
        prefetch_index(self.view.bytes, self.offsets.start + 512);
        let pair = self.view.at(self.offsets.start);
        self.offsets.start += pair.whole.len();
        Some(pair)
    }
}

/// Every task's arena.
#[derive(Debug, Default)]
pub struct Store(pub(super) Vec<Arena>);

impl Store {
    pub(super) fn len(&self) -> usize {
        self.0.iter().map(|arena| arena.pairs).sum()
    }

    #[inline(always)]
    pub(super) fn packed(&self, place: Place) -> Packed<'_> {
        self.0[place.task()].at(place.offset())
    }

    /// For a loop that has reached `places[n]`: starts loading a pair that it will soon want.
    #[inline(always)]
    pub fn prefetch(&self, places: &[Place], n: usize) {
        if let Some(place) = places.get(n + 12) {
            prefetch_index(&self.0[place.task()].bytes, place.offset());
        }
    }

    #[inline(always)]
    pub fn key(&self, place: Place) -> &[u8] {
        self.packed(place).key.bytes()
    }

    #[inline(always)]
    pub fn value(&self, place: Place) -> &[u8] {
        self.packed(place).value().bytes()
    }

    pub fn pair(&self, place: Place) -> Pair<'_> {
        let pair = self.packed(place);
        let origin = pair.value().next(self.0[place.task()].origin_bytes).prefix().swap_bytes();
        let (key, value) = (pair.key.bytes(), pair.value().bytes());
        Pair { key, value, place, record: origin as u32 as usize, code_line: (origin >> 32) as u32 }
    }

    /// Up to `most` pairs, one from each equal stretch of them all. The pick within a stretch
    /// varies, so that a pattern in the input cannot fool it, but is the same on every run.
    pub(super) fn sample(&self, most: usize) -> Vec<Packed<'_>> {
        let (total, mut random) = (self.len(), fastrand::Rng::with_seed(1));
        let count = total.min(most);
        let (mut task, mut passed) = (0, 0);
        let pick = |n: usize| {
            let at = random.u64((n * total / count) as u64..((n + 1) * total / count) as u64) as usize;
            while at >= passed + self.0[task].pairs {
                passed += self.0[task].pairs;
                task += 1;
            }
            (task, at - passed)
        };
        let picks: Vec<_> = (0..count).map(pick).collect();
        picks.into_par_iter().with_min_len(1024).map(|(task, n)| self.0[task].nth(n)).collect()
    }
}

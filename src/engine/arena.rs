//! How pairs lie in memory. A map task appends them to its own arena, in the order emitted and with
//! no allocation for any one.

use std::ops::Range;

use prefetch_index::prefetch_index;

use super::{MapKey, PairId, Value};
use crate::bytes::PaddedSlice;

/// A pair as the shuffle sees it.
#[derive(Clone, Copy)]
pub(super) struct RawPair<'a> {
    pub id: PairId,
    pub key: PaddedSlice<'a>,
    value_length: usize,
    /// All of its bytes in the arena.
    pub whole: PaddedSlice<'a>,
}

/// One task's pairs. Each is two lengths, its key, its value and, if details are kept, its origin.
#[derive(Debug)]
pub(super) struct Arena {
    task: usize,
    pub bytes: Vec<u8>,
    pub pairs: usize,
    pub origin_bytes: usize,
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
        Self {
            task,
            bytes,
            pairs: 0,
            origin_bytes: if keep { ORIGIN_BYTES } else { 0 },
            marks,
            reducers,
        }
    }

    #[inline(always)]
    pub fn push(&mut self, key: &impl MapKey, value: &impl Value, record: u32, code_line: u32) {
        let offset = self.bytes.len();
        let key_length = key.as_slice().len();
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
            value_length if key_length.max(value_length) < WIDE.into() => {
                self.bytes[offset + 1] = value_length as u8
            }
            value_length => self.widen(offset, [key_length, value_length]),
        }
        if self.origin_bytes > 0 {
            let line = u16::try_from(code_line).unwrap_or(0);
            self.bytes.extend_from_slice(
                &(u64::from(record) | u64::from(line) << 32).to_le_bytes()[..ORIGIN_BYTES],
            );
        }
    }

    #[cold]
    fn widen(&mut self, offset: usize, lengths: [usize; 2]) {
        let lengths = lengths.into_iter().flat_map(|length| (length as u32).to_le_bytes());
        self.bytes.splice(offset..offset + 2, [WIDE; 2].into_iter().chain(lengths));
    }

    #[inline(always)]
    fn view(&self) -> View<'_> {
        View {
            bytes: &self.bytes,
            first: PairId::new(self.task, 0),
            origin_bytes: self.origin_bytes,
        }
    }

    #[inline(always)]
    pub fn at(&self, offset: usize) -> RawPair<'_> {
        self.view().at(offset)
    }

    /// The pairs that start in a range of offsets.
    #[inline(always)]
    pub fn within(&self, offsets: Range<usize>) -> PairIter<'_> {
        PairIter { view: self.view(), offsets }
    }

    #[inline(always)]
    pub fn all(&self) -> PairIter<'_> {
        self.within(0..self.bytes.len())
    }

    /// The reducer that the job itself chose for a pair.
    #[inline(always)]
    pub fn reducer(&self, id: PairId) -> Option<usize> {
        let at = self.reducers.binary_search_by_key(&id.offset(), |&(offset, _)| offset).ok()?;
        Some(self.reducers[at].1 as usize)
    }

    /// The nth pair emitted.
    pub fn nth(&self, n: usize) -> RawPair<'_> {
        self.at((0..n % STRIDE)
            .fold(self.marks[n / STRIDE], |offset, _| offset + self.at(offset).whole.len()))
    }
}

/// What reading an arena takes, by value so that it stays in registers.
#[derive(Clone, Copy)]
struct View<'a> {
    bytes: &'a [u8],
    first: PairId,
    origin_bytes: usize,
}

impl<'a> View<'a> {
    #[inline(always)]
    fn at(self, offset: usize) -> RawPair<'a> {
        let pair = PaddedSlice::from(&self.bytes[offset..]);
        let wide = |at: usize| u32::from_le_bytes(pair.skip(at).head()) as usize;
        let (start, key, value) = match pair.head() {
            [WIDE, _] => (10, wide(2), wide(6)),
            [key, value] => (2, key.into(), value.into()),
        };
        let whole = pair.part(0..start + key + value + self.origin_bytes);
        RawPair {
            id: PairId(self.first.0 | offset as u64),
            key: pair.part(start..start + key),
            value_length: value,
            whole,
        }
    }
}

impl<'a> RawPair<'a> {
    #[inline(always)]
    pub fn value(self) -> PaddedSlice<'a> {
        self.key.next(self.value_length)
    }
}

pub(super) struct PairIter<'a> {
    view: View<'a>,
    offsets: Range<usize>,
}

impl<'a> Iterator for PairIter<'a> {
    type Item = RawPair<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<RawPair<'a>> {
        if self.offsets.is_empty() {
            return None;
        }
        prefetch_index(self.view.bytes, self.offsets.start + 512);
        let pair = self.view.at(self.offsets.start);
        self.offsets.start += pair.whole.len();
        Some(pair)
    }
}

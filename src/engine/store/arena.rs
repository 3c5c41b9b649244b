//! How one task's pairs lie in memory: one after another, in the order emitted.
//!
//! ```text
//! key length | value length | key | value | record | line of code
//!   1 byte       1 byte                     4 bytes   2 bytes      (the last two with provenance)
//! ```

use std::mem::MaybeUninit;
use std::ops::Range;

use prefetch_index::prefetch_index;

use super::pair::{MapKey, Pair, PairId, Value};
use crate::bytes::PaddedSlice;
use crate::engine::{MapperId, Partitioner, Provenance, ReducerId};

/// If either length needs more than a byte, both bytes are this, and each length follows in four.
const WIDE: u8 = u8::MAX;
const ORIGIN_BYTES: usize = size_of::<u32>() + size_of::<u16>();
/// The offset of every pair whose number is a multiple of this is noted, so that any can be found.
const INDEX_STRIDE: usize = 64;
const PREFETCH_BYTES: usize = 512;
const PREPARED_BYTES: usize = 256 << 10;

#[derive(Debug)]
pub struct Arena {
    mapper: MapperId,
    pub(super) bytes: Vec<u8>,
    /// The memory up to this offset is ready to be written.
    prepared: usize,
    pairs: usize,
    /// [`ORIGIN_BYTES`] with provenance, and otherwise 0.
    origin_bytes: usize,
    index: Vec<usize>,
    /// Where the job's own partitioner or a combiner has settled a pair's reducer, by offset.
    chosen_reducers: Vec<ChosenReducer>,
}

#[derive(Debug)]
struct ChosenReducer {
    offset: usize,
    reducer: u32,
}

/// A pair where it lies.
#[derive(Clone, Copy)]
pub struct RawPair<'a> {
    pub id: PairId,
    pub key: PaddedSlice<'a>,
    value_length: usize,
    /// All of its bytes in the arena.
    pub(super) whole: PaddedSlice<'a>,
}

impl Arena {
    pub(super) fn new(mapper: MapperId, provenance: Provenance) -> Self {
        Self {
            mapper,
            bytes: Vec::new(),
            prepared: 0,
            pairs: 0,
            origin_bytes: if provenance.is_on() { ORIGIN_BYTES } else { 0 },
            index: Vec::new(),
            chosen_reducers: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.pairs
    }

    pub(super) fn has_provenance(&self) -> bool {
        self.origin_bytes > 0
    }

    #[inline(always)]
    pub(super) fn push(&mut self, key: &impl MapKey, value: &impl Value, record: u32, line: u32) {
        let offset = self.bytes.len();
        let key_length = key.as_slice().len();
        if self.pairs.is_multiple_of(INDEX_STRIDE) {
            self.index.push(offset);
        }
        self.pairs += 1;
        self.bytes.extend_from_slice(&[key_length as u8, 0]);
        key.write(&mut self.bytes);
        let value_start = self.bytes.len();
        value.write(&mut self.bytes);
        let value_length = self.bytes.len() - value_start;
        if key_length.max(value_length) >= WIDE.into() {
            self.widen(offset, [key_length, value_length]);
        } else if value_length > 0 {
            self.bytes[offset + 1] = value_length as u8;
        }
        if self.has_provenance() {
            self.bytes.extend_from_slice(&record.to_le_bytes());
            self.bytes.extend_from_slice(&u16::try_from(line).unwrap_or(0).to_le_bytes());
        }
    }

    #[cold]
    fn widen(&mut self, offset: usize, lengths: [usize; 2]) {
        let lengths = lengths.into_iter().flat_map(|length| (length as u32).to_le_bytes());
        self.bytes.splice(offset..offset + 2, [WIDE; 2].into_iter().chain(lengths));
    }

    /// Gets the memory for the next pairs in one call, where touching it would trap on every page.
    pub(super) fn prepare_room(&mut self) {
        let length = self.bytes.len();
        if length >= PREPARED_BYTES && length + PREPARED_BYTES / 2 > self.prepared {
            self.bytes.reserve(PREPARED_BYTES);
            let ready = self.prepared.saturating_sub(length);
            populate(&mut self.bytes.spare_capacity_mut()[ready..PREPARED_BYTES]);
            self.prepared = length + PREPARED_BYTES;
        }
    }

    /// Settles the reducer of the pair that is pushed next.
    pub(super) fn choose_reducer(&mut self, reducer: u32) {
        self.chosen_reducers.push(ChosenReducer { offset: self.bytes.len(), reducer });
    }

    /// The reducer that was chosen for a pair, or else the one that the partitioner gives its key.
    #[inline(always)]
    pub fn reducer_of(&self, pair: RawPair, partitioner: &Partitioner) -> ReducerId {
        match self.chosen_reducer(pair) {
            Some(reducer) => ReducerId(reducer as usize),
            None => partitioner.reducer_of_padded(pair.key),
        }
    }

    #[inline(always)]
    fn chosen_reducer(&self, pair: RawPair) -> Option<u32> {
        let chosen = &self.chosen_reducers;
        let at = chosen.binary_search_by_key(&pair.id.offset(), |chosen| chosen.offset).ok()?;
        Some(chosen[at].reducer)
    }

    /// The same pairs under other keys.
    pub(super) fn with_keys(&self, key_of: impl Fn(Pair) -> Vec<u8>) -> Self {
        let mut arena = self.empty_copy();
        for raw in self.all() {
            arena.copy_pair(self, raw, &key_of(self.pair(raw)));
        }
        arena
    }

    /// An arena for the same mapper, without pairs.
    pub fn empty_copy(&self) -> Self {
        Self { origin_bytes: self.origin_bytes, ..Self::new(self.mapper, Provenance::Off) }
    }

    /// Adds a pair of another arena under `key`, with its origin and its chosen reducer.
    pub fn copy_pair(&mut self, from: &Self, raw: RawPair, key: &[u8]) {
        if let Some(reducer) = from.chosen_reducer(raw) {
            self.choose_reducer(reducer);
        }
        let pair = from.pair(raw);
        self.push(&key, &pair.value, pair.record as u32, pair.code_line);
    }

    #[inline(always)]
    fn reader(&self) -> Reader<'_> {
        let first_id = PairId::new(self.mapper, 0);
        Reader { bytes: &self.bytes, first_id, origin_bytes: self.origin_bytes }
    }

    #[inline(always)]
    pub(super) fn at(&self, offset: usize) -> RawPair<'_> {
        self.reader().at(offset)
    }

    /// The pairs that start in a range of offsets.
    #[inline(always)]
    pub(super) fn within(&self, offsets: Range<usize>) -> PairIter<'_> {
        PairIter { reader: self.reader(), offsets }
    }

    #[inline(always)]
    pub(super) fn all(&self) -> PairIter<'_> {
        self.within(0..self.bytes.len())
    }

    /// The nth pair emitted.
    pub(super) fn nth(&self, n: usize) -> RawPair<'_> {
        let mut offset = self.index[n / INDEX_STRIDE];
        for _ in 0..n % INDEX_STRIDE {
            offset += self.at(offset).whole.len();
        }
        self.at(offset)
    }

    /// A pair with its origin.
    pub fn pair<'a>(&self, raw: RawPair<'a>) -> Pair<'a> {
        let mut pair = Pair {
            key: raw.key.bytes(),
            value: raw.value().bytes(),
            id: raw.id,
            record: 0,
            code_line: 0,
        };
        if self.has_provenance() {
            let origin = raw.value().next(ORIGIN_BYTES);
            pair.record = u32::from_le_bytes(origin.head()) as usize;
            pair.code_line = u16::from_le_bytes(origin.skip(size_of::<u32>()).head()).into();
        }
        pair
    }
}

#[cfg(target_os = "linux")]
fn populate(room: &mut [MaybeUninit<u8>]) {
    let to_page = room.as_ptr().align_offset(rustix::param::page_size());
    if let Some(pages) = room.get_mut(to_page..) {
        // SAFETY: this changes no byte. If it fails, the pages come when they are touched.
        unsafe { libc::madvise(pages.as_mut_ptr().cast(), pages.len(), libc::MADV_POPULATE_WRITE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn populate(_: &mut [MaybeUninit<u8>]) {}

/// What reading an arena takes, by value so that it stays in registers.
#[derive(Clone, Copy)]
struct Reader<'a> {
    bytes: &'a [u8],
    first_id: PairId,
    origin_bytes: usize,
}

impl<'a> Reader<'a> {
    #[inline(always)]
    fn at(self, offset: usize) -> RawPair<'a> {
        let pair = PaddedSlice::from(&self.bytes[offset..]);
        let wide = |at: usize| u32::from_le_bytes(pair.skip(at).head()) as usize;
        let (key_start, key_length, value_length) = match pair.head() {
            [WIDE, _] => (10, wide(2), wide(6)),
            [key_length, value_length] => (2, key_length.into(), value_length.into()),
        };
        self.with_lengths(offset, key_start, key_length, value_length)
    }

    #[inline(always)]
    fn with_lengths(
        self,
        offset: usize,
        key_start: usize,
        key_length: usize,
        value_length: usize,
    ) -> RawPair<'a> {
        let pair = PaddedSlice::from(&self.bytes[offset..]);
        let key_end = key_start + key_length;
        RawPair {
            id: PairId(self.first_id.0 | offset as u64),
            key: pair.part(key_start..key_end),
            value_length,
            whole: pair.part(0..key_end + value_length + self.origin_bytes),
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
    reader: Reader<'a>,
    offsets: Range<usize>,
}

impl<'a> PairIter<'a> {
    /// Like a `for` loop, but `body` is compiled a second time for what a sort emits: an eight-byte
    /// key with no value. The lengths are constants there, which saves much of the work.
    #[inline(always)]
    pub(super) fn each(self, mut body: impl FnMut(RawPair<'a>)) {
        let mut offset = self.offsets.start;
        while offset < self.offsets.end {
            prefetch_index(self.reader.bytes, offset + PREFETCH_BYTES);
            if let Some([8, 0, ..]) = self.reader.bytes[offset..].first_chunk::<10>() {
                let pair = self.reader.with_lengths(offset, 2, 8, 0);
                body(pair);
                offset += pair.whole.len();
            } else {
                let pair = self.reader.at(offset);
                body(pair);
                offset += pair.whole.len();
            }
        }
    }
}

impl<'a> Iterator for PairIter<'a> {
    type Item = RawPair<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<RawPair<'a>> {
        if self.offsets.is_empty() {
            return None;
        }
        prefetch_index(self.reader.bytes, self.offsets.start + PREFETCH_BYTES);
        let pair = self.reader.at(self.offsets.start);
        self.offsets.start += pair.whole.len();
        Some(pair)
    }
}

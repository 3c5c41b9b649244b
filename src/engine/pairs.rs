//! How pairs lie in memory: no allocation per pair, and 16 bytes of each to sort.
//!
//! A map task appends its pairs to its own arena, in the order emitted. An [`Entry`] holds the
//! first eight bytes of a key and the [`Place`] of the rest. A short key with no value fits in its
//! entry and needs no arena.

use super::Value;

/// From the top bit down: the key's length up to [`Place::LONG`], the task, whether the pair is in
/// the arena, and its offset there or else its record. So for equal prefixes, places sort shorter
/// keys first and then in input order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place(u64);

impl Place {
    /// The length of every key that goes on past its prefix.
    pub const LONG: usize = 9;
    const LENGTH_SHIFT: u32 = 60;
    const TASK_SHIFT: u32 = 40;
    const IN_ARENA: u64 = 1 << 39;

    #[inline(always)]
    pub(super) fn in_arena(task: usize, offset: usize) -> Self {
        Self((task as u64) << Self::TASK_SHIFT | Self::IN_ARENA | offset as u64)
    }

    #[inline(always)]
    pub(super) fn in_entry(task: usize, record: u32) -> Self {
        Self((task as u64) << Self::TASK_SHIFT | u64::from(record))
    }

    #[inline(always)]
    fn with_length(self, length: usize) -> Self {
        Self(self.0 & !(u64::MAX << Self::LENGTH_SHIFT) | (length.min(Self::LONG) as u64) << Self::LENGTH_SHIFT)
    }

    /// The place without the length, which sorting overwrites. Equal for the same pair.
    #[inline(always)]
    pub fn id(self) -> Self {
        self.with_length(0)
    }

    #[inline(always)]
    pub(super) fn length(self) -> usize {
        (self.0 >> Self::LENGTH_SHIFT) as usize
    }

    #[inline(always)]
    pub fn task(self) -> usize {
        (self.id().0 >> Self::TASK_SHIFT) as usize
    }

    #[inline(always)]
    pub(super) fn is_in_arena(self) -> bool {
        self.0 & Self::IN_ARENA != 0
    }

    #[inline(always)]
    pub(super) fn offset(self) -> usize {
        (self.0 & (Self::IN_ARENA - 1)) as usize
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Entry {
    pub(super) prefix: [u8; 8],
    pub(super) place: Place,
}

impl Entry {
    #[inline(always)]
    pub fn new(key: &[u8], place: Place) -> Self {
        Self { prefix: prefix(key), place: place.with_length(key.len()) }
    }

    #[inline(always)]
    pub(super) fn number(&self) -> u64 {
        u64::from_be_bytes(self.prefix)
    }

    #[inline(always)]
    pub(super) fn order(&self) -> u128 {
        u128::from(self.number()) << 64 | u128::from(self.place.0)
    }

    /// The key of an entry that has not been sorted yet.
    #[inline(always)]
    pub(super) fn key<'a>(&'a self, store: &'a Store) -> &'a [u8] {
        self.prefix.get(..self.place.length()).unwrap_or_else(|| store.key(self.place))
    }
}

/// A key's first eight bytes, filled with zeros. Overlapping reads spare a call to copy them, and
/// one way for all lengths from four up spares a branch that words would mispredict.
#[inline(always)]
pub(super) fn prefix(key: &[u8]) -> [u8; 8] {
    let (key, length) = (&key[..key.len().min(8)], key.len().min(8));
    let at = |n: usize| u64::from(key[n]) << (8 * n);
    let word = match (key.first_chunk(), key.last_chunk()) {
        (Some(low), Some(high)) => {
            u64::from(u32::from_le_bytes(*low)) | u64::from(u32::from_le_bytes(*high)) << (8 * (length - 4))
        }
        _ if key.is_empty() => 0,
        _ => at(0) | at(length / 2) | at(length - 1),
    };
    word.to_le_bytes()
}

#[derive(Debug, Clone, Copy)]
pub struct Pair<'a> {
    pub key: &'a [u8],
    pub value: &'a [u8],
    pub place: Place,
    /// The record that made it, counted within its task.
    pub record: usize,
    /// The line of the job's code that emitted it, or 0.
    pub code_line: u32,
}

/// One task's pairs: each is its key and value behind their lengths, its record and its code line.
#[derive(Debug, Default)]
pub struct Arena {
    pub(super) bytes: Vec<u8>,
    /// The reducer of each pair, by offset, where the job's own partitioner chose.
    pub(super) reducers: Vec<(usize, u32)>,
}

/// A length of this many bytes or more is this byte, then four more.
const WIDE: u8 = u8::MAX;

impl Arena {
    #[inline(always)]
    pub(super) fn push(&mut self, key: &[u8], value: &impl Value, record: u32, code_line: u32) -> usize {
        let offset = self.bytes.len();
        self.field(&key);
        self.field(value);
        let line = u16::try_from(code_line).unwrap_or(0);
        self.bytes.extend_from_slice(&(u64::from(record) | u64::from(line) << 32).to_le_bytes()[..6]);
        offset
    }

    #[inline(always)]
    fn field(&mut self, content: &impl Value) {
        self.bytes.push(WIDE);
        let start = self.bytes.len();
        content.write(&mut self.bytes);
        match self.bytes.len() - start {
            short @ ..255 => self.bytes[start - 1] = short as u8,
            long => drop(self.bytes.splice(start..start, (long as u32).to_le_bytes())),
        }
    }
}

#[inline(always)]
fn field(bytes: &[u8]) -> (&[u8], &[u8]) {
    match bytes {
        [WIDE, a, b, c, d, rest @ ..] => rest.split_at(u32::from_le_bytes([*a, *b, *c, *d]) as usize),
        _ => bytes[1..].split_at(bytes[0].into()),
    }
}

/// Every task's arena.
#[derive(Debug, Default)]
pub struct Store(pub(super) Vec<Arena>);

impl Store {
    #[inline(always)]
    fn at(&self, place: Place) -> &[u8] {
        &self.0[place.task()].bytes[place.offset()..]
    }

    /// The key of a pair in an arena. When details are kept, every pair is in one.
    #[inline(always)]
    pub fn key(&self, place: Place) -> &[u8] {
        field(self.at(place)).0
    }

    #[inline(always)]
    pub fn value(&self, place: Place) -> &[u8] {
        if place.is_in_arena() { field(field(self.at(place)).1).0 } else { &[] }
    }

    /// Starts loading the pairs into the cache. These loads overlap, where those of a loop that
    /// compares or copies would each wait for memory in turn.
    pub(super) fn warm(&self, entries: &[Entry]) {
        let pairs = entries.iter().filter(|entry| entry.place.is_in_arena()).map(|entry| self.at(entry.place));
        std::hint::black_box(pairs.fold(0, |all, bytes| all ^ bytes[0] ^ bytes[(bytes.len() - 1).min(40)]));
    }

    /// A pair in an arena.
    pub fn pair(&self, place: Place) -> Pair<'_> {
        let (key, rest) = field(self.at(place));
        let (value, rest) = field(rest);
        let record = u32::from_le_bytes([rest[0], rest[1], rest[2], rest[3]]) as usize;
        Pair { key, value, place: place.id(), record, code_line: u16::from_le_bytes([rest[4], rest[5]]).into() }
    }

    /// A pair, wherever it is, given the prefix of its entry.
    pub(super) fn pair_with<'a>(&'a self, prefix: &'a [u8; 8], place: Place) -> Pair<'a> {
        match place.is_in_arena() {
            true => self.pair(place),
            false => Pair {
                key: &prefix[..place.length()],
                value: &[],
                place: place.id(),
                record: place.offset(),
                code_line: 0,
            },
        }
    }

    /// The reducer that the job itself chose for a pair.
    #[inline(always)]
    pub(super) fn reducer(&self, place: Place) -> Option<usize> {
        let chosen = &self.0[place.task()].reducers;
        let at = chosen.binary_search_by_key(&place.offset(), |&(offset, _)| offset).ok()?;
        Some(chosen[at].1 as usize)
    }
}

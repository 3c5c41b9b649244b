//! A pair, its address, and the types that a job may emit as keys and values.

use crate::bytes::{PaddedSlice, digits};
use crate::engine::{MapperId, Number};

/// A mapper, and below it an offset in that mapper's arena. So ids sort in input order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct PairId(pub(super) u64);

impl PairId {
    const OFFSET_BITS: u32 = 40;
    /// The bits above these are free.
    pub(super) const BITS: u32 = 60;

    #[inline(always)]
    pub(super) fn new(mapper: MapperId, offset: usize) -> Self {
        Self((mapper.0 as u64) << Self::OFFSET_BITS | offset as u64)
    }

    /// The mapper that made the pair.
    #[inline(always)]
    pub fn mapper(self) -> MapperId {
        MapperId((self.0 >> Self::OFFSET_BITS) as usize)
    }

    #[inline(always)]
    pub(super) fn offset(self) -> usize {
        (self.0 & ((1 << Self::OFFSET_BITS) - 1)) as usize
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Pair<'a> {
    pub key: &'a [u8],
    pub value: &'a [u8],
    pub id: PairId,
    /// The record that made it, counted within its task, if provenance is on.
    pub record: usize,
    /// The line of the job's code that emitted it, or 0.
    pub code_line: u32,
}

/// Something that can be emitted: Hadoop's Writable.
pub trait Value {
    fn write(&self, to: &mut Vec<u8>);

    /// The number that a [`crate::engine::Combiner::Fold`] adds up, if this is one.
    fn as_count(&self) -> Option<u64> {
        None
    }
}

/// A key, in a form whose bytes sort in the right order.
pub trait MapKey: Value {
    fn as_slice(&self) -> PaddedSlice<'_>;
}

/// Hadoop's NullWritable: a value for a pair whose key says it all.
pub struct Nothing;

impl Value for Nothing {
    #[inline(always)]
    fn write(&self, _: &mut Vec<u8>) {}

    fn as_count(&self) -> Option<u64> {
        Some(0)
    }
}

/// A count is written as its digits.
impl Value for u64 {
    #[inline]
    fn write(&self, to: &mut Vec<u8>) {
        match *self {
            digit @ ..10 => to.push(b'0' + digit as u8),
            count => digits::push(to, count),
        }
    }

    #[inline]
    fn as_count(&self) -> Option<u64> {
        Some(*self)
    }
}

impl Value for PaddedSlice<'_> {
    #[inline(always)]
    fn write(&self, to: &mut Vec<u8>) {
        self.push_to(to);
    }
}

impl MapKey for PaddedSlice<'_> {
    #[inline(always)]
    fn as_slice(&self) -> PaddedSlice<'_> {
        *self
    }
}

impl Value for &[u8] {
    #[inline(always)]
    fn write(&self, to: &mut Vec<u8>) {
        to.extend_from_slice(self);
    }
}

impl MapKey for &[u8] {
    fn as_slice(&self) -> PaddedSlice<'_> {
        PaddedSlice::from(*self)
    }
}

impl Value for String {
    fn write(&self, to: &mut Vec<u8>) {
        to.extend_from_slice(self.as_bytes());
    }
}

impl Value for Number {
    #[inline(always)]
    fn write(&self, to: &mut Vec<u8>) {
        // A copy of a known length needs no call.
        match self {
            Self::Short(bytes) => to.extend_from_slice(bytes),
            Self::Long(bytes) => to.extend_from_slice(bytes),
        }
    }
}

impl MapKey for Number {
    #[inline(always)]
    fn as_slice(&self) -> PaddedSlice<'_> {
        self.as_ref().into()
    }
}

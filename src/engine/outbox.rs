//! A mapper's side of the shuffle: it lays its pairs out by bucket, as Hadoop does in a spill.
//!
//! A bucket is then read from a few stretches of memory, where picking its pairs out one by one
//! would miss the cache on each. The work goes a chunk at a time, and so needs little more memory.

use std::ops::Range;

use prefetch_index::prefetch_index;

use super::arena::{Arena, PairIter, RawPair};
use super::sort::Entry;
use crate::bytes::{BLOCK, PaddedSlice};

/// A chunk has about this many bytes for each bucket.
const SHARE_BYTES: usize = 1 << 10;
const OFFSET_BYTES: usize = size_of::<u32>();

pub(super) enum BucketedOutput {
    /// The pairs were moved within their arena.
    InPlace,
    /// The views need the pairs in the order emitted, so their offsets were laid out instead.
    Offsets(Vec<u8>),
}

/// A stretch of an outbox that is all for one bucket.
pub(super) struct Segment {
    pub bucket: usize,
    pub pairs: usize,
    pub bytes: Range<usize>,
}

impl BucketedOutput {
    /// A stable counting sort of each chunk. Each bucket's shares come in input order.
    pub fn fill(
        arena: &mut Arena,
        keep: bool,
        buckets: usize,
        bucket_of: impl Fn(RawPair, &Arena) -> usize,
    ) -> (Self, Vec<Segment>) {
        let mut offsets = vec![0; if keep { OFFSET_BYTES * arena.pairs } else { 0 }];
        let mut shares = Vec::new();
        let mut chunk = Chunk::default();
        let mut read = 0;
        let mut written = 0;
        while read < arena.bytes.len() {
            let pairs = arena.within(read..arena.bytes.len().min(read + buckets * SHARE_BYTES));
            let length = chunk.count(pairs, buckets, |pair| bucket_of(pair, arena));
            let laid_out = chunk.lay_out(&arena.bytes, read, keep);
            read += length;
            let outbox = if keep { &mut offsets } else { &mut arena.bytes };
            for share in laid_out {
                let bytes = written..written + share.bytes.len();
                outbox[bytes.clone()].copy_from_slice(&chunk.spare[share.bytes]);
                written = bytes.end;
                shares.push(Segment { bytes, ..share });
            }
        }
        (if keep { Self::Offsets(offsets) } else { Self::InPlace }, shares)
    }

    /// Starts loading the beginning of a share into the cache.
    pub fn prefetch(&self, arena: &Arena, bytes: Range<usize>) {
        match self {
            Self::InPlace => {
                bytes.step_by(64).take(8).for_each(|line| prefetch_index(&arena.bytes, line))
            }
            Self::Offsets(offsets) => each_offset(&offsets[bytes])
                .take(256)
                .for_each(|pair| prefetch_index(&arena.bytes, pair)),
        }
    }

    /// Adds an entry for each pair of a share.
    pub fn read(&self, arena: &Arena, bytes: Range<usize>, entries: &mut Vec<Entry>) {
        match self {
            Self::InPlace => {
                for pair in arena.within(bytes) {
                    entries.push(pair.into());
                }
            }
            Self::Offsets(offsets) => {
                entries.extend(
                    each_offset(&offsets[bytes]).map(|offset| Entry::from(arena.at(offset))),
                );
            }
        }
    }
}

fn each_offset(bytes: &[u8]) -> impl Iterator<Item = usize> {
    bytes.as_chunks().0.iter().map(|&offset| u32::from_ne_bytes(offset) as usize)
}

/// The pairs that are being laid out. Its buffers serve chunk after chunk.
#[derive(Default)]
struct Chunk {
    /// Each pair's bucket and length.
    targets: Vec<(u32, u32)>,
    /// Each bucket's pairs and bytes.
    sizes: Vec<(u32, usize)>,
    spare: Vec<u8>,
}

impl Chunk {
    /// Returns the length of the pairs.
    #[inline(never)]
    fn count(
        &mut self,
        pairs: PairIter,
        buckets: usize,
        bucket_of: impl Fn(RawPair) -> usize,
    ) -> usize {
        let mut targets = std::mem::take(&mut self.targets);
        let mut sizes = vec![(0, 0); buckets];
        targets.clear();
        for pair in pairs {
            let bucket = bucket_of(pair);
            let length = pair.whole.len();
            targets.push((bucket as u32, length as u32));
            sizes[bucket].0 += 1;
            sizes[bucket].1 += length;
        }
        self.targets = targets;
        self.sizes = sizes;
        self.sizes.iter().map(|&(_, bytes)| bytes).sum()
    }

    /// Copies the pairs that start at `from`, or their offsets, to the shares of `spare`.
    #[inline(never)]
    fn lay_out(&mut self, arena: &[u8], mut from: usize, offsets: bool) -> Vec<Segment> {
        let mut shares = Vec::new();
        let mut ends = vec![0; self.sizes.len()];
        let mut room = 0;
        for (bucket, &(pairs, bytes)) in
            self.sizes.iter().enumerate().filter(|(_, (pairs, _))| *pairs > 0)
        {
            let bytes = if offsets { OFFSET_BYTES * pairs as usize } else { bytes };
            shares.push(Segment { bucket, pairs: pairs as usize, bytes: room..room + bytes });
            ends[bucket] = room;
            // A short pair is copied as a whole block, which must not reach into the next share.
            room += bytes + BLOCK;
        }
        self.spare.resize(room.max(self.spare.len()), 0);
        let spare = &mut self.spare[..];
        for &(bucket, length) in &self.targets {
            let end = &mut ends[bucket as usize];
            let pair = PaddedSlice::new(arena, from..from + length as usize);
            match pair.as_block() {
                _ if offsets => {
                    spare[*end..][..OFFSET_BYTES].copy_from_slice(&(from as u32).to_ne_bytes())
                }
                Some(block) => spare[*end..*end + BLOCK].copy_from_slice(block),
                None => copy_long(&mut spare[*end..], &pair),
            }
            *end += if offsets { OFFSET_BYTES } else { pair.len() };
            from += pair.len();
        }
        shares
    }
}

/// Inlined, it would be merged with the copy of a block, and make that a call too.
#[inline(never)]
fn copy_long(to: &mut [u8], pair: &[u8]) {
    to[..pair.len()].copy_from_slice(pair);
}

//! A mapper's side of the shuffle: it lays its pairs out by bucket, as Hadoop does in a spill.
//!
//! A bucket is then read from a few stretches of memory, where picking its pairs out one by one
//! would miss the cache on each. The work goes a chunk at a time, and so needs little more memory.

use std::ops::Range;

use prefetch_index::prefetch_index;

use super::arena::{Arena, PairIter, RawPair};
use super::prefix_sort::SortEntry;
use crate::bytes::{BLOCK, PaddedSlice};

/// A chunk has about this many bytes for each bucket.
const SEGMENT_BYTES: usize = 1 << 10;
const OFFSET_BYTES: usize = size_of::<u32>();

pub(super) struct BucketedOutput {
    /// With provenance, pairs must stay in the order emitted, so their offsets are laid out here.
    /// Otherwise the pairs themselves are moved, within their arena.
    offsets: Option<Vec<u8>>,
    segments: Vec<Segment>,
}

/// A stretch of a mapper's output that is all for one bucket.
pub(super) struct Segment {
    pub bucket: usize,
    pub pairs: usize,
    pub bytes: Range<usize>,
}

impl BucketedOutput {
    /// A stable counting sort of each chunk. Each bucket's segments come in input order.
    pub fn new(
        arena: &mut Arena,
        buckets: usize,
        bucket_of: impl Fn(RawPair, &Arena) -> usize,
    ) -> Self {
        let mut offsets = arena.has_provenance().then(|| vec![0; OFFSET_BYTES * arena.len()]);
        let mut segments = Vec::new();
        let mut chunk = Chunk::default();
        let mut read = 0;
        let mut written = 0;
        while read < arena.bytes.len() {
            let pairs = arena.within(read..arena.bytes.len().min(read + buckets * SEGMENT_BYTES));
            let length = chunk.count(
                pairs,
                buckets,
                #[inline(always)]
                |pair| bucket_of(pair, arena),
            );
            let laid_out = chunk.lay_out(&arena.bytes, read, offsets.is_some());
            read += length;
            let output = offsets.as_mut().unwrap_or(&mut arena.bytes);
            for segment in laid_out {
                let bytes = written..written + segment.bytes.len();
                output[bytes.clone()].copy_from_slice(&chunk.laid_out[segment.bytes]);
                written = bytes.end;
                segments.push(Segment { bytes, ..segment });
            }
        }
        Self { offsets, segments }
    }

    pub fn take_segments(&mut self) -> Vec<Segment> {
        std::mem::take(&mut self.segments)
    }

    /// Starts loading the beginning of a segment into the cache.
    pub fn prefetch(&self, arena: &Arena, segment: Range<usize>) {
        let load = |offset| prefetch_index(&arena.bytes, offset);
        match &self.offsets {
            None => segment.step_by(64).take(8).for_each(load),
            Some(offsets) => each_offset(&offsets[segment]).take(256).for_each(load),
        }
    }

    /// Adds an entry for each pair of a segment.
    pub fn read(&self, arena: &Arena, segment: Range<usize>, entries: &mut Vec<SortEntry>) {
        match &self.offsets {
            None => arena.within(segment).each(
                #[inline(always)]
                |pair| entries.push(pair.into()),
            ),
            Some(offsets) => {
                let pairs = each_offset(&offsets[segment]).map(|offset| arena.at(offset));
                entries.extend(pairs.map(SortEntry::from));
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
    pairs: Vec<Target>,
    buckets: Vec<BucketSize>,
    laid_out: Vec<u8>,
}

/// Where one pair goes.
#[derive(Clone, Copy)]
struct Target {
    bucket: u32,
    length: u32,
}

#[derive(Clone, Copy, Default)]
struct BucketSize {
    pairs: u32,
    bytes: usize,
}

impl Chunk {
    /// Finds each pair's bucket, and returns the length of all the pairs.
    #[inline(never)]
    fn count(
        &mut self,
        pairs: PairIter,
        buckets: usize,
        bucket_of: impl Fn(RawPair) -> usize,
    ) -> usize {
        // As local variables, these stay in registers.
        let mut targets = std::mem::take(&mut self.pairs);
        let mut sizes = vec![BucketSize::default(); buckets];
        targets.clear();
        pairs.each(
            #[inline(always)]
            |pair| {
                let bucket = bucket_of(pair);
                let length = pair.whole.len();
                targets.push(Target { bucket: bucket as u32, length: length as u32 });
                sizes[bucket].pairs += 1;
                sizes[bucket].bytes += length;
            },
        );
        self.pairs = targets;
        self.buckets = sizes;
        self.buckets.iter().map(|size| size.bytes).sum()
    }

    /// Copies the pairs that start at `from`, or their offsets, to their segments of `laid_out`.
    #[inline(never)]
    fn lay_out(&mut self, arena: &[u8], mut from: usize, as_offsets: bool) -> Vec<Segment> {
        let mut segments = Vec::new();
        let mut ends = vec![0; self.buckets.len()];
        let mut room = 0;
        for (bucket, size) in self.buckets.iter().enumerate().filter(|(_, size)| size.pairs > 0) {
            let pairs = size.pairs as usize;
            let bytes = if as_offsets { OFFSET_BYTES * pairs } else { size.bytes };
            segments.push(Segment { bucket, pairs, bytes: room..room + bytes });
            ends[bucket] = room;
            // A short pair is copied as a whole block, which must not reach into the next segment.
            room += bytes + BLOCK;
        }
        self.laid_out.resize(room.max(self.laid_out.len()), 0);
        let to = &mut self.laid_out[..];
        for target in &self.pairs {
            let end = &mut ends[target.bucket as usize];
            let pair = PaddedSlice::new(arena, from..from + target.length as usize);
            if as_offsets {
                to[*end..*end + OFFSET_BYTES].copy_from_slice(&(from as u32).to_ne_bytes());
                *end += OFFSET_BYTES;
            } else {
                match pair.as_block() {
                    Some(block) => to[*end..*end + BLOCK].copy_from_slice(block),
                    None => copy_long(&mut to[*end..], &pair),
                }
                *end += pair.len();
            }
            from += pair.len();
        }
        segments
    }
}

/// Inlined, it would be merged with the copy of a block, and make that a call too.
#[inline(never)]
fn copy_long(to: &mut [u8], pair: &[u8]) {
    to[..pair.len()].copy_from_slice(pair);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{MapperId, Provenance};

    #[test]
    fn a_bucket_gets_its_own_pairs_in_input_order() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut text = |most| std::iter::repeat_with(|| random.u8(..)).take(most).collect();
        let lengths = (0..3000).map(|n| if n % 100 == 0 { 300 } else { n % 40 });
        let pairs: Vec<[Vec<u8>; 2]> =
            lengths.map(|length| [text(1 + length), text(length)]).collect();
        for provenance in [Provenance::Off, Provenance::On] {
            let mut arena = Arena::new(MapperId(0), provenance);
            for [key, value] in &pairs {
                arena.push(&&key[..], &&value[..], 0, 0);
            }
            assert!((0..pairs.len()).all(|n| *arena.nth(n).key == *pairs[n][0]));
            let mut output =
                BucketedOutput::new(&mut arena, 7, |pair, _| usize::from(pair.key[0] % 7));
            let segments = output.take_segments();
            for bucket in 0..7 {
                let mut entries = Vec::new();
                for segment in segments.iter().filter(|segment| segment.bucket == bucket) {
                    output.read(&arena, segment.bytes.clone(), &mut entries);
                }
                let read = entries.iter().map(|entry| arena.at(entry.id().offset()));
                let read: Vec<_> =
                    read.map(|pair| [pair.key.to_vec(), pair.value().to_vec()]).collect();
                let own = pairs.iter().filter(|[key, _]| usize::from(key[0] % 7) == bucket);
                assert_eq!(read, own.cloned().collect::<Vec<_>>());
            }
        }
    }
}

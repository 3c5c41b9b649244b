//! A mapper's side of the shuffle: it lays its pairs out by bucket, as Hadoop does in a spill.
//!
//! A bucket is then read from a few stretches of memory, where picking its pairs out one by one
//! would miss the cache on each. The work goes a chunk at a time, and so needs little more memory.

use std::ops::Range;

use super::pairs::{Arena, Packed};
use super::sort::Entry;
use crate::input::BLOCK;

/// A chunk has about this many bytes for each bucket.
const SHARE_BYTES: usize = 2 << 10;

pub(super) enum Outbox {
    /// The pairs were moved within their arena.
    InPlace,
    /// The views need the pairs in the order emitted, so their offsets were laid out instead.
    Offsets(Vec<u8>),
}

/// A stretch of an outbox that is all for one bucket.
pub(super) struct Share {
    pub bucket: usize,
    pub pairs: usize,
    pub bytes: Range<usize>,
}

impl Outbox {
    /// A stable counting sort of each chunk. Each bucket's shares come in input order.
    pub fn fill(
        arena: &mut Arena,
        keep: bool,
        buckets: usize,
        bucket_of: impl Fn(Packed, &Arena) -> u16,
    ) -> (Self, Vec<Share>) {
        let mut offsets = vec![0; if keep { 4 * arena.pairs } else { 0 }];
        let size = |pair: Packed| if keep { 4 } else { pair.whole.len() };
        let (mut shares, mut targets, mut spare) = (Vec::new(), Vec::new(), Vec::new());
        let (mut read, mut written) = (0, 0);
        while read < arena.bytes.len() {
            let chunk = read..arena.bytes.len().min(read + buckets * SHARE_BYTES);
            let (mut pairs, mut ends) = (vec![0; buckets], vec![0; buckets]);
            for pair in arena.within(chunk.clone()) {
                let bucket = bucket_of(pair, arena);
                targets.push(bucket);
                pairs[usize::from(bucket)] += 1;
                ends[usize::from(bucket)] += size(pair);
                read += pair.whole.len();
            }

            let (mut starts, mut room) = (Vec::new(), 0);
            for (bucket, end) in ends.iter_mut().enumerate().filter(|(_, bytes)| **bytes > 0) {
                starts.push((bucket, room));
                // A short pair is copied as a whole block, which must not reach into the next share.
                room += std::mem::replace(end, room) + BLOCK;
            }
            spare.resize(room.max(spare.len()), 0);
            for (pair, &bucket) in arena.within(chunk).zip(&targets) {
                let end = &mut ends[usize::from(bucket)];
                let to = &mut spare[*end..*end + BLOCK];
                match pair.whole.as_block() {
                    _ if keep => to[..4].copy_from_slice(&(pair.place.offset() as u32).to_ne_bytes()),
                    Some(block) => to.copy_from_slice(block),
                    None => copy_long(&mut spare[*end..], &pair.whole),
                }
                *end += size(pair);
            }
            targets.clear();

            let outbox = if keep { &mut offsets } else { &mut arena.bytes };
            for (bucket, start) in starts {
                let bytes = written..written + ends[bucket] - start;
                outbox[bytes.clone()].copy_from_slice(&spare[start..ends[bucket]]);
                written = bytes.end;
                shares.push(Share { bucket, pairs: pairs[bucket], bytes });
            }
        }
        (if keep { Self::Offsets(offsets) } else { Self::InPlace }, shares)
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
                let offsets = offsets[bytes].as_chunks().0.iter().map(|&offset| u32::from_ne_bytes(offset) as usize);
                entries.extend(offsets.map(|offset| Entry::from(arena.at(offset))));
            }
        }
    }
}

/// Inlined, it would be merged with the copy of a block, and make that a call too.
#[inline(never)]
fn copy_long(to: &mut [u8], pair: &[u8]) {
    to[..pair.len()].copy_from_slice(pair);
}

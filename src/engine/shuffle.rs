//! The shuffle: every reducer's pairs, from all mappers, in key order.
//!
//! Each partition is cut into buckets of neighbouring keys. A bucket is small enough to sort in
//! the processor's cache, and buckets keep all cores busy even when there is one reducer.
//!
//! Each mapper lays its pairs out bucket after bucket, so that a bucket is read from a few
//! stretches of memory. Pairs that the views will show stay in the order emitted, and only their
//! offsets are laid out.

use std::ops::Range;

use anyhow::Result;
use rayon::prelude::*;

use super::boundaries::Boundaries;
use super::pairs::{Arena, Packed};
use super::sort::{Entry, sort};
use super::{Execution, Groups, Partitioner, Store, Tasks};
use crate::input::BLOCK;

const BUCKET_PAIRS: usize = 12 << 10;
const MOST_BUCKETS: usize = 2048;
const SAMPLES_PER_BUCKET: usize = 16;

pub(super) struct Shuffle {
    pub store: Store,
    pub buckets: Vec<Bucket>,
    /// For each mapper whose pairs stayed where they were, their offsets, four bytes each.
    offsets: Vec<Option<Vec<u8>>>,
}

#[derive(Default, Clone)]
pub(super) struct Bucket {
    pub reducer: usize,
    /// The pairs in earlier partitions.
    pub before: u64,
    /// The pairs in earlier buckets of this partition.
    pub position: u64,
    pub pairs: usize,
    /// Where each mapper holds its share.
    shares: Vec<(usize, Range<usize>)>,
}

impl Execution<'_> {
    pub(super) fn shuffle(&self, mut store: Store, partitioner: &Partitioner) -> Result<Shuffle> {
        self.control.begin("Shuffling", store.len());
        // A child process may keep state, so it gets its whole partition at once.
        let wanted =
            if self.job.shape().tasks == Tasks::Native { (store.len() / BUCKET_PAIRS).min(MOST_BUCKETS) } else { 0 };
        let cuts = cut_partitions(&store, partitioner, wanted);
        let (mut buckets, mut firsts) = (Vec::new(), Vec::new());
        for (reducer, cut) in cuts.iter().enumerate() {
            firsts.push(buckets.len());
            buckets.resize(buckets.len() + cut.ranges(), Bucket { reducer, ..Bucket::default() });
        }

        let send = |arena: &mut Arena| {
            self.control.advance(arena.pairs)?;
            let bucket_of = |pair: Packed| {
                let reducer = partitioner.of_pair(pair, arena);
                (firsts[reducer] + cuts[reducer].range_of(pair.key)) as u16
            };
            let (laid_out, shares) = scatter(arena, buckets.len(), bucket_of, self.keep);
            if self.keep {
                return Ok((Some(laid_out), shares));
            }
            *arena = arena.with_bytes(laid_out);
            Ok((None, shares))
        };
        let sent: Vec<_> = store.0.par_iter_mut().with_max_len(1).map(send).collect::<Result<_>>()?;
        let (offsets, shares): (Vec<_>, Vec<_>) = sent.into_iter().unzip();
        for (mapper, shares) in shares.into_iter().enumerate() {
            for Share { bucket, pairs, bytes } in shares {
                buckets[bucket].pairs += pairs;
                buckets[bucket].shares.push((mapper, bytes));
            }
        }

        let mut passed = 0;
        for partition in buckets.chunk_by_mut(|a, b| a.reducer == b.reducer) {
            let before = passed;
            for bucket in partition {
                (bucket.before, bucket.position) = (before, passed - before);
                passed += bucket.pairs as u64;
            }
        }
        Ok(Shuffle { store, buckets, offsets })
    }

    /// Gathers a bucket from the mappers, and sorts it into the groups that reduce is called on.
    pub(super) fn groups(&self, shuffle: &Shuffle, bucket: &Bucket) -> Groups {
        let mut entries = Vec::with_capacity(bucket.pairs);
        for (mapper, bytes) in &bucket.shares {
            let arena = &shuffle.store.0[*mapper];
            let entry_at = |offset: &[u8; 4]| Entry::from(arena.at(u32::from_ne_bytes(*offset) as usize));
            match &shuffle.offsets[*mapper] {
                Some(offsets) => entries.extend(offsets[bytes.clone()].as_chunks().0.iter().map(entry_at)),
                None => {
                    for pair in arena.within(bytes.clone()) {
                        entries.push(pair.into());
                    }
                }
            }
        }
        let mut groups = sort(&mut entries, &shuffle.store);
        groups.position = bucket.position;
        groups.order_values(self.settings.value_order, &shuffle.store, &*self.job);
        if self.job.shape().regroups {
            groups.regroup(&shuffle.store, &*self.job);
        }
        groups.split_sides(&shuffle.store, &*self.job);
        groups
    }
}

/// For each partition, the keys that cut it into buckets of about equal size.
fn cut_partitions(store: &Store, partitioner: &Partitioner, buckets: usize) -> Vec<Boundaries> {
    let mut samples = vec![Vec::new(); partitioner.reducers];
    for pair in store.sample(buckets * SAMPLES_PER_BUCKET) {
        samples[partitioner.of_pair(pair, &store.0[pair.place.task()])].push(pair.key.bytes());
    }
    let cut = |mut keys: Vec<&[u8]>| {
        keys.sort_unstable();
        Boundaries::new(keys.iter().step_by(SAMPLES_PER_BUCKET).skip(1).map(|key| key.to_vec()).collect())
    };
    samples.into_iter().map(cut).collect()
}

/// What one mapper holds of one bucket.
struct Share {
    bucket: usize,
    pairs: usize,
    bytes: Range<usize>,
}

/// A stable counting sort by bucket, of the pairs themselves or of their offsets.
fn scatter(arena: &Arena, buckets: usize, bucket_of: impl Fn(Packed) -> u16, offsets: bool) -> (Vec<u8>, Vec<Share>) {
    let (mut targets, mut sizes) = (Vec::with_capacity(arena.pairs), vec![(0, 0); buckets]);
    for pair in arena.all() {
        let bucket = bucket_of(pair);
        targets.push(bucket);
        let (pairs, bytes) = &mut sizes[usize::from(bucket)];
        *pairs += 1;
        *bytes += if offsets { 4 } else { pair.whole.len() };
    }
    let (mut shares, mut next, mut start) = (Vec::new(), vec![0; buckets], 0);
    for (bucket, (pairs, bytes)) in sizes.into_iter().enumerate().filter(|(_, (pairs, _))| *pairs > 0) {
        shares.push(Share { bucket, pairs, bytes: start..start + bytes });
        next[bucket] = start;
        // A short pair is copied as a whole block, which must not reach into the next share.
        start += bytes + BLOCK;
    }
    let mut laid_out = vec![0; start];
    for (pair, bucket) in arena.all().zip(targets) {
        let at = &mut next[usize::from(bucket)];
        let to = &mut laid_out[*at..];
        match pair.whole.as_block() {
            _ if offsets => to[..4].copy_from_slice(&(pair.place.offset() as u32).to_ne_bytes()),
            Some(block) => to[..BLOCK].copy_from_slice(block),
            None => copy_long(to, &pair.whole),
        }
        *at += if offsets { 4 } else { pair.whole.len() };
    }
    (laid_out, shares)
}

/// Inlined, it would be merged with the copy of a block, and make that a call too.
#[inline(never)]
fn copy_long(to: &mut [u8], pair: &[u8]) {
    to[..pair.len()].copy_from_slice(pair);
}

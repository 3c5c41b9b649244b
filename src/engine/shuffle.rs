//! The shuffle: every reducer's pairs, from all mappers, in key order.
//!
//! Each partition is cut into buckets of neighbouring keys. A bucket is small enough to sort in
//! the processor's cache, and buckets keep all cores busy even when there is one reducer.

use std::ops::Range;

use anyhow::Result;
use rayon::prelude::*;

use super::arena::Arena;
use super::boundaries::Boundaries;
use super::outbox::{BucketedOutput, Segment};
use super::{Combiner, Execution, Groups, Partitioner, ReduceUnit, Store};
use crate::bytes::PaddedSlice;

const BUCKET_PAIRS: usize = 16 << 10;
/// With thousands of mappers, buckets grow until each mapper has about this many pairs for each.
const SHARE_PAIRS: usize = 16;
const MOST_BUCKETS: usize = 2048;
const SAMPLES_PER_BUCKET: usize = 16;

pub(super) struct Shuffle {
    pub store: Store,
    pub buckets: Vec<Bucket>,
    outboxes: Vec<BucketedOutput>,
}

#[derive(Default, Clone)]
pub(super) struct Bucket {
    pub reducer: usize,
    /// The pairs in earlier partitions.
    pub before: u64,
    /// The pairs in earlier buckets of this partition.
    pub position: u64,
    pub pairs: usize,
    /// Its shares: each is a mapper, and a stretch of that mapper's outbox.
    shares: Vec<(usize, Range<usize>)>,
}

impl Execution<'_> {
    pub(super) fn shuffle(&self, mut store: Store, partitioner: &Partitioner) -> Result<Shuffle> {
        self.run_handle.begin("Shuffling", store.len());
        // A child process may keep state, so it gets its whole partition at once.
        let wanted = match self.job.info().capabilities.reduce {
            ReduceUnit::Group => {
                (store.len() / BUCKET_PAIRS.max(SHARE_PAIRS * store.0.len())).min(MOST_BUCKETS)
            }
            _ => 0,
        };
        let cuts = cut_partitions(&store, partitioner, wanted);
        let mut buckets = Vec::new();
        let mut firsts = Vec::new();
        for (reducer, cut) in cuts.iter().enumerate() {
            firsts.push(buckets.len());
            buckets.resize(buckets.len() + cut.ranges(), Bucket { reducer, ..Bucket::default() });
        }

        let send = |arena: &mut Arena| {
            self.run_handle.advance(arena.pairs)?;
            // With one reducer there is nothing to look up, and the loop over the pairs is shorter.
            Ok(match &cuts[..] {
                [only] => BucketedOutput::fill(arena, self.keep, buckets.len(), |pair, _| {
                    only.range_of(pair.key)
                }),
                _ => BucketedOutput::fill(arena, self.keep, buckets.len(), |pair, arena| {
                    let reducer = partitioner.of_pair(pair, arena);
                    firsts[reducer] + cuts[reducer].range_of(pair.key)
                }),
            })
        };
        let sent: Vec<_> =
            store.0.par_iter_mut().with_max_len(1).map(send).collect::<Result<_>>()?;
        let (outboxes, shares): (Vec<_>, Vec<_>) = sent.into_iter().unzip();
        for (mapper, shares) in shares.into_iter().enumerate() {
            for Segment { bucket, pairs, bytes } in shares {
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
        Ok(Shuffle { store, buckets, outboxes })
    }

    /// Gathers a bucket from the mappers, and sorts it into the groups that reduce is called on.
    pub(super) fn groups(&self, shuffle: &Shuffle, bucket: &Bucket) -> Groups {
        let mut entries = Vec::with_capacity(bucket.pairs);
        let share = |n: usize| {
            let (mapper, bytes) = bucket.shares.get(n)?;
            Some((&shuffle.outboxes[*mapper], &shuffle.store.0[*mapper], bytes.clone()))
        };
        for (n, (outbox, arena, bytes)) in (0..).map_while(share).enumerate() {
            share(n + 1)
                .into_iter()
                .for_each(|(outbox, arena, bytes)| outbox.prefetch(arena, bytes));
            outbox.read(arena, bytes, &mut entries);
        }
        let by_child = matches!(self.job.info().combiner, Some(Combiner::Task));
        let is_combined = by_child && self.settings.combiner_passes > 0;
        let mut groups = self.merge(&mut entries, &shuffle.store, is_combined);
        groups.position = bucket.position;
        if self.job.info().has_grouping_comparator {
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
        samples[partitioner.of_pair(pair, &store.0[pair.id.task()])].push(pair.key);
    }
    let cut = |mut keys: Vec<PaddedSlice>| {
        keys.par_sort_unstable_by_key(|key| (key.prefix(), key.bytes()));
        Boundaries::new(
            keys.iter().step_by(SAMPLES_PER_BUCKET).skip(1).map(|key| key.to_vec()).collect(),
        )
    };
    samples.into_iter().map(cut).collect()
}

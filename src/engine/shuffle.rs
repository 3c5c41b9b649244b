//! The shuffle: every reducer's pairs, from all mappers, in key order.
//!
//! Each partition is cut into buckets of neighbouring keys. A bucket is small enough to sort in
//! the processor's cache, and buckets keep all cores busy even when there is one reducer.

use std::ops::Range;

use anyhow::Result;
use rayon::prelude::*;

use super::boundaries::Boundaries;
use super::map::Pairs;
use super::{Entry, Execution, Groups, Partitioner, Store, Tasks, sort};

const BUCKET_PAIRS: usize = 24 << 10;
const MOST_BUCKETS: usize = 2048;
const SAMPLES_PER_BUCKET: usize = 16;

pub(super) struct Shuffle {
    pub store: Store,
    pub buckets: Vec<Bucket>,
    /// Each mapper's entries, bucket after bucket.
    entries: Vec<Vec<Entry>>,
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
    pub(super) fn shuffle(&self, pairs: Pairs, partitioner: &Partitioner) -> Result<Shuffle> {
        self.control.begin("Shuffling", pairs.len());
        // A child process may keep state, so it gets its whole partition at once.
        let wanted =
            if self.job.shape().tasks == Tasks::Native { (pairs.len() / BUCKET_PAIRS).min(MOST_BUCKETS) } else { 0 };
        let cuts = cut_partitions(&pairs, partitioner, wanted);
        let (mut buckets, mut firsts) = (Vec::new(), Vec::new());
        for (reducer, cut) in cuts.iter().enumerate() {
            firsts.push(buckets.len());
            buckets.resize(buckets.len() + cut.ranges(), Bucket { reducer, ..Bucket::default() });
        }

        let Pairs { store, mut entries } = pairs;
        let bucket_of = |entry: &Entry| {
            let reducer = partitioner.of_entry(entry, &store);
            (firsts[reducer] + cuts[reducer].range_of(entry.number(), || entry.key(&store))) as u16
        };
        let scatter_task = |entries: &mut Vec<Entry>| {
            self.control.advance(entries.len())?;
            Ok(scatter(entries, buckets.len(), bucket_of))
        };
        let shares: Vec<_> = entries.par_iter_mut().with_max_len(1).map(scatter_task).collect::<Result<_>>()?;
        for (mapper, shares) in shares.into_iter().enumerate() {
            for (bucket, range) in shares {
                buckets[bucket].pairs += range.len();
                buckets[bucket].shares.push((mapper, range));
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
        Ok(Shuffle { store, buckets, entries })
    }

    /// Gathers a bucket from the mappers, and sorts it into the groups that reduce is called on.
    pub(super) fn groups(&self, shuffle: &Shuffle, bucket: &Bucket) -> Groups {
        let mut entries = Vec::with_capacity(bucket.pairs);
        for (mapper, range) in &bucket.shares {
            entries.extend_from_slice(&shuffle.entries[*mapper][range.clone()]);
        }
        shuffle.store.warm(&entries);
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
fn cut_partitions(pairs: &Pairs, partitioner: &Partitioner, buckets: usize) -> Vec<Boundaries> {
    let mut samples = vec![Vec::new(); partitioner.reducers];
    for entry in pairs.sample(buckets * SAMPLES_PER_BUCKET) {
        samples[partitioner.of_entry(entry, &pairs.store)].push(entry.key(&pairs.store));
    }
    let cut = |mut keys: Vec<&[u8]>| {
        keys.sort_unstable();
        Boundaries::new(keys.iter().step_by(SAMPLES_PER_BUCKET).skip(1).map(|key| key.to_vec()).collect())
    };
    samples.into_iter().map(cut).collect()
}

/// A stable counting sort by bucket. Returns where each bucket that is not empty lies.
fn scatter(entries: &mut Vec<Entry>, buckets: usize, bucket_of: impl Fn(&Entry) -> u16) -> Vec<(usize, Range<usize>)> {
    let (mut targets, mut next) = (vec![0; entries.len()], vec![0; buckets]);
    for (entry, bucket) in entries.iter().zip(&mut targets) {
        *bucket = bucket_of(entry);
        next[usize::from(*bucket)] += 1;
    }
    let (mut shares, mut start) = (Vec::new(), 0);
    for (bucket, slot) in next.iter_mut().enumerate().filter(|(_, count)| **count > 0) {
        let end = start + std::mem::replace(slot, start);
        shares.push((bucket, start..end));
        start = end;
    }
    if shares.len() > 1 {
        let mut scattered = vec![Entry::default(); entries.len()];
        for (entry, &bucket) in entries.iter().zip(&targets) {
            let slot = &mut next[usize::from(bucket)];
            scattered[*slot] = *entry;
            *slot += 1;
        }
        *entries = scattered;
    }
    shares
}

//! Partitions cut into buckets of neighbouring keys.
//!
//! A bucket is small enough to sort in the processor's cache, and buckets keep all cores busy even
//! when there is one reducer. They are cut on whole keys, so a group is never in two.

use std::ops::Range;

use anyhow::Result;
use rayon::prelude::*;

use super::bucketed_output::BucketedOutput;
use super::{Arena, RangeSearch, SortEntry, Store};
use crate::bytes::PaddedSlice;
use crate::engine::{MapperId, Partitioner, ReducerId};
use crate::run_handle::RunHandle;

const BUCKET_PAIRS: usize = 16 << 10;
/// With thousands of mappers, buckets grow until each mapper has about this many pairs for each.
const SEGMENT_PAIRS: usize = 16;
const MOST_BUCKETS: usize = 2048;
const SAMPLES_PER_BUCKET: usize = 12;

#[derive(Default, Clone)]
pub struct Bucket {
    pub reducer: ReducerId,
    pub pairs: usize,
    pub pairs_before_partition: u64,
    /// The pairs in earlier buckets of the same partition.
    pub pairs_before_bucket: u64,
    /// Where its pairs are, in input order.
    segments: Vec<MapperSegment>,
    /// If this stands for a whole partition: the later buckets, which are counted in `pairs`.
    pub(in crate::engine) pieces: Vec<Bucket>,
}

#[derive(Clone)]
struct MapperSegment {
    mapper: MapperId,
    bytes: Range<usize>,
}

pub struct Buckets {
    buckets: Vec<Bucket>,
    /// One for each mapper.
    outputs: Vec<BucketedOutput>,
}

impl Buckets {
    /// Has every mapper lay its pairs out by bucket. Without `may_cut`, a partition is one bucket.
    pub fn fill(
        store: &mut Store,
        partitioner: &Partitioner,
        may_cut: bool,
        run_handle: &RunHandle,
    ) -> Result<Self> {
        let bucket_pairs = BUCKET_PAIRS.max(SEGMENT_PAIRS * store.arenas.len());
        let wanted = if may_cut { MOST_BUCKETS.min(store.pair_count() / bucket_pairs) } else { 0 };
        let cuts = cut_partitions(store, partitioner, wanted);
        let mut buckets = Vec::new();
        let mut first_buckets = Vec::new();
        for (reducer, cut) in cuts.iter().enumerate() {
            first_buckets.push(buckets.len());
            let empty = Bucket { reducer: ReducerId(reducer), ..Bucket::default() };
            buckets.resize(buckets.len() + cut.ranges(), empty);
        }

        let lay_out = |arena: &mut Arena| {
            run_handle.advance(arena.len())?;
            // With one reducer there is nothing to look up, and the loop over the pairs is shorter.
            Ok(match &cuts[..] {
                [only] => BucketedOutput::new(
                    arena,
                    buckets.len(),
                    #[inline(always)]
                    |pair, _| only.range_of(pair.key),
                ),
                _ => BucketedOutput::new(arena, buckets.len(), |pair, arena| {
                    let ReducerId(reducer) = arena.reducer_of(pair, partitioner);
                    first_buckets[reducer] + cuts[reducer].range_of(pair.key)
                }),
            })
        };
        let arenas = store.arenas.par_iter_mut().with_max_len(1);
        let mut outputs: Vec<BucketedOutput> = arenas.map(lay_out).collect::<Result<_>>()?;
        for (mapper, output) in outputs.iter_mut().enumerate() {
            for segment in output.take_segments() {
                let bucket = &mut buckets[segment.bucket];
                bucket.pairs += segment.pairs;
                bucket
                    .segments
                    .push(MapperSegment { mapper: MapperId(mapper), bytes: segment.bytes });
            }
        }
        count_earlier_pairs(&mut buckets);
        Ok(Self { buckets, outputs })
    }

    /// Makes each partition one bucket, whose pieces are still sorted one by one.
    pub fn join_each_partition(&mut self) {
        let mut joined: Vec<Bucket> = Vec::new();
        for bucket in std::mem::take(&mut self.buckets) {
            match joined.last_mut() {
                Some(first) if first.reducer == bucket.reducer => {
                    first.pairs += bucket.pairs;
                    first.pieces.push(bucket);
                }
                _ => joined.push(bucket),
            }
        }
        self.buckets = joined;
    }

    pub fn all(&self) -> &[Bucket] {
        &self.buckets
    }

    /// A bucket's pairs from all mappers, in input order.
    pub fn fetch(&self, bucket: &Bucket, store: &Store) -> Vec<SortEntry> {
        let in_pieces: usize = bucket.pieces.iter().map(|piece| piece.pairs).sum();
        self.read(&bucket.segments, Vec::with_capacity(bucket.pairs - in_pieces), store)
    }

    /// Those of one mapper.
    pub fn fetch_from(&self, mapper: MapperId, bucket: &Bucket, store: &Store) -> Vec<SortEntry> {
        let first = bucket.segments.partition_point(|segment| segment.mapper < mapper);
        let end = bucket.segments.partition_point(|segment| segment.mapper <= mapper);
        self.read(&bucket.segments[first..end], Vec::new(), store)
    }

    fn read(
        &self,
        segments: &[MapperSegment],
        mut entries: Vec<SortEntry>,
        store: &Store,
    ) -> Vec<SortEntry> {
        for (index, segment) in segments.iter().enumerate() {
            if let Some(next) = segments.get(index + 1) {
                self.outputs[next.mapper.0].prefetch(store.arena(next.mapper), next.bytes.clone());
            }
            let arena = store.arena(segment.mapper);
            self.outputs[segment.mapper.0].read(arena, segment.bytes.clone(), &mut entries);
        }
        entries
    }
}

/// For each partition, the keys that cut it into buckets of about equal size.
fn cut_partitions(store: &Store, partitioner: &Partitioner, buckets: usize) -> Vec<RangeSearch> {
    let mut samples = vec![Vec::new(); partitioner.reducers];
    for pair in store.sample(buckets * SAMPLES_PER_BUCKET) {
        samples[partitioner.reducer_of_pair(pair, store).0].push(pair.key);
    }
    let cut = |mut keys: Vec<PaddedSlice>| {
        keys.par_sort_unstable_by_key(|key| (key.prefix(), key.bytes()));
        let boundaries = keys.iter().step_by(SAMPLES_PER_BUCKET).skip(1);
        RangeSearch::new(boundaries.map(|key| key.to_vec()).collect())
    };
    samples.into_iter().map(cut).collect()
}

fn count_earlier_pairs(buckets: &mut [Bucket]) {
    let mut pairs_so_far = 0;
    for partition in buckets.chunk_by_mut(|a, b| a.reducer == b.reducer) {
        let pairs_before_partition = pairs_so_far;
        for bucket in partition {
            bucket.pairs_before_partition = pairs_before_partition;
            bucket.pairs_before_bucket = pairs_so_far - pairs_before_partition;
            pairs_so_far += bucket.pairs as u64;
        }
    }
}

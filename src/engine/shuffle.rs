//! The shuffle: where the pairs of one key, from all mappers, meet.
//!
//! On Hadoop, each mapper sorts its output and leaves it on disk as one run for each reducer. Each
//! reducer fetches its run from every mapper, and merges them. Equal keys are then neighbours, and
//! each stretch of them is a group. No reducer can start before the last mapper ends, since that
//! one could hold any key.
//!
//! Here the pairs are sent unsorted, to buckets of neighbouring keys, and each bucket is sorted
//! when its turn comes to be reduced. The groups are the same.

use anyhow::Result;
use rayon::prelude::*;

use super::store::{Bucket, Buckets};
use super::{Execution, Groups, Partitioner, ReduceUnit, ReducerId, Store, merge};

/// More would hold more memory, and keep no more cores busy.
const PIECES_AT_ONCE: usize = 32;

/// Every reducer's pairs.
pub struct Partitions<'a> {
    pub(super) pairs: &'a Store,
    buckets: Buckets,
}

/// Sends every pair to the partition of the reducer that the partitioner picks for it.
pub fn run<'a>(
    execution: &Execution,
    partitioner: &Partitioner,
    pairs: &'a mut Store,
) -> Result<Partitions<'a>> {
    execution.run_handle.begin("Shuffling", pairs.pair_count());
    let info = execution.job.info();
    let needs_whole_partition = info.capabilities.reduce == ReduceUnit::Partition;
    let passes = execution.settings.combiner_passes;
    let may_cut = !needs_whole_partition || merge::is_plain_sort(execution, passes);
    // This asks `Partitioner::reducer_of` about each pair's key.
    let mut buckets = Buckets::fill(pairs, partitioner, may_cut, execution.run_handle)?;
    if needs_whole_partition {
        buckets.join_each_partition();
    }
    Ok(Partitions { pairs, buckets })
}

impl Partitions<'_> {
    /// Reducer 0's buckets in key order, then reducer 1's, and so on. An idle reducer has an empty one.
    pub(super) fn buckets(&self) -> &[Bucket] {
        self.buckets.all()
    }

    pub(super) fn buckets_of(&self, reducer: ReducerId) -> &[Bucket] {
        let all = self.buckets();
        let first = all.partition_point(|bucket| bucket.reducer < reducer);
        let end = all.partition_point(|bucket| bucket.reducer <= reducer);
        &all[first..end]
    }

    /// Fetches a bucket from the mappers, and sorts it into the groups that reduce is called on.
    pub(super) fn groups(&self, execution: &Execution, bucket: &Bucket) -> Groups {
        let info = execution.job.info();
        let sorted = |piece: &Bucket| {
            let mut entries = self.buckets.fetch(piece, self.pairs);
            merge::groups(execution, &mut entries, self.pairs, execution.settings.combiner_passes)
        };
        let mut groups = sorted(bucket);
        for pieces in bucket.pieces.chunks(PIECES_AT_ONCE) {
            let later: Vec<Groups> = pieces.par_iter().map(sorted).collect();
            later.into_iter().for_each(|later| groups.append(later));
        }
        groups.set_pairs_before(bucket.pairs_before_bucket);
        if info.has_grouping_comparator {
            groups.join_neighbours(self.pairs, |pair| execution.job.grouping_key(pair));
        }
        if info.join.is_some() {
            groups.index_sides(self.pairs);
        }
        groups
    }
}

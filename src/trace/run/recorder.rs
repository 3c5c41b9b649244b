//! Runs a job with provenance on, and keeps its groups in place of writing its rows.

use anyhow::Result;
use rayon::prelude::*;

use super::{MapTaskRecord, ReduceTaskRecord, Run};
use crate::engine::map::{MapOutputs, MapReport};
use crate::engine::reduce::Reduced;
use crate::engine::{
    Bucket, Execution, Groups, MapperId, Output, PairIndex, Provenance, ReduceOutput, ReduceUnit,
    Rows, Store, pipeline,
};

/// A job that fails is kept up to its failure.
pub fn record(mut execution: Execution) -> Result<Run> {
    execution.provenance = Provenance::On;
    let recorder = Recorder { unit: execution.job.info().capabilities.reduce };
    let mut outcome = pipeline::execute(&execution, &recorder)?;
    let counters = outcome.counters();
    let mappers = map_task_records(&execution, &mut outcome.maps)?;
    let mut run = Run {
        job: execution.job,
        input: execution.input,
        settings: execution.settings,
        splits: execution.splits,
        mappers,
        sent: outcome.maps.pairs,
        before_combiner: outcome.maps.before_combiner,
        partitioner: outcome.partitioner,
        reducers: reduce_task_records(outcome.reduces),
        counters,
        failure: outcome.failure,
    };
    run.keep_slow_rows();
    Ok(run)
}

struct Recorder {
    unit: ReduceUnit,
}

struct KeptBucket {
    pairs_before_partition: u64,
    groups: Groups,
    rows: Rows,
}

impl Output for Recorder {
    type Kept = KeptBucket;

    /// The pairs are kept in any case, and are the rows.
    fn write_pairs(&self, _: &Store) -> Result<()> {
        Ok(())
    }

    fn open(&self, _: usize, _: &Bucket) -> ReduceOutput<'_> {
        match self.unit {
            // Any of these rows can be made again when someone looks at it.
            ReduceUnit::Group => ReduceOutput::counting(),
            ReduceUnit::Partition => ReduceOutput::keeping(0..u64::MAX),
        }
    }

    fn close(
        &self,
        _: usize,
        bucket: &Bucket,
        mut groups: Groups,
        rows: Rows,
    ) -> Result<KeptBucket> {
        groups.shrink_to_fit();
        Ok(KeptBucket { pairs_before_partition: bucket.pairs_before_partition, groups, rows })
    }
}

fn map_task_records(execution: &Execution, maps: &mut MapOutputs) -> Result<Vec<MapTaskRecord>> {
    let mut reports = std::mem::take(&mut maps.reports);
    // After a combiner's failure, later mappers have sent nothing.
    reports.truncate(maps.pairs.mappers());
    let emitted = maps.before_combiner.as_ref().unwrap_or(&maps.pairs);
    let is_join = execution.job.info().join.is_some();
    execution.run_handle.begin("Indexing", emitted.pair_count());
    let record = |(number, report): (usize, MapReport)| {
        let mapper = MapperId(number);
        let split = &execution.splits[number];
        let records = execution.input.files[split.file].records(&split.bytes);
        let combined = match maps.before_combiner {
            Some(_) => Some(PairIndex::new(&maps.pairs, mapper, is_join)?),
            None => None,
        };
        let emitted = PairIndex::new(emitted, mapper, is_join)?;
        execution.run_handle.advance(emitted.len())?;
        Ok(MapTaskRecord {
            records: records.map(|record| record.offset).collect(),
            emitted,
            combined,
            log: report.log,
            combine_log: report.combine_log,
        })
    };
    reports.into_par_iter().with_max_len(1).enumerate().map(record).collect()
}

/// Puts each reducer's buckets together.
fn reduce_task_records(buckets: Vec<Reduced<KeptBucket>>) -> Vec<ReduceTaskRecord> {
    let mut by_reducer: Vec<Vec<Reduced<KeptBucket>>> = Vec::new();
    for bucket in buckets {
        by_reducer.resize_with(bucket.reducer.0 + 1, Vec::new);
        by_reducer[bucket.reducer.0].push(bucket);
    }
    by_reducer.into_par_iter().map(reduce_task_record).collect()
}

fn reduce_task_record(buckets: Vec<Reduced<KeptBucket>>) -> ReduceTaskRecord {
    let mut record = ReduceTaskRecord::default();
    let group_count: u64 = buckets.iter().map(|bucket| bucket.counters.reduce_groups).sum();
    record.row_ends.reserve_exact(group_count as usize + 1);
    let mut all_groups = Vec::new();
    let mut rows_so_far = 0;
    for bucket in buckets {
        let Some(KeptBucket { pairs_before_partition, groups, mut rows }) = bucket.kept else {
            continue;
        };
        let group_ends = rows.take_group_ends(groups.len());
        record.row_ends.extend(group_ends.into_iter().map(|end| rows_so_far + end));
        rows_so_far += rows.count();
        all_groups.push(groups);
        // Only a reducer that is one bucket has a log, and rows that are kept.
        record.pairs_before_partition = pairs_before_partition;
        record.log = bucket.log;
        record.setup_rows = rows.count_of_setup();
        record.kept_rows = rows;
    }
    record.row_ends.push(rows_so_far);
    record.groups = Groups::concat(all_groups);
    record
}

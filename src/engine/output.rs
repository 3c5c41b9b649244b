//! Where a job's rows go: Hadoop's OutputFormat and OutputCommitter.

use anyhow::Result;

use super::reduce::Reduced;
use super::store::OrderedWriter;
use super::{Bucket, Execution, Groups, MapperId, ReduceOutput, ReduceUnit, Rows, Store};

/// Takes each part file's text in order, and is called at least once for every part.
pub type Sink<'a> = &'a mut (dyn FnMut(usize, &[u8]) -> Result<()> + Send);

/// Buckets are reduced on many threads at once. `turn` is a bucket's number, from 0, in the
/// order of the output.
pub trait Output: Sync {
    /// What is kept of each bucket.
    type Kept: Send;

    /// A map-only job has no shuffle: each mapper's pairs are its part file.
    fn write_pairs(&self, pairs: &Store) -> Result<()>;

    /// What reduce writes one bucket's rows to.
    fn open(&self, turn: usize, bucket: &Bucket) -> ReduceOutput<'_>;

    fn close(&self, turn: usize, bucket: &Bucket, groups: Groups, rows: Rows)
    -> Result<Self::Kept>;

    /// Every bucket has been reduced without a failure.
    fn commit(&self, _reduced: &[Reduced<Self::Kept>]) -> Result<()> {
        Ok(())
    }

    /// A bucket has failed, so nobody should wait for it.
    fn abort(&self) {}
}

/// Writes part files, and keeps nothing.
pub struct PartWriter<'a> {
    execution: &'a Execution<'a>,
    writer: OrderedWriter<'a>,
    /// A user's program may fail at any time, so its rows wait until all tasks have succeeded. A
    /// built-in's go out at once, since there may be billions.
    waits_for_commit: bool,
}

impl<'a> PartWriter<'a> {
    pub fn new(execution: &'a Execution, sink: Sink<'a>) -> Self {
        let waits_for_commit = execution.job.info().capabilities.reduce == ReduceUnit::Partition;
        Self { execution, writer: OrderedWriter::new(sink), waits_for_commit }
    }
}

impl Output for PartWriter<'_> {
    /// The text that waits for the commit.
    type Kept = Vec<u8>;

    fn write_pairs(&self, pairs: &Store) -> Result<()> {
        for part in 0..self.execution.splits.len() {
            let mut text = Vec::new();
            for pair in pairs.pairs_of(MapperId(part)) {
                text.extend(self.execution.job.line(pairs.pair(pair.id)));
                text.push(b'\n');
            }
            self.writer.write(0, part, &text)?;
        }
        Ok(())
    }

    fn open(&self, turn: usize, bucket: &Bucket) -> ReduceOutput<'_> {
        let part = bucket.reducer.0;
        let mut rows = ReduceOutput::writing(self.writer.buffer());
        if let Some(header) = &self.execution.job.info().header
            && turn == 0
            && part == 0
        {
            rows.write_header(header);
        }
        if !self.waits_for_commit {
            rows.spill_to(move |text| {
                self.execution.run_handle.check()?;
                self.writer.write(turn, part, text)
            });
        }
        rows
    }

    fn close(&self, turn: usize, bucket: &Bucket, _: Groups, rows: Rows) -> Result<Vec<u8>> {
        if self.waits_for_commit {
            return Ok(rows.into_text());
        }
        self.writer.finish(turn, bucket.reducer.0, rows.into_text())?;
        Ok(Vec::new())
    }

    fn commit(&self, reduced: &[Reduced<Vec<u8>>]) -> Result<()> {
        if !self.waits_for_commit {
            return self.writer.write_up_to(reduced.len());
        }
        for bucket in reduced {
            self.writer.write(0, bucket.reducer.0, bucket.kept.as_deref().unwrap_or_default())?;
        }
        Ok(())
    }

    fn abort(&self) {
        self.writer.abort();
    }
}

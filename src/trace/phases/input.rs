//! The input: splits, records and the lines that they are on.

use crate::engine::MapperId;
use crate::input::{File, Record, Split};
use crate::trace::run::Run;
use crate::trace::{RecordRef, Trace};

pub(in crate::trace) struct RecordIndex {
    /// The line that each mapper's first record is on.
    first_lines: Vec<usize>,
    /// For each mapper, the records of all earlier mappers. Last comes the total.
    before: Vec<usize>,
}

impl RecordIndex {
    pub fn new(run: &Run) -> Self {
        let mut before = vec![0];
        let mut total = 0;
        for mapper in &run.mappers {
            total += mapper.records.len();
            before.push(total);
        }
        Self { first_lines: first_lines(run), before }
    }
}

fn first_lines(run: &Run) -> Vec<usize> {
    let mut in_file_order: Vec<usize> = (0..run.mappers.len()).collect();
    in_file_order.sort_by_key(|&mapper| run.splits[mapper].bytes.start);
    let mut lines = vec![0; run.mappers.len()];
    let mut records_passed = vec![0; run.input.files.len()];
    for mapper in in_file_order {
        let file = run.splits[mapper].file;
        let offsets = &run.mappers[mapper].records;
        // A quoted cell may hold line breaks, so a record may take several lines.
        let extra_lines = match offsets.first() {
            Some(&first) => run.input.files[file].breaks_in_rows_before(first),
            None => 0,
        };
        lines[mapper] = 1 + records_passed[file] + extra_lines;
        records_passed[file] += offsets.len();
    }
    lines
}

impl Trace {
    /// Every split, even those of mappers that never ran because an earlier one failed.
    pub fn splits(&self) -> &[Split] {
        &self.run.splits
    }

    pub fn split(&self, mapper: MapperId) -> &Split {
        &self.run.splits[mapper.0]
    }

    pub fn file(&self, mapper: MapperId) -> &File {
        &self.input().files[self.split(mapper).file]
    }

    pub fn record_count(&self, mapper: MapperId) -> usize {
        self.run.mappers[mapper.0].records.len()
    }

    /// The records of all mappers that ran.
    pub fn total_records(&self) -> usize {
        self.records.before[self.mapper_count()]
    }

    /// The records of all earlier mappers. Past the last mapper, that is all records.
    pub fn records_before(&self, mapper: MapperId) -> usize {
        self.records.before[mapper.0.min(self.mapper_count())]
    }

    /// A record that is counted through all mappers.
    pub fn nth_record(&self, n: usize) -> RecordRef {
        let mapper = self.records.before.partition_point(|&before| before <= n) - 1;
        RecordRef { mapper: MapperId(mapper), index: n - self.records.before[mapper] }
    }

    pub fn input_record(&self, record: RecordRef) -> Record<'_> {
        let offset = self.run.mappers[record.mapper.0].records[record.index];
        self.file(record.mapper).record_at(offset)
    }

    /// The line, from 1, that a record starts on.
    pub fn line_of(&self, RecordRef { mapper, index }: RecordRef) -> usize {
        let offsets = &self.run.mappers[mapper.0].records;
        let file = self.file(mapper);
        let extra_lines =
            file.breaks_in_rows_before(offsets[index]) - file.breaks_in_rows_before(offsets[0]);
        self.records.first_lines[mapper.0] + index + extra_lines
    }

    /// `family.txt:6` or, in the output of an earlier round, `round-1/part-00000:6`.
    pub fn location(&self, record: RecordRef) -> String {
        let place = format!("{}:{}", self.file(record.mapper).short_name(), self.line_of(record));
        match self.origin_of(record.mapper) {
            Some(written) => format!("round-{}/{place}", written.round + 1),
            None => place,
        }
    }
}

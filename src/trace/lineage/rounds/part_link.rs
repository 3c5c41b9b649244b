//! Which rows of a part file are which records of the round that reads it.

use std::ops::Range;

use crate::engine::MapperId;
use crate::trace::{RecordRef, RowRef, Trace};

pub struct PartLink<'a> {
    reader: &'a Trace,
    part: usize,
    row_count: u64,
    /// The mappers that read the file, from its start to its end.
    splits: Vec<ReadSplit>,
    alignment: Alignment,
}

struct ReadSplit {
    mapper: MapperId,
    /// Counted through the whole file.
    records: Range<usize>,
}

enum Alignment {
    /// After the header, each record is one row.
    OneToOne { header_records: usize },
    /// Some row holds a line break. These are the offsets of all rows, and of the file's end.
    ByOffset(Vec<usize>),
    /// The file is not the rows' text, so any row may be any record.
    Unknown,
}

impl<'a> PartLink<'a> {
    /// `file` is the number of the part file in the reader's input.
    pub fn new(writer: &Trace, part: usize, reader: &'a Trace, file: usize) -> Self {
        let mut mappers: Vec<MapperId> =
            reader.mappers().filter(|&mapper| reader.split(mapper).file == file).collect();
        mappers.sort_by_key(|&mapper| reader.split(mapper).bytes.start);
        let mut splits = Vec::new();
        let mut record_count = 0;
        for mapper in mappers {
            let first = record_count;
            record_count += reader.record_count(mapper);
            splits.push(ReadSplit { mapper, records: first..record_count });
        }

        let row_count = writer.rows(part);
        let header_records = usize::from(writer.header(part).is_some());
        let alignment = if record_count as u64 == row_count + header_records as u64 {
            Alignment::OneToOne { header_records }
        } else {
            let offsets = row_offsets(writer, part);
            if offsets.last() == Some(&reader.input().files[file].text.len()) {
                Alignment::ByOffset(offsets)
            } else {
                Alignment::Unknown
            }
        };
        Self { reader, part, row_count, splits, alignment }
    }

    /// None for a header.
    pub fn rows_of(&self, record: RecordRef) -> impl Iterator<Item = RowRef> + use<> {
        let rows = match &self.alignment {
            Alignment::OneToOne { header_records } => {
                let split = self.splits.iter().find(|split| split.mapper == record.mapper);
                let number = split.map_or(0, |split| split.records.start) + record.index;
                number.saturating_sub(*header_records)..number + 1 - header_records
            }
            Alignment::ByOffset(offsets) => {
                let read = self.reader.input_record(record);
                let rows_up_to = |offset| offsets.partition_point(|&start| start <= offset);
                let end = rows_up_to(read.offset + read.text.len()).min(offsets.len() - 1);
                rows_up_to(read.offset).saturating_sub(1)..end
            }
            Alignment::Unknown => 0..self.row_count as usize,
        };
        let part = self.part;
        rows.map(move |row| RowRef { part, row: row as u64 })
    }

    pub fn records_of(&self, row: u64) -> impl Iterator<Item = RecordRef> {
        self.splits.iter().flat_map(move |split| {
            let mapper = split.mapper;
            self.records_in_split(split, row as usize).map(move |index| RecordRef { mapper, index })
        })
    }

    fn records_in_split(&self, split: &ReadSplit, row: usize) -> Range<usize> {
        match &self.alignment {
            Alignment::OneToOne { header_records } => {
                let number = row + header_records;
                if !split.records.contains(&number) {
                    return 0..0;
                }
                let index = number - split.records.start;
                index..index + 1
            }
            Alignment::ByOffset(offsets) => {
                let starts = &self.reader.run.mappers[split.mapper.0].records;
                let records_before = |offset| starts.partition_point(|&start| start < offset);
                // The record that the row starts in may have started in an earlier row.
                let first = records_before(offsets[row] + 1).saturating_sub(1);
                let end = records_before(offsets[row + 1]);
                let reaches_row = |&index: &usize| {
                    let read = self.reader.input_record(RecordRef { mapper: split.mapper, index });
                    read.offset + read.text.len() >= offsets[row]
                };
                (first..end).find(reaches_row).unwrap_or(end)..end
            }
            Alignment::Unknown => 0..split.records.len(),
        }
    }
}

fn row_offsets(writer: &Trace, part: usize) -> Vec<usize> {
    let mut offset = writer.header(part).map_or(0, |header| header.len() + 1);
    let mut offsets = vec![offset];
    for row in 0..writer.rows(part) {
        offset += writer.row(RowRef { part, row }).bytes.len() + 1;
        offsets.push(offset);
    }
    offsets
}

//! The lines that a program is given.

use std::io::{self, Write};

use super::job::Streaming;
use crate::engine::{GroupIter, Job, MapTask};
use crate::input::Record;
use crate::jobs::child::offset_key;
use crate::text::{preview, quoted, thousands};

#[derive(Clone)]
pub enum TaskInput<'a> {
    Split(&'a MapTask<'a>),
    /// A split's records in another order.
    Reordered(&'a MapTask<'a>, &'a [Record<'a>]),
    Groups(GroupIter<'a>),
    Lines(&'a [Vec<u8>]),
}

impl TaskInput<'_> {
    pub fn line_count(&self) -> usize {
        match self {
            Self::Split(map) => map.records().count(),
            Self::Reordered(_, records) => records.len(),
            Self::Groups(groups) => groups.clone().map(|group| group.len()).sum(),
            Self::Lines(lines) => lines.len(),
        }
    }
}

impl Streaming {
    pub(super) fn feed(&self, input: &TaskInput, to: &mut dyn Write) -> io::Result<()> {
        match input {
            TaskInput::Split(map) => {
                let mut records = map.records();
                let feed_record = self.record_feeder(map);
                records.try_for_each(|record| {
                    map.task.run_handle.advance(record.text.len() + 1).map_err(io::Error::other)?;
                    feed_record(&record, to)
                })
            }
            TaskInput::Reordered(map, records) => {
                let feed_record = self.record_feeder(map);
                records.iter().try_for_each(|record| feed_record(record, to))
            }
            TaskInput::Groups(groups) => self.feed_groups(groups.clone(), to),
            TaskInput::Lines(lines) => lines.iter().try_for_each(|line| {
                to.write_all(line)?;
                to.write_all(b"\n")
            }),
        }
    }

    fn record_feeder(&self, map: &MapTask) -> impl Fn(&Record, &mut dyn Write) -> io::Result<()> {
        let with_offsets = self.flags.is_off("stream.map.input.ignoreKey");
        let between = self.flags.separator("stream.map.input.field.separator");
        move |record, to| {
            if with_offsets {
                write!(to, "{}{between}", offset_key(map.file, record.offset))?;
            }
            to.write_all(record.text)?;
            to.write_all(b"\n")
        }
    }

    /// Nothing marks where a group ends, and the separator is there even when the value is empty.
    fn feed_groups(&self, groups: GroupIter, to: &mut dyn Write) -> io::Result<()> {
        let between = self.pair_separator().as_bytes();
        for pair in groups.flat_map(|group| group.pairs()) {
            for part in [self.info.keys.text(pair.key), between, pair.value, b"\n"] {
                to.write_all(part)?;
            }
        }
        Ok(())
    }

    /// Such as `a.txt:2, "owl hen"`. `None` past the last line.
    pub(super) fn name_line(&self, input: &TaskInput, index: usize) -> Option<String> {
        let mut place = format!("line {} of its input", thousands(index + 1));
        let text = match input {
            TaskInput::Split(map) => {
                let record = map.records().nth(index)?;
                place = map.file.location(record.offset);
                record.text.into()
            }
            TaskInput::Reordered(_, records) => records.get(index)?.text.into(),
            TaskInput::Groups(groups) => {
                let pair = groups.clone().flat_map(|group| group.pairs()).nth(index)?;
                self.line(pair)
            }
            TaskInput::Lines(lines) => lines.get(index)?.clone(),
        };
        Some(format!("{place}, {}", quoted(&preview(&text))))
    }
}

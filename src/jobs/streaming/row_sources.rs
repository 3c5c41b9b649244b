//! Which groups may have gone into each row that a watched reducer wrote.
//!
//! The moment does not tell: the usual reducer writes a key's total after it has read the next key.
//! So a row that starts with a key belongs to that key, if the reducer also writes it when half of
//! the other keys are left out. Any other row may come from all that was read.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::job::Streaming;
use super::line_by_line::Transcript;
use super::process::Process;
use super::task_input::TaskInput;
use crate::engine::{GroupIter, Job, SETUP, TaskLog, WrittenRow};

/// A row is searched this far for the key that it starts with.
const LONGEST_KEY: usize = 1024;

impl Streaming {
    pub(super) fn written_rows(
        &self,
        process: &Process,
        groups: GroupIter,
        transcript: &Transcript,
    ) -> Vec<WrittenRow> {
        let mut keys = Vec::new();
        let mut line_count = 0;
        for group in groups.clone() {
            let pair = group.pair(0);
            let key = self.info.keys.text(pair.key);
            keys.push(KeyLines { key, first_line: line_count, has_value: !pair.value.is_empty() });
            line_count += group.len();
        }
        let sources = RowSources::new(keys, line_count);
        let written = transcript.lines.iter().zip(&transcript.origins);
        let mut rows: Vec<_> =
            written.map(|(line, origin)| sources.of_row(line, origin.after_line)).collect();
        share_among_rows_written_together(&mut rows, line_count);

        let may_need_other_keys = self.needs_sources
            && sources.by_first_field.len() > 1
            && rows.iter().any(|row| row.named_group.is_some())
            && transcript.outcome.is_ok();
        if may_need_other_keys {
            let from_halves = self.rows_from_each_half(process, groups, &sources.groups);
            for (row, text) in rows.iter_mut().zip(&transcript.lines) {
                if row.named_group.is_some() && !from_halves.contains(text) {
                    row.groups = 0..sources.begun(row.after_line);
                }
            }
        }
        rows
    }

    /// What the reducer writes for every second key, and then for the others. Keys with one first
    /// field stay together.
    fn rows_from_each_half(
        &self,
        process: &Process,
        mut groups: GroupIter,
        keys: &[KeyLines],
    ) -> HashSet<Vec<u8>> {
        let mut halves = [Vec::new(), Vec::new()];
        for (n, alike) in keys.chunk_by(|a, b| a.first_field() == b.first_field()).enumerate() {
            let pairs = groups.by_ref().take(alike.len()).flat_map(|group| group.pairs());
            halves[n % 2].extend(pairs.map(|pair| self.line(pair)));
        }
        let mut rows = HashSet::default();
        for half in &halves {
            let again = Process { input: TaskInput::Lines(half), ..*process };
            rows.extend(self.transcribe(&again, &mut TaskLog::default(), false).lines);
        }
        rows
    }
}

/// One of a reducer's groups.
struct KeyLines<'a> {
    key: &'a [u8],
    first_line: usize,
    /// If not, the whole line is the key, and the program has its own idea of where a key ends.
    has_value: bool,
}

struct RowSources<'a> {
    groups: Vec<KeyLines<'a>>,
    line_count: usize,
    /// The groups whose keys start with each field. A program often treats those as one.
    by_first_field: HashMap<&'a [u8], Range<usize>>,
}

impl<'a> KeyLines<'a> {
    fn first_field(&self) -> &'a [u8] {
        let ends_field = |byte: &u8| *byte == b'\t' || (!self.has_value && b" ,".contains(byte));
        self.key.split(ends_field).next().unwrap_or_default()
    }
}

impl<'a> RowSources<'a> {
    fn new(groups: Vec<KeyLines<'a>>, line_count: usize) -> Self {
        let mut by_first_field = HashMap::default();
        for (index, group) in groups.iter().enumerate() {
            by_first_field.entry(group.first_field()).or_insert(index..index).end = index + 1;
        }
        Self { groups, line_count, by_first_field }
    }

    /// `after_line` is the line that had been read last.
    fn of_row(&self, row: &[u8], after_line: usize) -> WrittenRow {
        if after_line == SETUP {
            return WrittenRow { after_line, groups: 0..0, named_group: None };
        }
        let begun = self.begun(after_line);
        let Some(mut groups) = self.groups_named_by(row, begun) else {
            return WrittenRow { after_line, groups: 0..begun, named_group: None };
        };
        let named_group = Some(groups.start);
        // A row such as `COUNT KEY` may start with some key by chance.
        if let Some(ended) = self.group_just_ended(after_line, begun)
            && row.split(is_boundary).any(|field| field == self.groups[ended].first_field())
        {
            groups = groups.start.min(ended)..groups.end.max(ended + 1);
        }
        WrittenRow { after_line, groups, named_group }
    }

    /// How many groups the reducer has begun to read.
    fn begun(&self, after_line: usize) -> usize {
        self.groups.partition_point(|group| group.first_line <= after_line)
    }

    /// Among the first `begun` groups, those with the longest key that starts the row.
    fn groups_named_by(&self, row: &[u8], begun: usize) -> Option<Range<usize>> {
        let mut ends = (0..=row.len().min(LONGEST_KEY)).rev();
        ends.find_map(|end| {
            let is_whole_field = match row.get(end) {
                Some(byte) if end == 0 => *byte == b'\t',
                Some(byte) => is_boundary(byte),
                None => true,
            };
            if !is_whole_field {
                return None;
            }
            let groups = self.by_first_field.get(&row[..end])?;
            if groups.start < begun { Some(groups.start..groups.end.min(begun)) } else { None }
        })
    }

    fn group_just_ended(&self, after_line: usize, begun: usize) -> Option<usize> {
        let last = begun.checked_sub(1)?;
        if after_line == self.line_count {
            Some(last)
        } else if after_line == self.groups[last].first_line {
            last.checked_sub(1)
        } else {
            None
        }
    }
}

/// Rows for several keys that were held back and written together may each depend on all of them,
/// as a word's rows do in tf-idf. A reducer that writes only at its end tells nothing by that.
fn share_among_rows_written_together(rows: &mut [WrittenRow], line_count: usize) {
    let mut rows_while_reading = rows.iter().filter(|row| row.after_line != SETUP);
    if rows_while_reading.all(|row| row.after_line == line_count) {
        return;
    }
    for together in rows.chunk_by_mut(|one, next| one.after_line == next.after_line) {
        let named = together.iter().filter(|row| row.named_group.is_some());
        let start = named.clone().map(|row| row.groups.start).min().unwrap_or(0);
        let end = named.map(|row| row.groups.end).max().unwrap_or(0);
        for row in together.iter_mut().filter(|row| row.named_group.is_some()) {
            row.groups = start..end;
        }
    }
}

fn is_boundary(byte: &u8) -> bool {
    b"\t ,:;|=".contains(byte)
}

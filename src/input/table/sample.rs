//! A file's first rows, as one separator would cut them.

use std::cmp::Reverse;
use std::ops::Range;

use super::cells::{Cells, Separator};
use crate::input::File;
use crate::input::split::{line_end, past_line_end};
use crate::text::lossy;

const ROWS: usize = 100;
/// Rows of megabytes each need no hundred examples.
const BYTES: usize = 1 << 20;

pub struct Sample {
    pub separator: Separator,
    /// The rows that are not empty.
    pub rows: Vec<SampleRow>,
    /// The columns that most rows agree on.
    pub columns: Range<usize>,
}

pub struct SampleRow {
    pub bytes: Range<usize>,
    pub cells: Vec<String>,
    pub after_empty_row: bool,
}

impl Sample {
    pub fn new(file: &File, separator: Separator) -> Self {
        let quotes = file.written.is_none_or(|written| written.format != crate::input::RowFormat::Tabs);
        let (text, mut start) = (&file.text[..], file.start());
        let (mut rows, mut buffer, mut after_empty_row) = (Vec::new(), Cells::default(), false);
        while start < text.len() && rows.len() < ROWS && (start < BYTES || rows.len() < 2) {
            let end = if quotes { separator.row_end(text, start) } else { line_end(text, start) };
            let cells: Vec<String> = match buffer.cut(text[start..end].into(), separator, quotes) {
                Ok((bytes, ranges)) => ranges.iter().map(|cell| lossy(&bytes[cell.clone()])).collect(),
                Err(_) => vec![lossy(&text[start..end])],
            };
            let row = SampleRow { bytes: start..end, cells, after_empty_row };
            after_empty_row = row.filled() == 0 || is_frame(&text[start..end]);
            if !after_empty_row {
                rows.push(row);
            }
            start = past_line_end(text, end);
        }
        let mut sample = Self { separator, rows, columns: 0..1 };
        let mut widths: Vec<usize> = sample.rows.iter().map(SampleRow::width).collect();
        widths.sort_unstable();
        widths.dedup();
        let votes =
            |&width: &usize| (sample.rows.iter().filter(|row| sample.votes_for(row, width)).count(), Reverse(width));
        sample.columns.end = widths.into_iter().max_by_key(votes).unwrap_or(1);
        sample
    }

    /// A row without the separator says nothing in its favour.
    fn votes_for(&self, row: &SampleRow, width: usize) -> bool {
        row.fits(width) && (row.cells.len() > 1 || !matches!(self.separator, Separator::Byte(_)))
    }

    pub fn votes(&self) -> usize {
        self.rows.iter().filter(|row| self.votes_for(row, self.columns.end)).count()
    }

    pub fn fits(&self, row: &SampleRow) -> bool {
        row.fits(self.columns.end)
    }

    /// Whether a row could be a record or a header. One filled cell among several is a title.
    pub fn is_full(&self, row: &SampleRow) -> bool {
        self.fits(row) && row.filled() >= self.columns.len().min(2) && !row.is_rule()
    }

    /// How many columns at the left are empty in every row that fits.
    pub fn margin(&self) -> usize {
        let margins = self.rows.iter().filter(|row| self.fits(row));
        margins.map(|row| row.cells.iter().take_while(|cell| cell.is_empty()).count()).min().unwrap_or(0)
    }

    /// How many cells every row has, empty ones included, if a separator says so.
    pub fn cells_in_each_row(&self) -> Option<usize> {
        let mut counts = self.rows.iter().filter(|row| self.fits(row)).map(|row| row.cells.len());
        counts
            .next()
            .filter(|&first| matches!(self.separator, Separator::Byte(_)) && counts.all(|count| count == first))
    }

    pub fn first_numbered(&self) -> usize {
        self.separator.first_numbered(&self.columns)
    }
}

/// A line of a box drawn around a table, as database shells print them.
pub fn is_frame(line: &[u8]) -> bool {
    matches!(line.trim_ascii(), [b'+', inside @ .., b'+'] if inside.len() > 2 && inside.iter().all(|byte| b"+-=".contains(byte)))
}

impl SampleRow {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    /// The width without trailing empty cells.
    pub fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    fn fits(&self, width: usize) -> bool {
        (self.width()..=self.cells.len()).contains(&width)
    }

    /// A line drawn under a header, as in Markdown.
    pub fn is_rule(&self) -> bool {
        let drawn = |cell: &String| cell.is_empty() || cell.contains("--") && cell.chars().all(|c| "-:+ ".contains(c));
        self.cells.iter().all(drawn)
    }
}

//! A file's first rows, as one separator would cut them.

use std::cmp::Reverse;
use std::ops::Range;

use super::cells::{CellBuffer, CutError, Separator};
use super::header::{self, HEADER_ROWS, is_number, is_word};
use super::quotes::Quotes;
use super::{Column, TableSpec};
use crate::input::records::{line_end, past_line_end};
use crate::input::{File, ReadOptions};
use crate::text::{lossy, preview};

/// Enough rows to outvote a title and a few bad records, and few enough to cut in several ways at once.
pub const ROWS: usize = 100;
/// Rows of megabytes each need no hundred examples.
pub const BYTES: usize = 1 << 20;

/// A file, and what is asked of it.
#[derive(Clone, Copy)]
pub struct Sampler<'a> {
    pub file: &'a File,
    pub spec: &'a TableSpec,
    /// The key columns to look for.
    pub key_columns: &'a [Column],
    pub options: &'a ReadOptions,
    /// What quotes mean between tabs, once the whole file has shown it.
    pub tab_quotes: Option<Quotes>,
}

pub struct Sample {
    pub separator: Separator,
    pub quotes: Quotes,
    /// Whether lines that start with `#` are comments.
    pub has_comments: bool,
    /// The rows that are neither empty nor comments.
    pub rows: Vec<SampleRow>,
    /// The columns that most rows agree on.
    pub columns: Range<usize>,
    /// From this offset on, a row may leave off its last cells.
    short_rows_from: usize,
    /// Where a row starts that is past the limit on columns.
    pub too_wide: Option<usize>,
}

pub struct SampleRow {
    pub bytes: Range<usize>,
    pub cells: Vec<String>,
    pub after_empty_row: bool,
    /// How many cells are not empty.
    filled: usize,
    /// The width without trailing empty cells.
    width: usize,
}

impl Sampler<'_> {
    pub fn sample(&self, separator: Separator) -> Sample {
        let quotes = match self.tab_quotes {
            Some(quotes) if separator == Separator::TAB => quotes,
            _ => Quotes::of(self.file, separator, self.options),
        };
        let mut sample = Sample {
            separator,
            quotes,
            has_comments: false,
            rows: Vec::new(),
            columns: 0..1,
            short_rows_from: usize::MAX,
            too_wide: None,
        };
        sample.has_comments = self.opens_with_comment(&mut sample);
        self.read_rows(&mut sample);
        if sample.has_comments
            && let Some(header) = self.header_in_comment(&mut sample)
        {
            sample.rows.insert(0, header);
        }
        let votes = |&width: &usize| {
            let voters = sample.rows.iter().filter(|row| row.fits(width) && sample.may_vote(row));
            (voters.count(), Reverse(width))
        };
        sample.columns.end =
            sample.rows.iter().map(SampleRow::width).max_by_key(votes).unwrap_or(1);
        if separator.is_mark() && !sample.is_lined_up_with_tabs() {
            self.allow_short_rows(&mut sample);
        }
        sample
    }

    /// `# Towns` is a comment, and so is a `#` line that has no separator. `#fff,3` is a row.
    fn opens_with_comment(&self, sample: &mut Sample) -> bool {
        let Some(line) = self.file.lines().find(|line| !line.text.trim_ascii().is_empty()) else {
            return false;
        };
        if self.file.has_known_columns() || !line.text.starts_with(b"#") {
            return false;
        }
        let row = sample.cut(self.file, line.offset..line.offset + line.text.len());
        let is_one_cell = sample.separator != Separator::None && row.cells.len() == 1;
        is_one_cell || matches!(line.text.iter().find(|&&byte| byte != b'#'), None | Some(b' '))
    }

    fn read_rows(&self, sample: &mut Sample) {
        let text = &self.file.text[..];
        let mut start = self.file.start();
        let mut after_empty_row = false;
        while start < text.len()
            && sample.rows.len() < ROWS
            && (start < BYTES || sample.rows.len() < 2)
        {
            if sample.has_comments && text[start] == b'#' {
                start = past_line_end(text, line_end(text, start));
                continue;
            }
            let end = sample.quotes.row_end(sample.separator, text, start);
            let row = SampleRow { after_empty_row, ..sample.cut(self.file, start..end) };
            after_empty_row = row.filled == 0 || is_frame(&text[start..end]);
            if !after_empty_row {
                sample.rows.push(row);
            }
            start = past_line_end(text, end);
        }
    }

    /// The comment above the first row that names the columns, as in `#code,land`.
    fn header_in_comment(&self, sample: &mut Sample) -> Option<SampleRow> {
        let holds_names =
            |row: &SampleRow| header::named_columns(row, self.key_columns, self.spec).is_some();
        if self.options.no_header || sample.rows.iter().take(HEADER_ROWS).any(holds_names) {
            return None;
        }
        let first = sample.rows.first()?;
        let first_start = first.bytes.start;
        let width = first.width;
        let widest = sample.rows.iter().map(SampleRow::width).max()?;
        let first_has_digits = first.cells.iter().any(|cell| cell.contains(char::is_numeric));
        let above = self.file.lines().take_while(|line| line.offset < first_start.min(BYTES));
        let comments: Vec<_> = above.filter(|line| line.text.starts_with(b"#")).collect();
        for (distance, line) in comments.iter().rev().take(HEADER_ROWS).enumerate() {
            let hashes = line.text.iter().take_while(|&&byte| byte == b'#').count();
            let mut row =
                sample.cut(self.file, line.offset + hashes..line.offset + line.text.len());
            row.bytes.start = line.offset;
            // A comment is written for the eye, and may push its names into line with further tabs.
            if row.width > widest && row.filled >= widest {
                row.cells.retain(|cell| !cell.is_empty());
                row.width = row.filled;
            }
            // Between blanks, a sentence that mentions the names would hold them too.
            let fits = if sample.separator.is_mark() {
                row.width >= width
            } else {
                row.width == width || row.width == 2
            };
            let reads_as_names = first_has_digits || line.text.get(hashes) != Some(&b' ');
            let is_stated = self.options.header
                && distance == 0
                && sample.separator.is_mark()
                && reads_as_names;
            if fits && (holds_names(&row) || is_stated) {
                return Some(row);
            }
        }
        None
    }

    /// Under a header, or between tabs, the table is as wide as its header or its widest row.
    fn allow_short_rows(&self, sample: &mut Sample) {
        let rows = &sample.rows;
        let widest = rows.iter().map(SampleRow::width).max().unwrap_or(1);
        let candidates = || (0..rows.len().min(HEADER_ROWS)).filter(|&row| rows[row].filled > 1);
        let is_named =
            |&row: &usize| header::named_columns(&rows[row], self.key_columns, self.spec).is_some();
        let is_guessed =
            |&row: &usize| rows[row].width >= sample.columns.end && sample.heads_numbers(row);
        let is_stated = |&row: &usize| {
            self.options.header
                && rows[row].width == widest
                && rows[row + 1..].iter().any(|row| row.width == widest)
        };
        let header = candidates().find(is_named).or_else(|| candidates().find(is_guessed));
        let header = header.or_else(|| candidates().take(1).find(is_stated));
        if let Some(row) = header
            && !self.options.no_header
        {
            sample.columns.end = sample.columns.end.max(rows[row].width);
            sample.short_rows_from = rows[row].bytes.end;
        } else if sample.separator == Separator::TAB && !self.spec.asked.is_empty() {
            sample.columns.end = widest;
            sample.short_rows_from = 0;
        }
    }
}

impl Sample {
    fn cut(&mut self, file: &File, bytes: Range<usize>) -> SampleRow {
        let text = &file.text[bytes.clone()];
        let cut = |quotes| -> Result<Vec<String>, CutError> {
            let mut buffer = CellBuffer::default();
            let (bytes, ranges) = buffer.cut(text.into(), self.separator, quotes)?;
            Ok(ranges.iter().map(|cell| lossy(&bytes[cell.clone()])).collect())
        };
        // A row with broken quotes is a bad record, but still shows what separates its cells.
        let cells = cut(self.quotes).or_else(|_| cut(Quotes::Text)).unwrap_or_else(|_| {
            self.too_wide.get_or_insert(bytes.start);
            vec![preview(text)]
        });
        let filled = cells.iter().filter(|cell| !cell.is_empty()).count();
        let width = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        SampleRow { bytes, cells, after_empty_row: false, filled, width }
    }

    /// A row without the separator says nothing in its favour.
    fn may_vote(&self, row: &SampleRow) -> bool {
        row.cells.len() > 1 || !self.separator.is_mark()
    }

    pub fn votes(&self) -> usize {
        self.rows.iter().filter(|row| self.fits(row) && self.may_vote(row)).count()
    }

    pub fn has_majority(&self) -> bool {
        self.votes() * 2 > self.rows.len()
    }

    pub fn fits(&self, row: &SampleRow) -> bool {
        let may_be_short = row.bytes.start >= self.short_rows_from && row.cells.len() > 1;
        row.fits(self.columns.end) || (may_be_short && row.width <= self.columns.end)
    }

    /// Whether a row could be a record or a header. One filled cell among several is a title,
    /// except in `,score`, which is how pandas heads an index and one column.
    pub fn is_full(&self, row: &SampleRow) -> bool {
        let ends_a_pair = self.columns.len() == 2 && row.width == self.columns.end;
        self.fits(row) && (row.filled >= self.columns.len().min(2) || ends_a_pair) && !row.is_rule()
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.rows.iter().flat_map(|row| &row.cells).map(String::as_str)
    }

    /// Whether a row has a word in a column that has numbers below it, and none above.
    fn heads_numbers(&self, row: usize) -> bool {
        let heads = |column: usize| {
            let mut below = self.rows[row + 1..]
                .iter()
                .map(|row| row.cell(column))
                .filter(|cell| !cell.is_empty());
            is_word(self.rows[row].cell(column))
                && below.next().is_some_and(is_number)
                && below.all(is_number)
                && !self.rows[..row].iter().any(|row| is_number(row.cell(column)))
        };
        (0..self.rows[row].width).any(heads)
    }

    /// Whether rows differ in width only because runs of tabs push their cells into line.
    pub fn is_lined_up_with_tabs(&self) -> bool {
        let mut rows = self.rows.iter().filter(|row| row.filled > 1);
        let Some(first) = rows.next() else { return false };
        self.separator == Separator::TAB
            && rows.clone().all(|row| row.filled == first.filled)
            && rows.any(|row| row.cells.len() != first.cells.len() && row.width != first.width)
    }

    /// How many columns at the left are empty in every row that fits.
    pub fn margin(&self) -> usize {
        let margins = self.rows.iter().filter(|row| self.fits(row));
        margins
            .map(|row| row.cells.iter().take_while(|cell| cell.is_empty()).count())
            .min()
            .unwrap_or(0)
    }

    /// How many cells every row has, empty ones included, if a separator says so.
    pub fn cells_in_each_row(&self) -> Option<usize> {
        let mut counts = self.rows.iter().filter(|row| self.fits(row)).map(|row| row.cells.len());
        counts
            .next()
            .filter(|&first| self.separator.is_mark() && counts.all(|count| count == first))
    }

    pub fn first_numbered(&self) -> usize {
        self.separator.first_numbered(&self.columns)
    }
}

/// A line of a box drawn around a table, as database shells print them, or a Markdown fence.
pub fn is_frame(line: &[u8]) -> bool {
    let is_fence = line
        .strip_prefix(b"```")
        .is_some_and(|language| language.iter().all(u8::is_ascii_lowercase));
    is_fence
        || matches!(line.trim_ascii(), [b'+', inside @ .., b'+'] if inside.len() > 2 && inside.iter().all(|byte| b"+-=".contains(byte)))
}

impl SampleRow {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub fn width(&self) -> usize {
        self.width
    }

    fn fits(&self, width: usize) -> bool {
        (self.width()..=self.cells.len()).contains(&width)
    }

    /// A line drawn under a header, as in Markdown.
    pub fn is_rule(&self) -> bool {
        let drawn = |cell: &String| {
            cell.is_empty() || cell.contains("--") && cell.chars().all(|c| "-:+ ".contains(c))
        };
        self.cells.iter().all(drawn)
    }
}

//! What a quotation mark means in a file, and so where its rows end.

use std::cmp::Reverse;

use memchr::{memchr, memchr_iter, memrchr2};

use super::Separator;
use super::sample::ROWS;
use crate::input::records::{LongRow, line_end, line_ends, past_line_end};
use crate::input::{File, ReadOptions, RowFormat, lines};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Quotes {
    /// A quotation mark is text like any other.
    #[default]
    Text,
    /// A quoted cell may hold separators and line breaks.
    Csv,
    /// Most programs that write tabs quote nothing, so a quote takes in tabs and line breaks only
    /// where the lines are no rows of `width` cells on their own.
    BetweenTabs {
        width: usize,
        /// Whether only cells with a tab or a line break are quoted, as in a join's output.
        only_where_needed: bool,
    },
}

impl Quotes {
    pub fn of(file: &File, separator: Separator, options: &ReadOptions) -> Self {
        let between_tabs =
            |only_where_needed| Self::BetweenTabs { width: usual_width(file), only_where_needed };
        match file.written.map(|written| written.format) {
            Some(RowFormat::Tabs) => Self::Text,
            Some(RowFormat::QuotedTabs) => between_tabs(true),
            _ if options.no_quotes => Self::Text,
            _ if separator == Separator::TAB => between_tabs(false),
            _ => Self::Csv,
        }
    }

    /// Where the row that starts at `start` ends.
    pub fn row_end(self, separator: Separator, text: &[u8], start: usize) -> usize {
        if self != Self::Text {
            let end = separator.row_end(text, start);
            if !self.lines_are_rows(&text[start..end]) {
                return end;
            }
        }
        line_end(text, start)
    }

    /// The rows that span several lines.
    pub fn long_rows(self, separator: Separator, file: &File, has_comments: bool) -> Vec<LongRow> {
        let mut rows = Vec::new();
        if self == Self::Text {
            return rows;
        }
        let text = &file.text[..];
        let mut from = file.start();
        let mut breaks_so_far = 0;
        while let Some(quote) = text.get(from..).and_then(|rest| memchr(b'"', rest)) {
            let start =
                memrchr2(b'\n', b'\r', &text[from..from + quote]).map_or(from, |at| from + at + 1);
            let is_comment = has_comments && text[start] == b'#';
            let end =
                if is_comment { line_end(text, start) } else { separator.row_end(text, start) };
            if end > line_end(text, start) && !self.lines_are_rows(&text[start..end]) {
                breaks_so_far += line_ends(&text[start..end]);
                rows.push(LongRow { start, end, breaks_so_far });
            }
            from = past_line_end(text, end);
        }
        rows
    }

    /// Whether the lines that a pair of quotes encloses are tab-separated rows on their own.
    fn lines_are_rows(self, text: &[u8]) -> bool {
        let Self::BetweenTabs { width, .. } = self else { return false };
        let widths = || {
            lines(text)
                .filter(|line| !line.text.is_empty())
                .map(|line| cells_between_tabs(line.text))
        };
        // Rows may leave off cells, but the pieces of one broken row add up to the table's width.
        let tabs_of_one_row = cells_between_tabs(text) == width;
        widths().all(|cells| cells == width)
            || (!tabs_of_one_row && widths().all(|cells| cells > 1))
    }
}

pub fn cells_between_tabs(line: &[u8]) -> usize {
    1 + memchr_iter(b'\t', line).count()
}

/// The width of most first lines, judged by those whose quotes leave the least doubt.
fn usual_width(file: &File) -> usize {
    let mut lines: Vec<&[u8]> = file.lines().take(ROWS).map(|line| line.text).collect();
    lines.retain(|line| line.contains(&b'\t'));
    let doubt = |line: &[u8]| match memchr_iter(b'"', line).count() {
        0 => 0,
        quotes => 1 + quotes % 2,
    };
    let least = lines.iter().map(|line| doubt(line)).min();
    lines.retain(|line| Some(doubt(line)) == least);
    let widths: Vec<usize> = lines.iter().map(|line| cells_between_tabs(line)).collect();
    let votes =
        |width: &usize| (widths.iter().filter(|other| *other == width).count(), Reverse(*width));
    widths.iter().copied().max_by_key(votes).unwrap_or(1)
}

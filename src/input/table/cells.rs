//! One row into cells: separators, quotes and the spaces around cells.
//!
//! The `csv` crate is not used, because it reads only CSV. Tables as people type them are also cut
//! at runs of blanks or at `::`, have no-break and wide spaces around their cells, and hold quotes
//! that are text, as in `"Weird" Al`. And a row without quotes is read in place, with no copy.

use std::ops::Range;

use memchr::{memchr, memmem};

use super::quotes::{Quotes, cells_between_tabs};
use crate::bytes::PaddedSlice;
use crate::input::records::line_end;
use crate::limits;
use crate::text::count;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Separator {
    /// One column.
    #[default]
    None,
    Byte(u8),
    /// `::`, as in the MovieLens tables.
    Colons,
    Blanks,
    /// Two blanks or more, as in columns that are lined up.
    Gaps,
    /// Two columns, of which the first is one word.
    FirstWord,
    /// Two columns, of which the last is one word.
    LastWord,
}

/// The separators that are detected, with their text and their name.
pub const DETECTED: [(Separator, &str, &str); 5] = [
    (Separator::TAB, "\t", "tab"),
    (Separator::Byte(b';'), ";", "semicolon"),
    (Separator::Byte(b'|'), "|", "pipe"),
    (Separator::Byte(b','), ",", "comma"),
    (Separator::Colons, "::", "::"),
];

/// A row's cells. Buffers are kept from row to row.
#[derive(Debug, Default)]
pub struct CellBuffer {
    pub ranges: Vec<Range<usize>>,
    /// Holds the cells of a row with quotes; other rows are read in place.
    unquoted: Vec<u8>,
}

/// Why a row could not be cut.
#[derive(Debug, PartialEq)]
pub enum CutError {
    OpenQuote,
    EscapedQuote,
    TooWide,
}

impl Separator {
    pub const TAB: Self = Self::Byte(b'\t');

    pub fn check_name(name: &str) -> Result<String, &'static str> {
        let advice = "give one ASCII character, ::, or tab, comma, semicolon, pipe or blank";
        Self::by_name(name).map(|_| name.to_string()).ok_or(advice)
    }

    pub(super) fn by_name(name: &str) -> Option<Self> {
        let word = name.to_lowercase();
        match (word.trim_end_matches('s'), name.as_bytes()) {
            (" " | "blank" | "space" | "whitespace", _) => Some(Self::Blanks),
            ("\\t", _) => Some(Self::TAB),
            (_, &[byte]) if !b"\"\n\r".contains(&byte) => Some(Self::Byte(byte)),
            (word, _) => {
                DETECTED.iter().find(|(.., name)| *name == word).map(|&(separator, ..)| separator)
            }
        }
    }

    /// What `--separator` calls it.
    pub(super) fn name(self) -> Option<&'static str> {
        DETECTED.iter().find(|(separator, ..)| *separator == self).map(|&(.., name)| name)
    }

    /// Whether each one ends a cell, so that cells can be empty. Blanks run together instead.
    pub(super) fn is_mark(self) -> bool {
        matches!(self, Self::Byte(_) | Self::Colons)
    }

    /// The column that users call 1. A frame of pipes around a table is no column.
    pub(super) fn first_numbered(self, filled: &Range<usize>) -> usize {
        if self == Self::Byte(b'|') { filled.start } else { 0 }
    }

    pub(super) fn describe(self, width: usize) -> String {
        let between = match self {
            Self::None => return count(width, "column"),
            Self::Byte(byte) => match self.name() {
                Some(name) => format!("{name}s"),
                None => format!("'{}'", byte as char),
            },
            Self::Colons => "'::'".into(),
            Self::Blanks => "blanks".into(),
            Self::Gaps => "wide gaps".into(),
            Self::FirstWord => "the first blank".into(),
            Self::LastWord => "the last blank".into(),
        };
        format!("{} cut at {between}", count(width, "column"))
    }

    /// Where the cell that starts at `from` ends, if it has no quotes.
    #[inline(always)]
    fn cell_end(self, row: PaddedSlice, from: usize) -> usize {
        match self {
            Self::Byte(byte) => from + row.skip(from).until([byte]),
            Self::None => row.len(),
            Self::Colons => next_colons(&row, from),
            _ => self.next_blank(&row, from).unwrap_or(row.len()),
        }
    }

    fn next_blank(self, row: &[u8], from: usize) -> Option<usize> {
        let blank_at = |at: usize| blank_before(&row[at..]);
        match self {
            Self::FirstWord | Self::LastWord if !trim(row, 0..from).is_empty() => None,
            Self::Gaps => {
                (from..row.len()).find(|&at| blank_at(at) > 0 && blank_at(at + blank_at(at)) > 0)
            }
            Self::LastWord => trim(row, from..row.len()).rev().find(|&at| blank_at(at) > 0),
            _ => (from..row.len()).find(|&at| blank_at(at) > 0),
        }
    }

    /// Where the next cell's text starts after one that ends at `end`; `None` at the row's end.
    #[inline(always)]
    fn next_cell(self, row: &[u8], end: usize) -> Option<usize> {
        match self {
            Self::Byte(_) => (end < row.len()).then(|| self.skip_spaces(row, end + 1)),
            Self::Colons => {
                (end < row.len()).then(|| self.skip_spaces(row, row.len().min(end + 2)))
            }
            _ => Some(self.skip_spaces(row, end)).filter(|&next| next < row.len()),
        }
    }

    #[inline(always)]
    fn skip_spaces(self, row: &[u8], mut at: usize) -> usize {
        while let length @ 1.. = blank_before(&row[at..]) {
            if self == Self::Byte(row[at]) {
                break;
            }
            at += length;
        }
        at
    }

    /// The closing quote of the cell that opens at `open`, and the cell's end. `Ok(None)` when
    /// more text follows it, as in `"Weird" Al`: then the quotes are part of the text.
    fn quoted_cell(self, text: &[u8], open: usize) -> Result<Option<(usize, usize)>, CutError> {
        let mut close = open + 1;
        loop {
            close += memchr(b'"', &text[close..]).ok_or(CutError::OpenQuote)?;
            if text.get(close + 1) != Some(&b'"') {
                break;
            }
            close += 2;
        }
        let next = self.skip_spaces(text, close + 1);
        let ends_here = match (self, text.get(next)) {
            (_, None | Some(b'\n' | b'\r')) => true,
            (Self::Byte(byte), Some(&found)) => byte == found,
            (Self::Colons, _) => text[next..].starts_with(b"::"),
            (Self::None, _) => false,
            _ => next > close + 1,
        };
        if !ends_here && text[close - 1] == b'\\' {
            return Err(CutError::EscapedQuote);
        }
        Ok(ends_here.then_some((close, if self.is_mark() { next } else { close + 1 })))
    }

    /// Where the row that starts at `start` ends: at the first line end outside quotes.
    pub(super) fn row_end(self, text: &[u8], start: usize) -> usize {
        let mut end = line_end(text, start);
        let mut cell = Some(self.skip_spaces(text, start) - start);
        while let Some(at) = cell {
            let quoted =
                (text.get(start + at) == Some(&b'"')).then(|| self.quoted_cell(text, start + at));
            let cell_end = match quoted {
                Some(Ok(Some((close, cell_end)))) => {
                    if close > end {
                        end = line_end(text, close);
                    }
                    cell_end - start
                }
                _ => self.cell_end(PaddedSlice::new(text, start..end), at),
            };
            cell = self.next_cell(&text[start..end], cell_end);
        }
        end
    }
}

impl CellBuffer {
    /// Cuts `row`, and returns the bytes that the ranges point into, with the ranges.
    #[inline(always)]
    pub fn cut<'a>(
        &'a mut self,
        row: PaddedSlice<'a>,
        separator: Separator,
        quotes: Quotes,
    ) -> Result<(PaddedSlice<'a>, &'a [Range<usize>]), CutError> {
        self.ranges.clear();
        if quotes != Quotes::Text
            && row.until(*b"\"") < row.len()
            && self.cut_quoted(row, separator, quotes)?
        {
            return Ok((self.unquoted[..].into(), &self.ranges));
        }
        let mut cell = Some(separator.skip_spaces(&row, 0));
        while let Some(start) = cell {
            let end = separator.cell_end(row, start);
            if self.ranges.len() == limits::COLUMNS {
                return Err(CutError::TooWide);
            }
            self.ranges.push(trim(&row, start..end));
            cell = separator.next_cell(&row, end);
        }
        Ok((row, &self.ranges))
    }

    /// Cuts a row that has quotes, unless they turn out to be text.
    fn cut_quoted(
        &mut self,
        row: PaddedSlice,
        separator: Separator,
        quotes: Quotes,
    ) -> Result<bool, CutError> {
        let outcome = self.unquote(row, separator);
        if let Quotes::BetweenTabs { width, only_where_needed } = quotes
            && row.until(*b"\n\r") == row.len()
        {
            let hides_a_tab = self.ranges.len() < width;
            if outcome.is_err()
                || (cells_between_tabs(&row) == width && (only_where_needed || hides_a_tab))
            {
                self.ranges.clear();
                return Ok(false);
            }
        }
        outcome.map(|()| true)
    }

    fn unquote(&mut self, padded: PaddedSlice, separator: Separator) -> Result<(), CutError> {
        let row = padded.bytes();
        self.unquoted.clear();
        let mut cell = Some(separator.skip_spaces(row, 0));
        while let Some(start) = cell {
            if self.ranges.len() == limits::COLUMNS {
                return Err(CutError::TooWide);
            }
            let from = self.unquoted.len();
            let quoted = if row.get(start) == Some(&b'"') {
                separator.quoted_cell(row, start)?
            } else {
                None
            };
            let end = if let Some((close, end)) = quoted {
                let mut inside = &row[start + 1..close];
                while let Some(at) = memchr(b'"', inside) {
                    self.unquoted.extend_from_slice(&inside[..=at]);
                    inside = inside.get(at + 2..).unwrap_or_default();
                }
                self.unquoted.extend_from_slice(inside);
                end
            } else {
                let end = separator.cell_end(padded, start);
                self.unquoted.extend_from_slice(&row[start..end]);
                end
            };
            self.ranges.push(trim(&self.unquoted, from..self.unquoted.len()));
            cell = separator.next_cell(row, end);
        }
        Ok(())
    }
}

fn next_colons(row: &[u8], from: usize) -> usize {
    memmem::find(&row[from..], b"::").map_or(row.len(), |at| from + at)
}

/// The length of the blank that `text` starts with. Web pages add no-break spaces, and Chinese
/// and Japanese keyboards type wide ones.
#[inline(always)]
fn blank_before(text: &[u8]) -> usize {
    match text {
        [b'!'..=0x7f, ..] => 0,
        [b' ' | b'\t', ..] => 1,
        [0xc2, 0xa0, ..] => 2,
        [0xe3, 0x80, 0x80, ..] => 3,
        _ => 0,
    }
}

#[inline(always)]
fn trim(text: &[u8], Range { mut start, mut end }: Range<usize>) -> Range<usize> {
    while let length @ 1.. = blank_before(&text[start..end]) {
        start += length;
    }
    loop {
        end -= match text[start..end] {
            [.., b'!'..=0x7f] => return start..end,
            [.., b' ' | b'\t'] => 1,
            [.., 0xc2, 0xa0] => 2,
            [.., 0xe3, 0x80, 0x80] => 3,
            _ => return start..end,
        };
    }
}

/// Appends a cell of output. One with a tab or line break is quoted, so that a row stays a row.
#[inline(always)]
pub fn push_cell(to: &mut Vec<u8>, cell: PaddedSlice) {
    if cell.until(*b"\t\n\r") == cell.len() { cell.push_to(to) } else { push_quoted(to, &cell) }
}

fn push_quoted(to: &mut Vec<u8>, cell: &[u8]) {
    to.push(b'"');
    for &byte in cell {
        to.extend(std::iter::repeat_n(byte, 1 + usize::from(byte == b'"')));
    }
    to.push(b'"');
}

//! One record, read by its file's layout.

use std::borrow::Cow;
use std::ops::Range;

use super::TableLayout;
use super::cells::{CellBuffer, CutError, Separator};
use super::commas::Commas;
use super::quotes::Quotes;
use super::sample::is_frame;
use crate::bytes::PaddedSlice;
use crate::bytes::Words;
use crate::input::{File, Record};
use crate::limits;
use crate::text::{lossy, thousands};

pub enum Reading<'a> {
    Title,
    Header,
    Blank,
    Comment,
    Row(Row<'a>),
    /// What is wrong, worded to follow the record's text.
    Bad(String),
}

/// A record as a built-in job sees it.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub line: PaddedSlice<'a>,
    /// Which of the named inputs it comes from.
    pub table: usize,
    key: PaddedSlice<'a>,
    bytes: PaddedSlice<'a>,
    cells: &'a [Range<usize>],
    order: &'a [usize],
    commas: Option<Commas>,
}

pub struct RowReader<'a> {
    text: &'a [u8],
    layout: Option<&'a TableLayout>,
    table: usize,
    cells: CellBuffer,
    /// From this offset on, a line with no blank at either end is the row's one cell.
    one_cell_from: usize,
}

impl<'f> RowReader<'f> {
    pub fn new(file: &'f File) -> Self {
        let layout = file.layout.as_deref();
        let one_cell = layout.filter(|layout| {
            layout.separator == Separator::None
                && layout.quotes == Quotes::Text
                && !layout.has_comments
        });
        let one_cell_from = one_cell.map_or(usize::MAX, |layout| {
            layout.header.as_ref().map_or(0, |header| header.bytes.end)
        });
        Self {
            text: &file.text,
            layout,
            table: file.input_index,
            cells: CellBuffer::default(),
            one_cell_from,
        }
    }

    /// What [`Self::read`] would give for most records of a file with one column, with less work.
    #[inline(always)]
    pub fn read_one_cell(&self, record: Record) -> Option<Row<'f>> {
        if record.offset < self.one_cell_from {
            return None;
        }
        let layout = self.layout?;
        let line = PaddedSlice::new(self.text, record.offset..record.offset + record.text.len());
        matches!(*line, [b'!'..=b'~', .., b'!'..=b'~']).then(|| Row {
            line,
            table: self.table,
            key: line,
            bytes: line,
            cells: &[],
            order: &layout.order,
            commas: layout.numbers,
        })
    }

    #[inline(always)]
    pub fn read<'a>(&'a mut self, record: Record<'a>) -> Reading<'a> {
        let line = PaddedSlice::new(self.text, record.offset..record.offset + record.text.len());
        let table = self.table;
        let Some(layout) = self.layout else {
            let row =
                Row { line, table, key: line, bytes: line, cells: &[], order: &[], commas: None };
            return if line.trim_ascii_start().is_empty() {
                Reading::Blank
            } else {
                Reading::Row(row)
            };
        };
        let order = &layout.order[..];
        let commas = layout.numbers;
        if layout.has_comments && line.first() == Some(&b'#') {
            let is_header =
                layout.header.as_ref().is_some_and(|header| header.bytes.start == record.offset);
            return if is_header { Reading::Header } else { Reading::Comment };
        }
        let cut = self.cells.cut(line, layout.separator, layout.quotes);
        if cut.as_ref().is_ok_and(|(_, cells)| cells.iter().all(Range::is_empty)) {
            return Reading::Blank;
        }
        if let Some(header) =
            layout.header.as_ref().filter(|header| record.offset < header.bytes.end)
        {
            return if record.offset < header.bytes.start {
                Reading::Title
            } else {
                Reading::Header
            };
        }
        let (bytes, cells) = match cut {
            Ok(cut) => cut,
            Err(error) => return Reading::Bad(cut_problem(&line, error)),
        };
        let Range { start, end } = layout.columns;
        let overflows = || {
            !layout.takes_any_width
                && layout.tolerated_width != Some(cells.len())
                && !cells[..start].iter().chain(cells.iter().skip(end)).all(Range::is_empty)
        };
        if cells.len() != end || start > 0 {
            let falls_short =
                cells.len() < end && !layout.may_end_after(cells.len(), record.offset);
            if cells.len() < end && is_frame(&line) {
                return Reading::Blank;
            }
            if falls_short || overflows() {
                return layout.misfit(&line, cells.len());
            }
        }
        Reading::Row(Row {
            line,
            table,
            key: bytes.part(cells[order[0]].clone()),
            bytes,
            cells,
            order,
            commas,
        })
    }
}

impl TableLayout {
    /// Whether the row at `offset` may leave off all but so many cells.
    fn may_end_after(&self, cells: usize, offset: usize) -> bool {
        self.short_rows_from.is_some_and(|from| offset >= from)
            && self.order[..self.keys].iter().all(|&key| key < cells)
    }

    #[cold]
    fn misfit(&self, line: &[u8], cells: usize) -> Reading<'static> {
        if is_frame(line) {
            Reading::Blank
        } else if self.quotes == Quotes::Csv && has_escaped_quote(line) {
            Reading::Bad(ESCAPED_QUOTE.into())
        } else {
            Reading::Bad(self.width_problem(cells))
        }
    }
}

const ESCAPED_QUOTE: &str = "has a backslash before a quote, where CSV writes the quote twice";

fn has_escaped_quote(line: &[u8]) -> bool {
    memchr::memmem::find(line, b"\\\"").is_some()
}

#[cold]
fn cut_problem(line: &[u8], error: CutError) -> String {
    if error == CutError::TooWide {
        format!("is past the limit of {} columns", thousands(limits::COLUMNS))
    } else if has_escaped_quote(line) {
        ESCAPED_QUOTE.into()
    } else {
        "opens a quote that is never closed (--no-quotes reads quotes as text)".into()
    }
}

impl<'a> Row<'a> {
    /// The cells, key columns first. One that the row leaves off is empty.
    #[inline(always)]
    pub fn cell(&self, n: usize) -> PaddedSlice<'a> {
        if n == 0 {
            self.key
        } else {
            self.bytes.part(self.cells.get(self.order[n]).cloned().unwrap_or_default())
        }
    }

    #[inline(always)]
    pub fn key(&self) -> PaddedSlice<'a> {
        self.cell(0)
    }

    /// The two key cells, if both are filled.
    #[inline(always)]
    pub fn pair(&self) -> Option<(PaddedSlice<'a>, PaddedSlice<'a>)> {
        Some((self.cell(0), self.cell(1))).filter(|(a, b)| !a.is_empty() && !b.is_empty())
    }

    pub fn width(&self) -> usize {
        self.order.len()
    }

    /// The words of the line, cut at ASCII white space.
    #[inline(always)]
    pub fn words(&self) -> Words<'a> {
        Words::new(self.line)
    }

    /// The key with any commas resolved, ready to be parsed as a number.
    pub fn key_without_commas(&self) -> Result<Cow<'a, [u8]>, String> {
        let key = self.key().bytes();
        let commas = self.commas.unwrap_or(Commas::Unknown);
        if !matches!(commas, Commas::Decimals | Commas::StatedDecimals) && !key.contains(&b',') {
            return Ok(Cow::Borrowed(key));
        }
        let plain = commas.plain(&lossy(key)).map(|plain| Cow::Owned(plain.into_bytes()));
        plain.ok_or(
            "is not a clear number: a comma or point in it could mark decimals or thousands. Pass --decimal . or --decimal , to say which marks decimals"
                .into(),
        )
    }
}

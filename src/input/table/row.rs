//! One record, read by its file's layout.

use std::borrow::Cow;
use std::ops::Range;

use super::Layout;
use super::cells::Cells;
use super::commas::Commas;
use super::sample::is_frame;
use crate::input::scan::Words;
use crate::input::{File, Record};
use crate::text::lossy;

pub enum Reading<'a> {
    Title,
    Header,
    Blank,
    Row(Row<'a>),
    /// What is wrong, worded to follow the record's text.
    Bad(String),
}

/// A record as a built-in job sees it.
pub struct Row<'a> {
    pub line: &'a [u8],
    /// Which of the named inputs it comes from.
    pub table: usize,
    bytes: &'a [u8],
    cells: &'a [Range<usize>],
    order: &'a [usize],
    commas: Option<Commas>,
}

pub struct RowReader<'a> {
    layout: Option<&'a Layout>,
    table: usize,
    cells: Cells,
}

impl<'f> RowReader<'f> {
    pub fn new(file: &'f File) -> Self {
        Self { layout: file.layout.as_deref(), table: file.operand, cells: Cells::default() }
    }

    #[inline(always)]
    pub fn read<'a>(&'a mut self, record: Record<'a>) -> Reading<'a> {
        let (line, table) = (record.text, self.table);
        let Some(layout) = self.layout else {
            let row = Row { line, table, bytes: line, cells: &[], order: &[], commas: None };
            return if line.trim_ascii_start().is_empty() { Reading::Blank } else { Reading::Row(row) };
        };
        let cut = self.cells.cut(line, layout.separator, layout.quotes);
        if cut.as_ref().is_ok_and(|(_, cells)| cells.iter().all(Range::is_empty)) {
            return Reading::Blank;
        }
        if let Some(header) = layout.header.as_ref().filter(|header| record.offset < header.bytes.end) {
            return if record.offset < header.bytes.start { Reading::Title } else { Reading::Header };
        }
        let Ok((bytes, cells)) = cut else { return Reading::Bad("opens a quote that is never closed".into()) };
        let Range { start, end } = layout.columns;
        if cells.len() < end || !cells[..start].iter().chain(&cells[end..]).all(Range::is_empty) {
            return if is_frame(line) { Reading::Blank } else { Reading::Bad(layout.width_problem(cells.len())) };
        }
        Reading::Row(Row { line, table, bytes, cells, order: &layout.order, commas: layout.numbers })
    }
}

impl<'a> Row<'a> {
    /// The cells, key columns first.
    #[inline]
    pub fn cell(&self, n: usize) -> &'a [u8] {
        &self.bytes[self.cells[self.order[n]].clone()]
    }

    #[inline]
    pub fn key(&self) -> &'a [u8] {
        self.cell(0)
    }

    /// The two key cells, if both are filled.
    #[inline]
    pub fn pair(&self) -> Option<(&'a [u8], &'a [u8])> {
        Some((self.cell(0), self.cell(1))).filter(|(a, b)| !a.is_empty() && !b.is_empty())
    }

    pub fn width(&self) -> usize {
        self.order.len()
    }

    /// The words of the line, cut at ASCII white space.
    #[inline]
    pub fn words(&self) -> Words<'a> {
        Words::new(self.line)
    }

    /// The key with any commas resolved, ready to be parsed as a number.
    pub fn key_without_commas(&self) -> Result<Cow<'a, [u8]>, String> {
        let (key, commas) = (self.key(), self.commas.unwrap_or(Commas::Unknown));
        if commas != Commas::Decimals && !key.contains(&b',') {
            return Ok(Cow::Borrowed(key));
        }
        let plain = commas.plain(&lossy(key)).map(|plain| Cow::Owned(plain.into_bytes()));
        plain.ok_or(
            "is not a clear number: a comma or point in it could mark decimals or thousands. Write numbers as 1234.5"
                .into(),
        )
    }
}

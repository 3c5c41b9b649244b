//! Where reduce puts its rows.
//!
//! A reducer that loops with [`ReduceOutput::each`] or [`ReduceOutput::cross`] is handed only the values for the
//! rows that are wanted. So the one `reduce` writes a part file, counts a billion rows at once, or
//! makes row 500,000,000 alone, and built-in output never has to be stored.

use std::ops::Range;
use std::panic::Location;

use anyhow::Result;

use super::{KeyValue, Side, TaskLog, Values};
use crate::bytes::{PaddedSlice, digits};
use crate::input::table::push_cell;

/// Text beyond this is passed on, if there is somewhere to pass it.
const SPILL_BYTES: usize = 4 << 20;

type Spill<'a> = &'a mut dyn FnMut(&[u8]) -> Result<()>;

pub struct ReduceOutput<'a> {
    /// The pairs in earlier partitions. On Hadoop, knowing this takes a counting pass.
    pub offset: u64,
    /// The group that the next rows come from.
    pub group: usize,
    pub log: TaskLog,
    pub(super) text: Vec<u8>,
    /// Every row, wanted or not.
    pub(super) count: u64,
    /// Whether all rows are wanted, and nothing about them. Then there is nothing to keep track of.
    is_plain: bool,
    wanted: Range<u64>,
    /// Wanted rows that a loop has counted and has yet to emit.
    reserved: u64,
    /// What is known of each row and loop, if anyone asked.
    pub(super) details: Option<(Vec<RowOrigin>, Vec<RowSpan>)>,
    pub(super) spill: Option<Spill<'a>>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct RowOrigin {
    /// Where the row ends in the text, past its line end.
    pub end: usize,
    pub group: usize,
    pub code_line: u32,
}

/// The rows that one loop made.
#[derive(Debug, Clone)]
pub struct RowSpan {
    pub rows: Range<u64>,
    pub pattern: RowPattern,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum RowPattern {
    /// One row for each value, of the group or of one side.
    Each(Option<Side>),
    /// One row for each left value with each right value.
    Cross,
}

impl ReduceOutput<'_> {
    pub(super) fn new(offset: u64, wanted: Range<u64>, detailed: bool) -> Self {
        let details = detailed.then(Default::default);
        Self {
            offset,
            group: 0,
            log: TaskLog::default(),
            text: Vec::new(),
            count: 0,
            is_plain: !detailed && wanted == (0..u64::MAX),
            wanted,
            reserved: 0,
            details,
            spill: None,
        }
    }

    /// Notes the caller's line, which the code pane marks.
    #[inline(always)]
    #[track_caller]
    pub fn emit(&mut self, row: impl Cells) -> Result<()> {
        self.emit_from(Location::caller().line(), row)
    }

    #[inline(always)]
    pub fn emit_from(&mut self, code_line: u32, row: impl Cells) -> Result<()> {
        if self.is_plain {
            self.count += 1;
        } else if !self.wants_next() {
            return Ok(());
        }
        row.write(&mut self.text);
        if let Some(last_tab) = self.text.last_mut() {
            *last_tab = b'\n';
        }
        if !self.is_plain
            && let Some((marks, _)) = &mut self.details
        {
            marks.push(RowOrigin { end: self.text.len(), group: self.group, code_line });
        }
        if self.text.len() > SPILL_BYTES
            && let Some(spill) = &mut self.spill
        {
            spill(&self.text)?;
            self.text.clear();
        }
        Ok(())
    }

    fn wants_next(&mut self) -> bool {
        if self.reserved > 0 {
            self.reserved -= 1;
            return true;
        }
        self.count += 1;
        self.wanted.contains(&(self.count - 1))
    }

    /// Each value with its number from 1. The loop must emit one row for each.
    #[inline(always)]
    pub fn each<'v>(
        &mut self,
        values: Values<'v>,
    ) -> impl Iterator<Item = (u64, KeyValue<'v>)> + use<'v> {
        let wanted = self.reserve_rows(values.len() as u64, RowPattern::Each(values.side));
        wanted.map(move |n| (n + 1, values.get(n as usize)))
    }

    /// Each left value with each right value. The loop must emit one row for each.
    #[inline(always)]
    pub fn cross<'v>(
        &mut self,
        left: Values<'v>,
        right: Values<'v>,
    ) -> impl Iterator<Item = (PaddedSlice<'v>, PaddedSlice<'v>)> + use<'v> {
        let across = right.len() as u64;
        let wanted = self.reserve_rows(left.len() as u64 * across, RowPattern::Cross);
        let (mut down, mut along) = wanted
            .start
            .checked_div(across)
            .map_or((0, 0), |down| (down as usize, (wanted.start % across) as usize));
        wanted.map(
            #[inline(always)]
            move |_| {
                let pair = (left.get(down).value, right.get(along).value);
                (down, along) =
                    if along + 1 == right.len() { (down + 1, 0) } else { (down, along + 1) };
                pair
            },
        )
    }

    /// Counts a loop's rows, and returns which of them are wanted.
    #[inline(always)]
    fn reserve_rows(&mut self, rows: u64, pattern: RowPattern) -> Range<u64> {
        if self.is_plain {
            return 0..rows;
        }
        std::hint::cold_path();
        let first = self.count;
        self.count += rows;
        if let Some((_, blocks)) = &mut self.details {
            blocks.push(RowSpan { rows: first..self.count, pattern });
        }
        let within = |row: u64| row.saturating_sub(first).min(rows);
        let wanted = within(self.wanted.start)..within(self.wanted.end);
        self.reserved = wanted.end - wanted.start;
        wanted
    }
}

/// Part of a row. It writes each of its cells with a tab after it.
pub trait Cells {
    fn write(&self, to: &mut Vec<u8>);
}

/// Text that is written as it is.
impl Cells for &[u8] {
    #[inline(always)]
    fn write(&self, to: &mut Vec<u8>) {
        PaddedSlice::from(*self).write(to);
    }
}

impl Cells for PaddedSlice<'_> {
    #[inline(always)]
    fn write(&self, to: &mut Vec<u8>) {
        self.push_to(to);
        to.push(b'\t');
    }
}

/// One cell of a table, which is quoted if it has to be.
pub struct Cell<'a>(pub &'a [u8]);

impl Cells for Cell<'_> {
    fn write(&self, to: &mut Vec<u8>) {
        push_cell(to, self.0.into());
        to.push(b'\t');
    }
}

impl Cells for u64 {
    #[inline(always)]
    fn write(&self, to: &mut Vec<u8>) {
        digits::push(to, *self);
        to.push(b'\t');
    }
}

impl<T: Cells> Cells for Option<T> {
    #[inline(always)]
    fn write(&self, to: &mut Vec<u8>) {
        self.iter().for_each(|cells| cells.write(to));
    }
}

impl<A: Cells, B: Cells> Cells for (A, B) {
    #[inline(always)]
    fn write(&self, to: &mut Vec<u8>) {
        self.0.write(to);
        self.1.write(to);
    }
}

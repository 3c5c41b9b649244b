//! Where reduce puts its rows.
//!
//! A join of two large groups has billions of rows, so a built-in's output is never stored. Its
//! `reduce` loops with [`ReduceOutput::each`] or [`ReduceOutput::cross`], which make only the rows
//! that are wanted. The one function then writes a part file, counts a billion rows at once, or
//! makes row 500,000,000 alone. That needs exactly one row for each turn of the loop, so the loop's
//! body is a function that returns its row.

use std::ops::Range;

use anyhow::Result;

use super::{Cells, KeyValue, Values};
use crate::bytes::PaddedSlice;
use crate::engine::{SETUP, Side, TaskLog, order_in_task};

/// Text beyond this is passed on, if there is somewhere to pass it.
const SPILL_BYTES: usize = 4 << 20;

type Spill<'a> = Box<dyn FnMut(&[u8]) -> Result<()> + 'a>;

pub struct ReduceOutput<'a> {
    /// For ranks that run on across reducers. On Hadoop, knowing this takes a counting pass.
    pub pairs_before_partition: u64,
    /// The group that the next rows come from.
    pub group: usize,
    /// From a job that forms its groups itself: the number of the first pair of each so far.
    pub group_starts: Option<Vec<u32>>,
    pub log: TaskLog,
    pub rows: Rows,
    /// The rows to make, with their origins. `None` is all rows, with nothing noted about them.
    wanted: Option<Range<u64>>,
    spill: Option<Spill<'a>>,
}

/// What reduce wrote.
#[derive(Debug, Default)]
pub struct Rows {
    /// The wanted rows that have not been passed on, each with its line end.
    text: Vec<u8>,
    /// Every row, wanted or not.
    count: u64,
    /// One for each wanted row.
    origins: Vec<RowOrigin>,
    /// One for each loop, unless rows are only written or only counted.
    pub spans: Vec<RowSpan>,
    /// The number of rows after each group, for a job that calls [`ReduceOutput::end_group`].
    group_ends: Vec<u64>,
}

#[derive(Debug, Clone, Copy)]
struct RowOrigin {
    /// Where the row ends in the text, past its line end.
    end: usize,
    group: usize,
    code_line: u32,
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

impl<'a> ReduceOutput<'a> {
    /// Appends every row to `text`.
    pub(in crate::engine) fn writing(text: Vec<u8>) -> Self {
        let rows = Rows { text, ..Rows::default() };
        Self {
            pairs_before_partition: 0,
            group: 0,
            group_starts: None,
            log: TaskLog::default(),
            rows,
            wanted: None,
            spill: None,
        }
    }

    /// Counts every row, and makes the `wanted` ones with their origins.
    pub fn keeping(wanted: Range<u64>) -> Self {
        Self { wanted: Some(wanted), ..Self::writing(Vec::new()) }
    }

    /// Counts each group's rows, and makes none.
    pub fn counting() -> Self {
        Self::keeping(Self::ONLY_COUNT)
    }

    const ONLY_COUNT: Range<u64> = u64::MAX..u64::MAX;

    pub(in crate::engine) fn spill_to(&mut self, spill: impl FnMut(&[u8]) -> Result<()> + 'a) {
        self.spill = Some(Box::new(spill));
    }

    pub(in crate::engine) fn write_header(&mut self, header: &[u8]) {
        self.rows.text.extend_from_slice(header);
        self.rows.text.push(b'\n');
    }

    /// The code pane marks the function's first `emit`. [`Self::emit_from`] names another.
    #[inline(always)]
    pub fn emit(&mut self, row: impl Cells) -> Result<()> {
        self.emit_from(0, row)
    }

    #[inline(always)]
    pub fn emit_from(&mut self, code_line: u32, row: impl Cells) -> Result<()> {
        let number = self.rows.count;
        self.rows.count += 1;
        if self.wanted.as_ref().is_some_and(|wanted| !wanted.contains(&number)) {
            return Ok(());
        }
        self.write(code_line, row)
    }

    /// Emits one row for each value. `row` gets the value's number, from 1.
    #[inline(always)]
    pub fn each<'v, R: Cells>(
        &mut self,
        values: Values<'v>,
        row: impl Fn(u64, KeyValue<'v>) -> R,
    ) -> Result<()> {
        self.each_from(0, values, row)
    }

    #[inline(always)]
    pub fn each_from<'v, R: Cells>(
        &mut self,
        code_line: u32,
        values: Values<'v>,
        row: impl Fn(u64, KeyValue<'v>) -> R,
    ) -> Result<()> {
        for n in self.count_loop(values.len() as u64, RowPattern::Each(values.side)) {
            self.write(code_line, row(n + 1, values.get(n as usize)))?;
        }
        Ok(())
    }

    /// Emits one row for each left value with each right value.
    #[inline(always)]
    pub fn cross<'v, R: Cells>(
        &mut self,
        lefts: Values<'v>,
        rights: Values<'v>,
        row: impl Fn(PaddedSlice<'v>, PaddedSlice<'v>) -> R,
    ) -> Result<()> {
        let across = rights.len() as u64;
        let wanted = self.count_loop(lefts.len() as u64 * across, RowPattern::Cross);
        if wanted.is_empty() {
            return Ok(());
        }
        let mut left = (wanted.start / across) as usize;
        let mut right = (wanted.start % across) as usize;
        for _ in wanted {
            self.write(0, row(lefts.get(left).value, rights.get(right).value))?;
            right += 1;
            if right == rights.len() {
                left += 1;
                right = 0;
            }
        }
        Ok(())
    }

    /// Counts rows that the job has written to a file itself.
    pub fn count_written_by_job(&mut self, rows: u64) {
        self.rows.count += rows;
    }

    /// Whether nothing is noted about the rows, such as which group each comes from.
    pub fn only_writes(&self) -> bool {
        self.wanted.is_none()
    }

    /// Tells that a group's rows are complete, so that counting can say how many each group has.
    #[inline(always)]
    pub fn end_group(&mut self) {
        if self.wanted.is_some() {
            self.rows.group_ends.push(self.rows.count);
        }
    }

    /// Counts a loop's rows, and returns which of its turns are wanted.
    #[inline(always)]
    fn count_loop(&mut self, rows: u64, pattern: RowPattern) -> Range<u64> {
        let first = self.rows.count;
        self.rows.count += rows;
        let Some(wanted) = &self.wanted else { return 0..rows };
        std::hint::cold_path();
        if *wanted != Self::ONLY_COUNT {
            self.rows.spans.push(RowSpan { rows: first..self.rows.count, pattern });
        }
        let within_loop = |row: u64| row.saturating_sub(first).min(rows);
        within_loop(wanted.start)..within_loop(wanted.end)
    }

    #[inline(always)]
    fn write(&mut self, code_line: u32, row: impl Cells) -> Result<()> {
        let text = &mut self.rows.text;
        row.write(text);
        if let Some(last_tab) = text.last_mut() {
            *last_tab = b'\n';
        }
        if self.wanted.is_some() {
            std::hint::cold_path();
            self.rows.origins.push(RowOrigin { end: text.len(), group: self.group, code_line });
        } else if text.len() > SPILL_BYTES
            && let Some(spill) = &mut self.spill
        {
            std::hint::cold_path();
            spill(text)?;
            text.clear();
        }
        Ok(())
    }
}

impl Rows {
    pub fn count(&self) -> u64 {
        self.count
    }

    pub(in crate::engine) fn into_text(self) -> Vec<u8> {
        self.text
    }

    /// The nth row that was kept, without its line end, and the line of code that made it.
    pub fn kept(&self, n: usize) -> Option<(&[u8], u32)> {
        let origin = self.origins.get(n)?;
        let start = n.checked_sub(1).map_or(0, |earlier| self.origins[earlier].end);
        Some((&self.text[start..origin.end - 1], origin.code_line))
    }

    /// How many of the kept rows the task's setup wrote.
    pub fn count_of_setup(&self) -> u64 {
        self.origins.partition_point(|origin| origin.group == SETUP) as u64
    }

    /// For each of so many groups, the rows up to and including its own.
    pub fn take_group_ends(&mut self, groups: usize) -> Vec<u64> {
        if !self.group_ends.is_empty() {
            return std::mem::take(&mut self.group_ends);
        }
        let rows_through = |group| {
            self.origins
                .partition_point(|origin| order_in_task(origin.group) <= order_in_task(group))
        };
        (0..groups).map(|group| rows_through(group) as u64).collect()
    }
}

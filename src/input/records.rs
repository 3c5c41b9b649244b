//! Cutting text into records: lines, or rows that span several lines.

use memchr::memchr_iter;
use prefetch_index::prefetch_index;

use crate::bytes::{BLOCK, PaddedSlice};

#[derive(Debug, Clone, Copy)]
pub struct Record<'a> {
    pub offset: usize,
    pub text: &'a [u8],
}

/// A record that quoted line breaks spread over several lines.
#[derive(Debug)]
pub struct LongRow {
    pub start: usize,
    pub end: usize,
    /// The line breaks inside this one and all before it.
    pub breaks_so_far: usize,
}

/// Lines that end in LF, CRLF or CR, except that each of `long_rows` is one record.
#[derive(Clone)]
pub struct Records<'a> {
    text: &'a [u8],
    next: usize,
    last_start: usize,
    long_rows: &'a [LongRow],
    /// Where the search for line ends has got to.
    searched: usize,
    /// A bit for each CR and LF not yet used among the last [`SEARCH_BYTES`] searched.
    line_ends: u64,
}

const SEARCH_BYTES: usize = 2 * BLOCK;

pub fn lines(text: &[u8]) -> Records<'_> {
    Records::new(text, 0, text.len(), &[])
}

impl<'a> Records<'a> {
    pub(super) fn new(
        text: &'a [u8],
        next: usize,
        last_start: usize,
        long_rows: &'a [LongRow],
    ) -> Self {
        Self { text, next, last_start, long_rows, searched: next, line_ends: 0 }
    }

    /// One search serves several short lines, so the processor can start on the next one early.
    #[inline(always)]
    fn next_line_end(&mut self) -> usize {
        loop {
            while self.line_ends == 0 {
                if self.searched >= self.text.len() {
                    return self.text.len();
                }
                // The processor's own reading ahead stops at each page.
                prefetch_index(self.text, self.searched + 1024);
                let ends_from = |start| {
                    let block = PaddedSlice::from(self.text.get(start..).unwrap_or_default());
                    u64::from(block.matches(*b"\n\r"))
                };
                self.line_ends =
                    ends_from(self.searched) | ends_from(self.searched + BLOCK) << BLOCK;
                self.searched += SEARCH_BYTES;
            }
            let end = self.searched - SEARCH_BYTES + self.line_ends.trailing_zeros() as usize;
            self.line_ends &= self.line_ends - 1;
            if end >= self.next {
                return end;
            }
        }
    }
}

impl<'a> Iterator for Records<'a> {
    type Item = Record<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Record<'a>> {
        let offset = self.next;
        if offset > self.last_start || offset >= self.text.len() {
            return None;
        }
        let end = match self.long_rows {
            [row, later @ ..] if row.start == offset => {
                self.long_rows = later;
                row.end
            }
            _ => self.next_line_end(),
        };
        self.next = past_line_end(self.text, end);
        Some(Record { offset, text: &self.text[offset..end] })
    }
}

pub(super) fn line_end(text: &[u8], from: usize) -> usize {
    from + PaddedSlice::from(&text[from..]).until(*b"\n\r")
}

#[inline]
pub(super) fn past_line_end(text: &[u8], end: usize) -> usize {
    if text.get(end) == Some(&b'\r') && text.get(end + 1) == Some(&b'\n') {
        end + 2
    } else {
        end + 1
    }
}

pub(super) fn line_ends(text: &[u8]) -> usize {
    let lone_returns = memchr_iter(b'\r', text).filter(|at| text.get(at + 1) != Some(&b'\n'));
    memchr_iter(b'\n', text).count() + lone_returns.count()
}

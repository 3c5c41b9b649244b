//! Hadoop's splits, and the records that each one owns.
//!
//! A split is a range of bytes, cut with no regard for lines. It owns the records that start
//! after its first byte and up to its end, so every record has exactly one owner.

use std::ops::Range;

use anyhow::{Result, bail};
use memchr::memchr2;

use super::records::{LongRow, Record, Records, line_end, past_line_end};
use super::{File, Input};
use crate::limits;
use crate::text::thousands;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum SplitSize {
    /// About an eighth of the input, kept between 1 and 32 MiB.
    Default,
    Bytes(usize),
    /// This many splits, as nearly as the files allow.
    Mappers(usize),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Split {
    pub file: usize,
    pub bytes: Range<usize>,
}

impl Input {
    pub fn splits(&self, size: SplitSize) -> Result<Vec<Split>> {
        let count = self.split_count(size);
        let size = self.split_bytes(size);
        if count > limits::MAPPERS {
            bail!(
                "that makes {} splits, and the limit is {} mappers. Use a larger --split-size",
                thousands(count),
                thousands(limits::MAPPERS)
            );
        }
        let mut splits = Vec::with_capacity(count);
        for (index, file) in self.files.iter().enumerate() {
            let last = file.split_count(size) - 1;
            let end = |n| if n == last { file.text.len() } else { (n + 1) * size };
            splits.extend((0..=last).map(|n| Split { file: index, bytes: n * size..end(n) }));
        }
        Ok(splits)
    }

    pub fn split_count(&self, size: SplitSize) -> usize {
        if matches!(size, SplitSize::Mappers(wanted) if wanted <= self.files.len()) {
            return self.files.len();
        }
        let size = self.split_bytes(size);
        self.files.iter().map(|file| file.split_count(size)).sum()
    }

    /// The least number of mappers to ask for that gives more than `now` splits. Files are cut one
    /// by one, so not every number can be had.
    pub fn more_mappers_than(&self, now: usize) -> Option<usize> {
        let candidates: Vec<usize> = (now + 1..=2 * now + 2).collect();
        let too_few = candidates
            .partition_point(|&wanted| self.split_count(SplitSize::Mappers(wanted)) <= now);
        candidates.get(too_few).copied()
    }

    fn split_bytes(&self, size: SplitSize) -> usize {
        match size {
            SplitSize::Default => self.bytes().div_ceil(8).clamp(1 << 20, 32 << 20),
            SplitSize::Bytes(bytes) => bytes.max(1),
            SplitSize::Mappers(wanted) => {
                // Hadoop's size is the total over the count. Each file's last piece can add a
                // split, so find the smallest size from there that makes no more than asked.
                let mut low = (self.bytes() / wanted.max(1)).max(1);
                let mut high = self.files.iter().map(|file| file.text.len()).max().unwrap_or(0);
                while low < high {
                    let middle = low.midpoint(high);
                    if self.split_count(SplitSize::Bytes(middle)) <= wanted {
                        high = middle
                    } else {
                        low = middle + 1
                    }
                }
                low
            }
        }
    }
}

impl File {
    /// Full splits are cut while more than 1.1 of them remain. Gzip cannot be cut.
    fn split_count(&self, size: usize) -> usize {
        let past_slack = (self.text.len() * 10).saturating_sub(size.saturating_mul(11));
        if self.gzip || self.is_one_split || past_slack == 0 {
            1
        } else {
            1 + past_slack.div_ceil(size.saturating_mul(10))
        }
    }

    /// The records that the split over `bytes` owns.
    pub fn records(&self, bytes: &Range<usize>) -> Records<'_> {
        let mut first = self.start();
        if bytes.start > 0 {
            let found = memchr2(b'\n', b'\r', &self.text[bytes.clone()]);
            first = found.map_or(self.text.len(), |at| past_line_end(&self.text, bytes.start + at));
        } else if self.skips_first_line {
            first = past_line_end(&self.text, line_end(&self.text, first));
        }
        let mut long_rows = self.long_rows_from(first);
        if let Some(row) = long_rows.first().filter(|row| row.start < first) {
            first = past_line_end(&self.text, row.end);
            long_rows = &long_rows[1..];
        }
        // The first split owns the first record, even if it ends inside a byte order mark.
        let last_start = if bytes.start == 0 { bytes.end.max(self.start()) } else { bytes.end };
        Records::new(&self.text, first, last_start, long_rows)
    }

    /// The record that starts at `offset`.
    pub fn record_at(&self, offset: usize) -> Record<'_> {
        let mut records = Records::new(&self.text, offset, offset, self.long_rows_from(offset));
        records.next().unwrap_or(Record { offset, text: &[] })
    }

    /// The lines before the record at `offset` that start no record: those inside quoted cells,
    /// and a header that is left out.
    pub fn breaks_in_rows_before(&self, offset: usize) -> usize {
        let rows = self.long_rows();
        let quoted = rows[..rows.partition_point(|row| row.start < offset)]
            .last()
            .map_or(0, |row| row.breaks_so_far);
        quoted + usize::from(self.skips_first_line)
    }

    fn long_rows_from(&self, offset: usize) -> &[LongRow] {
        let long_rows = self.long_rows();
        &long_rows[long_rows.partition_point(|row| row.end < offset)..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_split_may_be_a_tenth_longer() {
        let lengths = |bytes: usize| -> Vec<usize> {
            let splits =
                Input::from_texts([("a", vec![b'x'; bytes])]).splits(SplitSize::Bytes(100));
            splits.unwrap().iter().map(|split| split.bytes.len()).collect()
        };
        assert_eq!(lengths(0), [0]);
        assert_eq!(lengths(110), [110]);
        assert_eq!(lengths(111), [100, 11]);
        assert_eq!(lengths(210), [100, 110]);
        assert_eq!(lengths(211), [100, 100, 11]);
    }

    #[test]
    fn files_of_one_size_gain_their_next_splits_together() {
        let input = Input::from_texts((0..1000).map(|name| (name, "aaa\nbbb\n")));
        assert_eq!(input.split_count(SplitSize::Mappers(3)), 1000);
        assert_eq!(input.split_count(SplitSize::Mappers(1999)), 1000);
        assert_eq!(input.more_mappers_than(1000), Some(2000));
        assert_eq!(Input::from_texts([("a", "x")]).more_mappers_than(1), None);
    }

    #[test]
    fn a_line_on_a_boundary_belongs_to_the_earlier_split() {
        let input = Input::from_texts([("a", "aaa\nbbb\nccc\n")]);
        let splits = input.splits(SplitSize::Bytes(4)).unwrap();
        let owned: Vec<_> =
            splits.iter().map(|split| input.files[0].records(&split.bytes).count()).collect();
        assert_eq!(owned, [2, 1, 0]);
    }
}

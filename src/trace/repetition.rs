//! What a round of a loop changed, and why the loop ended.

use std::cmp::Ordering;

use rayon::slice::ParallelSliceMut;

use crate::text::preview;

const MOST_EXAMPLES: usize = 40;

/// How one output differs from the one before, whatever the order of their rows.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct RowChanges {
    pub gone: ChangedRows,
    pub new: ChangedRows,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct ChangedRows {
    pub count: usize,
    /// The start of the first few, in the order of their bytes.
    pub examples: Vec<String>,
}

/// Why `--until` stopped repeating a job. Each is a sentence without its capital and full stop.
#[derive(Debug, Clone, PartialEq)]
pub enum LoopEnd {
    Finished(String),
    /// It reached the limit, or waited for a counter that the job does not have.
    Failed(String),
}

impl RowChanges {
    pub fn between(mut before: Vec<&[u8]>, mut after: Vec<&[u8]>) -> Self {
        before.par_sort_unstable();
        after.par_sort_unstable();
        let mut changes = Self::default();
        let mut before = before.into_iter().peekable();
        let mut after = after.into_iter().peekable();
        loop {
            let order = match (before.peek(), after.peek()) {
                (Some(old), Some(new)) => old.cmp(new),
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
                (None, None) => return changes,
            };
            match order {
                Ordering::Less => changes.gone.add(before.next()),
                Ordering::Greater => changes.new.add(after.next()),
                Ordering::Equal => {
                    before.next();
                    after.next();
                }
            }
        }
    }

    /// A row that is replaced by another counts once.
    pub fn count(&self) -> usize {
        self.gone.count.max(self.new.count)
    }
}

impl ChangedRows {
    fn add(&mut self, row: Option<&[u8]>) {
        self.count += 1;
        if self.examples.len() < MOST_EXAMPLES {
            self.examples.extend(row.map(preview));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changed(before: &str, after: &str) -> usize {
        let before = before.split(' ').map(str::as_bytes).collect();
        let after = after.split(' ').map(str::as_bytes).collect();
        RowChanges::between(before, after).count()
    }

    #[test]
    fn order_does_not_count_but_repeats_do() {
        assert_eq!(changed("a b c", "c a b"), 0);
        assert_eq!(changed("a a b", "a b b"), 1);
        assert_eq!(changed("a b c", "a"), 2);
    }
}

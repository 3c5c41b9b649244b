//! What was seen of a Streaming program that read its input line by line.

use std::ops::Range;

#[derive(Debug, Clone, Default)]
pub struct LineLog {
    /// The line of the job's code that reads the input, or 0.
    pub reading_line: u32,
    /// For a mapper.
    pub remembers: Remembers,
    /// For a reducer, one for each row.
    pub rows: Vec<WrittenRow>,
}

/// Which earlier lines may have gone into what a mapper writes for a line.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Remembers {
    #[default]
    Nothing,
    /// As with a header.
    FirstLine,
    AnyLine,
}

#[derive(Debug, Clone)]
pub struct WrittenRow {
    /// The line that was read last, or [`super::SETUP`]. The task's end is one past the last line.
    pub after_line: usize,
    /// The groups that may have gone into it.
    pub groups: Range<usize>,
    /// The group whose key it starts with.
    pub named_group: Option<usize>,
}

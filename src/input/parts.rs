//! One round's part files as the next round's input. How they were written is known, not guessed.

use memchr::memchr_iter;

use super::{File, Input};

/// How a job writes its rows.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum RowFormat {
    /// Cells between tabs. A quote is text like any other.
    #[default]
    Tabs,
    /// Cells between tabs. One that holds a tab or a line break is quoted.
    QuotedTabs,
    /// Lines that the job did not cut into cells. They are read as a user's file is.
    Lines,
}

/// How an earlier round wrote a file.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Written {
    pub format: RowFormat,
    pub header: bool,
}

impl Input {
    /// A round's part files, by name. If the round wrote a header, it is in the first.
    pub fn from_parts(parts: Vec<(String, Vec<u8>)>, mut written: Written) -> Self {
        // A program that prints `a,b` has a format of its own.
        if written.format == RowFormat::Tabs && !parts.iter().any(|(_, text)| has_second_cell(text))
        {
            written.format = RowFormat::Lines;
        }
        let mut files = Vec::new();
        for (name, text) in parts {
            files.push(File { written: Some(written), ..File::new(name, 0, text) });
            written.header = false;
        }
        Self { files, input_count: 1 }
    }
}

/// Streaming ends a line that has no value with a tab, which starts no cell.
fn has_second_cell(text: &[u8]) -> bool {
    memchr_iter(b'\t', text).any(|tab| !matches!(text.get(tab + 1), None | Some(b'\n')))
}

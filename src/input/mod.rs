//! From what the user named to records: files, text, splits and tables.
//!
//! Every rule about reading lives here, so every command reads a file in the same way.

mod bytes;
mod decode;
mod load;
#[cfg(unix)]
mod mapped;
mod numeral;
mod packing;
mod parts;
mod records;
mod split;
pub mod table;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

pub use bytes::Bytes;
pub use load::{Loader, is_hidden};
pub use numeral::Numeral;
pub use parts::{RowFormat, Written};
pub use records::{Record, Records, lines};
pub use split::{Split, SplitSize};
use table::TableLayout;

const CHANGED: &str =
    "it shrank or changed while it was being read. Run again when nothing is writing to it";

/// How input is read.
#[derive(Debug, Clone, Default, PartialEq, clap::Args, Serialize, Deserialize)]
#[command(next_help_heading = "Reading input")]
#[serde(default)]
pub struct ReadOptions {
    /// What stands between cells: one character, ::, or tab, comma, semicolon, pipe or blank
    #[arg(long, value_name = "SEP", value_parser = table::Separator::check_name)]
    pub separator: Option<String>,
    /// Every file starts with a header. Jobs that read lines leave out its first line
    #[arg(long, conflicts_with = "no_header")]
    pub header: bool,
    /// No table has a header
    #[arg(long)]
    pub no_header: bool,
    /// Quotation marks around a cell are quoting, also between tabs
    #[arg(long, conflicts_with = "no_quotes")]
    pub quotes: bool,
    /// A quotation mark is text like any other
    #[arg(long)]
    pub no_quotes: bool,
    /// The decimal mark of the numbers that sort reads. The other mark groups thousands
    #[arg(long, value_name = "MARK", value_parser = [".", ","])]
    pub decimal: Option<String>,
    /// The text encoding, such as gbk, euc-kr or windows-1252 [default: UTF-8]
    #[arg(long, value_name = "NAME", value_parser = decode::check_name)]
    pub encoding: Option<String>,
    /// Skip and count bad records, instead of stopping at the first
    #[arg(long)]
    pub skip_bad: bool,
}

/// All of a job's input. Cloning shares the text.
#[derive(Debug, Clone, Default)]
pub struct Input {
    pub files: Vec<File>,
    /// How many inputs were named. A folder is one input with many files.
    pub input_count: usize,
}

#[derive(Debug, Clone, Default)]
pub struct File {
    pub name: String,
    /// Where the text came from, as long as it is unchanged.
    pub path: Option<PathBuf>,
    /// Which of the named inputs holds this file. A join takes a row's table from this.
    pub input_index: usize,
    /// A UTF-8 byte order mark stays in the text, because Hadoop's offsets count it.
    pub text: Arc<Bytes>,
    /// Gzip cannot be cut into splits.
    pub gzip: bool,
    pub bzip2: bool,
    /// Set for what is one split already, which a job's own input format made.
    pub is_one_split: bool,
    /// The encoding that the text was converted from.
    pub encoding: Option<&'static str>,
    /// Set for the jobs that read tables.
    pub layout: Option<Arc<TableLayout>>,
    /// Set for the output of an earlier round.
    pub written: Option<Written>,
    /// Whether the first line is a header that is kept from a job that reads lines.
    pub skips_first_line: bool,
}

impl Input {
    /// One input for each name and text.
    pub fn from_texts<N: ToString, T: Into<Vec<u8>>>(
        texts: impl IntoIterator<Item = (N, T)>,
    ) -> Self {
        let file = |(input_index, (name, text)): (usize, (N, T))| {
            File::new(name.to_string(), input_index, text.into())
        };
        let files: Vec<File> = texts.into_iter().enumerate().map(file).collect();
        Self { input_count: files.len(), files }
    }

    pub fn bytes(&self) -> usize {
        self.files.iter().map(|file| file.text.len()).sum()
    }

    /// Makes each file's first line no record, for a job that reads lines.
    pub fn skip_first_lines(&mut self) {
        for file in &mut self.files {
            file.skips_first_line = true;
        }
    }

    /// Only the lines that `keep` accepts, counted from 1 through all files end to end.
    pub fn only_lines(&self, keep: impl Fn(usize) -> bool) -> Self {
        let mut number = 0;
        let mut cut = |file: &File| {
            let mut text = Vec::new();
            for line in file.lines() {
                number += 1;
                if keep(number) {
                    text.extend_from_slice(line.text);
                    text.push(b'\n');
                }
            }
            // A copy would hide the change from the check that follows the mappers.
            if file.text.has_changed() { file.clone() } else { file.with_text(text) }
        };
        Self { files: self.files.iter().map(&mut cut).collect(), input_count: self.input_count }
    }
}

impl File {
    pub fn new(name: String, input_index: usize, text: Vec<u8>) -> Self {
        Self { name, input_index, text: Arc::new(Bytes::Read(text)), ..Self::default() }
    }

    /// A file of the same name with other text, which no longer stands for the one on disk.
    pub fn with_text(&self, text: Vec<u8>) -> Self {
        Self::new(self.name.clone(), self.input_index, text)
    }

    /// Fails if what was read of the file cannot be trusted.
    pub fn check_unchanged(&self) -> Result<()> {
        if self.text.has_changed() {
            bail!("{}: {CHANGED}", self.name);
        }
        Ok(())
    }

    /// Whether an earlier round wrote the file as cells between tabs.
    fn has_known_columns(&self) -> bool {
        self.written.is_some_and(|written| written.format != RowFormat::Lines)
    }

    /// The name without its folders.
    pub fn short_name(&self) -> &str {
        self.name.rsplit(std::path::is_separator).next().unwrap_or(&self.name)
    }

    /// The offset of the first line.
    pub fn start(&self) -> usize {
        if self.text.starts_with(b"\xef\xbb\xbf") { 3 } else { 0 }
    }

    /// The file's lines, without regard to quotes.
    pub fn lines(&self) -> Records<'_> {
        Records::new(&self.text, self.start(), self.text.len(), &[])
    }

    /// How many lines a job that reads lines gets.
    pub fn line_count(&self) -> usize {
        let text = &self.text[self.start()..];
        let lacks_last_end = text.last().is_some_and(|last| !b"\r\n".contains(last));
        let lines = records::line_ends(text) + usize::from(lacks_last_end);
        lines.saturating_sub(self.skips_first_line.into())
    }

    /// The records that span several lines. Only tables have any.
    fn long_rows(&self) -> &[records::LongRow] {
        self.layout.as_ref().map_or(&[], |layout| &layout.long_rows)
    }

    /// The line, from 1, that holds `offset`.
    pub fn line_at(&self, offset: usize) -> usize {
        1 + records::line_ends(&self.text[..offset])
    }

    /// `name:line`, for messages.
    pub fn location(&self, offset: usize) -> String {
        format!("{}:{}", self.name, self.line_at(offset))
    }

    pub fn how_read(&self) -> String {
        let mut facts: Vec<String> = Vec::new();
        if self.gzip {
            facts.push("gzip".into());
        }
        if self.bzip2 {
            facts.push("bzip2".into());
        }
        facts.extend(self.encoding.map(String::from));
        facts.push(
            self.layout.as_ref().map_or("lines as they are".into(), |layout| layout.describe()),
        );
        if self.skips_first_line {
            facts.push("header on line 1 left out".into());
        }
        facts.join(", ")
    }
}

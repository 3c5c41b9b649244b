//! Whether the quotes in a tab-separated file are quoting or text.
//!
//! Tab-separated text is not CSV. Most programs write their cells as they are, so a word count
//! has rows for both `hi` and `"hi"`. Spreadsheets and R do quote. The whole file is asked which.

use std::collections::{BTreeMap, HashSet};

use super::cells::{CellBuffer, Separator};
use super::header::{is_number, is_word};
use super::quotes::{Quotes, cells_between_tabs};
use crate::input::File;
use crate::input::records::{line_end, past_line_end};
use crate::text::lossy;

pub enum Verdict {
    Settled(Quotes),
    /// Both readings fit. For each column that they differ in, the offset of the first such row.
    Unclear(BTreeMap<usize, usize>),
}

/// `width` is the usual number of cells in a line.
pub fn judge(file: &File, width: usize, has_comments: bool) -> Verdict {
    let table = TabTable { file, width, has_comments };
    let evidence = table.evidence();
    let quoting = Verdict::Settled(table.quoting());
    // A join quotes the cells with a tab or a line break, and leaves all other quotes as text.
    let text = Verdict::Settled(if evidence.protects_break {
        Quotes::BetweenTabs { width, only_where_needed: true }
    } else {
        Quotes::Text
    });
    if is_part_file(file) || evidence.has_stray_quote {
        return text;
    }
    if evidence.protects_break || evidence.protects_quote || evidence.wrapped_columns.is_empty() {
        return quoting;
    }
    let bare = table.bare_cells(&evidence);
    // A header may be written by other code than the rows.
    let wraps_all_text = !bare.has_text && (evidence.wrapped_cells > 1 || !bare.has_text_on_top);
    // Spreadsheets quote the cells that hold a comma, even between tabs.
    let wraps_commas = !evidence.wraps_without_comma && !bare.has_comma;
    if wraps_all_text || wraps_commas {
        quoting
    } else if table.has_cell_both_ways(&evidence) {
        text
    } else {
        Verdict::Unclear(evidence.wrapped_columns)
    }
}

/// Whether the file is named like a job's output, which Hadoop never quotes.
fn is_part_file(file: &File) -> bool {
    let name = file.short_name().trim_end_matches(".gz").trim_end_matches(".bz2");
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    ["part-", "part-r-", "part-m-"].contains(&stem)
}

/// What the cells with quotes show.
#[derive(Default)]
struct Evidence {
    /// A quote that no quoting would leave there, as in `"go`, `stop"` or `"as-is",`.
    has_stray_quote: bool,
    /// Quotes around a tab or a line break.
    protects_break: bool,
    /// Quotes around a doubled quote.
    protects_quote: bool,
    wrapped_cells: usize,
    wraps_without_comma: bool,
    /// The columns that have a cell in quotes, each with the offset of the first such row.
    wrapped_columns: BTreeMap<usize, usize>,
}

/// What the cells without quotes hold, in the columns where other cells have quotes.
#[derive(Default)]
struct BareCells {
    has_text_on_top: bool,
    /// Below the first row.
    has_text: bool,
    has_comma: bool,
}

struct TabTable<'a> {
    file: &'a File,
    width: usize,
    has_comments: bool,
}

struct TabRow<'a> {
    offset: usize,
    text: &'a [u8],
}

impl<'a> TabTable<'a> {
    fn quoting(&self) -> Quotes {
        Quotes::BetweenTabs { width: self.width, only_where_needed: false }
    }

    /// The rows as they end if quotes are quoting, without titles and comments.
    fn rows(&self) -> impl Iterator<Item = TabRow<'a>> {
        let text: &'a [u8] = &self.file.text;
        let mut start = self.file.start();
        std::iter::from_fn(move || {
            while start < text.len() {
                let offset = start;
                let is_comment = self.has_comments && text[offset] == b'#';
                let mut end = line_end(text, offset);
                if !is_comment && text[offset..end].contains(&b'"') {
                    end = self.quoting().row_end(Separator::TAB, text, offset);
                }
                start = past_line_end(text, end);
                if !is_comment && text[offset..end].contains(&b'\t') {
                    return Some(TabRow { offset, text: &text[offset..end] });
                }
            }
            None
        })
    }

    fn evidence(&self) -> Evidence {
        let mut evidence = Evidence::default();
        let mut buffer = CellBuffer::default();
        for row in self.rows().filter(|row| row.text.contains(&b'"')) {
            let has_line_break = line_end(row.text, 0) < row.text.len();
            let raw_width = cells_between_tabs(row.text);
            let hides_tab = raw_width != self.width
                && buffer
                    .cut(row.text.into(), Separator::TAB, self.quoting())
                    .is_ok_and(|(_, cells)| cells.len() < raw_width);
            if has_line_break || hides_tab {
                evidence.protects_break = true;
                continue;
            }
            for (column, cell) in row.cells().enumerate() {
                evidence.add(cell, column, row.offset);
            }
        }
        evidence
    }

    fn bare_cells(&self, evidence: &Evidence) -> BareCells {
        let mut bare = BareCells::default();
        for (number, row) in self.rows().enumerate() {
            for (column, cell) in row.cells().enumerate() {
                if inside_quotes(cell).is_some() {
                    continue;
                }
                bare.has_comma |= cell.contains(&b',');
                if evidence.wrapped_columns.contains_key(&column) && is_text(cell) {
                    bare.has_text_on_top |= number == 0;
                    bare.has_text |= number > 0;
                }
            }
        }
        bare
    }

    /// Whether a column has the same text with and without quotes. No quoting program writes that.
    fn has_cell_both_ways(&self, evidence: &Evidence) -> bool {
        let cells = || self.rows().flat_map(|row| row.cells().enumerate());
        let mut wrapped = HashSet::with_capacity(evidence.wrapped_columns.len());
        for (column, cell) in cells() {
            if let Some(inside) = inside_quotes(cell)
                && !inside.is_empty()
            {
                wrapped.insert((column, inside));
            }
        }
        cells().any(|cell| wrapped.contains(&cell))
    }
}

impl<'a> TabRow<'a> {
    /// The text between its tabs, with any quotes left on.
    fn cells(&self) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        self.text.split(|&byte| byte == b'\t').map(<[u8]>::trim_ascii)
    }
}

impl Evidence {
    fn add(&mut self, cell: &[u8], column: usize, offset: usize) {
        let Some(inside) = inside_quotes(cell) else {
            self.has_stray_quote |= cell.contains(&b'"');
            return;
        };
        if inside.contains(&b'"') {
            // R escapes a quote with a backslash.
            let without_escapes = lossy(inside).replace("\"\"", "").replace("\\\"", "");
            if without_escapes.contains('"') {
                self.has_stray_quote = true;
            } else {
                self.protects_quote = true;
            }
        }
        self.wrapped_cells += 1;
        self.wraps_without_comma |= !inside.contains(&b',');
        self.wrapped_columns.entry(column).or_insert(offset);
    }
}

fn inside_quotes(cell: &[u8]) -> Option<&[u8]> {
    cell.strip_prefix(b"\"")?.strip_suffix(b"\"")
}

/// Programs that quote all text still leave numbers and missing values bare.
fn is_text(cell: &[u8]) -> bool {
    let cell = lossy(cell);
    let has_digit = cell.contains(|c: char| c.is_ascii_digit());
    if has_digit { !is_number(&cell) } else { is_word(&cell) && cell != "\\N" }
}

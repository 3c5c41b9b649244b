//! Tables as people save and type them. `docs/input.md` states the rules.
//!
//! A job says what it needs in a [`TableSpec`]. The first rows of each file settle its [`TableLayout`], and every
//! record is then read by that layout or is a bad record. Doubt stops the job.

mod cells;
mod choice;
mod commas;
mod header;
mod join;
mod join_columns;
mod quotes;
mod row;
mod sample;
mod shape;
mod tab_quotes;

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Result, bail};
use rayon::prelude::*;

pub use cells::{Separator, push_cell};
pub use join::lay_out_join;
pub use row::{Reading, Row, RowReader};

use super::{File, ReadOptions};
use crate::text::{clip, count, list, preview};
use commas::Commas;
use quotes::Quotes;
use sample::{Sample, Sampler};
use tab_quotes::Verdict;

/// A column as the user names it.
#[derive(Debug, Clone, PartialEq)]
pub enum Column {
    Named(String),
    /// Counted from 0.
    At(usize),
}

impl Column {
    pub fn parse(text: &str) -> Result<Self> {
        match text.trim().parse::<usize>() {
            Ok(0) => bail!("columns are counted from 1"),
            Ok(number) => Ok(Self::At(number - 1)),
            Err(_) => Ok(Self::Named(text.trim().to_string())),
        }
    }

    fn number(&self) -> Option<usize> {
        if let Self::At(at) = self { Some(*at) } else { None }
    }
}

/// What a job needs from a table.
#[derive(Debug, Clone, Default)]
pub struct TableSpec {
    /// The key columns that the user chose, if any.
    pub asked: Vec<Column>,
    /// The option that chooses them, for messages.
    pub option: &'static str,
    /// The width of a table whose key columns need no choosing.
    pub usual_width: usize,
    /// Where the key columns are in such a table.
    pub usual_keys: &'static [usize],
    /// Names that mark the key columns in a header of any width.
    pub usual_names: &'static [&'static str],
    /// Whether the key must be a number.
    pub numbers: bool,
    /// Whether any text is a key, so that a line of several words can be one cell.
    pub any_text: bool,
    /// Whether the other columns are used too.
    pub others: bool,
}

impl TableSpec {
    fn with_numbers_as_names(&self) -> Self {
        let as_name = |column: &Column| {
            if let Column::At(at @ 99..) = column {
                Column::Named((at + 1).to_string())
            } else {
                column.clone()
            }
        };
        Self { asked: self.asked.iter().map(as_name).collect(), ..self.clone() }
    }

    /// Whether two columns typed with blanks are one word of key and the rest, as in a join.
    fn has_key_and_rest(&self) -> bool {
        self.others && self.usual_width == 2 && self.asked.len() < 2
    }

    fn least_width(&self) -> usize {
        if self.asked.is_empty() { self.usual_width } else { self.asked.len() }
    }
}

/// The job cannot start until the user picks columns. The explorer asks; a command prints this.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{0}")]
pub struct ChooseColumns(pub String);

/// How one file is read.
#[derive(Debug, Default)]
pub struct TableLayout {
    separator: Separator,
    /// The columns in use. Cells outside them must be empty.
    columns: Range<usize>,
    /// A row of this many cells may have text outside `columns`, because the job reads only its keys.
    tolerated_width: Option<usize>,
    /// Whether any further cells are sound, because an earlier round wrote them.
    takes_any_width: bool,
    /// From this offset on, a row may end after its last key.
    short_rows_from: Option<usize>,
    /// The key columns, then the others.
    order: Vec<usize>,
    keys: usize,
    numbers: Option<Commas>,
    quotes: Quotes,
    has_comments: bool,
    header: Option<Header>,
    /// The first row that is no title, in file order.
    first_row: Arc<[String]>,
    /// Whether the keys below the first row's show that it is no column name.
    first_key_is_data: bool,
    pub(super) long_rows: Vec<super::records::LongRow>,
}

#[derive(Debug)]
struct Header {
    /// From its first byte to where the records start.
    bytes: Range<usize>,
    line: usize,
    guessed: bool,
    titled: bool,
}

/// Settles the layout of each file of one table.
pub fn lay_out(files: &mut [File], spec: &TableSpec, options: &ReadOptions) -> Result<()> {
    let mut first: Option<File> = None;
    for file in files {
        let detect = |spec: &TableSpec| TableLayout::detect(file, spec, options, first.as_ref());
        // In a table of three columns, 2024 can only be a name.
        let mut layout = detect(spec);
        if layout.as_ref().is_err_and(|error| error.is::<ChooseColumns>())
            && let Ok(by_name) = detect(&spec.with_numbers_as_names())
        {
            layout = Ok(by_name);
        }
        file.check_unchanged()?;
        let layout = layout?;
        let has_rows = !layout.first_row.is_empty();
        file.layout = Some(Arc::new(layout));
        if has_rows && first.is_none() {
            first = Some(file.clone());
        }
    }
    Ok(())
}

/// A table's first file that has rows.
pub fn first_file(files: &[File]) -> Option<(&File, &TableLayout)> {
    let mut laid_out = files.iter().filter_map(|file| Some((file, file.layout.as_deref()?)));
    laid_out.find(|(_, layout)| !layout.first_row.is_empty())
}

/// A file's first two rows of full width, to choose columns from.
pub fn first_rows(file: &File, options: &ReadOptions) -> Vec<Vec<String>> {
    let spec = TableSpec { usual_width: 1, ..TableSpec::default() };
    let sampler = Sampler { file, spec: &spec, key_columns: &[], options, tab_quotes: None };
    let Ok(sample) = shape::choose(&sampler, None) else { return Vec::new() };
    let rows = sample.rows.iter().filter(|row| sample.is_full(row)).take(2);
    let columns = sample.first_numbered()..sample.columns.end;
    rows.map(|row| columns.clone().map(|column| row.cell(column).to_string()).collect()).collect()
}

impl TableLayout {
    fn detect(
        file: &File,
        spec: &TableSpec,
        options: &ReadOptions,
        first: Option<&File>,
    ) -> Result<Self> {
        let sibling = first.and_then(|first| first.layout.as_deref());
        let key_columns = header::key_columns(spec, sibling);
        let in_same_folder = first.is_some_and(|first| first.input_index == file.input_index);
        let folder = if in_same_folder { sibling } else { None };
        let mut sampler =
            Sampler { file, spec, key_columns: &key_columns, options, tab_quotes: None };
        let mut sample = shape::choose(&sampler, folder)?;
        let has_quotes =
            file.text.par_chunks(1 << 20).any(|chunk| memchr::memchr(b'"', chunk).is_some());
        let mut unclear_quotes = BTreeMap::new();
        if let Quotes::BetweenTabs { width, only_where_needed: false } = sample.quotes
            && has_quotes
            && !options.quotes
        {
            match tab_quotes::judge(file, width, sample.has_comments) {
                Verdict::Settled(quotes) if quotes == sample.quotes => {}
                Verdict::Settled(quotes) => {
                    sampler.tab_quotes = Some(quotes);
                    sample = shape::choose(&sampler, folder)?;
                }
                Verdict::Unclear(columns) => unclear_quotes = columns,
            }
        }
        let has_comments = sample.has_comments;
        if sample.rows.is_empty() {
            return Ok(Self { columns: 0..spec.usual_width, has_comments, ..Self::default() });
        }
        let found = header::find(file, &sample, spec, &key_columns, options, first)?;
        for (column, &offset) in &unclear_quotes {
            if spec.others || found.keys.contains(column) {
                bail!(doubt_about_quotes(file, offset));
            }
        }
        let first_full = || sample.rows.iter().position(|row| sample.is_full(row));
        let top = found.row.or_else(first_full).unwrap_or(0);
        let body = &sample.rows[found.row.map_or(0, |row| row + 1)..];
        let mut first_row = sample.rows[top].cells.clone();
        first_row.resize(sample.columns.end, String::new());
        let key = found.keys[0];
        let column = || body.iter().map(|row| row.cell(key));
        let cells = body.iter().flat_map(|row| &row.cells).map(String::as_str);
        let commas = || match &options.decimal {
            Some(mark) => Commas::stated(mark),
            None => Commas::of(sample.separator, column()).or_as_in(column(), cells),
        };
        let quotes = if has_quotes { sample.quotes } else { Quotes::Text };
        let may_be_short = sample.separator.is_mark()
            && (found.row.is_some() || sample.separator == Separator::TAB)
            && !sample.is_lined_up_with_tabs();
        let mut layout = Self {
            separator: sample.separator,
            columns: sample.columns.clone(),
            order: found
                .keys
                .iter()
                .copied()
                .chain(sample.columns.clone().filter(|c| !found.keys.contains(c)))
                .collect(),
            keys: found.keys.len(),
            numbers: spec.numbers.then(commas),
            takes_any_width: file.has_known_columns() && !spec.asked.is_empty() && !spec.others,
            short_rows_from: may_be_short.then_some(sample.rows[top].bytes.start),
            has_comments,
            tolerated_width: if spec.others { None } else { sample.cells_in_each_row() },
            quotes,
            header: found.row.map(|row| Header::new(file, &sample, row, found.guessed)),
            first_key_is_data: header::is_like_keys_below(&sample, top, key),
            first_row: first_row.into(),
            long_rows: quotes.long_rows(sample.separator, file, has_comments),
        };
        // Many wide files would each keep a row that only the first is asked for.
        if let Some(sibling) = sibling
            && sibling.columns == layout.columns
            && (layout.header.is_none() || layout.first_row == sibling.first_row)
        {
            layout.first_row = Arc::clone(&sibling.first_row);
        }
        if spec.others
            && let Some(first) = first
            && let Some(sibling) = sibling
        {
            layout.order = layout.aligned_with(sibling).ok_or_else(|| {
                anyhow::anyhow!(
                    "{} and {} are one table, but their columns differ. Give them the same columns",
                    first.name,
                    file.name
                )
            })?;
        }
        Ok(layout)
    }

    /// This file's columns in the order of the table's first file.
    fn aligned_with(&self, first: &Self) -> Option<Vec<usize>> {
        if self.order.len() != first.order.len() {
            return None;
        }
        let can_align_by_name = self.header.is_some() && self.order.len() > 2;
        let names = match first.names() {
            Some(names) if can_align_by_name => names,
            _ => return Some(self.order.clone()),
        };
        // Columns of one name are taken from left to right.
        let mut columns: HashMap<String, Vec<usize>> = HashMap::new();
        for &column in self.order.iter().rev() {
            columns.entry(header::plain(&self.first_row[column])).or_default().push(column);
        }
        names.iter().map(|name| columns.get_mut(&header::plain(name))?.pop()).collect()
    }

    /// How many of a row's first cells are its key.
    pub fn key_count(&self) -> usize {
        self.keys
    }

    /// For messages: `column 2`, or `columns 2,3`.
    fn describe_keys(&self) -> String {
        let first = self.separator.first_numbered(&self.columns);
        let numbers: Vec<String> =
            self.order[..self.keys].iter().map(|key| (1 + key - first).to_string()).collect();
        format!("{} {}", if self.keys > 1 { "columns" } else { "column" }, numbers.join(","))
    }

    /// The column names, key columns first.
    pub fn names(&self) -> Option<Vec<&str>> {
        self.header.as_ref().map(|_| self.first_row())
    }

    /// The header or the first record, key columns first. Empty for an empty file.
    pub fn first_row(&self) -> Vec<&str> {
        self.order.iter().map(|&column| self.first_row[column].as_str()).collect()
    }

    /// The cells as [`Row::cell`] numbers them, from left to right in the file.
    pub fn in_file_order(&self) -> impl Iterator<Item = usize> {
        let mut cells: Vec<usize> = (0..self.order.len()).collect();
        cells.sort_by_key(|&cell| self.order[cell]);
        cells.dedup_by_key(|cell| self.order[*cell]);
        cells.into_iter()
    }

    /// What was skipped or guessed, which the user should hear of.
    pub fn notice(&self) -> Option<String> {
        let comments =
            self.has_comments.then(|| "lines that start with # were taken as comments".to_string());
        [comments, self.header_notice()]
            .into_iter()
            .flatten()
            .reduce(|first, second| format!("{first}; {second}"))
    }

    fn header_notice(&self) -> Option<String> {
        let header = self.header.as_ref().filter(|header| header.guessed || header.titled)?;
        let title = if header.titled { ", and the rows above it skipped as a title" } else { "" };
        let advice = if header.guessed { ". Pass --no-header if it is data" } else { "" };
        let names = list(&self.first_row[self.columns.clone()]);
        Some(format!("line {} was taken as the header ({names}){title}{advice}", header.line))
    }

    pub fn describe(&self) -> String {
        let header = self.header.as_ref().map_or("no header".into(), |header| {
            let guessed = if header.guessed { " (guessed)" } else { "" };
            let title = if header.titled { " below a title" } else { "" };
            format!("header on line {}{guessed}{title}", header.line)
        });
        let comments = if self.has_comments { ", # comments" } else { "" };
        format!("{}, {header}{comments}", self.separator.describe(self.columns.len()))
    }

    fn width_problem(&self, cells: usize) -> String {
        format!(
            "has {}, but the table has {}",
            count(cells, "cell"),
            self.separator.describe(self.columns.len())
        )
    }
}

fn doubt_about_quotes(file: &File, offset: usize) -> String {
    let row = clip(&preview(file.record_at(offset).text), 60);
    format!(
        "{}: the quotes in {row} could be quoting or part of the text. Pass --quotes to take them off, or --no-quotes to keep them",
        file.location(offset)
    )
}

impl Header {
    fn new(file: &File, sample: &Sample, row: usize, guessed: bool) -> Self {
        let start = sample.rows[row].bytes.start;
        let last =
            sample.rows.get(row + 1).filter(|next| next.is_rule()).unwrap_or(&sample.rows[row]);
        Self { bytes: start..last.bytes.end, line: file.line_at(start), guessed, titled: row > 0 }
    }
}

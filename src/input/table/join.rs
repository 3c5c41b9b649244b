//! The two tables of a join, and the doubts that only show when they stand side by side.

use std::collections::HashSet;

use anyhow::{Result, bail};

use super::header::{is_number, plain, same_name};
use super::sample::ROWS;
use super::{
    ChooseColumns, Reading, Row, RowReader, Separator, TableLayout, first_file, join_columns,
    lay_out,
};
use crate::input::{File, Input, Numeral, ReadOptions};
use crate::text::{lossy, quoted};

pub struct Table {
    pub name: String,
    pub width: usize,
    /// How many columns the key has.
    pub keys: usize,
    /// For messages: `column 2 of orders`.
    pub key_columns: String,
    /// The column names, the key's first.
    pub names: Option<Vec<String>>,
}

/// Settles the layouts of the two inputs. An outer join keeps rows that have no partner.
pub fn lay_out_join(
    input: &mut Input,
    on: Option<&str>,
    is_outer: bool,
    options: &ReadOptions,
) -> Result<[Table; 2]> {
    let lefts = input.files.partition_point(|file| file.input_index == 0);
    let (left, right) = input.files.split_at_mut(lefts);
    let [left_columns, right_columns] = match on {
        Some(on) => join_columns::parse(on, left, right, options)?,
        None => Default::default(),
    };
    let keys = left_columns.len().max(1);
    // Unless told otherwise, the left's last column meets the right's first.
    lay_out(left, &join_columns::spec(left_columns, &[1]), options)?;
    lay_out(right, &join_columns::spec(right_columns, &[0]), options)?;
    if on.is_none() {
        check_way_round(left, right)?;
    }
    if is_outer && !options.no_header {
        check_headers_are_not_kept(left, right)?;
    }
    let [left, right] = [&*left, &*right].map(|files| {
        let layout = first_file(files).map(|(_, layout)| layout);
        let name = files.first().and_then(|file| file.short_name().split('.').next()).unwrap_or("");
        (name, layout)
    });
    if !options.no_header
        && let ((_, Some(left)), (_, Some(right))) = (left, right)
    {
        check_first_rows(left, right, on.is_some(), options)?;
    }
    Ok([left, right].map(|(name, layout)| Table {
        name: name.into(),
        keys,
        key_columns: format!(
            "{} of {name}",
            layout.map_or("column 1".into(), TableLayout::describe_keys)
        ),
        width: layout.map_or(keys + 1, |layout| layout.order.len()),
        names: layout
            .and_then(TableLayout::names)
            .map(|names| names.into_iter().map(String::from).collect()),
    }))
}

/// Two first rows that share a word are probably headers that share a column.
fn check_first_rows(
    left: &TableLayout,
    right: &TableLayout,
    chosen: bool,
    options: &ReadOptions,
) -> Result<()> {
    let lefts = left.first_row();
    let rights = right.first_row();
    let shares = |a: &str, b: &str| {
        !a.is_empty() && same_name(a, b) && Numeral::parse(a.as_bytes()).is_none()
    };
    let keys_agree = (0..left.keys).all(|key| shares(lefts[key], rights[key]));
    let right_names: HashSet<String> = rights.iter().map(|cell| plain(cell)).collect();
    let is_shared =
        |cell: &str| !cell.is_empty() && !is_number(cell) && right_names.contains(&plain(cell));
    let could_be_header =
        |layout: &TableLayout| layout.header.is_none() && !layout.first_key_is_data;
    let shared = if chosen {
        let could_be_headers = keys_agree && could_be_header(left) && could_be_header(right);
        could_be_headers.then(|| lefts[..left.keys].join(","))
    } else if options.header && keys_agree {
        None
    } else {
        lefts.iter().find(|cell| is_shared(cell)).map(|cell| cell.to_string())
    };
    if let Some(shared) = &shared {
        let name = shlex::try_quote(shared).unwrap_or_default();
        bail!(ChooseColumns(format!(
            "both tables have {} in their first row. If that names the column to join on, pass --on {name}. If the rows are data, pass --no-header",
            quoted(shared)
        )));
    }
    Ok(())
}

/// Headers over text look like any row. An inner join drops them, since they match nothing, but an
/// outer join would keep them as data.
fn check_headers_are_not_kept(left: &[File], right: &[File]) -> Result<()> {
    let (Some((left_file, left_layout)), Some((right_file, right_layout))) =
        (first_file(left), first_file(right))
    else {
        return Ok(());
    };
    let could_be_header = |layout: &TableLayout| {
        let has_digit =
            layout.first_row.iter().any(|cell| cell.contains(|c: char| c.is_ascii_digit()));
        layout.header.is_none()
            && !layout.first_key_is_data
            && !has_digit
            && !layout.first_row()[0].is_empty()
    };
    if could_be_header(left_layout)
        && could_be_header(right_layout)
        && !has_key(right, &left_layout.first_row()[..left_layout.keys])
        && !has_key(left, &right_layout.first_row()[..right_layout.keys])
    {
        bail!(
            "the first rows of {} and {} have no digit and no partner, so they may be headers, which an outer join would keep as data. Pass --header if they are, or --no-header if they are data",
            left_file.name,
            right_file.name
        );
    }
    Ok(())
}

fn has_key(files: &[File], key: &[&str]) -> bool {
    let is_key_of =
        |row: &Row| key.iter().enumerate().all(|(n, cell)| *row.cell(n) == *cell.as_bytes());
    files.iter().any(|file| {
        let mut reader = RowReader::new(file);
        let mut records = file.records(&(0..file.text.len()));
        records.any(|record| matches!(reader.read(record), Reading::Row(row) if is_key_of(&row)))
    })
}

/// In tables typed with blanks, the key is one word at the end where the job expects it. Named the
/// wrong way round, the tables would be matched on a word cut from a longer name.
fn check_way_round(left: &[File], right: &[File]) -> Result<()> {
    let (Some((left, left_layout)), Some((right, right_layout))) =
        (first_file(left), first_file(right))
    else {
        return Ok(());
    };
    if left_layout.separator != Separator::LastWord
        || right_layout.separator != Separator::FirstWord
    {
        return Ok(());
    }
    let lefts = EndWords::of(left);
    let rights = EndWords::of(right);
    let as_named = matches(&lefts.last, &rights.first);
    let swapped = matches(&rights.last, &lefts.first);
    let has_numbers = |words: &[&String]| words.iter().any(|word| is_number(word));
    let fits_better = has_numbers(&swapped) || swapped.len() > as_named.len();
    if (lefts.has_long_names || rights.has_long_names) && fits_better && !has_numbers(&as_named) {
        bail!(ChooseColumns(format!(
            "the last word of {0} would be matched with the first word of {1}, but they fit better the other way round. Name {1} before {0}, or choose the columns with --on LEFT=RIGHT",
            left.name, right.name
        )));
    }
    Ok(())
}

/// The words at either end of a file's first records.
#[derive(Default)]
struct EndWords {
    first: Vec<String>,
    last: Vec<String>,
    /// Whether a record has more than two words.
    has_long_names: bool,
}

impl EndWords {
    fn of(file: &File) -> Self {
        let mut ends = Self::default();
        let mut reader = RowReader::new(file);
        for record in file.records(&(0..file.text.len())).take(ROWS) {
            if let Reading::Row(_) = reader.read(record) {
                let line = lossy(record.text);
                ends.first.extend(line.split_whitespace().next().map(String::from));
                ends.last.extend(line.split_whitespace().next_back().map(String::from));
                ends.has_long_names |= line.split_whitespace().nth(2).is_some();
            }
        }
        ends
    }
}

fn matches<'a>(words: &'a [String], others: &[String]) -> Vec<&'a String> {
    words.iter().filter(|word| others.contains(word)).collect()
}

//! Which row is the header, and which columns hold the keys. No row is lost to a guess.

use anyhow::{Result, bail};

use super::sample::{Sample, SampleRow};
use super::{ChooseColumns, Column, Separator, TableLayout, TableSpec};
use crate::input::{File, Numeral, ReadOptions, RowFormat, Written};
use crate::text::{clip, count, preview, quoted};

/// A title is a few lines long. Further down, a row of words is more likely a bad record.
pub const HEADER_ROWS: usize = 10;

// The share of a column that has to be numbers, for a word above it to count as its name.

/// A join's keys may be words, so only a column without any proves a header.
pub const ALL: f64 = 1.0;
/// With a few words among the keys, the top one may be either. The user is asked.
const NEARLY_ALL: f64 = 0.8;
/// For `sort` a word is no record in any case, so the guess can lose no row. The column only has to
/// be one of numbers, gaps such as `n/a` included, and not a wrongly chosen one of text.
const SOME: f64 = 0.3;

/// A message lists no more columns than fit on a few lines.
const LISTED_COLUMNS: usize = 40;

pub struct HeaderAndKeys {
    pub row: Option<usize>,
    pub guessed: bool,
    pub keys: Vec<usize>,
}

/// The key columns to look for: those of the table's first file, the user's, or the job's own.
pub fn key_columns(spec: &TableSpec, sibling: Option<&TableLayout>) -> Vec<Column> {
    let named = |names: &[&str]| names.iter().map(|name| Column::Named(name.to_string())).collect();
    match sibling.and_then(|layout| Some((layout.names()?, layout.keys))) {
        Some((names, keys)) if spec.usual_names.is_empty() => named(&names[..keys]),
        _ if spec.asked.is_empty() => named(spec.usual_names),
        _ => spec.asked.clone(),
    }
}

/// Letter case and the spelling of word breaks do not matter: `Customer ID` is `customer_id`.
pub fn same_name(a: &str, b: &str) -> bool {
    plain(a) == plain(b)
}

pub fn plain(name: &str) -> String {
    name.trim_start_matches('#').to_lowercase().replace([' ', '_', '-', '\n', '\r'], "")
}

/// Where `row` holds the sought names, if it holds them all.
pub fn named_columns(
    row: &SampleRow,
    key_columns: &[Column],
    spec: &TableSpec,
) -> Option<Vec<usize>> {
    let endings: &[&str] = if spec.asked.is_empty() { &["s", "ren", "name", "id"] } else { &[] };
    let find = |column: &Column| match column {
        Column::At(at) => Some(*at),
        Column::Named(name) => {
            let position = |test: &dyn Fn(&String) -> bool| row.cells.iter().position(test);
            position(&|cell| cell == name)
                .or_else(|| position(&|cell| same_name(cell, name)))
                .or_else(|| {
                    position(&|cell| {
                        endings.iter().any(|end| same_name(cell, &format!("{name}{end}")))
                    })
                })
        }
    };
    let has_names = key_columns.iter().any(|column| matches!(column, Column::Named(_)));
    if has_names { key_columns.iter().map(find).collect() } else { None }
}

pub fn row_with_names(sample: &Sample, key_columns: &[Column], spec: &TableSpec) -> Option<usize> {
    let holds_names =
        |row: &SampleRow| sample.is_full(row) && named_columns(row, key_columns, spec).is_some();
    sample.rows.iter().take(HEADER_ROWS).position(holds_names)
}

/// Whether a cell could be a column's name. What programs write for a missing number is none.
pub fn is_word(cell: &str) -> bool {
    let is_missing =
        ["", "nan", "na", "n/a", "#n/a", "null", "none", "inf", "-inf", "infinity", "-", "?"]
            .iter()
            .any(|missing| cell.eq_ignore_ascii_case(missing));
    !is_missing && !cell.contains(|c: char| c.is_ascii_digit())
}

pub fn is_number(cell: &str) -> bool {
    Numeral::parse(cell.replace(',', "").as_bytes()).is_some()
}

/// Whether a row's key cells have no digit, while at least `share` of a column below are numbers.
pub fn stands_above_numbers(sample: &Sample, row: usize, keys: &[usize], share: f64) -> bool {
    let Some(top) = sample.rows.get(row) else { return false };
    let over_numbers = |&key: &usize| {
        let below = sample.rows[row + 1..].iter().filter(|row| sample.is_full(row));
        let cells: Vec<&str> =
            below.map(|row| row.cell(key)).filter(|cell| !cell.is_empty()).collect();
        let numbers = cells.iter().filter(|cell| is_number(cell)).count();
        numbers > 0 && numbers as f64 >= share * cells.len() as f64
    };
    sample.is_full(top)
        && keys.iter().all(|&key| is_word(top.cell(key)))
        && keys.iter().any(over_numbers)
}

/// Whether a row has a word in `column`, above cells that all start with a digit, as dates do.
fn stands_above_digits(sample: &Sample, row: usize, column: usize) -> bool {
    let Some(top) = sample.rows.get(row) else { return false };
    let below = sample.rows[row + 1..].iter().map(|row| row.cell(column));
    let mut filled = below.filter(|cell| !cell.is_empty()).peekable();
    is_word(top.cell(column))
        && filled.peek().is_some()
        && filled.all(|cell| cell.starts_with(|c: char| c.is_ascii_digit()))
}

/// Whether a row's key comes again, or is one of several codes in capitals and of one length, such as
/// `NO` above `FR`. No column name would be.
pub fn is_like_keys_below(sample: &Sample, row: usize, key: usize) -> bool {
    let top = sample.rows[row].cell(key);
    let below: Vec<&str> = sample.rows[row + 1..].iter().map(|row| row.cell(key)).collect();
    let is_code =
        |cell: &str| cell.len() == top.len() && cell.bytes().all(|byte| byte.is_ascii_uppercase());
    below.contains(&top)
        || (!below.is_empty() && is_code(top) && below.iter().all(|cell| is_code(cell)))
}

pub fn find(
    file: &File,
    sample: &Sample,
    spec: &TableSpec,
    key_columns: &[Column],
    options: &ReadOptions,
    first: Option<&File>,
) -> Result<HeaderAndKeys> {
    let search = HeaderSearch { file, sample, spec };
    if let Some(written) = file.written
        && (written.header || file.has_known_columns())
    {
        return search.as_written(written, key_columns, first);
    }
    if !options.no_header
        && let Some(row) = row_with_names(sample, key_columns, spec)
    {
        let keys = named_columns(&sample.rows[row], key_columns, spec).unwrap_or_default();
        search.check_keys(&keys)?;
        search.check_names_are_unique(row, &keys)?;
        if options.header || search.first_record(&keys) >= row {
            return Ok(HeaderAndKeys { row: Some(row), guessed: false, keys });
        }
        // As data the row is harmless, unless it would have moved the keys.
        if search.keys_by_position(first).ok() != Some(keys) {
            return Err(search.doubt(row));
        }
    }
    let keys = match search.keys_by_position(first) {
        Ok(keys) => keys,
        Err(error) if options.no_header => return Err(error),
        Err(error) => return Err(search.header_of_other_width(key_columns).unwrap_or(error)),
    };
    search.check_keys(&keys)?;
    if spec.asked.is_empty() && !options.no_header {
        search.check_no_name_is_misplaced(&keys)?;
    }
    let row = if options.no_header {
        None
    } else if options.header {
        let first_full = || sample.rows.iter().position(|row| sample.is_full(row));
        search.guess(&keys).or_else(|| search.below_wordy_title(&keys)).or_else(first_full)
    } else if let Some(row) = search.guess(&keys) {
        Some(row)
    } else if let Some(row) = search.suspect(&keys) {
        return Err(search.doubt(row));
    } else {
        None
    };
    Ok(HeaderAndKeys { row, guessed: !options.header, keys })
}

struct HeaderSearch<'a> {
    file: &'a File,
    sample: &'a Sample,
    spec: &'a TableSpec,
}

impl HeaderSearch<'_> {
    /// An earlier round's header is the first row of all. A program's is known only by its names.
    fn as_written(
        &self,
        written: Written,
        key_columns: &[Column],
        first: Option<&File>,
    ) -> Result<HeaderAndKeys> {
        let mut named = None;
        if written.header || (first.is_none() && written.format == RowFormat::Tabs) {
            named = named_columns(&self.sample.rows[0], key_columns, self.spec);
        }
        let row = (written.header || named.is_some()).then_some(0);
        let keys = match named {
            Some(keys) => keys,
            None => self.keys_by_position(first)?,
        };
        self.check_keys(&keys)?;
        Ok(HeaderAndKeys { row, guessed: false, keys })
    }

    /// The first valid record. No header stands below it.
    fn first_record(&self, keys: &[usize]) -> usize {
        let valid = |row: &SampleRow| {
            self.sample.is_full(row) && (!self.spec.numbers || is_number(row.cell(keys[0])))
        };
        self.sample.rows.iter().position(valid).unwrap_or(self.sample.rows.len())
    }

    fn guess(&self, keys: &[usize]) -> Option<usize> {
        let first = self.first_record(keys);
        let rows = &self.sample.rows;
        let row = if !self.spec.numbers {
            first
        } else if self.sample.columns.len() == 1 {
            // In one column, a title is as full as a header, so the header is the last of them.
            first.checked_sub(1)?
        } else {
            // In several, it is the first full row. Those below it are bad records.
            rows[..first].iter().position(|row| {
                self.sample.is_full(row) && !row.cell(keys[0]).contains(char::is_numeric)
            })?
        };
        let share = if self.spec.numbers { SOME } else { ALL };
        let is_near_top = row < HEADER_ROWS.min(rows.len());
        let heads_keys = stands_above_numbers(self.sample, row, keys, share)
            || (self.spec.any_text && stands_above_digits(self.sample, row, keys[0]));
        (is_near_top && heads_keys).then_some(row)
    }

    /// A row that is probably a header, though the rules do not make it one.
    fn suspect(&self, keys: &[usize]) -> Option<usize> {
        let first = self.first_record(keys);
        if self.spec.any_text {
            let mut columns = self.sample.columns.clone();
            let heads_a_column =
                columns.any(|column| stands_above_digits(self.sample, first, column));
            let is_header_like = heads_a_column && is_word(self.sample.rows[first].cell(keys[0]));
            return is_header_like.then_some(first);
        }
        if !self.spec.others || self.spec.numbers {
            return None;
        }
        let mostly = first < self.sample.rows.len()
            && stands_above_numbers(self.sample, first, keys, NEARLY_ALL);
        self.below_wordy_title(keys).or(mostly.then_some(first))
    }

    /// Between blanks, any title of two words is a valid record too.
    fn below_wordy_title(&self, keys: &[usize]) -> Option<usize> {
        let rows = &self.sample.rows;
        let row = (1..HEADER_ROWS.min(rows.len()))
            .find(|&row| stands_above_numbers(self.sample, row, keys, ALL))?;
        let names_a_column = rows[row]
            .cells
            .iter()
            .any(|cell| ["id", "name"].iter().any(|end| plain(cell).ends_with(end)));
        let set_apart = rows[row].after_empty_row
            || !rows[..row].iter().any(|row| is_number(row.cell(keys[0])));
        (!self.sample.separator.is_mark() && (names_a_column || set_apart)).then_some(row)
    }

    /// The key columns of a file whose header does not name them.
    fn keys_by_position(&self, first: Option<&File>) -> Result<Vec<usize>> {
        let spec = self.spec;
        let columns = &self.sample.columns;
        let sibling = first.and_then(|first| Some((first, first.layout.as_deref()?)));
        let inherited = sibling
            .filter(|(_, layout)| layout.columns == *columns)
            .map(|(first, layout)| (first, layout.order[..layout.keys].to_vec()));
        // In a job's output folder, only the first part has the header.
        if let Some((_, keys)) =
            inherited.as_ref().filter(|(first, _)| first.input_index == self.file.input_index)
        {
            let has_other_header = columns.len() > spec.usual_width
                && matches!(spec.asked[..], [Column::Named(_), ..])
                && (spec.asked.len() == 1 || spec.others)
                && self.guess(keys).is_some();
            if !has_other_header || self.file.has_known_columns() {
                return Ok(keys.clone());
            }
        }
        if spec.asked.is_empty() {
            if columns.len() > spec.usual_width {
                return Err(
                    self.choose(&format!("has {}", self.sample.separator.describe(columns.len())))
                );
            }
            return Ok(spec.usual_keys.iter().map(|key| columns.start + key).collect());
        }
        let position = |column: &Column| match column {
            Column::At(at) => Ok(self.sample.first_numbered().saturating_add(*at)),
            Column::Named(name) => {
                let missing = self.name_in_no_row().unwrap_or(name);
                Err(self.choose(&format!("has no header with a column {}", quoted(missing))))
            }
        };
        spec.asked.iter().map(position).collect()
    }

    /// Of several names that were asked for, the first that no row near the top has.
    fn name_in_no_row(&self) -> Option<&str> {
        for column in &self.spec.asked {
            if let Column::Named(name) = column
                && row_with_names(self.sample, std::slice::from_ref(column), self.spec).is_none()
            {
                return Some(name);
            }
        }
        None
    }

    /// The error for a row that holds the key columns' names, but is not as wide as the table.
    fn header_of_other_width(&self, key_columns: &[Column]) -> Option<anyhow::Error> {
        let sample = self.sample;
        // Between blanks, a title that mentions the names would hold them too.
        if !sample.separator.is_mark() {
            return None;
        }
        let mut top = sample.rows.iter().take(HEADER_ROWS);
        let header = top.find(|row| {
            !sample.fits(row) && named_columns(row, key_columns, self.spec).is_some()
        })?;
        Some(anyhow::anyhow!(
            "{}: the header has {}, but the rows have {}. Give every column a name, or put quotes around the cells that hold the separator",
            self.file.location(header.bytes.start),
            count(header.width(), "cell"),
            sample.columns.end
        ))
    }

    fn check_keys(&self, keys: &[usize]) -> Result<()> {
        match keys.iter().find(|key| !self.sample.columns.contains(key)) {
            Some(key) => Err(self.choose(&format!(
                "has no column {}",
                key.saturating_add(1) - self.sample.first_numbered()
            ))),
            None => Ok(()),
        }
    }

    /// `Father,Child` is no header that the job knows, but read by position it would run backwards.
    fn check_no_name_is_misplaced(&self, keys: &[usize]) -> Result<()> {
        let Some(top) = self.sample.rows.get(self.first_record(keys)) else { return Ok(()) };
        for (name, &key) in self.spec.usual_names.iter().zip(keys) {
            let found = named_columns(top, &[Column::Named(name.to_string())], self.spec);
            if found.is_some_and(|columns| columns != [key]) {
                bail!(
                    self.choose(&format!(
                        "has {name} in its first row, but not where it is expected"
                    ))
                );
            }
        }
        Ok(())
    }

    fn check_names_are_unique(&self, row: usize, keys: &[usize]) -> Result<()> {
        let names = &self.sample.rows[row].cells;
        let by_name = self.spec.asked.iter().all(|column| matches!(column, Column::Named(_)));
        for name in keys.iter().map(|&key| &names[key]) {
            if by_name && names.iter().filter(|other| *other == name).count() > 1 {
                bail!(self.choose(&format!("has more than one column {}", quoted(name))));
            }
        }
        Ok(())
    }

    fn choose(&self, problem: &str) -> anyhow::Error {
        let sample = self.sample;
        let row = sample.rows.iter().find(|row| sample.is_full(row)).unwrap_or(&sample.rows[0]);
        let cells = row.cells.iter().take(sample.columns.end).skip(sample.first_numbered());
        let listed: Vec<String> = (1..=LISTED_COLUMNS)
            .zip(cells)
            .map(|(n, cell)| format!("{n} {}", quoted(cell)))
            .collect();
        let commas = if self.spec.numbers
            && sample.separator == Separator::Byte(b',')
            && row.cells.iter().all(|cell| is_number(cell))
        {
            ". If the commas are part of the numbers, pass --decimal , or --decimal ."
        } else {
            ""
        };
        let name = &self.file.name;
        let option = self.spec.option;
        ChooseColumns(format!(
            "{name} {problem}. Choose with {option}, by name or number: {}{commas}",
            listed.join(", ")
        ))
        .into()
    }

    fn doubt(&self, row: usize) -> anyhow::Error {
        let bytes = self.sample.rows[row].bytes.clone();
        let location = self.file.location(bytes.start);
        let text = clip(&preview(&self.file.text[bytes]), 60);
        let reason = if row == 0 && self.spec.any_text {
            "as text it could be a record too"
        } else if row == 0 {
            "not every key below it is a number"
        } else {
            "the rows above it could be a title or records"
        };
        anyhow::anyhow!(
            "{location}: \"{text}\" looks like a header, but {reason}. Pass --header if it is one, or --no-header if it is data"
        )
    }
}

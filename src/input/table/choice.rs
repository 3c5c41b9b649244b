//! Which of tab, semicolon, pipe, comma and `::` separates a file's cells, if any does.

use anyhow::{Result, bail};
use memchr::memmem;

use super::cells::{DETECTED, Separator};
use super::header::{self, ALL, is_number};
use super::sample::{BYTES, Sample, Sampler};
use super::{Column, TableLayout, TableSpec};
use crate::input::Numeral;
use crate::limits;
use crate::text::thousands;

/// `folder` is the layout of the first file in this file's folder.
pub fn by_vote(sampler: &Sampler, folder: Option<&TableLayout>) -> Result<Option<Sample>> {
    let Sampler { file, spec, key_columns, options, .. } = *sampler;
    let start = &file.text[..file.text.len().min(BYTES)];
    // A lone column of numbers with a stated decimal mark has commas of its own.
    let commas_are_in_numbers = spec.numbers && spec.asked.is_empty() && options.decimal.is_some();
    let mut samples = Vec::new();
    let mut too_wide = None;
    for (separator, mark, _) in DETECTED {
        if memmem::find(start, mark.as_bytes()).is_none() || (mark == "," && commas_are_in_numbers)
        {
            continue;
        }
        let sample = sampler.sample(separator);
        too_wide = too_wide.or(sample.too_wide);
        if fits(&sample, spec, key_columns) {
            samples.push(sample);
        }
    }
    let has_names = |sample: &Sample| header::row_with_names(sample, key_columns, spec).is_some();
    if let Some(folder) = folder.filter(|folder| folder.separator != Separator::None)
        && !samples.iter().any(has_names)
    {
        let sample = sampler.sample(folder.separator);
        if sample.columns.end == folder.columns.end && sample.has_majority() {
            return Ok(Some(sample));
        }
    }
    prefer(&mut samples, has_names);
    prefer(&mut samples, Sample::votes);
    if samples.len() > 1 {
        settle_tie(&mut samples, spec);
    }
    if samples.len() > 1 {
        let readings: Vec<String> =
            samples.iter().map(|sample| sample.separator.describe(sample.columns.end)).collect();
        let names: Vec<&str> =
            samples.iter().filter_map(|sample| sample.separator.name()).collect();
        bail!(
            "{} could be {}. Pass --separator {}",
            file.name,
            readings.join(", or "),
            names.join(" or --separator ")
        );
    }
    if let Some(offset) = too_wide
        && samples.is_empty()
    {
        bail!(past_column_limit(&file.location(offset)));
    }
    Ok(samples.pop())
}

pub fn past_column_limit(location: &str) -> String {
    format!(
        "{location}: this row is past the limit of {} columns. Break it into lines",
        thousands(limits::COLUMNS)
    )
}

fn fits(sample: &Sample, spec: &TableSpec, key_columns: &[Column]) -> bool {
    let is_indent = sample.separator == Separator::TAB
        && sample.margin() > 0
        && sample.margin() + 1 == sample.columns.end;
    let starts_with_names = sample.rows.first().is_some_and(|row| {
        !spec.asked.is_empty()
            && row.width() > 1
            && header::named_columns(row, key_columns, spec).is_some()
    });
    !is_indent
        && (sample.has_majority()
            || starts_with_names
            || is_short_below_title(sample, spec, key_columns))
}

/// A title of several lines can outvote a short table, so a header also counts as proof.
fn is_short_below_title(sample: &Sample, spec: &TableSpec, key_columns: &[Column]) -> bool {
    let title = sample.rows.iter().take_while(|row| row.cells.len() == 1).count();
    let all_agree = sample.votes() > 1 && title + sample.votes() == sample.rows.len();
    let usual =
        spec.asked.is_empty() && header::stands_above_numbers(sample, title, spec.usual_keys, ALL);
    all_agree && (usual || header::row_with_names(sample, key_columns, spec) == Some(title))
}

/// Drops the readings that the file itself, or what was asked of it, speaks against.
fn settle_tie(samples: &mut Vec<Sample>, spec: &TableSpec) {
    let numbered = || spec.asked.iter().filter_map(Column::number);
    // A separator inside quotes cuts them in half.
    prefer(samples, |sample| {
        std::cmp::Reverse(sample.cells().filter(|cell| cell.matches('"').count() % 2 == 1).count())
    });
    // One that only ends each line separates nothing.
    prefer(samples, |sample| sample.columns.end > 1);
    // Nobody types a tab into a cell, or starts every row with a pipe.
    prefer(samples, |sample| sample.separator == Separator::TAB);
    prefer(samples, |sample| sample.separator == Separator::Byte(b'|') && sample.margin() > 0);
    // Numbered rows with several `::` are no names from a program, and no network addresses.
    prefer(samples, |sample| {
        let is_numbered =
            sample.rows.iter().all(|row| Numeral::parse(row.cell(0).as_bytes()).is_some());
        sample.separator == Separator::Colons && sample.columns.end > 2 && is_numbered
    });
    prefer(samples, |sample| numbered().all(|column| column < sample.columns.end));
    if spec.numbers {
        prefer(samples, |sample| {
            numbered().all(|column| sample.rows.iter().any(|row| is_number(row.cell(column))))
        });
    }
    // Spreadsheets write semicolons where numbers have decimal commas.
    prefer(samples, |sample| {
        let mut with_comma = sample.cells().filter(|cell| cell.contains(',')).peekable();
        sample.separator == Separator::Byte(b';')
            && with_comma.peek().is_some()
            && with_comma.all(|cell| cell.matches(',').count() == 1 && is_number(cell))
    });
}

/// Keeps the samples with the best score.
fn prefer<T: Ord>(samples: &mut Vec<Sample>, score: impl Fn(&Sample) -> T) {
    if let Some(best) = samples.iter().map(&score).max() {
        samples.retain(|sample| score(sample) == best);
    }
}

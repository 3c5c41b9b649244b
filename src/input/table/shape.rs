//! Which separator a table uses, and how many columns it has.

use anyhow::{Result, bail};

use super::cells::Separator;
use super::choice::{by_vote, past_column_limit};
use super::header::{self, ALL, HEADER_ROWS};
use super::sample::{Sample, Sampler};
use super::{Column, TableLayout};

/// `folder` is the layout of the first file in this file's folder.
pub fn choose(sampler: &Sampler, folder: Option<&TableLayout>) -> Result<Sample> {
    let Sampler { file, spec, options, .. } = *sampler;
    if file.has_known_columns() {
        let mut sample = sampler.sample(Separator::TAB);
        sample.columns.end =
            sample.rows.iter().map(|row| row.cells.len()).fold(spec.least_width(), usize::max);
        return Ok(sample);
    }
    let separated = match options.separator.as_deref().and_then(Separator::by_name) {
        Some(Separator::Blanks) => None,
        Some(stated) => Some(sampler.sample(stated)),
        None => by_vote(sampler, folder)?,
    };
    let Some(mut sample) = separated else { return separated_by_blanks(sampler) };
    sample.columns.end = sample.columns.end.max(spec.least_width());
    // Column numbers count what the user sees in a spreadsheet, so an empty column may be asked for.
    let numbered = spec.asked.iter().filter_map(Column::number);
    let may_be_framed = sample.separator == Separator::Byte(b'|');
    let first_asked = if may_be_framed { usize::MAX } else { numbered.min().unwrap_or(usize::MAX) };
    sample.columns.start =
        sample.margin().min(first_asked).min(sample.columns.end - spec.least_width());
    Ok(sample)
}

fn separated_by_blanks(sampler: &Sampler) -> Result<Sample> {
    let Sampler { file, spec, key_columns, .. } = *sampler;
    if spec.any_text {
        // `Ada Lovelace` is one name, unless a column is asked for that the whole line is not.
        let lines = sampler.sample(Separator::None);
        if spec.asked.is_empty() || header::row_with_names(&lines, key_columns, spec).is_some() {
            return Ok(lines);
        }
    }
    let mut words = sampler.sample(Separator::Blanks);
    let gaps = sampler.sample(Separator::Gaps);
    if gaps.columns.len() > 1 + usize::from(spec.has_key_and_rest()) && gaps.votes() > words.votes()
    {
        return Ok(gaps);
    }
    let mut top = words.rows.iter().take(HEADER_ROWS);
    let named =
        top.find_map(|row| Some((row.width(), header::named_columns(row, key_columns, spec)?)));
    if !spec.numbers
        && let Some((width, _)) = &named
    {
        words.columns.end = *width;
    }
    if spec.has_key_and_rest() {
        // In two columns, the one that is not the key may hold several words.
        let uniform = words.votes() == words.rows.len();
        let has_header = || {
            words
                .columns
                .clone()
                .any(|column| header::stands_above_numbers(&words, 0, &[column], ALL))
        };
        let key = match (named, spec.asked.first()) {
            (Some((2, columns)), _) => Some(columns[0]),
            (None, Some(&Column::At(key))) if key < 2 && !uniform => Some(key),
            (None, None) if !(uniform && words.columns.len() > 2 && has_header()) => {
                Some(spec.usual_keys[0])
            }
            _ => None,
        };
        if let Some(key) = key {
            let separator = if key == 0 { Separator::FirstWord } else { Separator::LastWord };
            let mut sample = sampler.sample(separator);
            sample.columns = 0..2;
            return Ok(sample);
        }
    }
    if let Some(offset) = words.too_wide
        && words.columns.len() == 1
    {
        bail!(past_column_limit(&file.location(offset)));
    }
    let usual = words.rows.iter().filter(|row| row.width() == spec.usual_width).count();
    if words.columns.end < spec.least_width() || (spec.asked.is_empty() && usual >= words.votes()) {
        words.columns.end = spec.least_width();
    }
    Ok(if words.columns.len() == 1 { sampler.sample(Separator::None) } else { words })
}

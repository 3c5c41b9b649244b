//! Which separator a table uses, and how many columns it has.

use anyhow::{Result, bail};

use super::cells::Separator;
use super::choice::{by_vote, past_column_limit};
use super::header::{self, ALL, HEADER_ROWS};
use super::sample::{Sample, Sampler};
use super::{Column, Layout};

/// `folder` is the layout of the first file in this file's folder.
pub fn choose(sampler: &Sampler, folder: Option<&Layout>) -> Result<Sample> {
    let Sampler { file, want, options, .. } = *sampler;
    if file.has_known_columns() {
        let mut sample = sampler.sample(Separator::TAB);
        sample.columns.end =
            sample.rows.iter().map(|row| row.cells.len()).fold(want.least_width(), usize::max);
        return Ok(sample);
    }
    let separated = match options.separator.as_deref().and_then(Separator::by_name) {
        Some(Separator::Blanks) => None,
        Some(stated) => Some(sampler.sample(stated)),
        None => by_vote(sampler, folder)?,
    };
    let Some(mut sample) = separated else { return typed_with_blanks(sampler) };
    sample.columns.end = sample.columns.end.max(want.least_width());
    // Column numbers count what the user sees in a spreadsheet, so an empty column may be asked for.
    let numbered = want.asked.iter().filter_map(Column::number);
    let first_asked =
        numbered.filter(|_| sample.separator != Separator::Byte(b'|')).min().unwrap_or(usize::MAX);
    sample.columns.start =
        sample.margin().min(first_asked).min(sample.columns.end - want.least_width());
    Ok(sample)
}

fn typed_with_blanks(sampler: &Sampler) -> Result<Sample> {
    let Sampler { file, want, sought, .. } = *sampler;
    let mut words = sampler.sample(Separator::Blanks);
    let gaps = sampler.sample(Separator::Gaps);
    if gaps.columns.len() > 1 + usize::from(want.others) && gaps.votes() > words.votes() {
        return Ok(gaps);
    }
    let mut top = words.rows.iter().take(HEADER_ROWS);
    let named = top.find_map(|row| Some((row.width(), header::named_columns(row, sought, want)?)));
    if let Some((width, _)) = named.as_ref().filter(|_| !want.numbers) {
        words.columns.end = *width;
    }
    if want.others {
        // In two columns, the one that is not the key may hold several words.
        let uniform = words.votes() == words.rows.len();
        let has_header = || {
            words
                .columns
                .clone()
                .any(|column| header::stands_above_numbers(&words, 0, &[column], ALL))
        };
        let key = match (named, want.asked.first()) {
            (Some((2, columns)), _) => Some(columns[0]),
            (None, Some(&Column::At(key))) if key < 2 && !uniform => Some(key),
            (None, None) if !(uniform && words.columns.len() > 2 && has_header()) => {
                Some(want.usual_keys[0])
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
    let usual = words.rows.iter().filter(|row| row.width() == want.usual_width).count();
    if words.columns.end < want.least_width() || (want.asked.is_empty() && usual >= words.votes()) {
        words.columns.end = want.least_width();
    }
    Ok(if words.columns.len() == 1 { sampler.sample(Separator::None) } else { words })
}

//! Which separator a table uses, and how many columns it has.

use super::cells::{NAMED, Separator};
use super::header::{self, HEADER_ROWS};
use super::sample::{Sample, SampleRow};
use super::{Column, Want};
use crate::input::{File, ReadOptions};

pub fn choose(file: &File, want: &Want, sought: &[Column], options: &ReadOptions) -> Sample {
    let separated = match options.separator.as_deref().and_then(Separator::by_name) {
        _ if file.written.is_some_and(|written| written.format != crate::input::RowFormat::Lines) => {
            Some(Sample::new(file, Separator::Byte(b'\t')))
        }
        Some(Separator::Blanks) => None,
        Some(stated) => Some(Sample::new(file, stated)),
        None => by_vote(file, want, sought),
    };
    let Some(mut sample) = separated else { return typed_with_blanks(file, want, sought) };
    sample.columns.end = sample.columns.end.max(want.least_width()).max(named_width(&sample, want, sought));
    // Column numbers count what the user sees in a spreadsheet, so an empty column may be asked for.
    let numbered = want.asked.iter().filter_map(|column| if let Column::At(at) = column { Some(*at) } else { None });
    let first_asked = numbered.filter(|_| sample.separator != Separator::Byte(b'|')).min().unwrap_or(usize::MAX);
    sample.columns.start = sample.margin().min(first_asked).min(sample.columns.end - want.least_width());
    sample
}

/// The width of a first row that holds the names asked for. It is the header even if rows fall short of it.
fn named_width(sample: &Sample, want: &Want, sought: &[Column]) -> usize {
    let is_header = |row: &&SampleRow| !want.asked.is_empty() && header::named_columns(row, sought, want).is_some();
    sample.rows.first().filter(is_header).map_or(0, SampleRow::width)
}

fn by_vote(file: &File, want: &Want, sought: &[Column]) -> Option<Sample> {
    let start = &file.text[..file.text.len().min(1 << 20)];
    let present = NAMED.iter().filter(|(byte, _)| memchr::memchr(*byte, start).is_some());
    let samples = present.map(|&(byte, _)| Sample::new(file, Separator::Byte(byte)));
    let is_indent = |sample: &Sample| {
        sample.separator == Separator::Byte(b'\t') && sample.margin() > 0 && sample.margin() + 1 == sample.columns.end
    };
    let wins = |sample: &Sample| {
        sample.votes() * 2 > sample.rows.len()
            || is_short_below_title(sample, want, sought)
            || named_width(sample, want, sought) > 1
    };
    samples.filter(|sample| !is_indent(sample) && wins(sample)).rev().max_by_key(Sample::votes)
}

/// A title of several lines can outvote a short table, so a header also counts as proof.
fn is_short_below_title(sample: &Sample, want: &Want, sought: &[Column]) -> bool {
    let title = sample.rows.iter().take_while(|row| row.cells.len() == 1).count();
    let all_agree = sample.votes() > 1 && title + sample.votes() == sample.rows.len();
    let usual = want.asked.is_empty() && header::stands_above_numbers(sample, title, want.usual_keys, 1.0);
    all_agree && (usual || header::row_with_names(sample, sought, want) == Some(title))
}

fn typed_with_blanks(file: &File, want: &Want, sought: &[Column]) -> Sample {
    let (mut words, gaps) = (Sample::new(file, Separator::Blanks), Sample::new(file, Separator::Gaps));
    if gaps.columns.len() > 1 + usize::from(want.others) && gaps.votes() > words.votes() {
        return gaps;
    }
    let mut top = words.rows.iter().take(HEADER_ROWS);
    let named = top.find_map(|row| Some((row.width(), header::named_columns(row, sought, want)?)));
    if let Some((width, _)) = named.as_ref().filter(|_| !want.numbers) {
        words.columns.end = *width;
    }
    if want.others {
        // In two columns, the one that is not the key may hold several words.
        let uniform = words.votes() == words.rows.len();
        let has_header = || words.columns.clone().any(|column| header::stands_above_numbers(&words, 0, &[column], 1.0));
        let key = match (named, want.asked.first()) {
            (Some((2, columns)), _) => Some(columns[0]),
            (None, Some(&Column::At(key))) if key < 2 && !uniform => Some(key),
            (None, None) if !(uniform && words.columns.len() > 2 && has_header()) => Some(want.usual_keys[0]),
            _ => None,
        };
        if let Some(key) = key {
            let separator = if key == 0 { Separator::FirstWord } else { Separator::LastWord };
            return Sample { columns: 0..2, ..Sample::new(file, separator) };
        }
    }
    let usual = words.rows.iter().filter(|row| row.width() == want.usual_width).count();
    if words.columns.end < want.least_width() || (want.asked.is_empty() && usual >= words.votes()) {
        words.columns.end = want.least_width();
    }
    if words.columns.len() == 1 { Sample::new(file, Separator::None) } else { words }
}

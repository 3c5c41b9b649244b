//! The keys in order with the boundaries between them. Few keys are written out, and many get a
//! histogram of their work.
//!
//! Neither is a number line, on which one large key would crowd all boundaries into a corner.

use std::ops::Range;

use super::spans::{Spans, column_block, padded, plain, span_width, styled};
use crate::engine::{Partitioner, ReducerId};
use crate::text::{clip, thousands, width};
use crate::trace::Trace;
use crate::tui::theme;

#[derive(Clone, Copy, PartialEq)]
pub enum Mark<'a> {
    Nothing,
    Key(&'a [u8]),
    Boundary(usize),
}

/// No lines for a partitioner without boundaries. A histogram is `height` lines tall.
pub fn lines(
    trace: &Trace,
    partitioner: &Partitioner,
    mark: Mark,
    columns: usize,
    height: usize,
) -> Vec<Spans> {
    if !partitioner.strategy.has_boundaries() || trace.keys().is_empty() {
        return Vec::new();
    }
    if trace.keys().len() <= columns && partitioner.boundaries().len() * 5 <= columns {
        for most_keys in [usize::MAX, 6, 4, 2] {
            let lines = by_rank(trace, partitioner, mark, most_keys);
            if lines.iter().all(|line| span_width(line) <= columns) {
                return lines;
            }
        }
    }
    histogram(trace, partitioner, mark, columns.max(1), height.max(1))
}

/// Three lines: the boundaries' values, at most `most` keys of each range, and the reducers.
fn by_rank(trace: &Trace, partitioner: &Partitioner, mark: Mark, most: usize) -> Vec<Spans> {
    let boundaries = partitioner.boundaries();
    let mut labels = Spans::new();
    let mut keys = Spans::new();
    let mut names = Spans::new();
    for reducer in 0..=boundaries.len() {
        let range = trace.keys().ranks_of(partitioner, ReducerId(reducer));
        let style = theme::reducer(reducer);
        let start = span_width(&keys);
        let mut arrow = None;
        let mut skipping = false;
        for n in range.clone() {
            let key = trace.keys().key(n);
            let pairs = trace.keys().pairs(n);
            let is_marked = mark == Mark::Key(key);
            let is_shown = is_marked || (n - range.start).min(range.end - 1 - n) < most / 2;
            if is_marked {
                arrow = Some(span_width(&keys) + 1);
            }
            if is_shown {
                let text = clip(&trace.show_key(key), 12)
                    + &if pairs > 1 { format!("×{}", thousands(pairs)) } else { String::new() };
                keys.extend([
                    plain(" "),
                    styled(text, if is_marked { theme::STRONG.reversed() } else { theme::PLAIN }),
                ]);
            } else if !skipping {
                keys.push(plain(" …"));
            }
            skipping = !is_shown;
        }
        let name = format!("r{reducer}");
        let label = boundaries.get(reducer).map(|key| clip(&trace.show_key(key), 12));
        // The boundary's line stands under the middle of its value, clear of the value before.
        let clear = label.as_ref().map_or(0, |label| span_width(&labels) + 1 + width(label) / 2);
        let end = (span_width(&keys) + 1)
            .max(start + name.len() + 2 + 2 * usize::from(arrow.is_some()))
            .max(clear);
        let at =
            arrow.map_or((start + end - name.len()) / 2, |arrow| arrow.min(end - name.len() - 2));
        names = padded(names, at);
        names.push(styled(if arrow.is_some() { format!("▲ {name}") } else { name }, style.bold()));
        if let Some(label) = label {
            let (line, style) = if mark == Mark::Boundary(reducer) {
                ("┃", theme::STRONG.reversed())
            } else {
                ("│", theme::STRONG)
            };
            labels = [padded(labels, end - width(&label) / 2), vec![styled(label, style)]].concat();
            keys = padded(keys, end);
            keys.push(styled(line, theme::STRONG));
            names = padded(names, end);
            names.push(styled(line, theme::STRONG));
        }
    }
    vec![labels, keys, names]
}

/// One column of the histogram.
struct Column {
    /// The ranks of its keys.
    keys: Range<usize>,
    /// The boundary that stands here, before those keys.
    boundary: Option<usize>,
}

/// The bars, a ruler with a tick for each boundary, and the boundaries' values.
fn histogram(
    trace: &Trace,
    partitioner: &Partitioner,
    mark: Mark,
    width: usize,
    height: usize,
) -> Vec<Spans> {
    let keys = trace.keys();
    let columns = columns(trace, partitioner, width);
    let loads: Vec<_> = columns.iter().map(|column| keys.weigh(column.keys.clone())).collect();
    let most = loads.iter().map(|load| load.work.total() as u64).max().unwrap_or(0).max(1);
    let block = |column: usize, level: usize| {
        let Some(key) = trace.heaviest_key(&loads[column]) else { return plain(" ") };
        let block = column_block(loads[column].work.total() as u64, most, level, height);
        styled(block, theme::reducer(partitioner.reducer_of(key).0))
    };
    let bars = |level| (0..columns.len()).map(|column| block(column, level)).collect();
    let mut lines: Vec<Spans> = (0..height).rev().map(bars).collect();

    let column_of = |key: &[u8]| {
        let rank = keys.rank(key);
        columns.partition_point(|column| column.keys.end <= rank).min(columns.len() - 1)
    };
    let marked = match mark {
        Mark::Nothing => None,
        Mark::Key(key) => Some(column_of(key)),
        Mark::Boundary(n) => columns
            .iter()
            .position(|column| column.boundary == Some(n))
            .or(Some(column_of(&partitioner.boundaries()[n]))),
    };
    let tick = |(n, column): (usize, &Column)| match column.boundary {
        _ if marked == Some(n) => '▲',
        Some(_) => '┬',
        None => '─',
    };
    lines.push(vec![plain(columns.iter().enumerate().map(tick).collect::<String>())]);

    let label = |column: usize, boundary: usize| Label {
        column,
        text: clip(&trace.show_key(&partitioner.boundaries()[boundary]), LONGEST_LABEL),
        is_picked: mark == Mark::Boundary(boundary),
    };
    let ticks = columns.iter().enumerate().filter_map(|(n, column)| Some((n, column.boundary?)));
    let mut labels: Vec<Label> = ticks.map(|(column, boundary)| label(column, boundary)).collect();
    if let (Mark::Boundary(boundary), Some(column)) = (mark, marked) {
        labels.retain(|label| !label.is_picked);
        labels.insert(0, label(column, boundary));
    }
    lines.extend(label_lines(labels, width));
    lines
}

/// Shares the columns out by the number of keys, but gives each range room for its label.
fn columns(trace: &Trace, partitioner: &Partitioner, width: usize) -> Vec<Column> {
    let keys = trace.keys();
    let boundaries = partitioner.boundaries();
    let count = boundaries.len() + 1;
    if count * 2 > width {
        return columns_of_many_ranges(trace, partitioner, width);
    }
    let widest_label = boundaries.iter().map(|key| self::width(&trace.show_key(key))).max();
    let least = (widest_label.unwrap_or(0).min(LONGEST_LABEL) + 2).min(width / count);
    let spare = width - least * count;
    let mut columns = Vec::new();
    for reducer in 0..count {
        let ranks = keys.ranks_of(partitioner, ReducerId(reducer));
        let own = least + spare * ranks.end / keys.len() - spare * ranks.start / keys.len();
        // The first column is left to the boundary's tick, so that two ranges never touch.
        let has_tick = reducer > 0;
        if has_tick {
            columns.push(Column { keys: ranks.start..ranks.start, boundary: Some(reducer - 1) });
        }
        let bars = own - usize::from(has_tick);
        let edge = |n: usize| ranks.start + (2 * n * ranks.len() + bars) / (2 * bars);
        columns.extend((0..bars).map(|n| Column { keys: edge(n)..edge(n + 1), boundary: None }));
    }
    columns
}

/// Each column gets as many keys, and a tick for the first boundary among them.
fn columns_of_many_ranges(trace: &Trace, partitioner: &Partitioner, width: usize) -> Vec<Column> {
    let keys = trace.keys();
    let reducer_before = |rank: usize| match rank.checked_sub(1) {
        Some(earlier) => partitioner.reducer_of(keys.key(earlier)).0,
        None => 0,
    };
    let column = |n: usize| {
        let ranks = n * keys.len() / width..(n + 1) * keys.len() / width;
        let first_boundary = reducer_before(ranks.start);
        let boundary = (first_boundary < reducer_before(ranks.end)).then_some(first_boundary);
        Column { keys: ranks, boundary }
    };
    (0..width).map(column).collect()
}

const LONGEST_LABEL: usize = 24;

struct Label {
    column: usize,
    text: String,
    is_picked: bool,
}

/// Centres each label under its tick, on the first of two lines that has room. Earlier ones win.
fn label_lines(labels: Vec<Label>, line_width: usize) -> Vec<Spans> {
    let mut lines: [Vec<(Range<usize>, Label)>; 2] = Default::default();
    for label in labels {
        let length = width(&label.text);
        let start = label.column.saturating_sub(length / 2).min(line_width.saturating_sub(length));
        let columns = start..start + length;
        let is_clear =
            |taken: &Range<usize>| taken.end < columns.start || columns.end < taken.start;
        if let Some(line) = lines.iter_mut().find(|line| line.iter().all(|(it, _)| is_clear(it))) {
            line.push((columns, label));
        }
    }
    let draw = |mut line: Vec<(Range<usize>, Label)>| {
        line.sort_by_key(|(columns, _)| columns.start);
        let mut spans = Spans::new();
        for (columns, label) in line {
            spans = padded(spans, columns.start);
            let style = if label.is_picked { theme::STRONG.reversed() } else { theme::STRONG };
            spans.push(styled(label.text, style));
        }
        spans
    };
    lines.into_iter().filter(|line| !line.is_empty()).map(draw).collect()
}

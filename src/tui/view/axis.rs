//! The keys in order with the boundaries between them. Few keys are spaced by rank, since a
//! linear axis would hide them; many keys get a histogram.

use super::spans::{Spans, column_block, padded, plain, span_width, styled};
use crate::engine::{Key, Number, Partitioner, ReducerId};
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

fn histogram(
    trace: &Trace,
    partitioner: &Partitioner,
    mark: Mark,
    columns: usize,
    height: usize,
) -> Vec<Spans> {
    let keys = trace.keys();
    let Some((first, last)) = keys.ends() else { return Vec::new() };
    let edges = column_edges(trace, columns);
    let pairs: Vec<u64> =
        edges.windows(2).map(|two| keys.weigh(two[0]..two[1].max(two[0])).pairs).collect();
    let most = pairs.iter().copied().max().unwrap_or(0).max(1);
    let column_of = |key: &[u8]| {
        edges[1..columns].partition_point(|&edge| edge == 0 || keys.key(edge - 1) < key)
    };
    let style = |column: usize| {
        theme::reducer(partitioner.reducer_of(keys.key(edges[column].min(keys.len() - 1))).0)
    };
    let block = |column: usize, level: usize| {
        styled(column_block(pairs[column], most, level, height), style(column))
    };
    let mut lines: Vec<Spans> = (0..height)
        .rev()
        .map(|level| (0..columns).map(|column| block(column, level)).collect())
        .collect();

    let boundaries = partitioner.boundaries();
    let mut ruler = vec!["─"; columns];
    for key in boundaries.iter().step_by(boundaries.len() / (4 * columns) + 1) {
        ruler[column_of(key)] = "┼";
    }
    let marked = match mark {
        Mark::Key(key) => Some(key),
        Mark::Boundary(n) => Some(&boundaries[n][..]),
        Mark::Nothing => None,
    };
    if let Some(key) = marked {
        ruler[column_of(key)] = "▲";
    }
    let [low, high] = [first, last].map(|key| clip(&trace.show_key(key), columns / 4));
    let middle = marked.map_or(format!("{} keys", thousands(keys.len())), |key| {
        format!("▲ {}", clip(&trace.show_key(key), columns / 3))
    });
    let start = padded(vec![plain(low)], (columns.saturating_sub(width(&middle))) / 2);
    let labels = padded(
        [start, vec![styled(middle, theme::STRONG)]].concat(),
        columns.saturating_sub(width(&high)),
    );
    lines.extend([vec![plain(ruler.concat())], [labels, vec![plain(high)]].concat()]);
    lines
}

/// The rank of the first key in each column of a histogram, and last the number of keys.
fn column_edges(trace: &Trace, columns: usize) -> Vec<usize> {
    let keys = trace.keys();
    let kind = &trace.info().keys;
    let mut edges: Vec<usize> = (0..=columns).map(|column| column * keys.len() / columns).collect();
    // Numbers lie on a number line. Other keys have none, so each column gets as many of them.
    if keys.len() > columns
        && let Key::Number(low) = kind.decode(keys.key(0))
        && let Key::Number(high) = kind.decode(keys.key(keys.len() - 1))
        && (high.to_f64() - low.to_f64()).is_normal()
    {
        let span = high.to_f64() - low.to_f64();
        for (column, edge) in edges.iter_mut().enumerate().take(columns).skip(1) {
            let point = low.to_f64() + span * column as f64 / columns as f64;
            if let Some(point) = Number::parse(&point.to_string()) {
                *edge = keys.rank(&kind.encode(&Key::Number(point)));
            }
        }
    }
    edges
}

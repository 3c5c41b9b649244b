//! The keys in order with the boundaries between them. Few keys are spaced by rank, since a
//! linear axis would hide them; many keys get a histogram.

use super::spans::{Spans, column_block, padded, plain, span_width, styled};
use crate::engine::{Key, Number, Partitioner};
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
    if !partitioner.strategy.has_boundaries() || trace.histogram.is_empty() {
        return Vec::new();
    }
    let is_few = trace.histogram.len() <= columns && partitioner.boundaries().len() * 5 <= columns;
    let spelled = [usize::MAX, 6, 4, 2]
        .into_iter()
        .filter(|_| is_few)
        .map(|most| by_rank(trace, partitioner, mark, most));
    let mut fitting = spelled.filter(|lines| lines.iter().all(|line| span_width(line) <= columns));
    fitting
        .next()
        .unwrap_or_else(|| histogram(trace, partitioner, mark, columns.max(1), height.max(1)))
}

/// Three lines: the boundaries' values, at most `most` keys of each range, and the reducers.
fn by_rank(trace: &Trace, partitioner: &Partitioner, mark: Mark, most: usize) -> Vec<Spans> {
    let run = &trace.run;
    let boundaries = partitioner.boundaries();
    let (mut labels, mut keys, mut names): (Spans, Spans, Spans) = Default::default();
    for reducer in 0..=boundaries.len() {
        let range = trace.histogram.range(run, partitioner, reducer);
        let style = theme::reducer(reducer);
        let start = span_width(&keys);
        let mut arrow = None;
        let mut skipping = false;
        for n in range.clone() {
            let (key, pairs) = trace.histogram.get(run, n);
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
            [keys, names] = [keys, names]
                .map(|spans| [padded(spans, end), vec![styled(line, theme::STRONG)]].concat());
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
    let run = &trace.run;
    let histogram = &trace.histogram;
    let kind = &trace.info().keys;
    let Some((first, last)) = histogram.ends(run) else { return Vec::new() };
    // Numbers lie on a number line. Other keys have none, so each column gets as many of them.
    let line = match (kind.decode(first), kind.decode(last)) {
        (Key::Number(low), Key::Number(high)) if histogram.len() > columns => {
            Some((low.to_f64(), high.to_f64())).filter(|(low, high)| (high - low).is_normal())
        }
        _ => None,
    };
    let edge = |column: usize| {
        let point = line.filter(|_| column > 0 && column < columns).and_then(|(low, high)| {
            Number::parse(&(low + (high - low) * column as f64 / columns as f64).to_string())
        });
        point.map_or(column * histogram.len() / columns, |point| {
            histogram.rank(run, &kind.encode(&Key::Number(point)))
        })
    };
    let edges: Vec<usize> = (0..=columns).map(edge).collect();
    let pairs: Vec<u64> =
        edges.windows(2).map(|two| histogram.weigh(two[0]..two[1].max(two[0])).pairs).collect();
    let most = pairs.iter().copied().max().unwrap_or(0).max(1);
    let column_of = |key: &[u8]| {
        edges[1..columns].partition_point(|&edge| edge == 0 || histogram.get(run, edge - 1).0 < key)
    };
    let style = |column: usize| {
        theme::reducer(
            partitioner.of_key(histogram.get(run, edges[column].min(histogram.len() - 1)).0),
        )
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
    boundaries
        .iter()
        .step_by(boundaries.len() / (4 * columns) + 1)
        .for_each(|key| ruler[column_of(key)] = "┼");
    let marked = match mark {
        Mark::Key(key) => Some(key),
        Mark::Boundary(n) => Some(&boundaries[n][..]),
        Mark::Nothing => None,
    };
    marked.inspect(|key| ruler[column_of(key)] = "▲");
    let [low, high] = [first, last].map(|key| clip(&trace.show_key(key), columns / 4));
    let middle = marked.map_or(format!("{} keys", thousands(histogram.len())), |key| {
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

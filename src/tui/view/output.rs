//! Phase 6: the part files, and last the counters and the cost.

use std::ops::Range;

use ratatui::layout::Rect;

use super::pane::{Pane, Row};
use super::spans::{Spans, plain, styled, widest};
use super::{Scene, cost, left, top};
use crate::text::{count, pad, preview, thousands, width};
use crate::trace::{RowRef, StepKind, Subject};
use crate::tui::theme;

const MOST_PRINTED_LINES: usize = 1_000;

pub fn panes(scene: Scene, area: Rect) -> Vec<Pane> {
    let trace = scene.trace;
    let number = scene.step.task;
    let is_last = scene.step.kind == StepKind::Counters;
    let [cost_area, area] = top(area, if is_last { cost::height(scene) } else { 0 });
    let [files, content] = left(area, (usize::from(area.width) * 2 / 5).min(40));
    let mut printed: Vec<&str> = Vec::new();
    if is_last {
        printed.extend(trace.driver_prints.lines().take(MOST_PRINTED_LINES));
    }
    let files_height = if printed.is_empty() { files.height } else { files.height / 2 };
    let [files, prints_area] = top(files, files_height.into());
    let row = move |part: usize, _| {
        if part == trace.parts() {
            Row::new(vec![plain("_SUCCESS")])
        } else {
            Row::new(vec![
                styled(trace.info().part_name(part), tint(scene, part)),
                plain(format!("  {}", count(trace.rows(part), "row"))),
            ])
        }
    };
    let files = Pane::list(files, "Output folder", trace.parts() + usize::from(is_last), row)
        .wrapping()
        .current(Some(if is_last { trace.parts() } else { number }));
    if !is_last {
        let followed = scene.focus.and_then(|focus| focus.first_row(number));
        let pane = part(scene, content, number, 0..trace.rows(number), false);
        return vec![
            if let Some(row) = followed { pane.around(row as usize) } else { pane },
            files,
        ];
    }
    let counters = trace.counters().named();
    let names = widest(counters.iter().map(|(name, _)| name), 0, 40);
    let amount = |count: i128| {
        format!("{}{}", if count < 0 { "-" } else { "" }, thousands(count.unsigned_abs()))
    };
    let digits = widest(counters.iter().map(|&(_, count)| amount(count)), 0, 30);
    let lines = counters.iter().map(|&(name, count)| {
        vec![
            plain(pad(name, names + 2)),
            styled(format!("{:>digits$}", amount(count)), theme::STRONG),
        ]
    });
    let counters = Pane::lines(content, "Hadoop's counters", lines.collect()).wrapping();
    let mut panes = vec![counters, files, cost::pane(scene, cost_area)];
    if !printed.is_empty() {
        let lines =
            printed.iter().map(|line| vec![plain(preview(line.replace('\t', "  ").as_bytes()))]);
        panes.push(Pane::lines(prints_area, "main printed", lines.collect()).wrapping());
    }
    panes
}

fn tint(scene: Scene, part: usize) -> ratatui::style::Style {
    if scene.trace.info().map_only { theme::PLAIN } else { theme::reducer(part) }
}

/// A part file up to the end of `rows`. With `fresh`, those are marked as just written.
pub fn part(scene: Scene, area: Rect, part: usize, rows: Range<u64>, fresh: bool) -> Pane {
    let trace = scene.trace;
    // Cells line up by the rows that are about to be seen.
    let near = rows.start.saturating_sub(15)..trace.rows(part).min(rows.start + 30);
    let header = trace.header(part).map(preview);
    let mut widths: Vec<usize> = Vec::new();
    let mut texts: Vec<String> = near.map(|row| trace.show_row(RowRef { part, row })).collect();
    let separator =
        if texts.iter().any(|text| trace.needs_separator(text)) { " · " } else { "  " };
    let columns = Pane::inner_width(area);
    texts.extend(header.clone().filter(|header| width(header) + 8 <= columns));
    for text in texts {
        for (column, cell) in text.split('\t').enumerate().take(50) {
            widths.resize(widths.len().max(column + 1), 0);
            widths[column] = widths[column].max(width(cell).min(32));
        }
    }
    // Lining up must not push a cell out of the pane.
    if widths.iter().map(|cell| cell + width(separator)).sum::<usize>() > columns + width(separator)
    {
        widths.clear();
    }
    let cells = move |text: &str| -> Spans {
        let mut spans = Vec::new();
        for (column, cell) in text.split('\t').enumerate() {
            if column > 0 {
                spans.push(plain(separator));
            }
            let gap = widths.get(column).map_or(0, |most| most.saturating_sub(width(cell)));
            spans.push(plain(format!("{cell}{}", " ".repeat(gap))));
        }
        spans
    };
    let head = header
        .iter()
        .map(|header| {
            cells(header).into_iter().map(|span| span.style(theme::STRONG.italic())).collect()
        })
        .collect();
    let first = rows.start as usize;
    let len = rows.end as usize;
    let row = move |n: usize, _| {
        let row = RowRef { part, row: n as u64 };
        let followed = scene.focus.is_some_and(|focus| focus.marks_row(trace, row));
        Row::new(cells(&trace.show_row(row))).fresh(fresh && n >= first).followed(followed)
    };
    let pane = Pane::list(area, trace.info().part_name(part), len, row)
        .head(head)
        .wrapping()
        .tinted(tint(scene, part));
    let pane = if fresh { pane.showing(first..len) } else { pane };
    pane.note(if len == 0 && !fresh { "empty" } else { "" })
        .subjects(move |n| Some(Subject::OutputRow(RowRef { part, row: n as u64 })))
}

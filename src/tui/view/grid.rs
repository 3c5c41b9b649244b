//! A join's group as a grid: each left value with each right value. Every cell is a real row.

use ratatui::layout::Rect;

use super::Scene;
use super::pane::{Pane, Row};
use super::spans::{Spans, padded, plain, squeeze, styled, widest};
use crate::engine::{Group, PairId, RowPattern, Side};
use crate::text::{count, pad, thousands};
use crate::trace::Subject;
use crate::tui::theme;

const NARROWEST_CELL: usize = 9;

pub fn pane<'a>(scene: Scene<'a>, area: Rect, group: Group<'a>) -> Pane<'a> {
    let trace = scene.trace;
    let reducer = scene.step.task;
    let title = format!("reduce({})", trace.show_key(group.key()));
    if trace
        .run
        .row_spans(reducer, group.index)
        .iter()
        .all(|block| block.pattern != RowPattern::Cross || block.rows.is_empty())
    {
        return unmatched(scene, area, title, group);
    }
    let (left, right) = group.sides();
    let down = left.len();
    let across = right.len();
    let first = trace.run.reducers[reducer].rows_of(group.index).start;
    let label = move |place: PairId| scene.value(trace.run.sent.value(place));
    let cell = move |row: usize, column: usize| {
        trace.row_text(reducer, first + (row * across + column) as u64).replace('\t', " ")
    };

    let columns = Pane::inner_width(area) + 1;
    let label_width =
        widest(left.ids().iter().take(30).map(|&place| label(place).content), 1, columns * 9 / 20);
    let shown = (columns.saturating_sub(label_width + 2) / (NARROWEST_CELL + 2)).clamp(1, across);
    let natural = |column: usize| {
        widest(
            (0..down.min(30))
                .map(|row| cell(row, column))
                .chain([label(right.ids()[column]).content.into()]),
            1,
            60,
        )
    };
    let mut widths: Vec<usize> = (0..shown).map(natural).collect();
    squeeze(&mut widths, columns.saturating_sub(label_width + 2 + 2 * shown));

    let rule = |[start, middle, end]: [&str; 3]| {
        let cells: Vec<String> = widths.iter().map(|width| "─".repeat(width + 1)).collect();
        vec![styled(
            format!("{}{start}{}{end}", " ".repeat(label_width), cells.join(middle)),
            theme::FAINT,
        )]
    };
    let headings = widths.iter().zip(right.ids()).flat_map(|(&width, &place)| {
        [vec![plain("  ")], padded(vec![label(place)], width)].concat()
    });
    let head = vec![
        padded(Vec::new(), label_width).into_iter().chain(headings).collect(),
        rule(["┌", "┬", "┐"]),
    ];
    let between = rule(["├", "┼", "┤"]);
    let last = rule(["└", "┴", "┘"]);
    let is_airy = 2 * down + 2 <= Pane::inner_height(area);
    let row = move |row: usize, _| {
        let mut line: Spans = padded(vec![label(group.sides().0.ids()[row])], label_width);
        for (column, &width) in widths.iter().enumerate() {
            let is_followed = scene.focus.is_some_and(|focus| {
                focus.marks_row(trace, reducer, first + (row * across + column) as u64)
            });
            line.extend([
                styled("│ ", theme::FAINT),
                styled(
                    pad(&cell(row, column), width),
                    if is_followed { theme::FOLLOWED } else { theme::PLAIN },
                ),
            ]);
        }
        line.push(styled("│", theme::FAINT));
        let under =
            if row + 1 == down { Some(last.clone()) } else { is_airy.then(|| between.clone()) };
        Row::tall([line].into_iter().chain(under).collect())
    };
    let hidden = if shown < across {
        format!(", {} shown; v lists all", count(shown, "column"))
    } else {
        String::new()
    };
    let pane = Pane::list(area, title, down, row).head(head).without_gutter().note(format!(
        "{} × {}{hidden}",
        thousands(down),
        thousands(across)
    ));
    pane.subjects(move |row| Some(Subject::Sent(group.sides().0.ids()[row])))
}

/// Both sides of a group that has no grid, so that the missing one can be seen to be missing.
fn unmatched<'a>(scene: Scene<'a>, area: Rect, title: String, group: Group<'a>) -> Pane<'a> {
    let trace = scene.trace;
    let nouns = scene.trace.info().join.clone().map(|join| join.nouns).unwrap_or_default();
    let sizes = [Side::Left, Side::Right].map(|side| group.side(Some(side)).len());
    let head = [Side::Left, Side::Right].map(|side| {
        styled(count(sizes[side as usize], &nouns[side as usize]), theme::side(Some(side)).bold())
    });
    let reason = match (
        group.key().is_empty(),
        trace.run.reducers[scene.step.task].rows_of(group.index).is_empty(),
    ) {
        (_, false) => "No match: kept, with empty cells.",
        (true, _) => "An empty key matches nothing.",
        _ => "No match, so nothing to pair.",
    };
    let head = vec![
        vec![head[0].clone(), plain("  ×  "), head[1].clone()],
        vec![plain(reason)],
        Vec::new(),
    ];
    let row = move |n: usize, _| Row::new(vec![scene.value(trace.run.sent.value(group.ids[n]))]);
    Pane::list(area, title, group.len(), row)
        .head(head)
        .without_gutter()
        .subjects(move |n| Some(Subject::Sent(group.ids[n])))
}

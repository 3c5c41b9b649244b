//! A join's group as a grid: each left value with each right value. Every cell is a real row.

use ratatui::layout::Rect;

use super::Scene;
use super::pane::{Pane, Row};
use super::spans::{Spans, padded, plain, squeeze, styled, widest};
use crate::engine::{Group, PairId, Side};
use crate::text::{count, pad, thousands};
use crate::trace::{RowRef, Subject};
use crate::tui::theme;

const NARROWEST_CELL: usize = 9;

pub fn pane<'a>(scene: Scene<'a>, area: Rect, group: Group<'a>) -> Pane<'a> {
    let trace = scene.trace;
    let title = format!("reduce({})", trace.show_key(group.key()));
    if !trace.is_cross_product(scene.step.group()) {
        return unmatched(scene, area, title, group);
    }
    let (left, right) = group.sides();
    let down = left.len();
    let across = right.len();
    let first = trace.rows_of_step(scene.step).start;
    let row_at = move |row: usize, column: usize| RowRef {
        part: scene.step.task,
        row: first + (row * across + column) as u64,
    };
    let label = move |id: PairId| scene.value(trace.sent_pair(id).value);
    let cell = move |row, column| trace.show_row(row_at(row, column)).replace('\t', " ");

    let columns = Pane::inner_width(area) + 1;
    let label_width =
        widest(left.ids().iter().take(30).map(|&id| label(id).content), 1, columns * 9 / 20);
    let shown = (columns.saturating_sub(label_width + 2) / (NARROWEST_CELL + 2)).clamp(1, across);
    let natural_width = |column: usize| {
        widest(
            (0..down.min(30))
                .map(|row| cell(row, column))
                .chain([label(right.ids()[column]).content.into()]),
            1,
            60,
        )
    };
    let mut widths: Vec<usize> = (0..shown).map(natural_width).collect();
    squeeze(&mut widths, columns.saturating_sub(label_width + 2 + 2 * shown));

    let border = |[start, middle, end]: [&str; 3]| {
        let cells: Vec<String> = widths.iter().map(|width| "─".repeat(width + 1)).collect();
        vec![styled(
            format!("{}{start}{}{end}", " ".repeat(label_width), cells.join(middle)),
            theme::FAINT,
        )]
    };
    let headings = widths
        .iter()
        .zip(right.ids())
        .flat_map(|(&width, &id)| [vec![plain("  ")], padded(vec![label(id)], width)].concat());
    let head = vec![
        padded(Vec::new(), label_width).into_iter().chain(headings).collect(),
        border(["┌", "┬", "┐"]),
    ];
    let between = border(["├", "┼", "┤"]);
    let last = border(["└", "┴", "┘"]);
    let has_room_for_borders = 2 * down + 2 <= Pane::inner_height(area);
    let row = move |row: usize, _| {
        let mut line: Spans = padded(vec![label(left.ids()[row])], label_width);
        for (column, &width) in widths.iter().enumerate() {
            let is_followed =
                scene.focus.is_some_and(|focus| focus.marks_row(trace, row_at(row, column)));
            line.extend([
                styled("│ ", theme::FAINT),
                styled(
                    pad(&cell(row, column), width),
                    if is_followed { theme::FOLLOWED } else { theme::PLAIN },
                ),
            ]);
        }
        line.push(styled("│", theme::FAINT));
        let mut lines = vec![line];
        if row + 1 == down {
            lines.push(last.clone());
        } else if has_room_for_borders {
            lines.push(between.clone());
        }
        Row::tall(lines)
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
    pane.subjects(move |row| Some(Subject::Sent(left.ids()[row])))
}

/// Both sides of a group that has no grid, so that the missing one can be seen to be missing.
fn unmatched<'a>(scene: Scene<'a>, area: Rect, title: String, group: Group<'a>) -> Pane<'a> {
    let trace = scene.trace;
    let nouns = scene.trace.info().join.clone().map(|join| join.nouns).unwrap_or_default();
    let [left, right] = [Side::Left, Side::Right].map(|side| {
        let values = group.side(Some(side)).len();
        styled(count(values, &nouns[side as usize]), theme::side(Some(side)).bold())
    });
    let reason = if !trace.rows_of_step(scene.step).is_empty() {
        "No match: kept, with empty cells."
    } else if group.key().is_empty() {
        "An empty key matches nothing."
    } else {
        "No match, so nothing to pair."
    };
    let head = vec![vec![left, plain("  ×  "), right], vec![plain(reason)], Vec::new()];
    let row = move |n: usize, _| Row::new(vec![scene.value(group.pair(n).value)]);
    Pane::list(area, title, group.len(), row)
        .head(head)
        .without_gutter()
        .subjects(move |n| Some(Subject::Sent(group.ids[n])))
}

//! A join's group as a grid: each left value with each right value. Every cell is a real row.

use ratatui::layout::Rect;

use super::Scene;
use super::pane::{Pane, Row};
use super::spans::{Spans, padded, plain, styled, widest};
use crate::engine::{Group, PairId, Side};
use crate::text::{count, pad, thousands, width};
use crate::trace::{RowRef, Subject};
use crate::tui::theme;

/// The columns are as wide as the cells of this many rows and columns need.
const MEASURED: usize = 12;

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
    let cell = move |row, column| trace.row_as_line(row_at(row, column));

    let columns = Pane::inner_width(area);
    let labels = left.ids().iter().take(60).map(|&id| label(id).content);
    let label_width = widest(labels, 1, columns / 2) + usize::from(columns > 50);
    let texts = (0..across.min(MEASURED)).flat_map(|column| {
        let cells = (0..down.min(MEASURED)).map(move |row| cell(row, column));
        cells.chain([label(right.ids()[column]).content.into()])
    });
    let cell_width = widest(texts, 1, columns.saturating_sub(label_width + 3));
    // Columns that do not fit beside each other go on below, in a band with its own headings.
    let per_band = (columns.saturating_sub(label_width + 1) / (cell_width + 2)).clamp(1, across);
    let bands = across.div_ceil(per_band);
    let columns_of = move |band: usize| band * per_band..across.min((band + 1) * per_band);
    let headings = move |band: usize| {
        let mut line = padded(Vec::new(), label_width);
        for column in columns_of(band) {
            line.push(plain("  "));
            line.extend(padded(vec![label(right.ids()[column])], cell_width));
        }
        line
    };
    let border = move |[start, middle, end]: [&str; 3]| {
        let cells = vec!["─".repeat(cell_width + 1); per_band].join(middle);
        vec![styled(format!("{}{start}{cells}{end}", " ".repeat(label_width)), theme::FAINT)]
    };
    let has_borders = bands == 1 && 2 * down + 2 <= Pane::inner_height(area);
    let row = move |n: usize, _| {
        let band = n / down;
        let row = n % down;
        let mut line: Spans = padded(vec![label(left.ids()[row])], label_width);
        for column in columns_of(band) {
            let is_followed =
                scene.focus.is_some_and(|focus| focus.marks_row(trace, row_at(row, column)));
            let style = if is_followed { theme::FOLLOWED } else { theme::PLAIN };
            line.push(styled("│ ", theme::FAINT));
            // A cell that is alone on its line may wrap.
            if per_band == 1 && width(&cell(row, column)) > cell_width {
                line.push(styled(cell(row, column), style));
            } else {
                line.push(styled(pad(&cell(row, column), cell_width), style));
            }
        }
        line.push(styled("│", theme::FAINT));
        if has_borders {
            let corners =
                if row + 1 == down { ["└", "┴", "┘"] } else { ["├", "┼", "┤"] };
            return Row::tall(vec![line, border(corners)]);
        }
        Row::new(line).under(if bands > 1 && row == 0 { Some(headings(band)) } else { None })
    };
    let mut head = Vec::new();
    if bands == 1 {
        head.push(headings(0));
    }
    if has_borders {
        head.push(border(["┌", "┬", "┐"]));
    }
    Pane::list(area, title, bands * down, row)
        .head(head)
        .without_gutter()
        .wrapping()
        .note(format!("{} × {}", thousands(down), thousands(across)))
        .subjects(move |n| Some(Subject::Sent(left.ids()[n % down])))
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
        "No match. An outer join keeps the row."
    } else if group.key().is_empty() {
        "An empty key matches nothing."
    } else {
        "One side is empty, so no rows."
    };
    let head = vec![vec![left, plain("  ×  "), right], vec![plain(reason)]];
    let row = move |n: usize, _| Row::new(vec![scene.value(group.pair(n).value)]);
    Pane::list(area, title, group.len(), row)
        .head(head)
        .without_gutter()
        .wrapping()
        .subjects(move |n| Some(Subject::Sent(group.ids[n])))
}

//! Phase 5: one group becoming output.

use ratatui::layout::Rect;

use super::code::{self, Emitted, Results};
use super::pane::{Pane, Row};
use super::spans::{plain, widest};
use super::{STEP_ROWS, Scene, bottom, grid, is_wide, left, output, shares};
use crate::engine::{Group, Stage};
use crate::explain;
use crate::text::{count, preview, thousands};
use crate::trace::{GroupRef, RowRef, Subject};
use crate::tui::theme;

pub fn panes(scene: Scene, area: Rect) -> Vec<Pane> {
    let trace = scene.trace;
    let reducer = scene.step.reducer();
    let rows = trace.rows_of_step(scene.step);
    let group = trace.group(scene.step);
    let is_grid = trace.info().join.is_some() && !scene.explorer.pairs;
    // On a small screen, a join's grid needs the room more than its code does.
    let is_small = usize::from(area.height) < if is_wide(area) { STEP_ROWS } else { 28 };
    let (area, below) = if is_grid && is_small {
        (area, Vec::new())
    } else {
        let result = |row| {
            let row = trace.row(RowRef { part: reducer.0, row });
            Emitted { code_line: row.code_line, text: preview(&row.bytes).replace('\t', " ") }
        };
        let results = Results {
            shown: rows.clone().take(12).map(result).collect(),
            all: (rows.end - rows.start) as usize,
        };
        code::below(scene, area, Stage::Reduce, results, usize::from(area.height) * 2 / 5 + 1)
    };

    // The layout depends on the run and not on the step, so that it holds still.
    let first_rows = (0..trace.parts().min(8)).flat_map(|part| {
        (0..trace.rows(part).min(8)).map(move |row| trace.show_row(RowRef { part, row }))
    });
    let row_width = widest(first_rows, 14, 50) + 5;
    let header_width = widest(trace.header(0).map(preview), 0, usize::from(area.width) * 2 / 9) + 4;
    let list_width = (scene.key_width(trace.received(reducer), usize::from(area.width) / 4)
        + figures_width(scene) * 2
        + 7)
    .max(15);
    let [list, middle, part] = if row_width <= 26 || is_wide(area) {
        let [list, rest] = left(area, list_width);
        let [middle, part] = left(
            rest,
            usize::from(rest.width)
                .saturating_sub(row_width.max(header_width).max(usize::from(area.width) / 4)),
        );
        [list, middle, part]
    } else if below.is_empty() {
        let [upper, part] = bottom(area, usize::from(area.height) * 2 / 5);
        let [list, middle] = left(upper, list_width);
        [list, middle, part]
    } else {
        let [list, rest] = left(area, list_width);
        let [middle, part] = shares(rest, [1, 1]);
        [list, middle, part]
    };
    let work = match group {
        Some(group) if is_grid => grid::pane(scene, middle, group),
        Some(group) => values_pane(scene, middle, group),
        None => Pane::text(
            middle,
            format!("{}()", explain::reduce_cleanup_name(trace)),
            "No group is left. This runs once, at the task's end.",
        ),
    };
    [groups_pane(scene, list), work, output::part(scene, part, reducer.0, rows, true)]
        .into_iter()
        .chain(below)
        .collect()
}

fn figures_width(scene: Scene) -> usize {
    let load = scene.trace.balance.load(scene.step.reducer());
    thousands(load.heaviest.first().map_or(0, |key| key.pairs)).len()
}

/// Each key with its number of values and, once it is reduced, of rows.
fn groups_pane(scene: Scene, area: Rect) -> Pane {
    let trace = scene.trace;
    let reducer = scene.step.reducer();
    let current = scene.trace.item(scene.step);
    let groups = trace.received(reducer);
    let digits = figures_width(scene);
    let row = move |n: usize, columns: usize| {
        let group = groups.get(n);
        let rows = trace.row_count_of_group(GroupRef { reducer, index: n });
        let made = if n <= current { format!(" → {}", thousands(rows)) } else { String::new() };
        let key = scene.key_cell(group.key(), columns.saturating_sub(2 * digits + 3));
        Row::new(vec![key, plain(format!("{:>digits$}{made}", thousands(group.len())))])
            .followed(scene.follows(group.key()))
    };
    let pane = Pane::list(area, format!("Reducer {reducer}"), groups.len(), row)
        .current(Some(current))
        .tinted(theme::reducer(reducer.0));
    pane.note("in → out").subjects(move |n| Some(Subject::Key(groups.get(n).key().into())))
}

/// The group that reduce is called with: summed up or, with `v`, one value to a row.
fn values_pane<'a>(scene: Scene<'a>, area: Rect, group: Group<'a>) -> Pane<'a> {
    let trace = scene.trace;
    let groups = scene.trace.received(scene.step.reducer());
    let title = format!("reduce({})", trace.show_key(group.key()));
    let note = count(group.len(), "value");
    if scene.explorer.pairs || trace.info().has_grouping_comparator {
        let key_width = scene.key_width(groups, Pane::inner_width(area));
        let row = move |n: usize, _| scene.pair_row(group.pair(n), Vec::new(), key_width);
        return Pane::list(area, title, group.len(), row)
            .note(note)
            .subjects(move |n| Some(Subject::Sent(group.ids[n])));
    }
    let lines = scene.values(
        groups,
        groups.pairs_of(group.index),
        Pane::inner_width(area),
        Pane::inner_height(area),
    );
    Pane::lines(area, title, lines)
        .note(note)
        .subjects(move |_| Some(Subject::Key(group.key().into())))
}

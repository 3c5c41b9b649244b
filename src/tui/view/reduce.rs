//! Phase 5: one group becoming output.

use ratatui::layout::Rect;

use super::code::{self, Results};
use super::pane::{Pane, Row};
use super::spans::{plain, widest};
use super::{STEP_ROWS, Scene, bottom, grid, is_wide, left, output, shares};
use crate::engine::{Group, Stage};
use crate::text::{count, thousands};
use crate::trace::Subject;
use crate::tui::theme;

pub fn panes(scene: Scene, area: Rect) -> Vec<Pane> {
    let trace = scene.trace;
    let reducer = scene.step.task;
    let rows = trace.run.reducers[reducer].rows_of(trace.item(scene.step));
    let group = trace.group(scene.step);
    let is_grid = trace.info().join.is_some() && !scene.explorer.pairs;
    // On a small screen, a join's grid needs the room more than its code does.
    let is_small = usize::from(area.height) < if is_wide(area) { STEP_ROWS } else { 28 };
    let (area, below) = if is_grid && is_small {
        (area, Vec::new())
    } else {
        let result = |row| {
            Some(trace.run.row(reducer, row))
                .map(|(text, line)| (line, crate::text::preview(&text).replace('\t', " ")))
        };
        let results = Results {
            shown: rows.clone().take(12).filter_map(result).collect(),
            all: (rows.end - rows.start) as usize,
        };
        code::below(scene, area, Stage::Reduce, results, usize::from(area.height) * 2 / 5 + 1)
    };

    // The layout depends on the run and not on the step, so that it holds still.
    let first_rows = (0..trace.parts().min(8))
        .flat_map(|part| (0..trace.rows(part).min(8)).map(move |row| trace.row_text(part, row)));
    let row_width = widest(first_rows, 14, 50) + 5;
    let header_width =
        widest(trace.header(0).map(crate::text::preview), 0, usize::from(area.width) * 2 / 9) + 4;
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
            "reducer_final()",
            "No group is left. This runs once, at the task's end.",
        ),
    };
    [groups_pane(scene, list), work, output::part(scene, part, reducer, rows, true)]
        .into_iter()
        .chain(below)
        .collect()
}

fn figures_width(scene: Scene) -> usize {
    thousands(
        scene.trace.balance.loads[scene.step.task].heaviest.first().map_or(0, |&(_, pairs)| pairs),
    )
    .len()
}

/// Each key with its number of values and, once it is reduced, of rows.
fn groups_pane(scene: Scene, area: Rect) -> Pane {
    let trace = scene.trace;
    let reducer = scene.step.task;
    let current = scene.trace.item(scene.step);
    let shelf = trace.received(reducer);
    let digits = figures_width(scene);
    let row = move |n: usize, columns: usize| {
        let group = shelf.get(n);
        let rows = trace.run.reducers[reducer].rows_of(n);
        let made = if n <= current {
            format!(" → {}", thousands(rows.end - rows.start))
        } else {
            String::new()
        };
        let key = scene.key_cell(group.key(), columns.saturating_sub(2 * digits + 3));
        Row::new(vec![key, plain(format!("{:>digits$}{made}", thousands(group.len())))])
            .followed(scene.follows(group.key()))
    };
    let pane = Pane::list(area, format!("Reducer {reducer}"), shelf.groups.len(), row)
        .current(Some(current))
        .tinted(theme::reducer(reducer));
    pane.note("in → out").subjects(move |n| Some(Subject::Key(shelf.get(n).key().into())))
}

/// The group that reduce is called with: summed up or, with `v`, one value to a row.
fn values_pane<'a>(scene: Scene<'a>, area: Rect, group: Group<'a>) -> Pane<'a> {
    let trace = scene.trace;
    let shelf = scene.trace.received(scene.step.task);
    let title = format!("reduce({})", trace.show_key(group.key()));
    let note = count(group.len(), "value");
    if scene.explorer.pairs || trace.info().has_grouping_comparator {
        let key_width = scene.key_width(shelf, Pane::inner_width(area));
        let row = move |n: usize, _| scene.pair_row(group.pair(n), Vec::new(), key_width);
        return Pane::list(area, title, group.len(), row)
            .note(note)
            .subjects(move |n| Some(Subject::Sent(group.ids[n])));
    }
    let lines = scene.values(
        shelf,
        shelf.groups.range(group.index),
        Pane::inner_width(area),
        Pane::inner_height(area),
    );
    Pane::lines(area, title, lines)
        .note(note)
        .subjects(move |_| Some(Subject::Key(group.key().into())))
}

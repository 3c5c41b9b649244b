//! Phase 5: one group becoming output.

use ratatui::layout::Rect;

use super::code::{self, Emitted, Results};
use super::pane::{Pane, Row};
use super::spans::{plain, widest};
use super::{Scene, bottom, grid, left, output};
use crate::engine::Language;
use crate::engine::{Group, Stage};
use crate::explain;
use crate::text::{count, pad, preview, thousands};
use crate::trace::{GroupRef, RowRef, StepKind, Subject};
use crate::tui::theme;

/// With fewer columns than these beside it, the part file goes under the group.
const NARROWEST_GRID: usize = 40;
const NARROWEST_VALUES: usize = 28;

pub fn panes(scene: Scene, area: Rect) -> Vec<Pane> {
    let trace = scene.trace;
    let reducer = scene.step.reducer();
    let rows = trace.rows_of_step(scene.step);
    let group = trace.group(scene.step);
    let is_grid = trace.info().join.is_some() && !scene.explorer.pairs;
    let is_one_of_several = rows.end - rows.start > 1;
    let result = |row| {
        let row = trace.row(RowRef { part: reducer.0, row });
        let cells = preview(&row.bytes);
        // With only spaces between cells, one row would run into the next.
        let text = if is_one_of_several && cells.contains('\t') && !trace.needs_separator(&cells) {
            format!("({})", cells.replace('\t', ", "))
        } else {
            trace.cells_as_line(&cells)
        };
        Emitted { code_line: row.code_line, text }
    };
    let results = Results {
        shown: rows.clone().take(12).map(result).collect(),
        all: (rows.end - rows.start) as usize,
    };
    // Java takes more lines to say the same.
    let is_java = trace.info().source.as_ref().is_some_and(|it| it.language == Language::Java);
    let code_rows = usize::from(area.height) * if is_java { 3 } else { 2 } / 5 + 1;
    let (area, below) = code::below(scene, area, Stage::Reduce, results, code_rows);

    // The layout depends on the run and not on the step, so that it holds still.
    let first_rows = (0..trace.parts().min(8)).flat_map(|part| {
        (0..trace.rows(part).min(8)).map(move |row| trace.row_as_line(RowRef { part, row }))
    });
    let width = usize::from(area.width);
    let header = trace.header(0).map(|header| trace.cells_as_line(&preview(header)));
    let part_width = widest(first_rows, 14, 80).max(widest(header, 0, width / 5)) + 5;
    let groups = trace.received(reducer);
    let sample = (0..groups.len()).step_by(groups.len() / 60 + 1);
    let names = sample.map(|n| trace.show_group(&groups.get(n)));
    let least = if groups.len() > 60 { 8 } else { 1 };
    let list_width =
        (widest(names, least, width * 2 / 5) + values_digits(scene) + rows_digits(scene) + 9)
            .max(15);
    let middle_width = if is_grid { NARROWEST_GRID } else { NARROWEST_VALUES };
    let [list, rest] = left(area, list_width);
    let [middle, part] = if list_width + middle_width + part_width <= width {
        let spare = width - list_width - middle_width - part_width;
        left(rest, middle_width + spare - (spare / 4).min(12))
    } else {
        bottom(rest, usize::from(rest.height) / 2)
    };
    let work = match group {
        Some(group) if is_grid => grid::pane(scene, middle, group),
        Some(group) => values_pane(scene, middle, group),
        None if scene.step.kind == StepKind::ReduceStart => Pane::text(
            middle,
            format!("{}()", explain::reduce_setup_name(trace)),
            "This code runs once, before the reducer takes any group.",
        ),
        None => Pane::text(
            middle,
            format!("{}()", explain::reduce_cleanup_name(trace)),
            "No group is left. This code runs once, before the reducer ends.",
        ),
    };
    [groups_pane(scene, list), work, output::part(scene, part, reducer.0, rows, true)]
        .into_iter()
        .chain(below)
        .collect()
}

/// The width of the largest number of rows among a sample of the reducer's groups.
fn rows_digits(scene: Scene) -> usize {
    let reducer = scene.step.reducer();
    let groups = scene.trace.received(reducer).len();
    let sample = (0..groups).step_by(groups / 60 + 1);
    let rows = sample.map(|index| scene.trace.row_count_of_group(GroupRef { reducer, index }));
    thousands(rows.max().unwrap_or(0)).len().max(values_digits(scene))
}

fn values_digits(scene: Scene) -> usize {
    let load = scene.trace.balance.load(scene.step.reducer());
    thousands(load.most_pairs_of_a_key).len()
}

/// Each key with its number of values and, once it is reduced, of rows.
fn groups_pane(scene: Scene, area: Rect) -> Pane {
    let trace = scene.trace;
    let reducer = scene.step.reducer();
    let current = scene.current_item();
    let groups = trace.received(reducer);
    let digits = values_digits(scene);
    let figures_width = digits + rows_digits(scene) + 5;
    let row = move |n: usize, columns: usize| {
        let group = groups.get(n);
        let rows = trace.row_count_of_group(GroupRef { reducer, index: n });
        let made =
            if Some(n) <= current { format!(" → {}", thousands(rows)) } else { String::new() };
        let key =
            plain(pad(&trace.show_group(&group), columns.saturating_sub(figures_width)) + "  ");
        Row::new(vec![key, plain(format!("{:>digits$}{made}", thousands(group.len())))])
            .followed(scene.follows(group.key()))
    };
    let pane = Pane::list(area, format!("Reducer {reducer}"), groups.len(), row)
        .wrapping()
        .current(current)
        .tinted(theme::reducer(reducer.0));
    pane.note("in → out").subjects(move |n| Some(Subject::Key(groups.get(n).key().into())))
}

/// The group that reduce is called with: summed up or, with `v`, one value to a row.
fn values_pane<'a>(scene: Scene<'a>, area: Rect, group: Group<'a>) -> Pane<'a> {
    let trace = scene.trace;
    let groups = scene.trace.received(scene.step.reducer());
    let title = format!("reduce({})", trace.show_group(&group));
    let note = count(group.len(), "value");
    if scene.explorer.pairs || trace.info().has_grouping_comparator {
        let columns = Pane::inner_width(area);
        // The keys within a group may be longer than any that starts one.
        let keys = group.pairs().take(60).map(|pair| trace.show_key(pair.key));
        let key_width = scene.key_width(groups, columns).max(widest(keys, 0, columns * 2 / 3) + 2);
        let row = move |n: usize, _| scene.pair_row(group.pair(n), Vec::new(), key_width);
        return Pane::list(area, title, group.len(), row)
            .wrapping()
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

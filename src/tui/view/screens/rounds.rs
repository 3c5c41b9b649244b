//! One table of all rounds and, under it, what the selected round changed and counted.

use std::collections::BTreeSet;

use ratatui::layout::Rect;

use super::ScreenSpec;
use crate::text::{clip, count, pad, thousands, width};
use crate::trace::{ChangedRows, LoopEnd, Trace};
use crate::tui::explorer::Explorer;
use crate::tui::keys::ExplorerAction;
use crate::tui::theme;
use crate::tui::view::pane::{Pane, Row};
use crate::tui::view::spans::{Spans, bar, plain, styled, tabbed, widest};
use crate::tui::view::{Scene, Sentence, left, shares, top};

pub const SPEC: ScreenSpec =
    ScreenSpec { panes, sentence, favourites: |_| &[ExplorerAction::Enter] };

const GAP: usize = 2;
const MOST_COLUMN_WIDTH: usize = 24;
/// The panes below list the rest.
const MOST_COUNTER_COLUMNS: usize = 8;
const LEAST_BAR: usize = 4;
const MOST_BAR: usize = 24;
/// The borders and the line of headings.
const TABLE_FRAME: usize = 3;

struct Column {
    heading: String,
    /// One for each round.
    cells: Vec<String>,
    is_figure: bool,
    /// Where room is short, the columns of the highest rank are left out.
    rank: usize,
    width: usize,
}

impl Column {
    fn new(heading: &str, rank: usize, cells: impl Iterator<Item = String>) -> Self {
        let heading = clip(heading, MOST_COLUMN_WIDTH);
        let cells: Vec<String> = cells.collect();
        let width = widest(&cells, width(&heading), usize::MAX);
        Self { heading, cells, is_figure: true, rank, width }
    }

    fn aligned(&self, text: &str) -> String {
        let filler = " ".repeat(self.width.saturating_sub(width(text)));
        let gap = " ".repeat(GAP);
        if self.is_figure { format!("{filler}{text}{gap}") } else { format!("{text}{filler}{gap}") }
    }
}

fn panes(scene: Scene, area: Rect) -> Vec<Pane> {
    let explorer = scene.explorer;
    let height = usize::from(area.height);
    let table_rows = (explorer.traces.len() + TABLE_FRAME).min(height * 2 / 3);
    let [above, below] = top(area, table_rows);
    let mut panes = vec![table(explorer, above)];
    panes.extend(details(explorer, below));
    panes
}

fn table(explorer: &Explorer, area: Rect) -> Pane<'_> {
    let traces = &explorer.traces;
    let room = Pane::inner_width(area);
    let used = |columns: &[Column]| columns.iter().map(|column| column.width + GAP).sum::<usize>();
    let mut columns = columns(explorer);
    while used(&columns) > room + GAP
        && let Some(least_needed) = (1..columns.len()).max_by_key(|&n| columns[n].rank)
    {
        columns.remove(least_needed);
    }
    let bar_width = room.saturating_sub(used(&columns)).min(MOST_BAR);
    let most_changed = traces.iter().filter_map(|trace| changed_rows(trace)).max().unwrap_or(0);
    let headings: String = columns.iter().map(|column| column.aligned(&column.heading)).collect();
    let row = move |round: usize, _| {
        let trace = &traces[round];
        let cells = columns.iter().map(|column| column.aligned(&column.cells[round]));
        let style = if trace.failure().is_some() { theme::ERROR } else { theme::PLAIN };
        let mut line = vec![styled(cells.collect::<String>(), style)];
        if let Some(changed) = changed_rows(trace)
            && bar_width >= LEAST_BAR
        {
            // Full blocks would look like a gap in the selected row.
            let bar = bar(changed, most_changed, bar_width).replace('█', "■");
            line.push(styled(bar, theme::reducer(0)));
        }
        Row::new(line)
    };
    Pane::list(area, count(traces.len(), "round"), traces.len(), row)
        .head(vec![vec![styled(headings, theme::STRONG)]])
        .current(Some(explorer.round))
        // Its rows can be selected, though Enter opens them and follows nothing.
        .subjects(|_| None)
}

fn changed_rows(trace: &Trace) -> Option<u64> {
    trace.changes.as_ref().map(|changes| changes.count() as u64)
}

fn columns(explorer: &Explorer) -> Vec<Column> {
    let traces = &explorer.traces;
    let column = |heading: &str, rank, cell: &dyn Fn(&Trace) -> String| {
        Column::new(heading, rank, traces.iter().map(|trace| cell(trace)))
    };
    let mut columns = vec![Column::new("round", 0, (1..=traces.len()).map(thousands))];
    let jobs = column("job", 2, &|trace| clip(&job_name(explorer, trace), MOST_COLUMN_WIDTH));
    if jobs.cells.iter().any(|name| *name != jobs.cells[0]) {
        columns.push(Column { is_figure: false, ..jobs });
    }
    columns.push(column("records", 5, &|trace| thousands(trace.counters().map_input)));
    columns.push(column("pairs", 6, &|trace| thousands(trace.counters().map_output)));
    columns.push(column("keys", 7, &|trace| thousands(trace.counters().reduce_groups)));
    columns.push(column("rows", 3, &|trace| match trace.failure() {
        Some(_) => "failed".into(),
        None => thousands(trace.row_count()),
    }));
    for name in counter_names(explorer) {
        let rank = if explorer.scenario.waits_for(name) { 1 } else { 4 };
        let amount = |trace: &Trace| thousands(trace.counters().own.get(name).unwrap_or(&0));
        columns.push(column(name, rank, &amount));
    }
    if traces.iter().any(|trace| trace.changes.is_some()) {
        let changed = |trace: &Trace| changed_rows(trace).map(thousands).unwrap_or_default();
        columns.push(column("rows changed", 1, &changed));
    }
    columns
}

/// The jobs' own counters. The one that ends the loop is first.
fn counter_names(explorer: &Explorer) -> Vec<&String> {
    let all: BTreeSet<&String> =
        explorer.traces.iter().flat_map(|trace| trace.counters().own.keys()).collect();
    let mut names = Vec::from_iter(all);
    names.sort_by_cached_key(|name| !explorer.scenario.waits_for(name));
    names.truncate(MOST_COUNTER_COLUMNS);
    names
}

/// A driver's jobs and a job's steps have names of their own.
pub(super) fn job_name(explorer: &Explorer, trace: &Trace) -> String {
    match explorer.scenario.jobs.get(trace.job) {
        Some(job) if job.name() == trace.info().name => job.title(),
        _ => trace.info().name.clone(),
    }
}

fn details(explorer: &Explorer, area: Rect) -> Vec<Pane<'_>> {
    const COUNTERS_WIDTH: usize = 32;
    let round = explorer.selected_round();
    let trace = &explorer.traces[round];
    let number = round + 1;
    let rows_width =
        usize::from(area.width).saturating_sub(COUNTERS_WIDTH.max(usize::from(area.width) / 3));
    let [rows_area, counters_area] = left(area, rows_width);
    let mut panes = Vec::new();
    match &trace.changes {
        Some(changes) if changes.count() == 0 => {
            panes.push(Pane::text(rows_area, format!("Round {number}"), "No row changed."));
        }
        Some(changes) => {
            let [before, after] = shares(rows_area, [1, 1]);
            panes.push(examples(before, format!("Before round {number}"), &changes.gone));
            panes.push(examples(after, format!("After round {number}"), &changes.new));
        }
        None => {
            let rows = trace.all_rows().map(|row| tabbed(&trace.row(row).bytes));
            let title = format!("Output of round {number}");
            panes.push(first_lines(rows_area, title, rows, trace.row_count()));
        }
    }
    panes.push(counters(counters_area, trace));
    panes
}

fn examples(area: Rect, title: String, rows: &ChangedRows) -> Pane<'static> {
    let lines = rows.examples.iter().map(|row| tabbed(row.as_bytes()));
    first_lines(area, title, lines, rows.count as u64)
}

fn counters(area: Rect, trace: &Trace) -> Pane<'static> {
    let counters = trace.counters();
    let mut named = counters.named();
    // The job's own come last, and matter most.
    named.rotate_right(counters.own.len());
    let line = |(name, amount): &(&str, i128)| {
        let amount = thousands(amount);
        let room = Pane::inner_width(area).saturating_sub(amount.len() + 1);
        vec![plain(format!("{} {amount}", pad(&clip(name, room), room)))]
    };
    first_lines(area, "Counters".into(), named.iter().map(line), named.len() as u64)
}

/// As many of `total` lines as fit. It does not scroll, so the arrows stay in the table.
fn first_lines(
    area: Rect,
    title: String,
    lines: impl Iterator<Item = Spans>,
    total: u64,
) -> Pane<'static> {
    let lines: Vec<Spans> = lines.take(Pane::inner_height(area)).collect();
    let hidden = total - lines.len() as u64;
    let note = if hidden > 0 { format!("{} more", thousands(hidden)) } else { String::new() };
    Pane::lines(area, title, lines).note(note)
}

fn sentence(scene: Scene) -> Sentence {
    let explorer = scene.explorer;
    let open = format!("Enter opens round {}.", explorer.selected_round() + 1);
    match explorer.traces.iter().find_map(|trace| trace.loop_end.as_ref()) {
        Some(LoopEnd::Finished(how)) => Sentence::plain(format!("The loop {how}. {open}")),
        Some(LoopEnd::Failed(why)) if explorer.warning.is_none() => {
            Sentence { text: format!("{why}."), style: theme::ERROR }
        }
        _ => Sentence::plain(open),
    }
}

//! The partition lab: each reducer's load, and what other partitioners would give.

use ratatui::layout::Rect;

use super::ScreenSpec;
use crate::cluster;
use crate::engine::{PartitionStrategy, ReducerId};
use crate::explain;
use crate::text::{count, pad, size, thousands};
use crate::trace::{Balance, Trace};
use crate::tui::keys::{ExplorerAction, Setting};
use crate::tui::theme;
use crate::tui::view::axis::{self, Mark};
use crate::tui::view::pane::{Pane, Row};
use crate::tui::view::spans::{Spans, column_block, padded, plain, styled};
use crate::tui::view::{Scene, Sentence, bottom, loads, partition, shares, top};

pub const SPEC: ScreenSpec = ScreenSpec {
    panes: |scene, area| panes(scene, &scene.trace.balance, None, area),
    sentence: |scene| {
        let trace = scene.trace;
        Sentence::plain(sentence(trace, &trace.balance, scene.explorer.shows_diagnosis, false))
    },
    favourites: |_| {
        &[
            ExplorerAction::MoveBoundaries,
            ExplorerAction::ToggleDiagnosis,
            ExplorerAction::Change(Setting::Partitioner),
        ]
    },
};

const BORDERS: usize = 2;
/// A chart of one partitioner has a line of bars at least, and two of text.
const LEAST_CHART_ROWS: usize = 3 + BORDERS;
const MOST_CHART_ROWS: usize = 16;
/// The table of loads keeps room for this many reducers before the other panes get any.
const SURE_REDUCERS: usize = 8;
/// Each frame simulates the job under every partitioner, which must not delay a key.
const MOST_SIMULATED_TASKS_AND_WORKERS: usize = 1_000;

/// `picked` is the boundary that is being moved, if one is.
pub fn panes<'a>(
    scene: Scene<'a>,
    balance: &'a Balance,
    picked: Option<usize>,
    area: Rect,
) -> Vec<Pane<'a>> {
    let trace = scene.trace;
    let height = usize::from(area.height);
    let table_rows = |reducers: usize| reducers + 1 + BORDERS;
    let spare = height.saturating_sub(table_rows(balance.loads.len().min(SURE_REDUCERS)));
    let (area, keys) = keys_pane(scene, balance, picked, area, spare.saturating_sub(1));
    let spare = usize::from(area.height).saturating_sub(table_rows(balance.loads.len()));
    let chart_rows = if height >= 30 { spare.max(LEAST_CHART_ROWS + 1) } else { spare };

    let end = simulated_end(scene, balance);
    let mut comparison = Vec::new();
    let [table, below] = if chart_rows >= LEAST_CHART_ROWS {
        bottom(area, chart_rows.min(MOST_CHART_ROWS))
    } else {
        bottom(area, 1 + usize::from(end.is_some()))
    };
    if chart_rows >= LEAST_CHART_ROWS {
        for (strategy, area) in Balance::COMPARED.iter().zip(shares(below, [1; 4])) {
            comparison.push(chart(scene, strategy, &balance.partitioner.strategy, area));
        }
    } else {
        comparison.push(figures_in_lines(scene, &balance.partitioner.strategy, below));
    }
    let mut title = format!("Loads under {}", explain::partitioner_title(&balance.partitioner));
    match end {
        Some(end) => title += &format!(" · simulated end {end}"),
        None => title += " · simulated end: see mrlens partitions",
    }
    let table = loads::pane(trace, balance, picked, title, table);
    [table].into_iter().chain(keys).chain(comparison).collect()
}

/// When the job would end under a partitioner: `t=14`, or `never` if every worker dies.
fn simulated_end(scene: Scene, balance: &Balance) -> Option<String> {
    let setup = scene.explorer.scenario.options.cluster_setup();
    let tasks = scene.trace.splits().len() + balance.loads.len();
    if tasks + setup.workers > MOST_SIMULATED_TASKS_AND_WORKERS {
        return None;
    }
    let workload = explain::timeline::workload_with(scene.trace, balance);
    let timeline = cluster::simulate(&workload, &setup).ok()?;
    if timeline.has_failed {
        return Some("never".into());
    }
    Some(format!("t={}", thousands(timeline.end)))
}

/// The pane at the top, if it fits in `most_rows`, and the area below it.
fn keys_pane<'a>(
    scene: Scene<'a>,
    balance: &'a Balance,
    picked: Option<usize>,
    area: Rect,
    most_rows: usize,
) -> (Rect, Option<Pane<'a>>) {
    if !balance.partitioner.strategy.has_boundaries() {
        return keys_by_reducer(
            scene,
            balance,
            area,
            most_rows.saturating_sub(LEAST_CHART_ROWS - 1),
        );
    }
    let mark = picked.map_or(Mark::Nothing, Mark::Boundary);
    let draw = |bar_rows| {
        axis::lines(scene.trace, &balance.partitioner, mark, Pane::inner_width(area), bar_rows)
    };
    let bar_rows = (usize::from(area.height) / 7).max(most_rows / 3).max(1);
    let mut lines = draw(bar_rows);
    if let excess @ 1.. = (lines.len() + BORDERS).saturating_sub(most_rows) {
        lines = draw(bar_rows.saturating_sub(excess));
    }
    if lines.is_empty() {
        return (area, None);
    }
    let title = match picked {
        Some(n) => {
            format!("Moving boundary {} of {}", n + 1, balance.partitioner.boundaries().len())
        }
        None => format!("{} in order, not to scale", count(scene.trace.keys().len(), "key")),
    };
    let [above, rest] = top(area, lines.len() + BORDERS);
    (rest, Some(Pane::lines(above, title, lines)))
}

/// Without boundaries there is no axis, so each reducer's first keys are listed.
fn keys_by_reducer<'a>(
    scene: Scene<'a>,
    balance: &Balance,
    area: Rect,
    most_rows: usize,
) -> (Rect, Option<Pane<'a>>) {
    let reducers = balance.loads.len();
    let room = most_rows.saturating_sub(BORDERS);
    if room == 0 || reducers.div_ceil(room) > 3 {
        return (area, None);
    }
    let per_line = reducers.div_ceil(room);
    let row = move |line: usize, columns: usize| {
        let keys = |reducer: usize| {
            let name = styled(format!("r{reducer} "), theme::reducer(reducer).bold());
            let room = (columns / per_line).saturating_sub(name.width() + 2);
            let keys = partition::keys_of(scene, ReducerId(reducer), room);
            padded([vec![name], keys].concat(), columns / per_line)
        };
        Row::new((line * per_line..reducers).take(per_line).flat_map(keys).collect())
    };
    let lines = reducers.div_ceil(per_line);
    let [above, rest] = top(area, lines + BORDERS);
    (rest, Some(Pane::list(above, "Each reducer's keys", lines, row)))
}

/// The same keys under one partitioner, on the same scale as the others.
fn chart<'a>(
    scene: Scene,
    strategy: &PartitionStrategy,
    in_use: &PartitionStrategy,
    area: Rect,
) -> Pane<'a> {
    let trace = scene.trace;
    let Some(balance) = trace.alternative(strategy) else {
        return Pane::text(area, strategy.name(), "Needs numbers as keys.");
    };
    let columns = Pane::inner_width(area).max(1);
    let height = Pane::inner_height(area).saturating_sub(2).max(1);
    let most_work = |balance: &Balance| balance.load(balance.busiest()).work.total() as u64;
    let most = trace.alternatives.iter().map(most_work).max().unwrap_or(0).max(1);
    let per_bar = balance.loads.len().div_ceil(columns);
    let thickness = (columns / balance.loads.len()).clamp(1, 8);
    let bars: Vec<u64> = balance
        .loads
        .chunks(per_bar)
        .map(|loads| loads.iter().map(|load| load.work.total() as u64).max().unwrap_or(0))
        .collect();
    let block = |bar: usize, level: usize| {
        let is_idle = bars[bar] == 0 && level == 0;
        let glyph = if is_idle { "·" } else { column_block(bars[bar], most, level, height) };
        styled(pad(&glyph.repeat((thickness - 1).max(1)), thickness), theme::reducer(bar * per_bar))
    };
    let level = |level| (0..bars.len()).map(|bar| block(bar, level)).collect();
    let mut lines: Vec<Spans> = (0..height).rev().map(level).collect();
    lines.push(vec![styled(format!("skew {:.1}", balance.skew()), theme::STRONG)]);
    lines.push(vec![plain(explain::sortedness(trace, balance))]);
    let mark = if strategy == in_use { " (in use)" } else { "" };
    let pane = Pane::lines(area, format!("{}{mark}", strategy.name()), lines);
    match simulated_end(scene, balance) {
        Some(end) => pane.note(format!("end {end}")),
        None => pane,
    }
}

/// What is left of the charts when the table needs their room.
fn figures_in_lines<'a>(scene: Scene, in_use: &PartitionStrategy, area: Rect) -> Pane<'a> {
    let mut skews = vec![plain(" Skew under")];
    let mut ends = vec![plain(" Simulated end")];
    for other in &scene.trace.alternatives {
        let name = other.name_as_alternative();
        let strategy = &other.partitioner.strategy;
        let style = if strategy == in_use { theme::STRONG.reversed() } else { theme::STRONG };
        skews.extend([plain("  "), styled(format!("{name} {:.1}", other.skew()), style)]);
        if let Some(end) = simulated_end(scene, other) {
            ends.extend([plain("  "), styled(format!("{name} {end}"), style)]);
        }
    }
    let lines = if ends.len() > 1 { vec![skews, ends] } else { vec![skews] };
    Pane::lines(area, "", lines).without_border()
}

pub fn sentence(trace: &Trace, balance: &Balance, why: bool, is_moving: bool) -> String {
    if why {
        return explain::diagnose(trace, balance).explanation;
    }
    let busiest = balance.busiest();
    let work = balance.load(busiest).work;
    let mut pairs = count(work.pairs, "pair");
    if work.is_mostly_bytes() {
        pairs += &format!(" of {}", size(work.bytes));
    }
    let load = format!("{pairs} in and {} out", count(work.rows, "row"));
    if balance.is_even() {
        return format!("The work is even: the busiest reducer has {load}.");
    }
    let offer = if is_moving { "" } else { " Press w for the cause and the cure." };
    format!("Reducer {busiest} has {load}: {:.1} times the mean work.{offer}", balance.skew())
}

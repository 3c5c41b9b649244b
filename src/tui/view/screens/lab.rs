//! The partition lab: each reducer's load, and what other partitioners would give.

use ratatui::layout::Rect;

use super::ScreenSpec;
use crate::engine::{PartitionStrategy, ReducerId};
use crate::explain::{self, LOAD_HEADINGS};
use crate::text::{count, pad, thousands};
use crate::trace::{Balance, Subject, Trace};
use crate::tui::keys::{ExplorerAction, Setting};
use crate::tui::theme;
use crate::tui::view::Sentence;
use crate::tui::view::axis::{self, Mark};
use crate::tui::view::pane::{Pane, Row};
use crate::tui::view::spans::{Spans, bar, column_block, padded, plain, squeeze, styled, widest};
use crate::tui::view::{Scene, bottom, partition, shares, top};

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

/// `picked` is the boundary that is being moved, if one is.
pub fn panes<'a>(
    scene: Scene<'a>,
    balance: &'a Balance,
    picked: Option<usize>,
    area: Rect,
) -> Vec<Pane<'a>> {
    let trace = scene.trace;
    let axis_height = usize::from(area.height) / 9;
    let lines = axis::lines(
        trace,
        &balance.partitioner,
        picked.map_or(Mark::Nothing, Mark::Boundary),
        Pane::inner_width(area),
        axis_height,
    );
    let reducers = balance.loads.len();
    let comparison_height = (2 * axis_height).saturating_sub(3).max(1) + 4;
    // The table of loads comes first, so reducers share a line of keys when room is short.
    let room = usize::from(area.height).saturating_sub(comparison_height + reducers + 5).max(3);
    let per_line = reducers.div_ceil(room).min(3);
    let [above, area] = top(
        area,
        if lines.is_empty() { reducers.div_ceil(per_line).min(room) } else { lines.len() } + 2,
    );
    let [loads, below] = bottom(area, comparison_height);
    let keys = if lines.is_empty() {
        let row = move |line: usize, columns: usize| {
            let keys = |reducer: usize| {
                let name = styled(format!("r{reducer} "), theme::reducer(reducer).bold());
                let room = (columns / per_line).saturating_sub(name.width() + 2);
                padded(
                    [vec![name], partition::keys_of(scene, ReducerId(reducer), room)].concat(),
                    columns / per_line,
                )
            };
            Row::new((line * per_line..reducers).take(per_line).flat_map(keys).collect())
        };
        Pane::list(above, "Each reducer's keys", reducers.div_ceil(per_line), row)
    } else {
        let title = picked.map_or("Keys in order".into(), |n| {
            format!("Moving boundary {} of {}", n + 1, balance.partitioner.boundaries().len())
        });
        Pane::lines(above, title, lines)
    };
    let strategies = [PartitionStrategy::Hash, PartitionStrategy::Range, PartitionStrategy::Sample]
        .into_iter()
        .zip(shares(below, [1, 1, 1]));
    [loads_pane(trace, balance, picked, loads), keys]
        .into_iter()
        .chain(strategies.map(|(strategy, area)| {
            alternative(trace, strategy, &balance.partitioner.strategy, area)
        }))
        .collect()
}

fn loads_pane<'a>(
    trace: &'a Trace,
    balance: &'a Balance,
    picked: Option<usize>,
    area: Rect,
) -> Pane<'a> {
    let reducers = balance.loads.len();
    let ReducerId(busiest) = balance.busiest();
    let most = balance.most_pairs();
    let columns = Pane::inner_width(area);
    let anchor = picked.unwrap_or(busiest);
    let near = (anchor.saturating_sub(8)..reducers.min(anchor + 8)).chain([busiest, reducers - 1]);
    let headings = LOAD_HEADINGS
        .map(|heading| heading.replace("reducer", "").replace(" keys", "").replace(" key", ""));
    let sample: Vec<[String; 8]> = near
        .map(|reducer| explain::load_cells(trace, balance, ReducerId(reducer)))
        .chain([headings.clone()])
        .collect();
    let mut widths: [usize; 8] =
        std::array::from_fn(|column| widest(sample.iter().map(|cells| &cells[column]), 0, 60));
    let bar_width = (columns / 8).min(24);
    let figures: usize = widths[..5].iter().sum::<usize>() + bar_width + 14;
    squeeze(&mut widths[5..], columns.saturating_sub(figures));
    let line = move |cells: [String; 8], load: String, style| -> Spans {
        let figures = (1..5).map(|n| format!(" {:>1$} ", cells[n], widths[n]));
        let keys = (5..8).map(|n| format!(" {}", pad(&cells[n], widths[n])));
        vec![
            styled(pad(&cells[0], widths[0] + 1), style),
            styled(pad(&load, bar_width), style),
            plain(figures.chain(keys).collect::<String>()),
        ]
    };
    let head = line(headings, String::new(), theme::PLAIN)
        .into_iter()
        .map(|span| span.style(theme::STRONG))
        .collect();
    let row = move |reducer: usize, _| {
        let cells = line(
            explain::load_cells(trace, balance, ReducerId(reducer)),
            bar(balance.loads[reducer].pairs, most, bar_width),
            theme::reducer(reducer),
        );
        Row::new(cells).active(picked.is_some_and(|n| n == reducer || n + 1 == reducer))
    };
    let title = format!(
        "Loads under {} {}",
        balance.partitioner.strategy.name(),
        if balance.partitioner.strategy.has_boundaries() { "boundaries" } else { "partitioning" }
    );
    let pane = Pane::list(area, title.replace("sample ", "sampled "), reducers, row)
        .head(vec![head])
        .around(anchor);
    pane.note(explain::verdict(trace, balance)).subjects(move |reducer| {
        Some(Subject::Key(trace.heaviest_key(&balance.loads[reducer])?.into()))
    })
}

/// The same keys under one partitioner, on the same scale as the others.
fn alternative<'a>(
    trace: &Trace,
    strategy: PartitionStrategy,
    used: &PartitionStrategy,
    area: Rect,
) -> Pane<'a> {
    let Some(balance) = trace.alternative(&strategy) else {
        return Pane::text(area, strategy.name(), "Needs numbers as keys.");
    };
    let columns = Pane::inner_width(area).max(1);
    let height = Pane::inner_height(area).saturating_sub(2).max(1);
    let most = trace.alternatives.iter().map(|other| other.most_pairs()).max().unwrap_or(0).max(1);
    let per_column = balance.loads.len().div_ceil(columns);
    let thickness = (columns / balance.loads.len()).clamp(1, 8);
    let heights: Vec<u64> = balance
        .loads
        .chunks(per_column)
        .map(|loads| loads.iter().map(|load| load.pairs).max().unwrap_or(0))
        .collect();
    let block = |column: usize, level: usize| {
        let pairs = heights[column];
        let glyph =
            if pairs == 0 && level == 0 { "·" } else { column_block(pairs, most, level, height) };
        styled(
            pad(&glyph.repeat((thickness - 1).max(1)), thickness),
            theme::reducer(column * per_column),
        )
    };
    let mut lines: Vec<Spans> = (0..height)
        .rev()
        .map(|level| (0..heights.len()).map(|column| block(column, level)).collect())
        .collect();
    let order = explain::sortedness(trace, balance);
    lines.push(vec![plain(format!(
        "skew {:.1}, most {}",
        balance.skew(),
        thousands(balance.most_pairs())
    ))]);
    lines.push(vec![plain(format!("{} idle, {order}", thousands(balance.idle().len())))]);
    let is_used = strategy == *used;
    Pane::lines(
        area,
        format!("{}{}", strategy.name(), if is_used { " (in use)" } else { "" }),
        lines,
    )
}

pub fn sentence(trace: &Trace, balance: &Balance, why: bool, is_moving: bool) -> String {
    if why {
        return explain::diagnose(trace, balance).explanation;
    }
    let busiest = balance.busiest();
    let pairs = balance.most_pairs();
    let why = if is_moving { "" } else { " Press w to hear which kind of skew it is." };
    if balance.is_even() {
        format!("The load is even: no reducer has more than {}.", count(pairs, "pair"))
    } else {
        format!(
            "Reducer {busiest} has the most, {}: {:.1} times the mean.{why}",
            count(pairs, "pair"),
            balance.skew()
        )
    }
}

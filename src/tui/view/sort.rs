//! The end of phase 3: a mapper sorts its pairs by key, into one run for each reducer.

use ratatui::layout::{Constraint, Layout, Rect};

use super::groups::{Label, flow, hanging};
use super::map::{pair_lines, pair_spans, pair_width};
use super::pane::{Pane, Row};
use super::spans::{plain, span_width, styled};
use super::wrapping::{MOST_LINES, lines_each, wrap_spans};
use super::{Scene, left};
use crate::engine::ReducerId;
use crate::text::{count, pad, thousands};
use crate::trace::Subject;
use crate::tui::theme;

/// No pane lists more of one run.
const MOST_LISTED: usize = 200;
/// What a pane's border and gutter take.
const FRAME: usize = 4;

pub fn panes(scene: Scene, area: Rect) -> Vec<Pane> {
    let trace = scene.trace;
    let columns = usize::from(area.width);
    let reducers = trace.reducer_count();
    let pair_width = pair_width(trace, trace.sent(scene.step.mapper()));
    let before_width = (pair_width + target_width(scene) + FRAME).max(24);
    let run_width = (pair_width + FRAME).max(run_title(ReducerId(reducers)).len() + FRAME);

    if before_width + reducers * run_width > columns {
        let [before, after] = left(area, before_width.min(columns / 2));
        return vec![before_pane(scene, before), all_runs_pane(scene, after)];
    }
    let spare = columns - before_width - reducers * run_width;
    let [before, after] = left(area, before_width + spare / (reducers + 1));
    let areas = Layout::horizontal(vec![Constraint::Fill(1); reducers]).split(after);
    let runs = trace.reducers().map(|reducer| run_pane(scene, areas[reducer.0], reducer));
    [before_pane(scene, before)].into_iter().chain(runs).collect()
}

fn run_title(reducer: ReducerId) -> String {
    format!("Sorted run for r{reducer}")
}

fn target_width(scene: Scene) -> usize {
    format!("r{}  ", scene.trace.partitioner().reducers - 1).len()
}

/// The mapper's pairs in the order that they were written, each with its reducer.
fn before_pane(scene: Scene, area: Rect) -> Pane {
    let trace = scene.trace;
    let mapper = scene.step.mapper();
    let row = move |n: usize, columns: usize| {
        let pair = trace.nth_sent(mapper, n);
        let reducer = trace.reducer_of(pair.id);
        let target = pad(&format!("r{reducer}"), target_width(scene));
        let lines = lines_each(area, trace.sent(mapper).pair_count());
        pair_lines(scene, vec![styled(target, theme::reducer(reducer.0))], pair, columns, lines)
    };
    let order = if trace.is_combined() { "combined" } else { "unsorted" };
    Pane::list(area, format!("Mapper {mapper}, {order}"), trace.sent(mapper).pair_count(), row)
        .subjects(move |n| Some(Subject::Sent(trace.nth_sent(mapper, n).id)))
}

fn run_pane(scene: Scene, area: Rect, reducer: ReducerId) -> Pane {
    let trace = scene.trace;
    let mapper = scene.step.mapper();
    let all = trace.traffic(mapper, reducer) as usize;
    let pairs: Vec<_> = trace.sorted_run(mapper, reducer).take(MOST_LISTED).collect();
    let ids: Vec<_> = pairs.iter().map(|pair| pair.id).collect();
    let unlisted = all.saturating_sub(pairs.len());
    let row = move |n: usize, columns| match pairs.get(n) {
        Some(&pair) => pair_lines(scene, Vec::new(), pair, columns, lines_each(area, all)),
        None => Row::new(vec![plain(format!("+{} more", thousands(unlisted)))]),
    };
    Pane::list(area, run_title(reducer), ids.len() + usize::from(unlisted > 0), row)
        .tinted(theme::reducer(reducer.0))
        .note(count(all, "pair"))
        .subjects(move |n| ids.get(n).copied().map(Subject::Sent))
}

/// A heading, and then one pair to a line.
fn run_as_column(scene: Scene, reducer: ReducerId, columns: usize) -> Row {
    let mapper = scene.step.mapper();
    let pairs = count(scene.trace.traffic(mapper, reducer), "pair");
    let name = styled(format!("For reducer {reducer}"), theme::reducer(reducer.0).bold());
    let mut lines = vec![vec![name, plain(format!(": {pairs}"))]];
    for pair in scene.trace.sorted_run(mapper, reducer) {
        let text = wrap_spans(pair_spans(scene, pair), columns.saturating_sub(2), MOST_LINES);
        lines.extend(hanging(vec![plain("  ")], text));
    }
    Row::tall(lines)
}

/// The runs one under another, where they have no room side by side.
fn all_runs_pane(scene: Scene, area: Rect) -> Pane {
    let trace = scene.trace;
    let mapper = scene.step.mapper();
    let all = trace.sent(mapper).pair_count();
    let spare_lines = Pane::inner_height(area).saturating_sub(trace.reducer_count());
    let row = move |n: usize, columns: usize| {
        let reducer = ReducerId(n);
        let pairs = trace.traffic(mapper, reducer) as usize;
        if all <= spare_lines {
            return run_as_column(scene, reducer, columns);
        }
        let name = pad(&format!("r{reducer}"), target_width(scene));
        let name = vec![styled(name, theme::reducer(n).bold())];
        if pairs == 0 {
            return Row::new([name, vec![plain("no pairs")]].concat());
        }
        let run = trace.sorted_run(mapper, reducer);
        let room = columns.saturating_sub(span_width(&name));
        let labels = run.map(|pair| Label::one(plain(trace.show_pair(pair))));
        let lines = flow(labels, pairs, room, 1 + spare_lines * pairs / all).lines;
        Row::tall(hanging(name, lines))
    };
    Pane::list(area, "One sorted run for each reducer", trace.reducer_count(), row)
}

//! Phase 3: one mapper sending one key's pairs to a reducer, the arithmetic, and the loads.

use ratatui::layout::Rect;

use super::groups::{Label, Room, flow, hanging};
use super::pane::{Pane, Row};
use super::spans::{Spans, bar, plain, styled, widest, wrap};
use super::{Scene, axis, bottom, is_wide, shares, top};
use crate::engine::{Pair, ReducerId};
use crate::explain;
use crate::text::{count, pad, percent, width};
use crate::trace::Subject;
use crate::tui::theme;

/// The current pair and a border. The mapper's output gives way this far, to show every reducer.
const LEAST_SENT_HEIGHT: usize = 3;

pub fn panes(scene: Scene, area: Rect) -> Vec<Pane> {
    let trace = scene.trace;
    let columns = Pane::inner_width(area);
    let Some(group) = trace.group(scene.step) else { return Vec::new() };
    let key = group.key();
    let reducer = trace.reducer_of(group.ids[0]);
    let partitioner = trace.partitioner();
    let mut lines = axis::lines(
        trace,
        partitioner,
        axis::Mark::Key(key),
        columns,
        usize::from(area.height) / 9,
    );
    let mut arithmetic = explain::partition_arithmetic(trace, key, reducer);
    if let Some(formula) = &partitioner.width_formula {
        arithmetic = format!("{formula}    {arithmetic}");
    }
    let goal = format!("  → reducer {reducer}");
    for line in wrap(&arithmetic, columns.saturating_sub(width(&goal))) {
        lines.push(vec![styled(line, theme::STRONG)]);
    }
    if let Some(last) = lines.last_mut() {
        last.push(styled(goal, theme::reducer(reducer.0).bold()));
    }

    let [above, area] = top(area, lines.len() + 2);
    let [sent, loads] = if is_wide(area) {
        shares(area, [4, 5])
    } else {
        // The loads get the rows that the mapper's keys leave, and at least one for each reducer.
        let height = usize::from(area.height);
        let spare = height.saturating_sub(trace.sent(scene.step.mapper()).pair_count() + 2);
        let all_reducers = partitioner.reducers + 2;
        let mut rows = all_reducers.max(spare).min(height * 3 / 5);
        if all_reducers + LEAST_SENT_HEIGHT <= height {
            rows = rows.max(all_reducers);
        }
        bottom(area, rows)
    };
    vec![
        sent_pane(scene, sent),
        loads_pane(scene, loads, reducer),
        Pane::lines(above, format!("Where {} goes", trace.name_key(key)), lines),
    ]
}

fn sent_pane(scene: Scene, area: Rect) -> Pane {
    let trace = scene.trace;
    let progress = trace.partition_progress(scene.step);
    let sent = trace.sent(scene.step.mapper());
    let title = format!("Mapper {}'s output", scene.step.mapper());
    let digits = (trace.reducer_count() - 1).to_string().len();
    let target = move |pair: Pair| {
        let reducer = trace.reducer_of(pair.id);
        if progress.is_sent(pair) {
            vec![styled(pad(&format!("→ r{reducer}"), digits + 5), theme::reducer(reducer.0))]
        } else {
            vec![plain(pad("→ ?", digits + 5))]
        }
    };
    // Nothing is grouped yet, so the pairs stand as they were emitted, as in the map phase.
    if !scene.explorer.pairs {
        let key_width = scene.key_width(sent, Pane::inner_width(area));
        let row = move |n: usize, _| {
            let pair = progress.pair(n);
            scene
                .pair_row(pair, target(pair), key_width)
                .active(pair.key == progress.current().key())
        };
        return Pane::list(area, title, sent.pair_count(), row)
            .wrapping()
            .around(progress.pairs_before_current())
            .subjects(move |n| Some(Subject::Sent(progress.pair(n).id)));
    }
    let lines = (Pane::inner_height(area) / sent.len().max(1)).max(1);
    let row = move |n: usize, columns| {
        let group = progress.group(n);
        let lines = if n == scene.step.index { lines.max(4) } else { lines.max(2) };
        let room = Room { lead: target(group.pair(0)), columns, lines };
        scene.group_row(sent, group.index, group.len(), room)
    };
    Pane::list(area, title, sent.len(), row)
        .current(Some(scene.step.index))
        .subjects(move |n| Some(Subject::Key(progress.group(n).key().into())))
}

fn loads_pane(scene: Scene, area: Rect, current: ReducerId) -> Pane {
    let trace = scene.trace;
    let balance = &trace.balance;
    let reducers = balance.loads.len();
    let most = balance.most_pairs();
    let all = balance.work().pairs;
    let key_range = move |reducer| explain::key_range(trace, &balance.partitioner, reducer);
    let near = (current.0.saturating_sub(20)..reducers.min(current.0 + 20)).map(ReducerId);
    let range_width = widest(near.map(key_range), 0, 32);
    let lines_each = (Pane::inner_height(area) / reducers).max(1);
    let pairs_width = count(most, "pair").len().max(8);
    let row = move |n: usize, columns: usize| {
        let reducer = ReducerId(n);
        let load = balance.load(reducer);
        let name = pad(&format!("r{reducer}"), 3 + (reducers - 1).to_string().len());
        let pairs =
            if load.work.pairs == 0 { "0 pairs".into() } else { count(load.work.pairs, "pair") };
        let percent = if load.keys == 0 { "idle".into() } else { percent(load.work.pairs, all) };
        let figures = format!(" {pairs:>pairs_width$} {percent:>4}  ");
        let range =
            if range_width > 0 { pad(&key_range(reducer), range_width + 2) } else { String::new() };
        let room = columns.saturating_sub(name.len() + width(&range) + figures.len());
        let bar_width = (room / 4).min(30);
        let line = vec![
            styled(name, theme::reducer(n)),
            plain(range),
            styled(bar(load.work.pairs, most, bar_width), theme::reducer(n)),
            plain(figures),
        ];
        // The keys would give a prediction away.
        if scene.explorer.predicting {
            return Row::new(line);
        }
        Row::tall(hanging(line, key_lines(scene, reducer, room - bar_width, lines_each)))
    };
    Pane::list(area, "What each reducer gets in the end", reducers, row)
        .current(Some(current.0))
        .subjects(move |n| Some(Subject::Key(trace.heaviest_key(&balance.loads[n])?.into())))
        .note(explain::verdict(trace, balance))
}

/// A reducer's keys, as many as fit.
pub fn keys_of(scene: Scene, reducer: ReducerId, columns: usize) -> Spans {
    key_lines(scene, reducer, columns, 1).concat()
}

fn key_lines(scene: Scene, reducer: ReducerId, columns: usize, lines: usize) -> Vec<Spans> {
    let groups = scene.trace.received(reducer);
    let keys = groups.iter().map(|group| Label::one(plain(scene.trace.show_group(&group))));
    flow(keys, groups.len(), columns, lines).lines
}

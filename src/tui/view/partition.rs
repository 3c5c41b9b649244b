//! Phase 3: one mapper sending one key's pairs to a reducer, the arithmetic, and the loads.

use ratatui::layout::Rect;

use super::pane::{Pane, Row};
use super::spans::{Spans, bar, plain, styled, widest, wrap};
use super::{Scene, axis, bottom, groups, is_wide, shares, top};
use crate::engine::PairId;
use crate::text::{count, pad, width};
use crate::trace::Subject;
use crate::tui::theme;

pub fn panes(scene: Scene, area: Rect) -> Vec<Pane> {
    let trace = scene.trace;
    let columns = Pane::inner_width(area);
    let Some(group) = trace.group(scene.step) else { return Vec::new() };
    let key = group.key();
    let reducer = trace.run.reducer_of(group.ids[0]);
    let partitioner = &trace.run.partitioner;
    let mut lines = axis::lines(
        trace,
        partitioner,
        axis::Mark::Key(key),
        columns,
        usize::from(area.height) / 9,
    );
    let sum = trace.arithmetic(key, reducer);
    let goal = format!("  → reducer {reducer}");
    let sum = partitioner
        .width_formula
        .as_ref()
        .map_or(sum.clone(), |working| format!("{working}    {sum}"));
    lines.extend(
        wrap(&sum, columns.saturating_sub(width(&goal)))
            .into_iter()
            .map(|line| vec![styled(line, theme::STRONG)]),
    );
    lines
        .last_mut()
        .into_iter()
        .for_each(|line| line.push(styled(&goal, theme::reducer(reducer).bold())));

    let [above, area] = top(area, lines.len() + 2);
    let [sent, loads] = if is_wide(area) {
        shares(area, [2, 3])
    } else {
        bottom(area, (partitioner.reducers + 2).min(usize::from(area.height) * 3 / 5))
    };
    vec![
        sent_pane(scene, sent),
        loads_pane(scene, loads, reducer),
        Pane::lines(above, format!("Where {} goes", trace.name_key(key)), lines),
    ]
}

fn sent_pane(scene: Scene, area: Rect) -> Pane {
    let trace = scene.trace;
    let mapper = scene.step.task;
    let current = scene.step.index;
    let listing = trace.run.mappers[mapper].sent();
    let shelf = trace.sent(mapper);
    let title = format!("Mapper {mapper}'s output");
    let group = move |n: usize| listing.first_seen[n] as usize;
    let newest = shelf.get(group(current));
    let digits = (trace.run.reducers.len() - 1).to_string().len();
    // A key has its reducer once its first pair has been sent.
    let target = move |place: PairId, first: PairId| {
        let reducer = trace.run.reducer_of(place);
        let text = if first <= newest.ids[0] { format!("→ r{reducer}") } else { String::new() };
        vec![styled(pad(&text, digits + 5), theme::reducer(reducer))]
    };
    if scene.explorer.pairs {
        let key_width = scene.key_width(shelf, Pane::inner_width(area));
        let row = move |n: usize, _| {
            let pair = shelf.store.pair(listing.id(n));
            let first = shelf.find(pair.key).map_or(pair.id, |group| shelf.get(group).ids[0]);
            scene.pair_row(pair, target(pair.id, first), key_width).active(pair.key == newest.key())
        };
        let anchor = listing.count_while(|place| place < newest.ids[0]);
        return Pane::list(area, title, listing.len(), row)
            .around(anchor)
            .subjects(move |n| Some(Subject::Sent(listing.id(n))));
    }
    let row = move |n: usize, columns| {
        let places = shelf.get(group(n)).ids;
        scene.group_row(shelf, group(n), places.len(), (target(places[0], places[0]), columns, 1))
    };
    Pane::list(area, title, shelf.groups.len(), row)
        .current(Some(current))
        .subjects(move |n| Some(Subject::Key(shelf.get(group(n)).key().into())))
}

fn loads_pane(scene: Scene, area: Rect, current: usize) -> Pane {
    let trace = scene.trace;
    let balance = &scene.trace.balance;
    let reducers = balance.loads.len();
    let most = balance.busiest().1;
    let near = current.saturating_sub(20)..reducers.min(current + 20);
    let stretch = widest(near.map(|reducer| trace.stretch(&balance.partitioner, reducer)), 0, 32);
    let row = move |reducer: usize, columns: usize| {
        let load = &balance.loads[reducer];
        let name = pad(&format!("r{reducer}"), 3 + (reducers - 1).to_string().len());
        let figures = format!(
            " {:>1$} {2:>4}  ",
            if load.pairs == 0 { "0 pairs".into() } else { count(load.pairs, "pair") },
            count(most, "pair").len().max(8),
            balance.share(reducer)
        );
        let range = if stretch > 0 {
            pad(&trace.stretch(&balance.partitioner, reducer), stretch + 2)
        } else {
            String::new()
        };
        let room = columns.saturating_sub(name.len() + width(&range) + figures.len());
        let bar_width = (room / 3).min(30);
        // The keys would give a prediction away.
        let keys = if scene.explorer.predicting {
            Vec::new()
        } else {
            keys_of(scene, reducer, room - bar_width)
        };
        Row::new(
            [
                vec![
                    styled(name, theme::reducer(reducer)),
                    plain(range),
                    styled(bar(load.pairs, most, bar_width), theme::reducer(reducer)),
                    plain(figures),
                ],
                keys,
            ]
            .concat(),
        )
    };
    let heaviest = move |reducer: usize| {
        balance.loads[reducer]
            .heaviest
            .first()
            .map(|&(place, _)| Subject::Key(trace.run.sent.key(place).into()))
    };
    Pane::list(area, "Partitions (whole run)", reducers, row)
        .current(Some(current))
        .subjects(heaviest)
        .note(balance.verdict(&trace.run))
}

/// A reducer's keys, as many as fit.
pub fn keys_of(scene: Scene, reducer: usize, columns: usize) -> Spans {
    let shelf = scene.trace.received(reducer);
    let keys = (0..shelf.groups.len())
        .map(|group| (plain(scene.trace.show_key(shelf.get(group).key())), 1));
    groups::flow(keys, shelf.groups.len(), columns, 1).0.concat()
}

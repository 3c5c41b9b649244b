//! Phase 4: one key's values gathering from the mappers' sorted runs.

use std::ops::Range;

use ratatui::layout::Rect;

use super::groups::hanging;
use super::pane::{Pane, Row};
use super::spans::{Spans, plain, styled};
use super::{Scene, shares};
use crate::engine::ValueOrder;
use crate::text::{pad, thousands};
use crate::trace::Subject;
use crate::tui::theme;

/// How far to look in a mapper's keys for the next ones that go to this reducer.
const LOOK_AHEAD: usize = 400;

pub fn panes(scene: Scene, area: Rect) -> Vec<Pane> {
    let trace = scene.trace;
    let reducer = scene.step.task;
    let index = scene.step.index;
    let shelf = trace.received(reducer);
    let title = format!("Key groups on reducer {reducer}");
    let [runs, gathered] = shares(area, [9, 11]);
    let parts = trace.shares(reducer, &shelf.get(index));
    let runs = runs_pane(scene, runs, parts.clone());
    let groups = if scene.explorer.pairs {
        scene.shelf_pane(gathered, title, shelf, index + 1, Some(index), Subject::Sent)
    } else {
        let height = Pane::inner_height(gathered);
        let is_in_mapper_order =
            trace.settings().value_order == ValueOrder::Input && shelf.groups.is_in_key_order();
        let row = move |n: usize, columns: usize| match n == index {
            true if is_in_mapper_order && parts.len() <= height * 2 / 3 => {
                by_mapper(scene, &parts, columns, height * 2 / 3)
            }
            is_current => scene.group_row(
                shelf,
                n,
                shelf.get(n).len(),
                (Vec::new(), columns, if is_current { height / 2 } else { 2 }),
            ),
        };
        Pane::list(gathered, title, index + 1, row)
            .current(Some(index))
            .subjects(move |n| Some(Subject::Key(shelf.get(n).key().into())))
    };
    vec![groups.tinted(theme::reducer(reducer)).note("Hadoop promises no order in a group"), runs]
}

/// The current group, with the mapper that each of its values comes from.
fn by_mapper(scene: Scene, parts: &[(usize, Range<usize>)], columns: usize, lines: usize) -> Row {
    let trace = scene.trace;
    let shelf = scene.trace.received(scene.step.task);
    let key = shelf.get(scene.step.index).key();
    let key_width = scene.key_width(shelf, columns);
    let label = 2 + parts.last().map_or(0, |(mapper, _)| mapper.to_string().len());
    let share = |(mapper, pairs): &(usize, Range<usize>)| {
        let values = scene.values(
            trace.sent(*mapper),
            pairs.clone(),
            columns.saturating_sub(key_width + label),
            lines / parts.len(),
        );
        hanging(vec![plain(pad(&format!("m{mapper}"), label))], values)
    };
    let lines: Vec<Spans> =
        parts.iter().flat_map(share).chain(parts.is_empty().then(Vec::new)).collect();
    Row::tall(hanging(vec![scene.key_cell(key, key_width)], lines)).followed(scene.follows(key))
}

/// What each mapper has left for this reducer, from the current key on.
fn runs_pane(scene: Scene, area: Rect, parts: Vec<(usize, Range<usize>)>) -> Pane {
    let trace = scene.trace;
    let reducer = scene.step.task;
    let senders = trace.senders(reducer);
    let key = trace.run.group(reducer, scene.step.index).key();
    let each = (Pane::inner_height(area) / senders.len()).clamp(2, 9) - 1;
    // The list holds each mapper's heading and then `each` lines of its run.
    let run_of = move |mapper: usize| {
        let shelf = trace.sent(mapper);
        let ahead = (shelf.groups.rank(shelf.store, key)..shelf.groups.len()).take(LOOK_AHEAD);
        ahead
            .filter(move |&group| trace.run.reducer_of(shelf.get(group).ids[0]) == reducer)
            .flat_map(move |group| shelf.runs(shelf.groups.range(group)))
    };
    let lines_of = move |mapper: usize| {
        run_of(mapper).flat_map(move |(place, times)| {
            if times > each { vec![(place, times)] } else { vec![(place, 1); times] }
        })
    };
    let first_active =
        parts.first().map_or(0, |(first, _)| senders.partition_point(|(mapper, _)| mapper < first));
    let key_width = scene.key_width(trace.received(reducer), Pane::inner_width(area));
    let last_key = trace.run.group(reducer, scene.step.index);
    let last_key = last_key.pair(last_key.len() - 1).key;
    let row = move |n: usize, _| {
        let (mapper, pairs) = senders[n / (each + 1)];
        let line = n % (each + 1);
        let Some(line) = line.checked_sub(1) else {
            return Row::new(vec![
                styled(format!("from mapper {mapper}"), theme::STRONG),
                plain(format!(" (sent {})", thousands(pairs))),
            ]);
        };
        let Some((place, times)) = lines_of(mapper).nth(line) else { return Row::new(Vec::new()) };
        let pair = trace.run.sent.pair(place);
        let repeat = if times > 1 { format!(" ×{}", thousands(times)) } else { String::new() };
        let more =
            if line + 1 == each && lines_of(mapper).nth(each).is_some() { " …" } else { "" };
        let spans = vec![
            scene.key_cell(pair.key, key_width),
            scene.value(pair.value),
            plain(repeat + more),
        ];
        Row::new(spans).active(pair.key <= last_key).followed(scene.follows(pair.key))
    };
    let subject = move |n: usize| {
        Some(Subject::Sent(
            lines_of(senders[n / (each + 1)].0).nth((n % (each + 1)).checked_sub(1)?)?.0,
        ))
    };
    Pane::list(area, format!("Sorted runs for reducer {reducer}"), senders.len() * (each + 1), row)
        .note("merged pairs are gone")
        .around(first_active * (each + 1) + 1)
        .subjects(subject)
}

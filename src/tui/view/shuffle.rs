//! Phase 4: one key's values coming together from the mappers' sorted runs.

use ratatui::layout::Rect;

use super::groups::{Room, hanging};
use super::pane::{Pane, Row};
use super::spans::{plain, styled};
use super::{Scene, shares};
use crate::engine::{MapperId, ValueOrder};
use crate::text::{pad, thousands};
use crate::trace::{Contribution, Repeat, Sender, Subject};
use crate::tui::theme;

pub fn panes(scene: Scene, area: Rect) -> Vec<Pane> {
    let trace = scene.trace;
    let reducer = scene.step.reducer();
    let current = scene.step.index;
    let groups = trace.received(reducer);
    let title = format!("Key groups on reducer {reducer}");
    let [runs, merged] = shares(area, [9, 11]);
    let contributions = trace.contributions(scene.step.group());
    let runs = runs_pane(scene, runs, contributions.first().map(|first| first.mapper));
    let merged = if scene.explorer.pairs {
        scene.groups_or_pairs(merged, title, groups, current + 1, Some(current), Subject::Sent)
    } else {
        let height = Pane::inner_height(merged);
        let is_in_mapper_order =
            trace.settings().value_order == ValueOrder::Input && groups.is_in_key_order();
        let row = move |n: usize, columns: usize| {
            if n == current && is_in_mapper_order && contributions.len() <= height * 2 / 3 {
                return by_mapper(scene, &contributions, columns, height * 2 / 3);
            }
            let lines = if n == current { height / 2 } else { 2 };
            scene.group_row(groups, n, groups.get(n).len(), Room::new(columns, lines))
        };
        Pane::list(merged, title, current + 1, row)
            .current(Some(current))
            .subjects(move |n| Some(Subject::Key(groups.get(n).key().into())))
    };
    vec![merged.tinted(theme::reducer(reducer.0)).note("Hadoop promises no order in a group"), runs]
}

/// The current group, with the mapper that each of its values comes from.
fn by_mapper(scene: Scene, contributions: &[Contribution], columns: usize, height: usize) -> Row {
    let trace = scene.trace;
    let key = trace.group_at(scene.step.group()).key();
    let key_width = scene.key_width(trace.received(scene.step.reducer()), columns);
    let name_width = 2 + contributions.last().map_or(0, |last| last.mapper.to_string().len());
    let room = columns.saturating_sub(key_width + name_width);
    let mut lines = Vec::new();
    for Contribution { mapper, pairs } in contributions {
        let values =
            scene.values(trace.sent(*mapper), pairs.clone(), room, height / contributions.len());
        lines.extend(hanging(vec![plain(pad(&format!("m{mapper}"), name_width))], values));
    }
    if contributions.is_empty() {
        lines.push(Vec::new());
    }
    Row::tall(hanging(vec![scene.key_cell(key, key_width)], lines)).followed(scene.follows(key))
}

/// What each mapper has left for this reducer, from the current key on.
fn runs_pane(scene: Scene, area: Rect, first_active: Option<MapperId>) -> Pane {
    let trace = scene.trace;
    let reducer = scene.step.reducer();
    let senders = trace.senders(reducer);
    // Each mapper gets a heading, and then some lines of its run.
    let rows_each = (Pane::inner_height(area) / senders.len()).clamp(2, 9);
    let lines_each = rows_each - 1;
    let line_of_run = move |mapper: MapperId, line: usize| {
        let mut lines = trace.remaining_run(mapper, scene.step.group()).flat_map(|repeat| {
            if repeat.times > lines_each {
                vec![repeat]
            } else {
                vec![Repeat { times: 1, ..repeat }; repeat.times]
            }
        });
        lines.nth(line)
    };
    let key_width = scene.key_width(trace.received(reducer), Pane::inner_width(area));
    let group = trace.group_at(scene.step.group());
    let last_key = group.pair(group.len() - 1).key;
    let row = move |n: usize, _| {
        let Sender { mapper, pairs } = senders[n / rows_each];
        let Some(line) = (n % rows_each).checked_sub(1) else {
            return Row::new(vec![
                styled(format!("from mapper {mapper}"), theme::STRONG),
                plain(format!(" (sent {})", thousands(pairs))),
            ]);
        };
        let Some(Repeat { first: pair, times }) = line_of_run(mapper, line) else {
            return Row::new(Vec::new());
        };
        let mut suffix = if times > 1 { format!(" ×{}", thousands(times)) } else { String::new() };
        if line + 1 == lines_each && line_of_run(mapper, lines_each).is_some() {
            suffix += " …";
        }
        Row::new(vec![scene.key_cell(pair.key, key_width), scene.value(pair.value), plain(suffix)])
            .active(pair.key <= last_key)
            .followed(scene.follows(pair.key))
    };
    let subject = move |n: usize| {
        let line = (n % rows_each).checked_sub(1)?;
        Some(Subject::Sent(line_of_run(senders[n / rows_each].mapper, line)?.first.id))
    };
    let senders_above =
        first_active.map_or(0, |first| senders.partition_point(|sender| sender.mapper < first));
    Pane::list(area, format!("Sorted runs for reducer {reducer}"), senders.len() * rows_each, row)
        .note("merged pairs are gone")
        .around(senders_above * rows_each + 1)
        .subjects(subject)
}

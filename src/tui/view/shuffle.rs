//! Phase 4: one key's values coming together from the mappers' sorted runs.

use ratatui::layout::Rect;

use super::groups::{Room, hanging};
use super::pane::{Pane, Row};
use super::spans::{plain, squeeze, styled};
use super::{Scene, shares};
use crate::engine::{MapperId, ValueOrder};
use crate::text::{pad, thousands};
use crate::trace::{Contribution, Repeat, Sender, Subject};
use crate::tui::theme;

/// Where room is short, only up to this many equal pairs of a run get a line each.
const SPELLED_OUT: usize = 3;

pub fn panes(scene: Scene, area: Rect) -> Vec<Pane> {
    let trace = scene.trace;
    let reducer = scene.step.reducer();
    let current = scene.step.index;
    let groups = trace.received(reducer);
    let title = format!("Groups on reducer {reducer}");
    let [runs, merged] = shares(area, [9, 11]);
    let contributions = trace.contributions(scene.step.group());
    let runs = runs_pane(scene, runs, contributions.first().map(|first| first.mapper));
    let merged = if scene.explorer.pairs {
        scene.groups_or_pairs(merged, title, groups, current + 1, Some(current), Subject::Sent)
    } else {
        let height = Pane::inner_height(merged);
        let is_in_mapper_order = trace.settings().value_order == ValueOrder::Input
            && groups.is_in_key_order()
            && !trace.info().has_grouping_comparator;
        let row = move |n: usize, columns: usize| {
            if n == current && is_in_mapper_order && contributions.len() <= height * 2 / 3 {
                return by_mapper(scene, &contributions, columns, height * 2 / 3);
            }
            let lines = if n == current { height * 2 / 3 } else { (height / current).max(4) };
            scene.received_row(groups, n, Room::new(columns, lines))
        };
        Pane::list(merged, title, current + 1, row)
            .current(Some(current))
            .subjects(move |n| Some(Subject::Key(groups.get(n).key().into())))
    };
    let order = if trace.is_ordered_by_keys(&groups.get(current)) {
        "values come in the order of their keys"
    } else if trace.info().has_grouping_comparator {
        ""
    } else {
        "values may come in any order"
    };
    vec![merged.wrapping().tinted(theme::reducer(reducer.0)).note(order), runs]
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
        let later = contributions.iter().filter(|other| other.mapper > *mapper).count();
        let most = height.saturating_sub(lines.len() + later).max(1);
        let values = scene.values(trace.sent(*mapper), pairs.clone(), room, most);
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
    let height = Pane::inner_height(area);
    let pairs_left = move |mapper| trace.remaining_pairs(mapper, scene.step.group());
    let lines_wanted = |sender: &Sender| Some(1 + pairs_left(sender.mapper)?.max(1));
    let has_room_for_all = 2 * senders.len() <= height
        && senders.iter().map(lines_wanted).sum::<Option<usize>>().is_some_and(|all| all <= height);
    let run = move |mapper: MapperId| {
        trace.remaining_run(mapper, scene.step.group()).flat_map(move |repeat| {
            if repeat.times > SPELLED_OUT && !has_room_for_all {
                vec![repeat]
            } else {
                vec![Repeat { times: 1, ..repeat }; repeat.times]
            }
        })
    };
    // Each mapper gets a heading, and then some lines of its run. A short run leaves more for others.
    let mut heights = vec![2; senders.len()];
    if 2 * senders.len() <= height {
        let wanted = |sender: &Sender| 1 + run(sender.mapper).take(height).count().max(1);
        heights = senders.iter().map(wanted).collect();
        squeeze(&mut heights, height);
    }
    let mut starts = vec![0];
    for height in heights {
        starts.push(starts[starts.len() - 1] + height);
    }
    let len = starts[senders.len()];
    let senders_above =
        first_active.map_or(0, |first| senders.partition_point(|sender| sender.mapper < first));
    let anchor = starts[senders_above] + 1;
    let locate = move |n: usize| {
        let sender = starts.partition_point(|&start| start <= n) - 1;
        RunLine {
            sender: senders[sender],
            line: (n - starts[sender]).checked_sub(1),
            is_last: n + 1 == starts[sender + 1],
        }
    };
    let subject = {
        let locate = locate.clone();
        move |n: usize| {
            let RunLine { sender, line, .. } = locate(n);
            Some(Subject::Sent(run(sender.mapper).nth(line?)?.first.id))
        }
    };
    let key_width = scene.key_width(trace.received(reducer), Pane::inner_width(area));
    let group = trace.group_at(scene.step.group());
    let last_key = group.pair(group.len() - 1).key;
    let row = move |n: usize, _| {
        let RunLine { sender: Sender { mapper, pairs }, line, is_last } = locate(n);
        let Some(line) = line else {
            let amount = match pairs_left(mapper) {
                Some(left) => format!("{} of {} left", thousands(left), thousands(pairs)),
                None => format!("{} in all", thousands(pairs)),
            };
            return Row::new(vec![
                styled(format!("from mapper {mapper}"), theme::STRONG),
                plain(format!(" ({amount})")),
            ]);
        };
        let mut rest = run(mapper).skip(line);
        let Some(Repeat { first: pair, times }) = rest.next() else { return Row::new(Vec::new()) };
        let mut suffix = if times > 1 { format!(" ×{}", thousands(times)) } else { String::new() };
        if is_last && rest.next().is_some() {
            suffix += " …";
        }
        Row::new(vec![scene.key_cell(pair.key, key_width), scene.value(pair.value), plain(suffix)])
            .active(pair.key <= last_key)
            .followed(scene.follows(pair.key))
    };
    Pane::list(area, format!("Sorted runs for reducer {reducer}"), len, row)
        .wrapping()
        .note("pairs still to be grouped")
        .around(anchor)
        .subjects(subject)
}

/// A row of the pane of runs.
struct RunLine {
    sender: Sender,
    /// Which line of the sender's run it shows. `None` for the heading.
    line: Option<usize>,
    is_last: bool,
}

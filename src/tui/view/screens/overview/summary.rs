//! The overview on a small screen: each task as a box with its counts, the flows between them, and
//! one group in full.

use ratatui::layout::Rect;

use crate::explain::{self, TaskSummary, Tasks};
use crate::text::{thousands, width};
use crate::trace::{Phase, StepKind};
use crate::tui::theme;
use crate::tui::view::pane::Pane;
use crate::tui::view::spans::{Spans, padded, plain, span_width, squeeze, styled, wrap_spans};
use crate::tui::view::{Scene, bottom, left, top};

/// A box's border and its counts.
const LEAST_HEIGHT: usize = 3;

pub fn panes(scene: Scene, area: Rect) -> Vec<Pane> {
    let [headings, area] = top(area, 1);
    let [area, footnote] = bottom(area, 1);
    let height = usize::from(area.height);
    let most_tasks = (height / LEAST_HEIGHT).clamp(1, 5);
    let summary = explain::summary(scene.trace, most_tasks, scene.step, scene.focus);
    let tasks = &summary.tasks;

    let flows: Vec<Vec<Spans>> = tasks.traffic.iter().map(|pairs| flows(tasks, pairs)).collect();
    let flow_width = flows.iter().flatten().map(|flow| span_width(flow)).max().unwrap_or(0);
    let middle_width = flow_width.max(7) + 6;
    let boxes_width = usize::from(area.width).saturating_sub(middle_width);
    let mut widths = [natural_width(&summary.mappers), natural_width(&summary.reducers)];
    squeeze(&mut widths, boxes_width);
    let [map_area, rest] = left(area, widths[0] + (boxes_width - widths[0] - widths[1]) / 3);
    let [flow_area, reduce_area] = left(rest, middle_width);

    let flow_heights: Vec<usize> = flows.iter().map(|flows| flows.len() + 1).collect();
    let mapper_areas = stack(map_area, &summary.mappers, &flow_heights);
    let reducer_areas = stack(reduce_area, &summary.reducers, &[]);
    let is_mapping = scene.step.kind.phase() <= Phase::Partition;
    let is_reducing = !is_mapping && scene.step.kind != StepKind::Counters;
    let mut panes = Vec::new();
    for (n, task) in summary.mappers.iter().enumerate() {
        let is_current = is_mapping
            && scene.step.kind != StepKind::Start
            && tasks.mappers[n] == scene.step.mapper();
        panes.push(task_pane(mapper_areas[n], task, is_current));
    }
    for (n, task) in summary.reducers.iter().enumerate() {
        let reducer = tasks.reducers[n];
        let is_current = is_reducing && reducer == scene.step.reducer();
        panes.push(task_pane(reducer_areas[n], task, is_current).tinted(theme::reducer(reducer.0)));
    }
    panes.push(network(flow_area, flows, &mapper_areas, &reducer_areas));

    let heading = |name: &str, area: Rect| {
        padded(vec![styled(format!(" {name}"), theme::ACCENT)], area.width.into())
    };
    let names =
        [heading("Map", map_area), heading("Shuffle", flow_area), heading("Reduce", reduce_area)];
    panes.push(Pane::lines(headings, "", vec![names.concat()]).without_border());
    let example = summary.example.iter().map(|name| format!(" In bold, as an example: {name}."));
    let notes = example.chain(tasks.note.iter().map(|note| format!(" {note}")));
    let notes = notes.map(|note| styled(note, theme::COMMENT)).collect();
    panes.push(Pane::lines(footnote, "", vec![notes]).without_border());
    panes
}

/// `6 to r0`, for each reducer that a mapper sends any pairs.
fn flows(tasks: &Tasks, pairs: &[u64]) -> Vec<Spans> {
    let used = tasks.reducers.iter().zip(pairs).filter(|&(_, &pairs)| pairs > 0);
    used.map(|(reducer, pairs)| {
        let name = styled(format!("r{reducer}"), theme::reducer(reducer.0).bold());
        vec![plain(format!("{} to ", thousands(pairs))), name]
    })
    .collect()
}

fn natural_width(tasks: &[TaskSummary]) -> usize {
    let texts = tasks.iter().flat_map(|task| task.items.iter().chain([&task.counts]));
    texts.map(|text| width(text)).max().unwrap_or(0).min(60) + 4
}

/// The boxes of some tasks, each as tall as it needs to be if there is room, and as `least` asks.
fn stack(area: Rect, tasks: &[TaskSummary], least: &[usize]) -> Vec<Rect> {
    let wanted = |(n, task)| {
        let lines = contents(task, Pane::inner_width(area), usize::MAX).lines.len();
        (lines + 2).max(least.get(n).copied().unwrap_or(0))
    };
    let mut heights: Vec<usize> = tasks.iter().enumerate().map(wanted).collect();
    squeeze(&mut heights, area.height.into());
    let mut rest = area;
    let mut areas = Vec::new();
    for height in heights {
        let [own, below] = top(rest, height);
        areas.push(own);
        rest = below;
    }
    areas
}

struct Contents {
    lines: Vec<Spans>,
    /// How many pairs or rows had no room.
    left_out: u64,
}

/// A task's counts, and then as much of the example as fits whole.
fn contents(task: &TaskSummary, columns: usize, height: usize) -> Contents {
    let mut lines = wrap_spans(&[plain(&task.counts)], columns, 2);
    if let Some(group) = &task.group {
        let group = wrap_spans(&[styled(group, theme::STRONG)], columns, 2);
        if lines.len() + group.len() <= height {
            lines.extend(group);
        }
    }
    let mut left_out = task.item_count;
    for (n, item) in task.items.iter().enumerate() {
        let last = lines.len() - 1;
        if n > 0 && span_width(&lines[last]) + 2 + width(item) <= columns {
            lines[last].push(styled(format!("  {item}"), theme::STRONG));
        } else {
            let item = wrap_spans(&[styled(item, theme::STRONG)], columns, 2);
            if lines.len() + item.len() > height {
                break;
            }
            lines.extend(item);
        }
        left_out -= 1;
    }
    Contents { lines, left_out }
}

fn task_pane<'a>(area: Rect, task: &TaskSummary, is_current: bool) -> Pane<'a> {
    let Contents { lines, left_out } =
        contents(task, Pane::inner_width(area), Pane::inner_height(area));
    let title = if is_current { format!("▶ {}", task.title) } else { task.title.clone() };
    let note = if left_out > 0 { format!("+{} more", thousands(left_out)) } else { String::new() };
    Pane::lines(area, title, lines).note(note)
}

/// Each mapper's flows join one upright line, from which an arrow goes to each reducer.
fn network<'a>(
    area: Rect,
    flows: Vec<Vec<Spans>>,
    mappers: &[Rect],
    reducers: &[Rect],
) -> Pane<'a> {
    let second_line = |of: &Rect| usize::from(of.y.saturating_sub(area.y)) + 1;
    let mut senders: Vec<Option<Spans>> = vec![None; usize::from(area.height) + 2];
    for (mut flows, mapper) in flows.into_iter().zip(mappers) {
        let room = usize::from(mapper.height).saturating_sub(1);
        if flows.len() > room && room > 0 {
            let others = flows.split_off(room - 1).len();
            flows.push(vec![plain(format!("+{others} more"))]);
        }
        for (n, flow) in flows.into_iter().take(room).enumerate() {
            senders[second_line(mapper) + n] = Some(flow);
        }
    }
    let receivers: Vec<usize> = reducers.iter().map(second_line).collect();
    let is_joined = |line: &usize| senders[*line].is_some() || receivers.contains(line);
    let first = (0..senders.len()).find(is_joined).unwrap_or(0);
    let last = (0..senders.len()).rfind(is_joined).unwrap_or(0);
    let flow_width = usize::from(area.width).saturating_sub(6);
    let draw = |line: usize| {
        let receives = receivers.contains(&line);
        let [joint_at_top, joint_between, joint_at_bottom] = match (&senders[line], receives) {
            (Some(_), true) => ["─┬─▶", "─┼─▶", "─┴─▶"],
            (Some(_), false) => ["─┐", "─┤", "─┘"],
            (None, true) => [" ┌─▶", " ├─▶", " └─▶"],
            (None, false) => [" │"; 3],
        };
        let joint = if first == last {
            "───▶"
        } else if line == first {
            joint_at_top
        } else if line == last {
            joint_at_bottom
        } else {
            joint_between
        };
        let flow = padded(senders[line].clone().unwrap_or_default(), flow_width);
        [vec![plain(" ")], flow, vec![plain(format!(" {joint}"))]].concat()
    };
    let lines = (0..=last).map(|line| if line < first { Vec::new() } else { draw(line) });
    Pane::lines(area, "", lines.collect()).without_border()
}

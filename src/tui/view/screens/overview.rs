//! The whole job on one screen. It goes along with the steps, and so shares their sentences.

use ratatui::layout::{Layout, Rect};

use super::{ScreenSpec, step};
use crate::explain::{self, Column, Item, Node, Overview};
use crate::text::{clip, thousands, width};
use crate::trace::Phase;
use crate::tui::theme;
use crate::tui::view::pane::Pane;
use crate::tui::view::spans::{Spans, padded, plain, squeeze, styled, widest};
use crate::tui::view::{Scene, bottom, length};

pub const SPEC: ScreenSpec = ScreenSpec { panes, ..step::SPEC };

pub fn panes(scene: Scene, area: Rect) -> Vec<Pane> {
    figure(scene, area, None)
}

/// Only the tasks that are done, so that nothing is given away.
pub fn so_far(scene: Scene, area: Rect) -> Vec<Pane> {
    figure(scene, bottom(area, 1)[0], Some(scene.step.kind.phase()))
}

fn figure(scene: Scene, area: Rect, reached: Option<Phase>) -> Vec<Pane> {
    let trace = scene.trace;
    let height = usize::from(area.height).saturating_sub(1);
    let tasks = (height / if reached.is_some() { 3 } else { 4 }).clamp(1, 8);
    let mappers = trace.mapper_count().clamp(1, tasks);
    let reducers = trace.reducer_count().min(tasks);
    let table_height = if reducers > 0 && reached.is_none() { mappers + 3 } else { 0 };
    let box_heights = [height / mappers, height.saturating_sub(table_height) / reducers.max(1)];
    // Each side of the shuffle shows as many lines as its own boxes have room for.
    let [overview, reducing] = box_heights.map(|box_height| {
        explain::overview(trace, tasks, box_height.saturating_sub(1), Some(scene.step), scene.focus)
    });
    let shuffle = overview.shuffle_column().unwrap_or(usize::MAX);
    let columns: Vec<&Column> = (0..overview.columns.len())
        .map(|n| if n < shuffle { &overview.columns[n] } else { &reducing.columns[n] })
        .collect();

    let natural_width = |Column { name, nodes, .. }: &&Column| {
        let items = nodes.iter().flat_map(|node| {
            node.items
                .iter()
                .map(|item| format!("{}   ", item.text))
                .chain([format!("{} ", node.title)])
        });
        widest(items, name.len() + 2, 64) + 2
    };
    let mut widths: Vec<usize> = columns.iter().map(natural_width).collect();
    squeeze(&mut widths, area.width.into());
    let areas = Layout::horizontal(widths.iter().map(|&width| length(width))).split(area);
    let column = |n: usize| {
        let Column { name, made_by, nodes } = columns[n];
        let room = widths[n].saturating_sub(1);
        let box_height = box_heights[usize::from(n >= shuffle)];
        let arrow = if n + 1 < columns.len() { "▶" } else { "" };
        let mut lines = vec![
            [
                padded(vec![styled(format!(" {name}"), theme::ACCENT)], room.saturating_sub(1)),
                vec![plain(arrow)],
            ]
            .concat(),
        ];
        for (task, node) in nodes.iter().enumerate() {
            lines.resize(1 + task * box_height, Vec::new());
            let number =
                if n < shuffle { overview.mappers[task].0 } else { reducing.reducers[task].0 };
            // Tasks take their steps in turn, but a partition fills up through all of its phase.
            let has_had_its_turn = *made_by != Phase::Partition && number < scene.step.task;
            let is_done = reached
                .is_none_or(|phase| *made_by < phase || (*made_by == phase && has_had_its_turn));
            let waiting = Node {
                title: node.title.clone(),
                reducer: node.reducer,
                current: node.current,
                ..Node::default()
            };
            let tagged =
                *made_by == Phase::Map && reached.is_none_or(|phase| phase > Phase::Partition);
            lines.extend(draw_node(if is_done { node } else { &waiting }, room, tagged, |text| {
                if *made_by == Phase::Input { text.into() } else { with_short_tags(scene, text) }
            }));
        }
        Pane::lines(areas[n], "", lines).without_border()
    };
    let mut panes: Vec<Pane> = (0..columns.len()).map(column).collect();
    if table_height > 0
        && let Some(first) = areas.get(shuffle)
    {
        let [_, under] =
            bottom(Rect { x: first.x, width: area.right() - first.x, ..area }, table_height);
        panes.push(traffic(&overview, under));
    }
    panes
}

/// `child:Tom` as `c:Tom`, so that a narrow column still has room for the name.
fn with_short_tags(scene: Scene, text: &str) -> String {
    let Some(join) = &scene.trace.info().join else { return text.into() };
    let tags = join.nouns.each_ref().map(|noun| noun.split(['/', ' ']).next().unwrap_or(noun));
    let initials = tags.map(|tag| tag.chars().take(1).collect::<String>());
    let mut text = text.to_string();
    if initials[0] != initials[1] {
        for (tag, initial) in tags.iter().zip(initials) {
            text = text.replace(&format!(" {tag}:"), &format!(" {initial}:"));
        }
    }
    text
}

fn draw_node(
    node: &Node,
    columns: usize,
    tagged: bool,
    shorten: impl Fn(&str) -> String,
) -> Vec<Spans> {
    let style = node.reducer.map_or(theme::PLAIN, |reducer| theme::reducer(reducer.0));
    let title = clip(&node.title, columns.saturating_sub(1));
    let border = "─".repeat(columns.saturating_sub(width(&title) + 1));
    let mut lines = vec![vec![
        styled("╭", style),
        styled(title, if node.current { style.bold().reversed() } else { style.bold() }),
        styled(border, style),
    ]];
    let item = |item: &Item| {
        let edge = if item.current {
            styled("▶", theme::STRONG)
        } else if item.marked {
            styled("•", theme::STRONG)
        } else {
            styled("│", style)
        };
        let emphasis = if item.marked {
            theme::FOLLOWED
        } else if item.current {
            theme::STRONG
        } else {
            theme::PLAIN
        };
        let tag = match item.reducer {
            Some(reducer) if tagged => {
                styled(format!("›{reducer}"), theme::reducer(reducer.0).bold())
            }
            _ => plain(""),
        };
        let is_tight = width(&item.text) + 1 + width(&tag.content) > columns;
        let text = styled(if is_tight { shorten(&item.text) } else { item.text.clone() }, emphasis);
        [vec![edge], padded(vec![text], columns.saturating_sub(1 + width(&tag.content))), vec![tag]]
            .concat()
    };
    lines.extend(node.items.iter().map(item));
    if node.more > 0 {
        lines.push(vec![styled("╰", style), plain(format!("+{} more", thousands(node.more)))]);
    }
    lines
}

fn traffic<'a>(overview: &Overview, area: Rect) -> Pane<'a> {
    let figures = overview
        .traffic
        .iter()
        .flatten()
        .map(thousands)
        .chain(overview.reducers.iter().map(|reducer| format!("r{reducer}")));
    let cell = widest(figures, 2, 20) + 2;
    let label = 2 + overview.mappers.last().map_or(1, |mapper| mapper.to_string().len());
    let heading = overview.reducers.iter().map(|&reducer| {
        styled(format!("{:>cell$}", format!("r{reducer}")), theme::reducer(reducer.0).bold())
    });
    let mut lines: Vec<Spans> =
        vec![padded(Vec::new(), label).into_iter().chain(heading).collect()];
    for (mapper, pairs) in overview.mappers.iter().zip(&overview.traffic) {
        let figures = pairs.iter().map(|&pairs| {
            format!("{:>cell$}", if pairs == 0 { "·".into() } else { thousands(pairs) })
        });
        lines.push(vec![plain(format!(
            "{:label$}{}",
            format!("m{mapper}"),
            figures.collect::<String>()
        ))]);
    }
    let used = label + cell * overview.reducers.len() + 2;
    let notes = crate::tui::view::spans::wrap(
        &overview.notes.join(" "),
        Pane::inner_width(area).saturating_sub(used).max(12),
    );
    for (line, note) in lines.iter_mut().zip(notes) {
        line.push(plain(format!("  {note}")));
    }
    Pane::lines(area, "Pairs that cross the network", lines)
}

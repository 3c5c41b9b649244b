//! The overview in full: a column for each phase, with a box for each task. An item is shown whole
//! or counted, and items stand side by side where the screen is wide enough.

use ratatui::layout::{Layout, Rect};

use crate::explain::{self, Column, Item, Limits, Node, Overview};
use crate::text::{clip, thousands, width};
use crate::trace::Phase;
use crate::tui::theme;
use crate::tui::view::pane::Pane;
use crate::tui::view::spans::{Spans, padded, plain, squeeze, styled, widest, wrap_spans};
use crate::tui::view::{Scene, bottom, length};

const MOST_SIDE_BY_SIDE: usize = 4;

pub fn whole(scene: Scene, area: Rect) -> Vec<Pane> {
    figure(scene, overview_for(scene, area, 4), area, None)
}

/// Only the tasks that are done, so that nothing is given away. `None` if it would be cut.
pub fn so_far(scene: Scene, area: Rect) -> Option<Vec<Pane>> {
    let mut overview = overview_for(scene, area, 3);
    // Under a step, room is short. These two columns are the least missed.
    for phase in [Phase::Partition, Phase::Input] {
        if !fits(&overview, area) {
            overview.columns.retain(|column| column.made_by != phase);
        }
    }
    fits(&overview, area).then(|| figure(scene, overview, area, Some(scene.step.kind.phase())))
}

fn overview_for(scene: Scene, area: Rect, rows_for_a_task: usize) -> Overview {
    let height = rows_under_headings(area).max(1);
    let tasks = (height / rows_for_a_task).clamp(1, 8);
    let items_in_column = height * MOST_SIDE_BY_SIDE;
    let limits = Limits { tasks, items: 2 * height, items_in_column, values: 12 };
    explain::overview(scene.trace, limits, Some(scene.step), scene.focus)
}

fn rows_under_headings(area: Rect) -> usize {
    usize::from(area.height).saturating_sub(1)
}

/// How a column's items are laid out.
#[derive(Clone, Copy)]
struct Grid {
    /// The width of an item, with the marks around it.
    cell: usize,
    across: usize,
}

fn figure(scene: Scene, overview: Overview, area: Rect, reached: Option<Phase>) -> Vec<Pane> {
    let height = rows_under_headings(area);
    let columns = &overview.columns;
    let shuffle = overview.shuffle_column().unwrap_or(columns.len());
    let has_table = !overview.tasks.reducers.is_empty() && reached.is_none();
    let table_height = if has_table { overview.tasks.mappers.len().max(2) + 3 } else { 0 };
    let side_heights = [height, height.saturating_sub(table_height)];

    let grids = grids(columns, area.width.into(), |n| side_heights[usize::from(n >= shuffle)]);
    let box_heights = [
        box_heights(&columns[..shuffle], &grids[..shuffle], side_heights[0]),
        box_heights(&columns[shuffle..], &grids[shuffle..], side_heights[1]),
    ];
    let widths = grids.iter().map(|grid| length(grid.cell * grid.across));
    let areas = Layout::horizontal(widths).split(area);
    let column = |n: usize| {
        let Column { name, made_by, nodes } = &columns[n];
        let arrow = if n + 1 < columns.len() { "▶" } else { "" };
        let room = usize::from(areas[n].width).saturating_sub(2);
        let heading = padded(vec![styled(format!(" {name}"), theme::ACCENT)], room);
        let mut lines = vec![[heading, vec![plain(arrow)]].concat()];
        for (task, node) in nodes.iter().enumerate() {
            let height = box_heights[usize::from(n >= shuffle)][task];
            let number = if n < shuffle {
                overview.tasks.mappers[task].0
            } else {
                overview.tasks.reducers[task].0
            };
            // Tasks take their steps in turn, but a partition fills up through all of its phase.
            let has_had_its_turn = *made_by != Phase::Partition && number < scene.step.task;
            let is_done = reached
                .is_none_or(|phase| *made_by < phase || (*made_by == phase && has_had_its_turn));
            let is_tagged =
                *made_by == Phase::Map && reached.is_none_or(|phase| phase > Phase::Partition);
            let end = lines.len() + height;
            lines.push(title(node, room + 1));
            if is_done {
                lines.extend(items(node, grids[n], height.saturating_sub(1), is_tagged));
            }
            lines.resize(end, Vec::new());
        }
        Pane::lines(areas[n], "", lines).without_border()
    };
    let mut panes: Vec<Pane> = (0..columns.len()).map(column).collect();
    if has_table && let Some(first) = areas.get(shuffle) {
        let [_, under] =
            bottom(Rect { x: first.x, width: area.right() - first.x, ..area }, table_height);
        panes.push(traffic(&overview, under));
    }
    panes
}

fn fits(overview: &Overview, area: Rect) -> bool {
    let height = rows_under_headings(area);
    let columns = &overview.columns;
    let grids = grids(columns, area.width.into(), |_| height);
    let shuffle = overview.shuffle_column().unwrap_or(columns.len());
    [0..shuffle, shuffle..columns.len()].into_iter().all(|side| {
        tallest_boxes(&columns[side.clone()], &grids[side]).iter().sum::<usize>() <= height
    })
}

fn column_height(column: &Column, grid: Grid) -> usize {
    column.nodes.iter().map(|node| box_height(node, grid)).sum()
}

/// Each column gets the width of its items. What is left goes to the columns that are too long.
fn grids(columns: &[Column], total: usize, height_of: impl Fn(usize) -> usize) -> Vec<Grid> {
    let natural_width = |column: &Column| {
        let tag = if column.made_by == Phase::Map { 3 } else { 0 };
        let items = column.nodes.iter().flat_map(|node| &node.items);
        let titles = widest(column.nodes.iter().map(|node| &node.title), column.name.len() + 1, 40);
        titles.max(widest(items.map(|item| &item.text), 0, 64) + tag) + 2
    };
    let mut widths: Vec<usize> = columns.iter().map(natural_width).collect();
    squeeze(&mut widths, total);
    let mut spare = total - widths.iter().sum::<usize>();
    let mut grids: Vec<Grid> = widths.into_iter().map(|cell| Grid { cell, across: 1 }).collect();
    for _ in 1..MOST_SIDE_BY_SIDE {
        for (n, grid) in grids.iter_mut().enumerate() {
            if grid.cell <= spare && column_height(&columns[n], *grid) > height_of(n) {
                spare -= grid.cell;
                grid.across += 1;
            }
        }
    }
    grids
}

fn box_height(node: &Node, grid: Grid) -> usize {
    let rows = node.items.chunks(grid.across).map(|row| item_row(node, row, grid, true).len());
    1 + rows.sum::<usize>() + usize::from(node.more > 0)
}

/// For each task on one side of the shuffle, the lines of its tallest box.
fn tallest_boxes(columns: &[Column], grids: &[Grid]) -> Vec<usize> {
    let tasks = columns.first().map_or(0, |column| column.nodes.len());
    let tallest = |task: usize| {
        let boxes =
            columns.iter().zip(grids).map(|(column, &grid)| box_height(&column.nodes[task], grid));
        boxes.max().unwrap_or(0)
    };
    (0..tasks).map(tallest).collect()
}

/// The same, as far as there is room.
fn box_heights(columns: &[Column], grids: &[Grid], total: usize) -> Vec<usize> {
    let mut heights = tallest_boxes(columns, grids);
    let tasks = heights.len();
    squeeze(&mut heights, total);
    let has_room_for_gaps = heights.iter().sum::<usize>() + tasks <= total;
    heights.iter().map(|height| height + usize::from(has_room_for_gaps)).collect()
}

fn tint(node: &Node) -> ratatui::style::Style {
    node.reducer.map_or(theme::PLAIN, |reducer| theme::reducer(reducer.0))
}

fn title(node: &Node, columns: usize) -> Spans {
    let style = tint(node);
    let title = clip(&node.title, columns.saturating_sub(1));
    let border = "─".repeat(columns.saturating_sub(width(&title) + 1));
    vec![
        styled("╭", style),
        styled(title, if node.current { style.bold().reversed() } else { style.bold() }),
        styled(border, style),
    ]
}

/// The items that fit in `height`, with the current or the followed one among them.
fn items(node: &Node, grid: Grid, height: usize, is_tagged: bool) -> Vec<Spans> {
    let rows: Vec<&[Item]> = node.items.chunks(grid.across).collect();
    let drawn: Vec<Vec<Spans>> =
        rows.iter().map(|row| item_row(node, row, grid, is_tagged)).collect();
    let lines_of = |rows: &[Vec<Spans>]| rows.iter().map(Vec::len).sum::<usize>();
    if node.more == 0 && lines_of(&drawn) <= height {
        return drawn.concat();
    }
    // The last line counts the rest.
    let room = height.saturating_sub(1);
    let current = node.items.iter().position(|item| item.current);
    let wanted =
        current.or(node.items.iter().position(|item| item.marked)).unwrap_or(0) / grid.across;
    let first =
        (0..wanted).find(|&first| lines_of(&drawn[first..=wanted]) <= room).unwrap_or(wanted);
    let end =
        (first..=drawn.len()).rfind(|&end| lines_of(&drawn[first..end]) <= room).unwrap_or(first);
    let shown: usize = rows[first..end].iter().map(|row| row.len()).sum();
    let more = format!("+{} more", thousands(node.more + node.items.len() - shown));
    let mut lines = drawn[first..end].concat();
    lines.push(vec![styled("╰", tint(node)), plain(more)]);
    lines
}

/// Items side by side. One that is wider than its cell goes on below.
fn item_row(node: &Node, items: &[Item], grid: Grid, is_tagged: bool) -> Vec<Spans> {
    let room = grid.cell.saturating_sub(2);
    let mut lines: Vec<Spans> = Vec::new();
    for (n, item) in items.iter().enumerate() {
        let mut edge = styled(if n == 0 { "│" } else { " " }, tint(node));
        let mut emphasis = theme::PLAIN;
        if item.current {
            edge = styled("▶", theme::STRONG);
            emphasis = theme::STRONG;
        } else if item.marked {
            edge = styled("•", theme::STRONG);
        }
        let mut spans =
            vec![styled(&item.text, if item.marked { theme::FOLLOWED } else { emphasis })];
        if is_tagged && let Some(reducer) = item.reducer {
            spans.push(styled(format!("›{reducer}"), theme::reducer(reducer.0).bold()));
        }
        for (level, piece) in wrap_spans(&spans, room, 2).into_iter().enumerate() {
            if level == lines.len() {
                lines.push(padded(vec![styled("│", tint(node))], n * grid.cell));
            }
            lines[level].push(if level == 0 { edge.clone() } else { styled("│", tint(node)) });
            lines[level].extend(padded(piece, room + 1));
        }
    }
    lines
}

fn traffic<'a>(overview: &Overview, area: Rect) -> Pane<'a> {
    let tasks = &overview.tasks;
    let names = tasks.reducers.iter().map(|reducer| format!("to r{reducer}"));
    let cell = widest(tasks.traffic.iter().flatten().map(thousands).chain(names), 2, 20) + 2;
    let label = widest(tasks.mappers.iter().map(|mapper| format!("mapper {mapper}")), 0, 20);
    let heading = tasks.reducers.iter().map(|&reducer| {
        styled(format!("{:>cell$}", format!("to r{reducer}")), theme::reducer(reducer.0).bold())
    });
    let mut lines: Vec<Spans> =
        vec![padded(Vec::new(), label).into_iter().chain(heading).collect()];
    for (mapper, pairs) in tasks.mappers.iter().zip(&tasks.traffic) {
        let mut line = padded(vec![plain(format!("mapper {mapper}"))], label);
        line.extend(pairs.iter().map(|pairs| plain(format!("{:>cell$}", thousands(pairs)))));
        lines.push(line);
    }
    let notes: Vec<&str> = tasks.note.iter().chain(&overview.saving).map(String::as_str).collect();
    Pane::lines(area, "Pairs that cross the network", lines).note(notes.join(" "))
}

//! The way of what is followed, from the input to the output.

use ratatui::layout::Rect;

use super::{ScreenSpec, chain_path, step};
use crate::explain;
use crate::text::{count, thousands};
use crate::trace::{GroupRef, KeyLineage, Path, RowRef};
use crate::tui::theme;
use crate::tui::view::Scene;
use crate::tui::view::Sentence;
use crate::tui::view::pane::Pane;
use crate::tui::view::spans::{
    Spans, fit, padded, plain, span_width, squeeze, styled, tabbed, wrap_spans,
};

pub const SPEC: ScreenSpec = ScreenSpec {
    panes: |scene, area| match scene.focus {
        Some(focus) => match &scene.explorer.chain_path {
            Some(chain) => chain_path::panes(scene, chain, &focus.path, area),
            None => vec![pane(scene, &focus.path, area)],
        },
        None => (step::SPEC.panes)(scene, area),
    },
    sentence: |scene| {
        if let Some(chain) = &scene.explorer.chain_path {
            return chain_path::sentence(chain);
        }
        Sentence::plain(
            "A • marks this path in every phase, and ← → go only to its steps. Press Esc to stop following it.",
        )
    },
    ..step::SPEC
};

const HEADINGS: [&str; 5] = ["Input", "Map", "Partition", "Reduce", "Output"];
/// Where five columns do not fit, the last three stand under each other.
const STACKED_HEADINGS: [&str; 5] = ["Input", "Map", "Reduce", "", ""];
/// The room for the arrow after each column.
const GAPS: [usize; 5] = [3, 5, 3, 3, 0];
const MOST_LINES_IN_A_CELL: usize = 4;

const INPUT: usize = 0;
const MAP: usize = 1;
const PARTITION: usize = 2;
const REDUCE: usize = 3;
const OUTPUT: usize = 4;

/// What stands in one column of a line, and the arrow after it.
#[derive(Clone, Default)]
struct Cell {
    spans: Spans,
    arrow: &'static str,
}

/// One line of the figure.
type Figure = [Cell; 5];

pub fn pane<'a>(scene: Scene<'a>, path: &Path, area: Rect) -> Pane<'a> {
    let is_compact = path.keys().len() > 3;
    let of_keys: Vec<Vec<Figure>> =
        path.keys().iter().map(|lineage| lines(scene, lineage, is_compact)).collect();
    let room = Pane::inner_width(area);
    let mut headings = HEADINGS;
    let mut gaps: usize = GAPS.iter().sum();
    let mut figure = of_keys.concat();
    if natural_widths(&figure, headings).iter().sum::<usize>() + gaps > room {
        headings = STACKED_HEADINGS;
        gaps = GAPS[INPUT] + GAPS[MAP];
        figure = of_keys.into_iter().flat_map(stack_reduce_side).collect();
    }
    let mut widths = natural_widths(&figure, headings);
    squeeze(&mut widths, room.saturating_sub(gaps));
    let mut head = Vec::new();
    if !figure.is_empty() {
        let heading = |heading| Cell { spans: vec![styled(heading, theme::STRONG)], arrow: "" };
        head = draw(headings.map(heading), &widths);
        head.push(Vec::new());
    }
    let title = explain::path_title(scene.trace, path);
    let notes = explain::path_notes(scene.trace, path);
    let notes = notes.iter().flat_map(|note| Pane::wrapped(area, note));
    Pane::lines(
        area,
        title,
        figure.into_iter().flat_map(|line| draw(line, &widths)).chain(notes).collect(),
    )
    .head(head)
}

fn natural_widths(figure: &[Figure], headings: [&str; 5]) -> [usize; 5] {
    std::array::from_fn(|n| {
        let widest = figure.iter().map(|line| span_width(&line[n].spans)).max().unwrap_or(0);
        widest.clamp(headings[n].len(), 100)
    })
}

/// One key's lines, with its reducer, its group and its rows in one column.
fn stack_reduce_side(mut lines: Vec<Figure>) -> Vec<Figure> {
    let is_used = |line: &Figure| line[PARTITION..].iter().any(|cell| !cell.spans.is_empty());
    let first = lines.iter().position(is_used).unwrap_or(0);
    let mut stacked = Vec::new();
    for column in [PARTITION, REDUCE, OUTPUT] {
        for line in &mut lines {
            let mut spans = std::mem::take(&mut line[column]).spans;
            if spans.is_empty() {
                continue;
            }
            if column == OUTPUT {
                spans.insert(0, plain("→ "));
            }
            stacked.push(spans);
        }
    }
    lines.resize_with(lines.len().max(first + stacked.len()), Default::default);
    for (line, spans) in lines[first..].iter_mut().zip(stacked) {
        line[PARTITION].spans = spans;
    }
    lines
}

/// A line of the figure, and more below it if a cell is wider than its column.
fn draw(line: Figure, widths: &[usize; 5]) -> Vec<Spans> {
    let mut cells = Vec::new();
    for (cell, &width) in line.iter().zip(widths) {
        let start = fit(cell.spans.clone(), width * MOST_LINES_IN_A_CELL).spans;
        cells.push(wrap_spans(&start, width, 2));
    }
    let height = cells.iter().map(Vec::len).max().unwrap_or(1);
    let mut lines = vec![Vec::new(); height];
    for (n, pieces) in cells.iter().enumerate() {
        let is_bracket_open = line[n].arrow.contains(['┐', '┤', '├', '│']);
        let below_arrow = if is_bracket_open { " │" } else { "" };
        for (level, drawn) in lines.iter_mut().enumerate() {
            let arrow = if level == 0 { line[n].arrow } else { below_arrow };
            drawn.extend(padded(pieces.get(level).cloned().unwrap_or_default(), widths[n]));
            drawn.extend(padded(vec![plain(arrow)], GAPS[n]));
        }
    }
    lines
}

fn lines(scene: Scene, lineage: &KeyLineage, compact: bool) -> Vec<Figure> {
    let trace = scene.trace;
    let sources = lineage.sources.len();
    let mut lines: Vec<Figure> = Vec::new();
    let mut put = |line: usize, column: usize, spans: Spans, arrow: &'static str| {
        lines.resize_with(lines.len().max(line + 1), Default::default);
        lines[line][column] = Cell { spans, arrow };
    };
    // Several pairs join in a bracket, and go on from its second line.
    let onward = usize::from(sources > 1);
    for (n, &id) in lineage.sources.iter().enumerate() {
        let pair = trace.emitted_pair(id);
        let record = trace.record_of(id);
        let name =
            record.map_or(format!("mapper {}", id.mapper()), |record| trace.location(record));
        let spans = vec![
            plain(format!("({}, ", trace.show_key(pair.key))),
            scene.value(pair.value),
            plain(")"),
        ];
        put(2 * n, INPUT, vec![styled(name, theme::STRONG)], " ▶");
        put(
            2 * n,
            MAP,
            spans,
            if sources == 1 {
                " ──▶"
            } else if n == 0 {
                " ┐"
            } else if n + 1 == sources {
                " ┘"
            } else {
                " ┤"
            },
        );
        if !compact {
            let text = record.map(|record| tabbed(trace.input_record(record).text));
            put(2 * n + 1, INPUT, text.unwrap_or_default(), "");
        }
        if n + 1 < sources {
            put(2 * n + 1, MAP, Vec::new(), if n == 0 { " ├─▶" } else { " │" });
        }
    }
    if lineage.source_count > sources {
        put(
            2 * sources,
            MAP,
            vec![plain(format!("and {} more", thousands(lineage.source_count - sources)))],
            "",
        );
    }
    if let Some(at @ GroupRef { reducer, index }) = lineage.group {
        put(
            onward,
            PARTITION,
            vec![styled(format!("reducer {reducer}"), theme::reducer(reducer.0))],
            " ▶",
        );
        put(
            onward,
            REDUCE,
            vec![styled(
                format!("reduce({})", trace.show_group(&trace.group_at(at))),
                theme::STRONG,
            )],
            if lineage.row_count > 0 { " ▶" } else { "" },
        );
        if !compact && trace.is_combined() {
            put(onward + 1, PARTITION, vec![plain("combined")], "");
            put(
                onward + 1,
                REDUCE,
                vec![plain(explain::list_values(trace, trace.received(reducer), index))],
                "",
            );
        }
    }
    for (n, &row) in lineage.rows.iter().enumerate() {
        put(
            onward + n,
            OUTPUT,
            vec![plain(trace.row_as_line(RowRef { part: lineage.part, row }))],
            "",
        );
    }
    match lineage.row_count - lineage.rows.len() as u64 {
        0 if lineage.rows.is_empty() && !trace.is_traced_by_task() => {
            put(onward, OUTPUT, vec![styled("no rows", theme::STRONG)], "")
        }
        0 => {}
        more => put(
            onward + lineage.rows.len(),
            OUTPUT,
            vec![plain(format!("and {}", count(more, "more row")))],
            "",
        ),
    }
    if !compact {
        lines.push(Figure::default());
    }
    lines
}

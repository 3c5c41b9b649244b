//! The way of what is followed, from the input to the output.

use ratatui::layout::Rect;

use super::{ScreenSpec, step};
use crate::explain;
use crate::text::{count, thousands};
use crate::trace::{GroupRef, KeyLineage, Path, RowRef};
use crate::tui::theme;
use crate::tui::view::Scene;
use crate::tui::view::Sentence;
use crate::tui::view::pane::Pane;
use crate::tui::view::spans::{Spans, padded, plain, span_width, squeeze, styled, tabbed};

pub const SPEC: ScreenSpec = ScreenSpec {
    panes: |scene, area| match scene.focus {
        Some(focus) => vec![pane(scene, &focus.path, area)],
        None => (step::SPEC.panes)(scene, area),
    },
    sentence: |_| {
        Sentence::plain(
            "It stays marked with •, and → ← visit only its steps, until Esc lets it go.",
        )
    },
    ..step::SPEC
};

const HEADINGS: [&str; 5] = ["Input", "Map", "Partition", "Reduce", "Output"];

const INPUT: usize = 0;
const MAP: usize = 1;
const PARTITION: usize = 2;
const REDUCE: usize = 3;
const OUTPUT: usize = 4;

/// What stands in one column of a line, and the arrow after it.
#[derive(Default)]
struct Cell {
    spans: Spans,
    arrow: &'static str,
}

/// One line of the figure.
type Figure = [Cell; 5];

pub fn pane<'a>(scene: Scene<'a>, path: &Path, area: Rect) -> Pane<'a> {
    let figure: Vec<Figure> = path
        .keys()
        .iter()
        .flat_map(|lineage| lines(scene, lineage, path.keys().len() > 3))
        .collect();
    let gaps = [3, 5, 3, 3, 0];
    let mut widths: [usize; 5] = std::array::from_fn(|n| {
        figure
            .iter()
            .map(|line| span_width(&line[n].spans))
            .max()
            .unwrap_or(0)
            .clamp(HEADINGS[n].len(), 60)
    });
    squeeze(&mut widths, Pane::inner_width(area).saturating_sub(gaps.iter().sum()));
    let draw = |line: Figure| -> Spans {
        let mut drawn = Vec::new();
        for (n, cell) in line.into_iter().enumerate() {
            drawn.extend(padded(cell.spans, widths[n]));
            drawn.extend(padded(vec![plain(cell.arrow)], gaps[n]));
        }
        drawn
    };
    let head = if figure.is_empty() {
        Vec::new()
    } else {
        vec![
            draw(
                HEADINGS
                    .map(|heading| Cell { spans: vec![styled(heading, theme::STRONG)], arrow: "" }),
            ),
            Vec::new(),
        ]
    };
    let title = explain::path_title(scene.trace, path);
    let notes = explain::path_notes(scene.trace, path);
    let notes = notes.iter().flat_map(|note| Pane::wrapped(area, note));
    Pane::lines(area, title, figure.into_iter().map(draw).chain(notes).collect()).head(head)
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
    if let Some(GroupRef { reducer, index }) = lineage.group {
        put(
            onward,
            PARTITION,
            vec![styled(format!("reducer {reducer}"), theme::reducer(reducer.0))],
            " ▶",
        );
        put(
            onward,
            REDUCE,
            vec![styled(trace.show_key(&lineage.key), theme::STRONG)],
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
            vec![plain(trace.show_row(RowRef { part: lineage.part, row }).replace('\t', " "))],
            "",
        );
    }
    match lineage.row_count - lineage.rows.len() as u64 {
        0 if lineage.rows.is_empty() && !trace.is_traced_by_task() => {
            put(onward, OUTPUT, vec![styled("no rows", theme::ERROR)], "")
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

//! The whole path of what is followed, from its input lines to its output rows.

use ratatui::layout::Rect;

use super::Scene;
use super::pane::Pane;
use super::spans::{Spans, padded, plain, span_width, squeeze, styled, tabbed};
use crate::engine::PairId;
use crate::text::{count, thousands};
use crate::trace::{KeyLineage, Path};
use crate::tui::theme;

const HEADINGS: [&str; 5] = ["Input", "Map", "Partition", "Reduce", "Output"];

/// One line of the figure: what stands in each column, and the arrow after it.
type Figure = [(Spans, &'static str); 5];

pub fn pane<'a>(scene: Scene<'a>, path: &Path, area: Rect) -> Pane<'a> {
    let figure: Vec<Figure> = path
        .strands
        .iter()
        .flat_map(|strand| lines(scene, strand, path.strands.len() > 3))
        .collect();
    let gaps = [3, 5, 3, 3, 0];
    let mut widths: [usize; 5] = std::array::from_fn(|n| {
        figure
            .iter()
            .map(|line| span_width(&line[n].0))
            .max()
            .unwrap_or(0)
            .clamp(HEADINGS[n].len(), 60)
    });
    squeeze(&mut widths, Pane::inner_width(area).saturating_sub(gaps.iter().sum()));
    let draw = |line: Figure| -> Spans {
        let cell = |(n, (spans, arrow)): (usize, (Spans, &str))| {
            [padded(spans, widths[n]), padded(vec![plain(arrow)], gaps[n])].concat()
        };
        line.into_iter().enumerate().flat_map(cell).collect()
    };
    let head = if figure.is_empty() {
        Vec::new()
    } else {
        vec![draw(HEADINGS.map(|heading| (vec![styled(heading, theme::STRONG)], ""))), Vec::new()]
    };
    let notes = path.notes.iter().flat_map(|note| Pane::wrapped(area, note));
    Pane::lines(area, &path.title, figure.into_iter().map(draw).chain(notes).collect()).head(head)
}

fn lines(scene: Scene, strand: &KeyLineage, compact: bool) -> Vec<Figure> {
    let trace = scene.trace;
    let sources = strand.sources.len();
    let mut lines: Vec<Figure> = Vec::new();
    let mut put = |line: usize, column: usize, spans: Spans, arrow: &'static str| {
        lines.resize_with(lines.len().max(line + 1), Default::default);
        lines[line][column] = (spans, arrow);
    };
    let source = |place: PairId| match trace.origin(place) {
        Some((mapper, record)) => {
            (trace.location(mapper, record), tabbed(trace.input_record(mapper, record).text))
        }
        None => (format!("mapper {}", place.task()), Vec::new()),
    };
    // Several pairs join in a bracket, and go on from its second line.
    let onward = usize::from(sources > 1);
    for (n, &place) in strand.sources.iter().enumerate() {
        let pair = trace.run.emitted().pair(place);
        let (name, text) = source(place);
        let spans = vec![
            plain(format!("({}, ", trace.show_key(pair.key))),
            scene.value(pair.value),
            plain(")"),
        ];
        put(2 * n, 0, vec![styled(name, theme::STRONG)], " ▶");
        put(
            2 * n,
            1,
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
            put(2 * n + 1, 0, text, "");
        }
        if n + 1 < sources {
            put(2 * n + 1, 1, Vec::new(), if n == 0 { " ├─▶" } else { " │" });
        }
    }
    if strand.source_count > sources {
        put(
            2 * sources,
            1,
            vec![plain(format!("and {} more", thousands(strand.source_count - sources)))],
            "",
        );
    }
    if let Some((reducer, group)) = strand.group {
        put(onward, 2, vec![styled(format!("reducer {reducer}"), theme::reducer(reducer))], " ▶");
        put(
            onward,
            3,
            vec![styled(trace.show_key(&strand.key), theme::STRONG)],
            if strand.row_count > 0 { " ▶" } else { "" },
        );
        if !compact && trace.run.is_combined() {
            put(onward + 1, 2, vec![plain("combined")], "");
            put(onward + 1, 3, vec![plain(trace.summary(trace.received(reducer), group))], "");
        }
    }
    for (n, &row) in strand.rows.iter().enumerate() {
        put(onward + n, 4, vec![plain(trace.row_text(strand.part, row).replace('\t', " "))], "");
    }
    match strand.row_count - strand.rows.len() as u64 {
        0 if strand.rows.is_empty() && !trace.is_traced_by_task() => {
            put(onward, 4, vec![styled("no rows", theme::ERROR)], "")
        }
        0 => {}
        more => put(
            onward + strand.rows.len(),
            4,
            vec![plain(format!("and {}", count(more, "more row")))],
            "",
        ),
    }
    lines.extend((!compact).then(Default::default));
    lines
}

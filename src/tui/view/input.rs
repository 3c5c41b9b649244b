//! Phase 1: the input, how each file was read, and the splits cut so far.

use std::ops::Range;

use ratatui::layout::Rect;

use super::pane::{Pane, Row};
use super::spans::{Spans, plain, styled, tabbed, widest};
use super::{Scene, bottom, shares};
use crate::engine::{MapperId, Side};
use crate::input::table::{Reading, RowReader};
use crate::text::{count, pad, preview, thousands};
use crate::trace::{RecordRef, StepKind, Subject};
use crate::tui::theme;

/// The column that one side of a join matches on.
#[derive(Clone, Copy)]
struct JoinColumn {
    side: Side,
    /// Which of the table's key columns.
    column: usize,
}

pub fn panes(scene: Scene, area: Rect) -> Vec<Pane> {
    let trace = scene.trace;
    let files = &trace.input().files;
    // Files that were all read in one way need only one line, which leaves the input more room.
    let is_alike = files.iter().take(200).all(|file| file.how_read() == files[0].how_read());
    let listed = if is_alike { files.len().min(1) } else { files.len() };
    let [area, how_read] = bottom(area, listed.min(usize::from(area.height) / 4) + 2);
    let mut panes = if trace.info().join.is_some() {
        join_panes(scene, area)
    } else {
        let [records, splits] = shares(area, [3, 2]);
        let all = 0..trace.total_records();
        vec![table(scene, records, "Input".into(), all, None), splits_pane(scene, splits)]
    };
    let name_width = widest(files.iter().take(200).map(|file| file.short_name()), 0, 24) + 2;
    let row = move |n: usize, _| {
        let name = if listed < files.len() {
            "every file  ".into()
        } else {
            pad(files[n].short_name(), name_width)
        };
        Row::new(vec![plain(name), plain(files[n].how_read())])
    };
    let current = trace.splits().get(scene.step.task).map_or(0, |split| split.file);
    panes.push(
        Pane::list(how_read, "How it was read", listed, row).around(current).without_gutter(),
    );
    panes
}

fn join_panes(scene: Scene, area: Rect) -> Vec<Pane> {
    let trace = scene.trace;
    let files = &trace.input().files;
    let is_self_join = trace.is_self_join();
    let [left, right, splits] = shares(area, if is_self_join { [5, 5, 5] } else { [8, 7, 5] });
    let title = |side: &str, mapper: MapperId| {
        let name = trace.splits().get(mapper.0).map_or("", |split| files[split.file].short_name());
        format!("{side} · {name}")
    };
    let mut first_right = MapperId(0);
    let mut left_records = 0..trace.total_records();
    if !is_self_join {
        let lefts = trace.splits().iter().take_while(|split| files[split.file].input_index == 0);
        first_right = MapperId(lefts.count());
        left_records.end = trace.records_before(first_right);
    }
    let right_records = trace.records_before(first_right)..trace.total_records();
    let left_key = JoinColumn { side: Side::Left, column: usize::from(is_self_join) };
    let right_key = JoinColumn { side: Side::Right, column: 0 };
    vec![
        table(scene, left, title("Left", MapperId(0)), left_records, Some(left_key)),
        table(scene, right, title("Right", first_right), right_records, Some(right_key)),
        splits_pane(scene, splits),
    ]
}

fn splits_so_far(scene: Scene) -> usize {
    if scene.step.kind == StepKind::Start { 0 } else { scene.step.task + 1 }
}

/// Some records, which are counted through all mappers.
fn table(
    scene: Scene,
    area: Rect,
    title: String,
    records: Range<usize>,
    key: Option<JoinColumn>,
) -> Pane {
    let trace = scene.trace;
    let first = records.start;
    let splits = splits_so_far(scene);
    let active = trace.records_before(MapperId(splits.saturating_sub(1)))
        ..trace.records_before(MapperId(splits));
    let row_of = |n: usize| n.clamp(records.start, records.end) - first;
    let active_rows = row_of(active.start)..row_of(active.end);
    let digits = records.len().to_string().len();
    let owner_width = 2 + trace.splits().len().saturating_sub(1).to_string().len();
    let file_of = move |n: usize| trace.split(trace.nth_record(first + n).mapper).file;
    let row = move |n: usize, _| {
        let record = trace.nth_record(first + n);
        let mapper = record.mapper;
        let owner = if mapper.0 < splits { format!("m{mapper}") } else { String::new() };
        let mut line = vec![plain(pad(&owner, owner_width))];
        let mut heading = None;
        if let Some(key) = key {
            line.extend(marked_row(scene, record, key));
        } else {
            line.push(plain(format!("{:>digits$}  ", trace.line_of(record))));
            line.extend(tabbed(trace.input_record(record).text));
            let starts_file = n == 0 || file_of(n - 1) != file_of(n);
            if starts_file && trace.input().files.len() > 1 {
                heading = Some(vec![styled(trace.file(mapper).short_name(), theme::ACCENT)]);
            }
        }
        Row::new(line)
            .under(heading)
            .active(active.contains(&(first + n)))
            .followed(scene.focus.is_some_and(|focus| focus.marks_record(trace, record)))
    };
    Pane::list(area, title, records.len(), row)
        .showing(active_rows)
        .subjects(move |n| Some(Subject::InputRecord(trace.nth_record(first + n))))
        .tinted(theme::side(key.map(|key| key.side)))
}

/// A row with its key in brackets.
fn marked_row(scene: Scene, at: RecordRef, key: JoinColumn) -> Spans {
    let record = scene.trace.input_record(at);
    let file = scene.trace.file(at.mapper);
    let mut reader = RowReader::new(file);
    let mark = |cell: String| styled(format!("[{cell}]"), theme::side(Some(key.side)).bold());
    let cells: Vec<(usize, String)> = match (reader.read(record), &file.layout) {
        (Reading::Row(row), Some(layout)) => {
            layout.in_file_order().take(40).map(|n| (n, preview(&row.cell(n)))).collect()
        }
        (Reading::Header, Some(layout)) => {
            layout.in_file_order().take(40).map(|n| (n, layout.first_row()[n].into())).collect()
        }
        _ => return tabbed(record.text),
    };
    cells
        .into_iter()
        .flat_map(|(n, cell)| [plain(" "), if n == key.column { mark(cell) } else { plain(cell) }])
        .skip(1)
        .collect()
}

fn splits_pane(scene: Scene, area: Rect) -> Pane {
    let trace = scene.trace;
    let row = move |n: usize, _| {
        let mapper = MapperId(n);
        let bytes = &trace.split(mapper).bytes;
        let records = trace.record_count(mapper);
        Row::tall(vec![
            vec![plain(format!("m{mapper} {}", trace.file(mapper).short_name()))],
            vec![plain(format!("   bytes {}-{}", thousands(bytes.start), thousands(bytes.end)))],
            vec![plain(format!("   {}", count(records, "record")))],
        ])
    };
    Pane::list(area, "Splits", splits_so_far(scene), row)
        .current(splits_so_far(scene).checked_sub(1))
        .note(if splits_so_far(scene) == 0 { "not cut yet" } else { "" })
}

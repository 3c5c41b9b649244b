//! Phase 1: the input, how each file was read, the side files, and the splits cut so far.

use std::ops::Range;

use ratatui::layout::Rect;

use super::groups::hanging;
use super::pane::{Pane, Row};
use super::spans::{Spans, plain, span_width, styled, tabbed, widest};
use super::wrapping::{MOST_LINES, lines_each, wrap_spans};
use super::{Scene, bottom, files, left, shares};
use crate::engine::{MapperId, Side};
use crate::input::table::{Reading, RowReader};
use crate::text::{clip, count, pad, preview, thousands, width};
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
    let (area, how_read) = how_read_below(scene, area);
    let (area, side_files) = files::side_files(scene, area);
    let [tables, splits] = left(area, usize::from(area.width) - splits_width(scene, area));
    let mut panes = if trace.info().join.is_some() {
        join_panes(scene, tables)
    } else {
        vec![table(scene, tables, "Input".into(), 0..trace.total_records(), None)]
    };
    panes.push(splits_pane(scene, splits));
    panes.extend(side_files);
    panes.push(how_read);
    panes
}

/// The pane that says how each file was read, and the area above it.
fn how_read_below(scene: Scene, area: Rect) -> (Rect, Pane) {
    let trace = scene.trace;
    let files = &trace.input().files;
    // Files that were all read in one way need only one line, which leaves the input more room.
    let is_alike = files.iter().take(200).all(|file| file.how_read() == files[0].how_read());
    let listed = if is_alike { files.len().min(1) } else { files.len() };
    let name_width = widest(files.iter().take(200).map(|file| file.short_name()), 0, 24) + 2;
    let lines_of = move |n: usize| {
        let name = if listed < files.len() {
            "every file  ".into()
        } else {
            pad(files[n].short_name(), name_width)
        };
        let room = Pane::inner_width(area).saturating_sub(width(&name));
        hanging(vec![plain(name)], wrap_spans(vec![plain(files[n].how_read())], room, MOST_LINES))
    };
    let most_rows = usize::from(area.height) / 4;
    let rows: usize = (0..listed.min(most_rows)).map(|n| lines_of(n).len()).sum();
    let [rest, area] = bottom(area, rows.min(most_rows) + 2);
    let current = trace.splits().get(scene.step.task).map_or(0, |split| split.file);
    let pane = Pane::list(area, "How it was read", listed, move |n, _| Row::tall(lines_of(n)));
    (rest, pane.around(current).without_gutter())
}

/// Enough for the widest split, which leaves the rest to the records.
fn splits_width(scene: Scene, area: Rect) -> usize {
    let splits = scene.trace.splits().len().min(scene.trace.mapper_count());
    let sample = (0..splits).rev().step_by(splits / 60 + 1);
    let lines = sample.flat_map(|mapper| split_lines(scene, MapperId(mapper)));
    let columns = usize::from(area.width);
    (widest(lines, 12, 1000) + 4).max(columns / 5).min(columns / 2)
}

fn join_panes(scene: Scene, area: Rect) -> Vec<Pane> {
    let trace = scene.trace;
    let files = &trace.input().files;
    let is_self_join = trace.is_self_join();
    let [left, right] = shares(area, if is_self_join { [1, 1] } else { [8, 7] });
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
    let most_lines = lines_each(area, records.len());
    let file_of = move |n: usize| trace.split(trace.nth_record(first + n).mapper).file;
    let row = move |n: usize, columns: usize| {
        let record = trace.nth_record(first + n);
        let mapper = record.mapper;
        let owner = if mapper.0 < splits { format!("m{mapper}") } else { String::new() };
        let mut lead = vec![plain(pad(&owner, owner_width))];
        let mut heading = None;
        let text = if let Some(key) = key {
            marked_row(scene, record, key)
        } else {
            lead.push(plain(format!("{:>digits$}  ", trace.line_of(record))));
            let starts_file = n == 0 || file_of(n - 1) != file_of(n);
            if starts_file && trace.input().files.len() > 1 {
                heading = Some(vec![styled(trace.file(mapper).short_name(), theme::ACCENT)]);
            }
            tabbed(trace.input_record(record).text)
        };
        let room = columns.saturating_sub(span_width(&lead));
        Row::tall(hanging(lead, wrap_spans(text, room, most_lines)))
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
    // A self-join's two columns are each the key of one side. A join's make one key together.
    let is_self_join = scene.trace.info().join.as_ref().is_some_and(|join| join.is_self_join);
    let key_count = file.layout.as_ref().map_or(1, |layout| layout.key_count());
    let is_key = |n: usize| if is_self_join { n == key.column } else { n < key_count };
    cells
        .into_iter()
        .flat_map(|(n, cell)| [plain(" "), if is_key(n) { mark(cell) } else { plain(cell) }])
        .skip(1)
        .collect()
}

fn split_lines(scene: Scene, mapper: MapperId) -> [String; 3] {
    let trace = scene.trace;
    let bytes = &trace.split(mapper).bytes;
    [
        format!("m{mapper} {}", clip(trace.file(mapper).short_name(), 24)),
        format!("   bytes {}-{}", thousands(bytes.start), thousands(bytes.end)),
        format!("   {}", count(trace.record_count(mapper), "record")),
    ]
}

fn splits_pane(scene: Scene, area: Rect) -> Pane {
    let row = move |n: usize, _| {
        Row::tall(split_lines(scene, MapperId(n)).map(|line| vec![plain(line)]).into())
    };
    Pane::list(area, "Splits", splits_so_far(scene), row)
        .current(splits_so_far(scene).checked_sub(1))
        .note(if splits_so_far(scene) == 0 { "not cut yet" } else { "" })
}

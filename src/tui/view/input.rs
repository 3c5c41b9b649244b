//! Phase 1: the input, how each file was read, and the splits cut so far.

use std::ops::Range;

use ratatui::layout::Rect;

use super::pane::{Pane, Row};
use super::spans::{Spans, plain, styled, tabbed, widest};
use super::{Scene, bottom, shares};
use crate::engine::Side;
use crate::input::table::{Reading, RowReader};
use crate::text::{count, pad, preview, thousands};
use crate::trace::{StepKind, Subject};
use crate::tui::theme;

pub fn panes(scene: Scene, area: Rect) -> Vec<Pane> {
    let run = &scene.trace.run;
    let most = usize::from(area.height) / 4;
    // Files that were all read in one way need only one line, which leaves the input more room.
    let is_alike = run
        .input
        .files
        .iter()
        .take(200)
        .all(|file| file.how_read() == run.input.files[0].how_read());
    let listed = if is_alike { run.input.files.len().min(1) } else { run.input.files.len() };
    let [area, files] = bottom(area, listed.min(most) + 2);
    let all = run.splits.len();
    let lefts =
        run.splits.iter().take_while(|split| run.input.files[split.file].input_index == 0).count();
    let name =
        |mapper: usize| if mapper < all { scene.trace.file(mapper).short_name() } else { "" };
    let mut panes = if scene.trace.info().join.is_none() {
        let [records, splits] = shares(area, [3, 2]);
        vec![table(scene, records, "Input".into(), 0..all, None), cuts(scene, splits)]
    } else {
        let [left, right, splits] =
            shares(area, if scene.trace.is_self_join() { [5, 5, 5] } else { [8, 7, 5] });
        let (lefts, rights, keys) = if scene.trace.is_self_join() {
            (0..all, 0..all, [1, 0])
        } else {
            (0..lefts, lefts..all, [0, 0])
        };
        vec![
            table(scene, left, format!("Left · {}", name(0)), lefts, Some((Side::Left, keys[0]))),
            table(
                scene,
                right,
                format!("Right · {}", name(rights.start)),
                rights,
                Some((Side::Right, keys[1])),
            ),
            cuts(scene, splits),
        ]
    };
    let names = widest(run.input.files.iter().take(200).map(|file| file.short_name()), 0, 24);
    let file = move |n: usize, _| {
        let name = if listed < run.input.files.len() {
            "every file  ".into()
        } else {
            pad(run.input.files[n].short_name(), names + 2)
        };
        Row::new(vec![plain(name), plain(run.input.files[n].how_read())])
    };
    let current = run.splits.get(scene.step.task).map_or(0, |split| split.file);
    panes.push(Pane::list(files, "How it was read", listed, file).around(current).without_gutter());
    panes
}

/// How many splits have been cut.
fn cut(scene: Scene) -> usize {
    if scene.step.kind == StepKind::Start { 0 } else { scene.step.task + 1 }
}

/// The records of some mappers. `key` is a join's side, and which of the key columns it matches on.
fn table(
    scene: Scene,
    area: Rect,
    title: String,
    mappers: Range<usize>,
    key: Option<(Side, usize)>,
) -> Pane {
    let trace = scene.trace;
    let records = scene.trace.records_of(mappers);
    let first = records.start;
    let active = trace.records_of(cut(scene).saturating_sub(1)..cut(scene));
    let [from, to] =
        [active.start, active.end].map(|n| n.clamp(records.start, records.end) - first);
    let digits = records.len().to_string().len();
    let row = move |n: usize, _| {
        let (mapper, index) = trace.nth_record(first + n);
        let owner = if mapper < cut(scene) { format!("m{mapper}") } else { String::new() };
        let lead = vec![plain(pad(
            &owner,
            2 + trace.run.splits.len().saturating_sub(1).to_string().len(),
        ))];
        let text = match key {
            Some(key) => [lead, marked_row(scene, mapper, index, key)].concat(),
            None => [
                lead,
                vec![plain(format!("{:>digits$}  ", trace.line(mapper, index)))],
                tabbed(trace.input_record(mapper, index).text),
            ]
            .concat(),
        };
        let is_first = n == 0
            || !std::ptr::eq(trace.file(trace.nth_record(first + n - 1).0), trace.file(mapper));
        let starts_file = key.is_none() && trace.input().files.len() > 1 && is_first;
        let heading =
            starts_file.then(|| vec![styled(trace.file(mapper).short_name(), theme::ACCENT)]);
        Row::new(text)
            .under(heading)
            .active(active.contains(&(first + n)))
            .followed(scene.focus.is_some_and(|focus| focus.marks_record(trace, mapper, index)))
    };
    let subject = move |n| {
        Some(trace.nth_record(first + n)).map(|(mapper, index)| Subject::Record { mapper, index })
    };
    Pane::list(area, title, records.len(), row)
        .showing(from..to)
        .subjects(subject)
        .tinted(theme::side(key.map(|(side, _)| side)))
}

/// A row with its key in brackets.
fn marked_row(scene: Scene, mapper: usize, index: usize, (side, key): (Side, usize)) -> Spans {
    let record = scene.trace.input_record(mapper, index);
    let mut reader = RowReader::new(scene.trace.file(mapper));
    let mark = |cell: String| styled(format!("[{cell}]"), theme::side(Some(side)).bold());
    let cells: Vec<(usize, String)> = match (reader.read(record), &scene.trace.file(mapper).layout)
    {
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
        .flat_map(|(n, cell)| [plain(" "), if n == key { mark(cell) } else { plain(cell) }])
        .skip(1)
        .collect()
}

fn cuts(scene: Scene, area: Rect) -> Pane {
    let trace = scene.trace;
    let row = move |mapper: usize, _| {
        let bytes = &trace.run.splits[mapper].bytes;
        let records = trace.run.mappers[mapper].records.len();
        Row::tall(vec![
            vec![plain(format!("m{mapper} {}", trace.file(mapper).short_name()))],
            vec![plain(format!("   bytes {}-{}", thousands(bytes.start), thousands(bytes.end)))],
            vec![plain(format!("   {}", count(records, "record")))],
        ])
    };
    Pane::list(area, "Splits", cut(scene), row)
        .current(cut(scene).checked_sub(1))
        .note(if cut(scene) == 0 { "not cut yet" } else { "" })
}

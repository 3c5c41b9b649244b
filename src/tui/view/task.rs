//! A Streaming program's task: whole, with its stdin, stdout and stderr side by side, or a
//! reducer line by line.

use ratatui::layout::Rect;

use super::code::{self, Emitted, Results};
use super::groups::hanging;
use super::pane::{Pane, Row};
use super::spans::{plain, styled, tabbed};
use super::wrapping::{MOST_LINES, wrap_spans};
use super::{Scene, bottom, map, output, shares};
use crate::engine::Stage;
use crate::text::preview;
use crate::trace::{GroupView, RowRef, StepKind, Subject};
use crate::tui::theme;

/// No code pane has room for more rows than this.
const MOST_RESULTS: usize = 12;

pub fn panes(scene: Scene, area: Rect) -> Vec<Pane> {
    let trace = scene.trace;
    let mapper = scene.step.mapper();
    let [area, result] = bottom(area, usize::from(area.height) * 2 / 5);
    let stderr = trace.prints(scene.step).unwrap_or("");
    let [stdin, stdout, errors] =
        shares(area, if stderr.is_empty() { [3, 3, 1] } else { [3, 3, 4] });
    let Some(log) = trace.task_log(scene.step) else { return Vec::new() };
    let (input, results) = match scene.step.kind {
        StepKind::MapTask => {
            let title = format!("stdin · {}", trace.file(mapper).short_name());
            (map::records_pane(scene, stdin, title), map::all_pairs(scene, result))
        }
        StepKind::CombineTask => {
            let sent = trace.sent(mapper);
            let title = format!("Mapper {mapper}'s pairs after the combiner");
            let after = scene.groups_or_pairs(result, title, sent, sent.len(), None, Subject::Sent);
            (sorted_lines(scene, stdin, trace.emitted(mapper)), vec![after])
        }
        _ => {
            let part = scene.step.task;
            let rows = output::part(scene, result, part, 0..trace.rows(part), false);
            (sorted_lines(scene, stdin, trace.received(scene.step.reducer())), vec![rows])
        }
    };
    let stdout = Pane::list(stdout, "stdout", log.stdout.len(), move |n, columns| {
        Row::tall(wrap_spans(tabbed(&log.stdout[n]), columns, MOST_LINES))
    })
    .without_gutter();
    let failed = trace.fault_at(scene.explorer.step).is_some();
    let errors = Pane::text(errors, "stderr", stderr);
    let errors = if failed { errors.around(usize::MAX).tinted(theme::ERROR) } else { errors };
    [input, stdout, errors].into_iter().chain(results).collect()
}

/// The line that a reducer has just read, its part file so far, and its code.
pub fn reducer_line_panes(scene: Scene, area: Rect) -> Vec<Pane> {
    let trace = scene.trace;
    let reducer = scene.step.reducer();
    let rows = trace.rows_of_step(scene.step);
    let result = |row| {
        let row = trace.row(RowRef { part: reducer.0, row });
        let text = trace.cells_as_line(preview(&row.bytes).trim_end());
        Emitted { code_line: row.code_line, text }
    };
    let shown = rows.clone().take(MOST_RESULTS).map(result).collect();
    let results = Results { shown, all: (rows.end - rows.start) as usize };
    let code_rows = usize::from(area.height) * 3 / 5 + 1;
    let (area, below) = code::below(scene, area, Stage::Reduce, results, code_rows);
    let [stdin, part] = shares(area, [1, 1]);
    let stdin = sorted_lines(scene, stdin, trace.received(reducer))
        .current(scene.current_item())
        .tinted(theme::reducer(reducer.0));
    [stdin, output::part(scene, part, reducer.0, rows, true)].into_iter().chain(below).collect()
}

/// The lines that a reducer reads, with a bracket around each key group. The program sees no brackets.
fn sorted_lines<'a>(scene: Scene<'a>, area: Rect, groups: GroupView<'a>) -> Pane<'a> {
    let row = move |n: usize, columns: usize| {
        let pair = groups.nth_pair(n);
        let group = groups.pairs_of(groups.group_of_pair(n));
        let bracket = match (n == group.start, n + 1 == group.end) {
            (true, true) => "╶",
            (true, false) => "┌",
            (false, false) => "│",
            (false, true) => "└",
        };
        let line = tabbed(&scene.trace.pair_as_line(pair));
        let lines = wrap_spans(line, columns.saturating_sub(2), MOST_LINES);
        Row::tall(hanging(vec![styled(bracket, theme::ACCENT), plain(" ")], lines))
            .followed(scene.follows(pair.key))
    };
    Pane::list(area, "stdin, with key groups marked", groups.pair_count(), row)
        .subjects(move |n| Some(Subject::Key(groups.nth_pair(n).key.into())))
}

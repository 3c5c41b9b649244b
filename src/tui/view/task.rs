//! A Streaming program's whole task: its stdin, stdout and stderr, side by side.

use ratatui::layout::Rect;

use super::pane::{Pane, Row};
use super::spans::{plain, styled, tabbed};
use super::{Scene, bottom, map, output, shares};
use crate::trace::{GroupView, StepKind, Subject};
use crate::tui::theme;

pub fn panes(scene: Scene, area: Rect) -> Vec<Pane> {
    let trace = scene.trace;
    let task = scene.step.task;
    let [area, result] = bottom(area, usize::from(area.height) * 2 / 5);
    let stderr = trace.prints(scene.step).unwrap_or("");
    let [stdin, stdout, errors] =
        shares(area, if stderr.is_empty() { [3, 3, 1] } else { [3, 3, 4] });
    let (input, log, result) = match scene.step.kind {
        StepKind::MapTask => {
            let mapper = &trace.run.mappers[task];
            let title = format!("stdin · {}", trace.file(task).short_name());
            (
                map::records_pane(scene, stdin, title),
                &mapper.log,
                map::pairs_so_far(scene, result, mapper.emitted.len()..mapper.emitted.len())
                    .around(0),
            )
        }
        StepKind::CombineTask => {
            let sent = trace.sent(task);
            let title = format!("Mapper {task}'s pairs after the combiner");
            let result =
                scene.shelf_pane(result, title, sent, sent.groups.len(), None, Subject::Sent);
            (
                sorted_lines(scene, stdin, trace.emitted(task)),
                &trace.run.mappers[task].combine_log,
                result,
            )
        }
        _ => (
            sorted_lines(scene, stdin, trace.received(task)),
            trace.run.reducers[task].log(),
            output::part(scene, result, task, 0..trace.rows(task), false),
        ),
    };
    let stdout = Pane::list(stdout, "stdout", log.stdout.len(), move |n, _| {
        Row::new(tabbed(&log.stdout[n]))
    })
    .without_gutter();
    let failed = trace.fault_at(scene.explorer.step).is_some();
    let errors = Pane::text(errors, "stderr", stderr);
    vec![
        input,
        stdout,
        if failed { errors.around(usize::MAX).tinted(theme::ERROR) } else { errors },
        result,
    ]
}

/// The lines that a reducer reads, with a bracket around each key group. The program sees no brackets.
fn sorted_lines<'a>(scene: Scene<'a>, area: Rect, shelf: GroupView<'a>) -> Pane<'a> {
    let places = shelf.groups.ids();
    let row = move |n: usize, _| {
        let pair = shelf.store.pair(places[n]);
        let group = shelf.groups.range(shelf.groups.holding(n));
        let bracket = match (n == group.start, n + 1 == group.end) {
            (true, true) => "╶",
            (true, false) => "┌",
            (false, false) => "│",
            (false, true) => "└",
        };
        Row::new(
            [
                vec![styled(bracket, theme::ACCENT), plain(" ")],
                tabbed(&scene.trace.run.job.line(pair)),
            ]
            .concat(),
        )
        .followed(scene.follows(pair.key))
    };
    Pane::list(area, "stdin, with key groups marked", places.len(), row)
        .subjects(move |n| Some(Subject::Key(shelf.store.key(places[n]).into())))
}

//! The job's real source, with the lines that emitted marked; and what the job printed or raised.

mod lexer;

use ratatui::layout::Rect;

pub use lexer::highlight;

use super::groups::{Label, flow};
use super::pane::{Pane, Row};
use super::spans::{padded, plain, styled, widest};
use super::{Scene, bottom, is_wide, shares};
use crate::engine::{Function, Pair, Stage};
use crate::trace::{StepKind, Trace};
use crate::tui::theme;

/// What a step's code emitted.
pub struct Results {
    /// The first of them.
    pub shown: Vec<Emitted>,
    pub all: usize,
}

/// A pair or a row.
pub struct Emitted {
    /// The line of code that emitted it, or 0.
    pub code_line: u32,
    pub text: String,
}

impl Emitted {
    pub fn pair(trace: &Trace, pair: Pair) -> Self {
        Self { code_line: pair.code_line, text: trace.show_pair(pair) }
    }
}

/// The panes under a step, and the area that they leave. The code takes at most `most` rows.
pub fn below<'a>(
    scene: Scene<'a>,
    area: Rect,
    stage: Stage,
    results: Results,
    most: usize,
) -> (Rect, Vec<Pane<'a>>) {
    let fault = scene.trace.fault_at(scene.explorer.step);
    let raised = fault.and_then(|fault| fault.code_line);
    let lines =
        function(scene, stage, raised.or(results.shown.first().map(|first| first.code_line)));
    let traceback = fault.map(|fault| fault.detail.as_str()).filter(|detail| !detail.is_empty());
    let log: Vec<&str> =
        scene.trace.prints(scene.step).into_iter().chain(traceback).flat_map(str::lines).collect();
    let code_rows = (lines.len()
        + 2
        + usize::from(!is_wide(area) && lines.iter().any(|(_, text)| text.len() > 44)))
    .min(most);
    let log_rows = if log.is_empty() { 0 } else { (log.len() + 2).min(most) };
    let (rest, [code, prints]) = if is_wide(area) && log_rows > 0 {
        let [rest, area] = bottom(area, code_rows.max(log_rows));
        (rest, shares(area, [1, 1]))
    } else {
        // The record or group above keeps a few rows, whatever is printed.
        let [rest, area] =
            bottom(area, (code_rows + log_rows).min(usize::from(area.height).saturating_sub(5)));
        (
            rest,
            bottom(area, log_rows.min(usize::from(area.height).saturating_sub(code_rows.min(6)))),
        )
    };
    let mut panes = vec![code_pane(code, stage, lines, results, raised)];
    if !log.is_empty() {
        let text = Pane::text(
            prints,
            if traceback.is_some() { "Traceback" } else { "Printed" },
            &log[..log.len().min(2000)].join("\n"),
        );
        panes.push(if traceback.is_some() {
            text.around(usize::MAX).tinted(theme::ERROR)
        } else {
            text
        });
    }
    (rest, panes)
}

/// The function at work, without its margin. If `line` is in another, such as a helper, that one.
fn function<'a>(scene: Scene<'a>, stage: Stage, line: Option<u32>) -> Vec<(u32, &'a str)> {
    let Some(source) = &scene.trace.info().source else { return Vec::new() };
    let is_end = matches!(scene.step.kind, StepKind::MapEnd | StepKind::ReduceEnd);
    let function = match (stage, is_end) {
        (Stage::Map, false) => Function::Map,
        (Stage::Map, true) => Function::MapCleanup,
        (Stage::Combine, _) => Function::Combine,
        (Stage::Reduce, false) => Function::Reduce,
        (Stage::Reduce, true) => Function::ReduceCleanup,
    };
    let Some(opening) = source.opening(function) else { return Vec::new() };
    let mut lines = source.function(opening);
    if let Some(line) =
        line.filter(|&line| line > 0 && lines.iter().all(|&(number, _)| number != line))
    {
        let earlier: Vec<&str> = source.text.lines().take(line as usize).collect();
        lines = earlier
            .iter()
            .rfind(|text| text.starts_with(|c: char| c.is_alphabetic()))
            .map(|opening| source.function(opening))
            .unwrap_or_default();
    }
    // A Rust signature and a closing Ok(()) tell a class nothing.
    if opening.starts_with("fn") {
        lines.retain(|(_, text)| !text.contains(opening) && text.trim() != "Ok(())");
    }
    let margin = lines
        .iter()
        .map(|(_, text)| text.len() - text.trim_start_matches(' ').len())
        .min()
        .unwrap_or(0);
    lines.into_iter().map(|(number, text)| (number, &text[margin..])).collect()
}

fn code_pane(
    area: Rect,
    stage: Stage,
    lines: Vec<(u32, &str)>,
    results: Results,
    raised: Option<u32>,
) -> Pane<'_> {
    // A built-in combiner's result has no line of its own, so it stands at the function's last.
    let last = lines.last().map_or(0, |&(number, _)| number);
    let mut marked = results.shown;
    for result in &mut marked {
        if result.code_line == 0 {
            result.code_line = last;
        }
    }
    let is_marked =
        |number: u32| raised == Some(number) || marked.iter().any(|it| it.code_line == number);
    let anchor = lines
        .iter()
        .position(|&(number, _)| raised.map_or(is_marked(number), |raised| raised == number))
        .unwrap_or(0);
    let code_width = widest(
        lines
            .iter()
            .filter(|&&(number, _)| is_marked(number))
            .map(|(_, text)| text.replace('\t', "    ")),
        0,
        1000,
    ) + 2;
    let row = {
        let lines = lines.clone();
        move |n: usize, columns: usize| {
            let (number, text) = lines[n];
            let code = highlight(&text.replace('\t', "    "), false);
            let own: Vec<_> = marked
                .iter()
                .filter(|it| it.code_line == number)
                .map(|it| styled(&it.text, theme::STRONG))
                .collect();
            if raised == Some(number) {
                return Row::new([code, vec![styled("  ✗", theme::ERROR)]].concat()).active(true);
            } else if own.is_empty() {
                return Row::new(code);
            }
            let total = own.len()
                + if marked.last().is_some_and(|it| it.code_line == number) {
                    results.all - marked.len()
                } else {
                    0
                };
            let gave = |room: usize| {
                [
                    vec![plain("→ ")],
                    flow(own.iter().cloned().map(Label::one), total, room.saturating_sub(2), 1)
                        .lines
                        .concat(),
                ]
                .concat()
            };
            // A result that would be cut goes on a line of its own.
            if code_width + own[0].width() + 2 > columns {
                return Row::tall(vec![
                    code,
                    [padded(Vec::new(), 8), gave(columns.saturating_sub(8))].concat(),
                ])
                .active(true);
            }
            Row::new([padded(code, code_width), gave(columns - code_width)].concat()).active(true)
        }
    };
    Pane::list(area, format!("{stage:?}").to_lowercase(), lines.len(), row).around(anchor)
}

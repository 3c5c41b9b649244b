//! The job's real source, with the lines that emitted marked; and what the job printed or raised.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::pane::{Pane, Row};
use super::spans::{Spans, padded, plain, styled, widest};
use super::{Scene, bottom, groups, is_wide, shares};
use crate::engine::{Function, Stage};
use crate::trace::StepKind;
use crate::tui::theme;

const KEYWORDS: &str = "and as break class continue def elif else except finally for from global if import in is lambda let match \
    not or pass raise return try while with yield None True False";

/// What a step's code gave: for each of its first results, the line that emitted it.
pub struct Results {
    pub shown: Vec<(u32, String)>,
    pub all: usize,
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
    let lines = function(scene, stage, raised.or(results.shown.first().map(|&(line, _)| line)));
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
    // A fold has no line of its own, so its result stands at the function's last.
    let last = lines.last().map_or(0, |&(number, _)| number);
    let marked: Vec<(u32, String)> = results
        .shown
        .into_iter()
        .map(|(line, text)| (if line == 0 { last } else { line }, text))
        .collect();
    let is_marked =
        |number: u32| raised == Some(number) || marked.iter().any(|&(line, _)| line == number);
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
                .filter(|&&(line, _)| line == number)
                .map(|(_, text)| (styled(text, theme::STRONG), 1))
                .collect();
            if raised == Some(number) {
                return Row::new([code, vec![styled("  ✗", theme::ERROR)]].concat()).active(true);
            } else if own.is_empty() {
                return Row::new(code);
            }
            let total = own.len()
                + if marked.last().is_some_and(|&(line, _)| line == number) {
                    results.all - marked.len()
                } else {
                    0
                };
            let gave = |room: usize| {
                [
                    vec![plain("→ ")],
                    groups::flow(own.iter().cloned(), total, room.saturating_sub(2), 1).0.concat(),
                ]
                .concat()
            };
            // A result that would be cut goes on a line of its own.
            if code_width + own[0].0.width() + 2 > columns {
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

/// Syntax colours for one line of Python, or of our Rust, which has no comments where it is shown.
pub fn highlight(line: &str, in_docstring: bool) -> Spans {
    let mut spans = Vec::new();
    let mut rest = line;
    let mut push = |rest: &mut &str, length: usize, style: Style| {
        let (token, after) = rest.split_at(length);
        spans.push(styled(token, style));
        *rest = after;
    };
    let through = |rest: &str, from: usize, closer: &str| {
        rest[from..].find(closer).map_or(rest.len(), |at| from + at + closer.len())
    };
    if in_docstring {
        let length = through(rest, 0, "\"\"\"");
        push(&mut rest, length, theme::LITERAL);
    }
    while let Some(first) = rest.chars().next() {
        let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
        let (length, style) = match first {
            '#' => (rest.len(), theme::COMMENT),
            '"' if rest.starts_with("\"\"\"") => (through(rest, 3, "\"\"\""), theme::LITERAL),
            '"' | '\'' => (through(rest, 1, &rest[..1]), theme::LITERAL),
            '0'..='9' => (word, theme::LITERAL),
            _ if KEYWORDS.split(' ').any(|keyword| keyword == &rest[..word]) && word > 0 => {
                (word, theme::KEYWORD)
            }
            _ => (word.max(first.len_utf8()), theme::PLAIN),
        };
        push(&mut rest, length, style);
    }
    spans
}

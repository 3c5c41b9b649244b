//! The function at work in a step, with each result beside the line that emitted it.

use ratatui::layout::Rect;

use super::Results;
use super::lexer::excerpt;
use crate::engine::{Function, Language, Source, Stage};
use crate::text::width;
use crate::tui::theme;
use crate::tui::view::Scene;
use crate::tui::view::groups::{Label, flow, hanging};
use crate::tui::view::pane::{Pane, Row};
use crate::tui::view::spans::{Spans, padded, plain, span_width, styled, widest};
use crate::tui::view::wrapping::wrap_spans;

const ARROW: &str = "→ ";
/// Results that have no room beside their line go under it, this far in.
const INDENT: usize = 8;
/// One line's results take at most this many lines more than the code does.
const MOST_EXTRA_LINES: usize = 2;
/// A marked line is wrapped onto this many lines, however few there are to spare.
const MOST_MARKED_LINES: usize = 3;

pub struct Listing {
    title: String,
    stage: Stage,
    lines: Vec<CodeLine>,
    /// A program has no signature. Where no line is marked, it is shown around this one.
    reading_line: Option<u32>,
}

#[derive(Default)]
struct CodeLine {
    number: u32,
    /// Its number in its file, where that is shown.
    gutter: Spans,
    code: Spans,
    /// The first of what it emitted in this step.
    results: Vec<String>,
    result_count: usize,
    has_raised: bool,
}

impl Listing {
    pub fn new(scene: Scene, stage: Stage, results: Results) -> Option<Self> {
        let source = scene.trace.info().source.as_ref()?;
        let at_work = scene.trace.code_at(scene.explorer.step)?;
        let function = at_work.function;
        let raised = scene.trace.fault_at(scene.explorer.step).and_then(|fault| fault.code_line);
        let shown = source.lines_in(at_work.lines.unwrap_or_default());
        let Some(last) = shown.last() else {
            return Some(Self::without_code(source, function, stage));
        };

        let digits = last.number_in_file.to_string().len();
        let mut lines = Vec::new();
        for (line, code) in shown.iter().zip(excerpt(&shown, source.language)) {
            let number = line.number;
            let has_raised = raised == Some(number);
            let mut gutter = Vec::new();
            // Java's compiler and its exceptions speak of lines in long files, as do tracebacks.
            if source.language == Language::Java || scene.trace.runs_programs() {
                gutter.push(styled(format!("{:>digits$} ", line.number_in_file), theme::FAINT));
            }
            lines.push(CodeLine { number, gutter, code, has_raised, ..CodeLine::default() });
        }

        let listed = results.shown.len();
        for (n, result) in results.shown.into_iter().enumerate() {
            let number = source.emitting_line(function, result.code_line);
            let Some(line) = lines.iter_mut().find(|line| Some(line.number) == number) else {
                continue;
            };
            line.results.push(result.text);
            // Those that are not listed are counted with the last that is.
            line.result_count += if n + 1 == listed { 1 + results.all - listed } else { 1 };
        }
        let watched = scene.trace.task_log(scene.step).and_then(|log| log.lines.as_ref());
        let reading_line = watched.map(|lines| lines.reading_line);
        Some(Self { title: last.file.name.clone(), stage, lines, reading_line })
    }

    fn without_code(source: &Source, function: Function, stage: Stage) -> Self {
        let why = if source.definitions(function).next().is_some() {
            "This mapper emits nothing that tells which of the job's classes it runs."
        } else {
            "The code that runs in this step is not among the job's sources."
        };
        let line = CodeLine { code: vec![plain(why)], ..CodeLine::default() };
        Self { title: "Code".into(), stage, lines: vec![line], reading_line: None }
    }

    /// The rows that its pane takes, if it is as wide as `area` and may have `most`.
    pub fn height(&self, area: Rect, most: usize) -> usize {
        // The lists above a map function scroll well, so they give way if it then shows whole.
        let tightest = self.lay_out(Pane::inner_width(area), 0);
        let whole = tightest.iter().map(Vec::len).sum::<usize>() + 2;
        if self.stage == Stage::Map && whole > most && whole <= usize::from(area.height) * 2 / 3 {
            return whole;
        }
        let rows = self.lay_out(Pane::inner_width(area), most.saturating_sub(2));
        (rows.iter().map(Vec::len).sum::<usize>() + 2).min(most)
    }

    pub fn pane<'a>(&self, area: Rect) -> Pane<'a> {
        let rows = self.lay_out(Pane::inner_width(area), Pane::inner_height(area));
        let marks: Vec<bool> = self.lines.iter().map(CodeLine::is_marked).collect();
        let raised = self.lines.iter().position(|line| line.has_raised);
        let reading = self.lines.iter().position(|line| Some(line.number) == self.reading_line);
        let marked = marks.iter().position(|&is_marked| is_marked);
        let anchor = raised.or(marked).or(reading).unwrap_or(0);
        // Where the body has to scroll, the signature stays above it.
        let scrolls = rows.iter().map(Vec::len).sum::<usize>() > Pane::inner_height(area);
        let has_signature = self.reading_line.is_none();
        let pinned =
            usize::from(has_signature && scrolls && anchor > 0 && Pane::inner_height(area) > 3);
        let head = rows[..pinned].concat();
        let gap = if pinned > 0 { Some(vec![plain("    …")]) } else { None };
        let row = move |n: usize, _| Row::tall(rows[pinned + n].clone()).active(marks[pinned + n]);
        Pane::list(area, &self.title, self.lines.len() - pinned, row)
            .head(head)
            .gap(gap)
            .around(anchor - pinned)
    }

    /// The screen lines of each line of code. Results wrap as far as `height` has lines to spare.
    fn lay_out(&self, columns: usize, height: usize) -> Vec<Vec<Spans>> {
        let marked = self.lines.iter().filter(|line| line.is_marked());
        let code_width = marked.map(|line| span_width(&line.code)).max().unwrap_or(0) + 2;
        let mut spare = height.saturating_sub(self.lines.len());
        let mut rows = vec![Vec::new(); self.lines.len()];
        // The marked lines have the first claim on the spare ones.
        let mut order: Vec<usize> = (0..self.lines.len()).collect();
        order.sort_by_key(|&n| !self.lines[n].is_marked());
        for n in order {
            let line = &self.lines[n];
            let room = columns.saturating_sub(span_width(&line.gutter));
            let row = line.lay_out(code_width, room, spare.min(MOST_EXTRA_LINES));
            spare = spare.saturating_sub(row.len() - 1);
            rows[n] = hanging(line.gutter.clone(), row);
        }
        rows
    }
}

impl CodeLine {
    fn is_marked(&self) -> bool {
        self.has_raised || !self.results.is_empty()
    }

    fn lay_out(&self, code_width: usize, columns: usize, extra_lines: usize) -> Vec<Spans> {
        let mut code = self.code.clone();
        if self.has_raised {
            code.push(styled("  ✗", theme::ERROR));
            return wrap_spans(code, columns, MOST_MARKED_LINES);
        }
        if self.results.is_empty() {
            return wrap_spans(code, columns, 1 + extra_lines);
        }
        // Unless a result is alone, the count of those left out may have to stand beside it.
        let count_width = if self.result_count > 1 { 4 } else { 0 };
        let result_width = widest(&self.results, 0, columns) + count_width;
        if code_width + width(ARROW) + result_width <= columns {
            return self.results_after(padded(code, code_width), columns, 1 + extra_lines);
        }
        let mut lines = wrap_spans(code, columns, MOST_MARKED_LINES);
        lines.extend(self.results_after(padded(Vec::new(), INDENT), columns, extra_lines.max(1)));
        lines
    }

    fn results_after(&self, mut start: Spans, columns: usize, most_lines: usize) -> Vec<Spans> {
        start.push(plain(ARROW));
        let room = columns.saturating_sub(span_width(&start));
        let labels = self.results.iter().map(|text| Label::one(styled(text, theme::STRONG)));
        hanging(start, flow(labels, self.result_count, room, most_lines).lines)
    }
}

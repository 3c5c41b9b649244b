//! A question, and what is known before its step.

use ratatui::layout::Rect;

use crate::engine::Language;
use crate::explain::Question;
use crate::tui::modes::Quiz;
use crate::tui::screen::Screen;
use crate::tui::theme;
use crate::tui::view::code::excerpt;
use crate::tui::view::pane::{Pane, Row};
use crate::tui::view::screens::timeline;
use crate::tui::view::spans::{Spans, plain, styled, wrap};
use crate::tui::view::{Scene, top};

pub const SENTENCE: &str = "Predict it. Press the letter of your choice, or → to see the answer.";

/// The columns of a choice's letter.
const LETTER_COLUMNS: usize = 3;

/// The rows that the timeline needs above a question, for its borders, its axis and some workers.
const LEAST_TIMELINE_ROWS: usize = 6;

pub fn panes<'a>(quiz: &'a Quiz, scene: Option<Scene<'a>>, area: Rect) -> Vec<Pane<'a>> {
    let Some(scene) = scene.filter(|scene| scene.explorer.screen == Screen::Timeline) else {
        return question_panes(quiz, scene, area);
    };
    let question = &quiz.question;
    let given = Pane::wrapped(area, &question.given.join("\n"));
    let facts_rows = if given.is_empty() { 0 } else { given.len() + 2 };
    let question_rows = Pane::wrapped(area, &question.ask).len() + question.choices.len() + 2;
    let spare_rows = usize::from(area.height).saturating_sub(facts_rows + question_rows);
    if spare_rows < LEAST_TIMELINE_ROWS {
        return question_panes(quiz, None, area);
    }
    let [timeline_area, rest] = top(area, spare_rows);
    let mut panes = timeline::panes_above_question(scene, timeline_area);
    panes.extend(question_panes(quiz, None, rest));
    panes
}

fn question_panes<'a>(quiz: &'a Quiz, scene: Option<Scene>, area: Rect) -> Vec<Pane<'a>> {
    let question = &quiz.question;
    let columns = Pane::inner_width(area);
    let ask = question.ask.lines().flat_map(|line| wrap(line, columns));
    let mut head: Vec<Spans> = ask.map(|line| vec![styled(line, theme::STRONG)]).collect();
    let choices: Vec<Vec<Spans>> =
        (0..question.choices.len()).map(|index| choice(question, index, columns)).collect();
    let given = Pane::wrapped(area, &question.given.join("\n"));
    let height = usize::from(area.height);
    let mut rows = head.len() + choices.iter().map(Vec::len).sum::<usize>() + 2;
    let mut facts_rows = if given.is_empty() { 0 } else { given.len() + 2 };
    let mut code = scene.and_then(|scene| code(quiz, scene)).unwrap_or_default();
    if facts_rows + code.lines.len() + 2 + rows > height {
        code.lines.clear();
    }
    let code_rows = if code.lines.is_empty() { 0 } else { code.lines.len() + 2 };
    facts_rows = facts_rows.min(height.saturating_sub(rows));
    let given_rows = facts_rows + code_rows;

    // Spare rows go under the question first, and then between the choices.
    if given_rows + rows < height {
        head.push(Vec::new());
        rows += 1;
    }
    let is_spaced = given_rows + rows + choices.len() - 1 <= height;
    let [facts_area, rest] = top(area, facts_rows);
    if is_spaced {
        rows += choices.len() - 1;
    }
    // The last pane takes the spare rows, so that the code stands right below the choices.
    let [question_area, code_area] = top(rest, if code_rows > 0 { rows } else { height });
    let count = choices.len();
    let row = move |index: usize, _| {
        let gap = if is_spaced && index > 0 { Some(Vec::new()) } else { None };
        Row::tall(choices[index].clone()).under(gap)
    };
    vec![
        Pane::lines(facts_area, "What you know", given),
        Pane::lines(code_area, code.title, code.lines),
        Pane::list(question_area, "Question", count, row)
            .head(head)
            .chosen(quiz.selected)
            .tinted(theme::ACCENT),
    ]
}

#[derive(Default)]
struct Code {
    title: &'static str,
    lines: Vec<Spans>,
}

/// The function that the question is about.
fn code(quiz: &Quiz, scene: Scene) -> Option<Code> {
    let trace = scene.explorer.traces.get(quiz.hidden_step.round)?;
    let source = trace.info().source.as_ref()?;
    let step = trace.steps.get(quiz.hidden_step.step);
    let lines = source.lines_in(trace.lines_of_function(quiz.question.code?, step)?);
    Some(Code {
        title: if source.language == Language::Pseudocode { "Pseudocode" } else { "Code" },
        lines: excerpt(&lines, source.language),
    })
}

fn choice(question: &Question, index: usize, columns: usize) -> Vec<Spans> {
    let mut label = format!("{:LETTER_COLUMNS$}", Question::letter(index));
    let mut lines = Vec::new();
    let room = columns.saturating_sub(LETTER_COLUMNS);
    for line in question.choices[index].lines().flat_map(|line| wrap(line, room)) {
        lines.push(vec![styled(label, theme::ACCENT), plain(line)]);
        label = " ".repeat(LETTER_COLUMNS);
    }
    lines
}

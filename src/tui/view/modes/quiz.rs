//! A question, and what is known before its step.

use ratatui::layout::Rect;

use crate::explain::Question;
use crate::tui::modes::Quiz;
use crate::tui::theme;
use crate::tui::view::bottom;
use crate::tui::view::pane::{Pane, Row};
use crate::tui::view::spans::{Spans, plain, styled, wrap};

pub const SENTENCE: &str = "Predict it: press the letter of your answer, or → to see the answer.";

/// The columns of a choice's letter.
const LETTER_COLUMNS: usize = 3;

pub fn panes(quiz: &Quiz, area: Rect) -> Vec<Pane<'_>> {
    let question = &quiz.question;
    let columns = Pane::inner_width(area);
    let ask = question.ask.lines().flat_map(|line| wrap(line, columns));
    let mut head: Vec<Spans> = ask.map(|line| vec![styled(line, theme::STRONG)]).collect();
    let choices: Vec<Vec<Spans>> =
        (0..question.choices.len()).map(|index| choice(question, index, columns)).collect();
    let given = Pane::wrapped(area, &question.given.join("\n"));
    let given_rows = if given.is_empty() { 0 } else { given.len() + 2 };

    // Spare rows go under the question first, and then between the choices.
    let height = usize::from(area.height);
    let mut rows = head.len() + choices.iter().map(Vec::len).sum::<usize>() + 2;
    if given_rows + rows < height {
        head.push(Vec::new());
        rows += 1;
    }
    let is_spaced = given_rows + rows + choices.len() <= height;
    if is_spaced {
        rows += choices.len();
    }
    let [above, below] = bottom(area, rows.max(height.saturating_sub(given_rows)));
    let count = choices.len();
    let row = move |index: usize, _| {
        let gap = if is_spaced && index > 0 { Some(Vec::new()) } else { None };
        Row::tall(choices[index].clone()).under(gap)
    };
    vec![
        Pane::lines(above, "What you know", given),
        Pane::list(below, "Question", count, row)
            .head(head)
            .chosen(quiz.selected)
            .tinted(theme::ACCENT),
    ]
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

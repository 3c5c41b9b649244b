//! A question, and what is known before its step.

use ratatui::layout::Rect;

use crate::tui::modes::Quiz;
use crate::tui::theme;
use crate::tui::view::pane::{Pane, Row};
use crate::tui::view::spans::{plain, styled};
use crate::tui::view::top;

pub const SENTENCE: &str = "Predict it: press the letter of your answer, or → to reveal the step.";

pub fn panes(quiz: &Quiz, area: Rect) -> Vec<Pane<'_>> {
    let question = &quiz.question;
    let given = Pane::wrapped(area, &question.given.join("\n"));
    let [above, rest] = top(
        area,
        (given.len() + 2).min(usize::from(area.height).saturating_sub(question.choices.len() + 2)),
    );
    let row = move |n: usize, _| {
        Row::new(vec![
            styled(format!("{}  ", char::from(b'a' + n as u8)), theme::ACCENT),
            plain(&question.choices[n]),
        ])
    };
    vec![
        Pane::lines(above, "What you know", given),
        Pane::list(rest, &question.ask, question.choices.len(), row)
            .chosen(quiz.selected)
            .tinted(theme::ACCENT),
    ]
}

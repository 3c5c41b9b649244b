//! The box of a question of yes or no.

use ratatui::layout::Rect;

use super::centred;
use crate::tui::modes::Confirm;
use crate::tui::theme;
use crate::tui::view::pane::{Pane, Row};
use crate::tui::view::spans::plain;

pub fn pane(confirm: &Confirm, window: Rect) -> Pane<'_> {
    let mut head = Pane::wrapped(centred(window, 76, 1000), &confirm.question);
    for span in head.iter_mut().flatten() {
        span.style = theme::STRONG;
    }
    if !confirm.body.is_empty() {
        head.push(Vec::new());
    }
    let area = centred(window, 76, head.len() + confirm.body.len() + 2);
    let row = move |n: usize, _| Row::new(vec![plain(&confirm.body[n])]);
    Pane::list(area, "Confirm", confirm.body.len(), row)
        .head(head)
        .without_gutter()
        .scrolled(confirm.scroll)
        .note("y yes  n no  Esc cancel")
}

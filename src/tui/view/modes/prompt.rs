//! The box of a line to type.

use ratatui::layout::Rect;

use super::centred;
use crate::text::width;
use crate::tui::modes::Prompt;
use crate::tui::theme;
use crate::tui::view::pane::Pane;
use crate::tui::view::spans::{Spans, plain, styled};

pub fn pane(prompt: &Prompt, window: Rect) -> Pane<'_> {
    let area = centred(window, 72, 1000);
    let typed: Vec<char> = prompt.text.lines().concat().chars().collect();
    let cursor = prompt.text.cursor().1;
    // A long line slides sideways to keep the cursor in view.
    let mut start = cursor.saturating_sub(Pane::inner_width(area));
    while start < cursor
        && width(&String::from_iter(&typed[start..cursor])) + 5 > Pane::inner_width(area)
    {
        start += 1;
    }
    let style =
        if prompt.text.selection_range().is_some() { theme::FOLLOWED } else { theme::STRONG };
    let (at, after) = typed[cursor..].split_first().unwrap_or((&' ', &[]));
    let line = vec![
        plain("> "),
        styled(String::from_iter(&typed[start..cursor]), style),
        styled(*at, theme::SELECTED),
        styled(String::from_iter(after), style),
    ];
    let lines: Vec<Spans> = Pane::wrapped(area, &prompt.label).into_iter().chain([line]).collect();
    Pane::lines(centred(window, 72, lines.len() + 2), "Type", lines)
}

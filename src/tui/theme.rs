//! The terminal's own background and colours of middle brightness, so that light themes and projectors work.
//! No text is grey, white or yellow, red is only for errors, and colour never carries a meaning alone.

use ratatui::buffer::Buffer;
use ratatui::style::{Color, Style};

use crate::engine::Side;

/// The named green and cyan are too pale on white. These two read on white and on black.
const GREEN: Color = Color::Indexed(28);
const TEAL: Color = Color::Indexed(30);

pub const PLAIN: Style = Style::new();
pub const STRONG: Style = Style::new().bold();
pub const SELECTED: Style = Style::new().reversed();
pub const FOLLOWED: Style = Style::new().bold().underlined();
/// For lines and borders only.
pub const FAINT: Style = Style::new().fg(Color::DarkGray);
pub const ACCENT: Style = Style::new().fg(Color::LightBlue).bold();
pub const ERROR: Style = Style::new().fg(Color::Red).bold();
pub const GOOD: Style = Style::new().fg(GREEN).bold();

pub const MAP_TASK: Style = Style::new().fg(Color::LightBlue);
pub const REDUCE_TASK: Style = Style::new().fg(GREEN);

pub const KEYWORD: Style = Style::new().fg(Color::Magenta);
pub const LITERAL: Style = Style::new().fg(Color::LightBlue);
pub const COMMENT: Style = Style::new().italic();

/// For bars and labels.
pub fn reducer(number: usize) -> Style {
    let colours = [Color::LightBlue, GREEN, TEAL];
    Style::new().fg(colours[number % colours.len()])
}

/// Magenta is the one colour left that reads on any background, so the right side has none.
pub fn side(side: Option<Side>) -> Style {
    match side {
        Some(Side::Left) => Style::new().fg(Color::Magenta),
        Some(Side::Right) | None => PLAIN,
    }
}

/// Under `NO_COLOR`, crossterm turns each colour into a reset that would also end bold and reverse.
pub fn remove_colours(buffer: &mut Buffer) {
    buffer.content.iter_mut().for_each(|cell| (cell.fg, cell.bg) = (Color::Reset, Color::Reset));
}

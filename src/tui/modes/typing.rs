//! The keys of ordinary editors, for a text area whose own keys are Emacs's.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use tui_textarea::{CursorMove, TextArea};

use crate::tui::keys;

const INDENT: &str = "    ";

/// Typing, deleting and moving. `page` is the number of lines that PgUp and PgDn move by.
pub fn press(text: &mut TextArea, key: KeyEvent, page: usize) {
    if let Some(character) = keys::typed(key) {
        text.insert_char(character);
    } else if key.code == KeyCode::Backspace {
        text.delete_char();
    } else if key.code == KeyCode::Delete {
        text.delete_next_char();
    } else if let Some(moves) = cursor_moves(key, page) {
        if !key.modifiers.contains(KeyModifiers::SHIFT) {
            text.cancel_selection();
        } else if !text.is_selecting() {
            text.start_selection();
        }
        for movement in moves {
            text.move_cursor(movement);
        }
    }
}

/// Ctrl moves by words, or to the ends of the text.
fn cursor_moves(key: KeyEvent, page: usize) -> Option<Vec<CursorMove>> {
    let with_ctrl = key.modifiers.contains(KeyModifiers::CONTROL);
    Some(match key.code {
        KeyCode::Left if with_ctrl => vec![CursorMove::WordBack],
        KeyCode::Left => vec![CursorMove::Back],
        KeyCode::Right if with_ctrl => vec![CursorMove::WordForward],
        KeyCode::Right => vec![CursorMove::Forward],
        KeyCode::Up => vec![CursorMove::Up],
        KeyCode::Down => vec![CursorMove::Down],
        KeyCode::PageUp => vec![CursorMove::Up; page],
        KeyCode::PageDown => vec![CursorMove::Down; page],
        KeyCode::Home if with_ctrl => vec![CursorMove::Top, CursorMove::Head],
        KeyCode::Home => vec![CursorMove::Head],
        KeyCode::End if with_ctrl => vec![CursorMove::Bottom, CursorMove::End],
        KeyCode::End => vec![CursorMove::End],
        _ => return None,
    })
}

/// Python's indentation: Enter keeps it and deepens it after a colon; Tab and Backspace move by
/// a level. Returns whether the key was one of these.
pub fn indent(text: &mut TextArea, key: KeyCode) -> bool {
    let cursor = text.cursor();
    let before: String = text.lines()[cursor.0].chars().take(cursor.1).collect();
    let margin = &before[..before.len() - before.trim_start().len()];
    let is_in_margin = before == margin && text.selection_range().is_none();
    match key {
        KeyCode::Enter => {
            let deeper = if before.trim_end().ends_with(':') { INDENT } else { "" };
            text.insert_str(format!("\n{margin}{deeper}"));
        }
        KeyCode::Tab => {
            text.insert_str(&INDENT[before.len() % INDENT.len()..]);
        }
        KeyCode::Backspace | KeyCode::BackTab if is_in_margin && before.ends_with(INDENT) => {
            for _ in 0..=(before.len() - 1) % INDENT.len() {
                text.delete_char();
            }
        }
        _ => return false,
    }
    true
}

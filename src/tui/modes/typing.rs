//! The keys of ordinary editors, for a text area whose own keys are Emacs's.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use tui_textarea::{CursorMove, TextArea};

use crate::engine::Language;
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

/// Enter keeps the indentation, and deepens it where a block opens. Tab and Backspace move by a
/// level, and so does Java's closing brace. Returns whether the key was one of these.
pub fn indent(text: &mut TextArea, key: KeyCode, language: Language) -> bool {
    let cursor = text.cursor();
    let before: String = text.lines()[cursor.0].chars().take(cursor.1).collect();
    let margin = &before[..before.len() - before.trim_start().len()];
    let is_java = language == Language::Java;
    let level = if is_java { java_level(text.lines()) } else { INDENT };
    let can_go_back =
        before == margin && text.selection_range().is_none() && before.ends_with(level);
    let go_back = |text: &mut TextArea| {
        for _ in 0..=(before.len() - 1) % level.len() {
            text.delete_char();
        }
    };
    match key {
        KeyCode::Enter => {
            let opener = if is_java { '{' } else { ':' };
            let deeper = if before.trim_end().ends_with(opener) { level } else { "" };
            text.insert_str(format!("\n{margin}{deeper}"));
        }
        KeyCode::Tab => {
            text.insert_str(&level[before.len() % level.len()..]);
        }
        KeyCode::Backspace | KeyCode::BackTab if can_go_back => go_back(text),
        KeyCode::Char('}') if is_java && can_go_back => {
            go_back(text);
            text.insert_char('}');
        }
        _ => return false,
    }
    true
}

/// Java has no one custom, so a level is as deep as the file's first.
fn java_level(lines: &[String]) -> &'static str {
    let level_of = |line: &String| ["\t", INDENT, "  "].into_iter().find(|it| line.starts_with(it));
    lines.iter().find_map(level_of).unwrap_or(INDENT)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_java_block_is_indented_as_the_file_is() {
        let mut text = TextArea::from(["class A {", "  void f() {"]);
        text.move_cursor(CursorMove::Jump(1, u16::MAX));
        for key in [KeyCode::Enter, KeyCode::Enter, KeyCode::Char('}')] {
            assert!(indent(&mut text, key, Language::Java));
        }
        assert_eq!(text.lines()[2..], ["    ", "  }"]);
    }
}

//! Editing text with the keys of ordinary editors. The text area's own keys are Emacs's.

use anyhow::{Context, Result, bail};
use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use tui_textarea::{CursorMove, TextArea};

use super::{Confirm, Mode};
use crate::jobs::Script;
use crate::limits::{EDITOR_BYTES, EDITOR_LINE_BYTES, EDITOR_LINES};
use crate::text::{size, thousands};
use crate::tui::App;
use crate::tui::keys::{self, Action};

const INDENT: &str = "    ";

pub enum Target {
    Input,
    /// Which of the scenario's jobs, and what it starts from.
    Job(usize, Script),
}

pub struct Editor {
    pub target: Target,
    pub buffers: Vec<Buffer>,
    pub current: usize,
    /// Whether the code stands in for a built-in that reads tables by fuller rules than it does.
    pub replaces_table_job: bool,
}

pub struct Buffer {
    pub name: String,
    pub text: TextArea<'static>,
    original: Vec<String>,
}

impl Buffer {
    pub fn is_changed(&self) -> bool {
        self.text.lines() != self.original
    }

    /// The cursor's line and character.
    pub fn cursor(&self) -> (usize, usize) {
        (self.text.cursor().0, self.text.cursor().1)
    }
}

fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

fn check_size(bytes: usize, lines: usize, longest: usize) -> Result<()> {
    let problem = match () {
        () if bytes > EDITOR_BYTES => {
            format!("it has {}, and the limit is {}", size(bytes as u64), size(EDITOR_BYTES as u64))
        }
        () if lines > EDITOR_LINES => {
            format!(
                "it has {} lines, and the limit is {}",
                thousands(lines),
                thousands(EDITOR_LINES)
            )
        }
        () if longest > EDITOR_LINE_BYTES => {
            format!(
                "a line has {} bytes, and the limit is {}",
                thousands(longest),
                thousands(EDITOR_LINE_BYTES)
            )
        }
        () => return Ok(()),
    };
    bail!(
        "This is too large to edit here: {problem}. Edit the file itself, or open part of it with --lines 1-100."
    )
}

impl Editor {
    /// Opens named texts, with the cursor on a line of one of them.
    pub fn new(
        target: Target,
        texts: Vec<(&str, &[u8])>,
        (current, line): (usize, usize),
    ) -> Result<Self> {
        check_size(texts.iter().map(|(_, text)| text.len()).sum(), 0, 0)?;
        let buffer = |(name, bytes): (&str, &[u8])| {
            let text = with_line_feeds(str::from_utf8(bytes).ok().with_context(|| {
                format!("{name} is not UTF-8 text, so it cannot be edited here.")
            })?);
            let original: Vec<String> = text.split('\n').map(String::from).collect();
            check_size(0, original.len(), original.iter().map(String::len).max().unwrap_or(0))?;
            let mut text = TextArea::new(original.clone());
            text.set_max_histories(10_000);
            Ok(Buffer { name: name.into(), text, original })
        };
        let mut buffers: Vec<Buffer> = texts.into_iter().map(buffer).collect::<Result<_>>()?;
        let buffer = buffers.get_mut(current).context("There is no input file to edit.")?;
        buffer.text.move_cursor(CursorMove::Jump(line as u16, 0));
        Ok(Self { target, buffers, current, replaces_table_job: false })
    }

    pub fn changed_texts(&self) -> impl Iterator<Item = (usize, String)> {
        self.buffers
            .iter()
            .enumerate()
            .filter(|(_, buffer)| buffer.is_changed())
            .map(|(index, buffer)| (index, buffer.text.lines().join("\n")))
    }

    pub fn is_code(&self) -> bool {
        matches!(self.target, Target::Job(..))
    }

    pub(super) fn handle(mut self, app: &mut App, action: Option<Action>, event: Event) {
        let is_code = self.is_code();
        let page = usize::from(app.area.height.saturating_sub(6));
        let count = self.buffers.len();
        let is_changed = self.buffers.iter().any(Buffer::is_changed);
        let text = &mut self.buffers[self.current].text;
        match (action, event) {
            (Some(Action::Apply), _) => return app.apply_edit(&self),
            (Some(Action::Back), _) if !is_changed => return,
            (Some(Action::Back), _) => {
                app.modes.push(Mode::Editor(self));
                let apply = |app: &mut App| {
                    if let Some(Mode::Editor(editor)) = app.modes.pop() {
                        app.apply_edit(&editor);
                    }
                };
                return app.ask(
                    Confirm::new(
                        "Apply your changes and rerun? Answering no discards them.",
                        apply,
                    )
                    .or_else(|app| drop(app.modes.pop())),
                );
            }
            (Some(Action::Undo), _) => _ = text.undo(),
            (Some(Action::Redo), _) => _ = text.redo(),
            (Some(Action::SelectAll), _) => text.select_all(),
            (Some(Action::Copy), _) => text.copy(),
            (Some(Action::Cut), _) => _ = text.cut(),
            (Some(Action::Paste), _) => paste(app, text, &text.yank_text()),
            (Some(Action::Switch(_)), _) => {
                let clipboard = text.yank_text();
                self.current = (self.current + 1) % count;
                self.buffers[self.current].text.set_yank_text(clipboard);
            }
            (_, Event::Paste(pasted)) => paste(app, text, &with_line_feeds(&pasted)),
            (_, Event::Key(key)) if is_code && indent(text, key.code) => {}
            (_, Event::Key(key)) if key.code == KeyCode::Enter => text.insert_newline(),
            (_, Event::Key(key)) if key.code == KeyCode::Tab => text.insert_char('\t'),
            (_, Event::Key(key)) => press(text, key, page),
            _ => {}
        }
        app.modes.push(Mode::Editor(self));
    }
}

fn paste(app: &mut App, text: &mut TextArea, pasted: &str) {
    let bytes = text.lines().iter().map(String::len).sum::<usize>();
    let lines = text.lines().len();
    let longest =
        pasted.lines().map(str::len).max().unwrap_or(0) + text.lines()[text.cursor().0].len();
    match check_size(bytes + pasted.len(), lines + pasted.lines().count(), longest) {
        Ok(()) => _ = text.insert_str(pasted),
        Err(error) => app.problem(error),
    }
}

/// Python's indentation: Enter keeps it and deepens it after a colon; Tab and Backspace move by
/// a level. Returns whether the key was one of these.
fn indent(text: &mut TextArea, key: KeyCode) -> bool {
    let before: String = text.lines()[text.cursor().0].chars().take(text.cursor().1).collect();
    let margin = &before[..before.len() - before.trim_start().len()];
    match key {
        KeyCode::Enter => text.insert_str(format!(
            "\n{margin}{}",
            if before.trim_end().ends_with(':') { INDENT } else { "" }
        )),
        KeyCode::Tab => text.insert_str(&INDENT[before.len() % INDENT.len()..]),
        KeyCode::Backspace | KeyCode::BackTab
            if before.ends_with(INDENT) && before == margin && text.selection_range().is_none() =>
        {
            (0..=(before.len() - 1) % INDENT.len()).all(|_| text.delete_char())
        }
        _ => false,
    }
}

/// Typing, deleting and moving. Shift selects, and Ctrl moves by words or to the ends.
pub(super) fn press(text: &mut TextArea, key: KeyEvent, page: usize) {
    let run_handle = key.modifiers.contains(KeyModifiers::CONTROL);
    let moves = match (key.code, keys::typed(key)) {
        (_, Some(c)) => return text.insert_char(c),
        (KeyCode::Backspace, _) => {
            text.delete_char();
            return;
        }
        (KeyCode::Delete, _) => {
            text.delete_next_char();
            return;
        }
        (KeyCode::Left, _) => {
            vec![if run_handle { CursorMove::WordBack } else { CursorMove::Back }]
        }
        (KeyCode::Right, _) => {
            vec![if run_handle { CursorMove::WordForward } else { CursorMove::Forward }]
        }
        (KeyCode::Up, _) => vec![CursorMove::Up],
        (KeyCode::Down, _) => vec![CursorMove::Down],
        (KeyCode::PageUp, _) => vec![CursorMove::Up; page],
        (KeyCode::PageDown, _) => vec![CursorMove::Down; page],
        (KeyCode::Home, _) => {
            run_handle.then_some(CursorMove::Top).into_iter().chain([CursorMove::Head]).collect()
        }
        (KeyCode::End, _) => {
            run_handle.then_some(CursorMove::Bottom).into_iter().chain([CursorMove::End]).collect()
        }
        _ => return,
    };
    match key.modifiers.contains(KeyModifiers::SHIFT) {
        true if text.is_selecting() => {}
        true => text.start_selection(),
        false => text.cancel_selection(),
    }
    moves.into_iter().for_each(|movement| text.move_cursor(movement));
}

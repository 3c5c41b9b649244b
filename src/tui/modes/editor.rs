//! Editing the input's files or a job's code.

use anyhow::{Context, Result, bail};
use crossterm::event::{Event, KeyCode, KeyEvent};
use ratatui::layout::Rect;
use tui_textarea::{CursorMove, TextArea};

use super::{Confirm, Keystroke, ModeOutcome, Request, cycled, typing};
use crate::engine::Language;
use crate::input::Input;
use crate::limits::{EDITOR_BYTES, EDITOR_LINE_BYTES, EDITOR_LINES};
use crate::text::{size, thousands};
use crate::tui::explorer::{ChangedText, Edit, EditTarget, InputCursor, JobToEdit};
use crate::tui::keys::{Action, EditorAction};

/// The lines of the window that are not the editor's text.
const FRAME_LINES: u16 = 6;

pub struct Editor {
    target: EditTarget,
    pub files: Vec<EditedFile>,
    pub current: usize,
    /// Whether the code stands in for a built-in that reads tables by fuller rules than it does.
    pub replaces_table_job: bool,
}

pub struct EditedFile {
    pub name: String,
    pub text: TextArea<'static>,
    original: Vec<String>,
}

impl EditedFile {
    fn new(name: &str, bytes: &[u8]) -> Result<Self> {
        let Ok(text) = str::from_utf8(bytes) else {
            bail!("{name} is not UTF-8 text, so it cannot be edited here.");
        };
        let original: Vec<String> = with_line_feeds(text).split('\n').map(String::from).collect();
        check_lines(original.len(), original.iter().map(String::len).max().unwrap_or(0))?;
        let mut text = TextArea::new(original.clone());
        text.set_max_histories(10_000);
        Ok(Self { name: name.into(), text, original })
    }

    pub fn is_changed(&self) -> bool {
        self.text.lines() != self.original
    }

    fn go_to_line(&mut self, line: usize) {
        self.text.move_cursor(CursorMove::Jump(line as u16, 0));
    }

    fn paste(&mut self, pasted: &str) -> Result<()> {
        let lines = self.text.lines();
        let longest_pasted = pasted.lines().map(str::len).max().unwrap_or(0);
        let longest = longest_pasted + lines[self.text.cursor().0].len();
        check_bytes(lines.iter().map(String::len).sum::<usize>() + pasted.len())?;
        check_lines(lines.len() + pasted.lines().count(), longest)?;
        self.text.insert_str(pasted);
        Ok(())
    }
}

impl Editor {
    pub fn of_input(input: &Input, cursor: InputCursor) -> Result<Self> {
        check_bytes(input.files.iter().map(|file| file.text.len() - file.start()).sum())?;
        let mut files = Vec::new();
        for file in &input.files {
            files.push(EditedFile::new(&file.name, &file.text[file.start()..])?);
        }
        let current = files.get_mut(cursor.file).context("There is no input file to edit.")?;
        current.go_to_line(cursor.line);
        let target = EditTarget::Input;
        Ok(Self { target, files, current: cursor.file, replaces_table_job: false })
    }

    pub fn of_job(
        JobToEdit { job, scripts, cursor, replaces_table_job }: JobToEdit,
    ) -> Result<Self> {
        check_bytes(scripts.iter().map(|script| script.code.len()).sum())?;
        let mut files = Vec::new();
        for script in &scripts {
            files.push(EditedFile::new(&script.name, script.code.as_bytes())?);
        }
        files[cursor.file].go_to_line(cursor.line);
        let target = EditTarget::Job { job, scripts };
        Ok(Self { target, files, current: cursor.file, replaces_table_job })
    }

    pub fn edit(&self) -> Edit {
        let mut changed = Vec::new();
        for (index, file) in self.files.iter().enumerate() {
            if file.is_changed() {
                changed.push(ChangedText { file: index, text: file.text.lines().join("\n") });
            }
        }
        Edit { target: self.target.clone(), changed }
    }

    pub fn is_code(&self) -> bool {
        matches!(self.target, EditTarget::Job { .. })
    }

    /// `None` for the input.
    pub fn language(&self) -> Option<Language> {
        if self.is_code() { Some(Language::of_file(&self.files[self.current].name)) } else { None }
    }

    pub(super) fn handle(&mut self, keystroke: Keystroke, window: Rect) -> ModeOutcome {
        match (keystroke.action, keystroke.event) {
            (Some(Action::Editor(action)), _) => self.act(action),
            (_, Event::Paste(pasted)) => self.paste(&with_line_feeds(&pasted)),
            (_, Event::Key(key)) => {
                self.type_key(key, window.height.saturating_sub(FRAME_LINES).into());
                ModeOutcome::Stay
            }
            _ => ModeOutcome::Stay,
        }
    }

    fn act(&mut self, action: EditorAction) -> ModeOutcome {
        let text = &mut self.files[self.current].text;
        match action {
            EditorAction::Apply => return ModeOutcome::CloseWith(Request::ApplyEdit(self.edit())),
            EditorAction::Back => return self.close(),
            EditorAction::Undo => _ = text.undo(),
            EditorAction::Redo => _ = text.redo(),
            EditorAction::SelectAll => text.select_all(),
            EditorAction::Copy => text.copy(),
            EditorAction::Cut => _ = text.cut(),
            EditorAction::Paste => {
                let clipboard = text.yank_text();
                return self.paste(&clipboard);
            }
            EditorAction::NextFile => {
                let clipboard = text.yank_text();
                self.current = cycled(self.current, self.files.len(), 1);
                self.files[self.current].text.set_yank_text(clipboard);
            }
        }
        ModeOutcome::Stay
    }

    fn close(&self) -> ModeOutcome {
        let edit = self.edit();
        if edit.changed.is_empty() {
            return ModeOutcome::Close;
        }
        let question = "Apply your changes and rerun? Answering no discards them.";
        let confirm = Confirm::new(question, Request::CloseEditor(Some(edit)));
        ModeOutcome::StayWith(Request::confirm(confirm.or_else(Request::CloseEditor(None))))
    }

    fn paste(&mut self, pasted: &str) -> ModeOutcome {
        match self.files[self.current].paste(pasted) {
            Ok(()) => ModeOutcome::Stay,
            Err(error) => ModeOutcome::StayWith(Request::problem(error)),
        }
    }

    fn type_key(&mut self, key: KeyEvent, page: usize) {
        let language = self.language();
        let text = &mut self.files[self.current].text;
        if language.is_some_and(|language| typing::indent(text, key.code, language)) {
            return;
        }
        match key.code {
            KeyCode::Enter => text.insert_newline(),
            KeyCode::Tab => text.insert_char('\t'),
            _ => typing::press(text, key, page),
        }
    }
}

fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

fn check_bytes(bytes: usize) -> Result<()> {
    if bytes > EDITOR_BYTES {
        return too_large(format!("it has {}", size(bytes as u64)), size(EDITOR_BYTES as u64));
    }
    Ok(())
}

fn check_lines(lines: usize, longest: usize) -> Result<()> {
    if lines > EDITOR_LINES {
        return too_large(format!("it has {} lines", thousands(lines)), thousands(EDITOR_LINES));
    }
    if longest > EDITOR_LINE_BYTES {
        let problem = format!("a line has {} bytes", thousands(longest));
        return too_large(problem, thousands(EDITOR_LINE_BYTES));
    }
    Ok(())
}

fn too_large(problem: String, limit: String) -> Result<()> {
    bail!(
        "This is too large to edit here: {problem}, and the limit is {limit}. Edit the file itself, or open part of it with --lines 1-100."
    )
}

//! What can lie over the steps or the picker. Each mode keeps its own state and takes its own keys.
//!
//! A mode answers a key with a [`ModeOutcome`]: whether it stays open, and what it asks for.

mod boundaries;
mod columns;
mod confirm;
mod editor;
mod findings;
mod help;
mod picker;
mod prompt;
mod quiz;
mod request;
pub mod saving;
mod typing;

use crossterm::event::{Event, KeyEvent};
use ratatui::layout::Rect;

pub use boundaries::BoundaryEditor;
pub use columns::ColumnChooser;
pub use confirm::Confirm;
pub use editor::Editor;
pub use findings::Findings;
pub use help::Help;
pub use picker::{DataChoice, Picker, PickerItem, open_typed_file};
pub use prompt::{Prompt, Purpose};
pub use quiz::Quiz;
pub use request::{Leave, ModeOutcome, Request};

use super::explorer::Explorer;
use super::keys::{self, Action, Context, DialogAction, Movement};

pub enum Mode {
    Help(Help),
    Prompt(Box<Prompt>),
    Confirm(Confirm),
    Editor(Editor),
    Boundaries(BoundaryEditor),
    Columns(ColumnChooser),
    Quiz(Quiz),
    Findings(Findings),
}

/// A key or a paste, with the action that the key table gives it.
pub struct Keystroke {
    pub action: Option<Action>,
    pub event: Event,
}

impl Keystroke {
    fn dialog_action(&self) -> Option<DialogAction> {
        if let Some(Action::Dialog(action)) = self.action { Some(action) } else { None }
    }

    fn character(&self) -> Option<char> {
        keys::typed(self.event.as_key_event()?)
    }
}

impl Mode {
    pub fn context(&self) -> Context {
        match self {
            Self::Help(_) => Context::Help,
            Self::Prompt(_) => Context::Prompt,
            Self::Confirm(_) => Context::Confirm,
            Self::Editor(_) => Context::Editor,
            Self::Boundaries(_) => Context::Boundaries,
            Self::Columns(_) => Context::Columns,
            Self::Quiz(_) => Context::Question,
            Self::Findings(_) => Context::Findings,
        }
    }

    /// Whether it lies over the panes, rather than taking their place.
    pub fn is_popup(&self) -> bool {
        matches!(self, Self::Help(_) | Self::Prompt(_) | Self::Confirm(_))
    }

    /// Among text keys, a letter starts a boundary's value, even if it is a command elsewhere.
    pub fn takes_as_text(&self, key: KeyEvent) -> bool {
        matches!(self, Self::Boundaries(mode) if mode.has_text_keys)
            && keys::typed(key).is_some_and(char::is_alphabetic)
    }

    pub fn handle(
        &mut self,
        keystroke: Keystroke,
        explorer: Option<&mut Explorer>,
        window: Rect,
    ) -> ModeOutcome {
        match (self, explorer) {
            (Self::Help(help), _) => help.handle(&keystroke),
            (Self::Prompt(prompt), _) => prompt.handle(keystroke),
            (Self::Confirm(confirm), _) => confirm.handle(&keystroke),
            (Self::Editor(editor), _) => editor.handle(keystroke, window),
            (Self::Boundaries(mode), Some(explorer)) => mode.handle(&keystroke, explorer),
            (Self::Columns(chooser), Some(explorer)) => chooser.handle(&keystroke, explorer),
            (Self::Quiz(quiz), Some(explorer)) => quiz.handle(&keystroke, explorer),
            (Self::Findings(findings), Some(explorer)) => findings.handle(&keystroke, explorer),
            // The last four are about an open job.
            (_, None) => ModeOutcome::Close,
        }
    }
}

/// A row of a list of `len`, after an arrow key.
fn moved(row: usize, len: usize, movement: Movement) -> usize {
    let rows = match movement {
        Movement::Rows(by) => by,
        Movement::Leap(by) => 5 * by,
        Movement::Switch(_) => 0,
    };
    row.saturating_add_signed(rows).min(len.saturating_sub(1))
}

/// The next or the earlier of `len` things, going round at the ends.
fn cycled(index: usize, len: usize, by: isize) -> usize {
    (index + len).saturating_add_signed(by) % len
}

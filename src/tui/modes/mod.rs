//! What can lie over the steps or the picker. Each mode keeps its own state and takes its own keys.

mod boundaries;
mod columns;
mod dialogs;
mod editor;
mod findings;
mod picker;
mod quiz;

use crossterm::event::{Event, KeyEvent};

pub use boundaries::Boundaries;
pub use columns::Columns;
pub use dialogs::{Confirm, Help, Prompt, typed_path};
pub use editor::{Editor, Target};
pub use findings::Findings;
pub use picker::{Entry, Picker, Source};
pub use quiz::Quiz;

use super::App;
use super::keys::{Action, Context};

pub enum Mode {
    Help(Help),
    Prompt(Box<Prompt>),
    Confirm(Confirm),
    Editor(Editor),
    Boundaries(Boundaries),
    Columns(Columns),
    Quiz(Quiz),
    Findings(Findings),
}

impl Mode {
    pub fn context(&self) -> Context {
        match self {
            Self::Help(_) => Context::Page,
            Self::Prompt(_) => Context::Prompt,
            Self::Confirm(_) => Context::Confirm,
            Self::Editor(_) => Context::Editor,
            Self::Boundaries(_) => Context::Boundaries,
            Self::Columns(_) => Context::Columns,
            Self::Quiz(_) => Context::Question,
            Self::Findings(_) => Context::Findings,
        }
    }

    /// Among text keys, a letter starts a boundary's value, even if it is a command elsewhere.
    pub fn takes_as_text(&self, key: KeyEvent) -> bool {
        matches!(self, Self::Boundaries(mode) if mode.has_text_keys)
            && super::keys::typed(key).is_some_and(char::is_alphabetic)
    }

    /// The mode has been taken off the stack, and puts itself back if it stays open. `event` is
    /// for the modes that take text.
    pub fn handle(self, app: &mut App, action: Option<Action>, event: Event) {
        match self {
            Self::Help(help) => help.handle(app, action),
            Self::Prompt(prompt) => prompt.handle(app, action, event),
            Self::Confirm(confirm) => confirm.handle(app, action),
            Self::Editor(editor) => editor.handle(app, action, event),
            Self::Boundaries(boundaries) => boundaries.handle(app, action, event),
            Self::Columns(columns) => columns.handle(app, action),
            Self::Quiz(quiz) => quiz.handle(app, action, event),
            Self::Findings(findings) => findings.handle(app, action),
        }
    }
}

/// A row of a list of `len`, after an arrow key.
fn moved(row: usize, len: usize, action: Option<Action>) -> usize {
    let by = match action {
        Some(Action::Up) => -1,
        Some(Action::Down) => 1,
        Some(Action::Leap(by)) => 5 * by,
        _ => 0,
    };
    row.saturating_add_signed(by).min(len.saturating_sub(1))
}

//! A line to type.

use std::path::{Path, PathBuf};

use crossterm::event::Event;
use tui_textarea::TextArea;

use super::picker::InputPaths;
use super::{Keystroke, Leave, ModeOutcome, Request, typing};
use crate::tui::explorer::ChangedJob;
use crate::tui::keys::DialogAction;

pub struct Prompt {
    pub label: String,
    pub text: TextArea<'static>,
    /// Handed on with the answer.
    purpose: Option<Purpose>,
}

/// What the typed line is. A `Leave` is where the user goes once all is saved.
pub enum Purpose {
    Query,
    Boundary,
    FileToOpen,
    InputPath(InputPaths),
    JobFile(ChangedJob, Option<Leave>),
    RunFile(Option<Leave>),
}

impl Prompt {
    pub fn new(label: impl Into<String>, purpose: Purpose) -> Self {
        Self { label: label.into(), text: TextArea::default(), purpose: Some(purpose) }
    }

    /// The suggestion starts selected, so that typing replaces it.
    pub fn suggesting(self, path: &Path) -> Self {
        let mut text = TextArea::from([path.to_string_lossy()]);
        text.select_all();
        Self { text, ..self }
    }

    /// As if the user had typed `start` already.
    pub fn starting_with(mut self, start: &str) -> Self {
        self.text.insert_str(start);
        self
    }

    pub(super) fn handle(&mut self, keystroke: Keystroke) -> ModeOutcome {
        match (keystroke.dialog_action(), keystroke.event) {
            (Some(DialogAction::Enter), _) => {
                let Some(purpose) = self.purpose.take() else { return ModeOutcome::Close };
                return ModeOutcome::CloseWith(Request::Typed(purpose, self.text.lines().concat()));
            }
            (Some(DialogAction::Back), _) => return ModeOutcome::Close,
            (_, Event::Paste(pasted)) => {
                let first_line = pasted.split(['\r', '\n']).next().unwrap_or("");
                self.text.insert_str(first_line);
            }
            (_, Event::Key(key)) => typing::press(&mut self.text, key, 1),
            _ => {}
        }
        ModeOutcome::Stay
    }
}

/// A path as people type it or drop it on a terminal: with `~`, in quotes, or with escaped spaces.
pub(super) fn typed_path(text: &str) -> PathBuf {
    let text = text.trim();
    let may_be_escaped = cfg!(unix) && !Path::new(text).exists();
    let path = match shlex::split(text) {
        Some(words) if may_be_escaped && words.len() == 1 => words.concat(),
        _ => text.trim_matches('"').to_string(),
    };
    if let Some(rest) = path.strip_prefix("~/")
        && let Some(home) = std::env::home_dir()
    {
        return home.join(rest);
    }
    path.into()
}

pub(super) fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}

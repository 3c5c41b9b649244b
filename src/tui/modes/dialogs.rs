//! The small modes: help, a line to type, and a question of yes or no.

use std::path::PathBuf;

use crossterm::event::Event;
use tui_textarea::TextArea;
use unicode_width::UnicodeWidthChar;

use super::{Mode, editor, moved};
use crate::tui::App;
use crate::tui::keys::{self, Action, Context};

pub struct Help {
    pub about: Context,
    pub scroll: usize,
}

pub struct Prompt {
    pub label: String,
    pub text: TextArea<'static>,
    accept: Box<Accept>,
}

type Accept = dyn FnOnce(&mut App, String);

pub struct Confirm {
    pub question: String,
    /// What the question is about, to be read first.
    pub body: Vec<String>,
    pub scroll: usize,
    yes: Box<dyn FnOnce(&mut App)>,
    no: fn(&mut App),
}

impl App {
    pub(in crate::tui) fn show_help(&mut self) {
        self.modes.push(Mode::Help(Help { about: self.context(), scroll: 0 }));
    }

    pub(in crate::tui) fn prompt(&mut self, prompt: Prompt) {
        self.modes.push(Mode::Prompt(Box::new(prompt)));
    }

    pub(in crate::tui) fn ask(&mut self, confirm: Confirm) {
        self.modes.push(Mode::Confirm(confirm));
    }
}

impl Help {
    pub(super) fn handle(self, app: &mut App, action: Option<Action>) {
        if matches!(action, Some(Action::Up | Action::Down | Action::Leap(_))) {
            app.modes.push(Mode::Help(Self {
                scroll: moved(self.scroll, keys::rows(self.about).count(), action),
                ..self
            }));
        }
    }
}

impl Prompt {
    /// The suggestion starts selected, so that typing replaces it.
    pub fn new(
        label: impl Into<String>,
        suggestion: &str,
        accept: impl FnOnce(&mut App, String) + 'static,
    ) -> Self {
        let mut text = TextArea::from([suggestion]);
        text.select_all();
        Self { label: label.into(), text, accept: Box::new(accept) }
    }

    pub(super) fn handle(mut self: Box<Self>, app: &mut App, action: Option<Action>, event: Event) {
        match (action, event) {
            (Some(Action::Enter), _) => return (self.accept)(app, self.text.lines().concat()),
            (Some(Action::Back), _) => return,
            (_, Event::Paste(pasted)) => {
                _ = self.text.insert_str(pasted.split(['\r', '\n']).next().unwrap_or(""))
            }
            (_, Event::Key(key)) => editor::press(&mut self.text, key, 1),
            _ => {}
        }
        app.modes.push(Mode::Prompt(self));
    }
}

/// A path as people type it or drop it on a terminal: with `~`, in quotes, or with escaped spaces.
pub fn typed_path(text: &str) -> PathBuf {
    let text = text.trim();
    let unquoted = shlex::split(text)
        .filter(|words| words.len() == 1 && cfg!(unix) && !std::path::Path::new(text).exists());
    let text = unquoted.map_or(text.trim_matches('"').into(), |words| words.concat());
    text.strip_prefix("~/")
        .zip(std::env::home_dir())
        .map_or(text.clone().into(), |(rest, home)| home.join(rest))
}

/// A line in pieces that fit the box of a question.
fn break_up(line: &str) -> Vec<String> {
    const COLUMNS: usize = 70;
    let mut pieces = Vec::new();
    let mut piece = String::new();
    let mut used = 0;
    for character in crate::text::printable(line).chars() {
        let columns = character.width().unwrap_or(0).max(1);
        if used + columns > COLUMNS {
            pieces.push(std::mem::take(&mut piece));
            used = 0;
        }
        piece.push(character);
        used += columns;
    }
    pieces.push(piece);
    pieces
}

impl Confirm {
    pub fn new(question: impl Into<String>, yes: impl FnOnce(&mut App) + 'static) -> Self {
        Self {
            question: question.into(),
            body: Vec::new(),
            scroll: 0,
            yes: Box::new(yes),
            no: |_| {},
        }
    }

    pub fn or_else(self, no: fn(&mut App)) -> Self {
        Self { no, ..self }
    }

    /// Long lines are broken up, so that nothing can hide past the edge of the screen.
    pub fn showing(self, body: &str) -> Self {
        Self {
            body: body.replace("\r\n", "\n").split(['\n', '\r']).flat_map(break_up).collect(),
            ..self
        }
    }

    pub(super) fn handle(self, app: &mut App, action: Option<Action>) {
        match action {
            Some(Action::Yes) => (self.yes)(app),
            Some(Action::No) => (self.no)(app),
            Some(Action::Back) => {}
            _ => app.ask(Self { scroll: moved(self.scroll, self.body.len(), action), ..self }),
        }
    }
}

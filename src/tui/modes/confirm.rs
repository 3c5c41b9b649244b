//! A question of yes or no.

use unicode_width::UnicodeWidthChar;

use super::{Keystroke, ModeOutcome, Request, moved};
use crate::jobs::Script;
use crate::text::{clip, list, printable};
use crate::tui::keys::DialogAction;
use crate::tui::opening::Opened;

/// The width of the text in the question's box.
const COLUMNS: usize = 70;

pub struct Confirm {
    pub question: String,
    /// What the question is about, to be read first.
    pub body: Vec<String>,
    pub scroll: usize,
    on_yes: Option<Request>,
    on_no: Option<Request>,
}

impl Confirm {
    pub fn new(question: impl Into<String>, on_yes: Request) -> Self {
        let question = question.into();
        Self { question, body: Vec::new(), scroll: 0, on_yes: Some(on_yes), on_no: None }
    }

    pub fn or_else(self, on_no: Request) -> Self {
        Self { on_no: Some(on_no), ..self }
    }

    /// Shows the code that a file brings, and asks whether it may run.
    pub fn consent(opened: Opened) -> Self {
        let names = list(opened.foreign_code.iter().map(|script| clip(&script.name, 30)));
        let question = format!(
            "This file brings {names}, shown below. Code can do anything on this computer that you can, so read it first. Run it?"
        );
        let section = |script: &Script| {
            format!("# {}\n{}\n", printable(&script.name), script.code.trim_end())
        };
        let sections: Vec<String> = opened.foreign_code.iter().map(section).collect();
        let code = sections.join("\n").replace("\r\n", "\n");
        let body = code.split(['\n', '\r']).flat_map(break_up).collect();
        Self { body, ..Self::new(question, Request::Begin(Box::new(opened))) }
    }

    pub(super) fn handle(&mut self, keystroke: &Keystroke) -> ModeOutcome {
        let request = match keystroke.dialog_action() {
            Some(DialogAction::Yes) => self.on_yes.take(),
            Some(DialogAction::No) => self.on_no.take(),
            Some(DialogAction::Back) => None,
            Some(DialogAction::Move(movement)) => {
                self.scroll = moved(self.scroll, self.body.len(), movement);
                return ModeOutcome::Stay;
            }
            _ => return ModeOutcome::Stay,
        };
        request.map_or(ModeOutcome::Close, ModeOutcome::CloseWith)
    }
}

/// Breaks a line of code at the box's edge, so that nothing can hide past it. Word wrap would not
/// do: it drops spaces, and counts no room for characters of no width.
fn break_up(line: &str) -> Vec<String> {
    let mut lines = Vec::new();
    let mut current = String::new();
    let mut used = 0;
    for character in printable(line).chars() {
        let columns = character.width().unwrap_or(0).max(1);
        if used + columns > COLUMNS {
            lines.push(std::mem::take(&mut current));
            used = 0;
        }
        current.push(character);
        used += columns;
    }
    lines.push(current);
    lines
}

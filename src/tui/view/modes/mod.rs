//! The screens and popups of the modes and the picker, one to a file.

mod columns;
mod confirm;
mod editor;
mod findings;
mod help;
pub mod picker;
mod progress;
mod prompt;
mod quiz;

use ratatui::layout::Rect;

use super::pane::Pane;
use super::screens::lab;
use super::{Scene, length};
use crate::tui::modes::Mode;
use crate::tui::state::State;

/// The panes of a mode that is no popup.
pub fn panes<'a>(mode: &'a Mode, scene: Option<Scene<'a>>, area: Rect) -> Vec<Pane<'a>> {
    match mode {
        Mode::Editor(editor) => vec![editor::pane(editor, area)],
        Mode::Columns(chooser) => columns::panes(chooser, area),
        Mode::Quiz(quiz) => quiz::panes(quiz, scene, area),
        Mode::Findings(findings) => findings::panes(findings, area),
        Mode::Boundaries(editor) => match scene {
            Some(scene) => lab::panes(scene, &editor.balance, Some(editor.picked), area),
            None => Vec::new(),
        },
        Mode::Help(_) | Mode::Prompt(_) | Mode::Confirm(_) => Vec::new(),
    }
}

/// What is said under a mode's panes. None leaves that to the screen below it.
pub fn sentence(mode: &Mode, scene: Option<Scene>) -> Option<String> {
    match mode {
        Mode::Editor(editor) => Some(editor::sentence(editor)),
        Mode::Columns(_) => Some(columns::SENTENCE.into()),
        Mode::Quiz(_) => Some(quiz::SENTENCE.into()),
        Mode::Findings(_) if scene.is_some_and(|scene| scene.explorer.is_in_lesson()) => None,
        Mode::Findings(findings) => Some(findings.verdict.summary()),
        Mode::Boundaries(editor) => {
            let scene = scene?;
            Some(lab::sentence(scene.trace, &editor.balance, scene.explorer.shows_diagnosis, true))
        }
        Mode::Help(_) | Mode::Prompt(_) | Mode::Confirm(_) => None,
    }
}

pub fn popup(state: &State, window: Rect) -> Option<Pane<'_>> {
    if let Some(progress) = progress::pane(state, window) {
        return Some(progress);
    }
    match state.modes.last()? {
        Mode::Help(help) => Some(help::pane(help, window)),
        Mode::Prompt(prompt) => Some(prompt::pane(prompt, window)),
        Mode::Confirm(confirm) => Some(confirm::pane(confirm, window)),
        _ => None,
    }
}

/// A box in the middle, clear of the footer.
fn centred(window: Rect, columns: usize, rows: usize) -> Rect {
    let above_footer = Rect { height: window.height.saturating_sub(1), ..window };
    above_footer.centered(length(columns), length(rows))
}

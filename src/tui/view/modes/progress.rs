//! The bar that shows how far slow work has come.

use std::time::Duration;

use ratatui::layout::Rect;

use super::centred;
use crate::tui::modes::Mode;
use crate::tui::state::State;
use crate::tui::theme;
use crate::tui::view::pane::Pane;
use crate::tui::view::spans::{bar, plain, styled};

/// Work that ends this soon does not cover the run that is on the screen.
const DELAY: Duration = Duration::from_millis(150);

pub fn pane(state: &State, window: Rect) -> Option<Pane<'_>> {
    let busy = state.busy.as_ref()?;
    let shows_run = state.explorer.as_ref().is_some_and(|explorer| explorer.trace().is_some());
    if shows_run && busy.since.elapsed() <= DELAY {
        return None;
    }
    let (mut stage, done) = busy.run_handle.progress();
    let mut area = centred(window, 50, 3);
    // The first findings are being read, so the bar stands low, just above the sentence.
    if matches!(state.modes.last(), Some(Mode::Findings(_))) {
        stage = "Still checking";
        area.y = window.bottom().saturating_sub(area.height + 4);
    }
    let filled = bar((done * 1000.0) as u64, 1000, Pane::inner_width(area).saturating_sub(5));
    let line = vec![styled(filled, theme::ACCENT), plain(format!(" {:>3.0}%", done * 100.0))];
    let title = if stage.is_empty() { "Working" } else { stage };
    Some(Pane::lines(area, title, vec![line]).note("Esc cancels"))
}

//! What stands in place of a run that could not be had.

use ratatui::layout::Rect;

use super::pane::Pane;
use crate::tui::explorer::Explorer;
use crate::tui::theme;

pub fn panes(explorer: &Explorer, area: Rect) -> Vec<Pane<'_>> {
    let Some(reason) = &explorer.stopped else { return Vec::new() };
    let text = format!(
        "{reason}\n\nPress i to edit the input, e to edit the job, Enter to run again, or g to choose another job."
    );
    vec![Pane::text(area, "There is no run to show", &text).tinted(theme::ERROR)]
}

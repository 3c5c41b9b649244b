//! Finding the row of the screen that shows a search's match.

use super::pane::Pane;
use super::{chrome, panes};
use crate::trace::{Subject, Trace};
use crate::tui::state::State;

/// A pane may have millions of rows, so only this many are tried on each side of its cursor.
const NEAR_ROWS: usize = 500;

pub struct Place {
    /// Counted among the panes that take the focus.
    pub pane: usize,
    pub row: usize,
}

pub fn locate(state: &State, wanted: &Subject) -> Option<Place> {
    let trace = state.explorer.as_ref()?.trace()?;
    let panes = panes(state, chrome::Frame::new(state, state.area).body);
    for (index, pane) in panes.iter().filter(|pane| pane.takes_focus()).enumerate() {
        let is_match = |&row: &usize| pane.subject(row).is_some_and(|it| shows(trace, &it, wanted));
        if let Some(row) = rows_to_try(pane, wanted).find(is_match) {
            return Some(Place { pane: index, row });
        }
    }
    None
}

fn rows_to_try(pane: &Pane, wanted: &Subject) -> impl Iterator<Item = usize> + use<> {
    let cursor = pane.cursor().unwrap_or(0);
    // A record or a row is as far into its pane, or into the marked split, as its own number.
    let own_number = match wanted {
        Subject::InputRecord(record) => record.index,
        Subject::OutputRow(at) => at.row as usize,
        _ => 0,
    };
    let below = cursor..cursor + NEAR_ROWS;
    let above = (cursor.saturating_sub(NEAR_ROWS)..cursor).rev();
    below.chain(above).chain([own_number, cursor + own_number])
}

fn shows(trace: &Trace, row: &Subject, wanted: &Subject) -> bool {
    match (row, wanted) {
        (Subject::Emitted(id), Subject::Key(key)) => trace.emitted_pair(*id).key == key,
        (Subject::Sent(id), Subject::Key(key)) => trace.sent_pair(*id).key == key,
        _ => row == wanted,
    }
}

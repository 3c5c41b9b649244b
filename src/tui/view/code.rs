//! The job's code, with the lines that emitted marked; and what the job printed or raised.

mod lexer;
mod listing;

use ratatui::layout::Rect;

pub use lexer::highlight;

use super::pane::Pane;
use super::{Scene, bottom, is_wide, shares};
use crate::engine::{Pair, Stage};
use crate::trace::Trace;
use crate::tui::theme;
use listing::Listing;

/// The record or group above the code keeps this many rows, whatever is printed.
const ROWS_LEFT_ABOVE: usize = 5;
const MOST_LOG_LINES: usize = 2000;

/// What a step's code emitted.
pub struct Results {
    /// The first of them.
    pub shown: Vec<Emitted>,
    pub all: usize,
}

/// A pair or a row.
pub struct Emitted {
    /// As the pair or the row carries it.
    pub code_line: u32,
    pub text: String,
}

impl Emitted {
    pub fn pair(trace: &Trace, pair: Pair) -> Self {
        Self { code_line: pair.code_line, text: trace.show_pair(pair) }
    }
}

/// The panes under a step, and the area that they leave. The code takes at most `most` rows.
pub fn below<'a>(
    scene: Scene<'a>,
    area: Rect,
    stage: Stage,
    results: Results,
    most: usize,
) -> (Rect, Vec<Pane<'a>>) {
    let Some(listing) = Listing::new(scene, stage, results) else { return (area, Vec::new()) };
    let Some(log) = Log::of(scene) else {
        let [rest, code] = bottom(area, listing.height(area, most));
        return (rest, vec![listing.pane(code)]);
    };
    if is_wide(area) {
        let [code, prints] = shares(area, [1, 1]);
        let rows = listing.height(code, most).max(log.height(prints).min(most));
        let [rest, area] = bottom(area, rows);
        let [code, prints] = shares(area, [1, 1]);
        return (rest, vec![listing.pane(code), log.pane(prints)]);
    }
    let room = usize::from(area.height).saturating_sub(ROWS_LEFT_ABOVE);
    let code_rows = listing.height(area, most);
    let log_rows = log.height(area).min(most).min(room.saturating_sub(code_rows.min(6)));
    let [rest, area] = bottom(area, (code_rows + log_rows).min(room));
    let [code, prints] = bottom(area, log_rows);
    (rest, vec![listing.pane(code), log.pane(prints)])
}

/// What the job printed in a step, and its traceback if it raised an error there.
struct Log {
    text: String,
    has_traceback: bool,
}

impl Log {
    fn of(scene: Scene) -> Option<Self> {
        let fault = scene.trace.fault_at(scene.explorer.step);
        let traceback = fault.map(|fault| fault.detail.as_str()).filter(|text| !text.is_empty());
        let texts = scene.trace.prints(scene.step).into_iter().chain(traceback);
        let lines: Vec<&str> = texts.flat_map(str::lines).take(MOST_LOG_LINES).collect();
        if lines.is_empty() {
            return None;
        }
        Some(Self { text: lines.join("\n"), has_traceback: traceback.is_some() })
    }

    fn height(&self, area: Rect) -> usize {
        Pane::wrapped(area, &self.text).len() + 2
    }

    fn pane<'a>(&self, area: Rect) -> Pane<'a> {
        if self.has_traceback {
            Pane::text(area, "Traceback", &self.text).around(usize::MAX).tinted(theme::ERROR)
        } else {
            Pane::text(area, "Printed", &self.text)
        }
    }
}

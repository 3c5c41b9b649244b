//! Drawing, which only reads. Each view is a function from the state to a list of [`Pane`]s, and
//! a pane builds only the rows that are visible.

mod axis;
mod chrome;
mod code;
mod cost;
mod files;
mod grid;
mod groups;
mod input;
mod loads;
mod locate;
mod map;
mod modes;
mod output;
mod pane;
mod partition;
mod reduce;
mod screens;
mod shuffle;
mod sort;
mod spans;
mod stopped;
mod task;
mod wrapping;

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;

use super::explorer::{Explorer, PaneMetrics, PaneRows};
use super::state::State;
use super::theme;
use crate::engine::SETUP;
use crate::trace::{Focus, Step, Trace};
pub use locate::locate;
use pane::Pane;

/// What every view of a step looks at.
#[derive(Clone, Copy)]
struct Scene<'a> {
    explorer: &'a Explorer,
    trace: &'a Trace,
    step: Step,
    focus: Option<&'a Focus>,
}

impl<'a> Scene<'a> {
    /// None while there is no run to show.
    fn of(explorer: &'a Explorer) -> Option<Self> {
        let trace = explorer.trace()?;
        let step = trace.steps.get(explorer.step);
        Some(Self { explorer, trace, step, focus: explorer.focus.as_ref() })
    }

    /// The record or group at work. A task's setup comes before any.
    fn current_item(&self) -> Option<usize> {
        Some(self.trace.item(self.step)).filter(|&item| item != SETUP)
    }

    fn follows(&self, key: &[u8]) -> bool {
        self.focus.is_some_and(|focus| focus.marks_key(key))
    }
}

/// Text for the lines under the panes.
struct Sentence {
    text: String,
    style: Style,
}

impl Sentence {
    fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), style: theme::PLAIN }
    }
}

/// A small job's step needs no more rows than this.
const STEP_ROWS: usize = 21;

pub fn draw(state: &State, buffer: &mut Buffer) {
    let frame = chrome::Frame::new(state, buffer.area);
    frame.draw(state, buffer);
    let panes = panes(state, frame.body);
    let focused = focused_pane(state, &panes);
    let selection = state.explorer.as_ref().and_then(|explorer| explorer.selection);
    for (index, pane) in panes.iter().enumerate() {
        pane.draw(buffer, if focused == Some(index) { selection } else { None });
    }
    if let Some(popup) = modes::popup(state, buffer.area) {
        popup.draw(buffer, None);
    }
}

/// What the keys that select need to know about the panes on the screen.
pub fn measure(state: &State) -> PaneMetrics {
    let panes = panes(state, chrome::Frame::new(state, state.area).body);
    let selection = state.explorer.as_ref().and_then(|explorer| explorer.selection);
    let focused = focused_pane(state, &panes).map(|index| &panes[index]);
    let focusable = panes.iter().filter(|pane| pane.takes_focus());
    PaneMetrics {
        panes: focusable.map(|pane| PaneRows { len: pane.len, cursor: pane.cursor() }).collect(),
        subject: focused.and_then(|pane| pane.subject(selection.or(pane.cursor()).unwrap_or(0))),
    }
}

/// Which of `panes` the arrows move in. A mode keeps its own selection.
fn focused_pane(state: &State, panes: &[Pane]) -> Option<usize> {
    let explorer = state.explorer.as_ref()?;
    let focusable: Vec<usize> = (0..panes.len()).filter(|&n| panes[n].takes_focus()).collect();
    if focusable.is_empty() || !state.modes.is_empty() {
        return None;
    }
    Some(focusable[explorer.pane % focusable.len()])
}

fn panes(state: &State, area: Rect) -> Vec<Pane<'_>> {
    let Some(explorer) = &state.explorer else { return modes::picker::panes(&state.picker, area) };
    match (state.full_screen_mode(), Scene::of(explorer)) {
        (Some(mode), scene) => modes::panes(mode, scene, area),
        (None, Some(scene)) => (screens::spec(explorer.screen).panes)(scene, area),
        (None, None) => stopped::panes(explorer, area),
    }
}

fn length(n: usize) -> Constraint {
    Constraint::Length(n.min(1000) as u16)
}

/// The top `rows` of an area, and the rest.
fn top(area: Rect, rows: usize) -> [Rect; 2] {
    Layout::vertical([length(rows), Constraint::Fill(1)]).areas(area)
}

/// All but the bottom `rows` of an area, and those.
fn bottom(area: Rect, rows: usize) -> [Rect; 2] {
    Layout::vertical([Constraint::Fill(1), length(rows)]).areas(area)
}

/// The left `columns` of an area, and the rest.
fn left(area: Rect, columns: usize) -> [Rect; 2] {
    Layout::horizontal([length(columns), Constraint::Fill(1)]).areas(area)
}

/// An area in columns of these relative widths.
fn shares<const N: usize>(area: Rect, weights: [u16; N]) -> [Rect; N] {
    Layout::horizontal(weights.map(Constraint::Fill)).areas(area)
}

fn is_wide(area: Rect) -> bool {
    area.width >= 120
}

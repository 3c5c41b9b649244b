//! Drawing, which only reads. Each view is a function from the state to a list of [`Pane`]s, and
//! a pane builds only the rows that are visible.

mod axis;
mod chrome;
mod code;
mod dialogs;
mod editor;
mod files;
mod grid;
mod groups;
mod input;
mod lab;
mod map;
mod output;
mod overview;
mod pane;
mod partition;
mod path;
mod picker;
mod reduce;
mod shuffle;
mod spans;
mod task;

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};

use super::App;
use super::explorer::{Explorer, Screen};
use super::modes::Mode;
use crate::trace::{Focus, Phase, Step, StepKind, Trace};
use pane::Pane;

/// What every view of a step looks at.
#[derive(Clone, Copy)]
struct Scene<'a> {
    explorer: &'a Explorer,
    trace: &'a Trace,
    step: Step,
    focus: Option<&'a Focus>,
}

impl Scene<'_> {
    fn follows(&self, key: &[u8]) -> bool {
        self.focus.is_some_and(|focus| focus.marks_key(key))
    }
}

pub fn draw(app: &App, buffer: &mut Buffer) {
    let frame = chrome::Frame::new(app, buffer.area);
    frame.draw(app, buffer);
    let panes = panes_in(app, frame.body);
    let explorer = app.explorer.as_ref().filter(|_| app.modes.is_empty());
    let focusable = panes.iter().filter(|pane| pane.takes_focus()).count().max(1);
    let mut nth = 0;
    for pane in &panes {
        let focused =
            explorer.filter(|explorer| pane.takes_focus() && explorer.pane % focusable == nth);
        pane.draw(buffer, focused.and_then(|explorer| explorer.selection));
        nth += usize::from(pane.takes_focus());
    }
    dialogs::popup(app, buffer.area).inspect(|popup| popup.draw(buffer, None));
}

/// The panes on the screen, for the keys that select in them.
pub fn panes(app: &App) -> Vec<Pane<'_>> {
    panes_in(app, chrome::Frame::new(app, app.area).body)
}

fn panes_in(app: &App, area: Rect) -> Vec<Pane<'_>> {
    let Some(explorer) = &app.explorer else { return picker::panes(&app.picker, area) };
    let scene = explorer.trace().map(|trace| Scene {
        explorer,
        trace,
        step: trace.steps.get(explorer.step),
        focus: explorer.focus.as_ref(),
    });
    match (chrome::full_screen_mode(app), scene) {
        (Some(Mode::Editor(editor)), _) => vec![editor::pane(editor, area)],
        (Some(Mode::Columns(columns)), _) => dialogs::columns(columns, area),
        (Some(Mode::Quiz(quiz)), _) => dialogs::quiz(quiz, area),
        (Some(Mode::Findings(findings)), _) => dialogs::findings(findings, area),
        (Some(Mode::Boundaries(mode)), Some(scene)) => {
            lab::panes(scene, &mode.balance, Some(mode.picked), area)
        }
        (_, None) => dialogs::stopped(explorer, area),
        (_, Some(scene)) => match (explorer.screen, scene.focus) {
            (Screen::Overview, _) => overview::panes(scene, area),
            (Screen::Lab, _) => lab::panes(scene, &scene.trace.balance, None, area),
            (Screen::Path, Some(focus)) => vec![path::pane(scene, &focus.path, area)],
            _ if has_room_for_the_job(scene, area) => {
                let [step, job] = top(area, STEP_ROWS);
                step_panes(scene, step).into_iter().chain(overview::so_far(scene, job)).collect()
            }
            _ => step_panes(scene, area),
        },
    }
}

/// A small job's step needs no more rows than this.
const STEP_ROWS: usize = 21;

fn has_room_for_the_job(scene: Scene, area: Rect) -> bool {
    let run = &scene.trace.run;
    let is_small = run.counters.map_input <= 40
        && run.counters.map_output <= 80
        && (1..=5).contains(&run.reducers.len());
    let is_underway = scene.step.kind.phase() > Phase::Input && run.failure.is_none();
    is_wide(area) && usize::from(area.height) >= STEP_ROWS + 17 && is_small && is_underway
}

fn step_panes(scene: Scene, area: Rect) -> Vec<Pane> {
    let (area, files) = files::below(scene, area);
    let mut panes = match scene.step.kind {
        StepKind::Start | StepKind::Split => input::panes(scene, area),
        StepKind::Record | StepKind::MapEnd => map::record_panes(scene, area),
        StepKind::Combine => map::fold_panes(scene, area),
        StepKind::MapTask | StepKind::CombineTask | StepKind::ReduceTask => {
            task::panes(scene, area)
        }
        StepKind::Partition => partition::panes(scene, area),
        StepKind::Shuffle => shuffle::panes(scene, area),
        StepKind::Reduce | StepKind::ReduceEnd => reduce::panes(scene, area),
        StepKind::Part | StepKind::Counters => output::panes(scene, area),
    };
    panes.extend(files);
    panes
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

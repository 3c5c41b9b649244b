//! One step of the job, in the view of its phase.

use ratatui::layout::Rect;

use super::ScreenSpec;
use super::overview;
use crate::trace::{Phase, StepKind};
use crate::tui::keys::{ExplorerAction, Setting};
use crate::tui::screen::Screen;
use crate::tui::theme;
use crate::tui::view::pane::Pane;
use crate::tui::view::{STEP_ROWS, Scene, Sentence, is_wide, top};
use crate::tui::view::{files, input, map, output, partition, reduce, shuffle, sort, task};

pub const SPEC: ScreenSpec = ScreenSpec { panes, sentence, favourites };

/// The rows that the overview of a small job needs, below the step.
const OVERVIEW_ROWS: usize = 17;

fn panes(scene: Scene, area: Rect) -> Vec<Pane> {
    let [step_area, overview_area] = top(area, STEP_ROWS);
    if has_room_for_overview(scene, area)
        && let Some(overview) = overview::so_far(scene, overview_area)
    {
        return step_panes(scene, step_area).into_iter().chain(overview).collect();
    }
    step_panes(scene, area)
}

fn has_room_for_overview(scene: Scene, area: Rect) -> bool {
    let trace = scene.trace;
    let counters = trace.counters();
    let is_small = counters.map_input <= 40
        && counters.map_output <= 80
        && (1..=5).contains(&trace.reducer_count());
    let is_underway = scene.step.kind.phase() > Phase::Input && trace.failure().is_none();
    let is_tall = usize::from(area.height) >= STEP_ROWS + OVERVIEW_ROWS;
    is_wide(area) && is_tall && is_small && is_underway
}

fn step_panes(scene: Scene, area: Rect) -> Vec<Pane> {
    let (area, files) = files::left_by_task(scene, area);
    let mut panes = match scene.step.kind {
        StepKind::Start | StepKind::Split => input::panes(scene, area),
        StepKind::MapStart | StepKind::Record | StepKind::MapEnd => map::record_panes(scene, area),
        StepKind::Combine => map::combine_panes(scene, area),
        StepKind::MapTask | StepKind::CombineTask | StepKind::ReduceTask => {
            task::panes(scene, area)
        }
        StepKind::Partition => partition::panes(scene, area),
        StepKind::Sort => sort::panes(scene, area),
        StepKind::Shuffle => shuffle::panes(scene, area),
        StepKind::ReduceLine => task::reducer_line_panes(scene, area),
        StepKind::ReduceStart | StepKind::ReduceEnd if scene.trace.runs_programs() => {
            task::reducer_line_panes(scene, area)
        }
        StepKind::ReduceStart | StepKind::Reduce | StepKind::ReduceEnd => {
            reduce::panes(scene, area)
        }
        StepKind::Part | StepKind::Counters => output::panes(scene, area),
    };
    panes.extend(files);
    panes
}

fn sentence(scene: Scene) -> Sentence {
    let has_fault = scene.trace.fault_at(scene.explorer.step).is_some();
    let style = if has_fault { theme::ERROR } else { theme::PLAIN };
    Sentence { text: scene.explorer.sentence(), style }
}

fn favourites(scene: Scene) -> &'static [ExplorerAction] {
    if scene.step.kind.phase() != Phase::Partition {
        return &[];
    }
    &[
        ExplorerAction::MoveBoundaries,
        ExplorerAction::ToggleScreen(Screen::Lab),
        ExplorerAction::Change(Setting::Partitioner),
    ]
}

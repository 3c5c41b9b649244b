//! The run's tasks on simulated workers, up to the current event and no further.

mod lanes;
mod strip;
mod tasks;

use ratatui::layout::Rect;

use super::ScreenSpec;
use crate::cluster::{EventKind, Time, Timeline};
use crate::explain;
use crate::text::thousands;
use crate::tui::explorer::{Explorer, Simulation};
use crate::tui::theme;
use crate::tui::view::pane::{Pane, Row};
use crate::tui::view::spans::{Spans, plain, styled, wrap};
use crate::tui::view::{Scene, Sentence, bottom, is_wide, shares, top};

pub const SPEC: ScreenSpec = ScreenSpec { panes, sentence, favourites: |_| &[] };

/// The rows that the lists of tasks and of events need to be worth showing.
const LIST_ROWS: usize = 10;

fn panes(scene: Scene, area: Rect) -> Vec<Pane> {
    // A job that now ends sooner keeps its axis, so that it is seen to be shorter.
    let timelines = [scene.explorer.timeline(), scene.explorer.earlier_timeline()];
    let end = timelines.into_iter().flatten().map(|timeline| timeline.end).max();
    panes_with_axis(scene, end.unwrap_or(0), area)
}

/// The axis stops soon after the present, or its length would give the job's end away.
pub fn panes_above_question(scene: Scene, area: Rect) -> Vec<Pane> {
    let now = scene.explorer.now();
    panes_with_axis(scene, now + now / 4 + 2, area)
}

fn panes_with_axis(scene: Scene, axis_end: Time, area: Rect) -> Vec<Pane> {
    let explorer = scene.explorer;
    let Some(simulation) = explorer.simulation() else { return Vec::new() };
    let height = usize::from(area.height);
    let workers = simulation.timeline.workers.len();
    if height < lanes::least_rows(workers) + tasks::PROGRESS_ROWS {
        return vec![lanes::pane(explorer, simulation, axis_end, area)];
    }
    let has_lists = is_wide(area) && height >= 3 * LIST_ROWS;
    let lanes_room = height - tasks::PROGRESS_ROWS - if has_lists { LIST_ROWS } else { 0 };
    let lanes_rows = if has_lists { lanes::rows(workers, lanes_room) } else { lanes_room };
    let [upper, lower] = top(area, lanes_rows + tasks::PROGRESS_ROWS);
    let [lanes_area, progress_area] = bottom(upper, tasks::PROGRESS_ROWS);
    let mut panes = vec![
        lanes::pane(explorer, simulation, axis_end, lanes_area),
        tasks::progress(explorer, simulation, progress_area),
    ];
    if has_lists {
        let [tasks_area, events_area] = shares(lower, [1, 1]);
        panes.push(tasks::list(explorer, simulation, tasks_area));
        panes.push(events(simulation, explorer.event(), events_area));
    }
    panes
}

fn events(simulation: &Simulation, current: usize, area: Rect) -> Pane<'_> {
    let time_width = format!("t={}", thousands(simulation.time_of(current))).len() + 2;
    let row = move |event: usize, columns: usize| {
        let sentence = explain::timeline::sentence(&simulation.timeline, event);
        let mut time = format!("t={}", thousands(simulation.time_of(event)));
        let mut lines = Vec::new();
        for line in wrap(&sentence, columns.saturating_sub(time_width).max(1)) {
            lines.push(vec![plain(format!("{time:time_width$}{line}"))]);
            time.clear();
        }
        Row::tall(lines)
    };
    // The pane may cut its last row, so the newest event is the first.
    Pane::list(area, "Events, newest first", current + 1, move |n, columns| {
        row(current - n, columns)
    })
    .current(Some(0))
}

fn sentence(scene: Scene) -> Sentence {
    let Some(timeline) = scene.explorer.timeline() else { return Sentence::plain("") };
    let event = scene.explorer.event();
    let has_failed = timeline.events[event].kind == EventKind::JobFailed;
    let style = if has_failed { theme::ERROR } else { theme::PLAIN };
    Sentence { text: explain::timeline::sentence(timeline, event), style }
}

/// What stands in the place of the phases: the time now and, unless a question hides it, the end.
pub fn clock(explorer: &Explorer, shows_end: bool) -> Spans {
    let now = format!("[Simulated time t={}]", thousands(explorer.now()));
    let mut spans = vec![styled(now, theme::ACCENT.reversed())];
    let Some(timeline) = explorer.timeline() else { return spans };
    if !shows_end {
        return spans;
    }
    let verb = if timeline.has_failed { "fails" } else { "ends" };
    let style = if timeline.has_failed { theme::ERROR } else { theme::STRONG };
    spans.push(styled(format!("  The job {verb} at t={}", thousands(timeline.end)), style));
    if let Some(earlier) = explorer.earlier_timeline() {
        spans.push(plain(format!(" ({})", comparison(earlier, timeline))));
    }
    spans
}

fn comparison(earlier: &Timeline, now: &Timeline) -> String {
    let was = thousands(earlier.end);
    if earlier.has_failed {
        format!("it failed at {was}")
    } else if now.has_failed {
        format!("it ended at {was}")
    } else if now.end == earlier.end {
        format!("was {was}: no change")
    } else if now.end > earlier.end {
        format!("was {was}: {} later", thousands(now.end - earlier.end))
    } else {
        format!("was {was}: {} sooner", thousands(earlier.end - now.end))
    }
}

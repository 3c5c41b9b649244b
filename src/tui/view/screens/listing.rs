//! The job's whole code.

use ratatui::layout::{Constraint, Layout, Rect};

use super::ScreenSpec;
use crate::text::width;
use crate::tui::view::code::highlight;
use crate::tui::view::pane::Pane;
use crate::tui::view::{Scene, Sentence};

pub const SPEC: ScreenSpec = ScreenSpec {
    panes,
    sentence: |_| Sentence::plain("This is the whole job. Press → to go on with its steps."),
    favourites: |_| &[],
};

fn panes(scene: Scene, area: Rect) -> Vec<Pane> {
    let job = &scene.explorer.scenario.jobs[scene.explorer.job()];
    let Some(source) = &scene.trace.info().source else {
        return vec![Pane::text(area, job.name(), "This job has no code to show.")];
    };
    let title = match job.script() {
        Some(script) => script.name.clone(),
        None => format!("{}, in pseudocode", job.name()),
    };
    let text = source.text.replace('\t', "    ");
    let height = Pane::inner_height(area);
    let mut lines: Vec<&str> = text.trim_end().lines().collect();
    if lines.len() > height {
        lines.dedup_by(|one, other| one.is_empty() && other.is_empty());
    }
    if lines.len() > height {
        lines.retain(|line| !line.trim().is_empty());
    }
    // Code that is too tall goes on in a second column, where there is room for one.
    let widest = lines.iter().map(|line| width(line)).max().unwrap_or(0);
    let has_room_beside = 2 * (widest + 4) <= usize::from(area.width);
    let pane = |area: Rect, title: &str, lines: &[&str]| {
        Pane::lines(area, title, lines.iter().map(|line| highlight(line, false)).collect())
    };
    if lines.len() > height && has_room_beside {
        let [left, right] = Layout::horizontal([Constraint::Fill(1); 2]).areas(area);
        let (first, rest) = lines.split_at(height);
        return vec![pane(left, &title, first), pane(right, "continued", rest)];
    }
    vec![pane(area, &title, &lines)]
}

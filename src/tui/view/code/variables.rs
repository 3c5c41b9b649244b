//! The module variables that a task changes, as they are after a step.

use ratatui::layout::Rect;

use crate::engine::{Variables, order_in_task};
use crate::text::thousands;
use crate::tui::theme;
use crate::tui::view::Scene;
use crate::tui::view::pane::{Pane, Row};
use crate::tui::view::spans::{Spans, plain, styled};
use crate::tui::view::wrapping::wrap_spans;

const TITLE: &str = "Variables, after this step";

/// The rows that the longest values take, so that the pane holds still during a task.
pub fn height(variables: &Variables, area: Rect) -> usize {
    let columns = Pane::inner_width(area);
    let longest = variables.changed.iter().map(|it| lines(&it.name, it.longest_value(), columns));
    longest.map(|lines| lines.len()).sum::<usize>() + 2
}

pub fn pane<'a>(scene: Scene<'a>, variables: &'a Variables, area: Rect) -> Pane<'a> {
    let item = scene.trace.item(scene.step);
    if let Some(watched) = variables.unwatched_from
        && order_in_task(item) >= order_in_task(watched)
    {
        let text =
            format!("They are kept only for this task's first {} steps.", thousands(watched));
        return Pane::text(area, TITLE, &text);
    }
    // Each screen line is a row of its own, so that a long value can be scrolled.
    let mut rows = Vec::new();
    let mut fresh_rows = Vec::new();
    for variable in &variables.changed {
        if variable.changes_at(item) {
            fresh_rows.push(rows.len());
        }
        rows.extend(lines(&variable.name, variable.value_after(item), Pane::inner_width(area)));
    }
    let first_fresh = fresh_rows.first().copied().unwrap_or(0);
    let len = rows.len();
    let row = move |n: usize, _| Row::new(rows[n].clone()).fresh(fresh_rows.contains(&n));
    Pane::list(area, TITLE, len, row).around(first_fresh)
}

fn lines(name: &str, value: &str, columns: usize) -> Vec<Spans> {
    let value = if value.is_empty() { " is not set".into() } else { format!(" = {value}") };
    wrap_spans(vec![styled(name, theme::STRONG), plain(value)], columns, usize::MAX)
}

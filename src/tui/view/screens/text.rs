//! A lesson's stop that is only text.

use ratatui::layout::Rect;

use super::ScreenSpec;
use crate::lesson::TEXT_COLUMNS;
use crate::tui::theme;
use crate::tui::view::pane::Pane;
use crate::tui::view::spans::{Spans, plain, span_width, styled, wrap};
use crate::tui::view::{Scene, Sentence};

pub const SPEC: ScreenSpec =
    ScreenSpec { panes, sentence: |_| Sentence::plain(""), favourites: |_| &[] };

fn panes(scene: Scene, area: Rect) -> Vec<Pane> {
    let Some(lesson) = &scene.explorer.lesson else { return Vec::new() };
    let width = Pane::inner_width(area);
    let height = Pane::inner_height(area);
    let caption = scene.explorer.sentence();
    let wrapped = caption.lines().flat_map(|line| wrap(line, width.min(TEXT_COLUMNS)));
    let mut lines: Vec<Spans> = wrapped.map(|line| vec![styled(line, theme::STRONG)]).collect();
    // A terminal has one size of type, so space between the lines has to make them stand out.
    if 2 * lines.len() < height {
        lines = lines.into_iter().flat_map(|line| [Vec::new(), line]).skip(1).collect();
    }
    let widest = lines.iter().map(|line| span_width(line)).max().unwrap_or(0);
    let margin = plain(" ".repeat(width.saturating_sub(widest) / 2));
    let mut page = vec![Vec::new(); height.saturating_sub(lines.len()) / 2];
    page.extend(lines.into_iter().map(|line| [vec![margin.clone()], line].concat()));
    vec![Pane::lines(area, &lesson.content.title, page).tinted(theme::ACCENT)]
}

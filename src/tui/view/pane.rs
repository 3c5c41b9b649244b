//! A pane: a titled list of any length, of which only the visible rows are ever built.

use std::collections::VecDeque;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::widgets::{Block, BorderType, Clear, Widget};

use super::spans::{Spans, fit, plain, styled, wrap, wrap_spans};
use crate::text::thousands;
use crate::trace::Subject;
use crate::tui::theme;

pub struct Pane<'a> {
    area: Rect,
    title: Spans,
    /// Lines that stay above the rows.
    head: Vec<Spans>,
    /// A line that stands under the head while the first rows are out of view.
    gap: Option<Spans>,
    note: String,
    pub len: usize,
    /// The row that has the step's marker.
    current: Option<usize>,
    /// The row to keep in view when none has the marker.
    anchor: Option<usize>,
    /// Where the selection starts, if not at the marker or the anchor.
    start: Option<usize>,
    /// A selection that a mode keeps itself.
    chosen: Option<usize>,
    row: Box<dyn Fn(usize, usize) -> Row + 'a>,
    subjects: Option<Box<dyn Fn(usize) -> Option<Subject> + 'a>>,
    border: bool,
    gutter: bool,
    /// Whether a long line goes on below, while the pane has lines to spare.
    wraps: bool,
}

#[derive(Default)]
pub struct Row {
    lines: Vec<Spans>,
    /// How many of the first lines are a heading, which is never marked or selected.
    heading: usize,
    marker: Option<char>,
    followed: bool,
}

struct ScreenLine {
    spans: Spans,
    marker: Option<char>,
    followed: bool,
    selected: bool,
}

impl Row {
    pub fn new(line: Spans) -> Self {
        Self::tall(vec![line])
    }

    pub fn tall(lines: Vec<Spans>) -> Self {
        Self { lines, ..Self::default() }
    }

    pub fn under(self, heading: Option<Spans>) -> Self {
        Self {
            heading: heading.iter().len(),
            lines: heading.into_iter().chain(self.lines).collect(),
            ..self
        }
    }

    /// Marks it as made in this step.
    pub fn fresh(self, is_fresh: bool) -> Self {
        Self { marker: is_fresh.then_some('+').or(self.marker), ..self }
    }

    /// Marks it as at work in this step.
    pub fn active(self, is_active: bool) -> Self {
        Self { marker: is_active.then_some('▶').or(self.marker), ..self }
    }

    pub fn followed(self, followed: bool) -> Self {
        Self { followed, ..self }
    }
}

impl<'a> Pane<'a> {
    /// A list whose rows are made from their number and the width that they have.
    pub fn list(
        area: Rect,
        title: impl Into<String>,
        len: usize,
        row: impl Fn(usize, usize) -> Row + 'a,
    ) -> Self {
        let title = vec![styled(title, theme::STRONG)];
        let head = Vec::new();
        let note = String::new();
        Self {
            area,
            title,
            head,
            gap: None,
            note,
            len,
            current: None,
            anchor: None,
            start: None,
            chosen: None,
            row: Box::new(row),
            subjects: None,
            border: true,
            gutter: true,
            wraps: false,
        }
    }

    pub fn lines(area: Rect, title: impl Into<String>, lines: Vec<Spans>) -> Self {
        Self {
            gutter: false,
            ..Self::list(area, title, lines.len(), move |n, _| Row::new(lines[n].clone()))
        }
    }

    /// Paragraphs, wrapped to the pane.
    pub fn text(area: Rect, title: impl Into<String>, text: &str) -> Self {
        Self::lines(area, title, Self::wrapped(area, text))
    }

    pub fn wrapped(area: Rect, text: &str) -> Vec<Spans> {
        text.lines()
            .flat_map(|line| wrap(line, Self::inner_width(area)))
            .map(|line| vec![plain(line)])
            .collect()
    }

    /// The columns that a row gets in a pane of this size.
    pub fn inner_width(area: Rect) -> usize {
        usize::from(area.width).saturating_sub(4)
    }

    pub fn inner_height(area: Rect) -> usize {
        usize::from(area.height).saturating_sub(2)
    }

    pub fn current(self, current: Option<usize>) -> Self {
        Self { current, ..self }
    }

    pub fn around(self, anchor: usize) -> Self {
        Self { anchor: Some(anchor), ..self }
    }

    /// Keeps as many of `rows` in view as fit, from the first on.
    pub fn showing(self, rows: std::ops::Range<usize>) -> Self {
        let room = Self::inner_height(self.area).saturating_sub(self.head.len() + 1);
        Self { start: Some(rows.start), ..self }.around(rows.start + rows.len().min(room) / 2)
    }

    /// Shows the rows from `first` on.
    pub fn scrolled(self, first: usize) -> Self {
        let half = Self::inner_height(self.area).saturating_sub(self.head.len() + 1) / 2;
        self.around(first + half)
    }

    pub fn chosen(self, chosen: Option<usize>) -> Self {
        Self { chosen, ..self }
    }

    pub fn head(self, head: Vec<Spans>) -> Self {
        Self { head, ..self }
    }

    pub fn gap(self, gap: Option<Spans>) -> Self {
        Self { gap, ..self }
    }

    /// A remark on the bottom border.
    pub fn note(self, note: impl Into<String>) -> Self {
        Self { note: note.into(), ..self }
    }

    pub fn tinted(mut self, style: Style) -> Self {
        for span in &mut self.title {
            span.style = span.style.patch(style);
        }
        self
    }

    /// What Enter follows from each row.
    pub fn subjects(self, subjects: impl Fn(usize) -> Option<Subject> + 'a) -> Self {
        Self { subjects: Some(Box::new(subjects)), ..self }
    }

    pub fn without_border(self) -> Self {
        Self { border: false, ..self }
    }

    pub fn wrapping(self) -> Self {
        Self { wraps: true, ..self }
    }

    pub fn without_gutter(self) -> Self {
        Self { gutter: false, ..self }
    }

    /// Whether there is anything to follow in it, or to scroll to.
    pub fn takes_focus(&self) -> bool {
        self.len > 0
            && self.border
            && !self.area.is_empty()
            && (self.subjects.is_some()
                || self.len + self.head.len() > Self::inner_height(self.area))
    }

    pub fn cursor(&self) -> Option<usize> {
        self.current.or(self.start).or(self.anchor).map(|row| row.min(self.len.saturating_sub(1)))
    }

    pub fn subject(&self, row: usize) -> Option<Subject> {
        if row < self.len { self.subjects.as_ref()?(row) } else { None }
    }

    pub fn draw(&self, buffer: &mut Buffer, selection: Option<usize>) {
        let area = self.area.intersection(buffer.area);
        let selection = self.chosen.or(selection).map(|row| row.min(self.len.saturating_sub(1)));
        let block = if self.border {
            Block::bordered().border_type(BorderType::Rounded)
        } else {
            Block::new()
        };
        let inner = block.inner(area);
        let margin = if self.gutter { 2 } else { u16::from(self.border) };
        let columns = if self.border { Self::inner_width(area) } else { inner.width.into() };
        let height = usize::from(inner.height).saturating_sub(self.head.len());
        let middle =
            selection.or(self.current).or(self.anchor).unwrap_or(0).min(self.len.saturating_sub(1));
        let mut rows = self.visible(middle, columns, height);
        if self.gap_above(&rows).is_some() {
            rows = self.visible(middle, columns, height.saturating_sub(1));
        }

        Clear.render(area, buffer);
        if self.border {
            let label = |spans: Spans| {
                fit([vec![plain(" ")], spans, vec![plain(" ")]].concat(), inner.width.into())
                    .style(Style::reset())
            };
            let mut block = block
                .border_style(if selection.is_some() { theme::ACCENT } else { theme::FAINT })
                .title(label(self.title.clone()));
            if let Some(note) = self.bottom_note(&rows) {
                block = block.title_bottom(label(vec![plain(note)]).right_aligned());
            }
            block.render(area, buffer);
        }
        if inner.width <= margin {
            return;
        }
        let mut lines = self.screen_lines(&rows, selection);
        if self.wraps {
            lines = wrap_into_spare_lines(lines, columns, inner.height.into());
        }
        for (line, ScreenLine { spans, marker, followed, selected }) in inner.rows().zip(lines) {
            let text = fit(spans, columns);
            let emphasis = if followed {
                theme::FOLLOWED
            } else if marker.is_some() {
                theme::STRONG
            } else {
                theme::PLAIN
            };
            buffer.set_line(
                line.x + margin,
                line.y,
                &text.patch_style(emphasis),
                line.width - margin,
            );
            if self.gutter {
                buffer.set_string(
                    line.x,
                    line.y,
                    format!("{}{}", marker.unwrap_or(' '), if followed { '•' } else { ' ' }),
                    theme::STRONG,
                );
            }
            if selected {
                buffer.set_style(line, theme::SELECTED.fg(ratatui::style::Color::Reset));
            }
        }
    }

    fn gap_above(&self, rows: &VecDeque<(usize, Row)>) -> Option<&Spans> {
        let (first, _) = rows.front()?;
        if *first > 0 { self.gap.as_ref() } else { None }
    }

    /// The head's lines, then those of `rows`. A row's marks go on its first line below its heading.
    fn screen_lines(
        &self,
        rows: &VecDeque<(usize, Row)>,
        selection: Option<usize>,
    ) -> Vec<ScreenLine> {
        let unmarked = |spans: &Spans| ScreenLine {
            spans: spans.clone(),
            marker: None,
            followed: false,
            selected: false,
        };
        let mut lines: Vec<ScreenLine> = self.head.iter().map(unmarked).collect();
        lines.extend(self.gap_above(rows).map(unmarked));
        for (number, row) in rows {
            let selected = selection == Some(*number);
            let marker = if self.current == Some(*number) {
                Some('▶')
            } else {
                row.marker.or(selected.then_some('›'))
            };
            for (index, spans) in row.lines.iter().enumerate() {
                let mut line = unmarked(spans);
                line.selected = selected && index >= row.heading;
                if index == row.heading {
                    line.marker = marker;
                    line.followed = row.followed;
                }
                lines.push(line);
            }
        }
        lines
    }

    /// The rows that fill `height`, with `cursor` in the middle as far as the ends allow.
    fn visible(&self, cursor: usize, columns: usize, height: usize) -> VecDeque<(usize, Row)> {
        let mut rows = VecDeque::new();
        let mut used = 0;
        let mut above = (0..cursor.min(self.len)).rev().peekable();
        let mut below = cursor..self.len;
        let build = |n: usize| (n, (self.row)(n, columns));
        for (upward, limit) in
            [(false, 1), (true, height.div_ceil(2)), (false, height), (true, height)]
        {
            while used < limit.min(height) {
                let Some(row) =
                    (if upward { above.peek().copied() } else { below.next() }).map(build)
                else {
                    break;
                };
                if upward && used + row.1.lines.len() > height {
                    break;
                }
                used += row.1.lines.len().max(1);
                if upward {
                    above.next();
                    rows.push_front(row);
                } else {
                    rows.push_back(row);
                }
            }
        }
        rows
    }

    fn bottom_note(&self, rows: &VecDeque<(usize, Row)>) -> Option<String> {
        let (first, last) = rows
            .front()
            .zip(rows.back())
            .map_or((0, self.len), |(first, last)| (first.0, last.0 + 1));
        let hidden =
            [('↑', first), ('↓', self.len - last)].into_iter().filter(|&(_, rows)| rows > 0);
        let parts: Vec<String> = (!self.note.is_empty())
            .then(|| self.note.clone())
            .into_iter()
            .chain(hidden.map(|(arrow, rows)| format!("{arrow}{}", thousands(rows))))
            .collect();
        (!parts.is_empty()).then(|| parts.join(" "))
    }
}

/// Wraps lines that are wider than `columns`, for as long as all fit in `height`.
fn wrap_into_spare_lines(lines: Vec<ScreenLine>, columns: usize, height: usize) -> Vec<ScreenLine> {
    let mut spare = height.saturating_sub(lines.len());
    let mut wrapped = Vec::new();
    for line in lines {
        if spare == 0 {
            wrapped.push(line);
            continue;
        }
        let mut pieces = wrap_spans(&line.spans, columns, 2);
        if pieces.len() > spare + 1 {
            let rest = pieces.split_off(spare).concat();
            pieces.push(rest);
        }
        spare -= pieces.len() - 1;
        for (n, spans) in pieces.into_iter().enumerate() {
            let is_first = n == 0;
            wrapped.push(ScreenLine {
                spans,
                marker: if is_first { line.marker } else { None },
                followed: is_first && line.followed,
                selected: line.selected,
            });
        }
    }
    wrapped
}

//! One line of the chart, and the scale that turns a time into one of its columns.

use std::ops::Range;

use ratatui::style::Style;

use crate::cluster::Time;
use crate::text::thousands;
use crate::tui::theme;
use crate::tui::view::spans::{Spans, styled};

#[derive(Clone, Copy)]
pub struct Scale {
    /// The time in the last column.
    pub end: Time,
    pub columns: usize,
}

impl Scale {
    fn last_column(self) -> u128 {
        self.columns.saturating_sub(1) as u128
    }

    pub fn column(self, time: Time) -> usize {
        (u128::from(time) * self.last_column() / u128::from(self.end.max(1))) as usize
    }

    pub fn time(self, column: usize) -> Time {
        (column as u128 * u128::from(self.end) / self.last_column().max(1)) as Time
    }

    /// Round times, far enough apart for their numbers.
    pub fn ticks(self) -> impl Iterator<Item = Time> {
        let room = thousands(self.end).len() + 4;
        let mut steps = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power)));
        let step = steps.find(|&step| step > self.end || self.column(step) >= room);
        (0..=self.end).step_by(step.map_or(usize::MAX, |step| step as usize))
    }
}

/// Characters that are each one column wide. What is drawn past the end is left out.
#[derive(Clone)]
pub struct Strip {
    cells: Vec<Cell>,
}

#[derive(Clone, Copy)]
struct Cell {
    symbol: char,
    style: Style,
}

impl Strip {
    pub fn new(columns: usize) -> Self {
        Self { cells: vec![Cell { symbol: ' ', style: theme::PLAIN }; columns] }
    }

    pub fn fill(&mut self, columns: Range<usize>, symbol: char, style: Style) {
        for cell in self.cells.iter_mut().take(columns.end).skip(columns.start) {
            *cell = Cell { symbol, style };
        }
    }

    pub fn write(&mut self, start: usize, text: &str, style: Style) {
        for (cell, symbol) in self.cells.iter_mut().skip(start).zip(text.chars()) {
            *cell = Cell { symbol, style };
        }
    }

    /// Writes all of `text` with a space on either side, or none of it.
    pub fn write_if_free(&mut self, start: usize, text: &str, style: Style) {
        let end = start + text.chars().count();
        let mut around = self.cells.iter().take(end + 1).skip(start.saturating_sub(1));
        if end <= self.cells.len() && around.all(|cell| cell.symbol == ' ') {
            self.write(start, text, style);
        }
    }

    pub fn spans(&self) -> Spans {
        let span = |run: &[Cell]| {
            styled(run.iter().map(|cell| cell.symbol).collect::<String>(), run[0].style)
        };
        self.cells.chunk_by(|a, b| a.style == b.style).map(span).collect()
    }
}

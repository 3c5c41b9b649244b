//! The job's code, with the lines that emitted marked; and what it remembered, printed or raised.

mod lexer;
mod listing;
mod variables;

use ratatui::layout::{Constraint, Layout, Rect};

pub use lexer::{Lexer, excerpt};

use super::pane::Pane;
use super::spans::squeeze;
use super::{Scene, bottom, is_wide, top};
use crate::engine::{Language, Pair, Stage, Variables};
use crate::trace::Trace;
use crate::tui::theme;
use listing::Listing;

/// The record or group above the code keeps this many rows, whatever is printed.
const ROWS_LEFT_ABOVE: usize = 5;
/// Where rows are short, a pane shrinks to no less than this, with its border.
const LEAST_ROWS: usize = 3;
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
    let mut parts = Vec::new();
    parts.extend(Listing::new(scene, stage, results).map(Part::Code));
    parts.extend(scene.trace.variables(scene.step).map(Part::Variables));
    parts.extend(Log::of(scene).map(Part::Log));
    let (rest, areas) =
        if is_wide(area) { side_by_side(&parts, area, most) } else { stacked(&parts, area, most) };
    (rest, parts.iter().zip(areas).map(|(part, area)| part.pane(scene, area)).collect())
}

fn side_by_side(parts: &[Part], area: Rect, most: usize) -> (Rect, Vec<Rect>) {
    let columns = Layout::horizontal(vec![Constraint::Fill(1); parts.len()]);
    let trial = columns.split(area);
    let heights = parts.iter().zip(trial.iter()).map(|(part, &area)| part.height(area, most));
    let [rest, area] = bottom(area, heights.max().unwrap_or(0));
    (rest, columns.split(area).to_vec())
}

fn stacked(parts: &[Part], area: Rect, most: usize) -> (Rect, Vec<Rect>) {
    let mut heights: Vec<usize> = parts.iter().map(|part| part.height(area, most)).collect();
    let room = usize::from(area.height).saturating_sub(ROWS_LEFT_ABOVE);
    squeeze(&mut heights, room.max(LEAST_ROWS * parts.len()));
    let [rest, mut unused] = bottom(area, heights.iter().sum());
    let mut areas = Vec::new();
    for height in heights {
        let [area, below] = top(unused, height);
        areas.push(area);
        unused = below;
    }
    (rest, areas)
}

/// One of the panes under a step.
enum Part<'a> {
    Code(Listing),
    Variables(&'a Variables),
    Log(Log),
}

impl<'a> Part<'a> {
    fn height(&self, area: Rect, most: usize) -> usize {
        match self {
            Self::Code(listing) => listing.height(area, most),
            Self::Variables(all) => variables::height(all, area).min(most * 3 / 4),
            Self::Log(log) => log.height(area).min(most),
        }
    }

    fn pane(&self, scene: Scene<'a>, area: Rect) -> Pane<'a> {
        match self {
            Self::Code(listing) => listing.pane(area),
            Self::Variables(all) => variables::pane(scene, all, area),
            Self::Log(log) => log.pane(area),
        }
    }
}

/// What the job printed in a step, and its traceback if it raised an error there.
struct Log {
    text: String,
    has_traceback: bool,
    /// Java lists the line that failed first, and Python last.
    is_java: bool,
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
        let language = scene.trace.info().source.as_ref().map(|source| source.language);
        Some(Self {
            text: lines.join("\n"),
            has_traceback: traceback.is_some(),
            is_java: language == Some(Language::Java),
        })
    }

    fn height(&self, area: Rect) -> usize {
        Pane::wrapped(area, &self.text).len() + 2
    }

    fn pane<'a>(&self, area: Rect) -> Pane<'a> {
        if self.has_traceback && self.is_java {
            Pane::text(area, "Stack trace", &self.text).tinted(theme::ERROR)
        } else if self.has_traceback {
            Pane::text(area, "Traceback", &self.text).around(usize::MAX).tinted(theme::ERROR)
        } else {
            Pane::text(area, "Printed", &self.text)
        }
    }
}

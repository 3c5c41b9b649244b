//! Following something through a chain of rounds, and going to a place on its path.

use std::cmp::Reverse;
use std::sync::Arc;

use super::task::Task;
use super::{Effect, Explorer, PaneMetrics, StepRef};
use crate::run_handle::RunHandle;
use crate::text::preview;
use crate::trace::{Lineage, LineageFinder, RowRef, Subject, Trace};
use crate::tui::screen::Screen;

/// A lineage as the path screen lists it.
pub struct ChainPath {
    pub lineage: Lineage,
    /// Whether it runs from a row back to the input. Otherwise it runs from the input on.
    pub is_backward: bool,
    /// The rows of all rounds, in that direction.
    pub rows: Vec<RowOfRound>,
    /// Of the lineage's sources, the one that has the most words of a followed row.
    pub likeliest_source: usize,
}

#[derive(Clone, Copy)]
pub struct RowOfRound {
    pub round: usize,
    pub row: RowRef,
}

/// A pane of the path screen.
#[derive(Clone, Copy)]
pub enum PathList {
    Sources,
    Rows,
}

impl ChainPath {
    /// The most records, and the most rows, that are gathered in one round.
    pub const MOST_IN_A_ROUND: usize = 1000;

    fn new(lineage: Lineage, traces: &[Arc<Trace>]) -> Self {
        let mut rows = Vec::new();
        for found in &lineage.rounds {
            rows.extend(found.rows.iter().map(|&row| RowOfRound { round: found.round, row }));
        }
        let Subject::OutputRow(followed) = lineage.subject else {
            return Self { lineage, is_backward: false, rows, likeliest_source: 0 };
        };
        rows.sort_by_key(|entry| Reverse(entry.round));
        let row_text = traces[lineage.round].show_row(followed).to_lowercase();
        let shared_words = |&n: &usize| {
            let source = &lineage.sources[n];
            let line = preview(traces[source.round].input_record(source.record).text);
            let line = line.to_lowercase();
            Reverse(words(&row_text).filter(|word| words(&line).any(|own| own == *word)).count())
        };
        let likeliest_source = (0..lineage.sources.len()).min_by_key(shared_words).unwrap_or(0);
        Self { lineage, is_backward: true, rows, likeliest_source }
    }

    /// The lists that have entries, in the order that Tab visits them. The path's end is first.
    pub fn lists(&self) -> Vec<PathList> {
        let mut lists = Vec::new();
        if !self.rows.is_empty() {
            lists.push(PathList::Rows);
        }
        if !self.lineage.sources.is_empty() {
            lists.push(PathList::Sources);
        }
        if self.is_backward {
            lists.reverse();
        }
        lists
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// A row may come from every line of the input, so this is done off the drawing thread.
pub struct FollowThroughRounds {
    traces: Vec<Arc<Trace>>,
    round: usize,
    subject: Subject,
}

impl FollowThroughRounds {
    /// `None` if it was cancelled.
    pub(super) fn run(self, run_handle: &RunHandle) -> Option<ChainPath> {
        let traces = self.traces.iter().map(Arc::as_ref).collect();
        let mut finder = LineageFinder::new(traces, ChainPath::MOST_IN_A_ROUND, run_handle);
        let lineage = finder.follow(self.round, self.subject).ok()?;
        Some(ChainPath::new(lineage, &self.traces))
    }
}

impl Explorer {
    pub(super) fn follow_through_rounds(&self, subject: Subject) -> Effect {
        let traces = self.traces.clone();
        Effect::start(Task::Follow(FollowThroughRounds { traces, round: self.round, subject }))
    }

    pub(super) fn show_chain_path(&mut self, path: ChainPath) {
        let followed = self.focus.as_ref().map(|focus| &focus.path.subject);
        if self.screen == Screen::Path
            && self.round == path.lineage.round
            && followed == Some(&path.lineage.subject)
        {
            self.pane = 0;
            self.selection = match path.lists().first() {
                Some(PathList::Sources) => Some(path.likeliest_source),
                Some(PathList::Rows) => Some(path.rows.len() - 1),
                None => None,
            };
            self.chain_path = Some(path);
        }
    }

    /// Goes to the step that read the selected line or wrote the selected row, and follows that.
    pub(super) fn go_to_path_entry(&mut self, metrics: &PaneMetrics) -> Option<Effect> {
        let path = self.chain_path.as_ref()?;
        let pane = self.pane.checked_rem(metrics.panes.len())?;
        let entry = self.selection.or(metrics.panes[pane].cursor).unwrap_or(0);
        match path.lists().get(pane)? {
            PathList::Sources => {
                let source = path.lineage.sources.get(entry)?;
                let round = source.round;
                let step = self.traces[round].step_of_record(source.record)?;
                let subject = Subject::InputRecord(source.record);
                Some(self.follow_from(StepRef { round, step }, subject))
            }
            PathList::Rows => {
                let RowOfRound { round, row } = *path.rows.get(entry)?;
                let step = self.traces[round].step_of_row(row)?;
                Some(self.follow_from(StepRef { round, step }, Subject::OutputRow(row)))
            }
        }
    }

    fn follow_from(&mut self, step: StepRef, subject: Subject) -> Effect {
        self.leave_lesson();
        self.go_to(step);
        self.focus = self.trace().map(|trace| trace.follow(subject.clone()));
        Effect::Select(subject)
    }
}

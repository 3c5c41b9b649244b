//! Finding the step that holds a key or some text.

use std::sync::Arc;

use super::task::Task;
use super::{Effect, Explorer, StepRef};
use crate::run_handle::RunHandle;
use crate::text::quoted;
use crate::trace::{Match, Phase, Trace};
use crate::tui::notice::Notice;
use crate::tui::screen::Screen;

pub struct Search {
    traces: Vec<Arc<Trace>>,
    round: usize,
    query: String,
    phase: Phase,
    after: Option<Match>,
}

pub struct SearchResult {
    query: String,
    round: usize,
    found: Option<Match>,
}

impl Search {
    /// Failing the round on the screen, it tries the output of the others from the last one back.
    pub(super) fn run(self, run_handle: &RunHandle) -> SearchResult {
        let Self { traces, mut round, query, phase, after } = self;
        let mut found = traces[round].search(&query, phase, after.as_ref(), run_handle);
        let shown = round;
        for other in (0..traces.len()).rev().filter(|&other| other != shown) {
            if !matches!(found, Ok(None)) {
                break;
            }
            round = other;
            found = traces[other].search(&query, Phase::Output, None, run_handle);
        }
        SearchResult { query, round, found: found.ok().flatten() }
    }
}

impl Explorer {
    /// Finds `query` from the start of this phase. An empty one stands for the last query.
    pub fn find(&mut self, query: String) -> Effect {
        if !query.is_empty() {
            self.query = Some(query);
        }
        self.search(None)
    }

    pub(super) fn find_next(&self) -> Effect {
        // Once the user has stepped away from the last match, the search starts afresh.
        self.search(self.last_match.clone().filter(|last| last.step == self.step))
    }

    fn search(&self, after: Option<Match>) -> Effect {
        let (Some(query), Some(trace)) = (&self.query, self.traces.get(self.round)) else {
            return Effect::inform("Press / and type what to find.");
        };
        Effect::start(Task::Search(Search {
            traces: self.traces.clone(),
            round: self.round,
            query: query.clone(),
            phase: trace.steps.get(self.step).kind.phase(),
            after,
        }))
    }

    pub(super) fn show_match(&mut self, result: SearchResult) -> Option<Effect> {
        let Some(found) = result.found else {
            let message =
                format!("No key, record or output row contains {}.", quoted(&result.query));
            return Some(Effect::Notify(Notice::Problem(message)));
        };
        self.focus = None;
        self.leave_lesson();
        self.screen = Screen::Step;
        self.go_to(StepRef { round: result.round, step: found.step });
        self.last_match = Some(found.clone());
        Some(Effect::Select(found.subject))
    }
}

//! Finding the step that holds a key or some text.

use std::sync::Arc;

use super::task::Task;
use super::{Effect, Explorer};
use crate::run_handle::RunHandle;
use crate::text::quoted;
use crate::trace::{StepKind, Trace};
use crate::tui::notice::Notice;

pub struct Search {
    trace: Arc<Trace>,
    query: String,
    from: usize,
}

pub struct SearchResult {
    query: String,
    step: Option<usize>,
}

impl Search {
    pub(super) fn run(self, run_handle: &RunHandle) -> SearchResult {
        let step = self.trace.search(&self.query, self.from, run_handle).ok().flatten();
        SearchResult { query: self.query, step }
    }
}

impl Explorer {
    /// Finds `query` from the start of this phase. An empty one stands for the last query.
    pub fn find(&mut self, query: String) -> Effect {
        if !query.is_empty() {
            self.query = Some(query);
        }
        self.search(true)
    }

    pub(super) fn find_next(&self) -> Effect {
        self.search(false)
    }

    fn search(&self, from_start_of_phase: bool) -> Effect {
        let (Some(query), Some(trace)) = (&self.query, self.traces.get(self.round)) else {
            return Effect::inform("Press / and type what to find.");
        };
        let kind = trace.steps.get(self.step).kind;
        let from = if from_start_of_phase || kind == StepKind::Counters {
            trace.steps.phase(kind.phase()).start
        } else {
            self.step + 1
        };
        Effect::start(Task::Search(Search {
            trace: Arc::clone(trace),
            query: query.clone(),
            from: from.min(trace.steps.last()),
        }))
    }

    pub(super) fn show_match(&mut self, result: SearchResult) -> Option<Effect> {
        let Some(step) = result.step else {
            let message = format!("No key, record or output row holds {}.", quoted(&result.query));
            return Some(Effect::Notify(Notice::Problem(message)));
        };
        self.focus = None;
        self.leave_lesson();
        self.go_to(self.in_this_round(step));
        None
    }
}

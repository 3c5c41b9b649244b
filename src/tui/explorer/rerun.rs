//! Running again, and keeping the user's place: the same phase and, where it still exists, the
//! same key.

use std::sync::Arc;

use anyhow::Result;

use super::{Explorer, Screen};
use crate::input::table::ChooseColumns;
use crate::scenario::Scenario;
use crate::trace::{Subject, Trace};
use crate::tui::{App, Position};

/// Past this much input, the old run is let go first, so that two never share the memory.
const SMALL_BYTES: usize = 8 << 20;

/// Freeing a large run takes longer than a key press may.
pub fn discard(value: Option<Explorer>) {
    if value.as_ref().is_some_and(|explorer| explorer.scenario.input.bytes() > SMALL_BYTES) {
        rayon::spawn(move || drop(value));
    }
}

impl Explorer {
    fn position(&self) -> Position {
        self.anchor().map_or(self.place.clone(), Position::Anchor)
    }

    /// A failure takes the user to where it happened.
    fn show(&mut self, traces: Vec<Trace>, followed: Option<String>) {
        self.traces = traces.into_iter().map(Arc::new).collect();
        self.stopped = None;
        self.focus = None;
        let last = self.traces.len() - 1;
        let (round, step) = match &self.place {
            _ if self.traces[last].run.failure.is_some() => (last, usize::MAX),
            Position::Step { round, step } => (last.min(*round), *step),
            Position::Anchor(anchor) => {
                let round = last.min(anchor.round.unwrap_or(1).saturating_sub(1));
                (round, self.traces[round].resolve(anchor))
            }
        };
        let screen = self.screen;
        let trace = Arc::clone(&self.traces[round]);
        self.go(round, step);
        self.focus = followed
            .and_then(|text| trace.find_key(&text))
            .map(|key| trace.follow(Subject::Key(key)));
        if screen == Screen::Lab && !trace.run.reducers.is_empty() {
            self.screen = screen;
        }
    }
}

impl App {
    /// Takes on an edited scenario. It is kept even if it does not run, so that no edit is lost.
    pub(in crate::tui) fn adopt(
        &mut self,
        scenario: Scenario,
        position: Position,
        then: impl FnOnce(&mut Self) + Send + 'static,
    ) {
        let Some(explorer) = &mut self.explorer else { return };
        explorer.scenario = scenario.clone();
        explorer.place = position;
        explorer.wanted = None;
        self.run(scenario, false, then);
    }

    pub(in crate::tui) fn adopt_in_place(
        &mut self,
        scenario: Scenario,
        then: impl FnOnce(&mut Self) + Send + 'static,
    ) {
        if let Some(position) = self.explorer.as_ref().map(Explorer::position) {
            self.adopt(scenario, position, then);
        }
    }

    /// Tries other settings. If they do not run, the ones before stay.
    pub(in crate::tui) fn try_settings(&mut self, scenario: Scenario) {
        let Some(explorer) = &mut self.explorer else { return };
        explorer.place = explorer.position();
        explorer.wanted = Some(scenario.clone());
        self.run(scenario, true, |_| {});
    }

    fn run(
        &mut self,
        scenario: Scenario,
        is_trial: bool,
        then: impl FnOnce(&mut Self) + Send + 'static,
    ) {
        let Some(explorer) = &mut self.explorer else { return };
        let key = explorer.focus.as_ref().and_then(|focus| focus.path.strands.first());
        let followed = explorer.trace().zip(key).map(|(trace, strand)| trace.key_text(&strand.key));
        let old = if scenario.input.bytes() > SMALL_BYTES {
            std::mem::take(&mut explorer.traces)
        } else {
            Vec::new()
        };
        explorer.stopped = None;
        let watched = explorer.edits.watched.clone();
        let record = move |run_handle: &_| {
            // A trial may fail and leave the run before it on the screen.
            if !is_trial {
                watched.renew(&scenario);
            }
            drop(old);
            let traces = scenario.run_recorded(run_handle);
            (scenario, traces)
        };
        let finish =
            move |app: &mut Self, (scenario, traces): (Scenario, Result<Vec<Trace>>)| match (
                traces,
                &mut app.explorer,
            ) {
                (Ok(traces), Some(explorer)) => {
                    explorer.scenario = scenario;
                    explorer.wanted = None;
                    explorer.show(traces, followed);
                    then(app);
                }
                (Err(error), _) => {
                    app.give_up(is_trial, format!("{error:#}"));
                    error
                        .downcast_ref::<ChooseColumns>()
                        .inspect(|reason| app.choose_columns(reason));
                }
                _ => {}
            };
        self.spawn(record, finish, move |app| {
            app.give_up(is_trial, "The run was cancelled.".into())
        });
    }

    pub(super) fn give_up(&mut self, is_trial: bool, reason: String) {
        let Some(explorer) = &mut self.explorer else { return };
        explorer.wanted = None;
        if is_trial && !explorer.traces.is_empty() {
            return self.problem(reason);
        }
        explorer.traces = Vec::new();
        explorer.focus = None;
        explorer.screen = Screen::Step;
        explorer.stopped = Some(reason);
        self.notice = None;
    }
}

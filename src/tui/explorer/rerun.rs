//! Running again, and keeping the user's position: the same phase and, where it still exists, the
//! same key.

use std::sync::Arc;

use anyhow::Result;

use super::stepping::{LAST_STEP, StepRef};
use super::task::Task;
use super::watch::Watched;
use super::{Effect, Explorer, Moment};
use crate::explain;
use crate::input::table::ChooseColumns;
use crate::run_handle::RunHandle;
use crate::scenario::Scenario;
use crate::trace::{Subject, Trace};
use crate::tui::notice::Notice;
use crate::tui::opening::Position;
use crate::tui::screen::Screen;

/// Past this much input, the old run is let go first, so that two never share the memory.
const SMALL_BYTES: usize = 8 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum RunKind {
    /// The scenario is kept even if it does not run, so that no edit is lost.
    Kept,
    /// Other settings. If they do not run, the ones before stay.
    Trial,
}

/// What follows a run that could be had.
pub enum AfterRun {
    Nothing,
    Inform(String),
    /// Say `cause`, and how the output differs from that of `earlier`.
    Compare {
        cause: String,
        earlier: Option<Arc<Trace>>,
    },
    /// Set the screen up for the lesson's current stop.
    ShowStop {
        may_ask: bool,
    },
}

pub struct Rerun {
    pub(super) kind: RunKind,
    scenario: Scenario,
    /// The key that is followed, as text, since a new run may encode it differently.
    followed_key: Option<String>,
    after: AfterRun,
    /// A large run to free off the drawing thread.
    old_traces: Vec<Arc<Trace>>,
    watched: Watched,
}

pub struct FinishedRun {
    rerun: Rerun,
    traces: Result<Vec<Trace>>,
    /// What a driver printed, which may say why there are no traces.
    prints: String,
}

impl Rerun {
    pub(super) fn run(mut self, run_handle: &RunHandle) -> FinishedRun {
        // A trial may fail and leave the run before it on the screen.
        if self.kind == RunKind::Kept {
            self.watched.renew(&self.scenario);
        }
        self.old_traces.clear();
        let traces = self.scenario.run_recorded(run_handle);
        FinishedRun { rerun: self, traces, prints: run_handle.take_prints() }
    }
}

impl Explorer {
    pub fn rerun_with(
        &mut self,
        scenario: Scenario,
        position: Position,
        after: AfterRun,
    ) -> Effect {
        self.scenario = scenario.clone();
        self.position_after_run = position;
        self.awaits_run = true;
        self.trial = None;
        self.start_run(scenario, RunKind::Kept, after)
    }

    pub fn rerun_in_place(&mut self, scenario: Scenario, after: AfterRun) -> Effect {
        self.rerun_with(scenario, self.position(), after)
    }

    pub(super) fn try_settings(&mut self, scenario: Scenario) -> Effect {
        self.position_after_run = self.position();
        self.trial = Some(scenario.clone());
        self.start_run(scenario, RunKind::Trial, AfterRun::Nothing)
    }

    /// Ends a run that failed or was cancelled. Returns a notice if the screen will not say why.
    pub fn give_up(&mut self, kind: RunKind, reason: String) -> Option<Notice> {
        self.trial = None;
        self.awaits_run = false;
        if kind == RunKind::Trial && !self.traces.is_empty() {
            return Some(Notice::Problem(reason));
        }
        self.job_shown_last = self.job();
        self.traces = Vec::new();
        self.focus = None;
        self.screen = Screen::Step;
        self.stopped = Some(reason);
        None
    }

    /// Freeing a large run takes longer than a key press may, so another thread does it.
    pub fn discard(self) {
        if self.scenario.input.bytes() > SMALL_BYTES {
            rayon::spawn(move || drop(self));
        }
    }

    fn position(&self) -> Position {
        self.anchor().map_or(self.position_after_run.clone(), Position::Anchor)
    }

    fn followed_key(&self) -> Option<String> {
        let lineage = self.focus.as_ref()?.path.keys().first()?;
        Some(self.trace()?.key_text(&lineage.key))
    }

    fn start_run(&mut self, scenario: Scenario, kind: RunKind, after: AfterRun) -> Effect {
        let followed_key = self.followed_key();
        self.job_shown_last = self.job();
        let is_large = scenario.input.bytes() > SMALL_BYTES;
        let old_traces = if is_large { std::mem::take(&mut self.traces) } else { Vec::new() };
        let watched = self.edits.watched.clone();
        self.stopped = None;
        Effect::start(Task::Rerun(Rerun {
            kind,
            scenario,
            followed_key,
            after,
            old_traces,
            watched,
        }))
    }

    pub(super) fn finish_run(&mut self, finished: FinishedRun) -> Vec<Effect> {
        let FinishedRun { rerun, traces, prints } = finished;
        let traces = match traces {
            Ok(traces) => traces,
            Err(error) => {
                let mut reason = format!("{error:#}");
                if !prints.trim().is_empty() {
                    reason += &format!("\n\nBefore that, main printed:\n{}", prints.trim_end());
                }
                let notice = self.give_up(rerun.kind, reason);
                let mut effects = Vec::from_iter(notice.map(Effect::Notify));
                if let Some(reason) = error.downcast_ref::<ChooseColumns>() {
                    effects.push(Effect::ChooseColumns(reason.clone()));
                }
                return effects;
            }
        };
        self.scenario = rerun.scenario;
        self.trial = None;
        self.awaits_run = false;
        self.show_run(traces, rerun.followed_key);
        let mut effects = Vec::new();
        // A lesson's stop chooses its own screen.
        if !matches!(rerun.after, AfterRun::ShowStop { .. })
            && let Position::Anchor(anchor) = &self.position_after_run
            && let Some(moment) = Moment::of(anchor)
        {
            effects.extend(self.show_timeline_after_run(moment));
        }
        match rerun.after {
            AfterRun::Nothing => {}
            AfterRun::Inform(message) => effects.push(Effect::inform(message)),
            AfterRun::Compare { cause, earlier } => effects.extend(self.compare(cause, earlier)),
            AfterRun::ShowStop { may_ask } => effects.extend(self.show_stop(may_ask)),
        }
        effects
    }

    fn show_run(&mut self, traces: Vec<Trace>, followed_key: Option<String>) {
        if self.warning == self.loop_warning() {
            self.warning = None;
        }
        self.traces = traces.into_iter().map(Arc::new).collect();
        self.warning = self.warning.take().or(self.loop_warning());
        self.stopped = None;
        self.last_match = None;
        self.focus = None;
        let screen = self.screen;
        self.go_to(self.step_after_run());
        let trace = &self.traces[self.round];
        if let Some(key) = followed_key.and_then(|text| trace.find_key(&text)) {
            self.focus = Some(trace.follow(Subject::Key(key)));
        }
        if screen == Screen::Rounds || (screen.shows_partitions() && self.has_partitions()) {
            self.screen = screen;
        }
    }

    /// A failure takes the user to where it happened.
    pub(super) fn step_after_run(&self) -> StepRef {
        let last_round = self.traces.len() - 1;
        if self.traces[last_round].failure().is_some() {
            return StepRef { round: last_round, step: LAST_STEP };
        }
        match &self.position_after_run {
            &Position::Step { round, step } => StepRef { round: round.min(last_round), step },
            Position::Anchor(anchor) => {
                let round = anchor.round.unwrap_or(1).saturating_sub(1).min(last_round);
                StepRef { round, step: self.traces[round].resolve(anchor) }
            }
        }
    }

    /// The last round's trace, unless the job failed.
    pub(super) fn completed_trace(&self) -> Option<&Arc<Trace>> {
        self.traces.last().filter(|trace| trace.failure().is_none())
    }

    fn compare(&self, cause: String, earlier: Option<Arc<Trace>>) -> Option<Effect> {
        let now = self.completed_trace()?;
        let changes =
            earlier.map(|earlier| explain::output_changes(&earlier, now)).unwrap_or_default();
        let message = cause + &changes;
        if message.is_empty() { None } else { Some(Effect::inform(message)) }
    }
}

//! Moving through a run: steps, phases, rounds, selections, following and finding.

use super::{Explorer, Screen};
use crate::trace::{StepKind, Subject};
use crate::tui::keys::Action;
use crate::tui::{App, view};

impl Explorer {
    pub fn go(&mut self, round: usize, step: usize) {
        let Some(trace) = self.traces.get(round) else { return };
        let step = step.min(trace.steps.last());
        let same_view = round == self.round
            && trace.steps.get(step).kind
                == trace.steps.get(self.step.min(trace.steps.last())).kind;
        // What was followed belongs to one round's run.
        self.focus.take_if(|_| round != self.round);
        if !same_view {
            self.pane = 0;
        }
        if self.screen != Screen::Overview {
            self.screen = Screen::Step;
        }
        self.round = round;
        self.step = step;
        self.selection = None;
    }

    /// The round and step that come next. While something is followed, only its steps count.
    fn next(&self) -> Option<(usize, usize)> {
        let trace = self.trace()?;
        match &self.focus {
            Some(focus) => Some((self.round, focus.step_from(trace, self.step + 1)?)),
            None if self.step < trace.steps.last() => Some((self.round, self.step + 1)),
            None => (self.round + 1 < self.traces.len()).then_some((self.round + 1, 0)),
        }
    }

    pub(super) fn step_backward(&mut self) {
        let earlier = match (&self.focus, self.trace()) {
            (Some(focus), Some(trace)) => {
                Some((self.round, focus.step_before(trace, self.step).unwrap_or(self.step)))
            }
            _ if self.step > 0 => Some((self.round, self.step - 1)),
            _ => self.round.checked_sub(1).map(|round| (round, usize::MAX)),
        };
        earlier.into_iter().for_each(|(round, step)| self.go(round, step));
    }

    pub(super) fn follow(&mut self, subject: Subject) {
        self.focus = self.trace().map(|trace| trace.follow(subject));
        self.screen = Screen::Path;
        self.pane = 0;
        self.selection = None;
    }
}

impl App {
    pub(super) fn step_forward(&mut self) {
        let Some(explorer) = &mut self.explorer else { return };
        let Some((round, step)) = explorer.next() else {
            explorer.playing = false;
            explorer.screen =
                if explorer.screen == Screen::Path { Screen::Step } else { explorer.screen };
            if explorer.focus.is_some() {
                self.inform("That was the last step of what you follow. ← goes back along it, and Esc lets it go.");
            }
            return;
        };
        match explorer.traces[round].question(step).filter(|_| explorer.predicting) {
            Some(question) => self.quiz(question, round, step),
            None => explorer.go(round, step),
        }
    }

    pub(in crate::tui) fn play_on(&mut self) -> bool {
        let playing = self.explorer.as_ref().is_some_and(|explorer| explorer.playing);
        if playing {
            self.notice = None;
            self.step_forward();
        }
        playing
    }

    pub(super) fn jump(&mut self, action: Action) {
        let Some(explorer) = &mut self.explorer else { return };
        let (Some(trace), round) = (explorer.trace(), explorer.round) else { return };
        let focus = explorer.focus.as_ref();
        let (round, step) = match action {
            Action::First => {
                (round, focus.and_then(|focus| focus.step_from(trace, 0)).unwrap_or(0))
            }
            Action::Jump(phase) => {
                let steps = trace.steps.phase(phase);
                if steps.is_empty() {
                    let reason = if trace.failure().is_some() {
                        "the job stops before it"
                    } else if trace.info().map_only {
                        "the job has no reducer"
                    } else {
                        "nothing reaches it"
                    };
                    return self.inform(format!("{phase:?} has no steps: {reason}."));
                }
                (
                    round,
                    focus
                        .and_then(|focus| focus.step_from(trace, steps.start))
                        .filter(|step| steps.contains(step))
                        .unwrap_or(steps.start),
                )
            }
            Action::Round(by) => {
                match round.checked_add_signed(by).filter(|&round| round < explorer.traces.len()) {
                    Some(round) => {
                        (round, explorer.traces[round].resolve(&trace.anchor(explorer.step)))
                    }
                    None => {
                        return self.inform(format!(
                            "There is no {} round.",
                            if by < 0 { "earlier" } else { "later" }
                        ));
                    }
                }
            }
            _ => (
                round,
                focus.and_then(|focus| focus.step_before(trace, usize::MAX)).unwrap_or(usize::MAX),
            ),
        };
        explorer.leave_tour();
        match explorer.traces[round].question(step).filter(|_| explorer.predicting) {
            Some(question) => self.quiz(question, round, step),
            None => explorer.go(round, step),
        }
    }

    pub(super) fn select(&mut self, action: Action) {
        let panes: Vec<_> = view::panes(self)
            .iter()
            .filter(|pane| pane.takes_focus())
            .map(|pane| (pane.len, pane.cursor()))
            .collect();
        let Some(explorer) = self.explorer.as_mut().filter(|_| !panes.is_empty()) else { return };
        if let Action::Switch(by) = action {
            explorer.pane = (explorer.pane + panes.len()).saturating_add_signed(by) % panes.len();
            explorer.selection = None;
        }
        let (len, cursor) = panes[explorer.pane % panes.len()];
        let by = match action {
            Action::Up => -1,
            Action::Down => 1,
            Action::Leap(by) => by * (len / 10).max(5) as isize,
            _ => 0,
        };
        // Without a marked row to start from, the first press only shows the selection.
        let from = explorer.selection.or(cursor);
        explorer.selection =
            Some(from.map_or(0, |from| from.saturating_add_signed(by)).min(len - 1));
    }

    pub(super) fn follow_selection(&mut self) {
        let subject = {
            let (Some(explorer), panes) = (&self.explorer, view::panes(self)) else { return };
            let focusable: Vec<_> = panes.iter().filter(|pane| pane.takes_focus()).collect();
            let pane = focusable.get(explorer.pane % focusable.len().max(1));
            pane.and_then(|pane| pane.subject(explorer.selection.or(pane.cursor()).unwrap_or(0)))
        };
        match (subject, &mut self.explorer) {
            (_, Some(explorer)) if explorer.screen == Screen::Path => explorer.toggle(Screen::Path),
            (Some(subject), Some(explorer)) => explorer.follow(subject),
            _ => self.inform(
                "Select a record, a pair, a key or an output row with Tab and ↑↓, then press Enter to follow it.",
            ),
        }
    }

    /// Finds `query`, from the start of this phase, or else the last query again.
    pub(super) fn find(&mut self, query: Option<String>) {
        let Some(explorer) = &mut self.explorer else { return };
        let is_new = query.is_some();
        let round = explorer.round;
        explorer.query = query.filter(|query| !query.is_empty()).or(explorer.query.take());
        let (Some(query), Some(trace)) =
            (explorer.query.clone(), explorer.traces.get(round).cloned())
        else {
            return self.inform("Press / and type what to find.");
        };
        let step = trace.steps.get(explorer.step);
        let from = if is_new || step.kind == StepKind::Counters {
            trace.steps.phase(step.kind.phase()).start
        } else {
            explorer.step + 1
        };
        let missing =
            format!("No key, record or output row holds {}.", crate::text::quoted(&query));
        let search = move |run_handle: &_| {
            trace.search(&query, from.min(trace.steps.last()), run_handle).ok().flatten()
        };
        let show = move |app: &mut Self, found| match (found, &mut app.explorer) {
            (Some(step), Some(explorer)) => {
                explorer.focus = None;
                explorer.leave_tour();
                explorer.go(round, step);
            }
            _ => app.problem(missing),
        };
        self.spawn(search, show, |_| {});
    }

    pub(super) fn toggle_predicting(&mut self) {
        let Some(explorer) = &mut self.explorer else { return };
        explorer.predicting = !explorer.predicting;
        let message = if explorer.predicting {
            "Predict mode is on: each partition, shuffle and reduce step asks before it shows."
        } else {
            "Predict mode is off."
        };
        self.inform(message);
    }
}

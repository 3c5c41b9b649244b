//! Moving through a run: steps, phases and rounds. While something is followed, only its steps count.

use anyhow::{Result, bail};

use super::{Effect, Explorer};
use crate::explain;
use crate::trace::{Phase, Trace};
use crate::tui::keys::Destination;
use crate::tui::screen::Screen;

/// Stands for a round's last step, however many it has.
pub(super) const LAST_STEP: usize = usize::MAX;

#[derive(Clone, Copy)]
pub struct StepRef {
    pub round: usize,
    pub step: usize,
}

impl Explorer {
    pub fn go_to(&mut self, StepRef { round, step }: StepRef) {
        let Some(trace) = self.traces.get(round) else { return };
        let step = step.min(trace.steps.last());
        let kind_before = trace.steps.get(self.step.min(trace.steps.last())).kind;
        if round != self.round || trace.steps.get(step).kind != kind_before {
            self.pane = 0;
        }
        // What was followed belongs to one round's run.
        if round != self.round {
            self.focus = None;
        }
        if !self.screen.survives_step() {
            self.screen = Screen::Step;
        }
        self.round = round;
        self.step = step;
        self.selection = None;
    }

    pub fn step_forward(&mut self) -> Option<Effect> {
        if self.screen == Screen::Timeline {
            return self.next_event();
        }
        if let Some(next) = self.next_step() {
            return self.ask_or_go_to(next);
        }
        self.playing = false;
        if self.screen == Screen::Path {
            self.screen = Screen::Step;
        }
        let message = "That was the last step of what you follow. Press ← to go back, or Esc to stop following.";
        if self.focus.is_some() { Some(Effect::inform(message)) } else { None }
    }

    pub(super) fn step_backward(&mut self) -> Option<Effect> {
        self.go_to(self.earlier_step()?);
        None
    }

    pub(super) fn jump(&mut self, destination: Destination) -> Option<Effect> {
        let trace = self.trace()?;
        let target = match destination {
            Destination::FirstStep => self.in_this_round(self.followed_from(0).unwrap_or(0)),
            Destination::LastStep => {
                let focus = self.focus.as_ref();
                let followed = focus.and_then(|focus| focus.step_before(trace, LAST_STEP));
                self.in_this_round(followed.unwrap_or(trace.steps.last()))
            }
            Destination::Phase(phase) => {
                let steps = trace.steps.phase(phase);
                if steps.is_empty() {
                    return Some(Effect::inform(why_phase_is_empty(trace, phase)));
                }
                let followed = self.followed_from(steps.start).filter(|step| steps.contains(step));
                self.in_this_round(followed.unwrap_or(steps.start))
            }
            Destination::Round(by) => {
                let round = match self.round_beside(by) {
                    Ok(round) => round,
                    Err(error) => return Some(Effect::inform(error.to_string())),
                };
                StepRef { round, step: self.traces[round].resolve(&trace.anchor(self.step)) }
            }
        };
        self.leave_lesson();
        self.ask_or_go_to(target)
    }

    pub(super) fn round_beside(&self, by: isize) -> Result<usize> {
        match self.round.checked_add_signed(by) {
            Some(round) if round < self.traces.len() => Ok(round),
            _ => bail!("There is no {} round.", if by < 0 { "earlier" } else { "later" }),
        }
    }

    /// In predict mode, a step that has a question is shown only after the answer.
    fn ask_or_go_to(&mut self, target: StepRef) -> Option<Effect> {
        if self.predicting
            && let Some(question) = explain::question(&self.traces[target.round], target.step)
        {
            return Some(Effect::Quiz(question, target));
        }
        self.go_to(target);
        None
    }

    fn next_step(&self) -> Option<StepRef> {
        if self.focus.is_some() {
            Some(self.in_this_round(self.followed_from(self.step + 1)?))
        } else if self.step < self.trace()?.steps.last() {
            Some(self.in_this_round(self.step + 1))
        } else if self.round + 1 < self.traces.len() {
            Some(StepRef { round: self.round + 1, step: 0 })
        } else {
            None
        }
    }

    fn earlier_step(&self) -> Option<StepRef> {
        if let Some(focus) = &self.focus {
            let followed = focus.step_before(self.trace()?, self.step);
            Some(self.in_this_round(followed.unwrap_or(self.step)))
        } else if self.step > 0 {
            Some(self.in_this_round(self.step - 1))
        } else {
            Some(StepRef { round: self.round.checked_sub(1)?, step: LAST_STEP })
        }
    }

    /// The first step of what is followed, from `step` on.
    fn followed_from(&self, step: usize) -> Option<usize> {
        self.focus.as_ref()?.step_from(self.trace()?, step)
    }

    pub(super) fn in_this_round(&self, step: usize) -> StepRef {
        StepRef { round: self.round, step }
    }
}

fn why_phase_is_empty(trace: &Trace, phase: Phase) -> String {
    let reason = if trace.failure().is_some() {
        "the job stops before it"
    } else if trace.info().map_only {
        "the job has no reducer"
    } else {
        "nothing reaches it"
    };
    format!("{phase:?} has no steps: {reason}.")
}

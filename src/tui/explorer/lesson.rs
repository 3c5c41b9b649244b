//! A lesson leading the explorer from stop to stop.

use super::{AfterRun, Effect, Explorer};
use crate::explain;
use crate::lesson::{Lesson, Stop, View};
use crate::scenario::Scenario;
use crate::trace::{StepKind, Subject};
use crate::tui::notice::Notice;
use crate::tui::opening::Position;
use crate::tui::screen::Screen;

const NO_LESSON: &str = "No lesson is open. Esc leads to the picker, which lists them.";

pub struct OpenLesson {
    pub content: Lesson,
    pub stop: usize,
    /// False while the user explores on their own.
    pub is_leading: bool,
    start: Scenario,
    /// Once the user has edited these, their version stays, whatever later stops would change.
    pub(super) has_own_input: bool,
    pub(super) has_own_job: bool,
}

impl OpenLesson {
    pub fn current_stop(&self) -> &Stop {
        &self.content.stops[self.stop]
    }
}

impl Explorer {
    pub fn is_in_lesson(&self) -> bool {
        self.leading_lesson().is_some()
    }

    pub(super) fn leading_lesson(&self) -> Option<&OpenLesson> {
        self.lesson.as_ref().filter(|lesson| lesson.is_leading)
    }

    pub fn leave_lesson(&mut self) {
        if let Some(lesson) = &mut self.lesson {
            lesson.is_leading = false;
        }
    }

    pub(super) fn start_lesson(&mut self, content: Lesson) -> Effect {
        self.lesson = Some(OpenLesson {
            content,
            stop: 0,
            is_leading: true,
            start: self.scenario.clone(),
            has_own_input: false,
            has_own_job: false,
        });
        self.visit_stop(0, AfterRun::ShowStop { may_ask: false })
    }

    pub(super) fn toggle_lesson(&mut self) -> Effect {
        let Some(lesson) = &self.lesson else { return Effect::inform(NO_LESSON) };
        if lesson.is_leading {
            self.leave_lesson();
            Effect::inform("Explore as you like. Press t to come back to the lesson.")
        } else {
            self.visit_stop(lesson.stop, AfterRun::ShowStop { may_ask: false })
        }
    }

    /// A stop's question is put only to those who arrive from the stop before.
    pub(super) fn next_stop(&mut self) -> Option<Effect> {
        let lesson = self.lesson.as_ref()?;
        if lesson.stop + 1 == lesson.content.stops.len() {
            return Some(Effect::inform(
                "That is the end of the lesson. Press t to explore this job, or Esc for the picker.",
            ));
        }
        Some(self.visit_stop(lesson.stop + 1, AfterRun::ShowStop { may_ask: true }))
    }

    pub(super) fn earlier_stop(&mut self) -> Option<Effect> {
        let stop = self.lesson.as_ref()?.stop.checked_sub(1)?;
        Some(self.visit_stop(stop, AfterRun::ShowStop { may_ask: false }))
    }

    fn visit_stop(&mut self, stop: usize, after: AfterRun) -> Effect {
        let own = self.scenario_on_whole_input();
        let Some(lesson) = &mut self.lesson else { return Effect::inform(NO_LESSON) };
        let mut scenario = match lesson.content.scenario_at(&lesson.start, stop) {
            Ok(scenario) => scenario,
            Err(error) => return Effect::Notify(Notice::problem(error)),
        };
        if lesson.has_own_input {
            scenario.input = own.input;
        }
        if lesson.has_own_job {
            scenario.jobs = own.jobs;
        }
        lesson.stop = stop;
        lesson.is_leading = true;
        let position = match lesson.content.anchor_at(stop) {
            Some(anchor) => Position::Anchor(anchor.clone()),
            None => self.position_after_run.clone(),
        };
        self.focus = None;
        self.screen = Screen::Step;
        self.stashed_input = None;
        self.rerun_with(scenario, position, after)
    }

    pub(super) fn show_stop(&mut self, may_ask: bool) -> Vec<Effect> {
        let mut effects = Vec::new();
        let Some(lesson) = &self.lesson else { return effects };
        let stop = lesson.current_stop().clone();
        self.shows_diagnosis = stop.view == Some(View::Why);
        match stop.view {
            Some(View::Overview) => self.screen = Screen::Overview,
            Some(View::Lab | View::Why) if self.has_partitions() => self.screen = Screen::Lab,
            Some(View::Path) => {
                if let Some(subject) = self.subject_of_step() {
                    self.follow(subject);
                }
            }
            Some(View::Check) => effects.push(Effect::Check),
            _ => {}
        }
        if stop.question
            && may_ask
            && let Some(question) =
                self.trace().and_then(|trace| explain::question(trace, self.step))
        {
            effects.push(Effect::Quiz(question, self.in_this_round(self.step)));
        }
        effects
    }

    /// The record or the key that the current step is about.
    fn subject_of_step(&self) -> Option<Subject> {
        let trace = self.trace()?;
        let step = trace.steps.get(self.step);
        if step.kind == StepKind::Record {
            Some(Subject::InputRecord(step.record()))
        } else {
            Some(Subject::Key(trace.group(step)?.key().into()))
        }
    }
}

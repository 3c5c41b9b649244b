//! A lesson leading the explorer from stop to stop.

use std::collections::BTreeMap;

use super::{AfterRun, Effect, Explorer, Moment};
use crate::cluster::{Event, EventKind};
use crate::explain::{self, Question};
use crate::input::Input;
use crate::jobs::JobSpec;
use crate::lesson::figures::{self, Figures};
use crate::lesson::{Lesson, Stop, View};
use crate::scenario::Scenario;
use crate::trace::{StepKind, Subject};
use crate::tui::notice::Notice;
use crate::tui::opening::Position;
use crate::tui::screen::Screen;

const NO_LESSON: &str = "No lesson is open. Press g to choose one.";

pub struct OpenLesson {
    pub content: Lesson,
    pub stop: usize,
    /// False while the user explores on their own.
    pub is_leading: bool,
    start: Scenario,
    /// Whether the user has edited these since the last move to a stop.
    pub(super) has_own_input: bool,
    pub(super) has_own_job: bool,
    /// The user's versions, which stay whatever later stops would change. Each is kept under the
    /// stop that switched to the dataset or the job that it replaces.
    own_inputs: BTreeMap<Option<usize>, Input>,
    own_jobs: BTreeMap<Option<usize>, Vec<JobSpec>>,
}

impl OpenLesson {
    pub fn current_stop(&self) -> &Stop {
        &self.content.stops[self.stop]
    }

    fn keep_edits(&mut self, edited: Scenario) {
        if std::mem::take(&mut self.has_own_input) {
            self.own_inputs.insert(self.content.dataset_switch_before(self.stop), edited.input);
        }
        if std::mem::take(&mut self.has_own_job) {
            self.own_jobs.insert(self.content.job_switch_before(self.stop), edited.jobs);
        }
    }

    fn scenario_at(&self, stop: usize) -> anyhow::Result<Scenario> {
        let mut scenario = self.content.scenario_at(&self.start, stop)?;
        if let Some(input) = self.own_inputs.get(&self.content.dataset_switch_before(stop)) {
            scenario.input = input.clone();
        }
        if let Some(jobs) = self.own_jobs.get(&self.content.job_switch_before(stop)) {
            scenario.jobs = jobs.clone();
        }
        Ok(scenario)
    }
}

impl Explorer {
    pub fn is_in_lesson(&self) -> bool {
        self.leading_lesson().is_some()
    }

    pub(super) fn leading_lesson(&self) -> Option<&OpenLesson> {
        self.lesson.as_ref().filter(|lesson| lesson.is_leading)
    }

    pub fn is_at_first_stop(&self) -> bool {
        self.leading_lesson().is_some_and(|lesson| lesson.stop == 0)
    }

    /// The cause of the finding that the current stop is about.
    pub fn finding_to_show(&self) -> Option<&str> {
        self.leading_lesson()?.current_stop().finding.as_deref()
    }

    /// A lesson's text, with the figures of the run that is on the screen.
    pub(super) fn with_figures(&self, text: &str) -> String {
        figures::fill(text, self.figures())
    }

    fn figures(&self) -> Option<Figures<'_>> {
        let lesson = self.lesson.as_ref()?;
        Some(Figures {
            trace: self.trace()?,
            step: self.step,
            rounds: self.traces.len(),
            options: &self.scenario.options,
            moment: lesson.content.moment_at(lesson.stop),
        })
    }

    /// The stop's event in the timeline. The user's own changes may have taken it away.
    fn event_of_stop(&self) -> Option<usize> {
        let figures = self.figures()?;
        figures.moment.event_in(&figures.timeline().ok()?).ok()
    }

    /// The last event that can stand above the stop's question without giving its answer away.
    fn event_before_question(&self, stop: &Stop, event: usize) -> Option<usize> {
        if stop.own_question.is_none() {
            return Some(event.saturating_sub(1));
        }
        let timeline = self.figures()?.timeline().ok()?;
        let events = &timeline.events;
        let mut hidden = events.partition_point(|it| it.time < events[event].time);
        // A question about the end comes before the first death or backup, which decides it.
        if event + 1 == events.len() {
            let decides =
                |it: &Event| matches!(it.kind, EventKind::Died | EventKind::BackupStarted { .. });
            hidden = events.iter().position(decides).unwrap_or(hidden);
        }
        Some(hidden.saturating_sub(1))
    }

    pub fn leave_lesson(&mut self) {
        if self.screen == Screen::Text {
            self.screen = Screen::Step;
        }
        if let Some(lesson) = &mut self.lesson {
            lesson.is_leading = false;
        }
    }

    pub(super) fn start_lesson(&mut self, content: Lesson) -> Option<Effect> {
        self.lesson = Some(OpenLesson {
            content,
            stop: 0,
            is_leading: true,
            start: self.scenario.clone(),
            has_own_input: false,
            has_own_job: false,
            own_inputs: BTreeMap::new(),
            own_jobs: BTreeMap::new(),
        });
        self.visit_stop(0, true)
    }

    pub(super) fn toggle_lesson(&mut self) -> Option<Effect> {
        let Some(lesson) = &self.lesson else { return Some(Effect::inform(NO_LESSON)) };
        if lesson.is_leading {
            self.leave_lesson();
            Some(Effect::inform("Explore as you like. Press t to come back to the lesson."))
        } else {
            self.visit_stop(lesson.stop, false)
        }
    }

    /// A stop's question is put only to those who arrive from the stop before.
    pub(super) fn next_stop(&mut self) -> Option<Effect> {
        let lesson = self.lesson.as_ref()?;
        if lesson.stop + 1 == lesson.content.stops.len() {
            return Some(Effect::inform(
                "That is the end of the lesson. Press t to explore this job, or g to choose another lesson.",
            ));
        }
        self.visit_stop(lesson.stop + 1, true)
    }

    pub(super) fn earlier_stop(&mut self) -> Option<Effect> {
        let stop = self.lesson.as_ref()?.stop.checked_sub(1)?;
        self.visit_stop(stop, false)
    }

    fn visit_stop(&mut self, stop: usize, may_ask: bool) -> Option<Effect> {
        let own = self.scenario_on_whole_input();
        let Some(lesson) = &mut self.lesson else { return Some(Effect::inform(NO_LESSON)) };
        lesson.keep_edits(own);
        let scenario = match lesson.scenario_at(stop) {
            Ok(scenario) => scenario,
            Err(error) => return Some(Effect::Notify(Notice::problem(error))),
        };
        lesson.stop = stop;
        lesson.is_leading = true;
        let position = match lesson.content.anchor_at(stop) {
            Some(anchor) => Position::Anchor(anchor.clone()),
            None => self.position_after_run.clone(),
        };
        self.focus = None;
        self.screen = Screen::Step;
        self.stashed_input = None;
        if self.traces.is_empty() || self.awaits_run || !scenario.runs_like(&self.scenario) {
            return Some(self.rerun_with(scenario, position, AfterRun::ShowStop { may_ask }));
        }
        self.scenario = scenario;
        self.position_after_run = position;
        self.go_to(self.step_after_run());
        self.show_stop(may_ask)
    }

    /// Asks the stop's question if it may, and otherwise shows the stop.
    pub fn show_stop(&mut self, may_ask: bool) -> Option<Effect> {
        let lesson = self.lesson.as_ref()?;
        // A mapper's sort has nothing to ask without a combiner, but the key that follows it has.
        if lesson.current_stop().question
            && let Some(trace) = self.trace()
            && trace.steps.get(self.step).kind == StepKind::Sort
            && !trace.is_combined()
        {
            self.step += 1;
        }
        let stop = lesson.current_stop();
        if may_ask && let Some(question) = self.question_of(stop) {
            if stop.view == Some(View::Timeline)
                && let Some(event) = self.event_of_stop()
                && let Some(shown) = self.event_before_question(stop, event)
            {
                // The question does not wait for a large timeline, and is then asked alone.
                self.show_timeline_at(Moment::Event(shown));
                if self.screen == Screen::Timeline {
                    self.select_worker_in_question(event);
                }
            }
            return Some(Effect::Quiz(question, self.in_this_round(self.step)));
        }
        let effect = self.show_view_of_stop();
        if self.is_at_check_stop() { Some(Effect::Check) } else { effect }
    }

    pub fn is_at_check_stop(&self) -> bool {
        self.leading_lesson().is_some_and(|lesson| lesson.current_stop().view == Some(View::Check))
    }

    pub(super) fn show_view_of_stop(&mut self) -> Option<Effect> {
        let view = self.lesson.as_ref().and_then(|lesson| lesson.current_stop().view);
        self.shows_diagnosis = view == Some(View::Why);
        match view {
            Some(View::Overview) => self.screen = Screen::Overview,
            Some(View::Rounds) => self.screen = Screen::Rounds,
            Some(View::Timeline) => {
                let moment = self.event_of_stop().map_or(Moment::End, Moment::Event);
                return self.show_timeline_at(moment);
            }
            Some(View::Text) => self.screen = Screen::Text,
            Some(View::Code) => self.screen = Screen::Listing,
            Some(View::Lab | View::Why) if self.has_partitions() => self.screen = Screen::Lab,
            Some(View::Path) => {
                if let Some(subject) = self.subject_of_step() {
                    self.follow(subject);
                }
            }
            _ => {}
        }
        None
    }

    fn question_of(&self, stop: &Stop) -> Option<Question> {
        if let Some(own) = &stop.own_question {
            Some(own.filled(|text| self.with_figures(text)))
        } else if stop.question && stop.view == Some(View::Timeline) {
            explain::timeline_question(&self.figures()?.timeline().ok()?, self.event_of_stop()?)
        } else if stop.question {
            explain::question(self.trace()?, self.step)
        } else {
            None
        }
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

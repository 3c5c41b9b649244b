//! A lesson leading the explorer from stop to stop.

use super::{Explorer, Screen};
use crate::lesson::{Lesson, Stop, View};
use crate::scenario::Scenario;
use crate::trace::Subject;
use crate::tui::{App, Position};

pub struct Tour {
    pub lesson: Lesson,
    pub stop: usize,
    /// False while the user explores on their own.
    pub leading: bool,
    start: Scenario,
    /// Once the user has edited these, their version stays, whatever later stops would change.
    pub(super) own_input: bool,
    pub(super) own_job: bool,
}

impl Tour {
    pub fn new(lesson: Lesson, start: Scenario) -> Self {
        Self { lesson, stop: 0, leading: true, start, own_input: false, own_job: false }
    }

    pub fn current(&self) -> &Stop {
        &self.lesson.stops[self.stop]
    }
}

impl Explorer {
    pub fn leave_tour(&mut self) {
        self.tour.iter_mut().for_each(|tour| tour.leading = false);
    }
}

impl App {
    pub(super) fn toggle_tour(&mut self) {
        match self.explorer.as_mut().and_then(|explorer| explorer.tour.as_mut()) {
            Some(tour) if tour.leading => {
                tour.leading = false;
                self.inform("Explore as you like. Press t to come back to the lesson.");
            }
            Some(&mut Tour { stop, .. }) => self.visit_stop(stop, false),
            None => self.inform("No lesson is open. Esc leads to the picker, which lists them."),
        }
    }

    pub(super) fn step_tour(&mut self, forward: bool) {
        let Some(tour) = self.explorer.as_ref().and_then(|explorer| explorer.tour.as_ref()) else {
            return;
        };
        match tour.stop.checked_add_signed(if forward { 1 } else { -1 }) {
            Some(stop) if stop < tour.lesson.stops.len() => self.visit_stop(stop, forward),
            Some(_) => {
                self.inform("That is the end of the lesson. Press t to explore this job, or Esc for the picker.")
            }
            None => {}
        }
    }

    /// A stop's question is put only to those who arrive from the stop before.
    pub(in crate::tui) fn visit_stop(&mut self, number: usize, ask: bool) {
        let Some(explorer) = &mut self.explorer else { return };
        let own = explorer.whole();
        let Some(tour) = &mut explorer.tour else { return };
        let mut scenario = match tour.lesson.scenario_at(&tour.start, number) {
            Ok(scenario) => scenario,
            Err(error) => return self.problem(error),
        };
        if tour.own_input {
            scenario.input = own.input;
        }
        if tour.own_job {
            scenario.jobs = own.jobs;
        }
        tour.stop = number;
        tour.leading = true;
        let stop = tour.current().clone();
        let anchor = tour.lesson.anchor_at(number).cloned();
        let position = anchor.map_or(explorer.place.clone(), Position::Anchor);
        explorer.focus = None;
        explorer.screen = Screen::Step;
        explorer.whole_input = None;
        self.adopt(scenario, position, move |app| app.show_stop(&stop, ask));
    }

    fn show_stop(&mut self, stop: &Stop, ask: bool) {
        let Some(explorer) = &mut self.explorer else { return };
        let (Some(trace), round, step) =
            (explorer.traces.get(explorer.round).cloned(), explorer.round, explorer.step)
        else {
            return;
        };
        explorer.why = stop.view == Some(View::Why);
        match stop.view {
            Some(View::Overview) => explorer.screen = Screen::Overview,
            Some(View::Lab | View::Why) if !trace.run.reducers.is_empty() => {
                explorer.screen = Screen::Lab
            }
            Some(View::Path) => {
                let at = trace.steps.get(step);
                let record = (at.kind == crate::trace::StepKind::Record)
                    .then_some(Subject::Record { mapper: at.task, index: at.index });
                record
                    .or(trace.group(at).map(|group| Subject::Key(group.key().into())))
                    .into_iter()
                    .for_each(|subject| explorer.follow(subject));
            }
            Some(View::Check) => self.check(),
            _ => {}
        }
        if let Some(question) = trace.question(step).filter(|_| stop.question && ask) {
            self.quiz(question, round, step);
        }
    }
}

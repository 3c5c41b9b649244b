//! The simulated cluster: moving through its events, and changing its workers and faults.
//! Nothing here reruns the job.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::simulation::{Moment, Simulate, Simulated, Simulation};
use super::task::Task;
use super::{Effect, Explorer, StepRef};
use crate::cluster::{EventKind, Kill, Setup, Slow, Time, Timeline, WorkerId};
use crate::explain;
use crate::trace::{Anchor, Phase};
use crate::tui::keys::{ClusterChange, Destination, ExplorerAction, Movement};
use crate::tui::notice::Notice;
use crate::tui::screen::Screen;

/// The factors that `z` goes through, before the worker is back at full speed.
const SLOWDOWNS: [f64; 2] = [3.0, 10.0];

#[derive(Default)]
pub struct TimelineState {
    pub(super) simulation: Option<Arc<Simulation>>,
    event: usize,
    /// Until the user selects a worker, it is that of the current event.
    worker: Option<usize>,
    /// The worker that a question is about, which is selected until the answer is shown.
    worker_in_question: Option<usize>,
    /// Which of the selected worker's attempts is selected, if not its latest.
    attempt: Option<usize>,
    /// The simulation before the last change.
    pub(super) earlier: Option<Arc<Simulation>>,
    /// Whether the steps on the screen were opened from an attempt, so that Esc leads back.
    pub(super) has_opened_task: bool,
}

impl Explorer {
    pub fn simulation(&self) -> Option<&Simulation> {
        self.cluster.simulation.as_deref()
    }

    pub fn timeline(&self) -> Option<&Timeline> {
        Some(&self.simulation()?.timeline)
    }

    /// The timeline as it was before the last change.
    pub fn earlier_timeline(&self) -> Option<&Timeline> {
        Some(&self.cluster.earlier.as_ref()?.timeline)
    }

    /// The last event that has happened.
    pub fn event(&self) -> usize {
        self.cluster.event
    }

    pub fn moment(&self) -> Moment {
        self.simulation().map_or(Moment::Event(0), |simulation| simulation.moment(self.event()))
    }

    pub fn selected_worker(&self) -> usize {
        let Some(timeline) = self.timeline() else { return 0 };
        let of_event = timeline.events[..=self.event()].iter().rev().find_map(|event| event.worker);
        let chosen = self.cluster.worker_in_question.or(self.cluster.worker);
        let worker = chosen.or(of_event.map(|worker| worker.0)).unwrap_or(0);
        worker.min(timeline.workers.len() - 1)
    }

    /// An index into the timeline's attempts. None until the selected worker has started one.
    pub fn selected_attempt(&self) -> Option<usize> {
        let started = self.simulation()?.started_on(self.selected_worker(), self.event());
        self.cluster.attempt.and_then(|n| started.get(n)).or(started.last()).copied()
    }

    /// Opens the current round's timeline. A small one is there at once, and a large one when the
    /// effect has been carried out.
    pub fn show_timeline_at(&mut self, moment: Moment) -> Option<Effect> {
        self.cluster.earlier = None;
        let setup = self.scenario.options.cluster_setup();
        let trace = self.traces.get(self.round)?;
        match self.simulation() {
            Some(simulation) if simulation.is_of(trace, &setup) => {
                self.go_to_event(simulation.event_at(moment));
                None
            }
            _ => self.simulate(setup, moment, None),
        }
    }

    pub fn go_to_event(&mut self, event: usize) {
        let Some(simulation) = self.simulation() else { return };
        self.cluster.event = event.min(simulation.last_event());
        self.cluster.worker_in_question = None;
        self.cluster.attempt = None;
        self.cluster.has_opened_task = false;
        self.show_screen(Screen::Timeline);
    }

    /// Comes back to the same moment, unless the run or the round is another by now.
    pub(super) fn open_timeline(&mut self) -> Option<Effect> {
        if self.screen == Screen::Rounds {
            self.open_selected_round();
        }
        let setup = self.scenario.options.cluster_setup();
        let trace = self.traces.get(self.round)?;
        if !self.simulation().is_some_and(|simulation| simulation.is_of(trace, &setup)) {
            return self.show_timeline_at(Moment::Event(0));
        }
        self.cluster.has_opened_task = false;
        self.show_screen(Screen::Timeline);
        None
    }

    /// Shows the timeline of a new run, beside that of the run before if that was on the screen.
    pub(super) fn show_timeline_after_run(&mut self, moment: Moment) -> Option<Effect> {
        let earlier = self.cluster.simulation.clone();
        let was_at_end = earlier.as_ref().is_some_and(|old| old.last_event() == self.event());
        let moment = if was_at_end { Moment::End } else { moment };
        self.simulate(self.scenario.options.cluster_setup(), moment, earlier)
    }

    /// Whether `action` means something of its own on the timeline.
    pub(super) fn is_for_timeline(&self, action: ExplorerAction) -> bool {
        use ExplorerAction::*;
        self.screen == Screen::Timeline
            && matches!(action, Backward | Jump(_) | Select(_) | Enter | ChangeCluster(_))
    }

    pub(super) fn update_timeline(&mut self, action: ExplorerAction) -> Option<Effect> {
        match action {
            ExplorerAction::Backward => self.go_to_event(self.event().saturating_sub(1)),
            ExplorerAction::Jump(destination) => return self.jump_in_timeline(destination),
            ExplorerAction::Select(movement) => self.select_in_timeline(movement),
            ExplorerAction::Enter => return Some(self.open_selected_attempt()),
            ExplorerAction::ChangeCluster(change) => return self.change_cluster(change),
            _ => {}
        }
        None
    }

    pub(super) fn next_event(&mut self) -> Option<Effect> {
        if self.event() == self.simulation()?.last_event() {
            self.playing = false;
        }
        self.ask_or_go_to_event(self.event() + 1)
    }

    /// In predict mode, an event that has a question is shown only after the answer.
    fn ask_or_go_to_event(&mut self, event: usize) -> Option<Effect> {
        if self.predicting
            && let Some(question) = explain::timeline_question(self.timeline()?, event)
        {
            // In a lesson, the answer would lead to the lesson's stop instead.
            self.leave_lesson();
            self.go_to_event(event - 1);
            self.select_worker_in_question(event);
            return Some(Effect::Quiz(question, self.in_this_round(self.step)));
        }
        self.go_to_event(event);
        None
    }

    /// Selects the worker whose trouble leads to a coming event. The worker that takes a task over
    /// may be the answer, so it is never that one.
    pub(super) fn select_worker_in_question(&mut self, event: usize) {
        let Some(simulation) = self.simulation() else { return };
        // The job's end is no worker's event, so the next event stands in for it.
        let event = if event == simulation.last_event() { self.event() + 1 } else { event };
        let Some(coming) = simulation.timeline.events.get(event) else { return };
        let attempts = &simulation.timeline.attempts;
        let worker = match (coming.kind, coming.attempt) {
            (EventKind::Died, _) => coming.worker,
            (_, Some(attempt)) => {
                let so_far = simulation.started_for(attempts[attempt].task, self.event());
                so_far.first().map(|&first| attempts[first].worker)
            }
            _ => None,
        };
        self.cluster.worker_in_question = worker.map(|worker| worker.0);
    }

    fn jump_in_timeline(&mut self, destination: Destination) -> Option<Effect> {
        self.leave_lesson();
        match destination {
            Destination::FirstStep => self.go_to_event(0),
            Destination::LastStep => self.go_to_event(usize::MAX),
            Destination::Phase(_) => {
                // A question that this leads to is about a step, and not about the next event.
                self.show_screen(Screen::Step);
                return self.jump(destination);
            }
            Destination::Round(by) => {
                let round = match self.round_beside(by) {
                    Ok(round) => round,
                    Err(error) => return Some(Effect::inform(error.to_string())),
                };
                let is_at_end = self.event() == self.simulation()?.last_event();
                self.go_to(StepRef { round, step: 0 });
                return self.show_timeline_at(if is_at_end { Moment::End } else { self.moment() });
            }
        }
        None
    }

    fn select_in_timeline(&mut self, movement: Movement) {
        let Some(simulation) = self.simulation() else { return };
        let worker = self.selected_worker();
        let workers = simulation.timeline.workers.len();
        let rows = match movement {
            Movement::Rows(by) => by,
            Movement::Leap(by) => by * (workers / 10).max(5) as isize,
            Movement::Switch(by) => {
                let started = simulation.started_on(worker, self.event()).len();
                if started > 0 {
                    let from = self.cluster.attempt.unwrap_or(started - 1);
                    self.cluster.attempt =
                        Some((from + started).saturating_add_signed(by) % started);
                }
                return;
            }
        };
        self.cluster.worker = Some(worker.saturating_add_signed(rows).min(workers - 1));
        self.cluster.worker_in_question = None;
        self.cluster.attempt = None;
    }

    fn open_selected_attempt(&mut self) -> Effect {
        let (Some(attempt), Some(timeline), Some(trace)) =
            (self.selected_attempt(), self.timeline(), self.trace())
        else {
            let worker = self.selected_worker();
            return Effect::inform(format!(
                "w{worker} has not started a task, so there is none to open."
            ));
        };
        let name = timeline.attempts[attempt].task;
        let phase = if name.is_map() { Phase::Map } else { Phase::Reduce };
        let anchor = Anchor { phase, task: Some(name.number()), ..Anchor::default() };
        let step = trace.resolve(&anchor);
        let found = trace.anchor(step);
        if found.phase != anchor.phase || found.task != anchor.task {
            return Effect::inform(format!("{name} was given nothing to do, so it has no steps."));
        }
        self.leave_lesson();
        self.focus = None;
        self.go_to(self.in_this_round(step));
        self.cluster.has_opened_task = true;
        Effect::inform(format!(
            "These are the real steps of {name}. Esc goes back to the timeline."
        ))
    }

    fn change_cluster(&mut self, change: ClusterChange) -> Option<Effect> {
        let simulation = self.simulation()?;
        let worker = WorkerId(self.selected_worker());
        let now = simulation.time_of(self.event());
        let mut setup = simulation.setup.clone();
        let mut moment = self.moment();
        if self.event() == simulation.last_event() {
            moment = Moment::End;
        }
        match change {
            ClusterChange::Kill => {
                let is_dead = simulation.is_dead(worker.0, self.event());
                if !is_dead && now >= simulation.timeline.end {
                    return Some(Effect::inform(
                        "The job is over by now. Go back with ←, and then kill a worker.",
                    ));
                }
                setup.kills.retain(|kill| kill.worker != worker);
                if !is_dead {
                    setup
                        .kills
                        .push(Kill { worker, at: simulation.time_to_kill(worker.0, self.event()) });
                    moment = Moment::Death(worker);
                }
            }
            ClusterChange::Slow => slow_down(&mut setup, worker),
            ClusterChange::Backups => setup.backups = !setup.backups,
            ClusterChange::Workers(by) => {
                if let Err(error) = change_workers(&mut setup, by) {
                    return Some(Effect::inform(error.to_string()));
                }
            }
            ClusterChange::Reset => setup = self.first_options.cluster_setup(),
        }
        // The same key has to find the same worker, to undo this.
        if matches!(change, ClusterChange::Kill | ClusterChange::Slow) {
            self.cluster.worker = Some(worker.0);
        }
        self.simulate(setup, moment, self.cluster.simulation.clone())
    }

    fn simulate(
        &mut self,
        setup: Setup,
        moment: Moment,
        earlier: Option<Arc<Simulation>>,
    ) -> Option<Effect> {
        let trace = Arc::clone(self.traces.get(self.round)?);
        if trace.failure().is_some() {
            return Some(Effect::inform(
                "This job fails before all its tasks have run, so there is no timeline of them.",
            ));
        }
        let simulate = Simulate { trace, setup, moment, earlier };
        if simulate.is_small() {
            self.finish_simulation(simulate.run())
        } else {
            Some(Effect::start(Task::Simulate(simulate)))
        }
    }

    pub(super) fn finish_simulation(&mut self, simulated: Simulated) -> Option<Effect> {
        let simulation = match simulated.simulation {
            Ok(simulation) => simulation,
            Err(error) => return Some(Effect::Notify(Notice::problem(error))),
        };
        if simulation.setup != self.scenario.options.cluster_setup() {
            self.scenario.options.set_cluster_setup(&simulation.setup);
        }
        let event = simulation.event_at(simulated.moment);
        self.cluster.simulation = Some(Arc::new(simulation));
        self.cluster.earlier = simulated.earlier;
        if matches!(simulated.moment, Moment::Death(_)) {
            return self.ask_or_go_to_event(event);
        }
        self.go_to_event(event);
        None
    }

    pub fn now(&self) -> Time {
        self.simulation().map_or(0, |simulation| simulation.time_of(self.event()))
    }
}

fn slow_down(setup: &mut Setup, worker: WorkerId) {
    let now = setup.slow.iter().rfind(|slow| slow.worker == worker).map_or(1.0, |slow| slow.factor);
    setup.slow.retain(|slow| slow.worker != worker);
    if let Some(factor) = SLOWDOWNS.into_iter().find(|&factor| factor > now) {
        setup.slow.push(Slow { worker, factor });
    }
}

/// A worker that is removed takes its faults with it.
fn change_workers(setup: &mut Setup, by: isize) -> Result<()> {
    let Some(workers @ 1..) = setup.workers.checked_add_signed(by) else {
        bail!("The cluster needs at least one worker.")
    };
    setup.workers = workers;
    setup.kills.retain(|kill| kill.worker.0 < workers);
    setup.slow.retain(|slow| slow.worker.0 < workers);
    Ok(())
}

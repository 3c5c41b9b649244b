//! One round's timeline, indexed so that a screen can ask what was known at any event.

use std::sync::{Arc, Weak};

use anyhow::Result;

use crate::cluster::{
    self, EventKind, Outcome, Setup, TaskName, Time, Timeline, WorkerId, Workload,
};
use crate::explain;
use crate::trace::{Anchor, Trace};

/// Up to this many tasks and workers, a simulation is quicker than handing it to another thread.
const SMALL: usize = 300;

/// A place in a timeline.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Moment {
    /// `event` counts from 1 among the events at that time. Without it, all of them have happened.
    Time {
        time: Time,
        event: Option<usize>,
    },
    /// An index into the timeline's events.
    Event(usize),
    Death(WorkerId),
    End,
}

impl Moment {
    pub fn of(anchor: &Anchor) -> Option<Self> {
        Some(Self::Time { time: anchor.time?, event: anchor.event })
    }
}

/// A simulation that is still to be made.
pub struct Simulate {
    pub(super) trace: Arc<Trace>,
    pub(super) setup: Setup,
    pub(super) moment: Moment,
    /// What to compare it with.
    pub(super) earlier: Option<Arc<Simulation>>,
}

pub struct Simulated {
    pub(super) simulation: Result<Simulation>,
    pub(super) moment: Moment,
    pub(super) earlier: Option<Arc<Simulation>>,
}

impl Simulate {
    pub(super) fn is_small(&self) -> bool {
        self.trace.mapper_count() + self.trace.reducer_count() + self.setup.workers <= SMALL
    }

    pub(super) fn run(self) -> Simulated {
        let simulation = Simulation::new(&self.trace, self.setup);
        Simulated { simulation, moment: self.moment, earlier: self.earlier }
    }
}

pub struct Simulation {
    /// Weak, so that a large run can be freed.
    trace: Weak<Trace>,
    pub setup: Setup,
    pub workload: Workload,
    pub timeline: Timeline,
    attempts: Vec<AttemptEvents>,
    workers: Vec<WorkerEvents>,
    /// The attempts of each task, maps first, in the order that they started.
    tasks: Vec<Vec<usize>>,
    /// How many attempts are running after each event.
    busy: Vec<Busy>,
}

/// The events at which things happen to an attempt.
#[derive(Clone, Default)]
struct AttemptEvents {
    started: usize,
    reducing: Option<usize>,
    ended: Option<usize>,
    lost: Option<usize>,
    /// Whether no reducer needed its output when its worker's death was noticed.
    was_not_needed: bool,
}

#[derive(Clone, Default)]
struct WorkerEvents {
    /// In the order that they started.
    attempts: Vec<usize>,
    died: Option<usize>,
    noticed: Option<usize>,
}

#[derive(Clone, Copy, Default)]
pub struct Busy {
    pub maps: u64,
    pub reduces: u64,
}

impl Busy {
    fn with(&mut self, task: TaskName) -> &mut u64 {
        match task {
            TaskName::Map(_) => &mut self.maps,
            TaskName::Reduce(_) => &mut self.reduces,
        }
    }
}

impl Simulation {
    fn new(trace: &Arc<Trace>, setup: Setup) -> Result<Self> {
        let workload = explain::timeline::workload(trace);
        let timeline = cluster::simulate(&workload, &setup)?;
        let mut simulation = Self {
            trace: Arc::downgrade(trace),
            attempts: vec![AttemptEvents::default(); timeline.attempts.len()],
            workers: vec![WorkerEvents::default(); timeline.workers.len()],
            tasks: vec![Vec::new(); workload.maps.len() + workload.reduces.len()],
            busy: Vec::new(),
            setup,
            workload,
            timeline,
        };
        for event in 0..simulation.timeline.events.len() {
            simulation.index(event);
        }
        Ok(simulation)
    }

    fn index(&mut self, number: usize) {
        let event = self.timeline.events[number];
        match (event.kind, event.worker) {
            (EventKind::Died, Some(worker)) => self.workers[worker.0].died = Some(number),
            (EventKind::Noticed, Some(worker)) => self.workers[worker.0].noticed = Some(number),
            _ => {}
        }
        let mut busy = self.busy.last().copied().unwrap_or_default();
        if let Some(id) = event.attempt {
            let attempt = self.timeline.attempts[id];
            match event.kind {
                EventKind::Started | EventKind::BackupStarted { .. } => {
                    let task = self.task_number(attempt.task);
                    self.tasks[task].push(id);
                    self.workers[attempt.worker.0].attempts.push(id);
                    self.attempts[id].started = number;
                    *busy.with(attempt.task) += 1;
                }
                EventKind::Finished | EventKind::Outrun { .. } | EventKind::Died => {
                    self.attempts[id].ended = Some(number);
                    *busy.with(attempt.task) -= 1;
                }
                EventKind::Fetched => self.attempts[id].reducing = Some(number),
                EventKind::OutputLost => self.attempts[id].lost = Some(number),
                EventKind::OutputNotNeeded => self.attempts[id].was_not_needed = true,
                _ => {}
            }
        }
        self.busy.push(busy);
    }

    pub(super) fn is_of(&self, trace: &Arc<Trace>, setup: &Setup) -> bool {
        self.trace.as_ptr() == Arc::as_ptr(trace) && self.setup == *setup
    }

    pub fn last_event(&self) -> usize {
        self.timeline.events.len().saturating_sub(1)
    }

    pub fn time_of(&self, event: usize) -> Time {
        self.timeline.events.get(event).map_or(0, |event| event.time)
    }

    fn events_before(&self, time: Time) -> usize {
        self.timeline.events.partition_point(|event| event.time < time)
    }

    fn last_event_until(&self, time: Time) -> usize {
        self.timeline.events.partition_point(|event| event.time <= time).saturating_sub(1)
    }

    /// An event in words that survive a change to the cluster.
    pub(super) fn moment(&self, event: usize) -> Moment {
        let time = self.time_of(event);
        Moment::Time { time, event: Some(event - self.events_before(time) + 1) }
    }

    pub fn event_at(&self, moment: Moment) -> usize {
        match moment {
            Moment::Time { time, event: None } => self.last_event_until(time),
            Moment::Time { time, event: Some(number) } => {
                let event = self.events_before(time).saturating_add(number.saturating_sub(1));
                event.min(self.last_event_until(time))
            }
            Moment::Event(event) => event.min(self.last_event()),
            Moment::Death(worker) => self.workers[worker.0].died.unwrap_or(self.last_event()),
            Moment::End => self.last_event(),
        }
    }

    /// The task's place among all tasks, maps first.
    pub fn task_number(&self, task: TaskName) -> usize {
        match task {
            TaskName::Map(n) => n,
            TaskName::Reduce(n) => self.workload.maps.len() + n,
        }
    }

    fn started_by<'a>(&self, attempts: &'a [usize], event: usize) -> &'a [usize] {
        &attempts[..attempts.partition_point(|&attempt| self.attempts[attempt].started <= event)]
    }

    pub fn started_on(&self, worker: usize, event: usize) -> &[usize] {
        self.started_by(&self.workers[worker].attempts, event)
    }

    pub fn started_for(&self, task: TaskName, event: usize) -> &[usize] {
        self.started_by(&self.tasks[self.task_number(task)], event)
    }

    /// None while the attempt runs. A finished map is lost from its worker's death on or, if no
    /// reducer needed its output then, from when one does.
    pub fn outcome(&self, attempt: usize, event: usize) -> Option<Outcome> {
        let events = &self.attempts[attempt];
        if !has_happened(events.ended, event) {
            return None;
        }
        let is_lost = if events.was_not_needed {
            has_happened(events.lost, event)
        } else {
            self.is_dead(self.timeline.attempts[attempt].worker.0, event)
        };
        match self.timeline.attempts[attempt].outcome {
            Outcome::Lost if !is_lost => Some(Outcome::Done),
            outcome => Some(outcome),
        }
    }

    pub fn reducing_from(&self, attempt: usize, event: usize) -> Option<Time> {
        let has_fetched = has_happened(self.attempts[attempt].reducing, event);
        if has_fetched { self.timeline.attempts[attempt].reducing_from } else { None }
    }

    /// When a worker that is killed at `event` dies. Of what happens at one time, deaths come before
    /// starts. So an attempt that has only just started gets one unit, or it would never have been.
    pub(super) fn time_to_kill(&self, worker: usize, event: usize) -> Time {
        let now = self.time_of(event);
        match self.started_on(worker, event).last().map(|&id| self.timeline.attempts[id]) {
            Some(attempt) if attempt.start == now && attempt.end > now + 1 => now + 1,
            _ => now,
        }
    }

    pub fn is_dead(&self, worker: usize, event: usize) -> bool {
        has_happened(self.workers[worker].died, event)
    }

    pub fn is_noticed(&self, worker: usize, event: usize) -> bool {
        has_happened(self.workers[worker].noticed, event)
    }

    pub fn busy_at(&self, time: Time, event: usize) -> Busy {
        self.busy.get(self.last_event_until(time).min(event)).copied().unwrap_or_default()
    }
}

fn has_happened(event: Option<usize>, current: usize) -> bool {
    event.is_some_and(|event| event <= current)
}

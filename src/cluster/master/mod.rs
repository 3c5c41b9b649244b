//! The state machine: what the master knows, and the step that moves it on.
//!
//! A task waits, runs and is committed. A death can send it back to waiting.
//!
//! ```text
//!            schedule.rs                first attempt to finish
//!   waiting ─────────────▶ running ──────────────────────────────▶ committed
//!      ▲                    │   ↺ backup.rs adds a second attempt      │
//!      ├────────────────────┘ failure.rs: its worker died              │
//!      └───────────────────────────────────────────────────────────────┘
//!          failure.rs: a map's output died, and a reducer still needs it
//! ```

mod backup;
mod failure;
mod schedule;

use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use super::{
    Attempt, Event, EventKind, Outcome, Setup, TaskName, Time, Timeline, Worker, WorkerId,
    Workload, cost, replicas,
};
use backup::Straggler;

/// An index into [`Timeline::attempts`].
type AttemptId = usize;

pub struct Master<'a> {
    workload: &'a Workload,
    runs_backups: bool,
    now: Time,
    /// What is due at each later time.
    agenda: BTreeMap<Time, Vec<Due>>,
    maps: Phase,
    reduces: Phase,
    workers: Vec<WorkerState>,
    /// The living workers that have no attempt to run.
    idle: BTreeSet<WorkerId>,
    living_workers: usize,
    /// The committed maps whose output is on a dead worker's disk.
    unreadable_maps: BTreeSet<AttemptId>,
    /// The record so far. A running attempt has the end and outcome that it is heading for.
    timeline: Timeline,
}

/// Things that are due at one instant happen in this order. So a task that ends at the very
/// instant of its worker's death has finished.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Due {
    Fetch(AttemptId),
    Finish(AttemptId),
    Death(WorkerId),
    Notice(WorkerId),
    Lag(AttemptId),
}

/// All the maps, or all the reduces.
struct Phase {
    tasks: Vec<Task>,
    /// The numbers of the tasks that need a worker.
    waiting: BTreeSet<usize>,
    /// How many tasks have no committed attempt.
    unfinished: usize,
    /// The median time of its tasks on a healthy worker, against which a lag is judged.
    usual_time: Time,
    stragglers: BinaryHeap<Straggler>,
}

#[derive(Clone, Default)]
struct Task {
    /// The attempts that the master believes to be running. It may be wrong: it learns of a death
    /// only later.
    original: Option<AttemptId>,
    backup: Option<AttemptId>,
    committed: Option<AttemptId>,
    has_started: bool,
}

#[derive(Clone, Default)]
struct WorkerState {
    running: Option<AttemptId>,
    /// The attempt that it died under.
    killed: Option<AttemptId>,
    finished: Vec<AttemptId>,
    /// The waiting maps whose split it holds.
    local_maps: BTreeSet<usize>,
}

impl Phase {
    /// A phase in which every task waits. `times` has each one's time on a healthy worker.
    fn new(mut times: Vec<Time>) -> Self {
        times.sort_unstable();
        let middle = times.len().saturating_sub(1) / 2;
        Self {
            tasks: vec![Task::default(); times.len()],
            waiting: (0..times.len()).collect(),
            unfinished: times.len(),
            usual_time: times.get(middle).copied().unwrap_or(0),
            stragglers: BinaryHeap::new(),
        }
    }
}

impl<'a> Master<'a> {
    /// The cluster just before time 0. The setup must have passed its check.
    pub fn new(workload: &'a Workload, setup: &Setup) -> Self {
        let items_per_unit = workload.items_per_unit();
        let time = |task| cost::duration(workload.items(task), items_per_unit, false, 1.0);
        let map_times = (0..workload.maps.len()).map(TaskName::Map).map(time);
        let reduce_times = (0..workload.reduces.len()).map(TaskName::Reduce).map(time);
        let workers = lay_out_workers(workload, setup);
        let at_start = |worker: &Worker| WorkerState {
            local_maps: worker.splits.iter().copied().collect(),
            ..WorkerState::default()
        };
        let mut master = Self {
            workload,
            runs_backups: setup.backups,
            now: 0,
            agenda: BTreeMap::from([(0, Vec::new())]),
            maps: Phase::new(map_times.collect()),
            reduces: Phase::new(reduce_times.collect()),
            workers: workers.iter().map(at_start).collect(),
            idle: (0..setup.workers).map(WorkerId).collect(),
            living_workers: setup.workers,
            unreadable_maps: BTreeSet::new(),
            timeline: Timeline {
                end: 0,
                has_failed: false,
                has_reducers: !workload.reduces.is_empty(),
                attempts: Vec::new(),
                events: Vec::new(),
                workers,
                items_per_unit,
            },
        };
        for kill in &setup.kills {
            master.plan(kill.at, Due::Death(kill.worker));
        }
        master.record_for_job(EventKind::JobStarted);
        master
    }

    /// Moves to the next instant at which something is due, lets it happen, and then gives work
    /// to the idle workers.
    pub fn step(&mut self) {
        // While the job is not over, some attempt runs or some death is yet to be noticed.
        let (time, mut due) = self.agenda.pop_first().expect("an unfinished job has a next step");
        self.now = time;
        due.sort_unstable();
        for next in due {
            match next {
                Due::Fetch(attempt) => self.record(EventKind::Fetched, attempt),
                Due::Finish(attempt) => self.finish(attempt),
                Due::Death(worker) => self.kill(worker),
                Due::Notice(worker) => self.notice_death(worker),
                Due::Lag(attempt) => self.note_straggler(attempt),
            }
            if self.is_over() {
                return;
            }
        }
        self.assign_work();
    }

    pub fn is_over(&self) -> bool {
        self.is_done() || self.living_workers == 0
    }

    fn is_done(&self) -> bool {
        self.maps.unfinished == 0 && self.reduces.unfinished == 0
    }

    pub fn into_timeline(mut self) -> Timeline {
        self.timeline.end = self.now;
        if self.is_done() {
            self.record_for_job(EventKind::JobEnded);
        } else {
            self.timeline.has_failed = true;
            self.record_for_job(EventKind::JobFailed);
        }
        self.timeline
    }

    /// Commits an attempt that has reached its end, and stops the task's other one.
    fn finish(&mut self, id: AttemptId) {
        if !self.is_running(id) {
            return;
        }
        let attempt = self.timeline.attempts[id];
        self.release(attempt.worker);
        self.workers[attempt.worker.0].finished.push(id);
        self.phase(attempt.task).unfinished -= 1;
        self.record(EventKind::Finished, id);

        let task = self.task(attempt.task);
        task.committed = Some(id);
        let attempts = [task.original.take(), task.backup.take()];
        for other in attempts.into_iter().flatten() {
            if self.is_running(other) {
                self.stop(other, Outcome::Outrun);
                self.record(EventKind::Outrun { winner: id }, other);
            }
        }
        if attempt.task.is_map() && self.can_fetch() && !self.reduces.waiting.is_empty() {
            self.record_for_job(EventKind::MapsEnded);
        }
    }

    /// Ends an attempt early. Its `Due::Finish` stays on the agenda, and will find nothing to do.
    fn stop(&mut self, id: AttemptId, outcome: Outcome) {
        let attempt = &mut self.timeline.attempts[id];
        attempt.end = self.now;
        attempt.outcome = outcome;
        let worker = attempt.worker;
        self.release(worker);
    }

    fn release(&mut self, worker: WorkerId) {
        self.workers[worker.0].running = None;
        self.idle.insert(worker);
    }

    fn is_running(&self, id: AttemptId) -> bool {
        let worker = self.timeline.attempts[id].worker;
        self.workers[worker.0].running == Some(id)
    }

    /// Whether a reducer that started now could fetch from every mapper.
    fn can_fetch(&self) -> bool {
        self.maps.unfinished == 0 && self.unreadable_maps.is_empty()
    }

    fn phase(&mut self, task: TaskName) -> &mut Phase {
        if task.is_map() { &mut self.maps } else { &mut self.reduces }
    }

    fn task(&mut self, task: TaskName) -> &mut Task {
        &mut self.phase(task).tasks[task.number()]
    }

    fn plan(&mut self, time: Time, due: Due) {
        self.agenda.entry(time).or_default().push(due);
    }

    fn record(&mut self, kind: EventKind, id: AttemptId) {
        let Attempt { worker, .. } = self.timeline.attempts[id];
        self.record_for_worker(kind, worker, Some(id));
    }

    fn record_for_worker(&mut self, kind: EventKind, worker: WorkerId, attempt: Option<AttemptId>) {
        self.timeline.events.push(Event { time: self.now, worker: Some(worker), attempt, kind });
    }

    fn record_for_job(&mut self, kind: EventKind) {
        self.timeline.events.push(Event { time: self.now, worker: None, attempt: None, kind });
    }
}

/// Gives each worker its replicas and its speed.
fn lay_out_workers(workload: &Workload, setup: &Setup) -> Vec<Worker> {
    let healthy = Worker { splits: Vec::new(), died: None, noticed: None, slowdown: 1.0 };
    let mut workers = vec![healthy; setup.workers];
    for split in 0..workload.maps.len() {
        for holder in replicas::holders(split, setup.workers) {
            workers[holder.0].splits.push(split);
        }
    }
    for slow in &setup.slow {
        workers[slow.worker.0].slowdown = slow.factor;
    }
    workers
}

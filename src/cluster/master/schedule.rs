//! Which idle worker gets which waiting task.
//!
//! As in Hadoop, it is the worker that asks for work. A dead one never asks, so it gets no task
//! even while the master still believes in it. Every tie goes to the lowest number.

use super::{AttemptId, Due, Master};
use crate::cluster::{Attempt, EventKind, Outcome, TaskName, WorkerId, cost, replicas};

impl Master<'_> {
    /// Each kind of work gets only the workers that the kinds before it left idle. So a backup
    /// never takes a worker from a waiting task, and starts only near the end of its phase.
    pub(super) fn assign_work(&mut self) {
        self.assign_local_maps();
        self.assign_remote_maps();
        self.assign_map_backups();
        if self.can_fetch() {
            self.assign_reduces();
            self.assign_reduce_backups();
        }
    }

    fn assign_local_maps(&mut self) {
        if self.maps.waiting.is_empty() {
            return;
        }
        for worker in self.idle.clone() {
            if let Some(&map) = self.workers[worker.0].local_maps.first() {
                self.start_waiting_task(TaskName::Map(map), worker);
            }
        }
    }

    /// To read over the network is slow, but better than to do nothing.
    fn assign_remote_maps(&mut self) {
        while let Some(&worker) = self.idle.first()
            && let Some(&map) = self.maps.waiting.first()
        {
            self.start_waiting_task(TaskName::Map(map), worker);
        }
    }

    /// A reducer's pairs come from every mapper, so no worker is nearer to them than another.
    fn assign_reduces(&mut self) {
        while let Some(&worker) = self.idle.first()
            && let Some(&reduce) = self.reduces.waiting.first()
        {
            self.start_waiting_task(TaskName::Reduce(reduce), worker);
        }
    }

    fn start_waiting_task(&mut self, name: TaskName, worker: WorkerId) {
        self.phase(name).waiting.remove(&name.number());
        for holder in self.holders(name) {
            self.workers[holder.0].local_maps.remove(&name.number());
        }
        let id = self.start_attempt(name, worker);
        self.timeline.attempts[id].is_rerun = self.task(name).has_started;
        let task = self.task(name);
        task.has_started = true;
        task.original = Some(id);
        self.record(EventKind::Started, id);
        self.watch_for_lag(id);
    }

    /// Makes a task wait for a worker again.
    pub(super) fn requeue(&mut self, name: TaskName) {
        self.phase(name).waiting.insert(name.number());
        for holder in self.holders(name) {
            self.workers[holder.0].local_maps.insert(name.number());
        }
    }

    /// Occupies an idle worker, and plans the attempt's end.
    pub(super) fn start_attempt(&mut self, task: TaskName, worker: WorkerId) -> AttemptId {
        let id = self.timeline.attempts.len();
        self.idle.remove(&worker);
        self.workers[worker.0].running = Some(id);

        let local = self.holders(task).any(|holder| holder == worker);
        let is_remote = task.is_map() && !local;
        let slowdown = self.timeline.workers[worker.0].slowdown;
        let items = self.workload.items(task);
        let duration = cost::duration(items, self.timeline.items_per_unit, is_remote, slowdown);
        let end = self.now + duration;
        self.plan(end, Due::Finish(id));

        let mut reducing_from = None;
        if !task.is_map() {
            let fetched = self.now + cost::START_UP;
            self.plan(fetched, Due::Fetch(id));
            reducing_from = Some(fetched);
        }
        self.timeline.attempts.push(Attempt {
            task,
            worker,
            start: self.now,
            end,
            backup: false,
            local,
            is_rerun: false,
            reducing_from,
            outcome: Outcome::Done,
        });
        id
    }

    /// The workers that hold a task's split. A reduce has none.
    pub(super) fn holders(&self, task: TaskName) -> impl Iterator<Item = WorkerId> + use<> {
        let split = task.is_map().then_some(task.number());
        let workers = self.workers.len();
        split.into_iter().flat_map(move |split| replicas::holders(split, workers))
    }
}

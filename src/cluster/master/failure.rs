//! A worker dies, and later the master notices.
//!
//! The death destroys the running attempt and the worker's disk at once. The repair starts only
//! when the master notices, and the time between is simply wasted.
//!
//! Input is never lost. The shared file system is taken to have another replica of every split,
//! which is read over the network.

use super::{AttemptId, Due, Master};
use crate::cluster::{EventKind, NOTICE_DELAY, Outcome, WorkerId};

impl Master<'_> {
    pub(super) fn kill(&mut self, worker: WorkerId) {
        if self.timeline.workers[worker.0].died.is_some() {
            return;
        }
        self.timeline.workers[worker.0].died = Some(self.now);
        self.living_workers -= 1;
        let running = self.workers[worker.0].running;
        if let Some(id) = running {
            self.stop(id, Outcome::Killed);
        }
        self.workers[worker.0].killed = running;
        self.idle.remove(&worker);
        for id in self.workers[worker.0].finished.clone() {
            if self.writes_to_own_disk(id) {
                self.unreadable_maps.insert(id);
            }
        }
        self.record_for_worker(EventKind::Died, worker, running);
        self.plan(self.now + NOTICE_DELAY, Due::Notice(worker));
    }

    pub(super) fn notice_death(&mut self, worker: WorkerId) {
        self.timeline.workers[worker.0].noticed = Some(self.now);
        self.record_for_worker(EventKind::Noticed, worker, None);
        if let Some(id) = self.workers[worker.0].killed {
            self.give_up_on(id);
        }
        // A reducer that runs has its own copy of its pairs. Only one that waits needs the maps.
        let are_maps_needed = !self.reduces.waiting.is_empty();
        if are_maps_needed {
            self.rerun_unreadable_maps();
        }
        for id in self.workers[worker.0].finished.clone() {
            if !self.writes_to_own_disk(id) {
                self.record(EventKind::OutputSafe, id);
            } else if !are_maps_needed {
                self.record(EventKind::OutputNotNeeded, id);
            }
        }
    }

    /// A killed attempt's task starts again, unless its other attempt runs or has finished.
    fn give_up_on(&mut self, killed: AttemptId) {
        let name = self.timeline.attempts[killed].task;
        let task = self.task(name);
        if task.original == Some(killed) {
            task.original = None;
        }
        if task.backup == Some(killed) {
            task.backup = None;
        }
        if let Some(by) = task.committed.or(task.original).or(task.backup) {
            self.record(EventKind::Covered { by }, killed);
        } else {
            self.requeue(name);
            self.record(EventKind::Requeued, killed);
        }
    }

    /// This takes in the maps of workers that died long ago. Their output may have been of no use
    /// then, but a reducer that starts again must fetch everything again.
    fn rerun_unreadable_maps(&mut self) {
        for id in self.unreadable_maps.clone() {
            let attempt = self.timeline.attempts[id];
            if self.timeline.workers[attempt.worker.0].noticed.is_none() {
                continue;
            }
            self.unreadable_maps.remove(&id);
            self.timeline.attempts[id].outcome = Outcome::Lost;
            self.task(attempt.task).committed = None;
            self.maps.unfinished += 1;
            self.requeue(attempt.task);
            self.record(EventKind::OutputLost, id);
        }
    }

    /// A job's own output goes to the shared file system: that of its reduces or, if it has none,
    /// of its maps.
    fn writes_to_own_disk(&self, id: AttemptId) -> bool {
        self.timeline.attempts[id].task.is_map() && !self.reduces.tasks.is_empty()
    }
}

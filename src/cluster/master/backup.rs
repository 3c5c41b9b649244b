//! Backup tasks: a second attempt of a task that lags.
//!
//! Workers report their progress, so the master can tell when an attempt will end. It cannot tell
//! *why* one is late. It hopes that a new attempt would take the usual time, which is true if the
//! worker is slow, and false if the task is large. So a hot key gets a backup too, in vain.

use super::{AttemptId, Due, Master};
use crate::cluster::{EventKind, Time};

/// A backup must promise to save more than this. Tasks always differ a little.
const LEAST_GAIN: Time = 2;

/// An attempt that lags. The greatest is the one that would end last.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Straggler {
    end: Time,
    attempt: AttemptId,
}

impl Master<'_> {
    /// An attempt is looked at once it has run for the usual time of its phase.
    pub(super) fn watch_for_lag(&mut self, id: AttemptId) {
        if self.runs_backups && self.lags(id) {
            let task = self.timeline.attempts[id].task;
            let usual_time = self.phase(task).usual_time;
            self.plan(self.now + usual_time, Due::Lag(id));
        }
    }

    pub(super) fn note_straggler(&mut self, id: AttemptId) {
        let attempt = self.timeline.attempts[id];
        self.phase(attempt.task).stragglers.push(Straggler { end: attempt.end, attempt: id });
    }

    /// Whether a new attempt that took the usual time would end clearly before this one.
    fn lags(&self, id: AttemptId) -> bool {
        let attempt = &self.timeline.attempts[id];
        let phase = if attempt.task.is_map() { &self.maps } else { &self.reduces };
        self.is_running(id) && self.now + phase.usual_time + LEAST_GAIN < attempt.end
    }

    pub(super) fn assign_map_backups(&mut self) {
        while !self.idle.is_empty()
            && let Some(straggler) = self.maps.stragglers.pop()
        {
            self.back_up(straggler.attempt);
        }
    }

    pub(super) fn assign_reduce_backups(&mut self) {
        while !self.idle.is_empty()
            && let Some(straggler) = self.reduces.stragglers.pop()
        {
            self.back_up(straggler.attempt);
        }
    }

    /// Starts a backup, unless the original has ended or nearly so while no worker was idle.
    fn back_up(&mut self, original: AttemptId) {
        if !self.lags(original) {
            return;
        }
        let task = self.timeline.attempts[original].task;
        let idle_holder = self.holders(task).filter(|holder| self.idle.contains(holder)).min();
        let Some(worker) = idle_holder.or(self.idle.first().copied()) else { return };
        let id = self.start_attempt(task, worker);
        self.timeline.attempts[id].backup = true;
        self.task(task).backup = Some(id);
        self.record(EventKind::BackupStarted { original }, id);
    }
}

//! What a running job shares with whoever waits for it: progress and prints one way,
//! cancellation the other.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

#[derive(Debug, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

#[derive(Debug, thiserror::Error)]
#[error("it did not finish within {} s", .0.as_secs_f64())]
pub struct TimedOut(Duration);

#[derive(Debug, Default)]
pub struct RunHandle {
    cancelled: AtomicBool,
    out_of_time: AtomicBool,
    stage: Mutex<(&'static str, u64)>,
    done: AtomicU64,
    prints: Mutex<String>,
}

impl RunHandle {
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn check(&self) -> Result<(), Cancelled> {
        if self.cancelled.load(Relaxed) || self.out_of_time.load(Relaxed) {
            Err(Cancelled)
        } else {
            Ok(())
        }
    }

    /// Runs `work`, and cancels it if it takes longer than `limit`. Later work is not cancelled.
    pub fn within<T>(
        &self,
        limit: Option<Duration>,
        work: impl FnOnce() -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let Some(limit) = limit else { return work() };
        let outcome = std::thread::scope(|scope| {
            let (_working, finished) = mpsc::channel::<()>();
            scope.spawn(move || {
                let is_late = finished.recv_timeout(limit) == Err(RecvTimeoutError::Timeout);
                self.out_of_time.store(is_late, Relaxed);
            });
            work()
        });
        let is_late = self.out_of_time.swap(false, Relaxed);
        if is_late && outcome.is_err() { Err(TimedOut(limit).into()) } else { outcome }
    }

    /// Starts a stage with `total` units of work.
    pub fn begin(&self, stage: &'static str, total: usize) {
        self.done.store(0, Relaxed);
        if let Ok(mut current) = self.stage.lock() {
            *current = (stage, total as u64);
        }
    }

    pub fn advance(&self, units: usize) -> Result<(), Cancelled> {
        self.done.fetch_add(units as u64, Relaxed);
        self.check()
    }

    /// Passes on what a driver printed. Here it outlives a run that fails.
    pub fn add_prints(&self, more: &str) {
        if let Ok(mut prints) = self.prints.lock() {
            prints.push_str(more);
        }
    }

    /// What drivers have printed since the last call.
    pub fn take_prints(&self) -> String {
        self.prints.lock().map(|mut prints| std::mem::take(&mut *prints)).unwrap_or_default()
    }

    /// The current stage, and the share of it that is done.
    pub fn progress(&self) -> (&'static str, f64) {
        let (stage, total) = self.stage.lock().map_or(("", 0), |stage| *stage);
        let share = self.done.load(Relaxed) as f64 / total as f64;
        (stage, if total == 0 { 0.0 } else { share.min(1.0) })
    }
}

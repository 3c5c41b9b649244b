//! Slow work happens off the drawing thread, one task at a time. A newer task cancels the last.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use anyhow::Result;

use super::explorer::TaskResult;
use super::modes::saving::PendingWrite;
use super::opening::Opened;
use crate::check::Verdict;
use crate::run_handle::RunHandle;

pub struct Work {
    pub run_handle: Arc<RunHandle>,
    pub task: Box<dyn FnOnce(&RunHandle) -> WorkResult + Send>,
}

pub enum WorkResult {
    /// What the command line named. An error ends the program.
    OpenedAtStart(Result<Opened>),
    Opened(Result<Opened>),
    Explorer(TaskResult),
    Checked(Result<Verdict>),
    ReadyToSave(Result<PendingWrite>),
}

pub struct Finished {
    /// Tells which work this was.
    pub run_handle: Arc<RunHandle>,
    pub result: Box<WorkResult>,
}

impl Work {
    pub fn run(self) -> Finished {
        let result = Box::new((self.task)(&self.run_handle));
        Finished { result, run_handle: self.run_handle }
    }
}

pub struct Worker {
    queue: Sender<Work>,
    /// Nothing is sent on this. It disconnects when the thread ends.
    stopped: Receiver<()>,
}

impl Worker {
    /// `report` gets each finished work, or None for one that panicked.
    pub fn start(report: impl Fn(Option<Finished>) + Send + 'static) -> Result<Self> {
        let (queue, waiting) = mpsc::channel::<Work>();
        let (running, stopped) = mpsc::channel();
        std::thread::Builder::new().spawn(move || {
            let _running = running;
            for work in waiting {
                let is_cancelled = work.run_handle.check().is_err();
                if !is_cancelled {
                    report(catch_unwind(AssertUnwindSafe(|| work.run())).ok());
                }
            }
        })?;
        Ok(Self { queue, stopped })
    }

    pub fn send(&self, work: Work) {
        self.queue.send(work).ok();
    }

    /// Gives cancelled work a moment to remove its temporary folders. It may be stuck on a pipe.
    pub fn stop(self) {
        drop(self.queue);
        self.stopped.recv_timeout(Duration::from_millis(300)).ok();
    }
}

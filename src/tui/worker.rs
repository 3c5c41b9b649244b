//! Slow work happens off the drawing thread, one piece at a time. A newer piece cancels the last.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use anyhow::Result;

use super::{App, Message};
use crate::run_handle::RunHandle;

/// What to do with the result, back on the drawing thread.
pub type Then = Box<dyn FnOnce(&mut App) + Send>;

pub struct Work {
    pub run_handle: Arc<RunHandle>,
    pub task: Box<dyn FnOnce(&RunHandle) -> Then + Send>,
}

pub struct Finished {
    /// Tells which work this was.
    pub run_handle: Arc<RunHandle>,
    pub then: Then,
}

impl Work {
    pub fn run(self) -> Finished {
        Finished { then: (self.task)(&self.run_handle), run_handle: self.run_handle }
    }
}

pub struct Worker {
    queue: Sender<Work>,
    stopped: Receiver<()>,
}

impl Worker {
    pub(super) fn start(results: Sender<Message>) -> Result<Self> {
        let (queue, waiting) = mpsc::channel::<Work>();
        let (running, stopped) = mpsc::channel();
        std::thread::Builder::new().spawn(move || {
            let _until_the_end = running;
            for work in waiting.iter().filter(|work| work.run_handle.check().is_ok()) {
                let finished =
                    std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work.run()));
                results.send(finished.map_or(Message::End, Message::Finished)).ok();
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

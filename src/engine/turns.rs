//! Buckets are reduced in parallel, and written strictly in order.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use anyhow::Result;

use crate::run_handle::Cancelled;

/// Takes each part's text in order, and is called at least once for every part.
pub type Sink<'a> = &'a mut (dyn FnMut(usize, &[u8]) -> Result<()> + Send);

/// A thread that is no further ahead than this leaves its text and goes on.
const MOST_AHEAD: usize = 8;

pub struct OrderedWriter<'a> {
    queue: Mutex<Queue>,
    changed: Condvar,
    /// Only the thread whose turn it is takes this.
    sink: Mutex<Sink<'a>>,
}

#[derive(Default)]
struct Queue {
    turn: usize,
    abandoned: bool,
    /// The part and the text of each bucket that was finished before its turn.
    early: BTreeMap<usize, (usize, Vec<u8>)>,
}

impl<'a> OrderedWriter<'a> {
    pub fn new(sink: Sink<'a>) -> Self {
        Self { queue: Mutex::default(), changed: Condvar::new(), sink: Mutex::new(sink) }
    }

    fn wait_until(&self, turn: usize) -> Result<MutexGuard<'_, Queue>, Cancelled> {
        let queue = self.queue.lock().map_err(|_| Cancelled)?;
        let queue = self.changed.wait_while(queue, |queue| queue.turn < turn && !queue.abandoned);
        queue.ok().filter(|queue| !queue.abandoned).ok_or(Cancelled)
    }

    /// Waits for a bucket's turn, and writes some of its text.
    pub fn write(&self, turn: usize, part: usize, text: &[u8]) -> Result<()> {
        drop(self.wait_until(turn)?);
        self.sink.lock().map_err(|_| Cancelled)?(part, text)
    }

    /// Takes the last of a bucket's text. Whoever has the turn also writes the buckets that wait.
    pub fn finish(&self, turn: usize, part: usize, text: Vec<u8>) -> Result<()> {
        let mut queue = self.wait_until(turn.saturating_sub(MOST_AHEAD))?;
        queue.early.insert(turn, (part, text));
        loop {
            let turn = queue.turn;
            let Some((part, text)) = queue.early.remove(&turn) else { return Ok(()) };
            drop(queue);
            self.write(turn, part, &text)?;
            queue = self.wait_until(turn)?;
            queue.turn += 1;
            self.changed.notify_all();
        }
    }

    pub fn abandon(&self) {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner).abandoned = true;
        self.changed.notify_all();
    }
}

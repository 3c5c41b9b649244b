//! Buckets are reduced in parallel, and written strictly in order. A bucket's turn is its place in
//! that order. Only a few buckets' text is held at any time, however large the output is.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use anyhow::Result;

use crate::engine::output::Sink;
use crate::run_handle::Cancelled;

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
    is_aborted: bool,
    /// By turn, the buckets that were finished before it.
    waiting: BTreeMap<usize, FinishedBucket>,
    /// Buffers whose text has been written. Fresh memory is slow to touch.
    spare_buffers: Vec<Vec<u8>>,
}

struct FinishedBucket {
    part: usize,
    text: Vec<u8>,
}

impl<'a> OrderedWriter<'a> {
    pub fn new(sink: Sink<'a>) -> Self {
        Self { queue: Mutex::default(), changed: Condvar::new(), sink: Mutex::new(sink) }
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait_for(&self, turn: usize) -> Result<MutexGuard<'_, Queue>, Cancelled> {
        let must_wait = |queue: &mut Queue| queue.turn < turn && !queue.is_aborted;
        let queue = self.changed.wait_while(self.queue(), must_wait).map_err(|_| Cancelled)?;
        if queue.is_aborted { Err(Cancelled) } else { Ok(queue) }
    }

    /// An empty buffer for a bucket's text.
    pub fn buffer(&self) -> Vec<u8> {
        self.queue().spare_buffers.pop().unwrap_or_default()
    }

    /// Waits for a bucket's turn, and writes some of its text.
    pub fn write(&self, turn: usize, part: usize, text: &[u8]) -> Result<()> {
        drop(self.wait_for(turn)?);
        let mut sink = self.sink.lock().map_err(|_| Cancelled)?;
        sink(part, text).inspect_err(|_| self.abort())
    }

    /// Takes the last of a bucket's text. Whoever has the turn also writes the buckets that wait.
    pub fn finish(&self, turn: usize, part: usize, text: Vec<u8>) -> Result<()> {
        let mut queue = self.wait_for(turn.saturating_sub(MOST_AHEAD))?;
        queue.waiting.insert(turn, FinishedBucket { part, text });
        loop {
            let turn = queue.turn;
            let Some(mut bucket) = queue.waiting.remove(&turn) else { return Ok(()) };
            drop(queue);
            self.write(turn, bucket.part, &bucket.text)?;
            bucket.text.clear();
            queue = self.queue();
            queue.spare_buffers.push(bucket.text);
            queue.turn += 1;
            self.changed.notify_all();
        }
    }

    /// Makes everyone who waits, or ever will, give up.
    pub fn abort(&self) {
        self.queue().is_aborted = true;
        self.changed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_comes_out_in_turn_whichever_thread_is_first() {
        let mut written = Vec::new();
        let mut sink = |_, text: &[u8]| {
            written.extend_from_slice(text);
            Ok(())
        };
        let writer = OrderedWriter::new(&mut sink);
        std::thread::scope(|scope| {
            for turn in (0..30_u8).rev() {
                let writer = &writer;
                scope.spawn(move || {
                    if turn % 3 == 0 {
                        writer.write(turn.into(), 0, &[turn]).unwrap();
                    }
                    writer.finish(turn.into(), 0, vec![turn]).unwrap();
                });
            }
        });
        drop(writer);
        assert!(written.is_sorted());
        assert_eq!(written.len(), 40);
    }
}

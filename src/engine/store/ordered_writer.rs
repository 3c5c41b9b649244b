//! Buckets are reduced in parallel, and written strictly in order. A bucket's turn is its place in
//! that order. Only a few buckets' text is held at any time, however large the output is.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};

use anyhow::Result;

use crate::engine::output::Sink;
use crate::run_handle::Cancelled;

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
    /// Each thread's buffers whose text has been written. Fresh memory is slow to touch.
    spare_buffers: HashMap<ThreadId, Vec<Vec<u8>>>,
}

struct FinishedBucket {
    part: usize,
    text: Vec<u8>,
    maker: ThreadId,
}

impl<'a> OrderedWriter<'a> {
    pub fn new(sink: Sink<'a>) -> Self {
        Self { queue: Mutex::default(), changed: Condvar::new(), sink: Mutex::new(sink) }
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// An empty buffer for a bucket's text.
    pub fn buffer(&self) -> Vec<u8> {
        let mut queue = self.queue();
        queue.spare_buffers.entry(thread::current().id()).or_default().pop().unwrap_or_default()
    }

    /// Waits for a bucket's turn, and writes some of its text.
    pub fn write(&self, turn: usize, part: usize, text: &[u8]) -> Result<()> {
        self.write_up_to(turn)?;
        self.send(part, text)
    }

    /// Takes the last of a bucket's text.
    pub fn finish(&self, turn: usize, part: usize, text: Vec<u8>) -> Result<()> {
        let maker = thread::current().id();
        self.queue().waiting.insert(turn, FinishedBucket { part, text, maker });
        self.changed.notify_all();
        // A thread may be this far ahead, and still leave its text and go on.
        let most_ahead = rayon::current_num_threads();
        self.write_up_to(turn.saturating_sub(most_ahead))
    }

    /// Returns once every bucket before `turn` is written, whoever made it. Later ones are written
    /// too, as long as they are ready and this thread's own: text is slow to reach from another core.
    pub fn write_up_to(&self, turn: usize) -> Result<()> {
        let this_thread = thread::current().id();
        let mut queue = self.queue();
        loop {
            if queue.is_aborted {
                return Err(Cancelled.into());
            }
            let next = queue.turn;
            let is_own = queue.waiting.get(&next).is_some_and(|it| it.maker == this_thread);
            if next >= turn && !is_own {
                return Ok(());
            }
            let Some(mut bucket) = queue.waiting.remove(&next) else {
                queue = self.changed.wait(queue).map_err(|_| Cancelled)?;
                continue;
            };
            drop(queue);
            self.send(bucket.part, &bucket.text)?;
            bucket.text.clear();
            queue = self.queue();
            queue.spare_buffers.entry(bucket.maker).or_default().push(bucket.text);
            queue.turn += 1;
            self.changed.notify_all();
        }
    }

    fn send(&self, part: usize, text: &[u8]) -> Result<()> {
        let mut sink = self.sink.lock().map_err(|_| Cancelled)?;
        sink(part, text).inspect_err(|_| self.abort())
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
        writer.write_up_to(30).unwrap();
        drop(writer);
        assert!(written.is_sorted());
        assert_eq!(written.len(), 40);
    }
}

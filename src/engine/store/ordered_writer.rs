//! Buckets are reduced in parallel, and written strictly in order. A bucket's turn is its place in
//! that order. Each thread holds one bucket's text at most, however large the output is.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use anyhow::Result;

use crate::engine::output::Sink;
use crate::run_handle::Cancelled;

pub struct OrderedWriter<'a> {
    state: Mutex<State<'a>>,
    turn_changed: Condvar,
}

struct State<'a> {
    sink: Sink<'a>,
    turn: usize,
    is_aborted: bool,
}

impl<'a> OrderedWriter<'a> {
    pub fn new(sink: Sink<'a>) -> Self {
        let state = Mutex::new(State { sink, turn: 0, is_aborted: false });
        Self { state, turn_changed: Condvar::new() }
    }

    fn state(&self) -> MutexGuard<'_, State<'a>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for a bucket's turn, and writes some of its text.
    pub fn write(&self, turn: usize, part: usize, text: &[u8]) -> Result<()> {
        let must_wait = |state: &mut State| state.turn < turn && !state.is_aborted;
        let state = self.turn_changed.wait_while(self.state(), must_wait);
        let mut state = state.map_err(|_| Cancelled)?;
        if state.is_aborted {
            return Err(Cancelled.into());
        }
        let written = (state.sink)(part, text);
        drop(state);
        written.inspect_err(|_| self.abort())
    }

    /// Writes the last of a bucket's text, and passes the turn on.
    pub fn finish(&self, turn: usize, part: usize, text: &[u8]) -> Result<()> {
        self.write(turn, part, text)?;
        self.state().turn += 1;
        self.turn_changed.notify_all();
        Ok(())
    }

    /// Makes everyone who waits, or ever will, give up.
    pub fn abort(&self) {
        self.state().is_aborted = true;
        self.turn_changed.notify_all();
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
                    writer.finish(turn.into(), 0, &[turn]).unwrap();
                });
            }
        });
        assert!(written.is_sorted());
        assert_eq!(written.len(), 40);
    }
}

//! One request to a JVM and the replies to it. Many go on at once, over the JVM's two pipes.

use std::collections::HashMap;
use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use anyhow::{Result, bail};

use super::wire::{Fields, Message, reply};
use crate::engine::Fault;
use crate::jobs::child::{CHECK_INTERVAL, Child, Process};
use crate::run_handle::Cancelled;

/// Who waits for the frames of each number. `None` once the JVM has ended.
type Listeners = Arc<Mutex<Option<HashMap<u32, Sender<Vec<u8>>>>>>;

/// The pipes to a JVM, which ends when this is dropped.
pub struct Connection {
    process: Process,
    requests: Mutex<Box<dyn Write + Send>>,
    listeners: Listeners,
    next_number: AtomicU32,
}

pub struct Conversation {
    connection: Arc<Connection>,
    number: u32,
    frames: Receiver<Vec<u8>>,
}

/// What to do after a reply.
#[derive(PartialEq)]
pub enum Then {
    GoOn,
    Return,
}

impl Connection {
    pub fn new(jvm: Child) -> io::Result<Arc<Self>> {
        let streams = jvm.into_streams()?;
        let listeners: Listeners = Arc::new(Mutex::new(Some(HashMap::new())));
        let waiting = Arc::clone(&listeners);
        thread::Builder::new().spawn(move || {
            hand_out_frames(streams.stdout, &waiting).ok();
            *waiting.lock().unwrap_or_else(PoisonError::into_inner) = None;
        })?;
        let requests = Mutex::new(streams.stdin);
        Ok(Arc::new(Self { process: streams.process, requests, listeners, next_number: 0.into() }))
    }

    pub fn ask(self: &Arc<Self>, request: &Message) -> Conversation {
        let number = self.next_number.fetch_add(1, Relaxed);
        let (sender, frames) = mpsc::channel();
        if let Some(listeners) = &mut *self.listeners.lock().unwrap_or_else(PoisonError::into_inner)
        {
            listeners.insert(number, sender);
        }
        let conversation = Conversation { connection: Arc::clone(self), number, frames };
        conversation.send(request);
        conversation
    }
}

fn hand_out_frames(mut from: impl Read, listeners: &Listeners) -> io::Result<()> {
    loop {
        let mut header = [[0; 4]; 2];
        from.read_exact(header.as_flattened_mut())?;
        let [number, length] = header.map(u32::from_be_bytes);
        let mut frame = vec![0; length as usize];
        from.read_exact(&mut frame)?;
        let listeners = listeners.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(listener) = listeners.as_ref().and_then(|all| all.get(&number)) {
            listener.send(frame).ok();
        }
    }
}

impl Conversation {
    /// If the JVM has ended, the wait for its reply says so.
    pub fn send(&self, message: &Message) {
        let header = [self.number, message.0.len() as u32].map(u32::to_be_bytes);
        let mut pipe = self.connection.requests.lock().unwrap_or_else(PoisonError::into_inner);
        let written =
            pipe.write_all(header.as_flattened()).and_then(|()| pipe.write_all(&message.0));
        written.and_then(|()| pipe.flush()).ok();
    }

    /// Gives `take` each reply's tag and fields, until it says to return. A fault is an error.
    pub fn replies(
        &self,
        check: impl Fn() -> Result<(), Cancelled>,
        mut take: impl FnMut(u8, &mut Fields) -> Result<Then>,
    ) -> Result<()> {
        loop {
            check()?;
            let frame = match self.frames.recv_timeout(CHECK_INTERVAL) {
                Ok(frame) => frame,
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => bail!(Fault {
                    detail: self.connection.process.take_stderr(),
                    ..Fault::new("the JVM ended before the job did".into())
                }),
            };
            let mut fields = Fields(&frame);
            while let Some(tag) = fields.tag() {
                if tag == reply::FAULT {
                    bail!(fields.fault()?);
                }
                if take(tag, &mut fields)? == Then::Return {
                    return Ok(());
                }
            }
        }
    }
}

impl Drop for Conversation {
    fn drop(&mut self) {
        let listeners = &self.connection.listeners;
        if let Some(listeners) = &mut *listeners.lock().unwrap_or_else(PoisonError::into_inner) {
            listeners.remove(&self.number);
        }
    }
}

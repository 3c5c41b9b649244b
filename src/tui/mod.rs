//! The explorer. Keys, the worker and signals feed one channel: block on it, drain it, draw once.
//!
//! - [`keys`] turns a key into an action.
//! - `explorer` (the open job) and `modes` (dialogs, the editor, the picker) apply it to their own
//!   state, and hand back what else should happen.
//! - [`App`] does that: it opens modes, and gives slow work to the `worker`.
//! - `view` draws the `state`, and changes nothing.

mod app;
mod explorer;
pub mod keys;
mod modes;
mod notice;
mod opening;
mod screen;
mod state;
mod terminal;
mod theme;
mod view;
mod worker;

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use crossterm::event::Event;

pub use app::App;
pub use opening::{Opened, Opener, Position};

use crate::scenario::Machine;
use terminal::{Terminal, TerminalEvent};
use worker::{Finished, Worker};

/// Work that ends this soon is drawn once, without a flash of progress.
const MOMENT: Duration = Duration::from_millis(10);

enum Message {
    Terminal(TerminalEvent),
    Finished(Finished),
    WorkerPanicked,
}

/// Runs the explorer, from the picker or from what `opener` opens.
pub fn run(machine: Machine, opener: Option<Opener>) -> Result<()> {
    let (sender, messages) = mpsc::channel();
    let terminal_sender = sender.clone();
    let mut terminal =
        Terminal::open(move |event| terminal_sender.send(Message::Terminal(event)).is_ok())?;
    let worker = Worker::start(move |finished| {
        sender.send(finished.map_or(Message::WorkerPanicked, Message::Finished)).ok();
    })?;
    let mut event_loop = EventLoop {
        app: App::new(machine, opener, terminal.size()?),
        needs_drawing: true,
        next_tick: None,
        last_woken: Instant::now(),
        was_interrupted: false,
    };
    while !event_loop.app.has_quit() && !event_loop.was_interrupted {
        event_loop.turn(&mut terminal, &worker, &messages)?;
    }
    drop(terminal);
    let error = event_loop.app.close(event_loop.was_interrupted);
    worker.stop();
    if let Some(message) = error {
        bail!(message);
    }
    Ok(())
}

struct EventLoop {
    app: App,
    needs_drawing: bool,
    next_tick: Option<Instant>,
    /// When the last message came that was not waited for as the end of new work.
    last_woken: Instant,
    was_interrupted: bool,
}

impl EventLoop {
    fn turn(
        &mut self,
        terminal: &mut Terminal,
        worker: &Worker,
        messages: &Receiver<Message>,
    ) -> Result<()> {
        let first = if let Some(work) = self.app.take_work() {
            worker.send(work);
            self.schedule_tick();
            messages.recv_timeout(MOMENT.saturating_sub(self.last_woken.elapsed()))
        } else {
            if self.needs_drawing {
                self.was_interrupted = terminal.draw(|buffer| self.app.draw(buffer)).is_err();
                self.needs_drawing = false;
            }
            self.schedule_tick();
            let until = |tick: Instant| tick.saturating_duration_since(Instant::now());
            let first = messages.recv_timeout(self.next_tick.map_or(Duration::MAX, until));
            self.last_woken = Instant::now();
            first
        };
        self.was_interrupted |= matches!(first, Err(RecvTimeoutError::Disconnected));
        for message in first.into_iter().chain(messages.try_iter()) {
            self.deliver(message);
        }
        if self.app.has_unseen_question() {
            terminal.discard_typed_keys();
            for message in messages.try_iter() {
                self.deliver(message);
            }
        }
        if self.next_tick.is_some_and(|tick| tick <= Instant::now()) {
            self.next_tick = None;
            self.needs_drawing |= self.app.tick();
        }
        if self.app.wants_to_suspend {
            self.app.wants_to_suspend = false;
            terminal.suspend()?;
            let (columns, rows) = terminal.size()?;
            self.app.handle(Event::Resize(columns, rows));
        }
        Ok(())
    }

    /// A key does not put off a tick that is due already.
    fn schedule_tick(&mut self) {
        let Some(interval) = self.app.tick_interval() else {
            self.next_tick = None;
            return;
        };
        let due = Instant::now() + interval;
        self.next_tick = Some(self.next_tick.map_or(due, |tick| tick.min(due)));
    }

    fn deliver(&mut self, message: Message) {
        self.needs_drawing = true;
        match message {
            Message::Terminal(TerminalEvent::Input(event)) => self.app.handle(event),
            Message::Terminal(TerminalEvent::Suspend) => self.app.wants_to_suspend = true,
            Message::Terminal(TerminalEvent::End) | Message::WorkerPanicked => {
                self.was_interrupted = true;
            }
            Message::Finished(finished) => self.app.finish(finished),
        }
    }
}

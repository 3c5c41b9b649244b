//! The explorer. Keys, the worker and signals feed one channel: block on it, drain it, draw once.
//! [`App`] holds all state and changes it; `view` only reads.

mod app;
mod explorer;
pub mod keys;
mod modes;
mod opening;
mod terminal;
mod theme;
mod view;
mod worker;

use std::ops::ControlFlow;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use crossterm::event::Event;

pub use app::App;
pub use opening::{Opened, Opener, Position};

use crate::scenario::Machine;
use terminal::Terminal;
use worker::{Finished, Worker};

/// Work that ends this soon is drawn once, without a flash of progress.
const MOMENT: Duration = Duration::from_millis(10);

enum Message {
    Input(Event),
    Finished(Finished),
    /// The terminal has gone, or a signal asks the program to end.
    End,
    #[cfg_attr(not(unix), expect(dead_code))]
    Suspend,
}

fn deliver(message: Message, app: &mut App) -> ControlFlow<()> {
    match message {
        Message::Input(event) => app.handle(event),
        Message::Finished(finished) => app.finish(finished),
        Message::Suspend => app.suspended = true,
        Message::End => return ControlFlow::Break(()),
    }
    ControlFlow::Continue(())
}

/// Runs the explorer, from the picker or from what `opener` opens.
pub fn run(machine: Machine, opener: Option<Opener>) -> Result<()> {
    let (sender, messages) = mpsc::channel();
    let mut terminal = Terminal::open(sender.clone())?;
    let worker = Worker::start(sender)?;
    let mut app = App::new(machine, opener, terminal.size()?);
    let mut changed = true;
    let mut tick = None;
    let mut ended = false;
    let mut woken = Instant::now();
    while !app.has_quit() && !ended {
        let started = app.take_work().map(|work| worker.send(work)).is_some();
        if changed && !started {
            ended = terminal.draw(&app).is_err();
            changed = false;
        }
        let due = app.tick_interval().map(|interval| Instant::now() + interval);
        tick = due.map(|due| tick.map_or(due, |tick: Instant| tick.min(due)));
        let wait = if started {
            MOMENT.saturating_sub(woken.elapsed())
        } else {
            tick.map_or(Duration::MAX, |tick| tick.saturating_duration_since(Instant::now()))
        };
        let first = messages.recv_timeout(wait);
        if !started {
            woken = Instant::now();
        }
        ended |= matches!(first, Err(RecvTimeoutError::Disconnected));
        for message in first.into_iter().chain(messages.try_iter()) {
            changed = true;
            ended |= deliver(message, &mut app).is_break();
        }
        if app.has_unseen_question() {
            terminal.discard_typed_keys();
            for message in messages.try_iter() {
                ended |= deliver(message, &mut app).is_break();
            }
        }
        if tick.take_if(|tick| *tick <= Instant::now()).is_some() {
            changed |= app.tick();
        }
        if std::mem::take(&mut app.suspended) {
            terminal.suspend()?;
            let (columns, rows) = terminal.size()?;
            app.handle(Event::Resize(columns, rows));
        }
    }
    drop(terminal);
    let outcome = app.close(ended);
    worker.stop();
    if let Some(message) = outcome {
        bail!(message);
    }
    Ok(())
}

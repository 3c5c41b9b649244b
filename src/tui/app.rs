//! All of the explorer's state, and the way from an event to the mode that handles it.

use std::cell::Cell;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyEventKind};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::explorer::Explorer;
use super::keys::{self, Action, Context};
use super::modes::{Mode, Picker};
use super::worker::{Finished, Then, Work};
use super::{Opener, view};
use crate::run_handle::RunHandle;
use crate::scenario::Machine;

pub struct App {
    pub(super) machine: Machine,
    pub(super) picker: Picker,
    /// The open job. Without one, the picker shows.
    pub(super) explorer: Option<Explorer>,
    /// What lies over the steps or the picker. The last is active.
    pub(super) modes: Vec<Mode>,
    /// Shown in place of the step's sentence until the next key.
    pub(super) notice: Option<Notice>,
    pub(super) busy: Option<Busy>,
    pub(super) area: Rect,
    pub(super) suspended: bool,
    /// Set when the program should end, with the error that ends it.
    pub(super) exit: Option<Option<String>>,
    unsent: Option<Work>,
    /// Keys that were pressed during a run, and apply when it ends.
    queued: VecDeque<Event>,
    /// Set from asking for consent until the question is drawn. No key counts meanwhile.
    pub(super) unseen_question: Cell<bool>,
}

pub enum Notice {
    Info(String),
    Good(String),
    Problem(String),
}

pub struct Busy {
    pub run_handle: Arc<RunHandle>,
    pub since: Instant,
    /// What Esc does besides cancelling.
    on_cancel: Then,
}

impl App {
    pub fn new(machine: Machine, opener: Option<Opener>, (columns, rows): (u16, u16)) -> Self {
        let mut app = Self {
            machine,
            picker: Picker::new(),
            explorer: None,
            modes: Vec::new(),
            notice: None,
            busy: None,
            area: Rect::new(0, 0, columns, rows),
            suspended: false,
            exit: None,
            unsent: None,
            queued: VecDeque::new(),
            unseen_question: Cell::new(false),
        };
        if let Some(opener) = opener {
            app.open(opener, |app, error| app.exit = Some(Some(error)));
        }
        app
    }

    pub fn draw(&self, buffer: &mut Buffer) {
        view::draw(self, buffer);
        self.unseen_question.set(false);
    }

    pub(super) fn has_unseen_question(&self) -> bool {
        self.unseen_question.get()
    }

    pub fn has_quit(&self) -> bool {
        self.exit.is_some()
    }

    pub(super) fn context(&self) -> Context {
        match (self.modes.last(), &self.explorer) {
            (Some(mode), _) => mode.context(),
            (None, Some(explorer)) => explorer.context(),
            (None, None) => Context::Picker,
        }
    }

    pub fn handle(&mut self, event: Event) {
        let event = keys::normalize(event);
        let action = match event {
            Event::Resize(columns, rows) => return self.area = Rect::new(0, 0, columns, rows),
            _ if self.has_unseen_question() => return,
            // Windows also reports each release.
            Event::Key(key) if key.kind != KeyEventKind::Release => {
                keys::action(self.context(), key)
                    .filter(|_| !self.modes.last().is_some_and(|mode| mode.takes_as_text(key)))
            }
            Event::Paste(_) => None,
            _ => return,
        };
        if self.busy.is_some() {
            match action {
                Some(Action::Back) => return self.cancel(),
                Some(Action::Quit) => self.cancel(),
                Some(Action::Suspend) => {}
                // Another setting need not wait for a run that it will replace.
                Some(Action::Change(_))
                    if self.queued.is_empty()
                        && self.explorer.as_ref().is_some_and(Explorer::is_changing) => {}
                _ => return self.queued.push_back(event),
            }
        }
        self.notice = None;
        match action {
            Some(Action::Suspend) => self.suspended = true,
            // Help over an editor only closes, since the editor's text is not applied yet.
            Some(Action::Quit) if matches!(self.modes[..], [Mode::Editor(_), ..]) => {
                drop(self.modes.pop())
            }
            Some(Action::Quit) => self.leave(|app| app.exit = Some(None)),
            Some(Action::Help) if !matches!(self.modes.last(), Some(Mode::Help(_))) => {
                self.show_help()
            }
            _ => match (self.modes.pop(), action) {
                (Some(mode), _) => mode.handle(self, action, event),
                (None, Some(action)) => self.act(action),
                (None, None) => {}
            },
        }
    }

    /// Applies an action to the steps, or else to the picker.
    pub(super) fn act(&mut self, action: Action) {
        if self.explorer.is_some() { self.explore(action) } else { self.pick(action) }
    }

    /// Starts slow work in place of any other, and passes its result to `then`.
    pub(super) fn spawn<T: Send + 'static>(
        &mut self,
        task: impl FnOnce(&RunHandle) -> T + Send + 'static,
        then: impl FnOnce(&mut Self, T) + Send + 'static,
        on_cancel: impl FnOnce(&mut Self) + Send + 'static,
    ) {
        let run_handle = Arc::<RunHandle>::default();
        let busy = Busy {
            run_handle: Arc::clone(&run_handle),
            since: Instant::now(),
            on_cancel: Box::new(on_cancel),
        };
        self.busy.replace(busy).inspect(|replaced| replaced.run_handle.cancel());
        let task = move |run_handle: &RunHandle| -> Then {
            let result = task(run_handle);
            Box::new(move |app| then(app, result))
        };
        self.unsent = Some(Work { run_handle, task: Box::new(task) });
    }

    pub(super) fn take_work(&mut self) -> Option<Work> {
        self.unsent.take()
    }

    pub(super) fn finish(&mut self, finished: Finished) {
        if self.busy.take_if(|busy| Arc::ptr_eq(&busy.run_handle, &finished.run_handle)).is_some() {
            (finished.then)(self);
            std::mem::take(&mut self.queued).into_iter().for_each(|event| self.handle(event));
        }
    }

    /// Does all pending work on this thread, for tests and benchmarks that have no terminal.
    pub fn settle(&mut self) {
        while let Some(work) = self.take_work() {
            self.finish(work.run());
        }
    }

    fn cancel(&mut self) {
        if let Some(busy) = self.busy.take() {
            busy.run_handle.cancel();
            self.queued.clear();
            self.notice = Some(Notice::Info("Cancelled.".into()));
            (busy.on_cancel)(self);
        }
    }

    /// How soon something happens without a key. A still screen needs no timer.
    pub(super) fn tick_interval(&self) -> Option<Duration> {
        match self.busy {
            Some(_) => Some(Duration::from_millis(80)),
            None => self.explorer.as_ref().filter(|_| self.modes.is_empty())?.tick_interval(),
        }
    }

    /// Plays on, or notices that one of the job's files has changed. Returns whether to draw.
    pub fn tick(&mut self) -> bool {
        self.busy.is_some()
            || (self.modes.is_empty()
                && (self.reload_changed_job() || self.rerun_if_files_changed() || self.play_on()))
    }

    pub(super) fn problem(&mut self, message: impl std::fmt::Display) {
        self.notice = Some(Notice::Problem(format!("{message:#}")));
    }

    pub(super) fn inform(&mut self, message: impl Into<String>) {
        self.notice = Some(Notice::Info(message.into()));
    }

    /// Ends any work, and returns what to tell the user once the terminal is theirs again.
    pub(super) fn close(mut self, interrupted: bool) -> Option<String> {
        self.cancel();
        let exit = self.exit.take();
        let stopped = || {
            self.rescue().map_or("the explorer was stopped".into(), |path| {
                format!("the explorer was stopped. Your unsaved edits are in {}", path.display())
            })
        };
        exit.unwrap_or_else(|| interrupted.then(stopped))
    }
}

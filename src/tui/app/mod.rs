//! From an event to whoever handles it: the active mode, the open job, or the picker.

mod checking;
mod effects;

use std::cell::Cell;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyEvent, KeyEventKind};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::explorer::{Explorer, PaneMetrics, RunKind};
use super::keys::{self, Action, DialogAction, ExplorerAction};
use super::modes::{Confirm, Help, Keystroke, Leave, Mode, ModeOutcome, Request, saving};
use super::notice::Notice;
use super::opening::Opener;
use super::state::{Busy, State};
use super::view;
use super::worker::{Finished, Work, WorkResult};
use crate::run_handle::RunHandle;
use crate::scenario::Machine;

/// How often the progress bar is drawn.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(80);

pub struct App {
    state: State,
    machine: Machine,
    pub(super) wants_to_suspend: bool,
    exit: Option<Exit>,
    /// Until then, a file that cannot be opened ends the program with its error.
    has_used_picker: bool,
    /// Work that the worker has not been given yet.
    unsent: Option<Work>,
    /// Keys that were pressed during a run, and apply when it ends.
    queued: VecDeque<Event>,
    /// Set from asking for consent until the question is drawn. No key counts meanwhile.
    unseen_question: Cell<bool>,
}

/// Why the program ends.
enum Exit {
    Quit,
    Error(String),
}

impl App {
    pub fn new(machine: Machine, opener: Option<Opener>, (columns, rows): (u16, u16)) -> Self {
        let mut app = Self {
            state: State::new(Rect::new(0, 0, columns, rows)),
            machine,
            wants_to_suspend: false,
            exit: None,
            has_used_picker: false,
            unsent: None,
            queued: VecDeque::new(),
            unseen_question: Cell::new(false),
        };
        if let Some(opener) = opener {
            app.spawn(None, |run_handle| WorkResult::OpenedAtStart(opener(run_handle)));
        }
        app
    }

    pub fn draw(&self, buffer: &mut Buffer) {
        view::draw(&self.state, buffer);
        self.unseen_question.set(false);
    }

    pub(super) fn has_unseen_question(&self) -> bool {
        self.unseen_question.get()
    }

    pub fn has_quit(&self) -> bool {
        self.exit.is_some()
    }

    pub fn handle(&mut self, event: Event) {
        let event = keys::normalize(event);
        let action = match event {
            Event::Resize(columns, rows) => {
                self.state.area = Rect::new(0, 0, columns, rows);
                return;
            }
            _ if self.has_unseen_question() => return,
            // Windows also reports each release.
            Event::Key(key) if key.kind != KeyEventKind::Release => self.action_of(key),
            Event::Paste(_) => None,
            _ => return,
        };
        if self.state.busy.is_some() {
            if action.is_some_and(Action::is_back) {
                if !self.is_between_stops() {
                    self.cancel();
                }
                return;
            } else if action == Some(Action::Quit) {
                self.cancel();
            } else if !self.may_act_while_busy(action) {
                self.queued.push_back(event);
                return;
            }
        }
        self.state.notice = None;
        self.dispatch(Keystroke { action, event });
    }

    /// Whether a lesson has only just begun a stop's run. Esc is then a clicker's, not a cancel.
    fn is_between_stops(&self) -> bool {
        let has_just_begun = |busy: &Busy| busy.since.elapsed() < Duration::from_secs(1);
        self.state.explorer.as_ref().is_some_and(Explorer::is_in_lesson)
            && self.state.busy.as_ref().is_some_and(has_just_begun)
    }

    fn action_of(&self, key: KeyEvent) -> Option<Action> {
        if self.state.modes.last().is_some_and(|mode| mode.takes_as_text(key)) {
            return None;
        }
        keys::action(self.state.context(), key)
    }

    fn may_act_while_busy(&self, action: Option<Action>) -> bool {
        match action {
            Some(Action::Suspend) => true,
            // The first findings can be read and opened while the check goes on.
            Some(Action::Dialog(DialogAction::Move(_) | DialogAction::Enter)) => {
                self.queued.is_empty() && matches!(self.state.modes.last(), Some(Mode::Findings(_)))
            }
            // Another setting need not wait for a run that it will replace.
            Some(Action::Explorer(action)) => {
                action.changes_settings()
                    && self.queued.is_empty()
                    && self.state.explorer.as_ref().is_some_and(Explorer::is_trying_settings)
            }
            _ => false,
        }
    }

    fn dispatch(&mut self, keystroke: Keystroke) {
        let state = &mut self.state;
        let is_editing = matches!(state.modes.first(), Some(Mode::Editor(_)));
        let shows_help = matches!(state.modes.last(), Some(Mode::Help(_)));
        match keystroke.action {
            Some(Action::Suspend) => self.wants_to_suspend = true,
            // Help over an editor only closes, since the editor's text is not applied yet.
            Some(Action::Quit) if is_editing => _ = state.modes.pop(),
            Some(Action::Quit) => {
                let request = saving::ask_before_leaving(state.explorer.as_ref(), Leave::Quit);
                self.fulfil(request);
            }
            Some(Action::Help) if !shows_help => {
                let about = state.context();
                state.modes.push(Mode::Help(Help { about, scroll: 0 }));
            }
            _ if !state.modes.is_empty() => self.pass_to_mode(keystroke),
            Some(Action::Explorer(action)) => self.explore(action),
            Some(Action::Dialog(action)) => {
                if let Some(request) = state.picker.handle(action, &self.machine) {
                    self.fulfil(request);
                }
            }
            Some(Action::Help | Action::Editor(_)) | None => {}
        }
    }

    fn pass_to_mode(&mut self, keystroke: Keystroke) {
        let state = &mut self.state;
        let Some(mode) = state.modes.last_mut() else { return };
        match mode.handle(keystroke, state.explorer.as_mut(), state.area) {
            ModeOutcome::Stay => {}
            ModeOutcome::StayWith(request) => self.fulfil(request),
            ModeOutcome::Close => _ = state.modes.pop(),
            ModeOutcome::CloseWith(request) => {
                state.modes.pop();
                self.fulfil(request);
            }
        }
    }

    fn explore(&mut self, action: ExplorerAction) {
        let panes =
            if action.needs_panes() { view::measure(&self.state) } else { PaneMetrics::default() };
        self.with_explorer(|explorer| explorer.update(action, panes));
    }

    /// Starts slow work in place of any other. `run` is given up if the user cancels it.
    fn spawn(
        &mut self,
        run: Option<RunKind>,
        task: impl FnOnce(&RunHandle) -> WorkResult + Send + 'static,
    ) {
        let run_handle = Arc::<RunHandle>::default();
        let busy = Busy {
            run_handle: Arc::clone(&run_handle),
            since: Instant::now(),
            run,
            verdicts: None,
        };
        if let Some(replaced) = self.state.busy.replace(busy) {
            replaced.run_handle.cancel();
        }
        self.unsent = Some(Work { run_handle, task: Box::new(task) });
    }

    pub(super) fn take_work(&mut self) -> Option<Work> {
        self.unsent.take()
    }

    pub(super) fn finish(&mut self, finished: Finished) {
        let is_awaited = |busy: &Busy| Arc::ptr_eq(&busy.run_handle, &finished.run_handle);
        if !self.state.busy.as_ref().is_some_and(is_awaited) {
            return;
        }
        self.state.busy = None;
        self.receive(*finished.result);
        for event in std::mem::take(&mut self.queued) {
            self.handle(event);
        }
    }

    /// Does all pending work on this thread, for tests and benchmarks that have no terminal.
    pub fn settle(&mut self) {
        while let Some(work) = self.take_work() {
            self.finish(work.run());
        }
    }

    fn cancel(&mut self) {
        let Some(busy) = self.state.busy.take() else { return };
        busy.run_handle.cancel();
        self.queued.clear();
        self.state.notice = match (busy.run, &mut self.state.explorer) {
            (Some(run), Some(explorer)) => explorer.give_up(run, "The run was cancelled.".into()),
            _ => Some(Notice::info("Cancelled.")),
        };
    }

    /// How soon something happens without a key. A still screen needs no timer.
    pub(super) fn tick_interval(&self) -> Option<Duration> {
        if self.state.busy.is_some() {
            Some(PROGRESS_INTERVAL)
        } else if self.state.modes.is_empty() {
            self.state.explorer.as_ref()?.tick_interval()
        } else {
            None
        }
    }

    /// Plays on, or notices that one of the job's files has changed. Returns whether to draw.
    pub fn tick(&mut self) -> bool {
        if self.state.busy.is_some() {
            self.show_findings_so_far();
            return true;
        }
        if !self.state.modes.is_empty() {
            return false;
        }
        let Some(explorer) = &mut self.state.explorer else { return false };
        if let Some(changed) = explorer.take_job_changed_on_disk() {
            let would_lose_edits = explorer.is_script_unsaved(&changed.id);
            let question = format!(
                "{} has changed on disk. Load it, and lose the edits that you made here?",
                changed.script.name
            );
            let mut request = Request::ReloadJob(changed);
            if would_lose_edits {
                request = Request::confirm(Confirm::new(question, request));
            }
            self.fulfil(request);
        } else if let Some(effect) = explorer.rerun_if_files_changed() {
            self.perform(effect);
        } else if explorer.playing {
            self.state.notice = None;
            self.with_explorer(Explorer::step_forward);
        } else {
            return false;
        }
        true
    }

    /// Ends any work, and returns what to tell the user once the terminal is theirs again.
    pub(super) fn close(mut self, was_interrupted: bool) -> Option<String> {
        self.cancel();
        match self.exit {
            Some(Exit::Error(message)) => Some(message),
            None if was_interrupted => Some(self.rescue_edits()),
            Some(Exit::Quit) | None => None,
        }
    }

    /// Keeps unsaved edits, those still in an editor too, and returns the message that says where.
    fn rescue_edits(&mut self) -> String {
        let stopped = "the explorer was stopped";
        let Some(explorer) = &mut self.state.explorer else { return stopped.into() };
        for mode in &self.state.modes {
            if let Mode::Editor(editor) = mode {
                explorer.scenario = explorer.edited_scenario(editor.edit());
            }
        }
        match saving::rescue(explorer) {
            Some(path) => format!("{stopped}. Your unsaved edits are in {}", path.display()),
            None => stopped.into(),
        }
    }
}

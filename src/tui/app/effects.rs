//! Doing what the explorer, the modes and the worker hand back.

use anyhow::Result;

use super::{App, Exit};
use crate::tui::explorer::{Effect, Explorer};
use crate::tui::keys::ExplorerAction;
use crate::tui::modes::saving::{self, RunToSave};
use crate::tui::modes::{
    BoundaryEditor, ColumnChooser, Confirm, Editor, Leave, Mode, Prompt, Purpose, Quiz, Request,
    open_typed_file,
};
use crate::tui::notice::Notice;
use crate::tui::opening::Opened;
use crate::tui::view;
use crate::tui::worker::WorkResult;

impl App {
    /// Changes the open job, and performs the effects that come back.
    pub(super) fn with_explorer<Effects: IntoIterator<Item = Effect>>(
        &mut self,
        change: impl FnOnce(&mut Explorer) -> Effects,
    ) {
        let Some(explorer) = &mut self.state.explorer else { return };
        for effect in change(explorer) {
            self.perform(effect);
        }
    }

    /// Does what the explorer asks for.
    pub(super) fn perform(&mut self, effect: Effect) {
        let Some(explorer) = &self.state.explorer else { return };
        match effect {
            Effect::Notify(notice) => self.state.notice = Some(notice),
            Effect::Start(task) => {
                self.spawn(task.run_kind(), |run_handle| {
                    WorkResult::Explorer(task.run(run_handle))
                });
            }
            Effect::AskWhatToFind => {
                self.fulfil(Request::prompt(Prompt::new("Find a key or text", Purpose::Query)));
            }
            Effect::Select(subject) => {
                if let Some(place) = view::locate(&self.state, &subject)
                    && let Some(explorer) = &mut self.state.explorer
                {
                    explorer.pane = place.pane;
                    explorer.selection = Some(place.row);
                }
            }
            Effect::Quiz(question, hidden_step) => {
                self.state.modes.push(Mode::Quiz(Quiz { question, selected: None, hidden_step }));
            }
            Effect::ChooseColumns(reason) => {
                if let Some(chooser) = ColumnChooser::new(&explorer.scenario, &reason) {
                    self.state.modes.push(Mode::Columns(chooser));
                }
            }
            Effect::MoveBoundaries => match explorer.trace().and_then(BoundaryEditor::new) {
                Some(editor) => self.state.modes.push(Mode::Boundaries(editor)),
                None => {
                    let message = "A boundary lies between two reducers that have keys. Press r to add a reducer.";
                    self.state.notice = Some(Notice::info(message));
                }
            },
            Effect::EditInput(cursor) => {
                self.push_mode(
                    Editor::of_input(&explorer.scenario.input, cursor).map(Mode::Editor),
                );
            }
            Effect::EditJob(job) => self.push_mode(Editor::of_job(job).map(Mode::Editor)),
            Effect::Check => self.start_check(),
            Effect::Save => self.fulfil(saving::ask_for_next_file(explorer, None, None)),
            Effect::Close => {
                self.fulfil(saving::ask_before_leaving(Some(explorer), Leave::ToPicker))
            }
        }
    }

    /// Does what a mode or the picker asks for.
    pub(super) fn fulfil(&mut self, request: Request) {
        match request {
            Request::Effect(effect) => self.perform(effect),
            Request::Explore(action) => self.explore(action),
            Request::Reveal(answer) => {
                self.state.notice = Some(Notice::Answer(answer));
                if self.state.explorer.as_ref().is_some_and(Explorer::is_in_lesson) {
                    self.with_explorer(|explorer| explorer.show_stop(false));
                }
            }
            Request::Notify(notice) => self.state.notice = Some(notice),
            Request::Push(mode) => self.state.modes.push(*mode),
            Request::Typed(purpose, text) => self.accept_typed(purpose, text),
            Request::Open(opener) => {
                self.has_used_picker = true;
                self.spawn(None, |run_handle| WorkResult::Opened(opener(run_handle)));
            }
            Request::Begin(opened) => self.begin(*opened),
            Request::BeginInEditor(opened) => {
                self.begin(*opened);
                self.explore(ExplorerAction::EditInput);
            }
            Request::ApplyEdit(edit) => self.with_explorer(|explorer| [explorer.apply_edit(edit)]),
            Request::CloseEditor(edit) => {
                self.state.modes.pop();
                if let Some(edit) = edit {
                    self.fulfil(Request::ApplyEdit(edit));
                }
            }
            Request::ReloadJob(job) => self.with_explorer(|explorer| [explorer.reload_job(job)]),
            Request::SaveAndLeave(leave) => {
                let Some(explorer) = &self.state.explorer else { return };
                self.fulfil(saving::ask_for_next_file(explorer, None, Some(leave)));
            }
            Request::Write(pending) => {
                let Some(explorer) = &mut self.state.explorer else { return };
                for request in pending.write(explorer) {
                    self.fulfil(request);
                }
            }
            Request::Leave(Leave::ToPicker) => {
                if let Some(explorer) = self.state.explorer.take() {
                    explorer.discard();
                }
            }
            Request::Leave(Leave::Quit) => self.exit = Some(Exit::Quit),
        }
    }

    /// Takes the result of slow work.
    pub(super) fn receive(&mut self, result: WorkResult) {
        match result {
            WorkResult::OpenedAtStart(Ok(opened)) | WorkResult::Opened(Ok(opened)) => {
                self.begin_with_consent(opened);
            }
            WorkResult::OpenedAtStart(Err(error)) => {
                self.exit = Some(Exit::Error(format!("{error:#}")));
            }
            WorkResult::Explorer(result) => self.with_explorer(|explorer| explorer.finish(result)),
            WorkResult::Checked(Ok(verdict)) => self.show_verdict(verdict),
            WorkResult::ReadyToSave(Ok(pending)) => self.fulfil(pending.into_request()),
            WorkResult::Opened(Err(error))
            | WorkResult::Checked(Err(error))
            | WorkResult::ReadyToSave(Err(error)) => {
                self.state.notice = Some(Notice::problem(error));
            }
        }
    }

    fn accept_typed(&mut self, purpose: Purpose, text: String) {
        match purpose {
            Purpose::Query => self.with_explorer(|explorer| [explorer.find(text)]),
            Purpose::Boundary => {
                if let Some(Mode::Boundaries(editor)) = self.state.modes.last_mut()
                    && let Some(trace) = self.state.explorer.as_ref().and_then(Explorer::trace)
                    && let Err(error) = editor.put_at(trace, text)
                {
                    self.state.notice = Some(Notice::problem(error));
                }
            }
            Purpose::FileToOpen => self.fulfil(open_typed_file(&text, self.machine.clone())),
            Purpose::InputPath(paths) => self.fulfil(paths.add(&text, self.machine.clone())),
            Purpose::JobFile(job, leave) => {
                let Some(explorer) = &self.state.explorer else { return };
                self.fulfil(saving::write_job(explorer, job, &text, leave));
            }
            Purpose::RunFile(leave) => {
                let Some(explorer) = &self.state.explorer else { return };
                let run = RunToSave::new(explorer, &text, leave);
                self.spawn(None, |_| WorkResult::ReadyToSave(run.into_write()));
            }
        }
    }

    /// Opens a mode, or says why it cannot be had.
    fn push_mode(&mut self, mode: Result<Mode>) {
        match mode {
            Ok(mode) => self.state.modes.push(mode),
            Err(error) => self.state.notice = Some(Notice::problem(error)),
        }
    }

    fn begin_with_consent(&mut self, opened: Opened) {
        if opened.foreign_code.is_empty() {
            self.begin(opened);
        } else {
            self.state.modes.push(Mode::Confirm(Confirm::consent(opened)));
            self.unseen_question.set(true);
        }
    }

    fn begin(&mut self, opened: Opened) {
        if opened.needs_rehearsal {
            let result =
                if self.has_used_picker { WorkResult::Opened } else { WorkResult::OpenedAtStart };
            self.spawn(None, move |run_handle| result(opened.rehearsed(run_handle)));
            return;
        }
        let (explorer, first_run) = Explorer::open(opened);
        self.state.explorer = Some(explorer);
        self.with_explorer(|_| first_run);
    }
}

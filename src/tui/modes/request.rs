//! What a mode or the picker hands back for the app to do.

use super::saving::PendingWrite;
use super::{Confirm, Mode, Prompt, Purpose};
use crate::tui::explorer::{ChangedJob, Edit, Effect};
use crate::tui::keys::ExplorerAction;
use crate::tui::notice::{Answer, Notice};
use crate::tui::opening::{Opened, Opener};

pub enum ModeOutcome {
    Stay,
    StayWith(Request),
    Close,
    CloseWith(Request),
}

pub enum Request {
    /// What the explorer returned when the mode changed it.
    Effect(Effect),
    /// Act as if this key had been pressed in the steps.
    Explore(ExplorerAction),
    Notify(Notice),
    /// Say how a question was answered, and show what it hid.
    Reveal(Answer),
    Push(Box<Mode>),
    /// A prompt's answer.
    Typed(Purpose, String),
    /// Read something to explore, off the drawing thread.
    Open(Opener),
    /// Explore what has been read, and agreed to.
    Begin(Box<Opened>),
    /// Begin with an input that is still to be typed.
    BeginInEditor(Box<Opened>),
    ApplyEdit(Edit),
    /// Close the editor under a question, and apply its changes if there are any to keep.
    CloseEditor(Option<Edit>),
    ReloadJob(ChangedJob),
    SaveAndLeave(Leave),
    Write(Box<PendingWrite>),
    /// Leave without a further question.
    Leave(Leave),
}

#[derive(Clone, Copy)]
pub enum Leave {
    ToPicker,
    Quit,
}

impl Request {
    pub fn push(mode: Mode) -> Self {
        Self::Push(Box::new(mode))
    }

    pub fn prompt(prompt: Prompt) -> Self {
        Self::push(Mode::Prompt(Box::new(prompt)))
    }

    pub fn confirm(confirm: Confirm) -> Self {
        Self::push(Mode::Confirm(confirm))
    }

    pub fn problem(error: impl std::fmt::Display) -> Self {
        Self::Notify(Notice::problem(error))
    }
}

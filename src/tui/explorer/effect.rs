//! What the explorer cannot do itself, and so hands back to its caller.

use super::edits::JobToEdit;
use super::stepping::StepRef;
use super::task::Task;
use crate::explain::Question;
use crate::input::table::ChooseColumns;
use crate::trace::Subject;
use crate::tui::notice::Notice;

pub enum Effect {
    Notify(Notice),
    /// Do slow work off the drawing thread, and give its result to `Explorer::finish`.
    Start(Box<Task>),
    AskWhatToFind,
    /// Select the row that shows this. Only the view knows which that is.
    Select(Subject),
    /// Ask a question before the step that answers it is shown.
    Quiz(Question, StepRef),
    ChooseColumns(ChooseColumns),
    MoveBoundaries,
    EditInput(InputCursor),
    EditJob(JobToEdit),
    Check,
    Save,
    /// Go back to the picker.
    Close,
}

/// A line in one of the editor's files. Both count from 0.
#[derive(Clone, Copy, Default)]
pub struct InputCursor {
    pub file: usize,
    pub line: usize,
}

impl Effect {
    pub(super) fn inform(message: impl Into<String>) -> Self {
        Self::Notify(Notice::info(message))
    }

    pub(super) fn start(task: Task) -> Self {
        Self::Start(Box::new(task))
    }
}

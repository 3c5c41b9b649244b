//! What a key can ask for, grouped by who answers it.

use crate::trace::Phase;
use crate::tui::screen::Screen;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Action {
    Help,
    Suspend,
    Quit,
    Explorer(ExplorerAction),
    Dialog(DialogAction),
    Editor(EditorAction),
}

/// An action on an open job. An `isize` is a direction: 1 or -1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ExplorerAction {
    Forward,
    Backward,
    Jump(Destination),
    TogglePlaying,
    Speed(isize),
    Select(Movement),
    Enter,
    Back,
    /// Close the job, and go to the picker.
    Close,
    Find,
    FindNext,
    TogglePairs,
    ToggleScreen(Screen),
    ToggleDiagnosis,
    MoveBoundaries,
    Change(Setting),
    ChangeMappers(isize),
    ResetSettings,
    ChangeCluster(ClusterChange),
    EditInput,
    EditJob,
    Check,
    TogglePredicting,
    ToggleLesson,
    Save,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Destination {
    FirstStep,
    LastStep,
    Phase(Phase),
    Round(isize),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Movement {
    /// To the next or the earlier pane, list or boundary.
    Switch(isize),
    Rows(isize),
    /// Many rows at once.
    Leap(isize),
}

/// A setting of what comes after map.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Setting {
    Reducers(isize),
    Combiner,
    Partitioner,
    ValueOrder,
}

/// A change to the simulated cluster. A fault is for the selected worker.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ClusterChange {
    Kill,
    Slow,
    Backups,
    Workers(isize),
    Reset,
}

/// An action in the picker, or in a mode that asks something. Each takes only a few of these.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum DialogAction {
    Enter,
    Back,
    Move(Movement),
    Forward,
    Backward,
    Yes,
    No,
    Choose(usize),
    TypeValue,
    ToggleDiagnosis,
    StopPredicting,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum EditorAction {
    Apply,
    Back,
    Undo,
    Redo,
    SelectAll,
    Copy,
    Cut,
    Paste,
    NextFile,
}

impl Action {
    /// Whether this is Esc, which also cancels a run.
    pub fn is_back(self) -> bool {
        matches!(
            self,
            Self::Explorer(ExplorerAction::Back)
                | Self::Dialog(DialogAction::Back)
                | Self::Editor(EditorAction::Back)
        )
    }
}

impl ExplorerAction {
    pub fn changes_settings(self) -> bool {
        matches!(self, Self::Change(_) | Self::ChangeMappers(_) | Self::ResetSettings)
    }

    /// Whether the outcome depends on what the panes hold.
    pub fn needs_panes(self) -> bool {
        matches!(self, Self::Select(_) | Self::Enter)
    }
}

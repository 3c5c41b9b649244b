//! The one table of keys. Dispatch, the footer, the help and the README's table all come from it.

use super::action::Action::{self, Dialog, Editor, Explorer};
use super::action::Movement::{Leap, Rows, Switch};
use super::action::{
    ClusterChange, Destination, DialogAction, EditorAction, ExplorerAction, Setting,
};
use crate::trace::Phase;
use crate::tui::screen::Screen;

/// Where keys mean the same.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Context {
    Picker,
    Steps,
    /// The steps, while a lesson leads.
    Lesson,
    Lab,
    Rounds,
    Timeline,
    /// The timeline, while a lesson leads.
    LessonTimeline,
    Boundaries,
    Editor,
    Prompt,
    Confirm,
    Columns,
    Question,
    Findings,
    Help,
}

/// One line of the help: related keys, and where they apply.
pub struct Binding {
    pub(super) contexts: &'static [Context],
    /// Each action after the names of its keys.
    pub(super) actions: &'static [(&'static str, Action)],
    pub help: &'static str,
    pub(super) hint: Option<Hint>,
}

/// How the footer shows a binding.
#[derive(Clone, Copy)]
pub struct Hint {
    pub keys: &'static str,
    pub text: &'static str,
    /// A footer that is short of room drops the highest rank first.
    pub(super) rank: u8,
}

const fn bind(
    contexts: &'static [Context],
    actions: &'static [(&'static str, Action)],
    help: &'static str,
) -> Binding {
    Binding { contexts, actions, help, hint: None }
}

impl Binding {
    const fn hint(self, keys: &'static str, text: &'static str, rank: u8) -> Self {
        Self { hint: Some(Hint { keys, text, rank }), ..self }
    }

    /// Its keys, action by action.
    pub fn keys(&self) -> Vec<&'static str> {
        self.actions.iter().map(|(keys, _)| *keys).collect()
    }
}

const fn phase(phase: Phase) -> Action {
    Explorer(Jump(Destination::Phase(phase)))
}

use Context as In;
use ExplorerAction::*;

const STEPPING: &[Context] = &[In::Steps, In::Lesson];
const EXPLORING: &[Context] = &[In::Steps, In::Lesson, In::Lab];
const TIMELINES: &[Context] = &[In::Timeline, In::LessonTimeline];
const MOVING_IN_TIME: &[Context] = &[In::Steps, In::Lesson, In::Timeline, In::LessonTimeline];
const IN_ONE_ROUND: &[Context] =
    &[In::Steps, In::Lesson, In::Lab, In::Timeline, In::LessonTimeline];
const ON_ANY_SCREEN: &[Context] =
    &[In::Steps, In::Lesson, In::Lab, In::Rounds, In::Timeline, In::LessonTimeline];
const NOT_TYPING: &[Context] = &[
    In::Picker,
    In::Steps,
    In::Lesson,
    In::Lab,
    In::Rounds,
    In::Timeline,
    In::LessonTimeline,
    In::Boundaries,
    In::Columns,
    In::Question,
    In::Findings,
    In::Help,
];

type Keys = &'static [(&'static str, Action)];
const FORWARD_KEYS: &str = "→ l Space PgDn";
const BACKWARD_KEYS: &str = "← h PgUp";
const STEP: Keys = &[(FORWARD_KEYS, Explorer(Forward)), (BACKWARD_KEYS, Explorer(Backward))];
const PANE_ROWS: Keys = &[("↑ k", Explorer(Select(Rows(-1)))), ("↓ j", Explorer(Select(Rows(1))))];
const DIALOG_ROWS: Keys =
    &[("↑ k", Dialog(DialogAction::Move(Rows(-1)))), ("↓ j", Dialog(DialogAction::Move(Rows(1))))];
const DIALOG_ENTER: Keys = &[("Enter", Dialog(DialogAction::Enter))];
const DIALOG_ESC: Keys = &[("Esc", Dialog(DialogAction::Back))];

#[rustfmt::skip]
pub(super) static TABLE: &[Binding] = &[
    // An open job.
    bind(&[In::Steps, In::Lab], STEP, "step forwards, back").hint("←→", "step", 0),
    bind(&[In::Lesson, In::LessonTimeline], STEP, "next, previous stop").hint("←→", "next stop", 0),
    bind(&[In::Timeline], STEP, "next, earlier event").hint("←→", "event", 0),
    bind(TIMELINES, PANE_ROWS, "select a worker").hint("↑↓", "worker", 0),
    bind(TIMELINES, &[("d", Explorer(ChangeCluster(ClusterChange::Kill)))],
        "kill it now, or undo that").hint("d", "kill", 0),
    bind(TIMELINES, &[("z", Explorer(ChangeCluster(ClusterChange::Slow)))],
        "slow it, or undo that").hint("z", "slow", 0),
    bind(TIMELINES, &[("b", Explorer(ChangeCluster(ClusterChange::Backups)))],
        "backups on or off").hint("b", "backups", 0),
    bind(TIMELINES, &[
        ("w", Explorer(ChangeCluster(ClusterChange::Workers(1)))),
        ("W", Explorer(ChangeCluster(ClusterChange::Workers(-1)))),
    ], "more, fewer workers").hint("w/W", "workers", 1),
    bind(TIMELINES, &[("0", Explorer(ChangeCluster(ClusterChange::Reset)))], "reset the cluster"),
    bind(TIMELINES, &[
        ("Tab", Explorer(Select(Switch(1)))), ("Shift-Tab", Explorer(Select(Switch(-1)))),
    ], "next, earlier attempt").hint("Tab", "attempt", 5),
    bind(TIMELINES, &[("Enter", Explorer(Enter))], "open its task's steps").hint("⏎", "open", 1),
    bind(EXPLORING, &[
        ("1", phase(Phase::Input)), ("2", phase(Phase::Map)), ("3", phase(Phase::Partition)),
        ("4", phase(Phase::Shuffle)), ("5", phase(Phase::Reduce)), ("6", phase(Phase::Output)),
    ], "start of a phase").hint("1-6", "phase", 2),
    bind(MOVING_IN_TIME, &[
        ("Home", Explorer(Jump(Destination::FirstStep))),
        ("End", Explorer(Jump(Destination::LastStep))),
    ], "first step, last step"),
    bind(IN_ONE_ROUND, &[
        ("[", Explorer(Jump(Destination::Round(-1)))), ("]", Explorer(Jump(Destination::Round(1)))),
    ], "earlier, later round"),
    bind(ON_ANY_SCREEN, &[("O", Explorer(ToggleScreen(Screen::Rounds)))], "table of rounds")
        .hint("O", "rounds", 4),
    bind(ON_ANY_SCREEN, &[("T", Explorer(ToggleScreen(Screen::Timeline)))], "cluster timeline")
        .hint("T", "timeline", 8),
    bind(&[In::Rounds], PANE_ROWS, "select a round").hint("↑↓", "select", 1),
    bind(&[In::Rounds], &[("Enter", Explorer(Enter))], "open the round").hint("⏎", "open", 1),
    bind(MOVING_IN_TIME, &[("a", Explorer(TogglePlaying))], "play or pause").hint("a", "play", 6),
    bind(MOVING_IN_TIME, &[("+ =", Explorer(Speed(1))), ("-", Explorer(Speed(-1)))], "faster, slower"),
    bind(EXPLORING, &[
        ("Tab", Explorer(Select(Switch(1)))), ("Shift-Tab", Explorer(Select(Switch(-1)))),
    ], "next, earlier pane").hint("Tab", "pane", 8),
    bind(STEPPING, PANE_ROWS, "select a row").hint("↑↓", "select", 3),
    bind(&[In::Lab], PANE_ROWS, "scroll").hint("↑↓", "scroll", 7),
    bind(ON_ANY_SCREEN, &[
        ("K", Explorer(Select(Leap(-1)))), ("J", Explorer(Select(Leap(1)))),
    ], "a tenth of the rows"),
    bind(EXPLORING, &[("Enter", Explorer(Enter))], "follow the row").hint("⏎", "follow", 3),
    bind(STEPPING, &[("/", Explorer(Find)), ("n", Explorer(FindNext))], "find a key or text, next")
        .hint("/", "find", 9),
    bind(STEPPING, &[("v", Explorer(TogglePairs))], "pairs or key groups").hint("v", "view", 8),
    bind(EXPLORING, &[("o", Explorer(ToggleScreen(Screen::Overview)))], "overview of the job")
        .hint("o", "overview", 8),
    bind(IN_ONE_ROUND, &[("L", Explorer(ToggleScreen(Screen::Lab)))], "partition lab")
        .hint("L", "lab", 9),
    bind(EXPLORING, &[("B", Explorer(MoveBoundaries))], "move boundaries")
        .hint("B", "boundaries", 9),
    bind(EXPLORING, &[("w", Explorer(ToggleDiagnosis))], "cause of the skew").hint("w", "why", 10),
    bind(ON_ANY_SCREEN, &[
        ("r", Explorer(Change(Setting::Reducers(1)))),
        ("R", Explorer(Change(Setting::Reducers(-1)))),
    ], "more, fewer reducers").hint("r/R", "reducers", 9),
    bind(IN_ONE_ROUND, &[
        ("m", Explorer(ChangeMappers(1))), ("M", Explorer(ChangeMappers(-1))),
    ], "more, fewer mappers"),
    bind(ON_ANY_SCREEN, &[("c", Explorer(Change(Setting::Combiner)))], "combiner on or off")
        .hint("c", "combiner", 11),
    bind(IN_ONE_ROUND, &[("p", Explorer(Change(Setting::Partitioner)))], "next partitioner")
        .hint("p", "partitioner", 10),
    bind(EXPLORING, &[("x", Explorer(Change(Setting::ValueOrder)))], "scramble value order"),
    bind(EXPLORING, &[("0", Explorer(ResetSettings))], "reset the settings"),
    bind(STEPPING, &[("i", Explorer(EditInput))], "edit the input").hint("i", "input", 11),

    // Lists and pages.
    bind(&[In::Picker, In::Columns], &[
        ("Tab → l", Dialog(DialogAction::Move(Switch(1)))),
        ("Shift-Tab ← h", Dialog(DialogAction::Move(Switch(-1)))),
    ], "next, earlier list").hint("←→", "list", 3),
    bind(&[In::Picker, In::Columns, In::Question, In::Findings], DIALOG_ROWS, "select a row")
        .hint("↑↓", "select", 3),
    bind(&[In::Help, In::Confirm], DIALOG_ROWS, "scroll").hint("↑↓", "scroll", 7),
    bind(&[In::Help, In::Confirm], &[
        ("K", Dialog(DialogAction::Move(Leap(-1)))), ("J", Dialog(DialogAction::Move(Leap(1)))),
    ], "a tenth of the rows"),

    // Working on a job.
    bind(&[In::Steps, In::Lesson, In::Findings], &[("e", Explorer(EditJob))],
        "edit the job's code").hint("e", "edit job", 11),
    bind(STEPPING, &[("C", Explorer(Check))], "check for cluster bugs").hint("C", "check", 12),
    bind(&[In::Steps, In::Timeline], &[("P", Explorer(TogglePredicting))], "predict mode on or off"),
    bind(&[In::Steps, In::Lesson, In::Timeline, In::LessonTimeline, In::Findings], &[("t", Explorer(ToggleLesson))],
        "leave, rejoin a lesson").hint("t", "explore/rejoin", 12),
    bind(MOVING_IN_TIME, &[("s", Explorer(Save))], "save").hint("s", "save", 12),

    // Choosing a job, a dataset or key columns.
    bind(&[In::Picker, In::Columns], DIALOG_ENTER, "choose").hint("⏎", "choose", 1),
    bind(&[In::Columns], &[("y", Dialog(DialogAction::Yes)), ("n", Dialog(DialogAction::No))],
        "first row is a header, or data").hint("y/n", "header?", 2),

    // Moving boundaries.
    bind(&[In::Boundaries], &[("w", Dialog(DialogAction::ToggleDiagnosis))], "cause of the skew")
        .hint("w", "why", 10),
    bind(&[In::Boundaries], &[
        ("→ l", Dialog(DialogAction::Forward)), ("← h", Dialog(DialogAction::Backward)),
    ], "move it past the next key").hint("←→", "move", 0),
    bind(&[In::Boundaries], &[
        ("PgDn", Dialog(DialogAction::Move(Leap(1)))),
        ("PgUp", Dialog(DialogAction::Move(Leap(-1)))),
    ], "move it past a twentieth of the keys").hint("PgUp/Dn", "leap", 8),
    bind(&[In::Boundaries], &[
        ("Tab ↓", Dialog(DialogAction::Move(Switch(1)))),
        ("Shift-Tab ↑", Dialog(DialogAction::Move(Switch(-1)))),
    ], "pick a boundary").hint("Tab", "pick", 1),
    bind(&[In::Boundaries], &[("= v", Dialog(DialogAction::TypeValue))],
        "type its value, or just start typing").hint("=", "type", 2),
    bind(&[In::Boundaries], DIALOG_ENTER, "keep the boundaries").hint("⏎", "keep", 1),
    bind(&[In::Boundaries], DIALOG_ESC, "revert").hint("Esc", "revert", 1),

    // A question.
    bind(&[In::Question], &[("P", Dialog(DialogAction::StopPredicting))], "predict mode on or off"),
    bind(&[In::Question], &[
        ("a", Dialog(DialogAction::Choose(0))), ("b", Dialog(DialogAction::Choose(1))),
        ("c", Dialog(DialogAction::Choose(2))), ("d", Dialog(DialogAction::Choose(3))),
        ("e", Dialog(DialogAction::Choose(4))), ("f", Dialog(DialogAction::Choose(5))),
    ], "answer; or type the number itself").hint("a b …", "answer", 0),
    bind(&[In::Question], DIALOG_ENTER, "answer with the selection"),
    bind(&[In::Question], &[
        (FORWARD_KEYS, Dialog(DialogAction::Forward)),
        (BACKWARD_KEYS, Dialog(DialogAction::Backward)),
    ], "reveal, go back").hint("→", "reveal", 1),

    // The check's findings.
    bind(&[In::Findings], DIALOG_ENTER, "open the finding").hint("⏎", "open it", 0),
    bind(&[In::Findings], STEP, "close and move on").hint("←→", "move on", 0),

    // The editor.
    bind(&[In::Editor], &[("Ctrl-S", Editor(EditorAction::Apply))],
        "apply and rerun; this writes no file").hint("Ctrl-S", "rerun", 0),
    bind(&[In::Editor], &[
        ("Ctrl-Z", Editor(EditorAction::Undo)), ("Ctrl-Y", Editor(EditorAction::Redo)),
    ], "undo, redo").hint("Ctrl-Z", "undo", 2),
    bind(&[In::Editor], &[("Ctrl-A", Editor(EditorAction::SelectAll))],
        "select all; Shift with arrows selects"),
    bind(&[In::Editor], &[
        ("Ctrl-C", Editor(EditorAction::Copy)),
        ("Ctrl-X", Editor(EditorAction::Cut)),
        ("Ctrl-V", Editor(EditorAction::Paste)),
    ], "copy, cut, paste").hint("Ctrl-C/X/V", "clipboard", 6),
    bind(&[In::Editor], &[("Ctrl-N F6", Editor(EditorAction::NextFile))], "next file")
        .hint("Ctrl-N", "next file", 3),
    bind(&[In::Editor], &[("F1", Action::Help)], "help").hint("F1", "help", 4),

    // A line to type, and a question of yes or no.
    bind(&[In::Prompt], DIALOG_ENTER, "accept").hint("⏎", "accept", 0),
    bind(&[In::Confirm], &[("y Y", Dialog(DialogAction::Yes))], "yes").hint("y", "yes", 0),
    bind(&[In::Confirm], &[("n N", Dialog(DialogAction::No))], "no").hint("n", "no", 0),
    bind(&[In::Prompt, In::Confirm], &[("Esc Ctrl-C", Dialog(DialogAction::Back))], "cancel")
        .hint("Esc", "cancel", 1),

    // Nearly everywhere.
    bind(&[In::Steps, In::Lesson, In::Lab, In::Rounds, In::Question, In::Findings], &[("g", Explorer(Close))],
        "go to lessons and jobs").hint("g", "menu", 1),
    bind(TIMELINES, &[("g", Explorer(Close))], "go to lessons and jobs").hint("g", "menu", 8),
    bind(ON_ANY_SCREEN, &[("Esc", Explorer(Back))], "back, or cancel a run").hint("Esc", "back", 7),
    bind(&[In::Editor], &[("Esc", Editor(EditorAction::Back))], "back, or cancel a run")
        .hint("Esc", "back", 1),
    bind(&[In::Question], DIALOG_ESC, "go back, unless a lesson is asking"),
    bind(&[In::Picker, In::Columns, In::Findings, In::Help], DIALOG_ESC,
        "back, or cancel a run").hint("Esc", "back", 1),
    bind(NOT_TYPING, &[("? F1", Action::Help)], "help").hint("?", "help", 1),
    bind(NOT_TYPING, &[("Ctrl-Z", Action::Suspend)], "suspend"),
    bind(&[In::Prompt, In::Confirm], &[("Ctrl-Z", Action::Suspend)], "suspend"),
    bind(NOT_TYPING, &[("q Ctrl-C", Action::Quit)], "quit").hint("q", "quit", 1),
];

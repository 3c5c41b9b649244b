//! The one table of keys. Dispatch, the footer, the help and the README's table all come from it.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};

use crate::trace::Phase;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Action {
    Forward,
    Backward,
    First,
    Last,
    Jump(Phase),
    Round(isize),
    Play,
    Speed(isize),
    /// To the next or the earlier pane, boundary or file.
    Switch(isize),
    Up,
    Down,
    /// Ten times as far as an arrow.
    Leap(isize),
    Enter,
    Back,
    Find,
    FindNext,
    TogglePairs,
    Overview,
    Lab,
    Why,
    Boundaries,
    TypeValue,
    Change(Setting),
    EditInput,
    EditJob,
    Apply,
    Undo,
    Redo,
    SelectAll,
    Copy,
    Cut,
    Paste,
    Check,
    Predict,
    Tour,
    Choose(usize),
    Yes,
    No,
    Save,
    Help,
    Suspend,
    Quit,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Setting {
    Reducers(isize),
    Mappers(isize),
    Combiner,
    Partitioner,
    ValueOrder,
    Reset,
}

/// Where keys mean the same.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Context {
    Picker,
    Steps,
    /// The steps, while a lesson leads.
    Tour,
    Lab,
    Boundaries,
    Editor,
    Prompt,
    Confirm,
    Columns,
    Question,
    Findings,
    /// A page of text to scroll.
    Page,
}

pub struct Row {
    contexts: &'static [Context],
    /// Each action with the names of its keys.
    binds: &'static [(&'static str, Action)],
    pub help: &'static str,
    /// How the footer shows it, and how early among the others; it drops the latest first.
    footer: Option<(&'static str, &'static str, u8)>,
}

const fn row(
    contexts: &'static [Context],
    binds: &'static [(&'static str, Action)],
    help: &'static str,
) -> Row {
    Row { contexts, binds, help, footer: None }
}

impl Row {
    const fn hint(self, keys: &'static str, text: &'static str, rank: u8) -> Self {
        Self { footer: Some((keys, text, rank)), ..self }
    }

    /// Its keys, action by action.
    pub fn keys(&self) -> Vec<&'static str> {
        self.binds.iter().map(|(keys, _)| *keys).collect()
    }
}

use Action::*;
use Context as In;

const STEPPING: &[Context] = &[In::Steps, In::Tour];
const WATCHING: &[Context] = &[In::Steps, In::Tour, In::Lab];
const NOT_TYPING: &[Context] = &[
    In::Picker,
    In::Steps,
    In::Tour,
    In::Lab,
    In::Boundaries,
    In::Columns,
    In::Question,
    In::Findings,
    In::Page,
];
const STEP: &[(&str, Action)] = &[("→ l Space PgDn", Forward), ("← h PgUp", Backward)];
const ROWS: &[(&str, Action)] = &[("↑ k", Up), ("↓ j", Down)];
const TAB: &[(&str, Action)] = &[("Tab", Switch(1)), ("Shift-Tab", Switch(-1))];
const ESC: &[(&str, Action)] = &[("Esc", Back)];
const ENTER: &[(&str, Action)] = &[("Enter", Enter)];

#[rustfmt::skip]
static TABLE: &[Row] = &[
    row(&[In::Steps, In::Lab], STEP, "step forwards, back").hint("←→", "step", 0),
    row(&[In::Tour], STEP, "next stop, last stop").hint("←→", "next stop", 0),
    row(WATCHING, &[("1", Jump(Phase::Input)), ("2", Jump(Phase::Map)), ("3", Jump(Phase::Partition)), ("4", Jump(Phase::Shuffle)), ("5", Jump(Phase::Reduce)), ("6", Jump(Phase::Output))], "start of a phase").hint("1-6", "phase", 2),
    row(STEPPING, &[("Home", First), ("End", Last)], "first step, last step"),
    row(WATCHING, &[("[", Round(-1)), ("]", Round(1))], "earlier, later round"),
    row(STEPPING, &[("a", Play)], "play or pause").hint("a", "play", 6),
    row(STEPPING, &[("+ =", Speed(1)), ("-", Speed(-1))], "faster, slower"),
    row(WATCHING, TAB, "next, earlier pane").hint("Tab", "pane", 8),
    row(&[In::Picker, In::Columns], &[("Tab → l", Switch(1)), ("Shift-Tab ← h", Switch(-1))], "next, earlier list").hint("←→", "list", 3),
    row(&[In::Picker, In::Steps, In::Tour, In::Columns, In::Question, In::Findings], ROWS, "select a row").hint("↑↓", "select", 3),
    row(&[In::Lab, In::Page, In::Confirm], ROWS, "scroll").hint("↑↓", "scroll", 7),
    row(&[In::Steps, In::Tour, In::Lab, In::Page, In::Confirm], &[("K", Leap(-1)), ("J", Leap(1))], "a tenth of the rows"),
    row(WATCHING, ENTER, "follow the row").hint("⏎", "follow", 3),
    row(STEPPING, &[("/", Find), ("n", FindNext)], "find a key or text, next").hint("/", "find", 9),
    row(STEPPING, &[("v", TogglePairs)], "pairs or key groups").hint("v", "pairs", 8),
    row(WATCHING, &[("o", Overview)], "overview of the job").hint("o", "overview", 8),
    row(WATCHING, &[("L", Lab)], "partition lab").hint("L", "lab", 9),
    row(WATCHING, &[("B", Boundaries)], "move boundaries").hint("B", "boundaries", 9),
    row(&[In::Steps, In::Tour, In::Lab, In::Boundaries], &[("w", Why)], "which kind of skew").hint("w", "why", 10),
    row(WATCHING, &[("r", Change(Setting::Reducers(1))), ("R", Change(Setting::Reducers(-1)))], "more, fewer reducers").hint("r/R", "reducers", 9),
    row(WATCHING, &[("m", Change(Setting::Mappers(1))), ("M", Change(Setting::Mappers(-1)))], "more, fewer mappers"),
    row(WATCHING, &[("c", Change(Setting::Combiner))], "combiner on or off").hint("c", "combiner", 11),
    row(WATCHING, &[("p", Change(Setting::Partitioner))], "next partitioner").hint("p", "partitioner", 10),
    row(WATCHING, &[("x", Change(Setting::ValueOrder))], "scramble value order"),
    row(WATCHING, &[("0", Change(Setting::Reset))], "reset the settings"),
    row(STEPPING, &[("i", EditInput)], "edit the input").hint("i", "input", 11),
    row(&[In::Steps, In::Tour, In::Findings], &[("e", EditJob)], "edit the job in Python").hint("e", "edit job", 11),
    row(STEPPING, &[("C", Check)], "check for cluster bugs").hint("C", "check", 12),
    row(&[In::Steps, In::Question], &[("P", Predict)], "predict mode on or off"),
    row(STEPPING, &[("t", Tour)], "leave, rejoin a lesson").hint("t", "explore/rejoin", 12),
    row(STEPPING, &[("s", Save)], "save").hint("s", "save", 12),

    row(&[In::Picker, In::Columns], ENTER, "choose").hint("⏎", "choose", 1),
    row(&[In::Columns], &[("y", Yes), ("n", No)], "first row is a header, or data").hint("y/n", "header?", 2),
    row(&[In::Boundaries], &[("→ l", Forward), ("← h", Backward)], "move it past the next key").hint("←→", "move", 0),
    row(&[In::Boundaries], &[("PgDn", Leap(1)), ("PgUp", Leap(-1))], "move it past a twentieth of the keys").hint("PgUp/Dn", "leap", 8),
    row(&[In::Boundaries], &[("Tab ↓", Switch(1)), ("Shift-Tab ↑", Switch(-1))], "pick a boundary").hint("Tab", "pick", 1),
    row(&[In::Boundaries], &[("= v", TypeValue)], "type its value, or just start typing").hint("=", "type", 2),
    row(&[In::Boundaries], ENTER, "keep the boundaries").hint("⏎", "keep", 1),
    row(&[In::Boundaries], ESC, "revert").hint("Esc", "revert", 1),
    row(&[In::Question], &[("a", Choose(0)), ("b", Choose(1)), ("c", Choose(2)), ("d", Choose(3)), ("e", Choose(4)), ("f", Choose(5))], "answer; or type the number itself").hint("a b …", "answer", 0),
    row(&[In::Question], ENTER, "answer with the selection"),
    row(&[In::Question], STEP, "reveal, go back").hint("→", "reveal", 1),
    row(&[In::Findings], ENTER, "open the finding").hint("⏎", "open it", 0),
    row(&[In::Findings], STEP, "close and move on"),
    row(&[In::Editor], &[("Ctrl-S", Apply)], "apply and rerun; this writes no file").hint("Ctrl-S", "rerun", 0),
    row(&[In::Editor], &[("Ctrl-Z", Undo), ("Ctrl-Y", Redo)], "undo, redo").hint("Ctrl-Z", "undo", 2),
    row(&[In::Editor], &[("Ctrl-A", SelectAll)], "select all; Shift with arrows selects"),
    row(&[In::Editor], &[("Ctrl-C", Copy), ("Ctrl-X", Cut), ("Ctrl-V", Paste)], "copy, cut, paste").hint("Ctrl-C/X/V", "clipboard", 6),
    row(&[In::Editor], &[("Ctrl-N F6", Switch(1))], "next file").hint("Ctrl-N", "next file", 3),
    row(&[In::Editor], &[("F1", Help)], "help").hint("F1", "help", 4),
    row(&[In::Prompt], ENTER, "accept").hint("⏎", "accept", 0),
    row(&[In::Confirm], &[("y Y", Yes)], "yes").hint("y", "yes", 0),
    row(&[In::Confirm], &[("n N", No)], "no").hint("n", "no", 0),
    row(&[In::Prompt, In::Confirm], &[("Esc Ctrl-C", Back)], "cancel").hint("Esc", "cancel", 1),

    row(&[In::Picker, In::Steps, In::Tour, In::Lab, In::Editor, In::Columns, In::Question, In::Findings, In::Page], ESC, "back, or cancel a run").hint("Esc", "back", 1),
    row(NOT_TYPING, &[("? F1", Help)], "help").hint("?", "help", 1),
    row(&[In::Picker, In::Steps, In::Tour, In::Lab, In::Boundaries, In::Columns, In::Question, In::Findings, In::Page, In::Prompt, In::Confirm], &[("Ctrl-Z", Suspend)], "suspend"),
    row(NOT_TYPING, &[("q Ctrl-C", Quit)], "quit").hint("q", "quit", 1),
];

pub fn rows(context: Context) -> impl Iterator<Item = &'static Row> {
    TABLE.iter().filter(move |row| row.contexts.contains(&context))
}

pub fn action(context: Context, key: KeyEvent) -> Option<Action> {
    let name = name(key)?;
    let mut binds = rows(context).flat_map(|row| row.binds);
    binds.find(|(keys, _)| keys.split(' ').any(|key| key == name)).map(|&(_, action)| action)
}

/// The hints that fit in `columns`. Those for `favourites` come before most others, and
/// there is none for an `idle` action.
pub fn footer(
    context: Context,
    favourites: &[Action],
    idle: Option<Action>,
    columns: usize,
) -> Vec<(&'static str, &'static str)> {
    let hint = |row: &Row| {
        let is_favourite = row.binds.iter().any(|(_, action)| favourites.contains(action));
        row.footer.map(|(keys, text, rank)| (keys, text, if is_favourite { 1 } else { rank }))
    };
    let mut hints: Vec<_> = rows(context)
        .filter(|row| row.binds.iter().all(|&(_, action)| Some(action) != idle))
        .filter_map(hint)
        .collect();
    while hints
        .iter()
        .map(|(keys, text, _)| crate::text::width(keys) + text.len() + 3)
        .sum::<usize>()
        > columns + 1
    {
        let Some(latest) = (0..hints.len()).max_by_key(|&n| hints[n].2) else { break };
        hints.remove(latest);
    }
    hints.into_iter().map(|(keys, text, _)| (keys, text)).collect()
}

/// Some terminals send Backspace as `^H`, which arrives as Ctrl-H.
pub fn normalize(event: Event) -> Event {
    match event {
        Event::Key(key)
            if key.code == KeyCode::Char('h') && key.modifiers == KeyModifiers::CONTROL =>
        {
            Event::Key(KeyEvent { code: KeyCode::Backspace, modifiers: KeyModifiers::NONE, ..key })
        }
        other => other,
    }
}

/// The character that a key types. Windows reports AltGr as Ctrl with Alt.
pub fn typed(key: KeyEvent) -> Option<char> {
    let is_chord =
        key.modifiers.contains(KeyModifiers::CONTROL) != key.modifiers.contains(KeyModifiers::ALT);
    key.code.as_char().filter(|_| !is_chord)
}

/// Shift is left out for characters, since some terminals report it and others do not.
fn name(key: KeyEvent) -> Option<String> {
    let name = match (key.code, typed(key)) {
        (_, Some(' ')) => "Space",
        (_, Some(c)) => return Some(c.into()),
        (KeyCode::Char(c), _) if key.modifiers.contains(KeyModifiers::CONTROL) => {
            return Some(format!("Ctrl-{}", c.to_uppercase()));
        }
        (KeyCode::F(n), _) => return Some(format!("F{n}")),
        (KeyCode::Left, _) => "←",
        (KeyCode::Right, _) => "→",
        (KeyCode::Up, _) => "↑",
        (KeyCode::Down, _) => "↓",
        (KeyCode::PageUp, _) => "PgUp",
        (KeyCode::PageDown, _) => "PgDn",
        (KeyCode::Home, _) => "Home",
        (KeyCode::End, _) => "End",
        (KeyCode::Tab, _) => "Tab",
        (KeyCode::BackTab, _) => "Shift-Tab",
        (KeyCode::Enter, _) => "Enter",
        (KeyCode::Esc, _) => "Esc",
        _ => return None,
    };
    Some(name.into())
}

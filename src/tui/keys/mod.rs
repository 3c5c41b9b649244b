//! From a key to its action, and the hints that the footer shows. `table.rs` lists every key.

mod action;
mod table;

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};

pub use action::{
    Action, ClusterChange, Destination, DialogAction, EditorAction, ExplorerAction, Movement,
    Setting,
};
pub use table::{Binding, Context, Hint};

use crate::text::width;

/// The rank of the hints that a screen is about.
const FAVOURITE_RANK: u8 = 1;

pub fn bindings(context: Context) -> impl Iterator<Item = &'static Binding> {
    table::TABLE.iter().filter(move |binding| binding.contexts.contains(&context))
}

pub(super) fn action(context: Context, key: KeyEvent) -> Option<Action> {
    let name = name(key)?;
    let mut actions = bindings(context).flat_map(|binding| binding.actions);
    let (_, action) = actions.find(|(keys, _)| keys.split(' ').any(|key| key == name))?;
    Some(*action)
}

/// The hints that fit in `columns`. Those for `favourites` come before most others, and
/// there is none for an `idle` action.
pub(super) fn footer(
    context: Context,
    favourites: &[ExplorerAction],
    idle: Option<Action>,
    columns: usize,
) -> Vec<Hint> {
    let mut hints = Vec::new();
    for binding in bindings(context) {
        let Some(mut hint) = binding.hint else { continue };
        let binds = |action: Action| binding.actions.iter().any(|&(_, bound)| bound == action);
        if favourites.iter().any(|&favourite| binds(Action::Explorer(favourite))) {
            hint.rank = FAVOURITE_RANK;
        }
        if !idle.is_some_and(binds) {
            hints.push(hint);
        }
    }
    // A space follows the keys, and two follow the text.
    let hint_width = |hint: &Hint| width(hint.keys) + 1 + width(hint.text) + 2;
    while hints.iter().map(hint_width).sum::<usize>() > columns + 1 {
        let Some(least_needed) = (0..hints.len()).max_by_key(|&n| hints[n].rank) else { break };
        hints.remove(least_needed);
    }
    hints
}

/// Some terminals send Backspace as `^H`, which arrives as Ctrl-H.
pub(super) fn normalize(event: Event) -> Event {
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
pub(super) fn typed(key: KeyEvent) -> Option<char> {
    let is_chord =
        key.modifiers.contains(KeyModifiers::CONTROL) != key.modifiers.contains(KeyModifiers::ALT);
    if is_chord { None } else { key.code.as_char() }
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

//! Asking for key columns, when a job cannot tell which they are.

use super::{Mode, moved};
use crate::input::table::{self, ChooseColumns};
use crate::input::{File, Numeral};
use crate::tui::App;
use crate::tui::keys::Action;

pub struct Columns {
    pub reason: String,
    pub lists: Vec<List>,
    pub current: usize,
}

/// One column to choose.
pub struct List {
    pub title: String,
    /// The table's first rows.
    pub rows: Vec<Vec<String>>,
    pub has_header: bool,
    pub chosen: usize,
}

impl List {
    pub fn width(&self) -> usize {
        self.rows.first().map_or(0, Vec::len)
    }

    /// The column as an option would name it.
    fn name(&self) -> String {
        let name = self.rows.first().filter(|_| self.has_header).map(|names| &names[self.chosen]);
        let is_clear = |name: &&String| {
            !name.is_empty()
                && !name.contains('=')
                && name.parse::<usize>().is_err()
                && self.rows[0].iter().filter(|other| other == name).count() == 1
        };
        name.filter(is_clear).cloned().unwrap_or((self.chosen + 1).to_string())
    }
}

impl App {
    pub(in crate::tui) fn choose_columns(&mut self, reason: &ChooseColumns) {
        let Some(scenario) = self.explorer.as_ref().map(|explorer| &explorer.scenario) else {
            return;
        };
        let wanted: &[(&str, usize)] = match scenario.jobs[0].name() {
            "join" => &[("Left key", 0), ("Right key", 1)],
            "self-join" => &[("Child", 0), ("Parent", 0)],
            "sort" => &[("Numbers", 0)],
            _ => return,
        };
        let list = |&(role, input_index): &(&str, usize)| {
            let rows_of = |file: &File| {
                Some((
                    format!("{role} · {}", file.short_name()),
                    table::first_rows(file, &scenario.options.read),
                ))
            };
            let (title, rows) = scenario
                .input
                .files
                .iter()
                .filter(|file| file.input_index == input_index)
                .filter_map(rows_of)
                .find(|(_, rows)| !rows.is_empty())?;
            let has_header = !scenario.options.read.no_header
                && rows[0].iter().all(|cell| Numeral::parse(cell.as_bytes()).is_none());
            Some(List { title, rows, has_header, chosen: 0 })
        };
        if let Some(lists) = wanted.iter().map(list).collect() {
            self.modes.push(Mode::Columns(Columns {
                reason: reason.to_string(),
                lists,
                current: 0,
            }));
        }
    }
}

impl Columns {
    pub(super) fn handle(mut self, app: &mut App, action: Option<Action>) {
        let count = self.lists.len();
        let list = &mut self.lists[self.current];
        match action {
            Some(Action::Back) => return,
            Some(Action::Enter) if self.current + 1 == count => return self.apply(app),
            Some(Action::Enter) => self.current += 1,
            Some(Action::Switch(by)) => {
                self.current = (self.current + count).saturating_add_signed(by) % count
            }
            Some(Action::Yes | Action::No) => list.has_header = action == Some(Action::Yes),
            _ => list.chosen = moved(list.chosen, list.width(), action),
        }
        app.modes.push(Mode::Columns(self));
    }

    fn apply(self, app: &mut App) {
        let Some(mut scenario) = app.explorer.as_ref().map(|explorer| explorer.scenario.clone())
        else {
            return;
        };
        let options = &mut scenario.options;
        let names = self.lists.iter().map(List::name).collect::<Vec<_>>().join("=");
        *if self.lists.len() == 1 {
            &mut options.columns.column
        } else {
            &mut options.columns.on
        } = Some(names);
        options.read.header = self.lists.iter().all(|list| list.has_header);
        options.read.no_header = self.lists.iter().all(|list| !list.has_header);
        app.adopt_in_place(scenario, |_| {});
    }
}

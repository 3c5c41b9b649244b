//! Asking for key columns, when a job cannot tell which they are.

use super::{Keystroke, ModeOutcome, Request, cycled, moved};
use crate::input::Numeral;
use crate::input::table::{self, ChooseColumns};
use crate::scenario::Scenario;
use crate::tui::explorer::{AfterRun, Explorer};
use crate::tui::keys::{DialogAction, Movement};

pub struct ColumnChooser {
    pub reason: String,
    pub lists: Vec<ColumnList>,
    pub current: usize,
}

/// The columns of one table, of which one is to be chosen.
pub struct ColumnList {
    pub title: String,
    /// The table's first rows. There is at least one.
    pub rows: Vec<Vec<String>>,
    pub has_header: bool,
    pub chosen: usize,
}

impl ColumnList {
    /// None if the input has no rows.
    fn new(scenario: &Scenario, role: &str, input_index: usize) -> Option<Self> {
        let options = &scenario.options.read;
        for file in scenario.input.files.iter().filter(|file| file.input_index == input_index) {
            let rows = table::first_rows(file, options);
            let Some(top) = rows.first() else { continue };
            let has_number = top.iter().any(|cell| Numeral::parse(cell.as_bytes()).is_some());
            let title = format!("{role} · {}", file.short_name());
            let has_header = !options.no_header && !has_number;
            return Some(Self { title, rows, has_header, chosen: 0 });
        }
        None
    }

    pub fn width(&self) -> usize {
        self.rows[0].len()
    }

    /// The chosen column as an option would give it: by name if that is clear, or else by number.
    fn as_option(&self) -> String {
        let names = &self.rows[0];
        let name = &names[self.chosen];
        let is_clear = !name.is_empty()
            && !name.contains('=')
            && name.parse::<usize>().is_err()
            && names.iter().filter(|other| *other == name).count() == 1;
        if self.has_header && is_clear { name.clone() } else { (self.chosen + 1).to_string() }
    }
}

impl ColumnChooser {
    /// None if there is nothing to choose from.
    pub fn new(scenario: &Scenario, reason: &ChooseColumns) -> Option<Self> {
        let mut lists = Vec::new();
        for role in scenario.jobs[0].column_roles() {
            lists.push(ColumnList::new(scenario, role.name, role.input_index)?);
        }
        if lists.is_empty() {
            return None;
        }
        Some(Self { reason: reason.to_string(), lists, current: 0 })
    }

    pub(super) fn handle(&mut self, keystroke: &Keystroke, explorer: &mut Explorer) -> ModeOutcome {
        let list_count = self.lists.len();
        let list = &mut self.lists[self.current];
        match keystroke.dialog_action() {
            Some(DialogAction::Back) => return ModeOutcome::Close,
            Some(DialogAction::Enter) if self.current + 1 == list_count => {
                let scenario = self.applied_to(explorer.scenario.clone());
                let effect = explorer.rerun_in_place(scenario, AfterRun::Nothing);
                return ModeOutcome::CloseWith(Request::Effect(effect));
            }
            Some(DialogAction::Enter) => self.current += 1,
            Some(DialogAction::Move(Movement::Switch(by))) => {
                self.current = cycled(self.current, list_count, by);
            }
            Some(DialogAction::Move(movement)) => {
                list.chosen = moved(list.chosen, list.width(), movement);
            }
            Some(DialogAction::Yes) => list.has_header = true,
            Some(DialogAction::No) => list.has_header = false,
            _ => {}
        }
        ModeOutcome::Stay
    }

    fn applied_to(&self, mut scenario: Scenario) -> Scenario {
        let options = &mut scenario.options;
        let columns: Vec<String> = self.lists.iter().map(ColumnList::as_option).collect();
        if let [column] = &columns[..] {
            options.columns.column = Some(column.clone());
        } else {
            options.columns.on = Some(columns.join("="));
        }
        options.read.header = self.lists.iter().all(|list| list.has_header);
        options.read.no_header = self.lists.iter().all(|list| !list.has_header);
        scenario
    }
}

//! What a task's code remembers from one record or group to the next.

use super::order_in_task;

/// The variables that changed during a task. An item is one of its records or groups.
#[derive(Debug, Default, Clone)]
pub struct Variables {
    /// In the order of their first change.
    pub changed: Vec<Variable>,
    /// A long task is only watched up to this item.
    pub unwatched_from: Option<usize>,
}

/// Its values are text, which is empty while the variable does not exist.
#[derive(Debug, Clone)]
pub struct Variable {
    pub name: String,
    initial: String,
    changes: Vec<Change>,
}

#[derive(Debug, Clone)]
struct Change {
    item: usize,
    value: String,
}

impl Variables {
    /// Changes must be noted in the order of their items.
    pub fn note_change(&mut self, item: usize, name: String, before: String, value: String) {
        let change = Change { item, value };
        match self.changed.iter_mut().find(|variable| variable.name == name) {
            Some(variable) => variable.changes.push(change),
            None => self.changed.push(Variable { name, initial: before, changes: vec![change] }),
        }
    }
}

impl Variable {
    pub fn value_after(&self, item: usize) -> &str {
        let so_far = self
            .changes
            .partition_point(|change| order_in_task(change.item) <= order_in_task(item));
        self.changes[..so_far].last().map_or(&self.initial, |change| &change.value)
    }

    pub fn changes_at(&self, item: usize) -> bool {
        let order = |change: &Change| order_in_task(change.item);
        self.changes.binary_search_by_key(&order_in_task(item), order).is_ok()
    }

    pub fn longest_value(&self) -> &str {
        let values = self.changes.iter().map(|change| &change.value).chain([&self.initial]);
        values.max_by_key(|value| value.len()).unwrap_or(&self.initial)
    }
}

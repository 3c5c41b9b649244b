//! Keys and values as text, and a key found again from its text.

use super::{RowRef, Trace};
use crate::engine::{Group, Key, Pair, Side};
use crate::text::{clip, preview_written};

impl Trace {
    pub fn show_key(&self, key: &[u8]) -> String {
        if key.is_empty() {
            return "\"\"".into();
        }
        if self.info().map_only
            && let Key::Text(text) = self.info().keys.decode(key)
        {
            return preview_written(&text);
        }
        self.info().keys.show(key)
    }

    /// A key as it stands in a sentence.
    pub fn name_key(&self, key: &[u8]) -> String {
        let shown = clip(&self.info().keys.show(key), 32);
        match self.info().keys.decode(key) {
            Key::Text(_) => format!("\"{shown}\""),
            _ => shown,
        }
    }

    /// What a reducer's group has in common: its key, or the part of it that the job groups by.
    pub fn show_group(&self, group: &Group) -> String {
        self.show_grouping_key(group).unwrap_or_else(|| self.show_key(group.key()))
    }

    /// A reducer's group as it stands in a sentence: `key "owl"`, `group 1950`.
    pub fn name_group(&self, group: &Group) -> String {
        match self.show_grouping_key(group) {
            Some(shown) => format!("group {}", clip(&shown, 32)),
            None if self.is_ordered_by_keys(group) => {
                format!("the group that starts with key {}", self.name_key(group.key()))
            }
            None => format!("key {}", self.name_key(group.key())),
        }
    }

    fn show_grouping_key(&self, group: &Group) -> Option<String> {
        if !self.info().has_grouping_comparator {
            return None;
        }
        self.narrator().show_grouping_key(group.pair(0))
    }

    /// Whether a group holds several keys, whose order is then the order of its values.
    pub fn is_ordered_by_keys(&self, group: &Group) -> bool {
        self.info().has_grouping_comparator && group.key() != group.pair(group.len() - 1).key
    }

    /// An output row on one line: `Shenzhen Thunder · Shenzhen`.
    pub fn row_as_line(&self, at: RowRef) -> String {
        self.cells_as_line(&self.show_row(at))
    }

    /// Text with tabs between its cells, on one line.
    pub fn cells_as_line(&self, text: &str) -> String {
        text.replace('\t', if self.needs_separator(text) { " · " } else { " " })
    }

    /// Whether a space would not be enough to keep the cells of a row apart.
    pub fn needs_separator(&self, row: &str) -> bool {
        self.info().join.is_some() || row.contains(' ')
    }

    /// A key's whole text, where the screen would show only its start.
    pub fn key_text(&self, key: &[u8]) -> String {
        self.info().keys.decode(key).whole_text()
    }

    pub fn show_value(&self, value: &[u8]) -> String {
        self.narrator().show_value(value)
    }

    pub fn show_pair(&self, pair: Pair) -> String {
        format!("({}, {})", self.show_key(pair.key), self.show_value(pair.value))
    }

    /// A pair as the job itself writes it on a line.
    pub fn pair_as_line(&self, pair: Pair) -> Vec<u8> {
        self.run.job.line(pair)
    }

    /// Which table a value is from, in a join.
    pub fn side(&self, value: &[u8]) -> Option<Side> {
        if self.info().join.is_some() { Some(Side::of(value)) } else { None }
    }

    /// The key that is written like this, if any mapper has it.
    pub fn find_key(&self, text: &str) -> Option<Vec<u8>> {
        let outputs =
            || self.mappers().flat_map(|mapper| [self.emitted(mapper), self.sent(mapper)]);
        // The text is read as the type of an example key. A job may mix types, which sort to
        // different ends, so the examples come from both ends and the middle.
        let examples = outputs().filter(|groups| !groups.is_empty()).take(4).flat_map(|groups| {
            [0, groups.len() / 2, groups.len() - 1].map(|n| Some(groups.get(n).key()))
        });
        let mut readings: Vec<Vec<u8>> = examples
            .chain([None])
            .filter_map(|example| self.info().keys.parse(text, example))
            .collect();
        readings.dedup();
        readings.into_iter().find(|key| outputs().any(|groups| groups.find(key).is_some()))
    }
}

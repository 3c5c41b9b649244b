//! Keys and values as text, and a key found again from its text.

use super::Trace;
use crate::engine::{Key, Pair, Side};
use crate::text::{clip, lossy};

impl Trace {
    pub fn show_key(&self, key: &[u8]) -> String {
        if key.is_empty() { "\"\"".into() } else { self.info().keys.show(key) }
    }

    /// A key as it stands in a sentence.
    pub fn name_key(&self, key: &[u8]) -> String {
        let shown = clip(&self.info().keys.show(key), 32);
        match self.info().keys.decode(key) {
            Key::Text(_) => format!("\"{shown}\""),
            _ => shown,
        }
    }

    /// A key's whole text, where the screen would show only its start.
    pub fn key_text(&self, key: &[u8]) -> String {
        match self.info().keys.decode(key) {
            Key::Text(text) => lossy(&text),
            other => other.to_string(),
        }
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

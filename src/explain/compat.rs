//! Calls that are on their way out. Each gives its replacement.

use super::{Question, SkewCause};
use crate::trace::{Balance, Trace};

impl Trace {
    /// Use `explain::sentence(trace, position)`.
    pub fn sentence(&self, position: usize) -> String {
        super::sentence(self, position)
    }

    /// Use `explain::question(trace, position)`.
    pub fn question(&self, position: usize) -> Option<Question> {
        super::question(self, position)
    }

    /// Use `explain::step_json(trace, position)`.
    pub fn step_json(&self, position: usize) -> serde_json::Value {
        super::step_json(self, position)
    }

    /// Use `explain::setup(trace)`.
    pub fn setup(&self) -> String {
        super::setup(self)
    }

    /// Use `explain::title(trace)`.
    pub fn title(&self) -> String {
        super::title(self)
    }

    /// Use `explain::output_changes(before, after)`.
    pub fn changes_since(&self, earlier: &Self) -> String {
        super::output_changes(earlier, self)
    }

    /// Use `explain::diagnose(trace, balance).explanation`.
    pub fn diagnose(&self, balance: &Balance) -> (SkewCause, String) {
        let diagnosis = super::diagnose(self, balance);
        (diagnosis.kind, diagnosis.explanation)
    }
}

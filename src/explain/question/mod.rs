//! What to predict before a step is shown. The right answer always comes from the run, and each
//! wrong one from a mistake that students make. There is a file for each kind of question.

mod choices;
mod combine;
mod cost;
mod failure;
mod map;
mod partition;
mod reduce;
mod shuffle;

pub use failure::timeline_question;

use crate::engine::Function;
use crate::trace::{StepKind, Trace};

#[derive(Debug, Clone, Default)]
pub struct Question {
    pub ask: String,
    /// The facts that the answer follows from.
    pub given: Vec<String>,
    /// The function that the question is about, if the job has code to show.
    pub code: Option<Function>,
    pub choices: Vec<String>,
    pub answer: usize,
}

impl Question {
    /// The letter that a choice is offered under.
    pub fn letter(choice: usize) -> char {
        char::from(b'a' + choice as u8)
    }

    /// The choice that is this number, as `reducer 1` or `1 row` is for 1.
    pub fn choice_with(&self, digit: char) -> Option<usize> {
        let spellings = ["#", "reducer #", "# row", "# rows", "# pair", "# pairs"]
            .map(|form| form.replace('#', &digit.to_string()));
        self.choices.iter().position(|choice| spellings.contains(choice))
    }
}

/// `None` for a step with nothing to predict, or with only one possible answer.
pub fn question(trace: &Trace, position: usize) -> Option<Question> {
    if trace.fault_at(position).is_some() {
        return None;
    }
    let step = trace.steps.get(position);
    let question = match step.kind {
        StepKind::Record => map::which_pairs(trace, step.record()),
        StepKind::Combine => combine::what_is_written(trace, step.mapper(), step.index)?,
        StepKind::Sort | StepKind::CombineTask if trace.is_combined() => {
            cost::pairs_from_mapper(trace, step.mapper())
        }
        StepKind::Partition => partition::which_reducer(trace, &trace.group(step)?),
        StepKind::Shuffle => shuffle::which_values(trace, step.group()),
        StepKind::Reduce => reduce::what_is_written(trace, step.group()),
        StepKind::Counters if trace.reducer_count() > 0 => cost::pairs_shuffled(trace),
        _ => return None,
    };
    if question.choices.len() > 1 { Some(question) } else { None }
}

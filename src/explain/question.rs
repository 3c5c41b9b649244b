//! What to predict before a step is shown. The right answer always comes from the run.

use super::list_values;
use super::narrate::partition;
use crate::engine::{Function, Group, PartitionStrategy, ReducerId};
use crate::text::{clip, count, list, preview, thousands};
use crate::trace::{GroupRef, StepKind, Subject, Trace};

const MOST_CHOICES: usize = 4;
const MOST_REDUCERS_OFFERED: usize = 6;
/// How many boundaries are given on each side of the right reducer.
const NEAR_BOUNDARIES: usize = 8;
const MOST_RECORDS_GIVEN: usize = 8;

#[derive(Debug, Clone)]
pub struct Question {
    pub ask: String,
    /// The facts that the answer follows from.
    pub given: Vec<String>,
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
        self.choices.iter().position(|choice| {
            [format!("reducer {digit}"), format!("{digit} row"), format!("{digit} rows")]
                .contains(choice)
        })
    }
}

/// `None` for a step with nothing to predict, or with only one possible answer.
pub fn question(trace: &Trace, position: usize) -> Option<Question> {
    if trace.fault_at(position).is_some() {
        return None;
    }
    let step = trace.steps.get(position);
    let question = match step.kind {
        StepKind::Partition => which_reducer(trace, &trace.group(step)?),
        StepKind::Shuffle => which_values(trace, step.group()),
        StepKind::Reduce => how_many_rows(trace, step.group()),
        _ => return None,
    };
    if question.choices.len() > 1 { Some(question) } else { None }
}

fn which_reducer(trace: &Trace, group: &Group) -> Question {
    let reducer = trace.reducer_of(group.ids[0]);
    let reducers = trace.partitioner().reducers;
    // Starting at a round number keeps the answer's position from giving it away.
    let round_start = reducer.0 - reducer.0 % MOST_REDUCERS_OFFERED;
    let first = round_start.min(reducers.saturating_sub(MOST_REDUCERS_OFFERED));
    let offered = (first..reducers).take(MOST_REDUCERS_OFFERED);
    Question {
        ask: format!("Which reducer gets {}?", trace.name_key(group.key())),
        given: partitioner_facts(trace, group.key(), reducer),
        choices: offered.map(|reducer| format!("reducer {reducer}")).collect(),
        answer: reducer.0 - first,
    }
}

fn partitioner_facts(trace: &Trace, key: &[u8], reducer: ReducerId) -> Vec<String> {
    let partitioner = trace.partitioner();
    let reducers = partitioner.reducers;
    match partitioner.strategy {
        PartitionStrategy::Hash => {
            vec![partition::hash(trace, key), format!("The reducer is that number mod {reducers}.")]
        }
        PartitionStrategy::Own => {
            let mut facts = Vec::new();
            if let Some(source) = &trace.info().source
                && let Some(opening) = source.opening(Function::Partition)
            {
                facts.extend(source.function(opening).iter().map(|(_, line)| line.to_string()));
            }
            facts.push(format!("There are {reducers} reducers."));
            facts
        }
        _ => {
            let first = reducer.0.saturating_sub(NEAR_BOUNDARIES);
            let near = partitioner.boundaries().iter().skip(first).take(2 * NEAR_BOUNDARIES);
            let names: Vec<String> = near.map(|boundary| trace.name_key(boundary)).collect();
            vec![
                format!("Boundaries, after reducer {first}: {}", names.join("  ")),
                "A key equal to a boundary goes to the higher reducer.".into(),
            ]
        }
    }
}

fn which_values(trace: &Trace, at: GroupRef) -> Question {
    let groups = trace.received(at.reducer);
    let group = trace.group_at(at);
    let contributions = trace.contributions(at);
    let mut given = records_behind(trace, group.key());
    if given.is_empty() || given.len() > MOST_RECORDS_GIVEN {
        let mappers = list(contributions.iter().map(|contribution| contribution.mapper));
        given = vec![format!("It was emitted by mapper {mappers}.")];
    }

    // The likely mistakes: only one mapper's values, another key's, or one value too many.
    let right = list_values(trace, groups, at.index);
    let of_one_mapper = contributions.iter().take(2).map(|contribution| {
        let sent = trace.sent(contribution.mapper);
        list_values(trace, sent, sent.group_of_pair(contribution.pairs.start))
    });
    let of_other_keys = (1..=groups.len().min(12))
        .map(|ahead| list_values(trace, groups, (at.index + ahead) % groups.len()));
    let one_too_many = format!("{right}, {}", trace.show_value(group.pair(0).value));
    let wrong = of_one_mapper.chain(of_other_keys).chain([one_too_many]);

    let mut choices = distinct_choices(right.clone(), wrong);
    let seed = trace.partitioner().hash(group.key()) as u64;
    fastrand::Rng::with_seed(seed).shuffle(&mut choices);
    Question {
        ask: format!("Which values meet under {}?", trace.name_key(group.key())),
        given,
        answer: choices.iter().position(|choice| *choice == right).unwrap_or(0),
        choices,
    }
}

/// The first records that made a pair with `key`, each with its mapper.
fn records_behind(trace: &Trace, key: &[u8]) -> Vec<String> {
    let path = trace.path(&Subject::Key(key.into()));
    let mut lines = Vec::new();
    for record in path.sources().filter_map(|id| trace.record_of(id)) {
        let text = preview(trace.input_record(record).text).replace('\t', "  ");
        lines.push(format!("mapper {} read  {}", record.mapper, clip(&text, 60)));
    }
    lines.dedup();
    lines
}

fn how_many_rows(trace: &Trace, at: GroupRef) -> Question {
    let group = trace.group_at(at);
    let rows = trace.row_count_of_group(at);
    let values = group.len() as u64;
    let mut numbers = distinct_choices(rows, [values, 0, 1, rows + 2, rows + 1, 3]);
    numbers.sort_unstable();
    let mut given = vec![
        format!("Its {}:", count(values, "value")),
        list_values(trace, trace.received(at.reducer), at.index),
    ];
    if trace.info().join.is_some() {
        let kind = trace.info().variant.as_deref().unwrap_or("inner join");
        given.push(format!("The kind of join: {kind}."));
    }
    let choice = |&n: &u64| format!("{} {}", thousands(n), if n == 1 { "row" } else { "rows" });
    Question {
        ask: format!("How many rows come out of {}?", trace.name_key(group.key())),
        given,
        choices: numbers.iter().map(choice).collect(),
        answer: numbers.partition_point(|&other| other < rows),
    }
}

/// The right answer, and then the first wrong ones that differ from it and from each other.
fn distinct_choices<T: PartialEq>(right: T, wrong: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut choices = vec![right];
    for choice in wrong {
        if choices.len() < MOST_CHOICES && !choices.contains(&choice) {
            choices.push(choice);
        }
    }
    choices
}

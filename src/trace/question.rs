//! What to predict before a step is shown. The right answer always comes from the run.

use super::{StepKind, Trace};
use crate::engine::{Group, PartitionStrategy};
use crate::text::{clip, count, list, thousands};

const CHOICES: usize = 4;

#[derive(Debug, Clone)]
pub struct Question {
    pub ask: String,
    /// The facts that the answer follows from.
    pub given: Vec<String>,
    pub choices: Vec<String>,
    pub answer: usize,
}

impl Question {
    /// The choice that is this number, as `reducer 1` or `1 row` is for 1.
    pub fn choice_with(&self, digit: char) -> Option<usize> {
        self.choices.iter().position(|choice| {
            [format!("reducer {digit}"), format!("{digit} row"), format!("{digit} rows")]
                .contains(choice)
        })
    }
}

impl Trace {
    pub fn question(&self, position: usize) -> Option<Question> {
        let step = self.steps.get(position);
        let group = self.group(step).filter(|_| self.fault_at(position).is_none())?;
        let question = match step.kind {
            StepKind::Partition => self.which_reducer(&group),
            StepKind::Shuffle => self.which_values(step.task, &group),
            StepKind::Reduce => self.how_many_rows(step.task, &group),
            _ => return None,
        };
        (question.choices.len() > 1).then_some(question)
    }

    fn which_reducer(&self, group: &Group) -> Question {
        let partitioner = &self.run.partitioner;
        let key = group.key();
        let reducer = self.run.reducer_of(group.ids[0]);
        let reducers = partitioner.reducers;
        let given = match partitioner.strategy {
            PartitionStrategy::Hash => {
                vec![self.hash_of(key), format!("The reducer is that number mod {reducers}.")]
            }
            PartitionStrategy::Own => {
                let code = self.info().source.iter().flat_map(|source| {
                    source
                        .opening(crate::engine::Function::Partition)
                        .map(|opening| source.function(opening))
                        .unwrap_or_default()
                });
                code.map(|(_, line)| line.to_string())
                    .chain([format!("There are {reducers} reducers.")])
                    .collect()
            }
            _ => {
                let near = partitioner.boundaries().iter().skip(reducer.saturating_sub(8)).take(16);
                let boundaries: Vec<String> =
                    near.map(|boundary| self.name_key(boundary)).collect();
                let first = reducer.saturating_sub(8);
                vec![
                    format!("Boundaries, after reducer {first}: {}", boundaries.join("  ")),
                    "A key equal to a boundary goes to the higher reducer.".into(),
                ]
            }
        };
        let first = (reducer - reducer % 6).min(reducers.saturating_sub(6));
        let choices =
            (first..reducers.min(first + 6)).map(|reducer| format!("reducer {reducer}")).collect();
        Question {
            ask: format!("Which reducer gets {}?", self.name_key(key)),
            given,
            choices,
            answer: reducer - first,
        }
    }

    fn which_values(&self, reducer: usize, group: &Group) -> Question {
        let shelf = self.received(reducer);
        let shares = self.shares(reducer, group);
        let made_from = |&id: &crate::engine::PairId| {
            let (mapper, record) = self.origin(id)?;
            Some(format!(
                "mapper {mapper} read  {}",
                clip(
                    &crate::text::preview(self.input_record(mapper, record).text)
                        .replace('\t', "  "),
                    60
                )
            ))
        };
        let path = self.path(&super::Subject::Key(group.key().into()));
        let mut given: Vec<String> =
            path.strands.iter().flat_map(|strand| &strand.sources).filter_map(made_from).collect();
        given.dedup();
        if given.len() > 8 || given.is_empty() {
            given = vec![format!(
                "It was emitted by mapper {}.",
                list(shares.iter().map(|(mapper, _)| mapper))
            )];
        }
        // The likely mistakes: only one mapper's values, or another key's.
        let partial = shares.iter().take(2).map(|(mapper, share)| {
            self.summary(self.sent(*mapper), self.sent(*mapper).groups.holding(share.start))
        });
        let others = (0..shelf.groups.len())
            .cycle()
            .skip(group.index + 1)
            .take(shelf.groups.len().min(12))
            .map(|other| self.summary(shelf, other));
        let right = self.summary(shelf, group.index);
        let wrong = partial
            .chain(others)
            .chain([format!("{right}, {}", self.show_value(group.pair(0).value))]);
        let mut choices = distinct(right.clone(), wrong);
        fastrand::Rng::with_seed(self.run.partitioner.hash(group.key()) as u64)
            .shuffle(&mut choices);
        let answer = choices.iter().position(|choice| *choice == right).unwrap_or(0);
        Question {
            ask: format!("Which values meet under {}?", self.name_key(group.key())),
            given,
            choices,
            answer,
        }
    }

    fn how_many_rows(&self, reducer: usize, group: &Group) -> Question {
        let rows = self.run.reducers[reducer].rows_of(group.index);
        let rows = rows.end - rows.start;
        let values = group.len() as u64;
        let mut numbers = distinct(rows, [values, 0, 1, rows + 2, rows + 1, 3].into_iter());
        numbers.sort_unstable();
        let mut given = vec![
            format!("Its {}:", count(values, "value")),
            self.summary(self.received(reducer), group.index),
        ];
        given.extend(self.info().join.as_ref().map(|_| {
            format!("The kind of join: {}.", self.info().variant.as_deref().unwrap_or("inner join"))
        }));
        Question {
            ask: format!("How many rows come out of {}?", self.name_key(group.key())),
            given,
            answer: numbers.partition_point(|&other| other < rows),
            choices: numbers
                .into_iter()
                .map(|n| format!("{} row{}", thousands(n), if n == 1 { "" } else { "s" }))
                .collect(),
        }
    }
}

fn distinct<T: PartialEq>(right: T, wrong: impl Iterator<Item = T>) -> Vec<T> {
    wrong.fold(vec![right], |mut choices, choice| {
        if choices.len() < CHOICES && !choices.contains(&choice) {
            choices.push(choice);
        }
        choices
    })
}

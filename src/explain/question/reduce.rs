//! What does this reduce call write?

use super::Question;
use super::choices::{Fields, fits, number, sum, swapped, written_like};
use crate::engine::{Function, Group};
use crate::explain::list_values;
use crate::text::{clip, count};
use crate::trace::{GroupRef, RowRef, Trace};

/// Of more rows than this, only the number is asked for.
const MOST_ROWS: usize = 4;
/// How many values or other rows a mistake is worked out from.
const MOST_LOOKED_AT: usize = 100;

pub fn what_is_written(trace: &Trace, at: GroupRef) -> Question {
    let group = trace.group_at(at);
    let key = trace.name_group(&group);
    let row_count = trace.row_count_of_group(at);
    let fields = |row: u64| -> Fields {
        let text = trace.show_row(RowRef { part: at.reducer.0, row });
        text.split('\t').map(String::from).collect()
    };
    let rows: Vec<Fields> = trace.rows_of_group(at).take(MOST_ROWS).map(fields).collect();
    let question = Question {
        ask: format!("What does reduce write for {key}?"),
        given: facts(trace, at),
        code: Some(Function::Reduce),
        ..Question::default()
    };
    if rows.is_empty() || row_count > MOST_ROWS as u64 || !fits(&rows) {
        // A row for each value is also the sum of a join's two sides, where it needs their product.
        let values = group.len() as u64;
        let ask = format!("How many rows does reduce write for {key}?");
        return Question { ask, ..question }.with_counts(row_count, &[values, 1, 0], "row");
    }

    let mut wrong = if trace.info().join.is_some() {
        join_mistakes(trace, &group, &rows)
    } else {
        number_mistakes(trace, at, &rows)
    };
    wrong.push(swapped(&rows));
    // A row for each value, or one for them all.
    wrong.push(vec![rows[0].clone(); group.len().min(MOST_ROWS)]);
    wrong.push(rows[..1].to_vec());
    // Every job is taken for a word count.
    for count in [group.len(), 1, group.len() + 1] {
        wrong.push(vec![vec![trace.show_key(group.key()), count.to_string()]]);
    }
    // Another key's result, where the rows are too unlike numbers for the mistakes above.
    let other_rows = (0..trace.rows(at.reducer.0)).take(MOST_ROWS).map(fields);
    let other_results = other_rows.filter(|other| other.len() > 1 && rows.len() == 1);
    let mut lookalikes: Vec<Vec<Fields>> =
        other_results.map(|other| vec![[&rows[0][..1], &other[1..]].concat()]).collect();
    if trace.info().join.is_some() || changing_column(trace, &group, &rows).is_some() {
        wrong.append(&mut lookalikes);
    }
    lookalikes.extend(wrong);
    question.with_items(&rows, lookalikes)
}

fn facts(trace: &Trace, at: GroupRef) -> Vec<String> {
    let group = trace.group_at(at);
    let values = list_values(trace, trace.received(at.reducer), at.index);
    let key = trace.name_group(&group);
    let mut given = vec![format!(
        "Reduce gets {key}, with {}:  {}",
        count(group.len(), "value"),
        clip(&values, 180)
    )];
    if let Some(variant) = &trace.info().variant {
        given.push(format!("The job is run as: {variant}."));
    }
    if trace.partitioner().strategy.has_boundaries() {
        given.push(format!(
            "Earlier reducers get {}, and this one has had {}.",
            count(trace.pairs_before_partition(at.reducer), "pair"),
            count(group.pairs_before(), "pair")
        ));
    }
    given
}

fn join_mistakes(trace: &Trace, group: &Group, rows: &[Fields]) -> Vec<Vec<Fields>> {
    let key = trace.show_key(group.key());
    let untagged = |value: &[u8]| {
        let shown = trace.show_value(value);
        shown.split_once(':').map_or(shown.clone(), |(_, text)| text.into())
    };
    // A sum for a product: a row for each value, and not for each left with each right.
    let values = group.pairs().take(MOST_LOOKED_AT);
    let row_for_each_value = values.map(|pair| vec![untagged(pair.value), key.clone()]).collect();
    // Each value is used once, as if the two sides were zipped together.
    let (left, right) = group.sides();
    let zipped = rows.iter().step_by(right.len() + 1).take(left.len().min(right.len()));
    // The key is written in place of the other side.
    let with_key = rows.iter().map(|row| vec![row[0].clone(), key.clone()]).collect();
    let mut wrong = vec![row_for_each_value, zipped.cloned().collect(), swapped(rows)];
    if left.len() == 1 || right.len() == 1 {
        wrong.push(with_key);
    }
    wrong
}

/// The last column that holds a number other than the key.
fn changing_column(trace: &Trace, group: &Group, rows: &[Fields]) -> Option<usize> {
    let key = trace.show_key(group.key());
    let is_number = |column: &usize| {
        rows.iter().all(|row| row.get(*column).is_some_and(|text| number(text).is_some()))
    };
    (0..rows[0].len()).rev().filter(is_number).find(|&column| rows[0][column] != key)
}

/// The right rows, with a wrong number in them.
fn number_mistakes(trace: &Trace, at: GroupRef, rows: &[Fields]) -> Vec<Vec<Fields>> {
    let group = trace.group_at(at);
    let Some(column) = changing_column(trace, &group, rows) else { return Vec::new() };
    let right = number(&rows[0][column]).unwrap_or_default();
    let mut numbers: Vec<f64> = Vec::new();
    let values: Vec<String> =
        group.pairs().take(MOST_LOOKED_AT).map(|pair| trace.show_value(pair.value)).collect();
    if trace.partitioner().strategy.has_boundaries() {
        // A rank that forgets the earlier reducers, or the earlier groups of this one.
        numbers.push(right - trace.pairs_before_partition(at.reducer) as f64);
        numbers.push(right - group.pairs_before() as f64);
    } else if let Some(total) = sum(&values) {
        // One mapper's values only; counting them; adding them; only the first.
        let of_one_mapper = trace.contributions(at).first().map_or(1, |first| first.pairs.len());
        numbers.extend(sum(values.iter().take(of_one_mapper)));
        numbers.extend([group.len() as f64, total]);
        numbers.extend(number(&values[0]));
    }
    numbers.extend([right + 1.0, right - 1.0, right + 2.0, right + 3.0]);
    numbers.retain(|&wrong| wrong > 0.0 || right <= 0.0);
    let rows_from = |first: f64| {
        let mut rows = rows.to_vec();
        for row in &mut rows {
            let shifted = number(&row[column]).unwrap_or_default() - right + first;
            row[column] = written_like(shifted, &row[column]);
        }
        rows
    };
    numbers.into_iter().map(rows_from).collect()
}

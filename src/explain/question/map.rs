//! Which pairs does this record give?

use super::Question;
use super::choices::{Fields, fields_of, fits, sum, swapped, with_other_tag, written_like};
use crate::engine::Function;
use crate::text::{clip, preview};
use crate::trace::{RecordRef, Trace};

/// Of more pairs than this, only the number is asked for.
const MOST_PAIRS: usize = 12;

pub fn which_pairs(trace: &Trace, at: RecordRef) -> Question {
    let record = trace.input_record(at);
    let line = preview(record.text).replace('\t', "  ");
    let numbers = trace.pairs_of_record(at);
    let pair = |n| fields_of(trace, trace.nth_emitted(at.mapper, n));
    let pairs: Vec<Fields> = numbers.clone().take(MOST_PAIRS).map(pair).collect();
    let file = trace.file(at.mapper).short_name();
    let question = Question {
        ask: "Which pairs does map emit for this record?".into(),
        given: vec![format!("Line {} of {file}:  {}", trace.line_of(at), clip(&line, 120))],
        code: Some(Function::Map),
        ..Question::default()
    };
    if pairs.is_empty() || numbers.len() > MOST_PAIRS || !fits(&pairs) {
        let emitted = numbers.len() as u64;
        let words = line.split_whitespace().count() as u64;
        let ask = "How many pairs does map emit for this record?".into();
        return Question { ask, ..question }.with_counts(emitted, &[words, 1, emitted / 2], "pair");
    }
    let mut wrong = join_mistakes(trace, &pairs);
    wrong.extend(counting_mistakes(&pairs));
    wrong.push(swapped(&pairs));
    // Map's own key, the offset, is passed on.
    wrong.push(pairs.iter().map(|pair| vec![record.offset.to_string(), pair[0].clone()]).collect());
    // Every job is taken for a word count.
    wrong.push(pairs.iter().map(|pair| vec![pair[0].clone(), "1".into()]).collect());
    wrong.push(vec![vec![line, pairs[0][1].clone()]]);
    question.with_items(&pairs, wrong)
}

fn join_mistakes(trace: &Trace, pairs: &[Fields]) -> Vec<Vec<Fields>> {
    let retagged = |pair: &Fields| Some(vec![pair[0].clone(), with_other_tag(trace, &pair[1])?]);
    let Some(wrong_tags) = pairs.iter().map(retagged).collect() else { return Vec::new() };
    let mut wrong = vec![wrong_tags];
    if trace.is_self_join() {
        // Only one direction.
        wrong.extend(pairs.iter().map(|pair| vec![pair.clone()]));
    } else if let Some((tag, rest)) = pairs[0][1].split_once(':') {
        let key = &pairs[0][0];
        // The wrong column is the key.
        wrong.push(vec![vec![rest.into(), format!("{tag}:{key}")]]);
        // No tag.
        wrong.push(vec![vec![key.clone(), rest.into()]]);
    }
    wrong
}

/// The belief that map adds up: a total for each key, or a count that runs on.
fn counting_mistakes(pairs: &[Fields]) -> Vec<Vec<Fields>> {
    let total = |pair: &Fields, among: &[Fields]| {
        let values = among.iter().filter(|other| other[0] == pair[0]).map(|other| &other[1]);
        Some(vec![pair[0].clone(), written_like(sum(values)?, &pair[1])])
    };
    let mut totals = Vec::new();
    let mut running = Vec::new();
    let mut numbered = Vec::new();
    for (index, pair) in pairs.iter().enumerate() {
        let Some(whole) = total(pair, pairs) else { return Vec::new() };
        if !totals.contains(&whole) {
            totals.push(whole);
        }
        running.extend(total(pair, &pairs[..=index]));
        numbered.push(vec![pair[0].clone(), (index + 1).to_string()]);
    }
    if totals.len() < pairs.len() { vec![totals, running] } else { vec![numbered] }
}

//! What does the combiner write for this key?

use super::Question;
use super::choices::{Fields, fields_of, fits, number, sum, swapped, written_like};
use crate::engine::{Function, Group, MapperId};
use crate::explain::list_values;
use crate::text::count;
use crate::trace::Trace;

/// How many pairs, mappers or other keys a mistake is worked out from.
const MOST_LOOKED_AT: usize = 12;

/// `None` if the combiner writes nothing under the key, or too much to offer.
pub fn what_is_written(trace: &Trace, mapper: MapperId, index: usize) -> Option<Question> {
    let emitted = trace.emitted(mapper);
    let group = emitted.get(index);
    let pairs = |group: Group| -> Vec<Fields> {
        group.pairs().take(MOST_LOOKED_AT).map(|pair| fields_of(trace, pair)).collect()
    };
    let written_by = |mapper: MapperId| {
        let sent = trace.sent(mapper);
        Some(sent.get(sent.find(group.key())?))
    };
    let written = written_by(mapper).filter(|written| written.len() <= MOST_LOOKED_AT)?;
    let right = pairs(written);
    if !fits(&right) {
        return None;
    }
    let with_value = |value: String| vec![vec![right[0][0].clone(), value]];
    let model = &right[0][1];
    let before = pairs(group);

    // The combiner is taken for the reducer, which sees every mapper's values.
    let everywhere: Vec<Fields> =
        trace.mappers().take(MOST_LOOKED_AT).filter_map(written_by).flat_map(pairs).collect();
    let total = sum(everywhere.iter().map(|pair| &pair[1]));
    let mut wrong = Vec::from_iter(total.map(|total| with_value(written_like(total, model))));
    // Only one value is kept, or the values are counted.
    wrong.push(before[..1].to_vec());
    if number(model).is_some() {
        wrong.push(with_value(written_like(group.len() as f64, model)));
    }
    wrong.push(swapped(&right));
    // Nothing is combined.
    if group.len() <= MOST_LOOKED_AT {
        wrong.push(before);
    }
    let others = trace.sent(mapper).iter().take(MOST_LOOKED_AT);
    wrong.extend(others.map(|other| with_value(trace.show_value(other.pair(0).value))));
    wrong.extend(number(model).map(|right| with_value(written_like(right + 1.0, model))));

    let key = trace.name_key(group.key());
    let values = count(group.len(), "value");
    let mut given = vec![format!(
        "Mapper {mapper} has {values} for {key}:  {}",
        list_values(trace, emitted, index)
    )];
    for other in trace.mappers().take(3).filter(|&other| other != mapper) {
        let theirs = trace.emitted(other);
        if let Some(index) = theirs.find(group.key()) {
            given.push(format!("Mapper {other} has:  {}", list_values(trace, theirs, index)));
        }
    }
    let question = Question {
        ask: format!("What does mapper {mapper}'s combiner write for {key}?"),
        given,
        code: Some(Function::Combine),
        ..Question::default()
    };
    Some(question.with_items(&right, wrong))
}

//! Which values meet under this key?

use super::Question;
use super::choices::{sum, with_other_tag, written_like};
use crate::engine::Group;
use crate::explain::list_values;
use crate::text::{clip, count, preview};
use crate::trace::{GroupRef, Subject, Trace};

const MOST_RECORDS_GIVEN: usize = 8;
/// Of more values than this, only the number is asked for.
const MOST_VALUES: usize = 8;
const MOST_VALUE_COLUMNS: usize = 60;
/// How many mappers or other keys a mistake is worked out from.
const MOST_LOOKED_AT: usize = 12;

pub fn which_values(trace: &Trace, at: GroupRef) -> Question {
    let groups = trace.received(at.reducer);
    let group = trace.group_at(at);
    let key = trace.name_group(&group);
    let contributions = trace.contributions(at);
    let question = Question {
        ask: format!("Which values meet under {key}?"),
        given: facts(trace, at),
        ..Question::default()
    };
    let mut uncombined = Vec::new();
    for mapper in contributions.iter().take(MOST_LOOKED_AT).map(|it| it.mapper) {
        let emitted = trace.emitted(mapper);
        uncombined.extend(emitted.find(group.key()).map(|index| emitted.get(index)));
    }
    if group.len() > MOST_VALUES {
        let forgets_combiner = uncombined.iter().map(Group::len).sum();
        let of_one_mapper = contributions.first().map_or(1, |first| first.pairs.len());
        let mistakes = [forgets_combiner, of_one_mapper, contributions.len()].map(|n| n as u64);
        let ask = format!("How many values meet under {key}?");
        return Question { ask, ..question }.with_counts(group.len() as u64, &mistakes, "value");
    }

    let show = |value: &[u8]| clip(&trace.show_value(value), MOST_VALUE_COLUMNS);
    let values = |group: Group| -> Vec<String> {
        group.pairs().take(MOST_VALUES).map(|pair| show(pair.value)).collect()
    };
    let right = values(group);
    let mut wrong: Vec<Vec<String>> = Vec::new();
    if trace.is_combined() {
        // The combiner is forgotten.
        wrong.push(uncombined.into_iter().flat_map(values).take(2 * MOST_VALUES).collect());
    }
    // Only one mapper's values.
    if let Some(first) = contributions.first() {
        let sent = trace.sent(first.mapper);
        wrong.push(first.pairs.clone().map(|n| show(sent.nth_pair(n).value)).collect());
    }
    // The shuffle is believed to add up, or a join's tags are the wrong way round.
    wrong.extend(sum(&right).map(|total| vec![written_like(total, &right[0])]));
    wrong.extend(right.iter().map(|value| with_other_tag(trace, value)).collect::<Option<_>>());
    // Another key's values, and first those that are about as many.
    let ahead = 1..=groups.len().min(MOST_LOOKED_AT);
    let mut others: Vec<Vec<String>> =
        ahead.map(|ahead| values(groups.get((at.index + ahead) % groups.len()))).collect();
    others.sort_by_key(|other| other.len().abs_diff(right.len()));
    // One value too many, so that the longest choice is not always the right one.
    let stray = others.iter().flatten().find(|value| !right.contains(value)).unwrap_or(&right[0]);
    wrong.push([right.clone(), vec![stray.clone()]].concat());
    wrong.extend(others);
    question.with_lists(right, wrong, ",  ")
}

fn facts(trace: &Trace, at: GroupRef) -> Vec<String> {
    let mut given = records_behind(trace, trace.group_at(at).key());
    if given.is_empty() || given.len() > MOST_RECORDS_GIVEN {
        given.clear();
        let contributions = trace.contributions(at);
        for contribution in contributions.iter().take(MOST_RECORDS_GIVEN) {
            let mapper = contribution.mapper;
            let sent = trace.sent(mapper);
            let values = list_values(trace, sent, sent.group_of_pair(contribution.pairs.start));
            given.push(format!("Mapper {mapper} sends:  {}", clip(&values, MOST_VALUE_COLUMNS)));
        }
        if let more @ 1.. = contributions.len().saturating_sub(MOST_RECORDS_GIVEN) {
            given.push(format!("The key also comes from {}.", count(more, "more mapper")));
        }
    } else if trace.is_combined() {
        given.push("The combiner is on.".into());
    }
    given
}

/// The first records that made a pair with `key`, each with its mapper.
fn records_behind(trace: &Trace, key: &[u8]) -> Vec<String> {
    let path = trace.path(&Subject::Key(key.into()));
    let mut records: Vec<_> = path.sources().filter_map(|id| trace.record_of(id)).collect();
    records.dedup();
    let mut lines = Vec::new();
    for record in records.into_iter().take(MOST_RECORDS_GIVEN + 1) {
        let text = preview(trace.input_record(record).text).replace('\t', "  ");
        lines.push(format!("Mapper {} reads:  {}", record.mapper, clip(&text, 56)));
    }
    lines
}

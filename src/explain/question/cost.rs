//! How many pairs cross the network?

use super::Question;
use crate::engine::MapperId;
use crate::text::count;
use crate::trace::Trace;

/// Past this many mappers, only their totals are given.
const MOST_MAPPERS_GIVEN: usize = 6;

pub fn pairs_shuffled(trace: &Trace) -> Question {
    let counters = trace.counters();
    let keys_by_mapper: usize = trace.mappers().map(|mapper| trace.emitted(mapper).len()).sum();
    let mut given: Vec<String> = Vec::new();
    if trace.mapper_count() <= MOST_MAPPERS_GIVEN {
        given.extend(trace.mappers().map(|mapper| work_of(trace, mapper)));
    } else {
        let pairs = count(counters.map_output, "pair");
        let keys = count(keys_by_mapper, "key");
        given.push(format!(
            "The mappers emit {pairs}. Counted mapper by mapper, these have {keys}."
        ));
    }
    given.push(format!("The whole job has {}.", count(counters.reduce_groups, "group")));
    given.push(format!("The combiner is {}.", if trace.is_combined() { "on" } else { "off" }));
    let mistakes = [
        // The combiner is forgotten, or assumed.
        counters.map_output,
        keys_by_mapper as u64,
        // One pair for each key, or for each record.
        counters.reduce_groups,
        counters.map_input,
        // Every pair goes to every reducer.
        trace.balance.work().pairs * trace.reducer_count() as u64,
    ];
    let ask = "How many pairs cross the network, from the mappers to the reducers?".into();
    Question { ask, given, ..Question::default() }.with_counts(
        trace.balance.work().pairs,
        &mistakes,
        "pair",
    )
}

/// For a mapper that has a combiner.
pub fn pairs_from_mapper(trace: &Trace, mapper: MapperId) -> Question {
    let mistakes = [trace.emitted(mapper).pair_count(), trace.record_count(mapper), 1];
    let question = Question {
        ask: format!("How many pairs does mapper {mapper} send across the network?"),
        given: vec![work_of(trace, mapper), "The combiner is on.".into()],
        ..Question::default()
    };
    let sent = trace.sent(mapper).pair_count() as u64;
    question.with_counts(sent, &mistakes.map(|count| count as u64), "pair")
}

fn work_of(trace: &Trace, mapper: MapperId) -> String {
    let emitted = trace.emitted(mapper);
    format!(
        "Mapper {mapper} reads {} and emits {}, with {}.",
        count(trace.record_count(mapper), "record"),
        count(emitted.pair_count(), "pair"),
        count(emitted.len(), "different key")
    )
}

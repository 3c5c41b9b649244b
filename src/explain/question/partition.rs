//! Which reducer gets this key?

use super::Question;
use crate::engine::{Function, Group, PartitionStrategy, ReducerId};
use crate::explain::narrate::partition;
use crate::trace::Trace;

const MOST_REDUCERS_OFFERED: usize = 6;
/// How many boundaries are given on each side of the right reducer.
const NEAR_BOUNDARIES: usize = 8;

pub fn which_reducer(trace: &Trace, group: &Group) -> Question {
    let reducer = trace.reducer_of(group.ids[0]);
    let reducers = trace.partitioner().reducers;
    // Starting at a round number keeps the answer's position from giving it away.
    let round_start = reducer.0 - reducer.0 % MOST_REDUCERS_OFFERED;
    let first = round_start.min(reducers.saturating_sub(MOST_REDUCERS_OFFERED));
    let offered = (first..reducers).take(MOST_REDUCERS_OFFERED);
    let is_own = trace.partitioner().strategy == PartitionStrategy::Own;
    Question {
        code: if is_own { Some(Function::Partition) } else { None },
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
        PartitionStrategy::Own => vec![format!("There are {reducers} reducers.")],
        _ => {
            let first = reducer.0.saturating_sub(NEAR_BOUNDARIES);
            let near = partitioner.boundaries().iter().skip(first).take(2 * NEAR_BOUNDARIES);
            let names: Vec<String> = near.map(|boundary| trace.name_key(boundary)).collect();
            vec![
                format!("Reducer {first} and those after it end at:  {}", names.join("  ")),
                "A key that equals a boundary goes to the next reducer.".into(),
            ]
        }
    }
}

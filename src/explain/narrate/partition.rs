//! Where a key goes, and the arithmetic that sends it there.

use crate::engine::{MapperId, PartitionStrategy, ReducerId};
use crate::text::count;
use crate::trace::{Step, Trace};

/// How many earlier mappers are searched for the same key.
const LOOK_BACK: usize = 64;
/// From this skew on, the sentence points out the busiest reducer.
const NOTABLE_SKEW: f64 = 1.5;

pub fn group(trace: &Trace, step: Step) -> String {
    let mapper = step.mapper();
    let group = trace.partition_progress(step).current();
    let key = trace.name_key(group.key());
    if trace.is_scattered(&group) {
        return format!(
            "The partitioner sends the pairs with key {key} to different reducers, so no reducer \
             sees them all."
        );
    }
    let reducer = trace.reducer_of(group.ids[0]);
    let pairs = count(group.len(), "pair");
    let sends = format!("Mapper {mapper} sends {pairs} with key {key} to reducer {reducer}.");
    for earlier in (0..mapper.0).rev().take(LOOK_BACK).map(MapperId) {
        let Some(there) = trace.reducer_of_key(earlier, group.key()) else { continue };
        return if there == reducer {
            format!(
                "{sends} So did mapper {earlier}: the same key always goes to the same reducer."
            )
        } else {
            format!("{sends} But mapper {earlier} sent that key to reducer {there}!")
        };
    }
    if mapper.0 == 0 && step.index == 0 {
        return format!("The partitioner picks a reducer for each key. {sends}");
    }
    let skew = trace.balance.skew();
    if skew >= NOTABLE_SKEW {
        let busiest = trace.balance.busiest();
        return format!(
            "{sends} Reducer {busiest} will get {skew:.1} times as many pairs as the average reducer."
        );
    }
    sends
}

/// How the partitioner comes to its answer for a key that went to `reducer`.
pub fn arithmetic(trace: &Trace, key: &[u8], reducer: ReducerId) -> String {
    let partitioner = trace.partitioner();
    let reducers = partitioner.reducers;
    let name = trace.name_key(key);
    if reducers == 1 {
        "there is only one reducer, so it gets every key".into()
    } else if partitioner.strategy == PartitionStrategy::Own {
        let own_words = trace.narrator().tell_partition(key, reducers);
        own_words.unwrap_or(format!("partitioner({name}, {reducers}) = {reducer}"))
    } else if partitioner.reducer_of(key) != reducer {
        format!("the combiner changed the key to {name}, but the reducer was already chosen")
    } else if partitioner.strategy == PartitionStrategy::Hash {
        let number = partitioner.hash(key) & i32::MAX;
        format!("{}, and {number} mod {reducers} = {reducer}", hash(trace, key))
    } else {
        between_boundaries(trace, &name, reducer)
    }
}

fn between_boundaries(trace: &Trace, key: &str, ReducerId(reducer): ReducerId) -> String {
    let boundaries = trace.partitioner().boundaries();
    let boundary = |n: usize| trace.name_key(&boundaries[n]);
    if boundaries.is_empty() {
        "there are too few keys to choose a boundary".into()
    } else if reducer == 0 {
        format!("{key} < {}, the first boundary", boundary(0))
    } else if reducer == boundaries.len() {
        format!("{key} ≥ {}, the last boundary", boundary(reducer - 1))
    } else {
        format!("{} ≤ {key} < {}", boundary(reducer - 1), boundary(reducer))
    }
}

/// Hadoop clears a negative hash's sign bit, which is the same as adding 2^31.
pub fn hash(trace: &Trace, key: &[u8]) -> String {
    let hash = trace.partitioner().hash(key);
    let mut text = format!("hash({}) = {hash}", trace.name_key(key));
    if hash < 0 {
        text += &format!(", made positive by adding 2^31: {}", hash & i32::MAX);
    }
    text
}

//! A key's values coming together from the mappers.

use crate::engine::{MapperId, Side};
use crate::text::{count, list};
use crate::trace::{GroupRef, Trace};

pub fn group(trace: &Trace, at: GroupRef) -> String {
    let group = trace.group_at(at);
    let name = trace.name_group(&group);
    if trace.received(at.reducer).find(group.key()).is_some_and(|first| first < at.index) {
        let cause = if trace.continues_a_key(at) {
            "the job's comparator did not return 0 for it and the same key before it"
        } else if trace.is_combined() {
            "the combiner wrote its keys out of order, and Hadoop does not sort them again"
        } else {
            "the sort treats it as equal to other keys, so they stay mixed"
        };
        return format!("Here is {name} again, in a new group: {cause}.");
    }

    let contributions = trace.contributions(at);
    let values = if let Some(join) = &trace.info().join {
        let [left, right] = [Side::Left, Side::Right].map(|side| {
            let values = group.side(Some(side)).len();
            let mut text = count(values, &join.nouns[side as usize]);
            if values > 0 {
                let with_side = contributions.iter().filter(|it| trace.contributes_side(it, side));
                text += &from_mappers(with_side.map(|it| it.mapper).collect());
            }
            text
        });
        format!("{left}, and {right}")
    } else {
        let mappers = from_mappers(contributions.iter().map(|it| it.mapper).collect());
        count(group.len(), trace.info().nouns.value) + &mappers
    };

    if at.index == 0 && trace.reducers().take(at.reducer.0).all(|it| trace.received(it).is_empty())
    {
        let values = count(group.len(), trace.info().nouns.value);
        let definition = if trace.info().has_grouping_comparator {
            "The shuffle moves each pair to its reducer, and sorts the pairs by key."
        } else {
            "The shuffle moves each pair to its reducer, and groups the values by key."
        };
        return format!("{definition} On reducer {}, {name} gets {values}.", at.reducer);
    }
    let mut sentence = format!("On reducer {}, {name} gets {values}.", at.reducer);
    if trace.is_ordered_by_keys(&group) {
        sentence += " They come in the order of their keys.";
    } else if at.index == 0 && trace.info().join.is_none() {
        sentence += " Reduce waits for every mapper, as any could have more.";
    }
    sentence
}

fn from_mappers(mappers: Vec<MapperId>) -> String {
    let noun = if mappers.len() == 1 { "mapper" } else { "mappers" };
    format!(" from {noun} {}", list(mappers))
}

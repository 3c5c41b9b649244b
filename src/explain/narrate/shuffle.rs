//! A key's values coming together from the mappers.

use crate::engine::{MapperId, Side};
use crate::text::{count, list};
use crate::trace::{GroupRef, Trace};

pub fn group(trace: &Trace, at: GroupRef) -> String {
    let group = trace.group_at(at);
    let key = trace.name_key(group.key());
    if trace.received(at.reducer).find(group.key()).is_some_and(|first| first < at.index) {
        let cause = if trace.is_combined() {
            "a combiner's output is merged as it was written, and never sorted again"
        } else {
            "the comparator cannot tell it from its neighbours, so they stay mixed"
        };
        return format!("{key} comes again, as a group of its own: {cause}.");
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

    let mut sentence = format!("{key} gathers {values}.");
    if contributions.len() > 1 {
        sentence += &format!(" They meet on reducer {}.", at.reducer);
    } else if at.index == 0 && trace.info().join.is_none() {
        sentence += " Reduce has to wait for every mapper, since any could hold more.";
    }
    sentence
}

fn from_mappers(mappers: Vec<MapperId>) -> String {
    let noun = if mappers.len() == 1 { "mapper" } else { "mappers" };
    format!(" from {noun} {}", list(mappers))
}

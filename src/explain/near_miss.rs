//! A join key that would have matched, but for its letter case, spaces or leading zeros.

use crate::engine::{Group, Number, Side};
use crate::text::{count, preview};
use crate::trace::{Trace, loose_form};

/// For a join's group with one side only, a sentence about a key that would have completed it.
pub fn near_miss(trace: &Trace, group: &Group) -> Option<String> {
    let nouns = &trace.info().join.as_ref()?.nouns;
    let missing =
        [Side::Left, Side::Right].into_iter().find(|&side| group.side(Some(side)).is_empty())?;
    trace.lookalikes(group.key()).find_map(|other_key| {
        let other = trace.group_at(*trace.groups_with(other_key).first()?);
        let values = other.side(Some(missing)).len();
        if values == 0 {
            return None;
        }
        Some(format!(
            "Near miss: {} has {}, and differs only in {}.",
            trace.name_key(other_key),
            count(values, &nouns[missing as usize]),
            difference(group.key(), other_key)
        ))
    })
}

fn difference(key: &[u8], other: &[u8]) -> &'static str {
    if preview(key).to_lowercase() == preview(other).to_lowercase() {
        "letter case"
    } else if Number::parse(&loose_form(key)).is_some() {
        "how the number is written"
    } else {
        "spaces"
    }
}

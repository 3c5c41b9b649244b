//! A group's values as one line of text.

use crate::text::thousands;
use crate::trace::{GroupView, Repeat, Trace};

const MOST_LISTED: usize = 12;
/// Up to this many equal values are written out.
const SPELLED_OUT: usize = 4;

/// `1 ×48,210, 2, 2, +7 more`.
pub fn list_values(trace: &Trace, groups: GroupView, group: usize) -> String {
    list_values_up_to(trace, groups, group, MOST_LISTED)
}

/// Like [`list_values`], with at most `most` different values.
pub fn list_values_up_to(trace: &Trace, groups: GroupView, group: usize, most: usize) -> String {
    let pairs = groups.pairs_of(group);
    let mut unlisted = pairs.len();
    let mut words = Vec::new();
    for Repeat { first, times } in groups.repeats(pairs).take(most) {
        let value = trace.show_value(first.value);
        if times > SPELLED_OUT {
            words.push(format!("{value} ×{}", thousands(times)));
        } else {
            words.extend(vec![value; times]);
        }
        unlisted -= times;
    }
    if unlisted > 0 {
        words.push(format!("+{} more", thousands(unlisted)));
    }
    words.join(", ")
}

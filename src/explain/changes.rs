//! Which output rows an edit changed.

use std::collections::BTreeMap;

use crate::text::{count, list, quoted};
use crate::trace::Trace;

/// Larger outputs are compared by their number of rows alone.
const MOST_ROWS: u64 = 100_000;

pub fn output_changes(before: &Trace, after: &Trace) -> String {
    let total = |trace: &Trace| (0..trace.parts()).map(|part| trace.rows(part)).sum::<u64>();
    if total(before).max(total(after)) > MOST_ROWS {
        let has = count(total(after), "row");
        let had = count(total(before), "row");
        return format!("The output now has {has}. Before, it had {had}.");
    }
    // How many more times each row stands in the output than it did.
    let mut gains: BTreeMap<String, i64> = BTreeMap::new();
    for row in after.all_rows() {
        *gains.entry(after.show_row(row)).or_default() += 1;
    }
    for row in before.all_rows() {
        *gains.entry(before.show_row(row)).or_default() -= 1;
    }
    let mut sentences = Vec::new();
    for (sign, verb) in [(1, "added"), (-1, "removed")] {
        let changed = gains.iter().filter(|(_, gain)| gain.signum() == sign);
        let rows: i64 = changed.clone().map(|(_, gain)| gain.abs()).sum();
        if rows > 0 {
            let shown = list(changed.map(|(row, _)| quoted(&after.cells_as_line(row))));
            sentences.push(format!("{} {verb}: {shown}.", count(rows, "row")));
        }
    }
    if sentences.is_empty() {
        "No output row changed.".into()
    } else {
        format!("Output changed. {}", sentences.join(" "))
    }
}

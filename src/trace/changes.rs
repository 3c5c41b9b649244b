//! Which output rows an edit changed.

use std::collections::BTreeMap;

use super::Trace;
use crate::text::{count, list, quoted};

/// Larger outputs are compared by their number of rows alone.
const MOST_ROWS: u64 = 100_000;

impl Trace {
    pub fn changes_since(&self, earlier: &Self) -> String {
        let total = |trace: &Self| (0..trace.parts()).map(|part| trace.rows(part)).sum::<u64>();
        if total(self).max(total(earlier)) > MOST_ROWS {
            return format!(
                "The output has {}; it had {}.",
                count(total(self), "row"),
                count(total(earlier), "row")
            );
        }
        let mut surplus: BTreeMap<String, i64> = BTreeMap::new();
        for (trace, weight) in [(self, 1), (earlier, -1)] {
            for part in 0..trace.parts() {
                (0..trace.rows(part)).for_each(|row| {
                    *surplus.entry(trace.row_text(part, row)).or_default() += weight
                });
            }
        }
        let tell = |sign: i64, verb: &str| {
            let rows = || surplus.iter().filter(|(_, times)| times.signum() == sign);
            let times: i64 = rows().map(|(_, times)| times.abs()).sum();
            let shown = list(
                rows().map(|(row, _)| quoted(&crate::text::clip(&row.replace('\t', " "), 20))),
            );
            (times > 0).then(|| format!("{} {verb}: {shown}.", count(times, "row")))
        };
        let told: Vec<String> =
            [tell(1, "added"), tell(-1, "removed")].into_iter().flatten().collect();
        if told.is_empty() {
            "No output row changed.".into()
        } else {
            format!("Output changed. {}", told.join(" "))
        }
    }
}

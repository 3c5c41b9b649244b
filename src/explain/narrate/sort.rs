//! A mapper sorting its pairs into runs.

use crate::engine::MapperId;
use crate::text::count;
use crate::trace::Trace;

pub fn runs(trace: &Trace, mapper: MapperId) -> String {
    let pairs = count(trace.sent(mapper).pair_count(), "pair");
    if trace.is_combined() {
        return format!(
            "Mapper {mapper} sorted by key before its combiner ran, and does not sort again. It \
             keeps its {pairs} as one list for each reducer, called a run."
        );
    }
    format!(
        "Mapper {mapper} sorts its {pairs} by key, into one list for each reducer. Such a sorted \
         list is called a run. Each reducer will fetch its own."
    )
}

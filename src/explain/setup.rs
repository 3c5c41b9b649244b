//! How a run was set up, in one line.

use crate::engine::{PartitionStrategy, ValueOrder};
use crate::text::{clip, count};
use crate::trace::Trace;

/// The job's name and its [`setup`].
pub fn title(trace: &Trace) -> String {
    format!("{} · {}", clip(&trace.info().name, 24), setup(trace))
}

/// The tasks and every setting that is not the usual one: `3 mappers → 2 reducers · range`.
pub fn setup(trace: &Trace) -> String {
    let settings = trace.settings();
    let mappers = count(trace.splits().len(), "mapper");
    if trace.info().map_only {
        return format!("{mappers} · map only");
    }
    let mut facts = vec![format!("{mappers} → {}", count(settings.reducers, "reducer"))];
    facts.extend(trace.info().variant.clone());
    match &settings.partitioner {
        PartitionStrategy::Hash => {}
        PartitionStrategy::Own => facts.push(trace.narrator().name_partitioner().into()),
        other => facts.push(other.name().into()),
    }
    match settings.combiner_passes {
        0 => {}
        1 => facts.push("combiner".into()),
        passes => facts.push(format!("combiner ×{passes}")),
    }
    if settings.value_order != ValueOrder::Input {
        facts.push(settings.value_order.name());
    }
    if settings.retry {
        facts.push("retried".into());
    }
    facts.join(" · ")
}

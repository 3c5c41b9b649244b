//! Why a finding happens: the true reason where the run shows it, and otherwise the usual one.

use super::Cause;
use crate::engine::Stage;
use crate::jobs::Advice;
use crate::trace::Trace;

/// `trace` is the round that goes wrong, and `advice` what its job says of itself.
pub fn of(cause: Cause, trace: &Trace, advice: Advice) -> String {
    let known = match cause {
        Cause::Combiner => {
            failing_combiner(trace).or_else(|| changed_key(trace)).or_else(|| disorder(trace))
        }
        Cause::Reducers => trace.info().advice_on_reducers.clone().or(advice.on_reducers),
        Cause::Partitioner => advice.on_partitioner,
        Cause::Sorted => advice.on_key_order,
        _ => None,
    };
    known.unwrap_or(cause.usual_reason().into())
}

fn failing_combiner(trace: &Trace) -> Option<String> {
    let failure = trace.failure()?;
    if failure.stage != Stage::Combine {
        return None;
    }
    Some(format!("The combiner itself fails. {}", failure.fault.message))
}

fn changed_key(trace: &Trace) -> Option<String> {
    for mapper in trace.mappers() {
        let mut keys = trace.sent(mapper).iter().map(|group| group.key());
        if let Some(key) = keys.find(|key| trace.emitted(mapper).find(key).is_none()) {
            return Some(format!(
                "The combiner changes keys: it writes {}, which its mapper never emitted. Its \
                 output is neither partitioned nor sorted again, so it must write the keys that \
                 it reads, in the mapper's format.",
                trace.name_key(key)
            ));
        }
    }
    None
}

fn disorder(trace: &Trace) -> Option<String> {
    let group = trace.group_at(trace.repeated_key()?);
    Some(format!(
        "The combiner writes its keys out of order. Hadoop merges its output without sorting it \
         again, so {} reaches the reducer more than once. Write the keys in the order that they \
         are read.",
        trace.name_key(group.key())
    ))
}

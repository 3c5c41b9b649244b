//! Why one reducer has more work than the others, and what would help.

use serde::Serialize;

use crate::engine::PartitionStrategy;
use crate::text::{count, list, percent, thousands};
use crate::trace::{Balance, KeyCount, Trace};

/// Sampling is advised if it brings the skew below this fraction of what it is.
const WORTH_SAMPLING: f64 = 0.95;

#[derive(Serialize)]
pub struct Diagnosis {
    pub kind: SkewCause,
    pub explanation: String,
}

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum SkewCause {
    /// The load is even.
    None,
    /// One key has too many pairs for any reducer.
    HotKey,
    /// One reducer's range holds too many keys.
    Boundaries,
    /// Several heavy keys hash to one reducer.
    Collisions,
}

pub fn diagnose(trace: &Trace, balance: &Balance) -> Diagnosis {
    let all_keys = trace.keys().weigh(0..trace.keys().len());
    if balance.is_even() || all_keys.heaviest.is_empty() {
        let explanation =
            "No reducer has much more than its share, so there is no skew to explain.";
        Diagnosis { kind: SkewCause::None, explanation: explanation.into() }
    } else if balance.is_hot(&all_keys.heaviest[0]) {
        hot_key(trace, balance, &all_keys.heaviest[0])
    } else if balance.partitioner.strategy.has_boundaries() {
        bad_boundaries(trace, balance)
    } else {
        collisions(trace, balance)
    }
}

fn hot_key(trace: &Trace, balance: &Balance, hot: &KeyCount) -> Diagnosis {
    let mut explanation = format!(
        "One hot key: {} has {} pairs, {} of all. A key's pairs must meet on one reducer, so no \
         partitioner can split it.",
        name(trace, hot),
        thousands(hot.pairs),
        percent(hot.pairs, balance.pairs())
    );
    if trace.info().combiner.is_some() && !trace.is_combined() {
        explanation += " A combiner would shrink it.";
    }
    Diagnosis { kind: SkewCause::HotKey, explanation }
}

fn bad_boundaries(trace: &Trace, balance: &Balance) -> Diagnosis {
    let busiest = balance.busiest();
    let keys = count(balance.load(busiest).keys, "key");
    let advice = sampling_advice(trace, balance);
    let advice = advice.as_deref().unwrap_or("Moving a boundary can share them out.");
    let explanation = format!(
        "Bad boundaries: the range of reducer {busiest} holds {keys}, and no single one is to \
         blame. {advice}"
    );
    Diagnosis { kind: SkewCause::Boundaries, explanation }
}

fn collisions(trace: &Trace, balance: &Balance) -> Diagnosis {
    let busiest = balance.busiest();
    let load = balance.load(busiest);
    let keys = count(load.keys, "key");
    let heaviest = list(load.heaviest.iter().map(|key| name(trace, key)));
    let advice = sampling_advice(trace, balance);
    let advice = advice.as_deref().unwrap_or("Another number of reducers may part them.");
    let explanation = format!(
        "No single key is to blame: {keys} land together on reducer {busiest}, led by {heaviest}. \
         {advice}"
    );
    Diagnosis { kind: SkewCause::Collisions, explanation }
}

fn sampling_advice(trace: &Trace, balance: &Balance) -> Option<String> {
    let skew = balance.skew();
    let sampled = trace.alternative(&PartitionStrategy::Sample)?.skew();
    if sampled >= skew * WORTH_SAMPLING {
        return None;
    }
    Some(format!("Sampled boundaries bring the skew from {skew:.1} to {sampled:.1}."))
}

fn name(trace: &Trace, key: &KeyCount) -> String {
    trace.name_key(trace.sent_pair(key.id).key)
}

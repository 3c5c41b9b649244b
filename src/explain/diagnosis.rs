//! Why one reducer has more work than the others, and what would cure that.

use serde::Serialize;

use crate::engine::{Key, PartitionStrategy};
use crate::text::{count, list, percent, size, thousands};
use crate::trace::{Balance, KeyWork, Trace};

/// Another partitioner is advised if it brings the skew below this fraction of what it is.
const WORTH_CHANGING: f64 = 0.95;

#[derive(Serialize)]
pub struct Diagnosis {
    pub kind: SkewCause,
    pub explanation: String,
    /// The skew that the heaviest key makes by itself, which no partitioner can get below.
    pub hot_key_skew: f64,
    /// The least skew of this partitioner and of those that it is compared with.
    pub least_skew: f64,
}

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum SkewCause {
    /// The work is even.
    None,
    /// One key is too much work for any reducer.
    HotKey,
    /// One reducer's range holds too many keys.
    Boundaries,
    /// Several heavy keys hash to one reducer.
    Collisions,
    /// One reducer writes most of the rows, and its program does not tell for which keys.
    Rows,
}

pub fn diagnose(trace: &Trace, balance: &Balance) -> Diagnosis {
    let hottest = trace.keys().weigh(0..trace.keys().len()).heaviest.first().copied();
    let better = better_balance(trace, balance);
    let (kind, explanation) = match &hottest {
        Some(key) if !balance.is_even() => explain_skew(trace, balance, key, better),
        _ => (SkewCause::None, EVEN.into()),
    };
    Diagnosis {
        kind,
        explanation,
        hot_key_skew: hottest.map_or(0.0, |key| balance.times_the_mean(key.work)),
        least_skew: better.unwrap_or(balance).skew(),
    }
}

const EVEN: &str =
    "No reducer has much more than its share of the work: there is no skew to explain.";

/// Of the partitioners that would help, the one that helps most. `best` wins a tie.
fn better_balance<'a>(trace: &'a Trace, balance: &Balance) -> Option<&'a Balance> {
    // Boundaries may be there for the order of the output, which hashing would lose.
    let keeps_order = |other: &&Balance| {
        other.partitioner.strategy.has_boundaries()
            || !balance.partitioner.strategy.has_boundaries()
    };
    let others = trace.alternatives.iter().rev().filter(keeps_order);
    let least = others.min_by(|a, b| a.skew().total_cmp(&b.skew()))?;
    (least.skew() < balance.skew() * WORTH_CHANGING).then_some(least)
}

fn explain_skew(
    trace: &Trace,
    balance: &Balance,
    hottest: &KeyWork,
    better: Option<&Balance>,
) -> (SkewCause, String) {
    let busiest = balance.busiest();
    let load = balance.load(busiest);
    let keys = count(load.keys, "key");
    let gain = better.map(|better| gain(balance, better));
    let floor = format!("a skew of {:.1}", balance.times_the_mean(hottest.work));
    if trace.is_traced_by_task() && load.work.is_mostly_rows() {
        let explanation = format!(
            "Reducer {busiest} writes {} of {}. Its program does not tell for which keys. The key \
             there with the most pairs is {}. If that makes the rows, salt it.",
            thousands(load.work.rows),
            count(balance.work().rows, "row"),
            name(trace, &load.heaviest[0])
        );
        return (SkewCause::Rows, explanation);
    }
    if balance.is_hot(hottest) {
        let share = percent(hottest.work.total() as u64, balance.work().total() as u64);
        let boundaries = gain.unwrap_or("Other boundaries win nothing.".into());
        let explanation = format!(
            "One hot key is {share} of the work ({}), and alone makes {floor}. {boundaries} {}",
            arithmetic(trace, hottest),
            cure(trace, hottest)
        );
        return (SkewCause::HotKey, explanation);
    }
    let remainder = if balance.is_too_much(hottest) {
        format!(" The key {} alone makes {floor}. {}", name(trace, hottest), cure(trace, hottest))
    } else {
        String::new()
    };
    if balance.partitioner.strategy.has_boundaries() {
        let gain = gain.unwrap_or("The keys are too few to share out more evenly.".into());
        let explanation = format!(
            "Bad boundaries: the range of reducer {busiest} holds {keys}. {gain}{remainder}"
        );
        return (SkewCause::Boundaries, explanation);
    }
    let heaviest = list(load.heaviest.iter().map(|key| name(trace, key)));
    let gain = gain.unwrap_or("Another number of reducers may part them.".into());
    let explanation = format!(
        "No single key is to blame: {keys} land together on reducer {busiest}, led by {heaviest}. \
         {gain}{remainder}"
    );
    (SkewCause::Collisions, explanation)
}

fn gain(balance: &Balance, better: &Balance) -> String {
    let change = match better.partitioner.strategy {
        PartitionStrategy::Hash => "Hashing brings".into(),
        ref strategy => format!("Better boundaries (partitioner {}) bring", strategy.name()),
    };
    format!("{change} the skew from {:.1} to {:.1}.", balance.skew(), better.skew())
}

/// The key with what makes it heavy, such as `"unknown": 3,000 × 3,000 rows`.
fn arithmetic(trace: &Trace, key: &KeyWork) -> String {
    let name = name(trace, key);
    let pairs = count(key.work.pairs, "pair");
    if let Some([left, right]) = trace.join_sides(key.id)
        && left * right == key.work.rows
        && key.work.rows > 0
    {
        format!("{name}: {} × {} rows", thousands(left), thousands(right))
    } else if key.work.is_mostly_rows() {
        format!("{name}: {pairs} that make {}", count(key.work.rows, "row"))
    } else if key.work.is_mostly_bytes() {
        format!("{name}: {pairs} of {} in all", size(key.work.bytes))
    } else {
        format!("{name}: {pairs}")
    }
}

/// What does split a key's work, since no partitioner can.
fn cure(trace: &Trace, key: &KeyWork) -> &'static str {
    let info = trace.info();
    let is_number = matches!(info.keys.decode(trace.sent_pair(key.id).key), Key::Number(_));
    if info.join.is_some() || key.work.is_mostly_rows() {
        "To split the key, salt it (see the lesson salted-join), or use a map-side join if one \
         table is small."
    } else if info.combiner.is_some() && !trace.is_combined() {
        "To shrink the key, turn the combiner on."
    } else if key.work.rows == key.work.pairs && (is_number || info.partitioner.has_boundaries()) {
        "To split the key, salt it: add a second field, so that a boundary can fall between its \
         copies."
    } else if trace.is_combined() {
        "To split the key, salt it, and put its parts together in a second round."
    } else {
        "To shrink the key, add a combiner. To split it, salt it, and put its parts together in a \
         second round."
    }
}

fn name(trace: &Trace, key: &KeyWork) -> String {
    trace.name_key(trace.sent_pair(key.id).key)
}

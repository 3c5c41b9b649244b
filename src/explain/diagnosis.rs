//! Why one reducer has more work than the others, and what would cure that.

use serde::Serialize;

use crate::engine::PartitionStrategy;
use crate::text::{count, list, percent, size, thousands};
use crate::trace::{Balance, KeyWork, Trace, Work};

/// A key is named as a cause if it is at least this part of its reducer's work.
const WORTH_NAMING: f64 = 0.1;

#[derive(Serialize)]
pub struct Diagnosis {
    pub kind: SkewCause,
    pub explanation: String,
    /// The skew that the heaviest key makes by itself, which no partitioner can get below.
    pub hot_key_skew: f64,
    /// The skew under the partitioner that is advised, or else under this one.
    pub least_skew: f64,
}

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum SkewCause {
    /// The work is even.
    None,
    /// One key, or one group of keys, is too much work for any reducer.
    HotKey,
    /// One reducer's range holds too much.
    Boundaries,
    /// Keys that could be apart go to one reducer.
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

/// Whether reduce may rely on several keys meeting on one reducer, which other partitioners break.
fn may_need_keys_together(trace: &Trace) -> bool {
    trace.info().has_grouping_comparator || trace.info().partitioner == PartitionStrategy::Own
}

/// Of the partitioners that would help, the one that helps most. `best` wins a tie.
fn better_balance<'a>(trace: &'a Trace, balance: &Balance) -> Option<&'a Balance> {
    if may_need_keys_together(trace) {
        return None;
    }
    // Boundaries may be there for the order of the output, which hashing would lose.
    let keeps_order = |other: &&Balance| {
        other.partitioner.strategy.has_boundaries()
            || !balance.partitioner.strategy.has_boundaries()
    };
    let others = trace.alternatives.iter().rev().filter(keeps_order);
    let least = others.min_by(|a, b| a.skew().total_cmp(&b.skew()))?;
    least.clearly_beats(balance).then_some(least)
}

fn explain_skew(
    trace: &Trace,
    balance: &Balance,
    hottest: &KeyWork,
    better: Option<&Balance>,
) -> (SkewCause, String) {
    let busiest = balance.busiest();
    let load = balance.load(busiest);
    let floor = format!("a skew of {:.1}", balance.times_the_mean(hottest.work));
    if trace.runs_programs() && load.work.is_mostly_rows() {
        let explanation = format!(
            "Reducer {busiest} writes {} of {}. Its program does not tell for which keys. The key \
             there with the most pairs is {}. If that makes the rows, salt it.",
            thousands(load.work.rows),
            count(balance.work().rows, "row"),
            name(trace, &load.heaviest[0])
        );
        return (SkewCause::Rows, explanation);
    }
    if let Some(explanation) = hot_group(trace, balance) {
        return (SkewCause::HotKey, explanation);
    }
    let gain = gain(trace, balance, better);
    if balance.is_hot(hottest) {
        let explanation = format!(
            "One hot key is {} of the work ({}), and alone makes {floor}. {gain} {}",
            share(hottest.work, balance.work()),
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
    let contents = contents(trace, balance);
    if balance.partitioner.strategy.has_boundaries() {
        let cause = format!("Bad boundaries: the range of reducer {busiest} holds {contents}");
        return (SkewCause::Boundaries, format!("{cause}. {gain}{remainder}"));
    }
    let cause = format!("Keys that could be apart share reducer {busiest}: it gets {contents}");
    (SkewCause::Collisions, format!("{cause}. {gain}{remainder}"))
}

/// What the busiest reducer has: `251 keys of 1.2 MiB`, and the keys that stand out.
fn contents(trace: &Trace, balance: &Balance) -> String {
    let load = balance.load(balance.busiest());
    let mut text = count(load.keys, "key");
    if load.work.is_mostly_bytes() {
        text += &format!(" of {}", size(load.work.bytes));
    } else if load.work.is_mostly_rows() {
        text += &format!(" that make {}", count(load.work.rows, "row"));
    }
    let mean = load.work.total() / load.keys as f64;
    let stands_out = |key: &&KeyWork| {
        let work = key.work.total();
        work >= load.work.total() * WORTH_NAMING && work >= 2.0 * mean
    };
    let heavy: Vec<String> =
        load.heaviest.iter().filter(stands_out).map(|key| arithmetic(trace, key)).collect();
    if !heavy.is_empty() {
        text += &format!(", led by {}", list(heavy.into_iter()));
    }
    text
}

/// With a grouping comparator, what cannot be split is a group of keys.
fn hot_group(trace: &Trace, balance: &Balance) -> Option<String> {
    if !trace.info().has_grouping_comparator {
        return None;
    }
    let group = trace.group_at(trace.largest_group?);
    let pairs = group.len() as u64;
    if pairs * 2 <= balance.load(balance.busiest()).work.pairs {
        return None;
    }
    Some(format!(
        "One hot group has {} of the pairs ({}: {}). One reduce call must get them all, so a \
         partitioner that splits it changes the result. To split it safely, salt it, and put its \
         parts together in a second round.",
        percent(pairs, balance.work().pairs),
        trace.name_group(&group),
        count(pairs, "pair")
    ))
}

fn gain(trace: &Trace, balance: &Balance, better: Option<&Balance>) -> String {
    if may_need_keys_together(trace) {
        return "Another partitioner may part keys that reduce needs together, so change the job's \
                own, or the number of reducers."
            .into();
    }
    let Some(better) = better else { return "Other boundaries win nothing.".into() };
    let change = match &better.partitioner.strategy {
        PartitionStrategy::Given(_) => "Boundaries by work, not by pairs, bring".into(),
        strategy => format!("--partitioner {} brings", strategy.name()),
    };
    format!("{change} the skew from {:.1} to {:.1}.", balance.skew(), better.skew())
}

fn share(part: Work, whole: Work) -> String {
    percent(part.total() as u64, whole.total() as u64)
}

/// The key with what makes it heavy, such as `"unknown": 3,000 × 3,000 rows`.
fn arithmetic(trace: &Trace, key: &KeyWork) -> String {
    let name = name(trace, key);
    let pairs = count(key.work.pairs, "pair");
    if key.work.is_mostly_bytes() {
        format!("{name}: {pairs} of {} in all", size(key.work.bytes))
    } else if let Some([left, right]) = trace.join_sides(key.id)
        && left * right == key.work.rows
        && key.work.rows > 0
    {
        format!("{name}: {} × {} rows", thousands(left), thousands(right))
    } else if key.work.is_mostly_rows() {
        format!("{name}: {pairs} that make {}", count(key.work.rows, "row"))
    } else {
        format!("{name}: {pairs}")
    }
}

/// What does split a key's work, since no partitioner can.
fn cure(trace: &Trace, key: &KeyWork) -> &'static str {
    let info = trace.info();
    if key.work.is_mostly_bytes() && key.work.pairs <= 2 {
        "Its values are large, so have map emit only what reduce needs."
    } else if info.join.is_some() && key.work.rows == 0 {
        "It makes no rows, so drop it before the shuffle."
    } else if info.join.is_some() || key.work.is_mostly_rows() {
        "Drop the key if it means nothing. Or salt it, as the job salted-join does, or use a \
         map-side join."
    } else if info.combiner.is_some() && !trace.is_combined() {
        "To shrink the key, turn the combiner on."
    } else if key.work.rows == key.work.pairs && info.partitioner.has_boundaries() {
        "To split the key, salt it: in a job of your own, add a second field, so that a boundary \
         can fall between its copies."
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

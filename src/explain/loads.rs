//! The reducers' loads as table cells and one-line verdicts.

use crate::engine::{Key, PairId, PartitionStrategy, Partitioner, ReducerId};
use crate::text::{clip, count, percent, size, thousands};
use crate::trace::{Balance, KeyWork, Trace};

/// The columns of a table of loads, in the order that they are shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum LoadColumn {
    Share,
    From,
    To,
    Pairs,
    Rows,
    Bytes,
    Keys,
    FirstKey,
    LastKey,
    HeaviestKey,
    NextHeaviest,
}

impl LoadColumn {
    /// The columns that say something about this partitioner, those that belong together in one list.
    pub fn by_importance(partitioner: &Partitioner) -> Vec<&'static [Self]> {
        let mut columns: Vec<&[Self]> = vec![&[Self::Pairs], &[Self::Rows]];
        if partitioner.strategy.has_boundaries() {
            columns.push(&[Self::From, Self::To]);
        }
        columns.extend::<[&[Self]; 6]>([
            &[Self::Bytes],
            &[Self::Share],
            &[Self::HeaviestKey],
            &[Self::Keys],
            &[Self::FirstKey, Self::LastKey],
            &[Self::NextHeaviest],
        ]);
        columns
    }

    pub fn heading(self) -> &'static str {
        match self {
            Self::Share => "of work",
            Self::From => "from",
            Self::To => "to",
            Self::Pairs => "pairs in",
            Self::Rows => "rows out",
            Self::Bytes => "bytes",
            Self::Keys => "keys",
            Self::FirstKey => "first key",
            Self::LastKey => "last key",
            Self::HeaviestKey => "heaviest key",
            Self::NextHeaviest => "next heaviest",
        }
    }

    /// Figures are lined up on the right.
    pub fn is_figure(self) -> bool {
        matches!(self, Self::Share | Self::Pairs | Self::Rows | Self::Bytes | Self::Keys)
    }
}

pub fn load_cell(
    trace: &Trace,
    balance: &Balance,
    reducer: ReducerId,
    column: LoadColumn,
) -> String {
    let load = balance.load(reducer);
    let show = |id: PairId| short_key(trace, trace.sent_pair(id).key);
    let weighed = |key: &KeyWork| {
        if key.work.is_mostly_bytes() {
            format!("{} ({})", show(key.id), size(key.work.bytes))
        } else {
            format!("{} ×{}", show(key.id), thousands(key.work.pairs))
        }
    };
    match column {
        LoadColumn::Share => load_percent(balance, reducer),
        LoadColumn::From => lower_end(trace, &balance.partitioner, reducer).unwrap_or_default(),
        LoadColumn::To => upper_end(trace, &balance.partitioner, reducer).unwrap_or_default(),
        LoadColumn::Pairs => thousands(load.work.pairs),
        LoadColumn::Rows => thousands(load.work.rows),
        LoadColumn::Bytes => size(load.work.bytes),
        LoadColumn::Keys => thousands(load.keys),
        LoadColumn::FirstKey => load.first.map(show).unwrap_or_default(),
        LoadColumn::LastKey => load.last.map(show).unwrap_or_default(),
        LoadColumn::HeaviestKey => load.heaviest.first().map(weighed).unwrap_or_default(),
        LoadColumn::NextHeaviest => {
            load.heaviest.iter().skip(1).map(weighed).collect::<Vec<_>>().join(", ")
        }
    }
}

/// A number is always whole.
fn short_key(trace: &Trace, key: &[u8]) -> String {
    match trace.info().keys.decode(key) {
        Key::Number(number) => number.to_string(),
        _ => clip(&trace.show_key(key), 20),
    }
}

/// A reducer's part of all the work: `93%`, or `idle`.
fn load_percent(balance: &Balance, reducer: ReducerId) -> String {
    let load = balance.load(reducer);
    if load.keys == 0 {
        return "idle".into();
    }
    percent(load.work.total() as u64, balance.work().total() as u64)
}

pub fn partitioner_title(partitioner: &Partitioner) -> &'static str {
    match partitioner.strategy {
        PartitionStrategy::Hash => "hash partitioning",
        PartitionStrategy::Range => "equal ranges",
        PartitionStrategy::Sample => "sampled boundaries",
        PartitionStrategy::Best => "the best boundaries",
        PartitionStrategy::Given(_) => "your boundaries",
        PartitionStrategy::Own => "the job's own partitioner",
    }
}

/// Whether the partitions, end to end, are in key order.
pub fn sortedness(trace: &Trace, balance: &Balance) -> &'static str {
    if trace.is_sorted(balance) { "sorted" } else { "not sorted" }
}

/// The skew, the idle reducers and the order, in one line.
pub fn verdict(trace: &Trace, balance: &Balance) -> String {
    let idle = count(balance.idle().len(), "idle reducer");
    format!("skew {:.1} · {idle} · {} end to end", balance.skew(), sortedness(trace, balance))
}

/// The keys that a reducer is for, such as `13044 to 26087`. Empty without boundaries.
pub fn key_range(trace: &Trace, partitioner: &Partitioner, reducer: ReducerId) -> String {
    if !partitioner.strategy.has_boundaries() {
        return String::new();
    }
    match (lower_end(trace, partitioner, reducer), upper_end(trace, partitioner, reducer)) {
        (Some(lower), Some(upper)) => format!("{lower} to {upper}"),
        (Some(lower), None) => format!("{lower} and up"),
        (None, Some(_)) => format!("below {}", short_key(trace, &partitioner.boundaries()[0])),
        (None, None) if reducer.0 == 0 => "every key".into(),
        (None, None) => "no range".into(),
    }
}

/// The least key that a reducer is for, unless it is for all of the smallest or for none.
fn lower_end(trace: &Trace, partitioner: &Partitioner, reducer: ReducerId) -> Option<String> {
    Some(short_key(trace, partitioner.boundaries().get(reducer.0.checked_sub(1)?)?))
}

/// The greatest whole number that a reducer is for, or else `<` and the next reducer's least key.
fn upper_end(trace: &Trace, partitioner: &Partitioner, reducer: ReducerId) -> Option<String> {
    let boundary = partitioner.boundaries().get(reducer.0)?;
    if !partitioner.has_decimals()
        && let Key::Number(number) = trace.info().keys.decode(boundary)
        && let Some(whole) = number.whole()
    {
        return Some(whole.saturating_sub(1).to_string());
    }
    Some(format!("<{}", short_key(trace, boundary)))
}

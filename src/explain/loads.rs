//! The reducers' loads as table cells and one-line verdicts.

use crate::engine::{Key, PairId, Partitioner, ReducerId};
use crate::text::{clip, count, percent, size, thousands};
use crate::trace::{Balance, Trace};

/// The columns of [`load_cells`].
pub const LOAD_HEADINGS: [&str; 8] =
    ["reducer", "pairs", "share", "keys", "bytes", "first key", "last key", "heaviest keys"];

/// One reducer's row in a table of loads.
pub fn load_cells(trace: &Trace, balance: &Balance, reducer: ReducerId) -> [String; 8] {
    let load = balance.load(reducer);
    let show = |id: PairId| clip(&trace.show_key(trace.sent_pair(id).key), 24);
    let heaviest: Vec<String> = load
        .heaviest
        .iter()
        .map(|key| format!("{} ×{}", show(key.id), thousands(key.pairs)))
        .collect();
    [
        format!("r{reducer}"),
        thousands(load.pairs),
        load_percent(balance, reducer),
        thousands(load.keys),
        size(load.bytes),
        load.first.map(show).unwrap_or_default(),
        load.last.map(show).unwrap_or_default(),
        heaviest.join(", "),
    ]
}

/// A reducer's part of all pairs: `93%`, or `idle`.
pub fn load_percent(balance: &Balance, reducer: ReducerId) -> String {
    match balance.load(reducer).pairs {
        0 => "idle".into(),
        pairs => percent(pairs, balance.pairs()),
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
    let show = |key: &[u8]| clip(&trace.show_key(key), 14);
    let upper = partitioner.boundaries().get(reducer.0);
    if reducer.0 == 0 {
        return upper.map_or("every key".into(), |upper| format!("below {}", show(upper)));
    }
    let Some(lower) = partitioner.boundaries().get(reducer.0 - 1) else {
        return "no range".into();
    };
    let Some(upper) = upper else { return format!("{} and up", show(lower)) };
    if !partitioner.has_decimals()
        && let Key::Number(number) = trace.info().keys.decode(upper)
        && let Some(whole) = number.whole()
    {
        return format!("{} to {}", show(lower), whole.saturating_sub(1));
    }
    format!("{} to <{}", show(lower), show(upper))
}

//! `mrlens partitions`: the explorer's partition lab, as text or JSON.

use anyhow::{Result, bail};
use serde_json::{Value, json};

use super::console::{self, Console};
use super::job::JobArgs;
use crate::engine::{Key, PairId};
use crate::text::{clip, count, pad, printable, width};
use crate::trace::{Balance, Trace};

#[derive(clap::Args)]
pub struct Args {
    /// Say which kind of skew it is
    #[arg(long)]
    why: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub job: JobArgs,
}

pub fn main(args: Args) -> Result<()> {
    let trace = args.job.record_last(&Console::new())?;
    if trace.info().map_only {
        bail!("{} has no reducer, so it has no partitions", trace.info().name);
    }
    let report = if args.json {
        format!("{:#}\n", as_json(&trace, args.why))
    } else {
        as_text(&trace, args.why)
    };
    console::print(report.as_bytes())
}

fn as_text(trace: &Trace, why: bool) -> String {
    let balance = &trace.balance;
    let partitioner = &trace.run.partitioner;
    let name = &trace.info().name;
    let pairs = count(balance.pairs(), "pair");
    let reducers = count(partitioner.reducers, "reducer");
    let mut lines =
        vec![format!("{name}: {pairs} on {reducers}, by {}", partitioner.strategy.name())];
    if partitioner.strategy.has_boundaries() {
        let boundaries: Vec<String> =
            partitioner.boundaries().iter().map(|key| clip(&trace.show_key(key), 40)).collect();
        let working = partitioner
            .width_formula
            .as_ref()
            .map(|working| format!("   ({working})"))
            .unwrap_or_default();
        lines.push(format!("boundaries: {}{working}", boundaries.join("  ")));
    }
    lines.push(String::new());

    let mut table = vec![Balance::HEADINGS.map(String::from)];
    table.extend((0..balance.loads.len()).map(|reducer| trace.load_cells(balance, reducer)));
    let widths: Vec<usize> = (0..Balance::HEADINGS.len())
        .map(|column| table.iter().map(|row| width(&row[column])).max().unwrap_or(0))
        .collect();
    lines.extend(
        table
            .iter()
            .map(|row| row.iter().zip(&widths).map(|(cell, width)| pad(cell, width + 2)).collect()),
    );
    lines.extend([
        String::new(),
        balance.verdict(&trace.run),
        String::new(),
        "The same keys under each partitioner:".into(),
    ]);
    for other in &trace.alternatives {
        let loads: Vec<String> =
            other.loads.iter().take(12).map(|load| load.pairs.to_string()).collect();
        let more = if other.loads.len() > loads.len() { " …" } else { "" };
        lines.push(format!(
            "  {:<8}{}   pairs: {}{more}",
            other.partitioner.strategy.name(),
            other.verdict(&trace.run),
            loads.join(" ")
        ));
    }
    lines.extend([
        String::new(),
        if why {
            trace.diagnose(balance).1
        } else {
            "Pass --why to hear which kind of skew this is.".into()
        },
    ]);
    lines.iter().map(|line| printable(line.trim_end()) + "\n").collect()
}

fn as_json(trace: &Trace, why: bool) -> Value {
    let balance = &trace.balance;
    // A number is written as one only if JSON readers will get it back exactly.
    let key = |key: &[u8]| match (trace.info().keys.decode(key), trace.key_text(key)) {
        (Key::Number(_), text)
            if let Some(number) =
                text.parse::<serde_json::Number>().ok().filter(|n| n.to_string() == text) =>
        {
            Value::Number(number)
        }
        (_, text) => text.into(),
    };
    let key_at = |place: PairId| key(trace.run.sent.key(place));
    let overall = |balance: &Balance| {
        json!({
            "partitioner": balance.partitioner.strategy.name(),
            "boundaries": balance.partitioner.boundaries().iter().map(|boundary| key(boundary)).collect::<Value>(),
            "skew": balance.skew(), "idle": balance.idle(), "sorted": balance.is_sorted(&trace.run),
            "loads": balance.loads.iter().map(|load| load.pairs).collect::<Value>(),
        })
    };
    let partitions = balance.loads.iter().enumerate().map(|(reducer, load)| {
        json!({
            "reducer": reducer, "pairs": load.pairs, "keys": load.keys, "bytes": load.bytes,
            "first_key": load.first.map(key_at), "last_key": load.last.map(key_at),
            "heaviest": load.heaviest.iter().map(|&(place, pairs)| json!({ "key": key_at(place), "pairs": pairs })).collect::<Value>(),
        })
    });
    let mut report = overall(balance);
    report["partitions"] = partitions.collect();
    report["alternatives"] = trace.alternatives.iter().map(overall).collect();
    if why {
        let (kind, explanation) = trace.diagnose(balance);
        report["diagnosis"] = json!({ "kind": kind, "explanation": explanation });
    }
    report
}

//! `mrlens partitions`: the explorer's partition lab, as text or JSON.

use anyhow::{Result, bail};
use serde_json::{Value, json};

use super::console::{self, Console};
use super::job::{ChosenRound, JobArgs};
use crate::cluster::{self, Setup, Timeline};
use crate::engine::{Key, PairId, PartitionStrategy, ReducerId, typed};
use crate::explain::{self, LoadColumn};
use crate::text::{count, pad, printable, thousands, width};
use crate::trace::{Balance, KeyWork, Trace, Work};

const FOR_THE_LAST_JOB: &str = "--partitioner and --boundaries are for a chain's last job. To try \
    them on an earlier one, run it without --then.\n";

#[derive(clap::Args)]
pub struct Args {
    /// Give the cause of the skew, and its cure
    #[arg(long)]
    why: bool,
    /// Report this round of a chain, counted from 1 [default: the last]
    #[arg(long, value_name = "N")]
    round: Option<usize>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub job: JobArgs,
}

pub fn main(args: Args) -> Result<()> {
    let ChosenRound { trace, number, of, cluster } =
        args.job.record_round(args.round, &Console::new())?;
    if trace.info().map_only {
        bail!("{} has no reducer, so it has no partitions", trace.info().name);
    }
    let report = if args.json {
        let mut json = as_json(&trace, &cluster, args.why)?;
        json["round"] = number.into();
        json["rounds"] = of.into();
        format!("{json:#}\n")
    } else if of > 1 {
        let report = as_text(&trace, &cluster, args.why)?;
        let caveat = if number < of && args.why { FOR_THE_LAST_JOB } else { "" };
        format!("round {number} of {of} (choose with --round), {report}{caveat}")
    } else {
        as_text(&trace, &cluster, args.why)?
    };
    console::print(report.as_bytes())
}

fn as_text(trace: &Trace, cluster: &Setup, why: bool) -> Result<String> {
    let balance = &trace.balance;
    let partitioner = trace.partitioner();
    let name = &trace.info().name;
    let pairs = count(balance.work().pairs, "pair");
    let reducers = count(partitioner.reducers, "reducer");
    let strategy = partitioner.strategy.name();
    let mut lines = vec![format!("{name}: {pairs} on {reducers}, by {strategy}")];
    if partitioner.strategy.has_boundaries() {
        let boundaries: Vec<String> =
            partitioner.boundaries().iter().map(|key| trace.key_text(key)).collect();
        let mut line = format!("boundaries: {}", typed::join_list(&boundaries));
        if let Some(formula) = &partitioner.width_formula {
            line += &format!("   ({formula})");
        }
        lines.push(line);
    }
    lines.push(String::new());
    lines.extend(load_table(trace));
    lines.push(String::new());
    lines.push(explain::verdict(trace, balance));
    lines.push(String::new());
    lines.push("The same keys under each partitioner:".into());
    for other in &trace.alternatives {
        lines.push(alternative_line(trace, other));
        if let PartitionStrategy::Given(boundaries) = &other.partitioner.strategy {
            lines.push(format!("{:10}boundaries: {}", "", typed::join_list(boundaries)));
        }
    }
    lines.push(String::new());
    lines.extend(end_lines(trace, cluster)?);
    lines.push(String::new());
    if why {
        lines.push(explain::diagnose(trace, balance).explanation);
    } else {
        lines.push("Pass --why for the cause of the skew, and its cure.".into());
    }
    Ok(lines.iter().map(|line| printable(line.trim_end()) + "\n").collect())
}

fn simulate(trace: &Trace, balance: &Balance, cluster: &Setup) -> Result<Timeline> {
    cluster::simulate(&explain::timeline::workload_with(trace, balance), cluster)
}

fn end_lines(trace: &Trace, cluster: &Setup) -> Result<Vec<String>> {
    let line = |name: &str, balance: &Balance| -> Result<String> {
        let timeline = simulate(trace, balance, cluster)?;
        if timeline.has_failed {
            return Ok(format!("  {name:<8}never: every worker dies"));
        }
        Ok(format!("  {name:<8}t={}", thousands(timeline.end)))
    };
    let workers = count(cluster.workers, "worker");
    let mut lines = vec![
        format!("When the job would end on {workers}, in simulated time:"),
        line("in use", &trace.balance)?,
    ];
    for other in &trace.alternatives {
        lines.push(line(other.name_as_alternative(), other)?);
    }
    Ok(lines)
}

fn load_table(trace: &Trace) -> Vec<String> {
    let balance = &trace.balance;
    let mut columns = LoadColumn::by_importance(&balance.partitioner).concat();
    columns.sort();
    let mut table: Vec<Vec<String>> = vec![vec!["reducer".into()]];
    table[0].extend(columns.iter().map(|column| column.heading().into()));
    for reducer in balance.reducers() {
        let cells =
            columns.iter().map(|&column| explain::load_cell(trace, balance, reducer, column));
        table.push([format!("r{reducer}")].into_iter().chain(cells).collect());
    }
    let widths: Vec<usize> = (0..table[0].len())
        .map(|column| table.iter().map(|row| width(&row[column])).max().unwrap_or(0))
        .collect();
    table
        .iter()
        .map(|row| row.iter().zip(&widths).map(|(cell, width)| pad(cell, width + 2)).collect())
        .collect()
}

fn alternative_line(trace: &Trace, balance: &Balance) -> String {
    let strategy = balance.name_as_alternative();
    let verdict = explain::verdict(trace, balance);
    let loads: Vec<String> =
        balance.loads.iter().take(12).map(|load| load.work.pairs.to_string()).collect();
    let more = if balance.loads.len() > loads.len() { " …" } else { "" };
    format!("  {strategy:<8}{verdict}   pairs: {}{more}", loads.join(" "))
}

fn as_json(trace: &Trace, cluster: &Setup, why: bool) -> Result<Value> {
    let mut report = balance_json(trace, &trace.balance, cluster)?;
    report["simulated_workers"] = cluster.workers.into();
    report["partitions"] = trace.reducers().map(|reducer| partition_json(trace, reducer)).collect();
    let alternatives = trace.alternatives.iter().map(|other| balance_json(trace, other, cluster));
    report["alternatives"] = alternatives.collect::<Result<_>>()?;
    if why {
        report["diagnosis"] = json!(explain::diagnose(trace, &trace.balance));
    }
    Ok(report)
}

fn balance_json(trace: &Trace, balance: &Balance, cluster: &Setup) -> Result<Value> {
    let timeline = simulate(trace, balance, cluster)?;
    let boundaries = balance.partitioner.boundaries().iter().map(|key| key_json(trace, key));
    Ok(json!({
        "partitioner": balance.partitioner.strategy.name(),
        "boundaries": boundaries.collect::<Value>(),
        "skew": balance.skew(),
        "idle": balance.idle(),
        "sorted": trace.is_sorted(balance),
        "loads": balance.loads.iter().map(|load| load.work.pairs).collect::<Value>(),
        "simulated_end": if timeline.has_failed { None } else { Some(timeline.end) },
    }))
}

fn partition_json(trace: &Trace, reducer: ReducerId) -> Value {
    let load = trace.balance.load(reducer);
    let key_of = |id: PairId| key_json(trace, trace.sent_pair(id).key);
    let heavy = |key: &KeyWork| {
        let Work { pairs, rows, bytes } = key.work;
        json!({ "key": key_of(key.id), "pairs": pairs, "rows": rows, "bytes": bytes })
    };
    let heaviest = load.heaviest.iter().map(heavy);
    json!({
        "reducer": reducer,
        "pairs": load.work.pairs,
        "rows": load.work.rows,
        "keys": load.keys,
        "bytes": load.work.bytes,
        "first_key": load.first.map(key_of),
        "last_key": load.last.map(key_of),
        "heaviest": heaviest.collect::<Value>(),
    })
}

/// A number is written as one only if JSON readers will get it back exactly.
fn key_json(trace: &Trace, key: &[u8]) -> Value {
    let text = trace.key_text(key);
    if let Key::Number(_) = trace.info().keys.decode(key)
        && let Ok(number) = text.parse::<serde_json::Number>()
        && number.to_string() == text
    {
        return Value::Number(number);
    }
    text.into()
}

//! `mrlens timeline`: the run's tasks on a simulated cluster, as text, JSON or SVG.

mod text;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, bail};
use serde_json::{Value, json};

use super::console::{self, Console};
use super::job::{ChosenRound, JobArgs};
use crate::cluster::{self, Attempt, Timeline};
use crate::diagram::timeline::chart::Chart;
use crate::text::thousands;
use crate::{diagram, explain, files};

#[derive(clap::Args)]
pub struct Args {
    /// Draw it in this new .svg file
    #[arg(short, long, value_name = "FILE", conflicts_with = "json")]
    output: Option<PathBuf>,
    /// Simulate this round of a chain, counted from 1 [default: the last]
    #[arg(long, value_name = "N")]
    round: Option<usize>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub job: JobArgs,
}

pub fn main(args: Args) -> Result<()> {
    if let Some(path) = &args.output {
        super::diagram::check_name(path)?;
    }
    let round = args.job.record_round(args.round, &Console::new())?;
    let began = Instant::now();
    let timeline = cluster::simulate(&explain::timeline::workload(&round.trace), &round.cluster)?;
    if args.job.counters {
        console::say(&format!("Real time to simulate (us)={}", began.elapsed().as_micros()));
    }
    let mut title = explain::title(&round.trace);
    if round.of > 1 {
        title += &format!(" · round {} of {}", round.number, round.of);
    }
    let chart = Chart::new(&timeline, &round.cluster);
    if let Some(path) = &args.output {
        files::save(path, diagram::timeline::draw(&chart, &title).as_bytes(), false)?;
    } else if args.json {
        console::print(format!("{:#}\n", as_json(&timeline, &round)).as_bytes())?;
    } else {
        console::print(text::report(&chart, &title).as_bytes())?;
    }
    if timeline.has_failed {
        bail!(
            "the job fails at simulated time {}: every worker is dead. Kill fewer, or add --workers",
            thousands(timeline.end)
        );
    }
    Ok(())
}

fn as_json(timeline: &Timeline, round: &ChosenRound) -> Value {
    let workers = timeline.workers.iter().enumerate().map(|(number, worker)| {
        json!({
            "worker": number,
            "splits": worker.splits,
            "died": worker.died,
            "noticed": worker.noticed,
        })
    });
    let events = timeline.events.iter().enumerate().map(|(number, event)| {
        json!({
            "time": event.time,
            "worker": event.worker.map(|worker| worker.0),
            "attempt": event.attempt,
            "sentence": explain::timeline::sentence(timeline, number),
        })
    });
    // `json!` would copy each of these long lists.
    let mut report = json!({
        "simulated": true,
        "round": round.number,
        "rounds": round.of,
        "end": timeline.end,
        "failed": timeline.has_failed,
    });
    report["attempts"] = timeline.attempts.iter().map(attempt_json).collect();
    report["workers"] = workers.collect();
    report["events"] = events.collect();
    report
}

fn attempt_json(attempt: &Attempt) -> Value {
    json!({
        "task": attempt.task.to_string(),
        "worker": attempt.worker.0,
        "start": attempt.start,
        "end": attempt.end,
        "backup": attempt.backup,
        "local": attempt.local,
        "outcome": attempt.outcome.name(),
        "rerun": attempt.is_rerun,
        "reducing_from": attempt.reducing_from,
    })
}

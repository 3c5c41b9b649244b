//! `mrlens trace`: the explorer's steps, each as a line of JSON.

use anyhow::{Result, bail};
use rayon::prelude::*;

use super::console::{self, Console};
use super::job::JobArgs;
use super::trace_row;
use crate::explain;
use crate::text::quoted;
use crate::trace::{StepKind, Subject, Trace};

/// Steps are worded in parallel, this many at a time.
const BATCH: usize = 4096;

#[derive(clap::Args)]
pub struct Args {
    /// Keep only the steps that have a pair or a group with this key
    #[arg(long, allow_hyphen_values = true)]
    key: Option<String>,
    /// Print where the output rows with this text came from, in place of the steps
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, conflicts_with = "key")]
    row: Option<String>,
    #[command(flatten)]
    pub job: JobArgs,
}

pub fn main(args: Args) -> Result<()> {
    let console = Console::new();
    let traces = args.job.record(&console)?;
    if let Some(text) = &args.row {
        return trace_row::print_paths(&traces, text, &console);
    }
    let mut found = false;
    for (round, trace) in traces.iter().enumerate() {
        let line = |&position: &usize| {
            let mut step = explain::step_json(trace, position);
            if traces.len() > 1 {
                step["round"] = (round + 1).into();
                if trace.steps.get(position).kind == StepKind::Counters {
                    step["data"]["total_cost"] = explain::Cost::of(&traces[..=round]).to_json();
                }
            }
            serde_json::to_vec(&step).map(|json| [json, vec![b'\n']].concat())
        };
        let mut positions = positions(trace, args.key.as_deref());
        loop {
            let batch: Vec<usize> = positions.by_ref().take(BATCH).collect();
            if batch.is_empty() {
                break;
            }
            console.run_handle.check()?;
            let lines: Vec<Vec<u8>> = batch.par_iter().map(line).collect::<Result<_, _>>()?;
            console::print(&lines.concat())?;
            found = true;
        }
        if let Some(failure) = trace.failure() {
            bail!(failure.fault.clone());
        }
    }
    if !found && let Some(key) = &args.key {
        console::note(&format!("no pair has the key {}", quoted(key)));
    }
    Ok(())
}

fn positions<'a>(trace: &'a Trace, key: Option<&str>) -> Box<dyn Iterator<Item = usize> + 'a> {
    let Some(text) = key else { return Box::new(0..=trace.steps.last()) };
    let Some(key) = trace.find_key(text) else { return Box::new(std::iter::empty()) };
    let focus = trace.follow(Subject::Key(key));
    let steps = std::iter::successors(focus.step_from(trace, 0), move |&step| {
        focus.step_from(trace, step + 1)
    });
    Box::new(steps.filter(|&step| trace.steps.get(step).kind != StepKind::Part))
}

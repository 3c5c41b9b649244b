//! `mrlens` and `mrlens explore`: into the explorer.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Result, anyhow};

use super::console;
use super::job::{JobArgs, Usage};
use crate::run_handle::RunHandle;
use crate::scenario::{Machine, Saved};
use crate::tui::{self, Opened, Opener, Position};

#[derive(clap::Args)]
pub struct Args {
    /// Start at this step
    #[arg(long, value_name = "N")]
    step: Option<usize>,
    /// Start in this round of a chain
    #[arg(long, value_name = "N")]
    round: Option<usize>,
    #[command(flatten)]
    pub job: JobArgs,
}

/// Without an opener, the picker.
pub fn start(machine: Machine, opener: Option<Opener>) -> Result<()> {
    need_terminal()?;
    console::start_threads(&machine)?;
    tui::run(machine, opener)
}

pub fn main(Args { step, round, job }: Args) -> Result<()> {
    let position = Position::Step {
        round: round.unwrap_or(1).saturating_sub(1),
        step: step.unwrap_or(1).saturating_sub(1),
    };
    if job.job.to_lowercase().ends_with(".json") && job.inputs.is_empty() {
        let path = PathBuf::from(&job.job);
        let mut saved = Saved::read(&path)?;
        saved.set_options(job.options.given());
        let machine = job.machine.clone();
        let open = move |run_handle: &RunHandle| {
            let opened = Opened::saved(&saved, Some(path), &machine, run_handle)?;
            Ok(if step.is_some() { Opened { position, ..opened } } else { opened })
        };
        return start(job.machine, Some(Box::new(open)));
    }
    let plan = job.plan()?;
    need_terminal()?;
    let opened = |scenario: crate::scenario::Scenario| Opened {
        position,
        ..Opened::new(scenario.with_demo_defaults())
    };
    // Input that is being typed has to end before the keyboard can be the explorer's.
    if plan.reads_stdin() && io::stdin().is_terminal() {
        let opened = opened(plan.load(&RunHandle::default())?);
        return tui::run(job.machine, Some(Box::new(|_| Ok(opened))));
    }
    tui::run(job.machine, Some(Box::new(move |run_handle| plan.load(run_handle).map(opened))))
}

fn need_terminal() -> Result<()> {
    if io::stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb") {
        Ok(())
    } else {
        Err(Usage(anyhow!("the explorer needs a terminal. Without one, use `mrlens run` for the result or `mrlens trace` for the steps")).into())
    }
}

//! `mrlens run`: the result, on stdout or as Hadoop's part files.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::Result;

use super::console::{self, Console};
use super::job::JobArgs;
use crate::files::OutputFolder;
use crate::scenario::Report;
use crate::text::count;

/// What tasks print is passed on up to this much. The explorer shows it all, beside its step.
const LOG_BYTES: usize = 64 << 10;

#[derive(clap::Args)]
pub struct Args {
    /// Write part files and _SUCCESS to this new folder
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    #[command(flatten)]
    pub job: JobArgs,
}

pub fn main(args: Args) -> Result<()> {
    let (mut plan, console) = (args.job.plan()?, Console::new());
    plan.scenario.machine.maps_files = true;
    let output = args.output.or(plan.output.clone());
    output.as_deref().map(OutputFolder::refuse_existing).transpose()?;
    let mut scenario = plan.load(&console.control)?;
    // A sample's own tasks are for looking at, and `run` has no use for them.
    (scenario.options.reducers, scenario.options.mappers) = (args.job.options.reducers, args.job.options.mappers);

    console.catch_signals()?;
    let report = if let Some(output) = output {
        let mut folder = OutputFolder::new(&output)?;
        let report = scenario.stream(&console.control, &mut |name, text| folder.append(name, text))?;
        console.control.check()?;
        folder.finish()?;
        report
    } else {
        scenario.stream(&console.control, &mut |_, text| {
            if io::stdout().is_terminal() {
                console.hide_progress();
            }
            console::print(text)
        })?
    };
    console.hide_progress();
    tell(&report, args.job.counters);
    Ok(())
}

fn tell(report: &Report, counters: bool) {
    let logs = || report.rounds.iter().flat_map(|round| &round.logs);
    let prints = logs().flat_map(|(task, log)| {
        log.prints.values().flat_map(|text| text.lines()).map(move |line| format!("[{task}] {line}"))
    });
    let mut written = 0;
    for line in prints {
        written += line.len();
        if written > LOG_BYTES {
            console::note("the job printed more than this. `mrlens explore` shows each task's own log");
            break;
        }
        console::say(&line);
    }
    report.notices.iter().chain(logs().find_map(|(_, log)| log.hint.as_ref())).for_each(|notice| console::note(notice));
    for (round, summary) in report.rounds.iter().enumerate() {
        if summary.counters.skipped > 0 {
            console::note(&format!("skipped {}", count(summary.counters.skipped, "bad record")));
        }
        if counters {
            console::counters(&summary.counters, (report.rounds.len() > 1).then_some(round));
        }
    }
}

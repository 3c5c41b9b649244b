//! `mrlens run`: the result, on stdout or as Hadoop's part files.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::console::{self, Console};
use super::job::JobArgs;
use crate::files::{OutputFolder, exists};
use crate::scenario::Report;
use crate::text::count;

/// What tasks print is passed on up to this much. The explorer shows it all, beside its step.
const LOG_BYTES: usize = 64 << 10;

/// Where the files that tasks made go in the output folder. Hadoop and mrlens skip such a name as
/// input.
const TASK_FILES: &str = "_task-files";

#[derive(clap::Args)]
pub struct Args {
    /// Write part files and _SUCCESS to this new folder
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    #[command(flatten)]
    pub job: JobArgs,
}

pub fn main(args: Args) -> Result<()> {
    let mut plan = args.job.plan()?;
    let console = Console::new();
    plan.scenario.machine.maps_files = true;
    let output = args.output.or(plan.output.clone());
    if let Some(output) = &output {
        OutputFolder::refuse_existing(output)?;
    }
    let mut scenario = plan.load(&console.run_handle)?;
    // A sample's own tasks are for looking at, and `run` has no use for them.
    scenario.options.reducers = args.job.options.reducers;
    scenario.options.mappers = args.job.options.mappers;

    console.catch_signals()?;
    let report = if let Some(output) = output {
        let mut folder = OutputFolder::new(&output)?;
        let mut report = scenario
            .run_to_files(&console.run_handle, &mut |name, text| folder.append(name, text))?;
        copy_task_files(&report, &folder.unfinished_path().join(TASK_FILES))?;
        console.run_handle.check()?;
        folder.finish()?;
        note_task_files(&mut report, &output.join(TASK_FILES));
        report
    } else {
        let mut report = scenario.run_to(&console.run_handle, &mut |_, text| {
            if io::stdout().is_terminal() {
                console.hide_progress();
            }
            console::print(text)
        })?;
        if task_file_count(&report) > 0 {
            let folder = tempfile::Builder::new().prefix("mrlens-task-files-").tempdir()?;
            copy_task_files(&report, folder.path())?;
            note_task_files(&mut report, &folder.keep());
        }
        report
    };
    console.finish();
    print_report(&report, args.job.counters);
    Ok(())
}

fn task_file_count(report: &Report) -> usize {
    report.rounds.iter().flat_map(|round| &round.logs).map(|(_, log)| log.files.len()).sum()
}

/// Gives each task that made files a folder, such as `reducer-0` or `round-2/reducer-0`.
fn copy_task_files(report: &Report, to: &Path) -> Result<()> {
    for (number, round) in (1..).zip(&report.rounds) {
        let round_folder =
            if report.rounds.len() > 1 { to.join(format!("round-{number}")) } else { to.into() };
        for (task, log) in &round.logs {
            for file in &log.files {
                let wanted = round_folder.join(task.replace(' ', "-")).join(&file.name);
                // A combiner starts afresh for each partition, and may use one name each time.
                let mut path = wanted.clone();
                for copy in 2.. {
                    if !exists(&path) {
                        break;
                    }
                    path = wanted.with_added_extension(copy.to_string());
                }
                std::fs::create_dir_all(path.parent().unwrap_or(to))
                    .and_then(|()| std::fs::copy(file.path(), &path))
                    .with_context(|| {
                        format!("cannot keep {}, which {task} made", file.name.display())
                    })?;
            }
        }
    }
    Ok(())
}

fn note_task_files(report: &mut Report, folder: &Path) {
    let files = task_file_count(report);
    if files > 0 {
        report.notices.push(format!(
            "tasks made or changed {}, kept in {}",
            count(files, "file"),
            folder.display()
        ));
    }
}

fn print_report(report: &Report, counters: bool) {
    let logs = || report.rounds.iter().flat_map(|round| &round.logs);
    let prints = logs().flat_map(|(task, log)| {
        log.prints
            .values()
            .flat_map(|text| text.lines())
            .map(move |line| format!("[{task}] {line}"))
    });
    let mut written = 0;
    for line in prints {
        written += line.len();
        if written > LOG_BYTES {
            console::note(
                "the job printed more than this. `mrlens explore` shows each task's own log",
            );
            break;
        }
        console::pass_on(&line);
    }
    let first_hint = logs().find_map(|(_, log)| log.hint.as_ref());
    for notice in report.notices.iter().chain(first_hint) {
        console::note(notice);
    }
    for (round, summary) in report.rounds.iter().enumerate() {
        if summary.counters.skipped > 0 {
            console::note(&format!("skipped {}", count(summary.counters.skipped, "bad record")));
        }
        if counters {
            console::counters(&summary.counters, (report.rounds.len() > 1).then_some(round));
        }
    }
}

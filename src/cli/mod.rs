//! The command line. Data goes to stdout and messages to stderr. Exit 0 is success, 1 a failed
//! job or a finding, and 2 wrong usage.

mod check;
mod console;
mod diagram;
mod explore;
mod job;
mod lesson;
mod list;
mod partitions;
mod run;
mod timeline;
mod trace;
mod trace_row;

use std::ffi::OsString;
use std::io;
use std::process::ExitCode;

use anyhow::{Result, anyhow};
use clap::builder::Styles;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::jobs::JobFlags;
use job::{JobArgs, Usage};

const EXAMPLES: &str = "\
Examples:
  mrlens                                     pick a job and a dataset
  mrlens explore self-join                   step through a join on its sample
  mrlens run wordcount book.txt --combiner   count words, to stdout
  mrlens run sort a.txt b.txt -r 5 -o out    write Hadoop's part files
  mrlens run join a.csv b.csv --on city      join two tables on a column
  mrlens partitions sort -r 5 --why          see why one reducer does all the work
  mrlens timeline wordcount --kill 1@5       see a worker die on a simulated cluster
  mrlens check my_job.py data.txt            find bugs that only a cluster would show
  mrlens explore Sort.java a.txt b.txt       step through a Java program for Hadoop
  mrlens run Join.java -- a.csv b.csv out    give main its own arguments
  mrlens explore streaming -input logs -mapper map.py -reducer reduce.py";

/// Step through a MapReduce job, with Hadoop's own partitioning and key order
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Step through a job, or reopen a saved FILE.json
    Explore(explore::Args),
    /// Run a job, to stdout or as part files
    Run(run::Args),
    /// Show the boundaries, the load and the hot keys of each reducer
    Partitions(partitions::Args),
    /// Schedule the tasks on simulated workers, which may be slow or die
    Timeline(timeline::Args),
    /// Print every step as a line of JSON
    Trace(trace::Args),
    /// Find out whether a job's answer survives a real cluster
    Check(check::Args),
    /// Take a guided tour, or list the tours
    Lesson(lesson::Args),
    /// Draw the whole dataflow as SVG
    Diagram(diagram::Args),
    /// List the bundled jobs, samples and lessons
    List,
    /// Print a script that completes mrlens commands in a shell
    Completions { shell: clap_complete::Shell },
}

pub fn main() -> ExitCode {
    let Err(error) = dispatch(parse(std::env::args_os().collect())) else {
        return ExitCode::SUCCESS;
    };
    // Whoever closed the pipe has all that they wanted.
    let mut io_errors = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    if io_errors.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    if let Some(code) = console::interruption() {
        return ExitCode::from(code);
    }
    if !error.is::<check::Findings>() {
        console::say(&format!("mrlens: {error:#}"));
    }
    ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
}

fn parse(mut arguments: Vec<OsString>) -> Cli {
    // What follows `--` is never a flag, not even one of Streaming's.
    let dashes = arguments.iter().position(|argument| argument == "--");
    let from_dashes = arguments.split_off(dashes.unwrap_or(arguments.len()));
    let job_flags = JobFlags::take_from(&mut arguments);
    arguments.extend(from_dashes);
    let matches = Cli::command()
        .try_get_matches_from(&arguments)
        .unwrap_or_else(|error| exit_with(error, &arguments));
    let mut cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    if let Some(job) = cli.command.as_mut().and_then(Command::job)
        && let Some((_, matches)) = matches.subcommand()
    {
        job.complete(job_flags, dashes.is_some(), matches);
    }
    cli
}

/// A usage error quotes the user's words, so it is worded again without clap's own escape codes,
/// and any that remain are shown as text.
fn exit_with(error: clap::Error, arguments: &[OsString]) -> ! {
    if !error.use_stderr() {
        error.exit();
    }
    let plain = Cli::command()
        .styles(Styles::plain())
        .try_get_matches_from(arguments)
        .err()
        .unwrap_or(error);
    console::say(&plain.render().ansi().to_string());
    std::process::exit(plain.exit_code())
}

impl Command {
    fn job(&mut self) -> Option<&mut JobArgs> {
        match self {
            Self::Explore(explore::Args { job, .. })
            | Self::Run(run::Args { job, .. })
            | Self::Partitions(partitions::Args { job, .. })
            | Self::Timeline(timeline::Args { job, .. })
            | Self::Trace(trace::Args { job, .. })
            | Self::Check(check::Args { job, .. })
            | Self::Diagram(diagram::Args { job, .. }) => Some(job),
            Self::Lesson(_) | Self::List | Self::Completions { .. } => None,
        }
    }

    fn check_cluster_options_apply(&mut self) -> Result<(), Usage> {
        if matches!(self, Self::Explore(_) | Self::Partitions(_) | Self::Timeline(_)) {
            return Ok(());
        }
        match self.job().and_then(|job| job.options.cluster.first_flag()) {
            Some(flag) => Err(Usage(anyhow!(
                "{flag} would do nothing here: it is for the simulated cluster of `timeline`, \
                 `explore` and `partitions`. Leave it out. For real threads, use --threads"
            ))),
            None => Ok(()),
        }
    }
}

fn dispatch(mut cli: Cli) -> Result<()> {
    if let Some(command) = &mut cli.command {
        command.check_cluster_options_apply()?;
    }
    match cli.command {
        None => explore::start(Default::default(), None),
        Some(Command::Explore(args)) => explore::main(args),
        Some(Command::Run(args)) => run::main(args),
        Some(Command::Partitions(args)) => partitions::main(args),
        Some(Command::Timeline(args)) => timeline::main(args),
        Some(Command::Trace(args)) => trace::main(args),
        Some(Command::Check(args)) => check::main(args),
        Some(Command::Lesson(args)) => lesson::main(args),
        Some(Command::Diagram(args)) => diagram::main(args),
        Some(Command::List) => list::main(),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "mrlens", &mut script);
            console::print(&script)
        }
    }
}

//! The two ways to run a round: for its output alone, or to keep it for looking at.

use std::sync::Arc;

use anyhow::Result;

use super::{Scenario, input_rounds};
use crate::engine::{Counters, Execution, Job, Settings, Summary};
use crate::input::Input;
use crate::limits::Budget;
use crate::run_handle::RunHandle;
use crate::trace::{RowChanges, RowRef, Trace};

/// More than `run` ever shows of what tasks print.
const KEPT_PRINT_BYTES: usize = 1 << 20;
/// A built-in may have far more rows than could ever be made.
const MOST_COMPARED_ROWS: u64 = 2_000_000;

/// Takes the name of a file and more of its bytes. Each file is whole before the next starts.
pub type FileSink<'a> = dyn FnMut(String, &[u8]) -> Result<()> + Send + 'a;

/// A round that is ready to run.
pub struct Round {
    /// The job of the scenario that it comes from.
    pub index: usize,
    pub job: Arc<dyn Job>,
    pub input: Input,
    pub settings: Settings,
    /// Whether a driver submitted it, and so chose its input.
    pub is_submitted: bool,
}

pub trait RoundRunner {
    /// Runs a round, and gives its part files to `sink` if there is one.
    fn run(&mut self, round: Round, sink: Option<&mut FileSink>) -> Result<Counters>;

    /// The round that ran last, if rounds are kept.
    fn latest_trace(&mut self) -> Option<&mut Trace>;

    /// Whether the round that ran last was kept with a failure, which ends the chain.
    fn has_failed(&mut self) -> bool {
        self.latest_trace()
            .is_some_and(|trace| trace.failure().is_some() || trace.loop_failure().is_some())
    }
}

/// Keeps only each round's counters and logs. A job that fails is an error.
pub struct Summarizer<'a> {
    scenario: &'a Scenario,
    run_handle: &'a RunHandle,
    pub summaries: Vec<Summary>,
    kept_print_bytes: usize,
}

impl<'a> Summarizer<'a> {
    pub fn new(scenario: &'a Scenario, run_handle: &'a RunHandle) -> Self {
        Self { scenario, run_handle, summaries: Vec::new(), kept_print_bytes: 0 }
    }

    /// Drops what no report would show, so that a long loop takes no more memory than a short one.
    fn keep(&mut self, mut summary: Summary) {
        for (_, log) in &mut summary.logs {
            if self.kept_print_bytes > KEPT_PRINT_BYTES {
                log.prints.clear();
            }
            self.kept_print_bytes += log.prints.values().map(String::len).sum::<usize>();
        }
        summary.logs.retain(|(_, log)| {
            !log.prints.is_empty() || !log.files.is_empty() || log.hint.is_some()
        });
        summary.logs.shrink_to_fit();
        self.summaries.push(summary);
    }
}

impl RoundRunner for Summarizer<'_> {
    fn run(&mut self, round: Round, mut sink: Option<&mut FileSink>) -> Result<Counters> {
        let budget = self.scenario.budget();
        let job = Arc::clone(&round.job);
        let execution =
            Execution::new(round.job, round.input, round.settings, self.run_handle, &budget)?;
        let summary = execution.run_to(&mut |part, text| match &mut sink {
            Some(sink) => sink(job.info().part_name(part), text),
            None => Ok(()),
        })?;
        let counters = summary.counters.clone();
        self.keep(summary);
        Ok(counters)
    }

    fn latest_trace(&mut self) -> Option<&mut Trace> {
        None
    }
}

/// Keeps each round whole. A job that fails is kept up to its failure.
pub struct Recorder<'a> {
    run_handle: &'a RunHandle,
    /// Every round stays in memory, so all draw on one budget.
    budget: Budget,
    pub traces: Vec<Trace>,
}

impl<'a> Recorder<'a> {
    pub fn new(scenario: &Scenario, run_handle: &'a RunHandle) -> Self {
        Self { run_handle, budget: scenario.budget(), traces: Vec::new() }
    }
}

impl RoundRunner for Recorder<'_> {
    fn run(&mut self, round: Round, sink: Option<&mut FileSink>) -> Result<Counters> {
        if let Some(earlier) = self.traces.last() {
            self.budget.charge(earlier.index_bytes())?;
        }
        let execution =
            Execution::new(round.job, round.input, round.settings, self.run_handle, &self.budget)?;
        let mut trace = Trace::record(execution, self.run_handle)?;
        trace.job = round.index;
        trace.input_rounds = input_rounds::find(trace.input(), &self.traces, round.is_submitted);
        if round.is_submitted {
            trace.changes = changes_in_loop_of_driver(&trace, &self.traces);
        }
        if let Some(sink) = sink
            && trace.failure().is_none()
        {
            write_part_files(&trace, sink)?;
        }
        let counters = trace.counters().clone();
        self.traces.push(trace);
        Ok(counters)
    }

    fn latest_trace(&mut self) -> Option<&mut Trace> {
        self.traces.last_mut()
    }
}

fn write_part_files(trace: &Trace, sink: &mut FileSink) -> Result<()> {
    for part in 0..trace.parts() {
        let name = trace.info().part_name(part);
        // A part without rows is still a file.
        sink(name.clone(), b"")?;
        let header = trace.header(part).map(<[u8]>::to_vec);
        let rows = (0..trace.rows(part)).map(|row| trace.row(RowRef { part, row }).bytes);
        for mut line in header.into_iter().chain(rows) {
            line.push(b'\n');
            sink(name.clone(), &line)?;
        }
    }
    Ok(())
}

/// A round's lines of output. `None` if it failed, or has too many.
pub fn rows_to_compare(trace: &Trace) -> Option<Vec<Vec<u8>>> {
    if trace.failure().is_some() || trace.row_count() > MOST_COMPARED_ROWS {
        return None;
    }
    let header = trace.header(0).map(<[u8]>::to_vec);
    Some(header.into_iter().chain(trace.all_rows().map(|row| trace.row(row).bytes)).collect())
}

/// A driver's loop submits one job again and again, often with a number in its name.
fn changes_in_loop_of_driver(trace: &Trace, earlier: &[Trace]) -> Option<RowChanges> {
    let name = |trace: &Trace| trace.info().name.replace(char::is_numeric, "");
    let is_same_job = |other: &&Trace| other.job == trace.job && name(other) == name(trace);
    let before = rows_to_compare(earlier.iter().rfind(is_same_job)?)?;
    let after = rows_to_compare(trace)?;
    Some(RowChanges::between(
        before.iter().map(Vec::as_slice).collect(),
        after.iter().map(Vec::as_slice).collect(),
    ))
}

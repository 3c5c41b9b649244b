//! A task's run, with the input line and the line of code behind each line that it wrote.
//!
//! Only a recorded run is watched. Any other runs at full speed, and a task that fails there is run
//! again, watched, to learn where.

use anyhow::Result;

use super::job::Streaming;
use super::process::{Process, Role};
use super::program::Program;
use super::task_input::TaskInput;
use super::watch::{Report, Write};
use crate::engine::{Fault, LineLog, MapTask, Remembers, SETUP, TaskLog};
use crate::input::lines;

/// When a line was written, and by which line of the job's code.
#[derive(Clone, Copy, Default)]
pub struct Origin {
    /// The line that was read last, or [`SETUP`]. The task's end is one past the last line.
    pub after_line: usize,
    pub code_line: u32,
}

/// All that a program wrote, and what was seen of it.
pub struct Transcript {
    pub lines: Vec<Vec<u8>>,
    /// One for each line. They mean something only if the log has a [`LineLog`].
    pub origins: Vec<Origin>,
    pub outcome: Result<()>,
}

impl Streaming {
    /// Runs a program unwatched, and passes each line of its output to `take`.
    pub(super) fn run(
        &self,
        process: &Process,
        log: &mut TaskLog,
        mut take: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        let take_each = |text: &[u8]| lines(text).try_for_each(|line| take(line.text));
        let outcome = self.run_process(process, log, None, take_each);
        self.locate_failure(process, outcome)
    }

    /// The outcome of an unwatched run or, if that failed, of one that tells where.
    pub(super) fn locate_failure(&self, process: &Process, outcome: Result<()>) -> Result<()> {
        if process.program.may_be_python() && is_fault(&outcome) {
            let again = self.transcribe(process, &mut TaskLog::default(), true).outcome;
            if is_fault(&again) {
                return again;
            }
        }
        outcome
    }

    /// Runs a program and keeps its output. If `watches`, the log says what was seen or why not.
    pub(super) fn transcribe(
        &self,
        process: &Process,
        log: &mut TaskLog,
        watches: bool,
    ) -> Transcript {
        let mut written = Vec::new();
        // A carriage return ends a line too, so several lines may come before one line feed.
        let mut line_feeds_before = Vec::new();
        let mut line_feeds = 0;
        let keep = |text: &[u8]| {
            for line in lines(text) {
                process.task.budget.charge(line.text.len() + size_of::<Vec<u8>>())?;
                written.push(line.text.to_vec());
                line_feeds_before.push(line_feeds);
            }
            line_feeds += usize::from(text.ends_with(b"\n"));
            Ok(())
        };
        let mut report = None;
        let wanted_report =
            if watches && process.program.may_be_python() { Some(&mut report) } else { None };
        let outcome = self.run_process(process, log, wanted_report, keep);

        let origins = vec![Origin::default(); written.len()];
        let mut transcript = Transcript { lines: written, origins, outcome };
        let Some(report) = report else {
            log.why_whole = Some(process.program.why_unwatched());
            return transcript;
        };
        let line_count = process.input.line_count();
        let gap = report.gap(line_count, line_feeds, transcript.outcome.is_err());
        if let Err(error) = &mut transcript.outcome
            && let Some(fault) = error.downcast_mut::<Fault>()
        {
            self.locate_fault(fault, process, &report, gap.is_none());
        }
        if let Some(gap) = gap {
            log.why_whole = Some(format!("{} {gap}", process.program.short_name()));
            return transcript;
        }
        // A last line without a line feed is whole only when the program ends.
        let last_moment =
            if transcript.outcome.is_ok() { line_count + 1 } else { report.last_moment };
        let at_end = Write { moment: last_moment, code_line: 0 };
        for (origin, line_feeds) in transcript.origins.iter_mut().zip(line_feeds_before) {
            let write = report.writes.get(line_feeds).unwrap_or(&at_end);
            origin.after_line = line_read_at(write.moment);
            origin.code_line = code_line(process.program, &report, write.code_line);
        }
        self.file_prints(log, &report, line_count, transcript.outcome.is_ok());
        let reading_line = code_line(process.program, &report, report.reading_line);
        log.lines = Some(LineLog { reading_line, ..LineLog::default() });
        transcript
    }

    fn locate_fault(&self, fault: &mut Fault, process: &Process, report: &Report, is_seen: bool) {
        let mut place = String::new();
        if report.failed_line > 0 {
            place += &format!(" at {}:{}", report.script, report.failed_line);
            let line = code_line(process.program, report, report.failed_line);
            fault.code_line = if line > 0 { Some(line) } else { None };
        }
        let knows_reads = is_seen || (report.obstacle.is_none() && report.lines_read > 0);
        if knows_reads && report.last_moment > 0 {
            let line = line_read_at(report.last_moment);
            let name = self.name_line(&process.input, line);
            place += &format!(" after reading {}", name.as_deref().unwrap_or("its last line"));
        }
        if is_seen && !matches!(process.role, Role::Combiner) {
            fault.index = line_read_at(report.last_moment);
        }
        if !place.is_empty() {
            fault.message += &format!(". It stopped{place}");
        }
    }

    /// Puts what the program printed under the lines that it had just read.
    fn file_prints(&self, log: &mut TaskLog, report: &Report, line_count: usize, is_whole: bool) {
        let stderr = log.prints.remove(&0).unwrap_or_default();
        let prefix = self.reporter_prefix();
        let mut filed_lines = 0;
        for (&moment, text) in &report.prints {
            for line in text.split_inclusive('\n').filter(|line| !line.starts_with(prefix)) {
                *log.prints.entry(line_read_at(moment)).or_default() += line;
                filed_lines += 1;
            }
        }
        // Another process may have printed too. After a failure, the fault has all of it.
        if is_whole && filed_lines < stderr.lines().count() {
            log.prints.insert(line_count, stderr);
        }
    }

    /// A mapper that gives each line the same output when the lines come backwards remembers none.
    pub(super) fn what_mapper_remembers(
        &self,
        process: &Process,
        map: &MapTask,
        first: &Transcript,
    ) -> Remembers {
        let mut records: Vec<_> = map.records().collect();
        if let Err(error) = &first.outcome {
            let Some(fault) = error.downcast_ref::<Fault>() else { return Remembers::AnyLine };
            records.truncate(fault.index);
        }
        let expected = first.by_input_line(records.len());
        if expected.iter().skip(1).all(|lines| lines.is_empty()) {
            return Remembers::Nothing;
        }
        let is_same_backwards_from = |start: usize| {
            let mut records = records.clone();
            records[start..].reverse();
            let input = TaskInput::Reordered(map, &records);
            let mut log = TaskLog::default();
            let again = self.transcribe(&Process { input, ..*process }, &mut log, true);
            let mut found = again.by_input_line(records.len());
            found[start..].reverse();
            log.lines.is_some() && found == expected
        };
        if is_same_backwards_from(0) {
            Remembers::Nothing
        } else if expected[0].is_empty() && is_same_backwards_from(1) {
            Remembers::FirstLine
        } else {
            Remembers::AnyLine
        }
    }
}

impl Transcript {
    /// What was written after each of the first `count` lines.
    fn by_input_line(&self, count: usize) -> Vec<&[Vec<u8>]> {
        let mut by_line = vec![&self.lines[..0]; count];
        let mut start = 0;
        for together in self.origins.chunk_by(|one, next| one.after_line == next.after_line) {
            if let Some(lines) = by_line.get_mut(together[0].after_line) {
                *lines = &self.lines[start..start + together.len()];
            }
            start += together.len();
        }
        by_line
    }
}

fn is_fault(outcome: &Result<()>) -> bool {
    outcome.as_ref().is_err_and(|error| error.is::<Fault>())
}

fn line_read_at(moment: usize) -> usize {
    moment.checked_sub(1).unwrap_or(SETUP)
}

/// From a line of the script that ran to a line of the job's source, or 0.
fn code_line(program: &Program, report: &Report, line: u32) -> u32 {
    match &program.script {
        Some(script) if line > 0 && script.file_name == report.script => script.lines_before + line,
        _ => 0,
    }
}

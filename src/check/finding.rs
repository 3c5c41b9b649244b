//! A finding: its cause, the few lines that show it, both outputs, and where to look.

use anyhow::{Context, Result};

use super::compare::{Output, Precision, loose, unmatched};
use super::locate::{self, Position, Rows};
use super::trial::{Checker, Trial, has_scattered_key};
use super::{Cause, reason};
use crate::input::Input;
use crate::scenario::Scenario;
use crate::text::{clip, count, list, lossy, pad, preview, quoted, width};
use crate::trace::{Phase, RowRef, SplitKey, Subject, Trace};

/// How many lines of input, and rows of each output, a finding shows.
const MOST_SHOWN: usize = 16;
/// How many unexpected rows are traced back to the input.
const MOST_TRACED: usize = 100;
/// How often a finding that shows by chance is run again, to get a run to point into.
const MOST_RERUNS: usize = 10;

#[derive(Clone)]
pub struct Finding {
    pub cause: Cause,
    pub summary: String,
    pub reason: String,
    /// The lines that are enough, counted through all inputs. `None` for all of them.
    pub lines: Option<Vec<usize>>,
    /// Whether fewer lines may be enough, but were not tried.
    pub shrinking_cut_short: bool,
    /// The first of those lines.
    pub input: Vec<InputLine>,
    /// The two outputs that differ, or none if the finding needs no comparison.
    pub sides: Vec<Side>,
    pub notes: Vec<String>,
    /// The run that goes wrong, and where.
    pub scenario: Scenario,
    pub job: usize,
    pub round: usize,
    pub step: usize,
}

#[derive(Clone)]
pub struct InputLine {
    pub file: String,
    pub line: usize,
    pub text: String,
}

#[derive(Clone)]
pub struct Side {
    pub label: String,
    /// Each row, and whether the other side lacks it. Of many rows, only those are kept.
    pub rows: Vec<(bool, String)>,
}

impl Finding {
    /// A finding with no outputs to compare. It opens at the start of `scenario`.
    pub(super) fn plain(cause: Cause, summary: String, scenario: Scenario) -> Self {
        Self {
            cause,
            summary,
            reason: cause.usual_reason().into(),
            lines: None,
            shrinking_cut_short: false,
            input: Vec::new(),
            sides: Vec::new(),
            notes: Vec::new(),
            scenario,
            job: 0,
            round: 0,
            step: 0,
        }
    }

    pub(super) fn new(
        checker: &Checker,
        Trial { cause, before, after }: Trial,
        whole: &Input,
        lines: Option<Vec<usize>>,
    ) -> Result<Self> {
        let mut traces = checker.traces(after)?;
        let traces_before = checker.traces(before)?;
        for _ in 0..MOST_RERUNS {
            if !cause.shows_by_chance() || locate::ends_differently(&traces_before, &traces) {
                break;
            }
            traces = checker.traces(after)?;
        }
        let last = traces.last().context("the job has no round")?;
        let mut labels = [before, after].map(|config| checker.label(cause, config));
        let mut notes = Vec::new();
        let mut outputs = [checker.output(before)?.lines(), checker.output(after)?.lines()];
        let Position { mut round, mut step } =
            locate::first_difference(cause, &traces_before, &traces);
        if cause == Cause::Expect
            && let Some(expected) = &checker.goals.expect
        {
            labels[0] = "expected".into();
            outputs = [Output::typed(expected).lines(), checker.output(after)?.loosely().lines()];
            let unexpected = unexpected_rows(last, &outputs[0]);
            notes = unexpected.iter().map(|&row| tell_origin(last, row)).collect();
            round = traces.len() - 1;
            let first = unexpected.first().and_then(|&row| last.step_of_row(row));
            step = first.unwrap_or(last.steps.phase(Phase::Map).start);
        }
        let precision =
            if cause == Cause::Expect { Precision::KnownAnswer } else { Precision::BetweenRuns };
        let lacking = unmatched(&outputs[0], &outputs[1], precision);
        let fault = last.failure().map(|failure| failure.fault.message.as_str());
        let summary = match fault.or(last.loop_failure()) {
            Some(message) => format!("with {}, the job fails: {message}", labels[1]),
            None => key_summary(cause, &traces, round)
                .unwrap_or_else(|| output_summary(cause, &labels, &lacking)),
        };
        if cause.shows_by_chance() {
            notes.push(
                "If the mapper is random, other rows go wrong in each run, and at times none."
                    .into(),
            );
        }
        if last.failure().is_some() {
            round = traces.len() - 1;
            step = last.steps.last();
            notes.extend(failure_detail(last));
        }
        let scenario = checker.scenario_for(after);
        let job = traces[round].job;
        let reason = reason::of(cause, &traces[round], scenario.jobs[job].advice());
        let side = |n: usize| {
            let rows = lacking[n].iter().copied().zip(outputs[n].iter().cloned());
            let rows = rows.filter(|(lacks, _)| {
                *lacks || cause == Cause::Sorted || outputs[n].len() <= MOST_SHOWN
            });
            Side { label: labels[n].clone(), rows: rows.take(MOST_SHOWN).collect() }
        };
        let input =
            if cause == Cause::Expect { Vec::new() } else { input_lines(whole, lines.as_deref()) };
        Ok(Self {
            cause,
            summary,
            reason,
            lines,
            shrinking_cut_short: false,
            input,
            sides: vec![side(0), side(1)],
            notes,
            scenario,
            job,
            round,
            step,
        })
    }

    /// The input and both outputs side by side, within `columns`. A `≠` marks the rows that differ.
    pub fn evidence(&self, columns: usize) -> Vec<String> {
        self.with_notes([self.listed_input(), self.side_by_side(columns)], columns)
    }

    /// The evidence for a pane that may be too short for all of it.
    pub fn evidence_with_outputs_first(&self, columns: usize) -> Vec<String> {
        self.with_notes([self.side_by_side(columns), self.listed_input()], columns)
    }

    fn listed_input(&self) -> Vec<String> {
        if self.input.is_empty() {
            return Vec::new();
        }
        let all = self.lines.as_ref().map_or(self.input.len(), Vec::len);
        let mut text = vec![if self.input.len() == MOST_SHOWN {
            "input, from its start:".into()
        } else {
            format!("input, {}:", count(all, "line"))
        }];
        if self.shrinking_cut_short {
            text.push(
                "  (not shrunk all the way: a larger check --shrink RUNS goes further)".into(),
            );
        }
        for InputLine { file, line, text: content } in &self.input {
            text.push(format!("  {file}:{line:<3} {}", content.replace('\t', "  ")));
        }
        text
    }

    fn with_notes(&self, [mut text, second]: [Vec<String>; 2], columns: usize) -> Vec<String> {
        if !text.is_empty() && !second.is_empty() {
            text.push(String::new());
        }
        text.extend(second);
        if !self.notes.is_empty() && !text.is_empty() {
            text.push(String::new());
        }
        for note in &self.notes {
            if self.cause == Cause::Expect {
                let options = textwrap::Options::new(columns)
                    .subsequent_indent("  ")
                    .word_splitter(textwrap::WordSplitter::NoHyphenation);
                text.extend(textwrap::wrap(note, options).into_iter().map(String::from));
            } else {
                text.push(note.clone());
            }
        }
        text.iter().map(|line| clip(line, columns)).collect()
    }

    fn side_by_side(&self, columns: usize) -> Vec<String> {
        let [left, right] = &self.sides[..] else { return Vec::new() };
        let left = left.lines();
        let right = right.lines();
        let widest = left.iter().map(|cell| width(cell)).max().unwrap_or(0);
        let half = widest.min(columns.saturating_sub(3) / 2);
        let cell = |side: &[String], n: usize| side.get(n).cloned().unwrap_or_default();
        (0..left.len().max(right.len()))
            .map(|n| format!("{} │ {}", pad(&cell(&left, n), half), cell(&right, n)))
            .collect()
    }
}

impl Side {
    /// The label, and the rows under it.
    fn lines(&self) -> Vec<String> {
        let mut lines = vec![self.label.clone()];
        for (is_unmatched, row) in &self.rows {
            let mark = if *is_unmatched { '≠' } else { ' ' };
            lines.push(format!("{mark} {}", row.replace('\t', "  ")));
        }
        if self.rows.is_empty() {
            lines.push("  (no rows to show)".into());
        }
        lines
    }
}

/// The summary of a finding that one key shows.
fn key_summary(cause: Cause, traces: &[Trace], round: usize) -> Option<String> {
    match cause {
        Cause::Partitioner => traces.iter().find_map(split_key_summary),
        Cause::Reducers if has_scattered_key(&traces[round]) => split_key_summary(&traces[round]),
        Cause::Comparator => {
            let trace = &traces[round];
            let key = trace.name_key(trace.group_at(trace.repeated_key()?).key());
            Some(format!(
                "the key {key} reaches its reducer in several groups, with other keys between them"
            ))
        }
        _ => None,
    }
}

fn split_key_summary(trace: &Trace) -> Option<String> {
    let SplitKey { key, reducers: [one, other] } = trace.keys().key_on_two_reducers()?;
    let key = trace.name_key(key);
    Some(format!("the key {key} is sent to reducer {one} and to reducer {other}"))
}

/// The summary of a finding that two outputs show. `lacking` marks their unmatched rows.
fn output_summary(cause: Cause, labels: &[String; 2], lacking: &[Vec<bool>; 2]) -> String {
    let [before, after] = labels;
    match cause {
        Cause::Sorted => format!("with {after}, the part files are not in key order end to end"),
        Cause::Expect => {
            let [missing, extra] =
                lacking.each_ref().map(|rows| rows.iter().filter(|&&lacks| lacks).count());
            format!("{} and {} missing", count(extra, "extra row"), count(missing, "row"))
        }
        _ => format!("the rows differ between [{before}] and [{after}]"),
    }
}

/// The end of what a failed task said, which is where its error is.
pub(super) fn failure_detail(trace: &Trace) -> Vec<String> {
    let lines: Vec<&str> =
        trace.failure().iter().flat_map(|failure| failure.fault.detail.lines()).collect();
    lines[lines.len().saturating_sub(4)..].iter().map(|line| line.to_string()).collect()
}

/// The first of the `wanted` lines, which are counted from 1 through all files, or else of all.
fn input_lines(input: &Input, wanted: Option<&[usize]>) -> Vec<InputLine> {
    let mut shown = Vec::new();
    let mut number = 0;
    for file in &input.files {
        for (line, record) in (1..).zip(file.lines()) {
            number += 1;
            if wanted.is_none_or(|wanted| wanted.binary_search(&number).is_ok()) {
                let file = file.short_name().into();
                shown.push(InputLine { file, line, text: preview(record.text) });
            }
            if shown.len() == MOST_SHOWN {
                return shown;
            }
        }
    }
    shown
}

/// The first rows of the output that are not among those expected.
fn unexpected_rows(trace: &Trace, expected: &[String]) -> Vec<RowRef> {
    let rows = Rows::of(trace);
    let texts: Vec<String> = rows.texts.iter().map(|row| loose(row)).collect();
    let [_, is_extra] = unmatched(expected, &texts, Precision::KnownAnswer);
    (0..texts.len()).filter(|&n| is_extra[n]).take(MOST_TRACED).map(|n| rows.refs[n]).collect()
}

/// Which lines of the input a row came from or, where that is not known, those of its group.
fn tell_origin(trace: &Trace, row: RowRef) -> String {
    let path = trace.path(&Subject::OutputRow(row));
    let records = path.sources().filter_map(|id| trace.record_of(id));
    let mut locations: Vec<String> = records.map(|record| trace.location(record)).collect();
    locations.dedup();
    let text = quoted(&loose(&lossy(&trace.row(row).bytes)));
    if locations.is_empty() {
        let part = trace.info().part_name(row.part);
        return format!("{text} came from the task that wrote {part}");
    }
    let origin = list(locations);
    match path.keys().iter().find(|lineage| lineage.has_sources_of_group) {
        Some(lineage) => {
            let key = trace.name_key(&lineage.key);
            format!("{text} was written for key {key}, whose values came from {origin}")
        }
        None => format!("{text} came from {origin}"),
    }
}

//! A finding: its cause, the few lines that show it, both outputs, and where to look.

use anyhow::{Context, Result};

use super::compare::{Output, Precision, loose, unmatched};
use super::trial::{Checker, Trial};
use super::{Cause, locate, reason};
use crate::input::Input;
use crate::scenario::Scenario;
use crate::text::{clip, count, list, pad, preview, quoted, width};
use crate::trace::{Phase, Subject, Trace};

/// How many lines of input, and rows of each output, a finding shows.
const MOST_SHOWN: usize = 16;

pub struct Finding {
    pub cause: Cause,
    pub summary: String,
    pub reason: String,
    /// The lines that are enough, counted through all inputs. `None` for all of them.
    pub lines: Option<Vec<usize>>,
    /// The first of those lines.
    pub input: Vec<InputLine>,
    /// The two outputs that differ, or none if the finding needs no comparison.
    pub sides: Vec<Side>,
    pub notes: Vec<String>,
    /// The run that goes wrong, and where.
    pub scenario: Scenario,
    pub round: usize,
    pub step: usize,
}

pub struct InputLine {
    pub file: String,
    pub line: usize,
    pub text: String,
}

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
            input: Vec::new(),
            sides: Vec::new(),
            notes: Vec::new(),
            scenario,
            round: 0,
            step: 0,
        }
    }

    /// Which job of a chain this is about, such as `round 2, mean.py`.
    pub fn job_in_chain(&self) -> Option<String> {
        let rounds = self.scenario.rounds();
        let job = rounds.get(self.round).filter(|_| rounds.len() > 1)?;
        Some(format!("round {}, {}", self.round + 1, self.scenario.job_title(*job)))
    }

    pub(super) fn new(
        checker: &Checker,
        Trial { cause, before, after }: Trial,
        whole: &Input,
        lines: Option<Vec<usize>>,
    ) -> Result<Self> {
        let traces = checker.traces(after)?;
        let last = traces.last().context("the job has no round")?;
        let mut labels = [before, after].map(|way| checker.label(cause, way));
        let mut notes = Vec::new();
        let mut outputs = [checker.output(before)?.lines(), checker.output(after)?.lines()];
        let (mut round, mut step) =
            locate::first_difference(cause, &checker.traces(before)?, &traces);
        if let (Cause::Expect, Some(expected)) = (cause, &checker.goals.expect) {
            labels[0] = "expected".into();
            outputs = [Output::typed(expected).lines(), checker.output(after)?.loosely().lines()];
            let first;
            (notes, first) = extra_rows(last, &outputs[0]);
            round = traces.len() - 1;
            step = first.unwrap_or(last.steps.phase(Phase::Map).start);
        }
        let precision =
            if cause == Cause::Expect { Precision::KnownAnswer } else { Precision::BetweenRuns };
        let lacking = unmatched(&outputs[0], &outputs[1], precision);
        let [missing, extra] =
            lacking.each_ref().map(|rows| rows.iter().filter(|&&lacks| lacks).count());
        let torn = traces
            .iter()
            .find_map(|trace| Some((trace, trace.histogram.key_on_two_reducers(&trace.run)?)));
        let summary = match (cause, last.failure(), torn) {
            (_, Some(failure), _) => {
                format!("with {}, the job fails: {}", labels[1], failure.fault.message)
            }
            (Cause::Partitioner, _, Some((trace, places))) => {
                let [one, other] = places.map(|place| trace.run.reducer_of(place));
                format!(
                    "the key {} is sent to reducer {one} and to reducer {other}",
                    trace.name_key(trace.run.sent.key(places[0]))
                )
            }
            (Cause::Comparator, ..)
                if let Some((reducer, group)) = traces[round].repeated_key() =>
            {
                let key = traces[round].name_key(traces[round].run.group(reducer, group).key());
                format!(
                    "the key {key} reaches its reducer in several groups, with other keys between them"
                )
            }
            (Cause::Sorted, ..) => {
                format!("with {}, the part files are not in key order end to end", labels[1])
            }
            (Cause::Expect, ..) => {
                format!("{} and {} missing", count(extra, "extra row"), count(missing, "row"))
            }
            _ => format!("the rows differ between [{}] and [{}]", labels[0], labels[1]),
        };
        if last.failure().is_some() {
            round = traces.len() - 1;
            step = last.steps.last();
            notes.extend(failure_detail(last));
        }
        let scenario = checker.scenario_for(after);
        let reason = reason::of(cause, &traces[round], scenario.flags(scenario.rounds()[round]));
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
            input,
            sides: vec![side(0), side(1)],
            notes,
            scenario,
            round,
            step,
        })
    }

    /// The input and both outputs side by side, within `columns`. A `≠` marks the rows that differ.
    pub fn evidence(&self, columns: usize) -> Vec<String> {
        let mut text = Vec::new();
        if !self.input.is_empty() {
            let all = self.lines.as_ref().map_or(self.input.len(), Vec::len);
            text.push(if self.input.len() == MOST_SHOWN {
                "input, from its start:".into()
            } else {
                format!("input, {}:", count(all, "line"))
            });
            text.extend(self.input.iter().map(|line| {
                format!("  {}:{:<3} {}", line.file, line.line, line.text.replace('\t', "  "))
            }));
            text.push(String::new());
        }
        text.extend(self.side_by_side(columns));
        if !self.notes.is_empty() && !text.is_empty() {
            text.push(String::new());
        }
        text.extend(self.notes.iter().cloned());
        text.iter().map(|line| clip(line, columns)).collect()
    }

    fn side_by_side(&self, columns: usize) -> Vec<String> {
        let [left, right] = &self.sides[..] else { return Vec::new() };
        let [left, right] = [left, right].map(|side| {
            let rows = side.rows.iter().map(|(lacks, row)| {
                format!("{} {}", if *lacks { '≠' } else { ' ' }, row.replace('\t', "  "))
            });
            let none = side.rows.is_empty().then(|| "  (no rows to show)".to_string());
            [side.label.clone()].into_iter().chain(rows).chain(none).collect::<Vec<String>>()
        });
        let half = left
            .iter()
            .map(|cell| width(cell))
            .max()
            .unwrap_or(0)
            .min(columns.saturating_sub(3) / 2);
        let cell = |side: &[String], n: usize| side.get(n).cloned().unwrap_or_default();
        (0..left.len().max(right.len()))
            .map(|n| format!("{} │ {}", pad(&cell(&left, n), half), cell(&right, n)))
            .collect()
    }
}

/// The end of what a failed task said, which is where its error is.
pub(super) fn failure_detail(trace: &Trace) -> Vec<String> {
    let lines: Vec<&str> =
        trace.failure().iter().flat_map(|failure| failure.fault.detail.lines()).collect();
    lines[lines.len().saturating_sub(4)..].iter().map(|line| line.to_string()).collect()
}

fn input_lines(input: &Input, lines: Option<&[usize]>) -> Vec<InputLine> {
    let all = input
        .files
        .iter()
        .flat_map(|file| (1..).zip(file.lines()).map(move |(line, record)| (file, line, record)));
    let kept = (1..)
        .zip(all)
        .filter(|(number, _)| lines.is_none_or(|lines| lines.binary_search(number).is_ok()));
    kept.take(MOST_SHOWN)
        .map(|(_, (file, line, record))| InputLine {
            file: file.short_name().into(),
            line,
            text: preview(record.text),
        })
        .collect()
}

/// Where each row that was not expected came from, and the step that wrote the first.
fn extra_rows(trace: &Trace, expected: &[String]) -> (Vec<String>, Option<usize>) {
    let (rows, places) = locate::rows(trace);
    let rows: Vec<String> = rows.iter().map(|row| loose(row)).collect();
    let [_, lacking] = unmatched(expected, &rows, Precision::KnownAnswer);
    let extra: Vec<usize> = (0..rows.len()).filter(|&n| lacking[n]).take(100).collect();
    let tell = |&n: &usize| {
        let path = trace.path(&Subject::Row { part: places[n].0, row: places[n].1 });
        let origins = path
            .strands
            .iter()
            .flat_map(|strand| &strand.sources)
            .filter_map(|&place| trace.origin(place));
        let mut sources: Vec<String> =
            origins.map(|(mapper, record)| trace.location(mapper, record)).collect();
        sources.dedup();
        let from = if sources.is_empty() {
            format!("the task that wrote {}", trace.info().part_name(places[n].0))
        } else {
            list(sources)
        };
        format!("{} came from {from}", quoted(&rows[n]))
    };
    (
        extra.iter().map(tell).collect(),
        extra.first().and_then(|&n| trace.step_of_row(places[n].0, places[n].1)),
    )
}

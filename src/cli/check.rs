//! `mrlens check`: does the answer survive a real cluster?

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};
use serde_json::{Value, json};

use super::console::{self, Console};
use super::job::JobArgs;
use crate::check::{self, Finding, Goals, Verdict};
use crate::text::{lossy, printable};

/// The findings have been printed, and only the exit code is left to give.
#[derive(Debug, thiserror::Error)]
#[error("the check has findings")]
pub struct Findings;

#[derive(clap::Args)]
pub struct Args {
    /// Also require the part files, end to end, to be in key order
    #[arg(long)]
    sorted: bool,
    /// Also compare the rows with this known answer, a file or an output folder
    #[arg(long, value_name = "FILE")]
    expect: Option<PathBuf>,
    /// Stop any one run after this long, and report that as a finding [default: no limit]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    timeout: Option<Duration>,
    /// The most runs to spend on shrinking each finding [default: 240, 60 for retry, and 12 to 30 for a chain]
    #[arg(long, value_name = "RUNS")]
    shrink: Option<usize>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub job: JobArgs,
}

fn parse_seconds(text: &str) -> Result<Duration, String> {
    if let Ok(seconds) = text.trim_end_matches('s').parse()
        && let Ok(limit) = Duration::try_from_secs_f64(seconds)
        && !limit.is_zero()
    {
        return Ok(limit);
    }
    Err("give a number of seconds above 0, such as 30 or 0.5".into())
}

pub fn main(args: Args) -> Result<()> {
    let console = Console::new();
    let scenario = args.job.plan()?.load(&console.run_handle)?.with_demo_defaults();
    let mut goals = Goals {
        sorted: args.sorted,
        expect: None,
        timeout: args.timeout,
        shrink_runs: args.shrink,
    };
    if let Some(path) = args.expect {
        let answer = scenario.load(&[path], &console.run_handle)?;
        let lines = answer.files.iter().flat_map(|file| file.lines());
        goals.expect = Some(lines.map(|line| lossy(line.text)).collect());
    }
    console.catch_signals()?;
    let mut shown = 0;
    let mut show_new_findings = |so_far: &Verdict| {
        if !args.json {
            let text = as_text(&so_far.findings[shown..], &args.job);
            // If the output is closed, the last print says so.
            console.without_progress(|| console::print(text.as_bytes())).ok();
            shown = so_far.findings.len();
        }
    };
    let verdict =
        check::check_and_report(&scenario, &goals, &console.run_handle, &mut show_new_findings);
    console.hide_progress();
    pass_on_prints(&console.run_handle.take_prints());
    let verdict = verdict?;
    for notice in &verdict.notices {
        console::note(notice);
    }
    let report = if args.json {
        format!("{:#}\n", as_json(&verdict, &args.job))
    } else {
        as_text(&verdict.findings[shown..], &args.job) + &printable(&verdict.summary()) + "\n"
    };
    // A closed pipe must not turn findings into success.
    let printed = console::print(report.as_bytes());
    if verdict.findings.is_empty() { printed } else { bail!(Findings) }
}

fn pass_on_prints(prints: &str) {
    if !prints.is_empty() {
        console::note("in the plainest run, with one reducer and no combiner, main printed:");
    }
    for line in prints.lines() {
        console::pass_on(&format!("    {line}"));
    }
}

fn as_text(findings: &[Finding], job: &JobArgs) -> String {
    let mut lines = Vec::new();
    for finding in findings {
        lines.push(format!("✗ {}: {}", finding.cause.name(), finding.summary));
        lines.extend(finding.evidence(96).into_iter().map(|line| format!("    {line}")));
        lines.extend([String::new(), format!("  {}", finding.reason)]);
        if finding.cause.shows_by_chance() {
            lines.push(
                "  This runs the job with retried mappers. It may take a few tries to go wrong:"
                    .into(),
            );
            lines.push(format!("    {}", command(finding, job)));
        } else if finding.step > 0 {
            let step = if finding.sides.is_empty() {
                "the step that fails"
            } else {
                "the first step that differs"
            };
            lines.extend([format!("  See {step}:"), format!("    {}", command(finding, job))]);
        }
        lines.push(String::new());
    }
    lines.iter().map(|line| printable(line.trim_end()) + "\n").collect()
}

fn as_json(verdict: &Verdict, job: &JobArgs) -> Value {
    let finding = |finding: &Finding| {
        let mut input = Vec::new();
        for line in &finding.input {
            input.push(json!({ "file": line.file, "line": line.line, "text": line.text }));
        }
        let mut outputs = Vec::new();
        for side in &finding.sides {
            let rows: Vec<_> = side.rows.iter().map(|row| &row.1).collect();
            outputs.push(json!({ "run": side.label, "rows": rows }));
        }
        json!({
            "cause": finding.cause.name(),
            "summary": finding.summary,
            "reason": finding.reason,
            "input": input,
            "shrinking_cut_short": finding.shrinking_cut_short,
            "outputs": outputs,
            "round": finding.round + 1,
            "notes": finding.notes,
            "explore": command(finding, job),
        })
    };
    let tried: Vec<&str> = verdict.tried.iter().map(|cause| cause.name()).collect();
    let findings: Value = verdict.findings.iter().map(finding).collect();
    json!({ "findings": findings, "tried": tried, "caveats": verdict.caveats })
}

/// The command that opens a finding.
fn command(finding: &Finding, job: &JobArgs) -> String {
    let mut flags = Vec::new();
    let ranges = line_ranges(finding, job);
    if !ranges.is_empty() {
        let typed: Vec<String> = ranges.iter().map(typed_range).collect();
        flags.extend(["--lines".into(), typed.join(",")]);
    }
    if finding.round > 0 {
        flags.extend(["--round".into(), (finding.round + 1).to_string()]);
    }
    // A new run draws new random numbers, so it differs at another step.
    if !finding.cause.shows_by_chance() {
        flags.extend(["--step".into(), (finding.step + 1).to_string()]);
    }
    let words = job.to_arguments(&finding.scenario.options, flags);
    let words: Vec<String> = words.into_iter().map(quoted_for_shell).collect();
    format!("mrlens explore {}", words.join(" "))
}

/// The lines of the whole input that show a finding. Empty if all are needed.
fn line_ranges(finding: &Finding, job: &JobArgs) -> Vec<RangeInclusive<usize>> {
    let Some(lines) = &finding.lines else { return job.lines.clone() };
    // The finding counts within the lines that were checked, which `--lines` may have chosen.
    let in_whole_input = |&line: &usize| {
        if job.lines.is_empty() {
            return Some(line);
        }
        (1..).filter(|number| job.lines.iter().any(|range| range.contains(number))).nth(line - 1)
    };
    let lines: Vec<usize> = lines.iter().filter_map(in_whole_input).collect();
    lines.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..=run[run.len() - 1]).collect()
}

fn typed_range(range: &RangeInclusive<usize>) -> String {
    if range.start() == range.end() {
        range.start().to_string()
    } else {
        format!("{}-{}", range.start(), range.end())
    }
}

fn quoted_for_shell(word: String) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-_./,=".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word;
    }
    shlex::try_quote(&word).unwrap_or_default().into()
}

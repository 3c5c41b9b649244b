//! `mrlens check`: does the answer survive a real cluster?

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
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub job: JobArgs,
}

fn parse_seconds(text: &str) -> Result<Duration, String> {
    let limit = text
        .trim_end_matches('s')
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    limit
        .filter(|limit| !limit.is_zero())
        .ok_or("give a number of seconds above 0, such as 30 or 0.5".into())
}

pub fn main(args: Args) -> Result<()> {
    let console = Console::new();
    let scenario = args.job.plan()?.load(&console.run_handle)?.with_demo_defaults();
    let expected = args
        .expect
        .as_ref()
        .map(|path| scenario.load(std::slice::from_ref(path), &console.run_handle))
        .transpose()?;
    let expect = expected.map(|input| {
        input.files.iter().flat_map(|file| file.lines()).map(|line| lossy(line.text)).collect()
    });
    console.catch_signals()?;
    let verdict = check::check(
        &scenario,
        &Goals { sorted: args.sorted, expect, timeout: args.timeout },
        &console.run_handle,
    )?;
    console.hide_progress();
    verdict.notices.iter().for_each(|notice| console::note(notice));
    let report = if args.json {
        format!("{:#}\n", as_json(&verdict, &args.job))
    } else {
        as_text(&verdict, &args.job)
    };
    // A closed pipe must not turn findings into success.
    let printed = console::print(report.as_bytes());
    if verdict.findings.is_empty() { printed } else { bail!(Findings) }
}

fn as_text(verdict: &Verdict, job: &JobArgs) -> String {
    let mut lines = Vec::new();
    for finding in &verdict.findings {
        lines.push(format!("✗ {}: {}", finding.cause.name(), finding.summary));
        lines.extend(finding.evidence(96).into_iter().map(|line| format!("    {line}")));
        lines.extend([String::new(), format!("  {}", finding.reason)]);
        if finding.step > 0 {
            let step = if finding.sides.is_empty() {
                "the step that fails"
            } else {
                "the first step that differs"
            };
            lines.extend([format!("  See {step}:"), format!("    {}", command(finding, job))]);
        }
        lines.push(String::new());
    }
    lines.push(verdict.summary());
    lines.iter().map(|line| printable(line.trim_end()) + "\n").collect()
}

fn as_json(verdict: &Verdict, job: &JobArgs) -> Value {
    let finding = |finding: &Finding| {
        json!({
            "cause": finding.cause.name(), "summary": finding.summary, "reason": finding.reason,
            "input": finding.input.iter().map(|line| json!({ "file": line.file, "line": line.line, "text": line.text })).collect::<Value>(),
            "outputs": finding.sides.iter().map(|side| json!({ "run": side.label, "rows": side.rows.iter().map(|row| &row.1).collect::<Vec<_>>() })).collect::<Value>(),
            "round": finding.round + 1, "notes": finding.notes, "explore": command(finding, job),
        })
    };
    let tried: Vec<&str> = verdict.tried.iter().map(|cause| cause.name()).collect();
    json!({ "findings": verdict.findings.iter().map(finding).collect::<Value>(), "tried": tried, "caveats": verdict.caveats })
}

/// The command that opens a finding.
fn command(finding: &Finding, job: &JobArgs) -> String {
    let mut words = job.to_arguments(&finding.scenario.options);
    // The finding counts within the lines that were checked, which may be a selection already.
    let original = |line: usize| match &job.lines[..] {
        [] => Some(line),
        chosen => {
            (1..).filter(|line| chosen.iter().any(|lines| lines.contains(line))).nth(line - 1)
        }
    };
    let lines: Vec<usize> =
        finding.lines.iter().flatten().filter_map(|&line| original(line)).collect();
    let spans = lines.chunk_by(|a, b| a + 1 == *b).map(|span| span[0]..=span[span.len() - 1]);
    let spans: Vec<_> = if finding.lines.is_some() { spans.collect() } else { job.lines.clone() };
    if !spans.is_empty() {
        let typed = spans.iter().map(|span| {
            if span.start() == span.end() {
                span.start().to_string()
            } else {
                format!("{}-{}", span.start(), span.end())
            }
        });
        words.extend(["--lines".into(), typed.collect::<Vec<_>>().join(",")]);
    }
    words.extend(
        (finding.round > 0)
            .then(|| ["--round".into(), (finding.round + 1).to_string()])
            .into_iter()
            .flatten(),
    );
    words.extend(["--step".into(), (finding.step + 1).to_string()]);
    let is_plain = |word: &str| {
        !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./,=".contains(c))
    };
    let quoted = words.iter().map(|word| {
        if is_plain(word) { word.into() } else { shlex::try_quote(word).unwrap_or_default() }
    });
    format!("mrlens explore {}", quoted.collect::<Vec<_>>().join(" "))
}

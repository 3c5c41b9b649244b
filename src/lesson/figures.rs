//! Figures in a lesson's text, such as `{pairs}`, which are filled in from the run.

use anyhow::{Context, Result, bail};

use super::StopMoment;
use crate::cluster::{self, Setup, Timeline};
use crate::explain::{self, Cost};
use crate::scenario::Options;
use crate::text::{count, thousands};
use crate::trace::Trace;

/// The figures that stand alone in their braces.
pub const PLAIN_FIGURES: [&str; 13] = [
    "records",
    "pairs",
    "shuffled",
    "bytes",
    "groups",
    "rows",
    "mappers",
    "reducers",
    "replication",
    "largest_group",
    "rounds",
    "values",
    "width",
];
/// The figures of the simulated cluster.
const TIMELINE_FIGURES: [&str; 5] =
    ["workers", "time", "end", "end_without_faults", "end_without_backups"];
/// The figures that take a number or a name after a colon.
const FIGURES_OF_ONE: [&str; 4] = ["load", "rows", "boundary", "counter"];

/// The run that a stop shows, and its place in it.
#[derive(Clone, Copy)]
pub struct Figures<'a> {
    /// The stop's round.
    pub trace: &'a Trace,
    pub step: usize,
    pub rounds: usize,
    /// These hold the cluster's workers and faults.
    pub options: &'a Options,
    pub moment: StopMoment,
}

/// `text` with a `?` for each figure that cannot be had, as after the user's own changes.
pub fn fill(text: &str, figures: Option<Figures>) -> String {
    replace(text, |name| figures.and_then(|figures| figures.get(name).ok()).unwrap_or("?".into()))
}

pub(super) fn as_one_digit(text: &str) -> String {
    replace(text, |_| "0".into())
}

/// The figures that `text` uses, without their braces.
pub fn names_in(text: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for piece in pieces(text) {
        if let Piece::Figure(name) = piece {
            names.push(name);
        }
    }
    names
}

/// Refuses a word in braces that is no figure, as it is most likely a mistyped one.
pub(super) fn check_names(text: &str) -> Result<()> {
    for piece in pieces(text) {
        if let Piece::UnknownWord(word) = piece {
            bail!(
                "there is no figure {{{word}}}. Use one of {}. To show the word in its braces, \
                 write {{{{{word}}}}}",
                [&PLAIN_FIGURES[..], &TIMELINE_FIGURES].concat().join(", ")
            );
        }
    }
    Ok(())
}

/// In format 1, `{{word}}` is plain text, so it needs one more pair of braces to stay as it is.
/// So does a word that only later formats have as a figure of the timeline.
pub(super) fn keep_double_braces(text: &str) -> String {
    let written = |piece| match piece {
        Piece::Text(text) => text.to_string(),
        Piece::Figure(name) if TIMELINE_FIGURES.contains(&name) => ["{{", name, "}}"].concat(),
        Piece::Figure(name) | Piece::UnknownWord(name) => ["{", name, "}"].concat(),
        Piece::Literal(word) => ["{{{", word, "}}}"].concat(),
    };
    pieces(text).into_iter().map(written).collect()
}

fn replace(text: &str, value_of: impl Fn(&str) -> String) -> String {
    let shown = |piece| match piece {
        Piece::Text(text) => text.to_string(),
        Piece::Figure(name) => value_of(name),
        Piece::UnknownWord(word) | Piece::Literal(word) => ["{", word, "}"].concat(),
    };
    pieces(text).into_iter().map(shown).collect()
}

enum Piece<'a> {
    Text(&'a str),
    Figure(&'a str),
    /// A word in braces that is no figure.
    UnknownWord(&'a str),
    /// A word in double braces, which shows in single ones.
    Literal(&'a str),
}

fn pieces(mut text: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    while let Some((before, inside)) = text.split_once('{') {
        let doubled = inside.strip_prefix('{').and_then(|inside| inside.split_once("}}"));
        let (piece, rest) = match (doubled, inside.split_once('}')) {
            (Some((word, rest)), _) if is_word(word) => (Piece::Literal(word), rest),
            (_, Some((name, rest))) if is_figure(name) => (Piece::Figure(name), rest),
            (_, Some((word, rest))) if is_word(word) => (Piece::UnknownWord(word), rest),
            _ => (Piece::Text("{"), inside),
        };
        pieces.extend([Piece::Text(before), piece]);
        text = rest;
    }
    pieces.push(Piece::Text(text));
    pieces
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_lowercase() || c == '_')
}

fn is_figure(name: &str) -> bool {
    match name.split_once(':') {
        // With a space after the colon, it is a dictionary, such as a stripe.
        Some((kind, which)) => FIGURES_OF_ONE.contains(&kind) && !which.starts_with(' '),
        None => PLAIN_FIGURES.contains(&name) || TIMELINE_FIGURES.contains(&name),
    }
}

impl Figures<'_> {
    pub fn get(self, name: &str) -> Result<String> {
        if let Some((kind, which)) = name.split_once(':') {
            return self.of_one(kind, which);
        }
        if TIMELINE_FIGURES.contains(&name) {
            return self.of_timeline(name);
        }
        let trace = self.trace;
        let counters = trace.counters();
        let cost = Cost::of([trace]);
        Ok(match name {
            "records" => thousands(cost.records),
            "pairs" => thousands(cost.pairs_emitted),
            "shuffled" => thousands(cost.pairs_shuffled),
            "bytes" => thousands(cost.bytes_shuffled),
            "groups" => thousands(counters.reduce_groups),
            "rows" => thousands((0..trace.parts()).map(|part| trace.rows(part)).sum::<u64>()),
            "mappers" => thousands(trace.mapper_count()),
            "reducers" => thousands(trace.reducer_count()),
            "replication" => cost.replication_rate().unwrap_or(0.0).to_string(),
            "largest_group" => thousands(cost.largest_group),
            "rounds" => thousands(self.rounds),
            "values" => {
                let group = trace.group(trace.steps.get(self.step));
                thousands(group.context("this step has no group. Give \"at\" a \"key\"")?.len())
            }
            "width" => {
                let formula = trace.partitioner().width_formula.as_deref();
                let width = formula.and_then(|formula| formula.rsplit(' ').next());
                width
                    .context("only the range partitioner has a width. Set it, or remove this")?
                    .into()
            }
            _ => bail!("there is no such figure"),
        })
    }

    pub fn timeline(self) -> Result<Timeline> {
        self.simulate(&self.options.cluster_setup())
    }

    fn simulate(self, setup: &Setup) -> Result<Timeline> {
        if self.trace.failure().is_some() {
            bail!("the job fails, so it has no timeline");
        }
        cluster::simulate(&explain::timeline::workload(self.trace), setup)
    }

    fn of_timeline(self, name: &str) -> Result<String> {
        let mut setup = self.options.cluster_setup();
        match name {
            "workers" => return Ok(thousands(setup.workers)),
            "time" => {
                let timeline = self.timeline()?;
                return Ok(thousands(timeline.events[self.moment.event_in(&timeline)?].time));
            }
            "end_without_faults" => {
                setup.kills.clear();
                setup.slow.clear();
            }
            "end_without_backups" => setup.backups = false,
            _ => {}
        }
        Ok(thousands(self.simulate(&setup)?.end))
    }

    fn of_one(self, kind: &str, which: &str) -> Result<String> {
        let trace = self.trace;
        match kind {
            "load" => {
                let loads = &trace.balance.loads;
                Ok(thousands(loads[index(which, loads.len(), "reducer")?].work.pairs))
            }
            "rows" => Ok(thousands(trace.rows(index(which, trace.parts(), "part")?))),
            "boundary" => {
                let boundaries = trace.partitioner().boundaries();
                let index = index(which, boundaries.len(), "boundary/boundaries")?;
                Ok(trace.show_key(&boundaries[index]))
            }
            _ => {
                let counters = trace.counters().named();
                let Some((_, amount)) = counters.iter().find(|(name, _)| *name == which) else {
                    let names: Vec<&str> = counters.iter().map(|(name, _)| *name).collect();
                    bail!("the run has no such counter. Use one of: {}", names.join(", "));
                };
                Ok(thousands(amount))
            }
        }
    }
}

/// `text` as a number below `len`.
fn index(text: &str, len: usize, noun: &str) -> Result<usize> {
    match text.parse() {
        Ok(index) if index < len => Ok(index),
        _ => bail!("the run has {}. Count them from 0", count(len, noun)),
    }
}

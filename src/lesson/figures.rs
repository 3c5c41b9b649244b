//! Figures in a lesson's text, such as `{pairs}`, which are filled in from the run.

use anyhow::{Context, Result, bail};

use crate::explain::Cost;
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
/// The figures that take a number or a name after a colon.
const FIGURES_OF_ONE: [&str; 4] = ["load", "rows", "boundary", "counter"];

/// The run that a stop shows, and its place in it.
#[derive(Clone, Copy)]
pub struct Figures<'a> {
    /// The stop's round.
    pub trace: &'a Trace,
    pub step: usize,
    pub rounds: usize,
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
    let in_braces = text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    in_braces.filter(|name| is_figure(name)).collect()
}

fn replace(text: &str, value_of: impl Fn(&str) -> String) -> String {
    let mut filled = text.to_string();
    for name in names_in(text) {
        filled = filled.replace(&format!("{{{name}}}"), &value_of(name));
    }
    filled
}

fn is_figure(name: &str) -> bool {
    match name.split_once(':') {
        // With a space after the colon, it is a dictionary, such as a stripe.
        Some((kind, which)) => FIGURES_OF_ONE.contains(&kind) && !which.starts_with(' '),
        None => PLAIN_FIGURES.contains(&name),
    }
}

impl Figures<'_> {
    pub fn get(self, name: &str) -> Result<String> {
        if let Some((kind, which)) = name.split_once(':') {
            return self.of_one(kind, which);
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

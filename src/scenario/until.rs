//! `--until`: when a job has been repeated often enough.

use std::collections::BTreeSet;
use std::fs;

use super::Scenario;
use crate::engine::Counters;
use crate::jobs::SideFile;
use crate::limits;
use crate::text::{count, quoted, thousands};
use crate::trace::{LoopEnd, RowChanges};

pub enum Until<'a> {
    Unchanged,
    /// As it was typed.
    Counter(&'a str),
}

/// What one turn of the repeated job did.
pub struct Turn<'a> {
    /// Counted from 1.
    pub number: usize,
    /// One for each of its rounds.
    pub counters: &'a [Counters],
    pub changes: Option<&'a RowChanges>,
}

impl<'a> Until<'a> {
    pub fn of(scenario: &'a Scenario) -> Option<Self> {
        let typed = scenario.options.until.as_deref()?.trim();
        if typed.eq_ignore_ascii_case("unchanged") {
            return Some(Self::Unchanged);
        }
        Some(Self::Counter(typed))
    }

    /// `None` if the job has to run again.
    pub fn end(&self, turn: &Turn, scenario: &Scenario) -> Option<LoopEnd> {
        let unit = if turn.counters.len() > 1 { "run" } else { "round" };
        let turns = count(turn.number, unit);
        if let Some(still) = self.still_changing(turn) {
            if turn.number < scenario.options.most_turns() {
                return None;
            }
            return Some(LoopEnd::Failed(format!(
                "{} did not finish in {turns}: in the last, {still}. Raise --rounds, or see \
                 whether it can ever finish",
                scenario.jobs[scenario.repeated].name()
            )));
        }
        let Self::Counter(typed) = self else {
            return Some(LoopEnd::Finished(format!("stopped after {turns}, when no row changed")));
        };
        // After the first turn, it is known to have been counted.
        let is_known = turn.number > 1 || amounts(turn, typed).next().is_some();
        if !is_known && !may_count(scenario, turn, typed) {
            return Some(LoopEnd::Failed(no_such_counter(turn, typed)));
        }
        let typed = quoted(typed);
        Some(LoopEnd::Finished(format!("stopped after {turns}, when the counter {typed} stayed 0")))
    }

    fn still_changing(&self, turn: &Turn) -> Option<String> {
        match self {
            Self::Unchanged => {
                let changes = turn.changes.filter(|changes| changes.count() > 0)?;
                let example = changes.new.examples.first().or(changes.gone.examples.first())?;
                let example = quoted(&example.replace('\t', " "));
                Some(format!("{} still changed, such as {example}", count(changes.count(), "row")))
            }
            Self::Counter(typed) => {
                let (name, amount) = amounts(turn, typed).find(|&(_, amount)| amount != 0)?;
                Some(format!("the counter {} was still {}", quoted(name), thousands(amount)))
            }
        }
    }
}

impl Scenario {
    /// Whether `--until` waits for this counter.
    pub fn waits_for(&self, counter: &str) -> bool {
        matches!(Until::of(self), Some(Until::Counter(typed)) if is_named(counter, typed))
    }
}

fn amounts<'a>(turn: &Turn<'a>, typed: &'a str) -> impl Iterator<Item = (&'a str, i128)> {
    turn.counters.iter().flat_map(Counters::named).filter(move |(name, _)| is_named(name, typed))
}

/// A counter's group and name, however they are joined.
fn name_parts(name: &str) -> Vec<String> {
    name.split([':', ',', '.', '/', '$']).map(|part| part.trim().to_lowercase()).collect()
}

fn is_named(counter: &str, typed: &str) -> bool {
    let counter = name_parts(counter);
    let typed = name_parts(typed);
    // Java's groups are kept without the class around them, which the user may type.
    counter.ends_with(&typed) || (counter.len() > 1 && typed.ends_with(&counter))
}

fn own_counters<'a>(turn: &Turn<'a>) -> BTreeSet<&'a String> {
    turn.counters.iter().flat_map(|counters| counters.own.keys()).collect()
}

/// Whether the job could have counted `typed`, on input that left it something to do.
fn may_count(scenario: &Scenario, turn: &Turn, typed: &str) -> bool {
    let wanted = name_parts(typed);
    let is_a_group = own_counters(turn).iter().any(|name| name_parts(name).starts_with(&wanted));
    if is_a_group {
        return false;
    }
    let Some(code) = code_of_repeated_job(scenario) else { return true };
    let code = code.to_lowercase();
    wanted.iter().all(|part| holds_word(&code, part))
}

/// With its programs and modules. `None` if some of it is compiled, and so cannot be searched.
fn code_of_repeated_job(scenario: &Scenario) -> Option<String> {
    let job = &scenario.jobs[scenario.repeated];
    let mut texts: Vec<String> = job.scripts().iter().map(|script| script.code.clone()).collect();
    texts.extend(job.code_to_confirm().map(|script| script.code));
    for file in &scenario.side_files {
        if let SideFile::Text { text, .. } = file {
            texts.push(text.clone());
        }
    }
    for file in job.local_files(&scenario.side_files) {
        let Ok(metadata) = file.path.metadata() else { continue };
        if metadata.is_file() && metadata.len() <= limits::EDITOR_BYTES as u64 {
            texts.push(fs::read_to_string(&file.path).ok()?);
        }
    }
    Some(texts.join("\n"))
}

fn holds_word(text: &str, word: &str) -> bool {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    !word.is_empty()
        && text.match_indices(word).any(|(at, _)| {
            !text[..at].ends_with(is_in_word) && !text[at + word.len()..].starts_with(is_in_word)
        })
}

fn no_such_counter(turn: &Turn, typed: &str) -> String {
    const MOST_NAMED: usize = 20;
    let names: Vec<String> =
        own_counters(turn).into_iter().take(MOST_NAMED).map(|name| quoted(name)).collect();
    let known = if names.is_empty() {
        "It counted nothing of its own".into()
    } else {
        format!("It counted {}", names.join(", "))
    };
    format!(
        "the job has no counter {}. {known}. Give --until a counter, or the word unchanged",
        quoted(typed)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_counter_is_named_alone_or_with_its_group() {
        for typed in ["moved", "MOVED", "graph:moved", "Graph,Moved", "Search$Graph.MOVED"] {
            assert!(is_named("Graph: Moved", typed), "{typed}");
        }
        for typed in ["move", "graph", "other:moved", ""] {
            assert!(!is_named("Graph: Moved", typed), "{typed}");
        }
    }
}

//! Lineage through a chain of rounds: back to the user's own lines, and on to the last output.
//!
//! The answer may hold too much, but never too little. Where it is not known which input of a task
//! made a row, all of that task's input counts.

mod backward;
mod forward;
mod part_link;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::Subject;
use crate::engine::{MapperId, SETUP, Variable, Variables};
use crate::run_handle::{Cancelled, RunHandle};
use crate::trace::{PartOfRound, RecordRef, RowRef, Trace};
use part_link::PartLink;

/// What a subject came from and went into, in every round.
pub struct Lineage {
    /// The round that the subject is in.
    pub round: usize,
    pub subject: Subject,
    /// The rounds that it passes through, in the order that they ran.
    pub rounds: Vec<RoundLineage>,
    /// The lines of the user's own files that it came from, in order and each once.
    pub sources: Vec<SourceLine>,
    /// Whether some round had more records or rows than were asked for.
    pub is_cut_short: bool,
}

/// The part of a lineage that lies in one round.
pub struct RoundLineage {
    pub round: usize,
    pub records: Vec<RecordRef>,
    pub rows: Vec<RowRef>,
    /// Whether a whole task had to be taken, since it is not known which of its input made what.
    pub has_whole_task: bool,
    /// Whether it goes through variables in which a task remembers its earlier input.
    pub is_through_variables: bool,
    /// Whether it goes through the side file that an earlier round fed to this one.
    pub is_through_side_file: bool,
}

/// A line of the user's own input, and the first round that read it.
pub struct SourceLine {
    pub round: usize,
    pub record: RecordRef,
    /// `family.txt:6`.
    pub location: String,
}

/// A set that stops growing at a limit.
struct Limited<T> {
    items: BTreeSet<T>,
    limit: usize,
    is_cut_short: bool,
}

impl<T: Ord> Limited<T> {
    fn new(limit: usize) -> Self {
        Self { items: BTreeSet::new(), limit, is_cut_short: false }
    }

    fn extend(&mut self, items: impl IntoIterator<Item = T>) {
        for item in items {
            if self.items.len() >= self.limit && !self.items.contains(&item) {
                self.is_cut_short = true;
                return;
            }
            self.items.insert(item);
        }
    }
}

/// What has been found so far in one round.
struct Found {
    records: Limited<RecordRef>,
    rows: Limited<RowRef>,
    has_whole_task: bool,
    is_through_variables: bool,
    is_through_side_file: bool,
}

impl Found {
    fn new(limit: usize) -> Self {
        Self {
            records: Limited::new(limit),
            rows: Limited::new(limit),
            has_whole_task: false,
            is_through_variables: false,
            is_through_side_file: false,
        }
    }

    fn is_empty(&self) -> bool {
        self.records.items.is_empty() && self.rows.items.is_empty()
    }
}

/// Follows subjects through the rounds of one run.
pub struct LineageFinder<'a> {
    traces: Vec<&'a Trace>,
    /// The most records, and the most rows, that are gathered in each round.
    limit: usize,
    run_handle: &'a RunHandle,
    /// By the round that reads a part file, and the number of that file in its input.
    links: HashMap<(usize, usize), PartLink<'a>>,
}

impl<'a> LineageFinder<'a> {
    pub fn new(traces: Vec<&'a Trace>, limit: usize, run_handle: &'a RunHandle) -> Self {
        Self { traces, limit, run_handle, links: HashMap::new() }
    }

    pub fn follow(&mut self, round: usize, subject: Subject) -> Result<Lineage, Cancelled> {
        let mut found: Vec<Found> = self.traces.iter().map(|_| Found::new(self.limit)).collect();
        let trace = self.traces[round];
        backward::add_records_behind(trace, &subject, &mut found[round]);
        forward::add_rows_after(trace, &subject, &mut found[round]);
        // Only a row depends on the side file. A record is there without it.
        let uses_side_file = !matches!(subject, Subject::InputRecord(_));
        self.add_rows_read_by(round, uses_side_file, &mut found);

        for earlier in (0..round).rev() {
            self.run_handle.check()?;
            if !found[earlier].is_empty() {
                backward::add_records_behind_rows(self.traces[earlier], &mut found[earlier]);
                self.add_rows_read_by(earlier, true, &mut found);
            }
        }
        for later in round + 1..found.len() {
            self.run_handle.check()?;
            self.add_what_is_read_in(later, round, &mut found);
            forward::add_rows_after_records(self.traces[later], &mut found[later]);
        }

        let sources = self.source_lines(&found[..=round]);
        let is_cut_short =
            found.iter().any(|found| found.records.is_cut_short || found.rows.is_cut_short);
        let passed = found.into_iter().enumerate().filter(|(_, found)| !found.is_empty());
        let rounds = passed.map(|(round, found)| RoundLineage {
            round,
            records: Vec::from_iter(found.records.items),
            rows: Vec::from_iter(found.rows.items),
            has_whole_task: found.has_whole_task,
            is_through_variables: found.is_through_variables,
            is_through_side_file: found.is_through_side_file,
        });
        Ok(Lineage { round, subject, rounds: rounds.collect(), sources, is_cut_short })
    }

    /// Adds to earlier rounds the rows that became this round's records, or its side file.
    fn add_rows_read_by(&mut self, round: usize, uses_side_file: bool, found: &mut [Found]) {
        let trace = self.traces[round];
        let (earlier, rest) = found.split_at_mut(round);
        let here = &mut rest[0];
        for &record in &here.records.items {
            let file = trace.split(record.mapper).file;
            if let Some(written) = trace.input_rounds[file] {
                let rows = self.link(round, file, written).rows_of(record);
                earlier[written.round].rows.extend(rows);
            }
        }
        if uses_side_file && let Some(fed) = trace.fed_round {
            here.is_through_side_file = true;
            earlier[fed].rows.extend(self.traces[fed].all_rows());
        }
    }

    /// Adds to a round the records that are found rows of earlier rounds, from `first_round` on.
    fn add_what_is_read_in(&mut self, round: usize, first_round: usize, found: &mut [Found]) {
        let trace = self.traces[round];
        let (earlier, rest) = found.split_at_mut(round);
        let here = &mut rest[0];
        for (file, written) in trace.input_rounds.iter().enumerate() {
            let Some(written) = *written else { continue };
            if written.round < first_round {
                continue;
            }
            let rows = earlier[written.round].rows.items.iter();
            for row in rows.filter(|row| row.part == written.part) {
                here.records.extend(self.link(round, file, written).records_of(row.row));
            }
        }
        // Any task may have read any line of the side file.
        if let Some(fed) = trace.fed_round
            && fed >= first_round
            && !earlier[fed].rows.items.is_empty()
        {
            here.is_through_side_file = true;
            here.rows.extend(trace.all_rows());
        }
    }

    fn link(&mut self, round: usize, file: usize, written: PartOfRound) -> &PartLink<'a> {
        let writer = self.traces[written.round];
        let reader = self.traces[round];
        let new_link = || PartLink::new(writer, written.part, reader, file);
        self.links.entry((round, file)).or_insert_with(new_link)
    }

    fn source_lines(&self, found: &[Found]) -> Vec<SourceLine> {
        let mut file_order: HashMap<&str, usize> = HashMap::new();
        let mut short_names = HashSet::new();
        for trace in &self.traces {
            for (file, written) in trace.input().files.iter().zip(&trace.input_rounds) {
                if written.is_none() {
                    let next = file_order.len();
                    file_order.entry(&file.name).or_insert(next);
                    short_names.insert(file.short_name());
                }
            }
        }
        let needs_folders = short_names.len() < file_order.len();

        let mut lines = BTreeMap::new();
        for (round, found) in found.iter().enumerate() {
            let trace = self.traces[round];
            for &record in &found.records.items {
                if trace.origin_of(record.mapper).is_some() {
                    continue;
                }
                let file = trace.file(record.mapper);
                let name = if needs_folders { &file.name } else { file.short_name() };
                let line = trace.line_of(record);
                let source = || SourceLine { round, record, location: format!("{name}:{line}") };
                lines.entry((file_order[&file.name[..]], line)).or_insert_with(source);
            }
        }
        lines.into_values().collect()
    }
}

/// Whether a task may remember a record or a group in its variables, for the later ones.
fn is_remembered(variables: &Variables, item: usize) -> bool {
    if variables.unwatched_from.is_some_and(|first| item >= first) {
        let has_changed = |seen: &Variable| seen.value_after(item) != seen.value_after(SETUP);
        return variables.changed.iter().any(has_changed);
    }
    variables.changed.iter().any(|variable| variable.changes_at(item))
}

impl Trace {
    /// The step that read a record.
    pub fn step_of_record(&self, record: RecordRef) -> Option<usize> {
        self.steps.mapping(record)
    }

    /// The part file of an earlier round that a mapper reads. `None` for a file of the user's own.
    pub fn origin_of(&self, mapper: MapperId) -> Option<PartOfRound> {
        self.input_rounds[self.split(mapper).file]
    }
}

//! Following something: what stays marked, and which steps are its own.

use super::{KeyLineage, Path, Subject};
use crate::engine::{MapperId, Pair, PairId};
use crate::trace::{GroupRef, Phase, RecordRef, RowRef, StepKind, Trace};

/// How many of a record's pairs are looked at, to see whether one has a followed key.
const MOST_PAIRS_CHECKED: usize = 1000;

pub struct Focus {
    pub path: Path,
    /// Where the mappers emitted a followed key. A hot key has a step for each of a million
    /// records, so those steps are looked up here and not listed.
    emitted: Vec<EmittedGroup>,
    /// Its other steps, in order.
    steps: Vec<usize>,
}

/// A group in [`Trace::emitted`].
struct EmittedGroup {
    mapper: MapperId,
    index: usize,
}

impl Trace {
    pub fn follow(&self, subject: Subject) -> Focus {
        let path = self.path(&subject);
        let mut keys: Vec<&[u8]> = path.keys().iter().map(|lineage| &lineage.key[..]).collect();
        keys.sort_unstable();
        keys.dedup();

        let mut emitted = Vec::new();
        let mut steps = Vec::new();
        if let Subject::InputRecord(record) = path.subject {
            // Other records have the same keys, but their steps are not this record's.
            steps.extend(self.steps.mapping(record));
            for key in keys {
                self.add_mapper_steps(&mut steps, record.mapper, key);
            }
        } else {
            for mapper in self.mappers() {
                for key in &keys {
                    if let Some(index) = self.emitted(mapper).find(key) {
                        emitted.push(EmittedGroup { mapper, index });
                    }
                    self.add_mapper_steps(&mut steps, mapper, key);
                }
            }
        }
        for lineage in path.keys() {
            if let Some(group) = lineage.group {
                steps.extend(self.steps.position(StepKind::Shuffle, group.reducer.0, group.index));
                steps.extend(self.steps.reducing(group));
                self.add_line_steps(&mut steps, lineage, group);
            }
            if lineage.group.is_some() || lineage.row_count > 0 {
                steps.extend(self.steps.position(StepKind::Part, lineage.part, 0));
            }
        }
        steps.sort_unstable();
        steps.dedup();
        Focus { path, emitted, steps }
    }

    /// Adds the steps in which a watched reducer reads a group's first lines, and writes its rows.
    fn add_line_steps(&self, steps: &mut Vec<usize>, lineage: &KeyLineage, group: GroupRef) {
        if self.reducer_lines(group.reducer).is_none() {
            return;
        }
        let part = group.reducer.0;
        let lines = self.received(group.reducer).pairs_of(group.index).take(Path::MOST_LISTED);
        steps.extend(lines.filter_map(|n| self.steps.position(StepKind::ReduceLine, part, n)));
        steps.extend(lineage.rows.iter().filter_map(|&row| self.step_of_row(RowRef { part, row })));
    }

    /// Adds a mapper's steps that are about a key, except those of single records.
    fn add_mapper_steps(&self, steps: &mut Vec<usize>, mapper: MapperId, key: &[u8]) {
        if let Some(group) = self.emitted(mapper).find(key) {
            let position = |kind, index| self.steps.position(kind, mapper.0, index);
            steps.extend(position(StepKind::MapTask, 0));
            steps.extend(position(StepKind::Combine, group).or(position(StepKind::CombineTask, 0)));
        }
        if let Some(partition) = self.partition_step(mapper, key) {
            steps.push(partition);
            steps.extend(self.steps.position(StepKind::Sort, mapper.0, 0));
        }
    }
}

impl EmittedGroup {
    /// Its pairs that were emitted before the step at `position`, and the rest.
    fn split_at<'a>(&self, trace: &'a Trace, position: usize) -> (&'a [PairId], &'a [PairId]) {
        let ids = trace.emitted(self.mapper).get(self.index).ids;
        let is_earlier = |&id: &PairId| trace.step_of_pair(id).is_some_and(|step| step < position);
        ids.split_at(ids.partition_point(is_earlier))
    }
}

impl Focus {
    /// Its first step at or after `position`.
    pub fn step_from(&self, trace: &Trace, position: usize) -> Option<usize> {
        let listed = self.steps.get(self.steps.partition_point(|&step| step < position)).copied();
        if position >= trace.steps.phase(Phase::Map).end {
            return listed;
        }
        let next_pair = self.emitted.iter().find_map(|group| {
            let (_, later) = group.split_at(trace, position);
            later.first()
        });
        let emitting = next_pair.and_then(|&id| trace.step_of_pair(id));
        [listed, emitting].into_iter().flatten().min()
    }

    /// Its last step before `position`.
    pub fn step_before(&self, trace: &Trace, position: usize) -> Option<usize> {
        let passed = self.steps.partition_point(|&step| step < position);
        let listed = self.steps[..passed].last().copied();
        let last_pair = self.emitted.iter().rev().find_map(|group| {
            let (earlier, _) = group.split_at(trace, position);
            earlier.last()
        });
        listed.max(last_pair.and_then(|&id| trace.step_of_pair(id)))
    }

    /// The first followed row of a part file.
    pub fn first_row(&self, part: usize) -> Option<u64> {
        self.in_part(part).find_map(|lineage| lineage.rows.first().copied())
    }

    pub fn marks_key(&self, key: &[u8]) -> bool {
        self.path.keys().iter().any(|lineage| lineage.key == key)
    }

    pub fn marks_record(&self, trace: &Trace, record: RecordRef) -> bool {
        if self.path.subject == Subject::InputRecord(record) {
            return true;
        }
        if trace.is_whole_mapper(record.mapper) {
            return false;
        }
        let mut pairs = trace.pairs_of_record(record).take(MOST_PAIRS_CHECKED);
        // A followed record's pairs do not lead back to other records.
        let looks_back =
            trace.runs_programs() && !matches!(self.path.subject, Subject::InputRecord(_));
        let is_behind = |id| {
            trace.record_of(id) == Some(record) || (looks_back && trace.may_come_from(id, record))
        };
        self.path.sources().any(is_behind)
            || pairs.any(|n| self.marks_every_pair_with(trace.nth_emitted(record.mapper, n).key))
    }

    pub fn marks_pair(&self, trace: &Trace, pair: Pair) -> bool {
        self.marks_key(pair.key)
            && (trace.is_combined()
                || self.marks_every_pair_with(pair.key)
                || self.path.sources().any(|id| id == pair.id))
    }

    pub fn marks_row(&self, trace: &Trace, at: RowRef) -> bool {
        if self.path.subject == Subject::OutputRow(at) {
            return true;
        }
        let marks_whole_groups = self.follows_a_key() && !trace.runs_programs();
        let made_the_row = |group| trace.rows_of_group(group).contains(&at.row);
        self.in_part(at.part).any(|lineage| {
            lineage.rows.contains(&at.row)
                || (marks_whole_groups && lineage.group.is_some_and(made_the_row))
        })
    }

    /// True if the key itself is followed, or if it has more sources than the path lists.
    fn marks_every_pair_with(&self, key: &[u8]) -> bool {
        let mut with_key = self.path.keys().iter().filter(|lineage| lineage.key == key);
        with_key.any(|lineage| self.follows_a_key() || lineage.source_count > lineage.sources.len())
    }

    fn follows_a_key(&self) -> bool {
        matches!(self.path.subject, Subject::Key(_))
    }

    fn in_part(&self, part: usize) -> impl Iterator<Item = &KeyLineage> {
        self.path.keys().iter().filter(move |lineage| lineage.part == part)
    }
}

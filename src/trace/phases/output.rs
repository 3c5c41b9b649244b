//! The output: part files and their rows.

use crate::engine::{MapperId, PairId, ReducerId, SETUP};
use crate::text::preview;
use crate::trace::run::Run;
use crate::trace::{GroupRef, RecordRef, RowRef, StepKind, Trace};

pub struct OutputRow {
    /// Without its line end.
    pub bytes: Vec<u8>,
    /// The line of the job's code that wrote it, or 0.
    pub code_line: u32,
}

pub(in crate::trace) fn part_count(run: &Run) -> usize {
    if run.job.info().map_only { run.mappers.len() } else { run.reducers.len() }
}

impl Trace {
    /// The number of part files.
    pub fn parts(&self) -> usize {
        part_count(&self.run)
    }

    /// The number of rows in a part file.
    pub fn rows(&self, part: usize) -> u64 {
        if self.info().map_only {
            self.run.mappers[part].emitted.len() as u64
        } else {
            self.run.reducers[part].rows()
        }
    }

    /// The number of rows in all part files.
    pub fn row_count(&self) -> u64 {
        (0..self.parts()).map(|part| self.rows(part)).sum()
    }

    /// Every row, part after part.
    pub fn all_rows(&self) -> impl Iterator<Item = RowRef> {
        (0..self.parts()).flat_map(|part| (0..self.rows(part)).map(move |row| RowRef { part, row }))
    }

    pub fn row(&self, at: RowRef) -> OutputRow {
        let (bytes, code_line) = self.run.row(at.part, at.row);
        OutputRow { bytes, code_line }
    }

    /// The start of a row, as text.
    pub fn show_row(&self, at: RowRef) -> String {
        preview(&self.row(at).bytes)
    }

    /// Only the first part file has the header.
    pub fn header(&self, part: usize) -> Option<&[u8]> {
        if part == 0 { self.info().header.as_deref() } else { None }
    }

    /// The group that made a row, if that is known.
    pub fn group_of_row(&self, at: RowRef) -> Option<GroupRef> {
        if self.runs_programs() {
            let groups = &self.written_row(at)?.groups;
            let group = GroupRef { reducer: ReducerId(at.part), index: groups.start };
            return if groups.len() == 1 { Some(group) } else { None };
        }
        let reducer = self.run.reducers.get(at.part)?;
        let index = reducer.group_of_row(at.row);
        let is_from_setup_or_cleanup = index >= reducer.groups.len();
        if is_from_setup_or_cleanup {
            return None;
        }
        Some(GroupRef { reducer: ReducerId(at.part), index })
    }

    /// Whether a reducer wrote a row before its first group.
    pub fn is_row_from_setup(&self, at: RowRef) -> bool {
        self.run.reducers.get(at.part).is_some_and(|reducer| reducer.group_of_row(at.row) == SETUP)
    }

    /// The step that wrote a row.
    pub fn step_of_row(&self, at: RowRef) -> Option<usize> {
        if self.info().map_only {
            return self.step_of_pair(self.nth_emitted(MapperId(at.part), at.row as usize).id);
        }
        if let Some(row) = self.written_row(at) {
            let position = |kind, index| self.steps.position(kind, at.part, index);
            if row.after_line == SETUP {
                return position(StepKind::ReduceStart, 0);
            }
            return position(StepKind::ReduceLine, row.after_line)
                .or(position(StepKind::ReduceEnd, 0));
        }
        let index = self.run.reducers[at.part].group_of_row(at.row);
        let group = GroupRef { reducer: ReducerId(at.part), index };
        self.steps.reducing(group).or(self.steps.position(StepKind::ReduceEnd, at.part, 0))
    }

    /// The step that emitted a pair, unless the run failed before it.
    pub(in crate::trace) fn step_of_pair(&self, id: PairId) -> Option<usize> {
        let record = RecordRef { mapper: id.mapper(), index: self.emitted_pair(id).record };
        self.steps
            .mapping(record)
            .or_else(|| self.steps.position(StepKind::MapEnd, id.mapper().0, 0))
    }

    /// Whether the part files, end to end, are in key order. Keys that gave no rows do not count.
    pub fn is_output_sorted(&self) -> bool {
        let mut ends = Vec::new();
        for reducer in self.reducers() {
            let part = reducer.0;
            let groups = self.received(reducer);
            if self.rows(part) == 0 || groups.is_empty() {
                continue;
            }
            // A row that belongs to no group may stand for any key of its task.
            let pairs_behind = |row| match self.group_of_row(RowRef { part, row }) {
                Some(group) => groups.pairs_of(group.index),
                None => 0..groups.pair_count(),
            };
            ends.push(groups.nth_pair(pairs_behind(0).start).key);
            ends.push(groups.nth_pair(pairs_behind(self.rows(part) - 1).end - 1).key);
        }
        ends.is_sorted()
    }
}

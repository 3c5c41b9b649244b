//! Within one round, from rows back to every record that may have made them.

use std::collections::BTreeSet;

use super::Found;
use crate::engine::{MapperId, PairId, ReducerId, SETUP};
use crate::trace::{GroupRef, RecordRef, RowRef, Subject, Trace};

pub(super) fn add_records_behind(trace: &Trace, subject: &Subject, found: &mut Found) {
    let mut search = Search::new(trace, found);
    match *subject {
        Subject::InputRecord(record) => search.found.records.extend([record]),
        Subject::OutputRow(row) => search.add_row(row),
        Subject::Emitted(_) | Subject::Sent(_) | Subject::Key(_) => {
            search.add_path(subject);
        }
    }
}

/// Adds the records behind the rows that have been found.
pub(super) fn add_records_behind_rows(trace: &Trace, found: &mut Found) {
    let rows = found.rows.items.clone();
    let mut search = Search::new(trace, found);
    for row in rows {
        if search.found.records.is_cut_short {
            return;
        }
        search.add_row(row);
    }
}

/// Many rows may share a task or a group, so each of those is gone through only once.
struct Search<'a> {
    trace: &'a Trace,
    found: &'a mut Found,
    whole_mappers: BTreeSet<MapperId>,
    whole_reducers: BTreeSet<ReducerId>,
    whole_groups: BTreeSet<GroupRef>,
}

impl<'a> Search<'a> {
    fn new(trace: &'a Trace, found: &'a mut Found) -> Self {
        Self {
            trace,
            found,
            whole_mappers: BTreeSet::new(),
            whole_reducers: BTreeSet::new(),
            whole_groups: BTreeSet::new(),
        }
    }

    fn add_row(&mut self, row: RowRef) {
        let has_pairs = self.add_path(&Subject::OutputRow(row));
        let is_before_any_input = self.trace.is_row_from_setup(row);
        if !has_pairs && (self.trace.is_traced_by_task() || !is_before_any_input) {
            self.add_whole_reducer(ReducerId(row.part));
        }
    }

    /// Returns whether the subject's path has any pairs.
    fn add_path(&mut self, subject: &Subject) -> bool {
        let path = self.trace.path(subject);
        for lineage in path.keys() {
            let lists_all = lineage.source_count == lineage.sources.len();
            match lineage.group {
                Some(group) if !lists_all || lineage.sources.is_empty() => self.add_group(group),
                _ => self.add_emitted(&lineage.sources),
            }
        }
        !path.keys().is_empty()
    }

    fn add_whole_reducer(&mut self, reducer: ReducerId) {
        self.found.has_whole_task = true;
        if self.whole_reducers.insert(reducer) {
            for index in 0..self.trace.received(reducer).len() {
                self.add_sent(self.trace.group_at(GroupRef { reducer, index }).ids);
            }
        }
    }

    fn add_group(&mut self, group: GroupRef) {
        if self.whole_groups.insert(group) {
            self.add_sent(self.trace.group_at(group).ids);
        }
    }

    fn add_sent(&mut self, ids: &[PairId]) {
        let trace = self.trace;
        if !trace.is_combined() {
            return self.add_emitted(ids);
        }
        // A combined pair stands for all that its mapper emitted with that key.
        let combined: BTreeSet<(MapperId, &[u8])> =
            ids.iter().map(|&id| (id.mapper(), trace.sent_pair(id).key)).collect();
        for (mapper, key) in combined {
            let emitted = trace.emitted(mapper);
            match emitted.find(key) {
                Some(group) => self.add_emitted(emitted.get(group).ids),
                // The combiner made the key up.
                None => self.add_whole_mapper(mapper),
            }
        }
    }

    fn add_emitted(&mut self, ids: &[PairId]) {
        for &id in ids {
            if self.found.records.is_cut_short {
                return;
            }
            let is_before_any_input = self.trace.emitted_pair(id).record == SETUP;
            if let Some(record) = self.trace.record_of(id) {
                self.found.records.extend([record]);
            } else if self.trace.is_traced_by_task() || !is_before_any_input {
                self.add_whole_mapper(id.mapper());
            }
        }
    }

    fn add_whole_mapper(&mut self, mapper: MapperId) {
        self.found.has_whole_task = true;
        if self.whole_mappers.insert(mapper) {
            let indexes = 0..self.trace.record_count(mapper);
            self.found.records.extend(indexes.map(|index| RecordRef { mapper, index }));
        }
    }
}

//! Within one round, from rows back to every record that may have made them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::{Found, is_remembered};
use crate::engine::{MapperId, PairId, ReducerId, Remembers};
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
    /// For each task, how many of its records or groups were checked for being remembered.
    checked_records: BTreeMap<MapperId, usize>,
    checked_groups: BTreeMap<ReducerId, usize>,
    /// For each watched reducer, the groups behind the last of its rows that was added.
    latest_groups: BTreeMap<ReducerId, Range<usize>>,
}

impl<'a> Search<'a> {
    fn new(trace: &'a Trace, found: &'a mut Found) -> Self {
        Self {
            trace,
            found,
            whole_mappers: BTreeSet::new(),
            whole_reducers: BTreeSet::new(),
            whole_groups: BTreeSet::new(),
            checked_records: BTreeMap::new(),
            checked_groups: BTreeMap::new(),
            latest_groups: BTreeMap::new(),
        }
    }

    fn add_row(&mut self, row: RowRef) {
        let trace = self.trace;
        if trace.runs_programs() && !trace.info().map_only {
            return self.add_row_of_program(row);
        }
        let has_pairs = self.add_path(&Subject::OutputRow(row));
        if !has_pairs && !trace.is_row_from_setup(row) {
            self.add_whole_reducer(ReducerId(row.part));
        }
        if let Some(group) = trace.group_of_row(row) {
            self.add_remembered_groups(group);
        }
    }

    fn add_row_of_program(&mut self, row: RowRef) {
        let reducer = ReducerId(row.part);
        let Some(written) = self.trace.written_row(row) else {
            return self.add_whole_reducer(reducer);
        };
        let groups = written.groups.clone();
        self.found.has_whole_task |= written.named_group.is_none() && groups.len() > 1;
        let done = self.latest_groups.insert(reducer, groups.clone()).unwrap_or_default();
        let before = groups.start..groups.end.min(done.start);
        let after = groups.start.max(done.end)..groups.end;
        for index in before.chain(after) {
            self.add_group(GroupRef { reducer, index });
        }
    }

    /// Adds the earlier groups that a reducer remembers when it takes this one.
    fn add_remembered_groups(&mut self, GroupRef { reducer, index }: GroupRef) {
        let variables = &self.trace.run.reducers[reducer.0].log().variables;
        if variables.changed.is_empty() {
            return;
        }
        let checked = self.checked_groups.entry(reducer).or_default();
        let unchecked = *checked..index;
        *checked = index.max(*checked);
        for index in unchecked.filter(|&index| is_remembered(variables, index)) {
            self.found.is_through_variables = true;
            self.add_group(GroupRef { reducer, index });
        }
    }

    /// Adds the earlier records that a mapper remembers when it takes this one.
    fn add_remembered_records(&mut self, RecordRef { mapper, index }: RecordRef) {
        let variables = &self.trace.run.mappers[mapper.0].log.variables;
        if variables.changed.is_empty() {
            return;
        }
        let checked = self.checked_records.entry(mapper).or_default();
        let unchecked = *checked..index;
        *checked = index.max(*checked);
        for index in unchecked.filter(|&index| is_remembered(variables, index)) {
            self.found.is_through_variables = true;
            self.found.records.extend([RecordRef { mapper, index }]);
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
        let trace = self.trace;
        for &id in ids {
            if self.found.records.is_cut_short {
                return;
            }
            let mapper = id.mapper();
            let is_at_end = trace.emitted_pair(id).record == trace.record_count(mapper);
            if is_at_end || trace.is_whole_mapper(mapper) {
                self.add_whole_mapper(mapper);
                continue;
            }
            let remembers = trace.remembers(mapper);
            self.found.is_through_variables |= !matches!(remembers, Remembers::Nothing);
            for record in trace.records_behind(id) {
                // All earlier lines were added together with this one.
                if matches!(remembers, Remembers::AnyLine)
                    && self.found.records.items.contains(&record)
                {
                    break;
                }
                self.found.records.extend([record]);
            }
            if let Some(record) = trace.record_of(id) {
                self.add_remembered_records(record);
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

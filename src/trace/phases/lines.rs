//! Streaming programs that were seen line by line, and those that were not.

use std::ops::Range;

use crate::engine::{
    Granularity, LineLog, MapperId, PairId, ReducerId, Remembers, SETUP, WrittenRow, order_in_task,
};
use crate::trace::{GroupRef, RecordRef, RowRef, Step, Trace};

impl Trace {
    /// Whether the job is made of programs that read and write lines, and not of functions.
    pub fn runs_programs(&self) -> bool {
        self.info().capabilities.lineage == Granularity::Task
    }

    /// Whether only a mapper's whole input and output are known.
    pub fn is_whole_mapper(&self, mapper: MapperId) -> bool {
        self.runs_programs() && self.mapper_lines(mapper).is_none()
    }

    pub fn is_whole_reducer(&self, reducer: ReducerId) -> bool {
        self.runs_programs() && self.reducer_lines(reducer).is_none()
    }

    pub fn mapper_lines(&self, mapper: MapperId) -> Option<&LineLog> {
        self.run.mappers.get(mapper.0)?.log.lines.as_ref()
    }

    pub fn reducer_lines(&self, reducer: ReducerId) -> Option<&LineLog> {
        self.run.reducers.get(reducer.0)?.log().lines.as_ref()
    }

    /// When a watched reducer wrote a row, and from which groups.
    pub fn written_row(&self, at: RowRef) -> Option<&WrittenRow> {
        self.reducer_lines(ReducerId(at.part))?.rows.get(at.row as usize)
    }

    /// The rows that a watched reducer wrote after it read one line, and before the next.
    pub(in crate::trace) fn rows_after_line(&self, lines: &LineLog, line: usize) -> Range<u64> {
        let before =
            |order| lines.rows.partition_point(|row| order_in_task(row.after_line) < order);
        let order = order_in_task(line);
        before(order) as u64..before(order + 1) as u64
    }

    /// For [`crate::trace::StepKind::ReduceLine`].
    pub fn group_of_line(&self, step: Step) -> GroupRef {
        let reducer = step.reducer();
        GroupRef { reducer, index: self.received(reducer).group_of_pair(step.index) }
    }

    /// Every group that may have gone into a program's row, the likeliest first.
    pub fn groups_behind(&self, at: RowRef) -> impl Iterator<Item = GroupRef> + use<> {
        let reducer = ReducerId(at.part);
        let written = self.written_row(at);
        let groups = written.map_or(0..self.received(reducer).len(), |row| row.groups.clone());
        let named = written.and_then(|row| row.named_group);
        let others = groups.rev().filter(move |&index| Some(index) != named);
        named.into_iter().chain(others).map(move |index| GroupRef { reducer, index })
    }

    /// Every record that may have gone into an emitted pair, the likeliest first.
    pub fn records_behind(&self, id: PairId) -> impl Iterator<Item = RecordRef> + use<> {
        let mapper = id.mapper();
        let [latest, first] = self.record_ranges_behind(id);
        latest.rev().chain(first).map(move |index| RecordRef { mapper, index })
    }

    pub fn may_come_from(&self, id: PairId, record: RecordRef) -> bool {
        id.mapper() == record.mapper
            && self.record_ranges_behind(id).iter().any(|range| range.contains(&record.index))
    }

    /// The records that lead up to a pair, and apart from those a first one that is remembered.
    fn record_ranges_behind(&self, id: PairId) -> [Range<usize>; 2] {
        let mapper = id.mapper();
        let all = 0..self.record_count(mapper);
        let index = self.emitted_pair(id).record;
        if self.is_whole_mapper(mapper) || index == all.end {
            return [all, 0..0];
        }
        if index == SETUP {
            return [0..0, 0..0];
        }
        match self.remembers(mapper) {
            Remembers::Nothing => [index..index + 1, 0..0],
            Remembers::FirstLine => [index..index + 1, 0..index.min(1)],
            Remembers::AnyLine => [0..index + 1, 0..0],
        }
    }

    /// The numbers of the pairs that a record may have gone into: its own, and then later ones.
    pub fn pairs_reached_by(&self, record: RecordRef) -> impl Iterator<Item = usize> + use<> {
        let mapper = record.mapper;
        let all = self.emitted(mapper).pair_count();
        if self.is_whole_mapper(mapper) {
            return (0..all).chain(0..0);
        }
        let own = self.pairs_of_record(record);
        let is_remembered = match self.remembers(mapper) {
            Remembers::Nothing => false,
            Remembers::FirstLine => record.index == 0,
            Remembers::AnyLine => true,
        };
        let later = if is_remembered {
            own.end..all
        } else if self.runs_programs() {
            self.pairs_of_record(RecordRef { mapper, index: self.record_count(mapper) })
        } else {
            0..0
        };
        own.chain(later)
    }

    pub fn remembers(&self, mapper: MapperId) -> Remembers {
        self.mapper_lines(mapper).map_or(Remembers::Nothing, |lines| lines.remembers)
    }
}

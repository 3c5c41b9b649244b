//! Where something came from, and where it went.

use std::ops::Range;

use super::Trace;
use crate::engine::{PairId, RowPattern, Side};
use crate::text::{clip, preview, quoted};

/// A path lists this many keys, and this many sources and rows for each.
const MOST: usize = 100;

/// Something on the screen that can be followed.
#[derive(Debug, Clone, PartialEq)]
pub enum Subject {
    Record {
        mapper: usize,
        index: usize,
    },
    /// A pair as map emitted it.
    Emitted(PairId),
    /// A pair as it left its mapper.
    Sent(PairId),
    Key(Vec<u8>),
    Row {
        part: usize,
        row: u64,
    },
}

#[derive(Default)]
pub struct Path {
    pub title: String,
    pub strands: Vec<KeyLineage>,
    /// Where it stopped, or where its trail ends.
    pub notes: Vec<String>,
}

/// Some pairs with one key, and the rows that they are part of.
#[derive(Default)]
pub struct KeyLineage {
    pub key: Vec<u8>,
    /// The first of the emitted pairs, and how many there are.
    pub sources: Vec<PairId>,
    pub source_count: usize,
    /// The reducer, and the group there.
    pub group: Option<(usize, usize)>,
    pub part: usize,
    /// The first of the rows in that part, and how many there are.
    pub rows: Vec<u64>,
    pub row_count: u64,
}

impl KeyLineage {
    fn add_sources(&mut self, ids: &[PairId]) {
        self.sources.extend(ids.iter().take(MOST - self.sources.len()));
        self.source_count += ids.len();
    }

    /// Adds `count` rows from `first`, `stride` apart.
    fn add_rows(&mut self, first: u64, count: u64, stride: u64) {
        self.rows.extend((0..count).map(|n| first + n * stride).take(MOST - self.rows.len()));
        self.row_count += count;
    }
}

impl Trace {
    /// The groups that a key ends up in. A sound partitioner makes that one.
    pub fn groups_with(&self, key: &[u8]) -> Vec<(usize, usize)> {
        let on = |reducer: usize| {
            let groups = self.run.reducers[reducer].groups.find_all(&self.run.sent, key);
            groups.into_iter().take(MOST).map(move |group| (reducer, group))
        };
        match self.info().capabilities.reduce {
            _ if self.run.reducers.is_empty() => Vec::new(),
            crate::engine::ReduceUnit::Group => on(self.run.partitioner.of_key(key)).collect(),
            _ => (0..self.run.reducers.len()).flat_map(on).collect(),
        }
    }

    /// The group on `reducer` that holds a sent pair.
    fn group_holding(&self, reducer: usize, id: PairId) -> Option<usize> {
        let groups =
            self.run.reducers[reducer].groups.find_all(&self.run.sent, self.run.sent.key(id));
        match groups[..] {
            [only] => Some(only),
            _ => groups.into_iter().find(|&group| self.run.group(reducer, group).ids.contains(&id)),
        }
    }

    /// The reducer and group at which a key comes for the second time, after another key.
    pub fn repeated_key(&self) -> Option<(usize, usize)> {
        let repeat = |(number, reducer): (usize, &super::run::ReduceTaskRecord)| {
            Some((number, reducer.groups.repeated_key(&self.run.sent)?))
        };
        self.run.reducers.iter().enumerate().find_map(repeat)
    }

    /// The pairs that a mapper emitted with a key.
    fn emitted_with(&self, mapper: usize, key: &[u8]) -> &[PairId] {
        let shelf = self.emitted(mapper);
        shelf.find(key).map_or(&[], |group| shelf.get(group).ids)
    }

    /// Adds the emitted pairs behind some sent ones.
    fn add_origins(&self, strand: &mut KeyLineage, sent: &[PairId]) {
        if !self.run.is_combined() {
            return strand.add_sources(sent);
        }
        let mut folds: Vec<(usize, &[u8])> =
            sent.iter().map(|&id| (id.task(), self.run.sent.key(id))).collect();
        folds.sort_unstable();
        folds.dedup();
        folds
            .into_iter()
            .for_each(|(mapper, key)| strand.add_sources(self.emitted_with(mapper, key)));
    }

    pub fn path(&self, subject: &Subject) -> Path {
        let mut notes = Vec::new();
        let (title, strands): (String, Vec<KeyLineage>) = match *subject {
            Subject::Record { mapper, index } => {
                let pairs = if self.is_traced_by_task() {
                    0..0
                } else {
                    self.pairs_of_record(mapper, index)
                };
                notes.extend(
                    (pairs.is_empty() && !self.is_traced_by_task())
                        .then(|| self.why_no_pairs(mapper, index)),
                );
                notes.extend(
                    (pairs.len() > MOST)
                        .then(|| format!("These are the first {MOST} of its pairs.")),
                );
                let title = format!(
                    "Where {} {} goes",
                    self.location(mapper, index),
                    quoted(&preview(self.input_record(mapper, index).text))
                );
                (
                    title,
                    pairs
                        .take(MOST)
                        .map(|n| self.strand_of_emitted(self.pair(mapper, n).id))
                        .collect(),
                )
            }
            Subject::Emitted(id) => {
                (self.title_of(self.run.emitted().pair(id)), vec![self.strand_of_emitted(id)])
            }
            Subject::Sent(id) => {
                let mut strand = self.onward(id);
                self.add_origins(&mut strand, &[id]);
                (self.title_of(self.run.sent.pair(id)), vec![strand])
            }
            Subject::Key(ref key) => {
                (format!("The path of {}", self.name_key(key)), self.strands_of_key(key))
            }
            Subject::Row { part, row } => {
                let title = format!(
                    "Where {} came from",
                    quoted(&self.row_text(part, row).replace('\t', " "))
                );
                (title, self.strand_of_row(part, row, &mut notes).into_iter().collect())
            }
        };
        if self.is_traced_by_task() {
            notes.push(
                "Lineage stops at the task: a Streaming program's output does not say which line of its input made it."
                    .into(),
            );
        } else if let Some(failure) = &self.run.failure {
            notes.push(format!("The job did not finish: {}", failure.fault.message));
        } else {
            let mut groups: Vec<_> = strands.iter().filter_map(|strand| strand.group).collect();
            groups.dedup();
            let told = groups
                .into_iter()
                .map(|(reducer, group)| self.tell_reduce(reducer, &self.run.group(reducer, group)));
            notes.extend(told.take(if strands.len() > 3 { 0 } else { 3 }));
        }
        Path { title, strands, notes }
    }

    fn title_of(&self, pair: crate::engine::Pair) -> String {
        format!("The path of {}", clip(&self.show_pair(pair), 50))
    }

    fn strand_of_emitted(&self, id: PairId) -> KeyLineage {
        let key = self.run.emitted().key(id);
        let shelf = self.sent(id.task());
        let sent = if self.run.is_combined() {
            shelf.find(key).map(|group| shelf.get(group).ids[0])
        } else {
            Some(id)
        };
        let mut strand = sent
            .map_or(KeyLineage { key: key.into(), ..KeyLineage::default() }, |sent| {
                self.onward(sent)
            });
        strand.add_sources(&[id]);
        strand
    }

    /// From a sent pair to the rows that use it.
    fn onward(&self, id: PairId) -> KeyLineage {
        let mut strand = KeyLineage { key: self.run.sent.key(id).into(), ..KeyLineage::default() };
        if self.info().map_only {
            strand.part = id.task();
            strand.add_rows(
                self.run.mappers[id.task()].emitted.count_while(|earlier| earlier < id) as u64,
                1,
                1,
            );
        }
        let reducer = (!self.run.reducers.is_empty()).then(|| self.run.reducer_of(id));
        strand.group =
            reducer.and_then(|reducer| Some((reducer, self.group_holding(reducer, id)?)));
        let Some((reducer, index)) = strand.group else { return strand };
        strand.part = reducer;
        let group = self.run.group(reducer, index);
        let rows = self.known_rows(reducer, index);
        let blocks = self.run.row_spans(reducer, index);
        if blocks.is_empty() {
            strand.add_rows(rows.start, rows.end - rows.start, 1);
        }
        let find = |ids: &[PairId]| ids.iter().position(|&other| other == id).map(|n| n as u64);
        for block in blocks {
            let first = rows.start + block.rows.start;
            let (start, count, stride) = match block.pattern {
                RowPattern::Each(side) => (find(group.side(side).ids()), 1, 1),
                RowPattern::Cross => {
                    let (left, right) = group.sides();
                    let down = left.len() as u64;
                    let across = right.len() as u64;
                    match Side::of(self.run.sent.value(id)) {
                        Side::Left => (find(left.ids()).map(|n| n * across), across, 1),
                        Side::Right => (find(right.ids()), down, across),
                    }
                }
            };
            start.into_iter().for_each(|start| strand.add_rows(first + start, count, stride));
        }
        strand
    }

    /// A group's rows. A Streaming reducer does not tell them.
    fn known_rows(&self, reducer: usize, group: usize) -> Range<u64> {
        if self.is_traced_by_task() { 0..0 } else { self.run.reducers[reducer].rows_of(group) }
    }

    fn strands_of_key(&self, key: &[u8]) -> Vec<KeyLineage> {
        let strand = |(reducer, index): (usize, usize)| {
            let group = self.run.group(reducer, index);
            let rows = self.known_rows(reducer, index);
            let mut strand = KeyLineage {
                key: key.into(),
                group: Some((reducer, index)),
                part: reducer,
                ..KeyLineage::default()
            };
            self.add_origins(&mut strand, group.ids);
            strand.add_rows(rows.start, rows.end - rows.start, 1);
            strand
        };
        let strands: Vec<KeyLineage> = self.groups_with(key).into_iter().map(strand).collect();
        if !strands.is_empty() {
            return strands;
        }
        let emitted = (0..self.run.mappers.len()).flat_map(|mapper| self.emitted_with(mapper, key));
        emitted.take(MOST).map(|&id| self.strand_of_emitted(id)).collect()
    }

    fn strand_of_row(&self, part: usize, row: u64, notes: &mut Vec<String>) -> Option<KeyLineage> {
        if self.info().map_only {
            return Some(self.strand_of_emitted(self.pair(part, row as usize).id));
        }
        let reducer = &self.run.reducers[part];
        let index = reducer.group_of_row(row);
        if self.is_traced_by_task() {
            notes.push(format!("Reducer {part} wrote this row."));
            return None;
        }
        if index == reducer.groups.len() {
            notes.push(format!(
                "reducer_final wrote this row, so it may depend on all that reducer {part} saw."
            ));
            return None;
        }
        let group = self.run.group(part, index);
        let within = row - reducer.rows_of(index).start;
        let mut strand = KeyLineage {
            key: group.key().into(),
            group: Some((part, index)),
            part,
            ..KeyLineage::default()
        };
        strand.add_rows(row, 1, 1);
        let block =
            self.run.row_spans(part, index).into_iter().find(|block| block.rows.contains(&within));
        match block.map(|block| (block.pattern, (within - block.rows.start) as usize)) {
            Some((RowPattern::Each(side), n)) => {
                self.add_origins(&mut strand, &[group.side(side).ids()[n]])
            }
            Some((RowPattern::Cross, n)) => {
                let (left, right) = group.sides();
                self.add_origins(
                    &mut strand,
                    &[left.ids()[n / right.len()], right.ids()[n % right.len()]],
                );
            }
            None => self.add_origins(&mut strand, group.ids),
        }
        Some(strand)
    }

    /// The mapper and record that an emitted pair comes from, if that is known.
    pub fn origin(&self, id: PairId) -> Option<(usize, usize)> {
        let mapper = id.task();
        let record = self.run.emitted().pair(id).record;
        (!self.is_traced_by_task() && record < self.run.mappers[mapper].records.len())
            .then_some((mapper, record))
    }
}

//! Where something came from, and where it went.

use std::ops::Range;

use super::Trace;
use crate::engine::{Basis, Place, Side};
use crate::text::{clip, glimpse, quoted};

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
    Emitted(Place),
    /// A pair as it left its mapper.
    Sent(Place),
    Key(Vec<u8>),
    Row {
        part: usize,
        row: u64,
    },
}

#[derive(Default)]
pub struct Path {
    pub title: String,
    pub strands: Vec<Strand>,
    /// Where it stopped, or where its trail ends.
    pub notes: Vec<String>,
}

/// Some pairs with one key, and the rows that they are part of.
#[derive(Default)]
pub struct Strand {
    pub key: Vec<u8>,
    /// The first of the emitted pairs, and how many there are.
    pub sources: Vec<Place>,
    pub source_count: usize,
    /// The reducer, and the group there.
    pub group: Option<(usize, usize)>,
    pub part: usize,
    /// The first of the rows in that part, and how many there are.
    pub rows: Vec<u64>,
    pub row_count: u64,
}

impl Strand {
    fn add_sources(&mut self, places: &[Place]) {
        self.sources.extend(places.iter().take(MOST - self.sources.len()));
        self.source_count += places.len();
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
        match self.shape().tasks {
            _ if self.run.reducers.is_empty() => Vec::new(),
            crate::engine::Tasks::Native => on(self.run.partitioner.of_key(key)).collect(),
            _ => (0..self.run.reducers.len()).flat_map(on).collect(),
        }
    }

    /// The group on `reducer` that holds a sent pair.
    fn group_holding(&self, reducer: usize, place: Place) -> Option<usize> {
        let groups = self.run.reducers[reducer].groups.find_all(&self.run.sent, self.run.sent.key(place));
        match groups[..] {
            [only] => Some(only),
            _ => groups.into_iter().find(|&group| self.run.group(reducer, group).places.contains(&place)),
        }
    }

    /// The reducer and group at which a key comes for the second time, after another key.
    pub fn repeated_key(&self) -> Option<(usize, usize)> {
        let repeat = |(number, reducer): (usize, &crate::engine::Reducer)| {
            Some((number, reducer.groups.repeated_key(&self.run.sent)?))
        };
        self.run.reducers.iter().enumerate().find_map(repeat)
    }

    /// The pairs that a mapper emitted with a key.
    fn emitted_with(&self, mapper: usize, key: &[u8]) -> &[Place] {
        let shelf = self.emitted(mapper);
        shelf.find(key).map_or(&[], |group| shelf.get(group).places)
    }

    /// Adds the emitted pairs behind some sent ones.
    fn add_origins(&self, strand: &mut Strand, sent: &[Place]) {
        if !self.run.is_combined() {
            return strand.add_sources(sent);
        }
        let mut folds: Vec<(usize, &[u8])> =
            sent.iter().map(|&place| (place.task(), self.run.sent.key(place))).collect();
        folds.sort_unstable();
        folds.dedup();
        folds.into_iter().for_each(|(mapper, key)| strand.add_sources(self.emitted_with(mapper, key)));
    }

    pub fn path(&self, subject: &Subject) -> Path {
        let mut notes = Vec::new();
        let (title, strands): (String, Vec<Strand>) = match *subject {
            Subject::Record { mapper, index } => {
                let pairs = if self.is_streaming() { 0..0 } else { self.pairs_of_record(mapper, index) };
                notes.extend((pairs.is_empty() && !self.is_streaming()).then(|| self.why_no_pairs(mapper, index)));
                notes.extend((pairs.len() > MOST).then(|| format!("These are the first {MOST} of its pairs.")));
                let title = format!(
                    "Where {} {} goes",
                    self.place(mapper, index),
                    quoted(&glimpse(self.record(mapper, index).text))
                );
                (title, pairs.take(MOST).map(|n| self.strand_of_emitted(self.pair(mapper, n).place)).collect())
            }
            Subject::Emitted(place) => {
                (self.title_of(self.run.emitted().pair(place)), vec![self.strand_of_emitted(place)])
            }
            Subject::Sent(place) => {
                let mut strand = self.onward(place);
                self.add_origins(&mut strand, &[place]);
                (self.title_of(self.run.sent.pair(place)), vec![strand])
            }
            Subject::Key(ref key) => (format!("The path of {}", self.name_key(key)), self.strands_of_key(key)),
            Subject::Row { part, row } => {
                let title = format!("Where {} came from", quoted(&self.row_text(part, row).replace('\t', " ")));
                (title, self.strand_of_row(part, row, &mut notes).into_iter().collect())
            }
        };
        if self.is_streaming() {
            notes.push(
                "Lineage stops at the task: a Streaming program's output does not say which line of its input made it."
                    .into(),
            );
        } else if let Some(failure) = &self.run.failure {
            notes.push(format!("The job did not finish: {}", failure.fault.message));
        } else {
            let mut groups: Vec<_> = strands.iter().filter_map(|strand| strand.group).collect();
            groups.dedup();
            let told =
                groups.into_iter().map(|(reducer, group)| self.tell_reduce(reducer, &self.run.group(reducer, group)));
            notes.extend(told.take(if strands.len() > 3 { 0 } else { 3 }));
        }
        Path { title, strands, notes }
    }

    fn title_of(&self, pair: crate::engine::Pair) -> String {
        format!("The path of {}", clip(&self.show_pair(pair), 50))
    }

    fn strand_of_emitted(&self, place: Place) -> Strand {
        let (key, shelf) = (self.run.emitted().key(place), self.sent(place.task()));
        let sent =
            if self.run.is_combined() { shelf.find(key).map(|group| shelf.get(group).places[0]) } else { Some(place) };
        let mut strand = sent.map_or(Strand { key: key.into(), ..Strand::default() }, |sent| self.onward(sent));
        strand.add_sources(&[place]);
        strand
    }

    /// From a sent pair to the rows that use it.
    fn onward(&self, place: Place) -> Strand {
        let mut strand = Strand { key: self.run.sent.key(place).into(), ..Strand::default() };
        if self.shape().map_only {
            strand.part = place.task();
            strand.add_rows(self.run.mappers[place.task()].emitted.count_while(|earlier| earlier < place) as u64, 1, 1);
        }
        let reducer = (!self.run.reducers.is_empty()).then(|| self.run.reducer_of(place));
        strand.group = reducer.and_then(|reducer| Some((reducer, self.group_holding(reducer, place)?)));
        let Some((reducer, index)) = strand.group else { return strand };
        strand.part = reducer;
        let (group, rows, blocks) =
            (self.run.group(reducer, index), self.known_rows(reducer, index), self.run.blocks(reducer, index));
        if blocks.is_empty() {
            strand.add_rows(rows.start, rows.end - rows.start, 1);
        }
        let find = |places: &[Place]| places.iter().position(|&other| other == place).map(|n| n as u64);
        for block in blocks {
            let first = rows.start + block.rows.start;
            let (start, count, stride) = match block.basis {
                Basis::Each(side) => (find(group.side(side).places()), 1, 1),
                Basis::Cross => {
                    let (left, right) = group.sides();
                    let (down, across) = (left.len() as u64, right.len() as u64);
                    match Side::of(self.run.sent.value(place)) {
                        Side::Left => (find(left.places()).map(|n| n * across), across, 1),
                        Side::Right => (find(right.places()), down, across),
                    }
                }
            };
            start.into_iter().for_each(|start| strand.add_rows(first + start, count, stride));
        }
        strand
    }

    /// A group's rows. A Streaming reducer does not tell them.
    fn known_rows(&self, reducer: usize, group: usize) -> Range<u64> {
        if self.is_streaming() { 0..0 } else { self.run.reducers[reducer].rows_of(group) }
    }

    fn strands_of_key(&self, key: &[u8]) -> Vec<Strand> {
        let strand = |(reducer, index): (usize, usize)| {
            let (group, rows) = (self.run.group(reducer, index), self.known_rows(reducer, index));
            let mut strand =
                Strand { key: key.into(), group: Some((reducer, index)), part: reducer, ..Strand::default() };
            self.add_origins(&mut strand, group.places);
            strand.add_rows(rows.start, rows.end - rows.start, 1);
            strand
        };
        let strands: Vec<Strand> = self.groups_with(key).into_iter().map(strand).collect();
        if !strands.is_empty() {
            return strands;
        }
        let emitted = (0..self.run.mappers.len()).flat_map(|mapper| self.emitted_with(mapper, key));
        emitted.take(MOST).map(|&place| self.strand_of_emitted(place)).collect()
    }

    fn strand_of_row(&self, part: usize, row: u64, notes: &mut Vec<String>) -> Option<Strand> {
        if self.shape().map_only {
            return Some(self.strand_of_emitted(self.pair(part, row as usize).place));
        }
        let reducer = &self.run.reducers[part];
        let index = reducer.group_of_row(row);
        if self.is_streaming() {
            notes.push(format!("Reducer {part} wrote this row."));
            return None;
        }
        if index == reducer.groups.len() {
            notes.push(format!("reducer_final wrote this row, so it may depend on all that reducer {part} saw."));
            return None;
        }
        let (group, within) = (self.run.group(part, index), row - reducer.rows_of(index).start);
        let mut strand = Strand { key: group.key().into(), group: Some((part, index)), part, ..Strand::default() };
        strand.add_rows(row, 1, 1);
        let block = self.run.blocks(part, index).into_iter().find(|block| block.rows.contains(&within));
        match block.map(|block| (block.basis, (within - block.rows.start) as usize)) {
            Some((Basis::Each(side), n)) => self.add_origins(&mut strand, &[group.side(side).places()[n]]),
            Some((Basis::Cross, n)) => {
                let (left, right) = group.sides();
                self.add_origins(&mut strand, &[left.places()[n / right.len()], right.places()[n % right.len()]]);
            }
            None => self.add_origins(&mut strand, group.places),
        }
        Some(strand)
    }

    /// The mapper and record that an emitted pair comes from, if that is known.
    pub fn origin(&self, place: Place) -> Option<(usize, usize)> {
        let (mapper, record) = (place.task(), self.run.emitted().pair(place).record);
        (!self.is_streaming() && record < self.run.mappers[mapper].records.len()).then_some((mapper, record))
    }
}

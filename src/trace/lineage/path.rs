//! The path of a subject: the emitted pairs behind it, its group, and the rows that it is part of.

use super::Subject;
use crate::engine::{Group, MapperId, PairId, RowPattern, Side};
use crate::trace::{GroupRef, RecordRef, RowRef, Trace};

pub struct Path {
    pub subject: Subject,
    keys: Vec<KeyLineage>,
}

/// Some pairs with one key, and the rows that they are part of.
#[derive(Default)]
pub struct KeyLineage {
    pub key: Vec<u8>,
    /// The first of the emitted pairs.
    pub sources: Vec<PairId>,
    pub source_count: usize,
    /// For a row: it is not known which values made it, so the sources are those of its group.
    pub has_sources_of_group: bool,
    /// `None` if the pairs reach no reducer.
    pub group: Option<GroupRef>,
    pub part: usize,
    /// The first of the rows in that part.
    pub rows: Vec<u64>,
    pub row_count: u64,
}

impl Path {
    /// A path lists this many keys, and this many sources and rows for each.
    pub const MOST_LISTED: usize = 100;

    /// A record has an entry for each of its pairs. Other subjects mostly have one.
    pub fn keys(&self) -> &[KeyLineage] {
        &self.keys
    }

    /// The listed pairs of all keys.
    pub fn sources(&self) -> impl Iterator<Item = PairId> {
        self.keys().iter().flat_map(|lineage| lineage.sources.iter().copied())
    }

    pub fn groups(&self) -> impl Iterator<Item = GroupRef> {
        self.keys().iter().filter_map(|lineage| lineage.group)
    }
}

impl KeyLineage {
    fn new(key: &[u8]) -> Self {
        Self { key: key.into(), ..Self::default() }
    }

    fn in_group(key: &[u8], group: GroupRef) -> Self {
        Self { group: Some(group), part: group.reducer.0, ..Self::new(key) }
    }

    fn add_sources(&mut self, ids: &[PairId]) {
        self.sources.extend(ids.iter().take(Path::MOST_LISTED - self.sources.len()));
        self.source_count += ids.len();
    }

    fn add_row(&mut self, row: u64) {
        self.add_rows(row, 1, 1);
    }

    /// Adds `count` rows from `first`, `stride` apart.
    fn add_rows(&mut self, first: u64, count: u64, stride: u64) {
        let rows = (0..count).map(|n| first + n * stride);
        self.rows.extend(rows.take(Path::MOST_LISTED - self.rows.len()));
        self.row_count += count;
    }
}

impl Trace {
    pub fn path(&self, subject: &Subject) -> Path {
        let keys = match *subject {
            Subject::InputRecord(record) => self.lineage_of_record(record),
            Subject::Emitted(id) => vec![self.lineage_of_emitted(id)],
            Subject::Sent(id) => {
                let mut lineage = self.trace_forward(id);
                self.add_sources_of_sent(&mut lineage, &[id]);
                vec![lineage]
            }
            Subject::Key(ref key) => self.lineage_of_key(key),
            Subject::OutputRow(row) if self.runs_programs() && !self.info().map_only => {
                self.lineage_of_written_row(row)
            }
            Subject::OutputRow(row) => Vec::from_iter(self.lineage_of_row(row)),
        };
        Path { subject: subject.clone(), keys }
    }

    fn lineage_of_record(&self, record: RecordRef) -> Vec<KeyLineage> {
        let pairs = self.pairs_reached_by(record).take(Path::MOST_LISTED);
        pairs.map(|n| self.lineage_of_emitted(self.nth_emitted(record.mapper, n).id)).collect()
    }

    fn lineage_of_emitted(&self, id: PairId) -> KeyLineage {
        let key = self.emitted_pair(id).key;
        let sent = self.sent(id.mapper());
        let mut lineage = if !self.is_combined() {
            self.trace_forward(id)
        } else if let Some(group) = sent.find(key) {
            self.trace_forward(sent.get(group).ids[0])
        } else {
            // The combiner dropped the key.
            KeyLineage::new(key)
        };
        lineage.add_sources(&[id]);
        lineage
    }

    fn lineage_of_key(&self, key: &[u8]) -> Vec<KeyLineage> {
        let groups = self.groups_with(key);
        if groups.is_empty() {
            let emitted = self.mappers().flat_map(|mapper| self.emitted_with(mapper, key));
            return emitted
                .take(Path::MOST_LISTED)
                .map(|&id| self.lineage_of_emitted(id))
                .collect();
        }
        let of_group = |group| {
            let mut lineage = KeyLineage::in_group(key, group);
            self.add_sources_of_sent(&mut lineage, self.group_at(group).ids);
            self.add_all_rows(&mut lineage, group);
            lineage
        };
        groups.into_iter().map(of_group).collect()
    }

    fn lineage_of_row(&self, at: RowRef) -> Option<KeyLineage> {
        if self.info().map_only {
            let pair = self.nth_emitted(MapperId(at.part), at.row as usize);
            return Some(self.lineage_of_emitted(pair.id));
        }
        let group_ref = self.group_of_row(at)?;
        let group = self.group_at(group_ref);
        let mut lineage = KeyLineage::in_group(group.key(), group_ref);
        lineage.add_row(at.row);

        let row_in_group = at.row - self.rows_of_group(group_ref).start;
        let spans = self.run.row_spans(at.part, group_ref.index);
        match spans.iter().find(|span| span.rows.contains(&row_in_group)) {
            Some(span) => {
                let n = (row_in_group - span.rows.start) as usize;
                self.add_sources_of_sent(&mut lineage, &pairs_behind_row(&group, span.pattern, n));
            }
            None => {
                self.add_sources_of_sent(&mut lineage, group.ids);
                lineage.has_sources_of_group = true;
            }
        }
        Some(lineage)
    }

    /// A program's row has every group that may have gone into it, the likeliest first.
    fn lineage_of_written_row(&self, at: RowRef) -> Vec<KeyLineage> {
        let of_group = |group_ref| {
            let group = self.group_at(group_ref);
            let mut lineage = KeyLineage::in_group(group.key(), group_ref);
            lineage.add_row(at.row);
            lineage.has_sources_of_group = true;
            self.add_sources_of_sent(&mut lineage, group.ids);
            lineage
        };
        self.groups_behind(at).take(Path::MOST_LISTED).map(of_group).collect()
    }

    /// From a sent pair to the rows that use it. The result has no sources yet.
    fn trace_forward(&self, id: PairId) -> KeyLineage {
        let pair = self.sent_pair(id);
        let Some(group_ref) = self.group_holding(id) else {
            let mut lineage = KeyLineage::new(pair.key);
            if self.info().map_only {
                lineage.part = id.mapper().0;
                lineage.add_row(self.emitted_before(id) as u64);
            }
            return lineage;
        };
        let mut lineage = KeyLineage::in_group(pair.key, group_ref);
        let group = self.group_at(group_ref);
        let spans = self.run.row_spans(group_ref.reducer.0, group_ref.index);
        if spans.is_empty() {
            self.add_all_rows(&mut lineage, group_ref);
        }
        let position_in = |side: Option<Side>| {
            group.side(side).ids().iter().position(|&other| other == id).map(|n| n as u64)
        };
        for span in spans {
            let first = self.rows_of_group(group_ref).start + span.rows.start;
            match span.pattern {
                RowPattern::Each(side) => {
                    if let Some(n) = position_in(side) {
                        lineage.add_row(first + n);
                    }
                }
                // The rows are a grid: a left value makes a line of it, a right value a column.
                RowPattern::Cross => {
                    let (left, right) = group.sides();
                    let across = right.len() as u64;
                    let side = Side::of(pair.value);
                    let Some(n) = position_in(Some(side)) else { continue };
                    match side {
                        Side::Left => lineage.add_rows(first + n * across, across, 1),
                        Side::Right => lineage.add_rows(first + n, left.len() as u64, across),
                    }
                }
            }
        }
        lineage
    }

    /// The group that holds a sent pair, if the run got as far as the shuffle.
    fn group_holding(&self, id: PairId) -> Option<GroupRef> {
        if self.reducer_count() == 0 {
            return None;
        }
        let reducer = self.reducer_of(id);
        let key = self.sent_pair(id).key;
        let with_key = self.run.reducers[reducer.0].groups_with(&self.run.sent, key);
        let holds_pair = |&index: &usize| self.received(reducer).get(index).ids.contains(&id);
        let index = match with_key[..] {
            [only] => only,
            _ => with_key.into_iter().find(holds_pair)?,
        };
        Some(GroupRef { reducer, index })
    }

    /// Adds the rows that a group may have gone into.
    fn add_all_rows(&self, lineage: &mut KeyLineage, group: GroupRef) {
        if let Some(lines) = self.reducer_lines(group.reducer) {
            for (number, row) in (0..).zip(&lines.rows) {
                if row.groups.contains(&group.index) {
                    lineage.add_row(number);
                }
            }
        } else if self.runs_programs() {
            lineage.add_rows(0, self.rows(group.reducer.0), 1);
        } else {
            lineage.add_rows(self.rows_of_group(group).start, self.row_count_of_group(group), 1);
        }
    }

    /// Adds the emitted pairs behind some sent ones.
    fn add_sources_of_sent(&self, lineage: &mut KeyLineage, sent: &[PairId]) {
        if !self.is_combined() {
            return lineage.add_sources(sent);
        }
        // A combined pair stands for all that its mapper emitted with that key.
        let mut combined: Vec<(MapperId, &[u8])> =
            sent.iter().map(|&id| (id.mapper(), self.run.sent.key(id))).collect();
        combined.sort_unstable();
        combined.dedup();
        for (mapper, key) in combined {
            lineage.add_sources(self.emitted_with(mapper, key));
        }
    }

    /// The pairs that a mapper emitted with a key.
    fn emitted_with(&self, mapper: MapperId, key: &[u8]) -> &[PairId] {
        let emitted = self.emitted(mapper);
        emitted.find(key).map_or(&[], |group| emitted.get(group).ids)
    }
}

/// The sent pairs that made the nth row of a loop over a group's values.
fn pairs_behind_row(group: &Group, pattern: RowPattern, n: usize) -> Vec<PairId> {
    match pattern {
        RowPattern::Each(side) => vec![group.side(side).ids()[n]],
        RowPattern::Cross => {
            let (left, right) = group.sides();
            vec![left.ids()[n / right.len()], right.ids()[n % right.len()]]
        }
    }
}

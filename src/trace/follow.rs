//! Following something: what stays marked, and which steps are its own.

use super::{Path, StepKind, Subject, Trace};
use crate::engine::PairId;

pub struct Focus {
    pub subject: Subject,
    pub path: Path,
    /// Each mapper's group of emitted pairs with a followed key. A hot key has a step for each of
    /// a million records, so those steps are looked up and not listed.
    emitted: Vec<(usize, usize)>,
    /// Its other steps, in order.
    steps: Vec<usize>,
}

impl Trace {
    pub fn follow(&self, subject: Subject) -> Focus {
        let path = self.path(&subject);
        let line = &self.steps;
        let mut emitted = Vec::new();
        let mut steps = Vec::new();
        let mut keys: Vec<&[u8]> = path.strands.iter().map(|strand| &strand.key[..]).collect();
        keys.sort_unstable();
        keys.dedup();
        // A record's words are also in other records, which are not its business.
        let own = if let Subject::Record { mapper, index } = subject {
            Some((mapper, index))
        } else {
            None
        };
        steps.extend(own.and_then(|(mapper, index)| {
            line.position(StepKind::Record, mapper, index).or(line.position(
                StepKind::MapTask,
                mapper,
                0,
            ))
        }));
        for mapper in own.map_or(0..self.run.mappers.len(), |(mapper, _)| mapper..mapper + 1) {
            for key in &keys {
                if let Some(group) = self.emitted(mapper).find(key) {
                    emitted.extend(own.is_none().then_some((mapper, group)));
                    steps.extend(line.position(StepKind::MapTask, mapper, 0));
                    steps.extend(
                        line.position(StepKind::Combine, mapper, group).or(line.position(
                            StepKind::CombineTask,
                            mapper,
                            0,
                        )),
                    );
                }
                steps.extend(
                    self.sent(mapper).find(key).and_then(|group| self.send_step(mapper, group)),
                );
            }
        }
        for strand in &path.strands {
            if let Some((reducer, group)) = strand.group {
                steps.extend(line.position(StepKind::Shuffle, reducer, group));
                steps.extend(line.position(StepKind::Reduce, reducer, group).or(line.position(
                    StepKind::ReduceTask,
                    reducer,
                    0,
                )));
            }
            steps.extend(
                line.position(StepKind::Part, strand.part, 0)
                    .filter(|_| strand.group.is_some() || strand.row_count > 0),
            );
        }
        steps.sort_unstable();
        steps.dedup();
        Focus { subject, path, emitted, steps }
    }

    /// The step in which a mapper sends one of its groups.
    fn send_step(&self, mapper: usize, group: usize) -> Option<usize> {
        let first = |group: usize| self.sent(mapper).get(group).ids[0];
        let nth = self.run.mappers[mapper]
            .sent()
            .first_seen
            .partition_point(|&other| first(other as usize) < first(group));
        self.steps.position(StepKind::Partition, mapper, nth)
    }

    /// The step that emitted a pair. One that the run never reached counts as past the end.
    fn step_of(&self, id: PairId) -> usize {
        let mapper = id.task();
        let line = &self.steps;
        let record = line.position(StepKind::Record, mapper, self.run.emitted().pair(id).record);
        record
            .or(line.position(StepKind::MapEnd, mapper, 0))
            .or(line.position(StepKind::MapTask, mapper, 0))
            .unwrap_or(usize::MAX)
    }
}

impl Focus {
    fn pairs<'a>(&self, trace: &'a Trace) -> impl DoubleEndedIterator<Item = &'a [PairId]> {
        self.emitted.iter().map(|&(mapper, group)| trace.emitted(mapper).get(group).ids)
    }

    /// Its first step at or after `position`.
    pub fn step_from(&self, trace: &Trace, position: usize) -> Option<usize> {
        let listed = self.steps.get(self.steps.partition_point(|&step| step < position)).copied();
        let maps =
            self.pairs(trace).filter(|_| position < trace.steps.phase(super::Phase::Map).end);
        let mut emitting =
            maps.filter_map(|ids| ids.get(ids.partition_point(|&id| trace.step_of(id) < position)));
        listed
            .into_iter()
            .chain(emitting.next().map(|&id| trace.step_of(id)))
            .min()
            .filter(|&step| step != usize::MAX)
    }

    /// Its last step before `position`.
    pub fn step_before(&self, trace: &Trace, position: usize) -> Option<usize> {
        let listed =
            self.steps[..self.steps.partition_point(|&step| step < position)].last().copied();
        let earlier = |ids: &[PairId]| {
            ids[..ids.partition_point(|&id| trace.step_of(id) < position)].last().copied()
        };
        listed.max(self.pairs(trace).rev().find_map(earlier).map(|id| trace.step_of(id)))
    }

    pub fn first_row(&self, part: usize) -> Option<u64> {
        self.path
            .strands
            .iter()
            .filter(|strand| strand.part == part)
            .find_map(|strand| strand.rows.first().copied())
    }

    pub fn marks_key(&self, key: &[u8]) -> bool {
        self.path.strands.iter().any(|strand| strand.key == key)
    }

    /// Whether a strand has more sources or rows than it lists, so that all with its key count.
    fn marks_all_of(&self, key: &[u8]) -> bool {
        self.path.strands.iter().any(|strand| {
            strand.key == key
                && (strand.source_count > strand.sources.len()
                    || matches!(self.subject, Subject::Key(_)))
        })
    }

    pub fn marks_record(&self, trace: &Trace, mapper: usize, index: usize) -> bool {
        let mut sources = self.path.strands.iter().flat_map(|strand| &strand.sources);
        let mut pairs =
            trace.pairs_of_record(mapper, index).take(1000).filter(|_| !trace.is_traced_by_task());
        self.subject == Subject::Record { mapper, index }
            || sources.any(|&id| trace.origin(id) == Some((mapper, index)))
            || pairs.any(|n| self.marks_all_of(trace.pair(mapper, n).key))
    }

    pub fn marks_pair(&self, trace: &Trace, key: &[u8], id: PairId) -> bool {
        let is_source = || self.path.strands.iter().any(|strand| strand.sources.contains(&id));
        self.marks_key(key) && (trace.run.is_combined() || self.marks_all_of(key) || is_source())
    }

    pub fn marks_row(&self, trace: &Trace, part: usize, row: u64) -> bool {
        let in_group = |(reducer, group): (usize, usize)| {
            !trace.is_traced_by_task() && trace.run.reducers[reducer].rows_of(group).contains(&row)
        };
        let mut strands = self.path.strands.iter().filter(|strand| strand.part == part);
        self.subject == Subject::Row { part, row }
            || strands.any(|strand| {
                strand.rows.contains(&row)
                    || (matches!(self.subject, Subject::Key(_))
                        && strand.group.is_some_and(in_group))
            })
    }
}

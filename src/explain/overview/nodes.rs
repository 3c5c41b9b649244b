//! What stands in each box of the overview.

use std::ops::Range;

use super::{Item, Limits, Node};
use crate::engine::{MapperId, PairId, ReducerId, Side};
use crate::explain::values::list_values_up_to;
use crate::text::{count, preview, thousands};
use crate::trace::{Focus, GroupView, Phase, RecordRef, RowRef, Step, StepKind, Trace};

/// Past this many pairs, a partition is told by its senders.
const MOST_PAIRS_LISTED: usize = 500;

pub struct NodeBuilder<'a> {
    pub trace: &'a Trace,
    pub limits: Limits,
    pub step: Option<Step>,
    pub focus: Option<&'a Focus>,
}

/// The items that a box should keep in view.
#[derive(Default)]
struct Highlights {
    /// The current step's items. The range is empty if the step is about the box as a whole.
    current: Option<Range<usize>>,
    first_followed: Option<usize>,
}

fn only(n: usize) -> Range<usize> {
    n..n + 1
}

impl NodeBuilder<'_> {
    pub fn for_column_of(&self, boxes: usize) -> Self {
        let items = self.limits.items.min(self.limits.items_in_column.div_ceil(boxes.max(1)));
        Self { limits: Limits { items, ..self.limits }, ..*self }
    }

    pub fn split(&self, mapper: MapperId) -> Node {
        let trace = self.trace;
        let current = self.step_in(mapper.0).and_then(|step| match step.kind {
            StepKind::Record => Some(only(step.index)),
            StepKind::Split => Some(0..0),
            _ => None,
        });
        let followed = self.followed_pair(mapper).and_then(|id| trace.record_of(id));
        let highlights = Highlights { current, first_followed: followed.map(|it| it.index) };
        let item = |index| {
            let record = RecordRef { mapper, index };
            Item {
                text: preview(trace.input_record(record).text).replace('\t', "  "),
                marked: self.focus.is_some_and(|focus| focus.marks_record(trace, record)),
                ..Item::default()
            }
        };
        let title = trace.file(mapper).short_name().into();
        self.node(title, trace.record_count(mapper), highlights, item)
    }

    pub fn map_output(&self, mapper: MapperId) -> Node {
        let is_mapping = |step: &Step| matches!(step.kind.phase(), Phase::Map | Phase::Partition);
        let step = self.step_in(mapper.0).filter(is_mapping);
        if self.trace.is_combined() {
            self.combined(mapper, step)
        } else {
            self.pairs(mapper, step)
        }
    }

    /// A mapper's pairs, as emitted.
    fn pairs(&self, mapper: MapperId, step: Option<Step>) -> Node {
        let trace = self.trace;
        let highlights = Highlights {
            current: step.map(|step| match trace.group(step) {
                Some(group) => only(trace.emitted_before(group.ids[0])),
                None => trace.pairs_of_step(step),
            }),
            first_followed: self.followed_pair(mapper).map(|id| trace.emitted_before(id)),
        };
        let item = |n| self.sent_pair(trace.nth_emitted(mapper, n).id);
        self.node(format!("mapper {mapper}"), trace.emitted(mapper).pair_count(), highlights, item)
    }

    /// A mapper's keys, each with its values before and after the combiner.
    fn combined(&self, mapper: MapperId, step: Option<Step>) -> Node {
        let trace = self.trace;
        let emitted = trace.emitted(mapper);
        let sent = trace.sent(mapper);
        let group_of_step = |step| emitted.find(trace.group(step)?.key());
        let group_of_pair = |id| emitted.find(trace.emitted_pair(id).key);
        let highlights = Highlights {
            current: step.map(|step| group_of_step(step).map_or(0..0, only)),
            first_followed: self.followed_pair(mapper).and_then(group_of_pair),
        };
        let item = |n| {
            let key = emitted.get(n).key();
            let before = format!("{}: {}", trace.show_key(key), self.values(emitted, n));
            match sent.find(key) {
                Some(group) => Item {
                    text: format!("{before} → {}", self.values(sent, group)),
                    ..self.sent_pair(sent.get(group).ids[0])
                },
                None => Item { text: format!("{before} → nothing"), ..Item::default() },
            }
        };
        self.node(format!("mapper {mapper}"), emitted.len(), highlights, item)
    }

    /// A reducer's pairs as they arrive, before they are sorted.
    pub fn partition(&self, reducer: ReducerId) -> Node {
        let trace = self.trace;
        let title = format!("partition {reducer}");
        let node = if trace.received(reducer).pair_count() > MOST_PAIRS_LISTED {
            let senders = trace.senders(reducer);
            let item = |n: usize| Item {
                text: format!(
                    "{} from mapper {}",
                    count(senders[n].pairs, "pair"),
                    senders[n].mapper
                ),
                ..Item::default()
            };
            self.node(title, senders.len(), Highlights::default(), item)
        } else {
            let ids = trace.arrivals(reducer);
            let mut highlights = Highlights {
                current: None,
                first_followed: ids.iter().position(|&id| self.is_followed(id)),
            };
            if let Some(step) = self.step
                && step.kind == StepKind::Partition
            {
                let sent = trace.partition_progress(step).current().ids[0];
                highlights.current = ids.iter().position(|&id| id == sent).map(only);
            }
            self.node(title, ids.len(), highlights, |n| self.sent_pair(ids[n]))
        };
        Node { reducer: Some(reducer), ..node }
    }

    pub fn groups(&self, reducer: ReducerId) -> Node {
        let trace = self.trace;
        let groups = trace.received(reducer);
        let current = self.step_in(reducer.0).and_then(|step| match step.kind {
            StepKind::Shuffle | StepKind::Reduce => Some(only(step.index)),
            StepKind::ReduceLine => Some(only(trace.group_of_line(step).index)),
            StepKind::ReduceTask => Some(0..0),
            _ => None,
        });
        let first_followed = self.followed_group(reducer);
        let item = |n| {
            let key = trace.show_group(&groups.get(n));
            Item {
                text: format!("{key}: {}", self.values(groups, n)),
                marked: first_followed == Some(n),
                ..Item::default()
            }
        };
        let highlights = Highlights { current, first_followed };
        let node = self.node(format!("reducer {reducer}"), groups.len(), highlights, item);
        Node { reducer: Some(reducer), ..node }
    }

    pub fn part(&self, part: usize) -> Node {
        let trace = self.trace;
        let header = trace.header(part);
        let header_lines = usize::from(header.is_some());
        let line_of = |row: u64| header_lines + row as usize;
        let current = self.step_in(part).and_then(|step| match step.kind {
            StepKind::ReduceStart
            | StepKind::Reduce
            | StepKind::ReduceLine
            | StepKind::ReduceEnd => {
                let rows = trace.rows_of_step(step);
                Some(line_of(rows.start)..line_of(rows.end))
            }
            StepKind::Part => Some(0..0),
            _ => None,
        });
        let first_followed = self.focus.and_then(|focus| focus.first_row(part)).map(line_of);
        let item = |line: usize| {
            if let Some(header) = header
                && line == 0
            {
                return Item { text: trace.cells_as_line(&preview(header)), ..Item::default() };
            }
            let row = RowRef { part, row: (line - header_lines) as u64 };
            Item {
                text: trace.row_as_line(row),
                marked: self.focus.is_some_and(|focus| focus.marks_row(trace, row)),
                ..Item::default()
            }
        };
        let title = trace.info().part_name(part);
        let highlights = Highlights { current, first_followed };
        let node = self.node(title, line_of(trace.rows(part)), highlights, item);
        if trace.info().map_only { node } else { Node { reducer: Some(ReducerId(part)), ..node } }
    }

    /// A box with as many of `len` items as fit, around the current or the followed one.
    fn node(
        &self,
        title: String,
        len: usize,
        Highlights { current, first_followed }: Highlights,
        item: impl Fn(usize) -> Item,
    ) -> Node {
        let shown = len.min(self.limits.items);
        let centre = current.as_ref().map(|current| current.start).or(first_followed).unwrap_or(0);
        let first = if centre + 1 < shown {
            0
        } else {
            centre.saturating_sub(shown.saturating_sub(1) / 2).min(len - shown)
        };
        let is_current = |n| current.as_ref().is_some_and(|current| current.contains(&n));
        let items =
            (first..first + shown).map(|n| Item { current: is_current(n), ..item(n) }).collect();
        Node { title, reducer: None, items, more: len - shown, current: current.is_some() }
    }

    /// The current step, if its mapper, reducer or part has this number.
    fn step_in(&self, task: usize) -> Option<Step> {
        self.step.filter(|step| step.task == task)
    }

    /// The first followed pair that a mapper emitted.
    fn followed_pair(&self, mapper: MapperId) -> Option<PairId> {
        self.focus?.path.sources().find(|id| id.mapper() == mapper)
    }

    fn followed_group(&self, reducer: ReducerId) -> Option<usize> {
        let group = self.focus?.path.groups().find(|group| group.reducer == reducer)?;
        Some(group.index)
    }

    fn is_followed(&self, sent: PairId) -> bool {
        self.focus.is_some_and(|focus| focus.marks_pair(self.trace, self.trace.sent_pair(sent)))
    }

    /// A group's values. Where a join's are too many, the first of each side stands for the rest.
    fn values(&self, groups: GroupView, group: usize) -> String {
        let trace = self.trace;
        if trace.info().join.is_none() || groups.get(group).len() <= self.limits.values {
            return list_values_up_to(trace, groups, group, self.limits.values);
        }
        let mut sides = Vec::new();
        for side in [Side::Left, Side::Right] {
            let [first, others @ ..] = groups.get(group).side(Some(side)).ids() else { continue };
            sides.push(trace.show_value(groups.value(*first)));
            if !others.is_empty() {
                sides.push(format!("+{} more", thousands(others.len())));
            }
        }
        sides.join(", ")
    }

    fn sent_pair(&self, id: PairId) -> Item {
        let trace = self.trace;
        let pair = trace.sent_pair(id);
        Item {
            text: trace.show_pair(pair),
            reducer: if trace.reducer_count() > 0 { Some(trace.reducer_of(id)) } else { None },
            marked: self.is_followed(id),
            current: false,
        }
    }
}

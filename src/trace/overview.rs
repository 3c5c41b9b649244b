//! The whole job as the textbook figure. The explorer's overview and `diagram` both draw this.

use std::ops::Range;

use super::{Focus, GroupView, Step, StepKind, Trace};
use crate::engine::{PairId, Values};
use crate::text::{clip, count, preview, thousands, width};

/// Past this many pairs, a partition is told by its senders.
const LISTED_PAIRS: usize = 500;

pub struct Overview {
    /// Splits and pairs have a node for each mapper shown; the rest, one for each reducer shown.
    /// A map-only job has no partitions or groups, and an output for each mapper.
    pub columns: Vec<(&'static str, Vec<Node>)>,
    pub mappers: Vec<usize>,
    pub reducers: Vec<usize>,
    /// The pairs from each mapper shown to each reducer shown.
    pub traffic: Vec<Vec<u64>>,
    /// What is left out, and what the combiner saved.
    pub notes: Vec<String>,
}

#[derive(Default)]
pub struct Node {
    pub title: String,
    pub reducer: Option<usize>,
    pub items: Vec<Item>,
    /// How many items did not fit.
    pub more: usize,
    /// Whether the current step is in this node.
    pub current: bool,
}

#[derive(Default)]
pub struct Item {
    pub text: String,
    /// The reducer that a pair goes to.
    pub reducer: Option<usize>,
    pub marked: bool,
    pub current: bool,
}

struct Drawing<'a> {
    trace: &'a Trace,
    lines: usize,
    step: Option<Step>,
    focus: Option<&'a Focus>,
}

impl Trace {
    /// At most `tasks` of each kind with `lines` lines each, chosen to include the step and the focus.
    pub fn overview(
        &self,
        tasks: usize,
        lines: usize,
        step: Option<Step>,
        focus: Option<&Focus>,
    ) -> Overview {
        let drawing = Drawing { trace: self, lines: lines.max(1), step, focus };
        let strands = || focus.into_iter().flat_map(|focus| &focus.path.strands);
        let in_step = |of_mapper: bool| {
            step.filter(|step| {
                (step.kind.phase() <= super::Phase::Partition || self.info().map_only) == of_mapper
            })
            .map(|step| step.task)
        };
        let mappers = choose(
            self.run.mappers.len(),
            tasks,
            in_step(true)
                .into_iter()
                .chain(strands().flat_map(|strand| &strand.sources).map(|id| id.task())),
        );
        let followed = strands().filter_map(|strand| Some(strand.group?.0));
        let reducers = choose(
            self.run.reducers.len(),
            tasks,
            in_step(false).into_iter().chain(followed).chain([self.balance.busiest().0]),
        );

        let nodes = |tasks: &[usize], node: fn(&Drawing, usize) -> Node| {
            tasks.iter().map(|&task| node(&drawing, task)).collect()
        };
        let mut columns = vec![
            ("Splits", nodes(&mappers, split)),
            (if self.run.is_combined() { "Map, combine" } else { "Map" }, nodes(&mappers, pairs)),
        ];
        if self.info().map_only {
            columns.push(("Output", nodes(&mappers, output)));
        } else {
            columns.extend([
                ("Partitions", nodes(&reducers, partition)),
                ("Groups", nodes(&reducers, groups)),
                ("Output", nodes(&reducers, output)),
            ]);
        }
        let hidden = [
            (self.run.mappers.len() - mappers.len(), "more mapper"),
            (self.run.reducers.len() - reducers.len(), "more reducer"),
        ];
        let mut notes: Vec<String> = hidden
            .iter()
            .filter(|(n, _)| *n > 0)
            .map(|(n, noun)| format!("{} not shown.", count(n, noun)))
            .collect();
        if self.run.is_combined() && self.run.failure.is_none() {
            notes.push(format!(
                "With the combiner, {}.",
                super::narrate::saved(self.run.counters.map_output, self.run.counters.reduce_input)
            ));
        }
        let traffic = mappers
            .iter()
            .map(|&mapper| reducers.iter().map(|&reducer| self.traffic(mapper, reducer)).collect())
            .collect();
        Overview { columns, mappers, reducers, traffic, notes }
    }
}

impl Overview {
    /// The first column on the reducers' side of the shuffle, if there is one.
    pub fn shuffle_column(&self) -> Option<usize> {
        (self.columns.len() > 3).then_some(2)
    }
}

/// Up to `most` of `0..all`, the `wanted` ones first, in order.
fn choose(all: usize, most: usize, wanted: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut chosen = Vec::new();
    for task in wanted.filter(|&task| task < all).chain(0..all) {
        if chosen.len() < most && !chosen.contains(&task) {
            chosen.push(task);
        }
    }
    chosen.sort_unstable();
    chosen
}

impl Drawing<'_> {
    /// The current step, if it is one of these kinds in this task.
    fn step(&self, kinds: &[StepKind], task: usize) -> Option<Step> {
        self.step.filter(|step| kinds.contains(&step.kind) && step.task == task)
    }

    /// A node with the items around the `current` ones, or else around the `marked` one.
    fn node(
        &self,
        title: String,
        len: usize,
        current: Option<Range<usize>>,
        marked: Option<usize>,
        item: impl Fn(usize) -> Item,
    ) -> Node {
        let shown =
            if len > self.lines && self.lines > 1 { self.lines - 1 } else { len.min(self.lines) };
        let anchor = current.as_ref().map(|current| current.start).or(marked).unwrap_or(0);
        let first = if anchor + 1 < shown {
            0
        } else {
            anchor.saturating_sub(shown.saturating_sub(1) / 2).min(len - shown)
        };
        let is_current = |n| current.as_ref().is_some_and(|current| current.contains(&n));
        let items =
            (first..first + shown).map(|n| Item { current: is_current(n), ..item(n) }).collect();
        Node { title, reducer: None, items, more: len - shown, current: current.is_some() }
    }

    /// The first followed pair that a mapper emitted.
    fn source(&self, mapper: usize) -> Option<PairId> {
        self.focus?
            .path
            .strands
            .iter()
            .flat_map(|strand| &strand.sources)
            .copied()
            .find(|id| id.task() == mapper)
    }

    fn followed_group(&self, reducer: usize) -> Option<usize> {
        self.focus?
            .path
            .strands
            .iter()
            .find_map(|strand| strand.group.filter(|group| group.0 == reducer))
            .map(|group| group.1)
    }

    fn sent_pair(&self, id: PairId) -> Item {
        let trace = self.trace;
        let pair = self.trace.run.sent.pair(id);
        let reducer = (!trace.run.reducers.is_empty()).then(|| trace.run.reducer_of(id));
        let marked = self.focus.is_some_and(|focus| focus.marks_pair(trace, pair.key, id));
        Item {
            text: format!("{}, {}", trace.show_key(pair.key), trace.show_value(pair.value)),
            reducer,
            marked,
            current: false,
        }
    }
}

fn one(step: Step) -> Range<usize> {
    step.index..step.index + 1
}

fn split(drawing: &Drawing, mapper: usize) -> Node {
    let trace = drawing.trace;
    let current = drawing
        .step(&[StepKind::Record], mapper)
        .map(one)
        .or(drawing.step(&[StepKind::Split], mapper).map(|_| 0..0));
    let marked = drawing.source(mapper).and_then(|id| trace.origin(id)).map(|(_, record)| record);
    drawing.node(
        trace.file(mapper).short_name().into(),
        trace.run.mappers[mapper].records.len(),
        current,
        marked,
        |n| Item {
            text: preview(trace.input_record(mapper, n).text).replace('\t', "  "),
            marked: drawing.focus.is_some_and(|focus| focus.marks_record(trace, mapper, n)),
            ..Item::default()
        },
    )
}

fn pairs(drawing: &Drawing, mapper: usize) -> Node {
    let trace = drawing.trace;
    let title = format!("mapper {mapper}");
    let listing = trace.run.mappers[mapper].sent();
    let emitted = trace.emitted(mapper);
    let step = drawing.step(
        &[
            StepKind::Record,
            StepKind::MapEnd,
            StepKind::MapTask,
            StepKind::Combine,
            StepKind::CombineTask,
            StepKind::Partition,
        ],
        mapper,
    );
    if !trace.run.is_combined() {
        let nth = |id: PairId| listing.count_while(|earlier| earlier < id);
        let current = step.map(|step| {
            trace.group(step).map_or(trace.pairs_of_record(mapper, trace.item(step)), |group| {
                nth(group.ids[0])..nth(group.ids[0]) + 1
            })
        });
        return drawing.node(title, listing.len(), current, drawing.source(mapper).map(nth), |n| {
            drawing.sent_pair(listing.id(n))
        });
    }
    let current = step.map(|step| {
        trace.group(step).and_then(|group| emitted.find(group.key())).map_or(0..0, |n| n..n + 1)
    });
    let marked = drawing.source(mapper).and_then(|id| emitted.find(emitted.store.key(id)));
    drawing.node(title, emitted.groups.len(), current, marked, |n| {
        let key = emitted.get(n).key();
        let sent = trace.sent(mapper);
        let folded = sent.find(key);
        let text = format!(
            "{}: {} → {}",
            trace.show_key(key),
            trace.summary(emitted, n),
            folded.map_or("nothing".into(), |group| trace.summary(sent, group))
        );
        Item {
            text,
            ..folded.map(|group| drawing.sent_pair(sent.get(group).ids[0])).unwrap_or_default()
        }
    })
}

/// A reducer's pairs as they arrive, before they are sorted.
fn partition(drawing: &Drawing, reducer: usize) -> Node {
    let trace = drawing.trace;
    let title = format!("partition {reducer}");
    let ids = trace.received(reducer).groups.ids();
    let node = if ids.len() > LISTED_PAIRS {
        let senders = trace.senders(reducer);
        let item = |n: usize| Item {
            text: format!("{} from m{}", thousands(senders[n].1), senders[n].0),
            ..Item::default()
        };
        drawing.node(title, senders.len(), None, None, item)
    } else {
        let mut ids = ids.to_vec();
        // A combiner leaves its pairs in key order.
        ids.sort_by_key(|&id| {
            (id.task(), trace.run.is_combined().then(|| trace.run.sent.key(id)), id)
        });
        let sent = drawing
            .step
            .filter(|step| step.kind == StepKind::Partition)
            .and_then(|step| trace.group(step));
        let current =
            sent.and_then(|group| ids.iter().position(|&id| id == group.ids[0])).map(|n| n..n + 1);
        let marked = ids.iter().position(|&id| drawing.sent_pair(id).marked);
        drawing.node(title, ids.len(), current, marked, |n| drawing.sent_pair(ids[n]))
    };
    Node { reducer: Some(reducer), ..node }
}

fn groups(drawing: &Drawing, reducer: usize) -> Node {
    let trace = drawing.trace;
    let shelf = drawing.trace.received(reducer);
    let current = drawing
        .step(&[StepKind::Shuffle, StepKind::Reduce], reducer)
        .map(one)
        .or(drawing.step(&[StepKind::ReduceTask], reducer).map(|_| 0..0));
    let node = drawing.node(
        format!("reducer {reducer}"),
        shelf.groups.len(),
        current,
        drawing.followed_group(reducer),
        |n| Item {
            text: format!(
                "{}: {}",
                trace.show_key(shelf.get(n).key()),
                both_sides(trace, shelf, n)
            ),
            marked: drawing.followed_group(reducer) == Some(n),
            ..Item::default()
        },
    );
    Node { reducer: Some(reducer), ..node }
}

/// A group's values. Where a join's are many, the first of each side stands for the rest.
fn both_sides(trace: &Trace, shelf: GroupView, n: usize) -> String {
    let all = trace.summary(shelf, n);
    if trace.info().join.is_none() || width(&all) <= 52 {
        return all;
    }
    let side = |values: Values| {
        let first = clip(&trace.show_value(shelf.store.value(*values.ids().first()?)), 24);
        Some(if values.len() > 1 {
            format!("{first} +{}", thousands(values.len() - 1))
        } else {
            first
        })
    };
    <[_; 2]>::from(shelf.get(n).sides()).into_iter().filter_map(side).collect::<Vec<_>>().join(", ")
}

fn output(drawing: &Drawing, part: usize) -> Node {
    let trace = drawing.trace;
    let header = drawing.trace.header(part);
    let line = |row: u64| row as usize + header.iter().len();
    let written = drawing
        .step(&[StepKind::Reduce, StepKind::ReduceEnd], part)
        .map(|step| trace.run.reducers[part].rows_of(trace.item(step)));
    let current = written
        .map(|rows| line(rows.start)..line(rows.end))
        .or(drawing.step(&[StepKind::Part], part).map(|_| 0..0));
    let marked = drawing.focus.and_then(|focus| focus.first_row(part)).map(line);
    let node =
        drawing.node(trace.info().part_name(part), line(trace.rows(part)), current, marked, |n| {
            let row = n.checked_sub(line(0)).map(|row| row as u64);
            let text = row.map_or_else(
                || preview(header.unwrap_or_default()),
                |row| trace.row_text(part, row),
            );
            let marked = drawing
                .focus
                .zip(row)
                .is_some_and(|(focus, row)| focus.marks_row(trace, part, row));
            Item { text: text.replace('\t', "  "), marked, ..Item::default() }
        });
    Node { reducer: (!trace.info().map_only).then_some(part), ..node }
}

//! The job where there is no room for all of it: each task's counts, and one group in full.

use std::cmp::Reverse;

use super::{Tasks, choose_tasks};
use crate::engine::{MapperId, ReducerId};
use crate::explain::list_values;
use crate::text::{count, thousands};
use crate::trace::{Focus, GroupRef, RowRef, Step, StepKind, Trace};

/// No box has room for more pairs or rows than this.
const MOST_LISTED: usize = 24;
/// The example is looked for among this many groups of each reducer.
const MOST_CANDIDATES: usize = 50;

pub struct Summary {
    pub tasks: Tasks,
    pub mappers: Vec<TaskSummary>,
    pub reducers: Vec<TaskSummary>,
    /// The name of the group that is shown in full.
    pub example: Option<String>,
}

#[derive(Default)]
pub struct TaskSummary {
    pub title: String,
    /// `5 records → 10 pairs`.
    pub counts: String,
    /// The example with its values, on the reducer that has it.
    pub group: Option<String>,
    /// The first of the example's pairs on a mapper, or of its rows on a reducer.
    pub items: Vec<String>,
    pub item_count: u64,
}

pub fn summary(trace: &Trace, most_tasks: usize, step: Step, focus: Option<&Focus>) -> Summary {
    let tasks = choose_tasks(trace, most_tasks, Some(step), focus);
    let example = example(trace, &tasks, step, focus);
    Summary {
        mappers: tasks.mappers.iter().map(|&id| mapper(trace, id, example)).collect(),
        reducers: tasks.reducers.iter().map(|&id| reducer(trace, id, example)).collect(),
        example: example.map(|at| trace.name_group(&trace.group_at(at))),
        tasks,
    }
}

/// The step's group, or else the followed one, or else the one that shows the most.
fn example(trace: &Trace, tasks: &Tasks, step: Step, focus: Option<&Focus>) -> Option<GroupRef> {
    if matches!(step.kind, StepKind::Shuffle | StepKind::Reduce) {
        return Some(step.group());
    }
    let of_step = trace.group(step).and_then(|group| trace.groups_with(group.key()).pop());
    let followed = focus.and_then(|focus| focus.path.groups().next());
    let candidates = tasks.reducers.iter().flat_map(|&reducer| {
        let groups = trace.received(reducer).len().min(MOST_CANDIDATES);
        (0..groups).map(move |index| GroupRef { reducer, index })
    });
    let makes_rows = |at| !trace.runs_programs() && trace.row_count_of_group(at) > 0;
    let fullest = candidates.min_by_key(|&at| Reverse((makes_rows(at), trace.group_at(at).len())));
    of_step.or(followed).or(fullest)
}

fn mapper(trace: &Trace, mapper: MapperId, example: Option<GroupRef>) -> TaskSummary {
    let sent = trace.sent(mapper);
    let records = count(trace.record_count(mapper), "record");
    let mut counts = format!("{records} → {}", count(trace.emitted(mapper).pair_count(), "pair"));
    if trace.is_combined() {
        counts += &format!(" → {} sent", thousands(sent.pair_count()));
    }
    let contributions = example.map_or(Vec::new(), |at| trace.contributions(at));
    let own = contributions.into_iter().find(|it| it.mapper == mapper);
    let pairs = own.map_or(0..0, |it| it.pairs);
    TaskSummary {
        title: format!("mapper {mapper}"),
        counts,
        group: None,
        item_count: pairs.len() as u64,
        items: pairs.take(MOST_LISTED).map(|n| trace.show_pair(sent.nth_pair(n))).collect(),
    }
}

fn reducer(trace: &Trace, reducer: ReducerId, example: Option<GroupRef>) -> TaskSummary {
    let groups = trace.received(reducer);
    let counts = [
        count(groups.pair_count(), "pair"),
        count(groups.len(), "group"),
        count(trace.rows(reducer.0), "row"),
    ];
    let mut summary = TaskSummary {
        title: format!("reducer {reducer}"),
        counts: counts.join(" → "),
        ..TaskSummary::default()
    };
    let Some(at) = example.filter(|at| at.reducer == reducer) else { return summary };
    let name = trace.show_group(&groups.get(at.index));
    summary.group = Some(format!("{name}: {}", list_values(trace, groups, at.index)));
    if !trace.runs_programs() {
        let line = |row| format!("→ {}", trace.row_as_line(RowRef { part: reducer.0, row }));
        summary.items = trace.rows_of_group(at).take(MOST_LISTED).map(line).collect();
        summary.item_count = trace.row_count_of_group(at);
    }
    summary
}

//! The whole job as the textbook figure. The explorer's overview and `diagram` both draw this.

mod nodes;
mod summary;

use super::narrate::map::total_saving;
use crate::engine::{MapperId, ReducerId};
use crate::text::{count, list};
use crate::trace::{Focus, Phase, Step, Trace};
use nodes::NodeBuilder;
pub use summary::{Summary, TaskSummary, summary};

/// How much of a job an overview shows. The rest is counted.
#[derive(Clone, Copy)]
pub struct Limits {
    /// Of each kind.
    pub tasks: usize,
    /// In each box.
    pub items: usize,
    /// In all the boxes of a column.
    pub items_in_column: usize,
    /// In each group.
    pub values: usize,
}

pub struct Overview {
    /// A map-only job has no columns for partitions or groups.
    pub columns: Vec<Column>,
    pub tasks: Tasks,
    /// What the combiner saved.
    pub saving: Option<String>,
}

pub struct Column {
    pub name: &'static str,
    /// The phase that makes what this column shows.
    pub made_by: Phase,
    /// One for each mapper shown or, after the shuffle, for each reducer shown.
    pub nodes: Vec<Node>,
}

/// One task's box in a column.
#[derive(Default)]
pub struct Node {
    pub title: String,
    pub reducer: Option<ReducerId>,
    pub items: Vec<Item>,
    /// How many items did not fit.
    pub more: usize,
    /// Whether the current step is in this node.
    pub current: bool,
}

/// One line of a box.
#[derive(Default)]
pub struct Item {
    pub text: String,
    /// The reducer that a pair goes to.
    pub reducer: Option<ReducerId>,
    /// Whether it is followed.
    pub marked: bool,
    pub current: bool,
}

impl Overview {
    /// The first column on the reducers' side of the shuffle, if there is one.
    pub fn shuffle_column(&self) -> Option<usize> {
        let is_shuffled =
            |column: &Column| matches!(column.made_by, Phase::Partition | Phase::Shuffle);
        self.columns.iter().position(is_shuffled)
    }
}

/// The tasks that are shown, with the pairs between them.
pub struct Tasks {
    pub mappers: Vec<MapperId>,
    pub reducers: Vec<ReducerId>,
    /// The pairs from each of these mappers to each of these reducers.
    pub traffic: Vec<Vec<u64>>,
    /// Says how many tasks are left out, if any are.
    pub note: Option<String>,
}

/// What is shown is chosen to include the step and the focus.
pub fn overview(
    trace: &Trace,
    limits: Limits,
    step: Option<Step>,
    focus: Option<&Focus>,
) -> Overview {
    let tasks = choose_tasks(trace, limits.tasks, step, focus);
    let builder = NodeBuilder { trace, limits, step, focus };
    let has_saving = trace.is_combined() && trace.failure().is_none();
    Overview {
        columns: columns(&builder, &tasks.mappers, &tasks.reducers),
        tasks,
        saving: if has_saving { Some(total_saving(trace)) } else { None },
    }
}

fn choose_tasks(trace: &Trace, tasks: usize, step: Option<Step>, focus: Option<&Focus>) -> Tasks {
    let mut wanted_mappers = Vec::new();
    let mut wanted_reducers = Vec::new();
    if let Some(step) = step {
        if step.kind.phase() <= Phase::Partition || trace.info().map_only {
            wanted_mappers.push(step.mapper());
        } else {
            wanted_reducers.push(step.reducer());
        }
    }
    if let Some(focus) = focus {
        wanted_mappers.extend(focus.path.sources().map(|id| id.mapper()));
        wanted_reducers.extend(focus.path.groups().map(|group| group.reducer));
    }
    wanted_reducers.push(trace.balance.busiest());
    wanted_mappers.retain(|mapper| mapper.0 < trace.mapper_count());
    wanted_reducers.retain(|reducer| reducer.0 < trace.reducer_count());
    let mappers = first_distinct(wanted_mappers.into_iter().chain(trace.mappers()), tasks);
    let reducers = first_distinct(wanted_reducers.into_iter().chain(trace.reducers()), tasks);

    let mut hidden = Vec::new();
    if mappers.len() < trace.mapper_count() {
        hidden.push(count(trace.mapper_count() - mappers.len(), "mapper"));
    }
    if reducers.len() < trace.reducer_count() {
        hidden.push(count(trace.reducer_count() - reducers.len(), "reducer"));
    }
    let note = if hidden.is_empty() { None } else { Some(format!("Not shown: {}.", list(hidden))) };
    let traffic = mappers
        .iter()
        .map(|&mapper| reducers.iter().map(|&reducer| trace.traffic(mapper, reducer)).collect())
        .collect();
    Tasks { mappers, reducers, traffic, note }
}

fn columns(any_column: &NodeBuilder, mappers: &[MapperId], reducers: &[ReducerId]) -> Vec<Column> {
    let builder = any_column.for_column_of(mappers.len());
    let splits = mappers.iter().map(|&mapper| builder.split(mapper)).collect();
    let pairs = mappers.iter().map(|&mapper| builder.map_output(mapper)).collect();
    let map_name = if builder.trace.is_combined() { "Map, combine" } else { "Map" };
    let mut columns = vec![
        Column { name: "Splits", made_by: Phase::Input, nodes: splits },
        Column { name: map_name, made_by: Phase::Map, nodes: pairs },
    ];
    if builder.trace.info().map_only {
        let parts = mappers.iter().map(|mapper| builder.part(mapper.0)).collect();
        columns.push(Column { name: "Output", made_by: Phase::Output, nodes: parts });
    } else {
        let builder = any_column.for_column_of(reducers.len());
        let partitions = reducers.iter().map(|&reducer| builder.partition(reducer)).collect();
        let groups = reducers.iter().map(|&reducer| builder.groups(reducer)).collect();
        let parts = reducers.iter().map(|reducer| builder.part(reducer.0)).collect();
        columns.extend([
            Column { name: "Partitions", made_by: Phase::Partition, nodes: partitions },
            Column { name: "Groups", made_by: Phase::Shuffle, nodes: groups },
            Column { name: "Output", made_by: Phase::Reduce, nodes: parts },
        ]);
    }
    columns
}

/// The first `most` different tasks, in the order of their numbers.
fn first_distinct<T: Ord>(tasks: impl Iterator<Item = T>, most: usize) -> Vec<T> {
    let mut chosen = Vec::new();
    for task in tasks {
        if chosen.len() == most {
            break;
        }
        if !chosen.contains(&task) {
            chosen.push(task);
        }
    }
    chosen.sort_unstable();
    chosen
}

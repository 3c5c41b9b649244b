//! The whole job as the textbook figure. The explorer's overview and `diagram` both draw this.

mod nodes;

use super::narrate::map::total_saving;
use crate::engine::{MapperId, ReducerId};
use crate::text::count;
use crate::trace::{Focus, Phase, Step, Trace};
use nodes::NodeBuilder;

pub struct Overview {
    /// A map-only job has no columns for partitions or groups.
    pub columns: Vec<Column>,
    /// The tasks that are shown.
    pub mappers: Vec<MapperId>,
    pub reducers: Vec<ReducerId>,
    /// The pairs from each mapper shown to each reducer shown.
    pub traffic: Vec<Vec<u64>>,
    /// What is left out, and what the combiner saved.
    pub notes: Vec<String>,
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
        self.columns.iter().position(|column| column.made_by == Phase::Partition)
    }
}

/// At most `tasks` of each kind with `lines` lines each, chosen to include the step and the focus.
pub fn overview(
    trace: &Trace,
    tasks: usize,
    lines: usize,
    step: Option<Step>,
    focus: Option<&Focus>,
) -> Overview {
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

    let mut notes = Vec::new();
    if mappers.len() < trace.mapper_count() {
        let hidden = count(trace.mapper_count() - mappers.len(), "more mapper");
        notes.push(format!("{hidden} not shown."));
    }
    if reducers.len() < trace.reducer_count() {
        let hidden = count(trace.reducer_count() - reducers.len(), "more reducer");
        notes.push(format!("{hidden} not shown."));
    }
    if trace.is_combined() && trace.failure().is_none() {
        notes.push(total_saving(trace));
    }
    let traffic = mappers
        .iter()
        .map(|&mapper| reducers.iter().map(|&reducer| trace.traffic(mapper, reducer)).collect())
        .collect();
    let builder = NodeBuilder { trace, lines: lines.max(1), step, focus };
    Overview { columns: columns(&builder, &mappers, &reducers), mappers, reducers, traffic, notes }
}

fn columns(builder: &NodeBuilder, mappers: &[MapperId], reducers: &[ReducerId]) -> Vec<Column> {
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

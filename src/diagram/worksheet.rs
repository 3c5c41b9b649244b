//! The columns that a worksheet leaves empty, and all else that would give their answers away.

use crate::explain::Overview;
use crate::trace::Phase;

pub const NAME_LINE: &str = "Name: ____________________";

/// A column that the reader fills in.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Blank {
    Map,
    Partitions,
    Groups,
    Output,
}

/// Later columns show the pairs again, and which reducer has them, so they would give both away.
fn is_left_empty(column: Blank, blanks: &[Blank]) -> bool {
    blanks.contains(&column)
        || blanks.contains(&Blank::Map)
        || (blanks.contains(&Blank::Partitions) && column != Blank::Map)
}

/// Empties the columns, and says for each column whether it is now blank.
pub fn erase(overview: &mut Overview, blanks: &[Blank]) -> Vec<bool> {
    let mut are_blank = Vec::new();
    for column in &mut overview.columns {
        let name = match column.made_by {
            Phase::Input => None,
            Phase::Map => Some(Blank::Map),
            Phase::Partition => Some(Blank::Partitions),
            Phase::Shuffle => Some(Blank::Groups),
            Phase::Reduce | Phase::Output => Some(Blank::Output),
        };
        let is_blank = name.is_some_and(|name| is_left_empty(name, blanks));
        for node in &mut column.nodes {
            if is_blank {
                node.items.clear();
                node.more = 0;
            }
            // A pair's colour says which partition it goes to.
            if is_left_empty(Blank::Partitions, blanks) {
                node.items.iter_mut().for_each(|item| item.reducer = None);
            }
        }
        are_blank.push(is_blank);
    }
    if hides_traffic(blanks) {
        overview.saving = None;
    }
    are_blank
}

/// What the reader is asked to do. `None` if no column is blank.
pub fn task(overview: &Overview, are_blank: &[bool]) -> Option<String> {
    let columns = overview.columns.iter().zip(are_blank).filter(|&(_, &is_blank)| is_blank);
    let names: Vec<&str> = columns.map(|(column, _)| column.name).collect();
    if names.is_empty() {
        return None;
    }
    Some(format!("Fill in the empty boxes: {}.", names.join(", ")))
}

/// Whether the number of pairs on each arrow is part of the answer.
pub fn hides_traffic(blanks: &[Blank]) -> bool {
    blanks.contains(&Blank::Map) || blanks.contains(&Blank::Partitions)
}

//! The built-in jobs, one to a file. To add one, write its file with a `DEFINITION`, and list that
//! in [`BUILTINS`].

mod dedup;
mod join;
mod join_key;
mod native;
mod self_join;
mod sort;
mod sort_rows;
mod sort_text;
mod tag;
mod wordcount;

use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::engine::Job;
use crate::input::{Input, ReadOptions};
pub use join::JoinKind;

pub const BUILTINS: &[Definition] = &[
    wordcount::DEFINITION,
    dedup::DEFINITION,
    sort::DEFINITION,
    self_join::DEFINITION,
    join::DEFINITION,
];

pub fn find(name: &str) -> Option<&'static Definition> {
    BUILTINS.iter().find(|definition| definition.name == name)
}

/// All that the rest of mrlens knows about a built-in job before it has an input.
pub struct Definition {
    pub name: &'static str,
    /// What each of its inputs is called.
    pub inputs: &'static [&'static str],
    /// The columns that the explorer asks for, when the input does not settle them.
    pub column_roles: &'static [ColumnRole],
    /// The options about tables that it takes.
    pub options: &'static [&'static str],
    /// What the code pane shows. A function's `emit` lines are counted from 0: `out.emit` stands
    /// for the first, and `out.emit_from(1, ..)` for the second.
    pub pseudocode: &'static str,
    /// The same job in Python, which the explorer's editor starts from.
    pub python: &'static str,
    /// Makes the job, and settles how its tables are read.
    pub build: fn(&mut Input, &Columns, &ReadOptions) -> Result<Arc<dyn Job>>,
}

#[derive(Debug, Clone, Copy)]
pub struct ColumnRole {
    pub name: &'static str,
    /// Which input has the column.
    pub input_index: usize,
}

/// Which columns a job uses.
#[derive(Debug, Clone, Default, PartialEq, clap::Args, Serialize, Deserialize)]
#[command(next_help_heading = "Columns, by name or from 1")]
#[serde(default)]
pub struct Columns {
    /// The key of a join's left table and of its right, such as id or a,b=c,d; for self-join,
    /// CHILD=PARENT
    #[arg(long, value_name = "COL[=COL]")]
    pub on: Option<String>,
    /// Which rows without a partner a join keeps [default: inner]
    #[arg(long, value_name = "KIND", ignore_case = true)]
    pub join: Option<JoinKind>,
    /// Start each row of a join with its key
    #[arg(long)]
    pub keep_key: bool,
    /// The column that sort reads
    #[arg(long, value_name = "COL")]
    pub column: Option<String>,
    /// Sort the column as text, byte by byte: for names and ISO dates
    #[arg(long)]
    pub text: bool,
    /// Have sort write the whole row after each rank
    #[arg(long)]
    pub keep_rows: bool,
}

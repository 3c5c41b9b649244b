//! A run in words: the sentence for each step, questions to predict it, why the load is uneven,
//! and the overview. All are functions of a [`Trace`](crate::trace::Trace), so the explorer and
//! the command line say the same.

mod changes;
mod cost;
mod diagnosis;
mod json;
mod lineage;
mod loads;
mod narrate;
mod near_miss;
mod overview;
mod path;
mod question;
mod setup;
pub mod timeline;
mod values;

pub use changes::output_changes;
pub use cost::Cost;
pub use diagnosis::{Diagnosis, SkewCause, diagnose};
pub use json::step_json;
pub use lineage::{lineage_caveat, lineage_json, part_file_name};
pub use loads::{LoadColumn, key_range, load_cell, partitioner_title, sortedness, verdict};
pub use narrate::partition::arithmetic as partition_arithmetic;
pub use narrate::reduce::{cleanup_name as reduce_cleanup_name, setup_name as reduce_setup_name};
pub use narrate::sentence;
pub use overview::{
    Column, Item, Limits, Node, Overview, Summary, TaskSummary, Tasks, overview, summary,
};
pub use path::{path_notes, path_title};
pub use question::{Question, question, timeline_question};
pub use setup::{setup, title};
pub use values::list_values;

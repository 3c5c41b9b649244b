//! Hadoop Streaming: programs that read lines and write lines, run as Hadoop would run them.

mod command_line;
pub(super) mod fields;
mod files;
mod flags;
mod job;
pub(super) mod line_by_line;
pub(super) mod line_format;
mod partitioner;
mod paths;
mod process;
mod program;
mod properties;
mod row_sources;
mod scripts;
mod task_input;
mod task_variables;
mod watch;

use std::sync::Arc;

use anyhow::Result;

pub use command_line::{FlaggedFiles, FlaggedJob, JobFlags};
pub use flags::Flags;

use super::local_files::FileSearch;
use super::{Advice, Defaults, JobKind, JobSpec, LocalFile, Script, Setup};
use crate::engine::Job;
use crate::input::{Input, ReadOptions, SplitSize};
use crate::text::list;

const NAME: &str = "streaming";

/// Hadoop's block size in local mode, which is as large as a split gets there.
const BLOCK_BYTES: usize = 32 << 20;

/// Hadoop Streaming's flags, each followed by its value, without `-input` and `-output`.
pub type Command = Vec<String>;

/// For questions that cannot fail. Wrong flags are reported when the job is built.
fn flags_of(command: &Command) -> Flags {
    Flags::parse(command).unwrap_or_default()
}

impl JobKind for Command {
    fn name(&self) -> &str {
        NAME
    }

    fn title(&self) -> String {
        let flags = flags_of(self);
        format!("{NAME} {}", list(flags.mapper.iter().chain(&flags.reducer)))
    }

    fn build(&self, _: &mut Input, setup: &Setup) -> Result<Arc<dyn Job>> {
        job::build(Flags::parse(self)?, setup)
    }

    fn reads_any_bytes(&self) -> bool {
        true
    }

    /// A command keeps the tasks that it would get on a cluster, and naming a combiner is what
    /// turns it on.
    fn defaults(&self) -> Defaults {
        let flags = flags_of(self);
        Defaults {
            reducers: Some(flags.reducers.unwrap_or(1)),
            fixes_mappers: flags.reducers == Some(0) || flags.text("mapreduce.job.maps").is_some(),
            uses_combiner: flags.combiner.is_some(),
            ..Defaults::default()
        }
    }

    /// As in Hadoop's local mode, a file is one split up to the block size, unless the command
    /// asks for more maps.
    fn split_size(&self, input: &Input) -> Result<SplitSize> {
        let flags = Flags::parse(self)?;
        let maps = flags.number("mapreduce.job.maps")?.unwrap_or(1).max(1);
        let least = flags.number("mapreduce.input.fileinputformat.split.minsize")?.unwrap_or(1);
        let block = flags.number("fs.local.block.size")?.unwrap_or(BLOCK_BYTES);
        Ok(SplitSize::Bytes((input.bytes() / maps).min(block).max(least)))
    }

    fn ignored_option(&self, read: &ReadOptions) -> Option<String> {
        let notice = "a Streaming program fails as a whole, so --skip-bad does nothing";
        read.skip_bad.then(|| notice.into())
    }

    fn command_problems(&self) -> Option<Vec<String>> {
        let flags = flags_of(self);
        let refusals = flags.refusal().into_iter().chain(flags.only_for_madoop());
        Some(refusals.chain(flags.misspellings()).collect())
    }

    fn lists_its_files(&self) -> bool {
        true
    }

    fn advice(&self) -> Advice {
        let flags = flags_of(self);
        Advice {
            on_reducers: advice_on_reducers(&flags),
            on_key_order: flags.missing_comparator().map(|missing| missing + "."),
            ..Advice::default()
        }
    }

    fn code_to_confirm(&self) -> Option<Script> {
        let lines: String = self.chunks(2).map(|flag| flag.join(" ") + "\n").collect();
        Some(Script::new("Streaming commands", lines))
    }

    fn find_local_files(&self, search: &mut FileSearch) {
        files::find(&flags_of(self), search);
    }

    fn using_saved_copies(&self, copies: &[LocalFile]) -> Option<JobSpec> {
        Some(JobSpec::Streaming(files::using_saved_copies(self, copies)))
    }
}

/// The usual mistake is to group by part of a key, and partition by all of it.
fn advice_on_reducers(flags: &Flags) -> Option<String> {
    if let Some(missing) = flags.missing_partitioner() {
        return Some(format!(
            "{missing}, and lines that the reducer treats as one group go to different reducers."
        ));
    }
    let key_fields = flags.number("stream.num.map.output.key.fields").ok().flatten()?;
    if key_fields <= 1 || flags.by_key_fields {
        return None;
    }
    Some(format!(
        "The key has {key_fields} fields and there is no -partitioner, so all of them are hashed. \
         If the reducer groups by the first, add \
         -partitioner org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner and \
         -D mapreduce.partition.keypartitioner.options=-k1,1."
    ))
}

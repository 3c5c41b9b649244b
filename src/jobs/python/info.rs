//! From the functions that a Python file defines to what the engine needs to know about it.

use anyhow::{Result, bail};

use super::reply::Description;
use crate::engine::{
    Capabilities, Combiner, Fault, Function, Hooks, JobInfo, KeyKind, Language, PartitionStrategy,
    ReduceUnit, Source, SourceFile,
};
use crate::jobs::{PartitionerName, Script};
use crate::text::quoted;

const OPENINGS: [(Function, &str); 8] = [
    (Function::MapSetup, "def mapper_init("),
    (Function::Map, "def mapper("),
    (Function::MapCleanup, "def mapper_final("),
    (Function::Combine, "def combiner("),
    (Function::Partition, "def partitioner("),
    (Function::ReduceSetup, "def reducer_init("),
    (Function::Reduce, "def reducer("),
    (Function::ReduceCleanup, "def reducer_final("),
];

pub fn of(script: &Script, defined: &Description) -> Result<JobInfo> {
    if !defined.has("mapper") {
        bail!(Fault::new(format!(
            "{} has no mapper. Start with: def mapper(offset, line):",
            script.name
        )));
    }
    let map_only = !defined.has("reducer");
    if map_only {
        refuse_misnamed_reducer(script)?;
    }
    let hook = |name| defined.has(name).then_some(name);
    let hooks = Hooks {
        map_setup: hook("mapper_init"),
        map_cleanup: hook("mapper_final"),
        reduce_setup: hook("reducer_init"),
        reduce_cleanup: hook("reducer_final"),
    };
    let file = SourceFile { name: script.name.clone(), text: script.code.clone() };
    Ok(JobInfo {
        name: script.name.clone(),
        keys: KeyKind::Any,
        partitioner: partitioner(script, defined)?,
        combiner: (defined.has("combiner") && !map_only).then_some(Combiner::Sorted),
        map_only,
        has_grouping_comparator: defined.has("group"),
        capabilities: Capabilities {
            reduce: ReduceUnit::Partition,
            hooks,
            ..Capabilities::default()
        },
        source: Some(Source::indented(file, Language::Python, &OPENINGS)),
        ..JobInfo::default()
    })
}

/// A job without a reducer is map-only, so a misnamed one would quietly give raw pairs.
fn refuse_misnamed_reducer(script: &Script) -> Result<()> {
    const LIKE_A_REDUCER: [&str; 4] =
        ["def reduce(", "def reducer(", "def reducer_init(", "def reducer_final("];
    for (number, line) in (1..).zip(script.code.lines()) {
        let start = line.trim_start().to_lowercase();
        if LIKE_A_REDUCER.iter().any(|opening| start.starts_with(opening)) {
            bail!(Fault::new(format!(
                "{}:{number}: {} would never run. It needs a line at the left margin: \
                 def reducer(key, values):",
                script.name,
                quoted(line)
            )));
        }
    }
    Ok(())
}

fn partitioner(script: &Script, defined: &Description) -> Result<PartitionStrategy> {
    if defined.partitioner.is_empty() {
        let has_own = defined.has("partitioner");
        return Ok(if has_own { PartitionStrategy::Own } else { PartitionStrategy::Hash });
    }
    match PartitionerName::parse(&defined.partitioner) {
        Some(name) => Ok(name.strategy()),
        None => bail!(
            "{}: partitioner must be a function, or \"hash\", \"range\", \"sample\" or \"best\"",
            script.name
        ),
    }
}

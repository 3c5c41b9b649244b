//! What the runner says about a submitted job, and what that means for the engine.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::wire::Fields;
use crate::engine::{
    Capabilities, Combiner, Function, HadoopApi, Hooks, JobInfo, KeyKind, PartitionStrategy,
    ReduceUnit,
};
use crate::jobs::java::{Method, Program};

pub struct Description {
    /// 0 for a map-only job.
    pub reducers: usize,
    pub api: HadoopApi,
    pub keys: Keys,
    pub has_combiner: bool,
    pub methods: Vec<Method>,
    /// Sentences about methods that override nothing.
    pub mistakes: Vec<String>,
    pub sources: Vec<InputSource>,
}

pub struct Keys {
    pub order: KeyOrder,
    pub class: String,
    pub has_grouping_comparator: bool,
    /// The class of the job's partitioner, unless that is HashPartitioner.
    pub partitioner: Option<String>,
    pub lacks_hash_code: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum KeyOrder {
    Text,
    WholeNumbers,
    /// Only the job's comparator knows the order.
    Ranked,
}

/// A file of lines, or one split of any other input.
pub struct InputSource {
    pub name: String,
    /// Where the file really is, if it is lines.
    pub lines: Option<PathBuf>,
}

fn unless_empty(text: String) -> Option<String> {
    if text.is_empty() { None } else { Some(text) }
}

impl Description {
    pub fn read(fields: &mut Fields) -> Result<Self> {
        Ok(Self {
            reducers: fields.number()?,
            api: if fields.flag()? { HadoopApi::New } else { HadoopApi::Old },
            keys: Keys {
                order: match fields.number()? {
                    0 => KeyOrder::Text,
                    1 | 2 => KeyOrder::WholeNumbers,
                    _ => KeyOrder::Ranked,
                },
                class: fields.text()?,
                has_grouping_comparator: fields.flag()?,
                partitioner: unless_empty(fields.text()?),
                lacks_hash_code: fields.flag()?,
            },
            has_combiner: fields.flag()?,
            methods: fields.list(read_method)?,
            mistakes: fields.list(Fields::text)?,
            sources: fields.list(|fields| {
                let name = fields.text()?;
                Ok(InputSource { name, lines: unless_empty(fields.text()?).map(PathBuf::from) })
            })?,
        })
    }

    pub fn info(&self, program: &Program, keys: KeyKind) -> JobInfo {
        let map_only = self.reducers == 0;
        let is_ranked = self.keys.order == KeyOrder::Ranked;
        let hook = |function| {
            let method = self.methods.iter().find(|method| method.function == function)?;
            ["setup", "configure", "cleanup", "close"].into_iter().find(|name| *name == method.name)
        };
        let hooks = Hooks {
            map_setup: hook(Function::MapSetup),
            map_cleanup: hook(Function::MapCleanup),
            reduce_setup: hook(Function::ReduceSetup),
            reduce_cleanup: hook(Function::ReduceCleanup),
        };
        let is_placed_by_job = !map_only && (is_ranked || self.keys.partitioner.is_some());
        JobInfo {
            name: program.name.clone(),
            keys,
            ranks_keys: is_ranked,
            partitioner: if is_placed_by_job {
                PartitionStrategy::Own
            } else {
                PartitionStrategy::Hash
            },
            combiner: self.has_combiner.then_some(Combiner::Sorted),
            map_only,
            has_grouping_comparator: self.keys.has_grouping_comparator && !map_only,
            capabilities: Capabilities {
                reduce: ReduceUnit::Partition,
                hooks,
                api: self.api,
                ..Capabilities::default()
            },
            notices: self.mistakes.clone(),
            advice_on_reducers: self.advice_on_hash_code(),
            source: program.source(&self.methods),
            ..JobInfo::default()
        }
    }

    fn advice_on_hash_code(&self) -> Option<String> {
        let is_scattered = self.keys.lacks_hash_code && self.keys.partitioner.is_none();
        is_scattered.then(|| {
            format!(
                "{} has no hashCode, so equal keys go to different reducers. Give it one that \
                 uses the fields that compareTo uses.",
                self.keys.class
            )
        })
    }
}

fn read_method(fields: &mut Fields) -> Result<Method> {
    let function = match fields.number()? as u8 {
        b's' => Function::MapSetup,
        b'm' => Function::Map,
        b'e' => Function::MapCleanup,
        b'c' => Function::Combine,
        b'p' => Function::Partition,
        b'S' => Function::ReduceSetup,
        b'r' => Function::Reduce,
        b'E' => Function::ReduceCleanup,
        other => bail!("the JVM named an unknown function {other}"),
    };
    Ok(Method { function, class: fields.text()?, name: fields.text()? })
}

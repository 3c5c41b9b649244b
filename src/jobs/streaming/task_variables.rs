//! The environment variables through which Hadoop tells a task about its job.

use std::collections::BTreeMap;

use super::Flags;
use super::properties::RENAMED;
use crate::engine::{MapTask, Task};

impl Flags {
    /// Every job property is a variable, under its current name and its old one. A combiner runs
    /// within a map task.
    pub fn task_variables(
        &self,
        task: &Task,
        is_map: bool,
        reducers: usize,
        map: Option<&MapTask>,
    ) -> BTreeMap<String, String> {
        let job = format!("local{}_0001", std::process::id());
        let id = format!("{job}_{}_{:06}", if is_map { 'm' } else { 'r' }, task.number);
        let mut properties: BTreeMap<&str, String> =
            self.properties.iter().map(|(name, value)| (name.as_str(), value.clone())).collect();
        properties.extend([
            ("mapreduce.task.partition", task.number.to_string()),
            ("mapreduce.task.ismap", is_map.to_string()),
            ("mapreduce.job.id", format!("job_{job}")),
            ("mapreduce.task.id", format!("task_{id}")),
            ("mapreduce.task.attempt.id", format!("attempt_{id}_{}", task.settings.attempt)),
            ("mapreduce.job.maps", task.mappers.to_string()),
            ("mapreduce.job.reduces", reducers.to_string()),
        ]);
        if let Some(MapTask { file, split, .. }) = map {
            let path = std::path::absolute(file.path.clone().unwrap_or(file.name.clone().into()))
                .unwrap_or_default();
            properties.extend([
                ("mapreduce.map.input.file", format!("file:{}", path.display())),
                ("mapreduce.map.input.start", split.bytes.start.to_string()),
                ("mapreduce.map.input.length", split.bytes.len().to_string()),
            ]);
        }
        let old =
            RENAMED.iter().filter_map(|(old, current)| Some((*old, properties.get(current)?)));
        let all = properties.iter().map(|(name, value)| (*name, value)).chain(old);
        let variable_name = |name: &str| name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        all.map(|(name, value)| (variable_name(name), value.clone())).collect()
    }
}

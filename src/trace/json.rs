//! A step as JSON, for scripts.

use std::ops::Range;

use serde_json::{Value, json};

use super::{Step, StepKind, Trace};
use crate::engine::{Group, Pair};
use crate::text::lossy;

/// Lists stop here; the count beside each is always whole.
const MOST: usize = 1000;

impl Trace {
    pub fn step_json(&self, position: usize) -> Value {
        let step = self.steps.get(position);
        let mut json =
            json!({ "step": position + 1, "phase": step.kind.phase(), "kind": step.kind });
        json["data"] = self.step_data(step);
        json["sentence"] = self.sentence(position).into();
        if let Some(prints) = self.prints(step) {
            json["prints"] = prints.into();
        }
        if let files @ [_, ..] = self.task_files(step) {
            json["files"] = files
                .iter()
                .map(|file| json!({ "name": file.name.to_string_lossy(), "bytes": file.bytes }))
                .collect();
        }
        if let Some(fault) = self.fault_at(position) {
            json["error"] = fault.to_string().into();
        }
        json
    }

    /// A key's whole text, where the screen would show only its start.
    pub fn key_text(&self, key: &[u8]) -> String {
        match self.info().keys.decode(key) {
            crate::engine::Key::Text(text) => lossy(&text),
            other => other.to_string(),
        }
    }

    fn step_data(&self, step @ Step { kind, task, index }: Step) -> Value {
        let mut data = match kind {
            StepKind::Start => {
                let files = self
                    .run
                    .input
                    .files
                    .iter()
                    .map(|file| json!({ "name": file.name, "bytes": file.text.len(), "read_as": file.how_read() }));
                json!({ "files": files.take(MOST).collect::<Value>() })
            }
            StepKind::Split => {
                let bytes = &self.run.splits[task].bytes;
                let records = self.run.mappers[task].records.len();
                json!({ "mapper": task, "file": self.file(task).name, "start": bytes.start, "end": bytes.end, "records": records })
            }
            StepKind::Record => {
                let record = self.input_record(task, index);
                let pairs = self.pairs_of_record(task, index);
                json!({
                    "mapper": task, "file": self.file(task).name, "line": self.line(task, index), "record": lossy(record.text),
                    "pair_count": pairs.len(), "pairs": self.pairs_json(task, pairs),
                })
            }
            StepKind::MapEnd | StepKind::MapTask => {
                let pairs = self.pairs_of_record(task, self.item(step));
                json!({ "mapper": task, "pair_count": pairs.len(), "pairs": self.pairs_json(task, pairs) })
            }
            StepKind::CombineTask => {
                json!({ "mapper": task, "pairs_in": self.run.mappers[task].emitted.len(), "pairs_out": self.run.mappers[task].sent().len() })
            }
            StepKind::Combine | StepKind::Partition => json!({ "mapper": task }),
            StepKind::Shuffle | StepKind::Reduce | StepKind::ReduceEnd => {
                json!({ "reducer": task })
            }
            StepKind::ReduceTask => {
                let groups = self.run.reducers[task].groups.all(&self.run.sent);
                json!({ "reducer": task, "keys": groups.take(MOST).map(|group| self.key_text(group.key())).collect::<Value>() })
            }
            StepKind::Part => {
                json!({ "part": self.info().part_name(task), "header": self.header(task).map(lossy) })
            }
            StepKind::Counters => {
                json!({ "counters": self.run.counters.named().into_iter().map(|(name, count)| (name, json!(count))).collect::<Value>() })
            }
        };
        if let Some(group) = self.group(step) {
            self.add_group(&mut data, step, &group);
        }
        let rows = match kind {
            StepKind::Reduce | StepKind::ReduceEnd => {
                self.run.reducers[task].rows_of(self.item(step))
            }
            StepKind::ReduceTask | StepKind::Part => 0..self.rows(task),
            _ => return data,
        };
        data["row_count"] = (rows.end - rows.start).into();
        data["rows"] = rows.take(MOST).map(|row| lossy(&self.run.row(task, row).0)).collect();
        data
    }

    fn pairs_json(&self, mapper: usize, pairs: Range<usize>) -> Value {
        let json = |pair: Pair| {
            Value::from_iter([
                ("key", self.key_text(pair.key)),
                ("value", self.show_value(pair.value)),
            ])
        };
        pairs.take(MOST).map(|n| json(self.pair(mapper, n))).collect()
    }

    fn add_group(&self, data: &mut Value, step: Step, group: &Group) {
        let values = |group: &Group| {
            group.pairs().take(MOST).map(|pair| self.show_value(pair.value)).collect::<Value>()
        };
        data["key"] = self.key_text(group.key()).into();
        data["value_count"] = group.len().into();
        data["values"] = values(group);
        match step.kind {
            StepKind::Combine => {
                data["result"] = self
                    .sent(step.task)
                    .find(group.key())
                    .map(|found| values(&self.sent(step.task).get(found)))
                    .into()
            }
            StepKind::Shuffle => {
                data["mappers"] =
                    self.shares(step.task, group).into_iter().map(|(mapper, _)| mapper).collect()
            }
            StepKind::Partition => {
                let reducer = self.run.reducer_of(group.ids[0]);
                data["reducer"] = reducer.into();
                data["arithmetic"] = self.arithmetic(group.key(), reducer).into();
            }
            _ => {}
        }
    }
}

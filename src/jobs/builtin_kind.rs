//! A built-in as a kind of job. Every answer comes from its definition.

use std::sync::Arc;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::builtin::{self, BUILTINS, Definition};
use super::{ColumnRole, Columns, JobKind, JobSpec, Script, Setup};
use crate::engine::Job;
use crate::input::Input;

/// It may come from a saved file, and so may name no built-in.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct BuiltinName(String);

impl BuiltinName {
    fn definition(&self) -> Option<&'static Definition> {
        builtin::find(&self.0)
    }
}

impl JobKind for BuiltinName {
    fn name(&self) -> &str {
        &self.0
    }

    fn build(&self, input: &mut Input, setup: &Setup) -> Result<Arc<dyn Job>> {
        let definition =
            self.definition().with_context(|| format!("there is no built-in job {}", self.0))?;
        (definition.build)(input, setup.columns, setup.read)
    }

    fn input_names(&self) -> &'static [&'static str] {
        self.definition().map_or(&[], |definition| definition.inputs)
    }

    fn column_roles(&self) -> &'static [ColumnRole] {
        self.definition().map_or(&[], |definition| definition.column_roles)
    }

    fn takes(&self, option: &str) -> bool {
        self.definition().is_some_and(|definition| definition.options.contains(&option))
    }

    fn editable_scripts(&self) -> Vec<Script> {
        let name = format!("{}.py", self.0.replace('-', "_"));
        let Some(definition) = self.definition() else { return Vec::new() };
        vec![Script::new(name, definition.python)]
    }

    fn is_saved_by_name(&self) -> bool {
        true
    }

    fn code_to_confirm(&self) -> Option<Script> {
        None
    }
}

impl JobSpec {
    pub fn builtin(name: &str) -> Option<Self> {
        let definition = builtin::find(name)?;
        Some(Self::Builtin(BuiltinName(definition.name.into())))
    }

    /// Whether `option` is about tables, so that only some jobs take it.
    pub fn is_table_option(option: &str) -> bool {
        BUILTINS.iter().any(|definition| definition.options.contains(&option))
    }
}

impl Columns {
    /// An option that changes what a built-in computes, and that its Python version cannot follow.
    pub fn beyond_python_version(&self, job: &JobSpec) -> Option<&'static str> {
        let is_join = job.takes("--join");
        if self.text && job.takes("--text") {
            Some("--text")
        } else if self.keep_rows && job.takes("--keep-rows") {
            Some("--keep-rows")
        } else if is_join && self.on.as_ref().is_some_and(|on| on.contains(',')) {
            Some("--on a,b")
        } else {
            None
        }
    }

    /// Sets the option that names these columns, one for each of the job's `column_roles`.
    pub fn choose(&mut self, names: &[String]) {
        match names {
            [only] => self.column = Some(only.clone()),
            several => self.on = Some(several.join("=")),
        }
    }
}

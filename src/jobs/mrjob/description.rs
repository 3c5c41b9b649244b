//! What `assets/mrjob_class.py` says about one step.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::engine::{Function, FunctionLines, Hooks, Language, Source, SourceFile};
use crate::jobs::streaming::Flags;
use crate::jobs::{Script, Setup, SideFile};

#[derive(Deserialize)]
pub struct Description {
    /// How many the whole job has.
    pub steps: usize,
    /// Without one, the step's lines go to its reducers as they are.
    pub has_mapper: bool,
    pub has_combiner: bool,
    pub has_reducer: bool,
    /// False for a protocol of values alone, to which all of a reducer's lines have the key `None`.
    pub reads_keys: bool,
    functions: Vec<Method>,
    /// What mrjob would pass to Hadoop Streaming.
    flags: Vec<String>,
    /// What mrjob would upload, as `PATH` or `PATH#NAME`.
    files: Vec<String>,
    /// The arguments that reach a task.
    pub arguments: Vec<String>,
    pub environment: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct Method {
    /// Its part in the step, such as `mapper_init`.
    name: String,
    file: String,
    first: u32,
    last: u32,
}

/// The job's file, and the other files that hold methods of the step.
pub struct Code {
    pub source: Source,
    /// For each file as Python names it, the lines that come before it in `source`.
    pub lines_before: BTreeMap<String, u32>,
}

impl Description {
    pub fn flags(&self) -> Result<Flags> {
        // Streaming's flags are not complete without a mapper.
        Flags::parse(&[&self.flags[..], &["-mapper".into(), "cat".into()]].concat())
    }

    pub fn hooks(&self) -> Hooks {
        let hook = |name| self.functions.iter().any(|method| method.name == name).then_some(name);
        Hooks {
            map_setup: hook("mapper_init"),
            map_cleanup: hook("mapper_final"),
            reduce_setup: hook("reducer_init"),
            reduce_cleanup: hook("reducer_final"),
        }
    }

    /// The user's side files, and the job's own. A side file of the same name is its saved copy.
    pub fn side_files(&self, setup: &Setup) -> Result<Vec<SideFile>> {
        let mut all = setup.side_files.to_vec();
        for given in &self.files {
            let (_, name) = SideFile::path_and_name(given);
            let is_given = |file: &SideFile| Path::new(file.name()).starts_with(&name);
            if !all.iter().any(is_given) {
                all.push(SideFile::parse(given)?);
            }
        }
        Ok(all)
    }

    pub fn code(&self, script: &Script, setup: &Setup) -> Code {
        let main = SourceFile { name: script.name.clone(), text: script.code.clone() };
        let mut source =
            Source { files: vec![main], language: Language::Python, functions: Vec::new() };
        let mut lines_before = BTreeMap::from([(script.name.clone(), 0)]);
        for method in &self.functions {
            if !lines_before.contains_key(&method.file)
                && let Ok(file) = read_module(Path::new(&method.file), script, setup)
            {
                lines_before.insert(method.file.clone(), source.lines().count() as u32);
                source.files.push(file);
            }
            if let Some(before) = lines_before.get(&method.file) {
                let lines = before + method.first..before + method.last + 1;
                source.functions.push(FunctionLines { function: method.function(), lines });
            }
        }
        Code { source, lines_before }
    }
}

fn read_module(path: &Path, script: &Script, setup: &Setup) -> Result<SourceFile> {
    let name = path.file_name().context("no file")?.to_string_lossy().into_owned();
    let saved = setup.all_side_files.iter().find(|file| file.name() == name);
    let text = match saved {
        Some(SideFile::Text { text, .. }) if script.path.is_none() => text.clone(),
        _ => fs::read_to_string(path)?,
    };
    Ok(SourceFile { name, text })
}

impl Method {
    fn function(&self) -> Function {
        match self.name.as_str() {
            "mapper_init" => Function::MapSetup,
            "mapper_final" => Function::MapCleanup,
            "combiner" => Function::Combine,
            "reducer_init" => Function::ReduceSetup,
            "reducer" => Function::Reduce,
            "reducer_final" => Function::ReduceCleanup,
            _ => Function::Map,
        }
    }
}

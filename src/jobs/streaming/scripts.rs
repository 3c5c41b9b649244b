//! The Python scripts that a job's commands name, as the code pane shows them.

use std::fs;
use std::path::Path;

use super::files::SHELL_PUNCTUATION;
use super::program::Program;
use crate::engine::{Function, FunctionLines, Language, Source, SourceFile};
use crate::text::lossy;

/// A larger file is data, or a compiled program.
const MOST_BYTES: u64 = 1 << 20;

/// Where a program's script is in the job's [`Source`].
pub struct ScriptPlace {
    /// Without its folder.
    pub file_name: String,
    /// The lines of the files before it.
    pub lines_before: u32,
}

pub const MAP: [Function; 3] = [Function::Map, Function::MapSetup, Function::MapCleanup];
pub const REDUCE: [Function; 3] =
    [Function::Reduce, Function::ReduceSetup, Function::ReduceCleanup];

pub fn empty_source() -> Source {
    Source { files: Vec::new(), language: Language::Python, functions: Vec::new() }
}

/// Adds a program's script to `source`, as the code of `functions`. `folder` is a task's.
pub fn add(source: &mut Source, program: &mut Program, functions: &[Function], folder: &Path) {
    let mut words = program.command.split(SHELL_PUNCTUATION);
    let Some(file) = words.find_map(|word| read_script(word, folder)) else { return };
    let line_count = |file: &SourceFile| file.text.lines().count() as u32;
    let earlier = source.files.iter().take_while(|other| other.name != file.name);
    let lines_before: u32 = earlier.map(line_count).sum();
    let preamble = file.text.lines().take_while(|line| is_preamble(line)).count() as u32;
    let lines = lines_before + preamble + 1..lines_before + line_count(&file) + 1;
    for &function in functions {
        source.functions.push(FunctionLines { function, lines: lines.clone() });
    }
    let file_name = file.name.rsplit('/').next().unwrap_or_default().into();
    program.script = Some(ScriptPlace { file_name, lines_before });
    if source.files.iter().all(|other| other.name != file.name) {
        source.files.push(file);
    }
}

fn read_script(word: &str, folder: &Path) -> Option<SourceFile> {
    let path = if word.starts_with("..") { word.into() } else { folder.join(word) };
    let metadata = fs::metadata(&path).ok()?;
    if !metadata.is_file() || metadata.len() > MOST_BYTES {
        return None;
    }
    let text = lossy(&fs::read(path).ok()?);
    let first_line = text.lines().next()?;
    let is_python = match first_line.strip_prefix("#!") {
        Some(interpreter) => interpreter.contains("python") || word.ends_with(".py"),
        None => word.ends_with(".py"),
    };
    if !is_python {
        return None;
    }
    Some(SourceFile { name: word.trim_start_matches("./").into(), text })
}

/// Such lines say little, and the code pane is short.
fn is_preamble(line: &str) -> bool {
    let is_docstring = line.starts_with("\"\"\"") && line[3..].ends_with("\"\"\"");
    let is_import = line.starts_with("import ") || line.starts_with("from ");
    let is_whole_import = is_import && !line.contains([';', '(']);
    line.trim().is_empty() || line.starts_with('#') || is_docstring || is_whole_import
}

//! Imports run one way, and only `src/jobs/` knows the kinds of job.

use std::path::{Path, PathBuf};

/// A module may use only those on later lines.
const LAYERS: [&[&str]; 12] = [
    &["cli"],
    &["tui"],
    &["lesson", "diagram"],
    &["check"],
    &["scenario"],
    &["explain"],
    &["jobs", "trace"],
    &["engine"],
    &["input"],
    &["cluster"],
    &["run_handle", "files", "limits"],
    &["bytes", "text"],
];

struct SourceFile {
    /// Within `src/`.
    path: PathBuf,
    /// Such as `["jobs", "python"]`.
    module: Vec<String>,
    /// Without its comments.
    code: String,
}

fn source_files() -> Vec<SourceFile> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut files = Vec::new();
    for file in glob::glob(&format!("{}/**/*.rs", root.display())).unwrap().flatten() {
        let path = file.strip_prefix(&root).unwrap().to_path_buf();
        let mut module: Vec<String> =
            path.with_extension("").iter().map(|part| part.to_string_lossy().into()).collect();
        module.retain(|part| part != "mod");
        if module == ["lib"] || module == ["main"] {
            continue;
        }
        let text = std::fs::read_to_string(&file).unwrap();
        let lines: Vec<&str> = text.lines().filter(|line| !line.trim().starts_with("//")).collect();
        files.push(SourceFile { path, module, code: lines.join("\n") });
    }
    assert!(files.iter().any(|file| file.module == ["engine"]));
    files
}

fn layer_of(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&module))
}

/// The first name of each path from the crate's root, in code that is `depth` modules below it.
fn names_at_root(code: &str, depth: usize) -> Vec<&str> {
    let mut names = Vec::new();
    for start in ["crate::".to_string(), "super::".repeat(depth)] {
        for (at, _) in code.match_indices(&start) {
            names.extend(first_names(&code[at + start.len()..]));
        }
    }
    names
}

/// `a` of `a::b`, and `a` and `d` of `{a::{b, c}, d}`.
fn first_names(path: &str) -> Vec<&str> {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    let name_at = |at: usize| path[at..].trim_start().split(|c| !is_in_name(c)).next().unwrap();
    if !path.starts_with('{') {
        return vec![name_at(0)];
    }
    let mut names = Vec::new();
    let mut braces = 0;
    for (at, c) in path.char_indices() {
        match c {
            '{' => braces += 1,
            '}' if braces == 1 => break,
            '}' => braces -= 1,
            _ => {}
        }
        if braces == 1 && (c == '{' || c == ',') {
            names.push(name_at(at + 1));
        }
    }
    names
}

/// Whether a line has a variant of `JobSpec` as a pattern. Making one is allowed.
fn matches_on_a_kind(line: &str) -> bool {
    line.match_indices("JobSpec::").any(|(at, prefix)| {
        let before = &line[..at];
        let after = &line[at + prefix.len()..];
        let is_variant = after.starts_with(|c: char| c.is_uppercase() || c == '*' || c == '{');
        let is_pattern = before.contains("matches!(")
            || before.trim_start().starts_with("use ")
            || after.contains(" =")
            || after.contains(" | ")
            || after.contains(" if ");
        is_variant && is_pattern
    })
}

#[test]
fn no_module_uses_one_above_or_beside_it() {
    let mut faults = Vec::new();
    for file in source_files() {
        let own = &file.module[0];
        let own_layer = layer_of(own).unwrap_or_else(|| panic!("{own} is in no layer"));
        for name in names_at_root(&file.code, file.module.len()) {
            if name != own && layer_of(name).is_some_and(|layer| layer <= own_layer) {
                faults.push(format!("{} uses {name}", file.path.display()));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn only_jobs_asks_which_kind_a_job_is() {
    let mut faults = Vec::new();
    for file in source_files().iter().filter(|file| file.module[0] != "jobs") {
        for line in file.code.lines().filter(|line| matches_on_a_kind(line)) {
            faults.push(format!("{}: {}", file.path.display(), line.trim()));
        }
    }
    assert!(faults.is_empty(), "ask through JobKind instead: {faults:#?}");
}

#[test]
fn every_form_of_import_and_pattern_is_seen() {
    let code = "use crate::{a::{x, y},\n b}; crate::c::f(); use super::super::d; use super::e;";
    assert_eq!(names_at_root(code, 2), ["a", "b", "c", "d"]);
    assert!(matches_on_a_kind("JobSpec::Python(script) => script.name"));
    assert!(matches_on_a_kind("let JobSpec::Python(script) = job else"));
    assert!(matches_on_a_kind("matches!(job, JobSpec::Builtin(_))"));
    assert!(!matches_on_a_kind("Ok(script) => JobSpec::Python(script),"));
}

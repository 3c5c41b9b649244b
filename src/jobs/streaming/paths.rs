//! What `-input` names. Hadoop expands globs itself, so they work inside quotes.

use std::fs;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::input::is_hidden;

/// A flag's path without `file:`. Any other file system is refused.
pub fn local_path<'a>(flag: &str, given: &'a str) -> Result<&'a str> {
    if let Some(path) = given.strip_prefix("file://").or(given.strip_prefix("file:")) {
        return Ok(path);
    }
    let has_scheme = given
        .split_once("://")
        .is_some_and(|(scheme, _)| scheme.chars().all(char::is_alphanumeric));
    if has_scheme || given.starts_with("hdfs:/") {
        bail!(
            "{flag} {given} is on another file system, and mrlens uses only local files. Name a \
             local path"
        );
    }
    Ok(given)
}

pub fn expand(inputs: &[String]) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for pattern in inputs.iter().flat_map(|input| split_at_commas(input)) {
        let pattern = local_path("-input", pattern)?;
        if pattern == "-" {
            paths.push(pattern.into());
            continue;
        }
        let mut matches = Vec::new();
        for choice in spell_out_braces(pattern) {
            matches.extend(
                find(&in_glob_syntax(&choice))
                    .with_context(|| format!("cannot expand -input {pattern}"))?,
            );
        }
        matches.retain(|path| !is_hidden(path));
        matches.sort();
        if matches.is_empty() {
            bail!(
                "-input {pattern} matches no file. Hadoop skips names that start with _ or a dot"
            );
        }
        paths.append(&mut matches);
    }
    Ok(paths)
}

/// The paths that match. `glob::glob` would leave out names that are not UTF-8, without a word.
fn find(pattern: &str) -> Result<Vec<PathBuf>> {
    let mut found = vec![PathBuf::new()];
    for part in Path::new(pattern).components() {
        let text = part.as_os_str().to_string_lossy();
        let is_pattern = matches!(part, Component::Normal(_)) && text.contains(['*', '?', '[']);
        let mut deeper = Vec::new();
        for folder in found {
            if is_pattern {
                deeper.extend(matches_in(&folder, &glob::Pattern::new(&text)?)?);
                continue;
            }
            let path = folder.join(part);
            if unless_absent(path.symlink_metadata(), &path)?.is_some() {
                deeper.push(path);
            }
        }
        found = deeper;
    }
    Ok(found)
}

fn matches_in(folder: &Path, pattern: &glob::Pattern) -> Result<Vec<PathBuf>> {
    let mut matches = Vec::new();
    for entry in
        unless_absent(fs::read_dir(Path::new(".").join(folder)), folder)?.into_iter().flatten()
    {
        let name = entry?.file_name();
        if pattern.matches(&name.to_string_lossy()) {
            matches.push(folder.join(name));
        }
    }
    Ok(matches)
}

/// What is not there does not match. What is there and cannot be read is an error.
fn unless_absent<T>(outcome: std::io::Result<T>, path: &Path) -> Result<Option<T>> {
    match outcome {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        other => other.map(Some).with_context(|| format!("cannot read {}", path.display())),
    }
}

/// Commas inside braces stay.
fn split_at_commas(text: &str) -> Vec<&str> {
    let mut depth = 0;
    let is_cut = |c: char| {
        match c {
            '{' => depth += 1,
            '}' => depth -= 1,
            _ => {}
        }
        c == ',' && depth == 0
    };
    text.split(is_cut).collect()
}

/// `a{b,c}` as `ab` and `ac`.
fn spell_out_braces(pattern: &str) -> Vec<String> {
    let innermost = pattern.find('}').and_then(|close| Some((pattern[..close].rfind('{')?, close)));
    let Some((open, close)) = innermost else { return vec![pattern.into()] };
    let choices = pattern[open + 1..close].split(',');
    let mut all: Vec<_> = choices
        .flat_map(|choice| {
            spell_out_braces(&[&pattern[..open], choice, &pattern[close + 1..]].concat())
        })
        .collect();
    all.sort();
    all.dedup();
    all
}

/// Hadoop also writes `[^a]`, escapes with a backslash, and has no `**`.
fn in_glob_syntax(pattern: &str) -> String {
    let mut translated = String::new();
    let mut chars = pattern.chars();
    while let Some(c) = chars.next() {
        match c {
            '\\' if cfg!(unix) => {
                translated += &glob::Pattern::escape(&chars.next().unwrap_or(c).to_string())
            }
            '^' if translated.ends_with('[') => translated.push('!'),
            '*' if translated.ends_with('*') => {}
            _ => translated.push(c),
        }
    }
    translated
}

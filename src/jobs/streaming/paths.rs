//! What `-input` names. Hadoop expands globs itself, so they work inside quotes.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use crate::input::is_hidden;

pub fn expand(inputs: &[String]) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for pattern in inputs.iter().flat_map(|input| split_at_commas(input)) {
        let pattern = pattern.strip_prefix("file://").or(pattern.strip_prefix("file:")).unwrap_or(pattern);
        if pattern == "-" {
            paths.push(pattern.into());
            continue;
        }
        let mut matches = Vec::new();
        for choice in spell_out_braces(pattern) {
            matches.extend(
                glob::glob(&in_glob_syntax(&choice))
                    .with_context(|| format!("-input {pattern} is no valid pattern"))?
                    .flatten(),
            );
        }
        matches.retain(|path| !is_hidden(path));
        matches.sort();
        if matches.is_empty() {
            bail!("-input {pattern} matches no file. Hadoop skips names that start with _ or a dot");
        }
        paths.append(&mut matches);
    }
    Ok(paths)
}

/// Commas inside braces stay.
fn split_at_commas(text: &str) -> Vec<&str> {
    let mut depth = 0;
    let is_cut = |c: char| {
        depth += i32::from(c == '{') - i32::from(c == '}');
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
        .flat_map(|choice| spell_out_braces(&[&pattern[..open], choice, &pattern[close + 1..]].concat()))
        .collect();
    all.sort();
    all.dedup();
    all
}

/// Hadoop also writes `[^a]`, escapes with a backslash, and has no `**`.
fn in_glob_syntax(pattern: &str) -> String {
    let (mut translated, mut chars) = (String::new(), pattern.chars());
    while let Some(c) = chars.next() {
        match c {
            '\\' if cfg!(unix) => translated += &glob::Pattern::escape(&chars.next().unwrap_or(c).to_string()),
            '^' if translated.ends_with('[') => translated.push('!'),
            '*' if translated.ends_with('*') => {}
            _ => translated.push(c),
        }
    }
    translated
}

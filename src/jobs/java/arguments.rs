//! Telling which of main's arguments are its input.

use std::path::{Path, PathBuf};

/// Hadoop's generic options, each of which takes the next argument as its value.
const OPTIONS_WITH_VALUE: [&str; 8] =
    ["D", "conf", "fs", "jt", "files", "libjars", "archives", "tokenCacheFile"];

/// The files and folders that they name, without the output. By custom that comes last, and it may
/// exist from an earlier run.
pub fn inputs(arguments: &[String]) -> Vec<PathBuf> {
    let mut plain = Vec::new();
    let mut words = arguments.iter();
    while let Some(word) = words.next() {
        if !word.starts_with('-') {
            plain.push(word);
        } else if OPTIONS_WITH_VALUE.contains(&word.trim_start_matches('-')) {
            words.next();
        }
    }
    // The output is a folder, and a program with a single argument has its output in its code.
    if plain.len() > 1 && plain.last().is_some_and(|last| !Path::new(last).is_file()) {
        plain.pop();
    }
    let mut paths = Vec::new();
    for path in plain.into_iter().flat_map(|word| existing_paths(word)) {
        if !paths.contains(&path) {
            paths.push(path);
        }
    }
    paths
}

/// Hadoop also takes several paths with commas between them.
fn existing_paths(word: &str) -> Vec<PathBuf> {
    if Path::new(word).exists() {
        return vec![word.into()];
    }
    word.split(',').map(PathBuf::from).filter(|path| path.exists()).collect()
}

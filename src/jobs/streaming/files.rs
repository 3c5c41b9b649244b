//! The files that a command names: finding them, and naming their copies in a saved file.

use super::program::split_words;
use super::{Command, Flags};
use crate::jobs::local_files::FileSearch;
use crate::jobs::{LocalFile, SideFile};

/// What ends a file's name within a command for `sh -c`.
pub const SHELL_PUNCTUATION: [char; 10] = [' ', '|', ';', '&', '<', '(', ')', '=', '"', '\''];

const PROGRAM_FLAGS: [&str; 4] = ["-mapper", "-combiner", "-partitioner", "-reducer"];

pub fn find(flags: &Flags, search: &mut FileSearch) {
    search.look_in_launch_folder();
    for entry in &flags.files {
        if let Ok(file) = SideFile::parse(entry) {
            search.add_side_file(file);
        }
    }
    let programs = [&flags.mapper, &flags.combiner, &flags.partitioner, &flags.reducer];
    for program in programs.into_iter().flatten() {
        let words = split_words(program);
        if let [python, option, module, ..] = &words[..]
            && python.contains("python")
            && option == "-m"
        {
            search.add_python_code(&format!("import {module}.__main__"));
        }
        for word in words {
            search.add_word(&word);
            for inner_word in word.split(SHELL_PUNCTUATION) {
                search.add_word(inner_word);
            }
        }
    }
}

/// Makes a command use the saved copies, where their names alone would not.
pub fn using_saved_copies(command: &Command, copies: &[LocalFile]) -> Command {
    let mut changed = Vec::new();
    for flag_and_value in command.chunks(2) {
        match flag_and_value {
            [flag, program] if PROGRAM_FLAGS.contains(&flag.as_str()) => {
                changed.extend([flag.clone(), naming_copies(program, copies)]);
            }
            // A folder is saved as the side files within it.
            [flag, entries] if ["-file", "-files"].contains(&flag.as_str()) => {
                let kept: Vec<&str> =
                    entries.split(',').filter(|entry| !is_folder(entry)).collect();
                if !kept.is_empty() {
                    changed.extend([flag.clone(), kept.join(",")]);
                }
            }
            other => changed.extend_from_slice(other),
        }
    }
    changed
}

fn is_folder(entry: &str) -> bool {
    matches!(SideFile::parse(entry), Ok(SideFile::Link { path, .. }) if path.is_dir())
}

/// A program that named a script outside the launch folder names its saved copy instead.
fn naming_copies(program: &str, copies: &[LocalFile]) -> String {
    let mut program = program.to_string();
    for copy in copies {
        if let Some(typed) = &copy.typed_as {
            program = program.replace(typed, &format!("./{}", copy.name));
        }
    }
    program
}

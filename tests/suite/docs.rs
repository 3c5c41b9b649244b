//! The documented keys, commands and examples are true.

use std::fs;
use std::path::Path;

use mrlens::scenario::{Machine, Saved};
use mrlens::tui::Opened;
use mrlens::tui::keys::{self, Context};

use crate::cases::bash;
use crate::driver::Driver;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn page(name: &str) -> String {
    fs::read_to_string(Path::new(ROOT).join(name)).unwrap()
}

/// Writes a page's titled blocks as files, and runs its console blocks, in order. Returns the folder.
fn follow(name: &str) -> tempfile::TempDir {
    let page = page(name);
    let folder = tempfile::tempdir().unwrap();
    for link in ["README.md", "samples"] {
        std::os::unix::fs::symlink(Path::new(ROOT).join(link), folder.path().join(link)).unwrap();
    }
    for (kind, body) in
        page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
    {
        if let Some(path) = kind.split_once("title=").map(|(_, title)| folder.path().join(title)) {
            fs::write(&path, fs::read_to_string(&path).unwrap_or_default() + body).unwrap();
        }
        for (command, expected) in
            body.split("$ ").filter(|_| kind == "console").filter_map(|case| case.split_once('\n'))
        {
            let output = bash(command, folder.path());
            let [stdout, stderr] =
                [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
            // The explorer looks for a terminal only once its arguments are good.
            assert!(
                output.status.success() || stderr.contains("needs a terminal"),
                "{command}: {stderr}"
            );
            assert!(expected.is_empty() || stdout == expected, "{command}: {stdout}");
        }
    }
    folder
}

#[test]
fn the_readmes_commands_work() {
    assert!(follow("README.md").path().join("out/_SUCCESS").exists());
}

#[test]
fn the_tutorial_ends_in_a_working_join() {
    assert!(follow("docs/own-jobs.md").path().join("pets.py").exists());
}

#[test]
fn the_example_lesson_plays() {
    let saved = Saved::read(&follow("docs/teaching.md").path().join("my-lesson.json")).unwrap();
    let mut driver = Driver::start(Some(Box::new(move |run_handle| {
        Opened::saved(&saved, None, &Machine::default(), run_handle)
    })));
    driver.press("Right*3").shows("3 reducers").shows("they still do");
}

#[test]
fn the_readme_lists_the_keys_of_the_key_table() {
    let cell = |row: &keys::Row| {
        let keys: Vec<String> =
            row.keys().iter().map(|keys| format!("`{}`", keys.replace(' ', "` `"))).collect();
        format!("| {} | {} ", keys.join(", "), row.help)
    };
    let cells: Vec<String> = keys::rows(Context::Steps).map(cell).collect();
    let (left, right) = cells.split_at(cells.len().div_ceil(2));
    let table: String = left
        .iter()
        .enumerate()
        .map(|(n, cell)| format!("{cell}{}|\n", right.get(n).map_or("| | ", String::as_str)))
        .collect();
    assert!(page("README.md").contains(&table), "the README's keys should be:\n{table}");
}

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

/// What following a page has left behind.
struct Followed {
    folder: tempfile::TempDir,
    commands: Vec<Ran>,
}

struct Ran {
    command: String,
    /// Its stdout, then its stderr.
    printed: String,
}

/// Writes a page's titled blocks as files, and runs its console blocks, in order.
fn follow(name: &str) -> Followed {
    let page = page(name);
    let folder = tempfile::tempdir().unwrap();
    for link in ["README.md", "samples"] {
        std::os::unix::fs::symlink(Path::new(ROOT).join(link), folder.path().join(link)).unwrap();
    }
    let mut commands = Vec::new();
    for block in page.split("```").skip(1).step_by(2) {
        let (kind, body) = block.split_once('\n').unwrap();
        if let Some((_, title)) = kind.split_once("title=") {
            let path = folder.path().join(title);
            fs::write(&path, fs::read_to_string(&path).unwrap_or_default() + body).unwrap();
        }
        if kind == "console" {
            for (command, shown) in body.split("$ ").filter_map(|case| case.split_once('\n')) {
                commands.push(run(command, shown, folder.path()));
            }
        }
    }
    Followed { folder, commands }
}

/// The command must succeed, and print what the page shows, if it shows anything.
fn run(command: &str, shown: &str, folder: &Path) -> Ran {
    let output = bash(command, folder);
    let stdout = String::from_utf8_lossy(&output.stdout);
    let stderr = String::from_utf8_lossy(&output.stderr);
    // The explorer looks for a terminal only once its arguments are good.
    assert!(output.status.success() || stderr.contains("needs a terminal"), "{command}: {stderr}");
    assert!(shown.is_empty() || stdout == shown, "{command}: {stdout}");
    Ran { command: command.into(), printed: format!("{stdout}{stderr}") }
}

#[test]
fn the_readmes_commands_do_what_they_say() {
    let Followed { folder, commands } = follow("README.md");
    let file = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(!commands.is_empty());
    for Ran { command, printed } in commands {
        let words: Vec<&str> = command.split_whitespace().skip(1).collect();
        let is_right = match words[..] {
            ["explore" | "lesson", ..] => printed.contains("needs a terminal"),
            ["run", "wordcount", ..] => {
                let count =
                    page("README.md").split_whitespace().filter(|&word| word == "a").count();
                printed.contains(&format!("\na\t{count}\n"))
            }
            ["run", "sort", ..] => {
                file("out/_SUCCESS").is_empty() && file("out/part-r-00004") == "14\t65223\n"
            }
            // A left join keeps every order.
            ["run", "join", ..] => {
                printed.lines().count() == file("samples/data/orders.csv").lines().count()
            }
            ["partitions", ..] => printed.contains("skew") && printed.contains("boundaries"),
            ["timeline", ..] => printed.contains("simulated") && printed.contains("w1 dies"),
            ["trace", ..] => {
                let is_json = |line| serde_json::from_str::<serde_json::Value>(line).is_ok();
                printed.contains("Lucy") && printed.lines().all(is_json)
            }
            ["check", ..] => printed.starts_with("No findings. Passed: "),
            ["diagram", ..] => file("join.svg").contains("<svg"),
            ["list", ..] => printed.contains("wordcount") && printed.contains("bug-mean"),
            ["completions", ..] => printed.contains("complete -F _mrlens"),
            _ => panic!("this test does not know what `{command}` should do"),
        };
        assert!(is_right, "{command}: {printed}");
    }
}

#[test]
fn the_reference_pages_show_real_output() {
    let pages = ["docs/commands.md", "docs/input.md"].map(follow);
    assert!(pages.iter().any(|page| !page.commands.is_empty()));
}

#[test]
fn the_tutorial_ends_in_a_working_join() {
    assert!(follow("docs/own-jobs.md").folder.path().join("pets.py").exists());
}

#[test]
#[ignore = "needs a JDK and Hadoop's jars"]
fn the_java_tutorial_shows_real_output() {
    assert!(!follow("docs/java.md").commands.is_empty());
}

#[test]
fn the_example_lesson_plays() {
    let saved =
        Saved::read(&follow("docs/lessons.md").folder.path().join("my-lesson.json")).unwrap();
    let mut driver = Driver::start(Some(Box::new(move |run_handle| {
        Opened::saved(&saved, None, &Machine::default(), run_handle)
    })));
    driver
        .press("Right*3")
        .shows("With 3 reducers")
        .press("a")
        .shows("Right.")
        .shows("all 3 values");
}

#[test]
fn the_readme_lists_the_keys_of_the_key_table() {
    let cell = |row: &keys::Binding| {
        let keys: Vec<String> =
            row.keys().iter().map(|keys| format!("`{}`", keys.replace(' ', "` `"))).collect();
        format!("| {} | {} ", keys.join(", "), row.help)
    };
    let cells: Vec<String> = keys::bindings(Context::Steps).map(cell).collect();
    let (left, right) = cells.split_at(cells.len().div_ceil(2));
    let table: String = left
        .iter()
        .enumerate()
        .map(|(n, cell)| format!("{cell}{}|\n", right.get(n).map_or("| | ", String::as_str)))
        .collect();
    assert!(page("README.md").contains(&table), "the README's keys should be:\n{table}");
}

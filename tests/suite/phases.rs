//! The golden scripts in `tests/phases`, which print each phase of a tiny job.
//!
//! A script is blocks with blank lines between them. After its `#` comments, a block is one of:
//! `file NAME` with the file's lines indented below it; `run ARGUMENTS`; or the name of a phase,
//! `---`, and what that phase did in the last run. `UPDATE_PHASES=1 cargo test phases` rewrites
//! what follows each `---`.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

#[test]
fn each_script_prints_what_it_says() {
    let scripts = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/phases"));
    let scripts: Vec<_> = scripts.unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!scripts.is_empty());
    for path in scripts {
        let written = fs::read_to_string(&path).unwrap();
        let played = play(&written);
        if std::env::var_os("UPDATE_PHASES").is_some() {
            fs::write(&path, played).unwrap();
        } else {
            assert!(written == played, "{} should be:\n{played}", path.display());
        }
    }
}

/// The script with the real output of each phase.
fn play(script: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let mut steps = Vec::new();
    let mut played = Vec::new();
    for block in script.trim_end().split("\n\n") {
        let commands = block.split("\n---").next().unwrap();
        let mut lines = commands.lines().filter(|line| !line.starts_with('#'));
        let mut block = commands.to_string();
        match lines.next().map(|line| line.split_once(' ').unwrap_or((line, ""))) {
            None => {}
            Some(("file", name)) => {
                let text: String = lines.map(|line| format!("{}\n", &line[4..])).collect();
                fs::write(folder.path().join(name), text).unwrap();
            }
            Some(("run", arguments)) => steps = trace(arguments, folder.path()),
            Some((phase, _)) => {
                let printed: Vec<String> = steps.iter().filter_map(|it| print(phase, it)).collect();
                assert!(!printed.is_empty(), "the run has no phase {phase}");
                block += &format!("\n---\n{}", printed.join("\n"));
            }
        }
        played.push(block);
    }
    played.join("\n\n") + "\n"
}

fn trace(arguments: &str, folder: &Path) -> Vec<Value> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_mrlens"));
    command.arg("trace").args(shlex::split(arguments).unwrap()).current_dir(folder);
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap).collect()
}

/// A step as one line, if it belongs to `phase`.
fn print(phase: &str, step: &Value) -> Option<String> {
    let data = &step["data"];
    let field = |name: &str| text(&data[name]);
    let mapper = format!("mapper {}", data["mapper"]);
    let reducer = format!("reducer {}", data["reducer"]);
    let group = format!("{} {}", field("key"), field("values"));
    Some(match (phase, step["kind"].as_str()?) {
        ("split", "split") => {
            let bytes = format!("{}..{}", data["start"], data["end"]);
            format!("{mapper}: {} bytes {bytes}, records {}", field("file"), data["records"])
        }
        ("map", "record") => format!("{mapper}: {} -> {}", data["record"], field("pairs")),
        ("map", "map-end") => format!("{mapper}: at its end -> {}", field("pairs")),
        ("combine", "fold") => format!("{mapper}: {group} -> {}", field("result")),
        ("partition", "send") => {
            format!("{mapper}: {group} -> {reducer}, as {}", field("arithmetic"))
        }
        ("sort", "sort") => {
            let run =
                |run: &Value| format!("reducer {} gets {}", run["reducer"], text(&run["pairs"]));
            let runs: Vec<String> = data["runs"].as_array()?.iter().map(run).collect();
            format!("{mapper}: {}", runs.join("; "))
        }
        ("shuffle", "gather") => format!("{reducer}: {group} from mappers {}", field("mappers")),
        ("reduce", "reduce") => format!("{reducer}: {group} -> {}", field("rows")),
        ("output", "part") => format!("{}: {}", field("part"), field("rows")),
        ("counters", "counters") => {
            let counters = data["counters"].as_object()?.iter();
            counters.map(|(name, count)| format!("{name}={count}")).collect::<Vec<_>>().join("\n")
        }
        _ => return None,
    })
}

fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.replace('\t', " "),
        Value::Array(items) => {
            format!("[{}]", items.iter().map(text).collect::<Vec<_>>().join(", "))
        }
        Value::Object(pair) => format!("({}, {})", text(&pair["key"]), text(&pair["value"])),
        other => other.to_string(),
    }
}

//! Saved runs and lessons: what they carry, what they ask, and what they may not do.

use std::fs;
use std::path::PathBuf;

use mrlens::jobs::{JobSpec, Script, SideFile};
use mrlens::run_handle::RunHandle;
use mrlens::scenario::{Machine, Scenario};
use mrlens::tui::App;
use serde_json::{Value, json};

use crate::driver::{Driver, key, opener, sample};

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    }

    pub fn write_saved(&self, mut fields: Value) -> PathBuf {
        fields["mrlens"] = json!(2);
        self.write("given.json", fields.to_string())
    }

    pub fn save(&self, driver: &mut Driver) -> PathBuf {
        let path = self.path("saved.json");
        driver.press("s").paste(path.display()).press("Enter").shows("Saved.");
        path
    }
}

#[test]
fn a_sort_of_rows_by_text_is_saved_and_is_not_edited_as_one_of_numbers() {
    let folder = Folder::new();
    let given = folder.write_saved(json!({
        "jobs": [{"builtin": "sort"}],
        "input": [{"name": "in.csv", "text": "name,age\nBo,7\nAda,10\n"}],
        "options": {"column": "name", "text": true, "keep_rows": true},
    }));
    let saved = folder.save(&mut Driver::reopen(&given));
    Driver::reopen(&saved).shows("rows by text").press("e").shows("has no --text");
}

#[test]
fn saving_inside_a_lesson_leaves_the_lesson_as_it_was() {
    let folder = Folder::new();
    let lesson = folder.write_saved(json!({
        "jobs": [{"python": {"name": "job.py", "code": "def mapper(o, line):\n    yield line, 'old'\n"}}],
        "input": [{"name": "in.txt", "text": "first\n"}],
        "stops": [{}, {"edit": [["old", "new"]], "add_lines": ["added"], "set": {"mappers": 2}, "at": {"phase": "output"}}],
    }));
    let before = fs::read(&lesson).unwrap();
    let mut driver = Driver::reopen(&lesson);
    driver.shows("job.py from stop 2").press("y Right s").shows("> job-run.json");
    driver.paste(lesson.display()).press("Enter").shows("is a lesson").press("y");
    assert_eq!(fs::read(&lesson).unwrap(), before);
    Driver::reopen(&folder.save(&mut driver))
        .shows("yield line, 'new'")
        .press("y")
        .shows("2 mappers");
}

#[test]
fn whatever_could_ever_run_is_shown_first() {
    let folder = Folder::new();
    let module = folder.write("heapq.py", "import beside");
    let beside = folder.write("beside.py", "print('hidden')");
    let carried = json!([{"name": "heapq.py", "text": "print('hidden')"}]);
    let input = json!([{"name": "in.txt", "text": "a"}]);
    for fields in [
        json!({"jobs": ["top-n"], "side_files": carried}),
        json!({"jobs": ["wordcount"], "side_files": carried}),
        json!({"jobs": ["top-n"], "side_files": [{"name": "heapq.py", "path": beside}]}),
        json!({"jobs": ["top-n"], "side_files": [{"name": "heapq", "path": folder.write("all/a.py", "print('hidden')").parent()}]}),
        json!({"jobs": ["map-side-join"], "input": input, "side_files": [{"name": "prices.csv", "text": "print('hidden')"}]}),
        json!({"jobs": ["top-n"], "stops": [{}, {"edit": [["import heapq", "print('hidden')"]]}]}),
        json!({"jobs": [{"streaming": ["-mapper", format!("python3 '{}'", module.display())]}], "input": input}),
        json!({"jobs": ["dedup"], "side_files": [{"name": "a.py", "text": "北".repeat(40) + "print('hidden')"}]}),
    ] {
        Driver::reopen(&folder.write_saved(fields)).shows("Run it?").shows("print('hidden')");
    }
}

#[test]
fn a_bundled_job_with_its_bundled_side_file_asks_nothing() {
    let folder = Folder::new();
    Driver::reopen(&folder.save(&mut Driver::sample("map-side-join"))).shows("step 1 of");
}

#[test]
fn a_key_counts_only_once_the_question_has_been_drawn() {
    let saved = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/saved/format-1.json");
    let mut driver = Driver::start(None);
    driver.app = App::new(Machine::default(), Some(opener(saved.as_ref())), (80, 24));
    driver.app.handle(key("y"));
    driver.app.settle();
    driver.press("y").shows("Run it?").press("y").shows("round 2/2");
}

#[test]
fn a_job_reloads_its_modules_and_comes_back_without_them() {
    let folder = Folder::new();
    let job = folder.write(
        "job/job.py",
        "from pkg import a\ndef mapper(o, line):\n    yield a.WORD + open('end').read(), 1\n",
    );
    folder.write("job/pkg/__init__.py", "");
    folder.write("job/pkg/a.py", "from .b import WORD");
    folder.write("job/pkg/b.py", "import last\nWORD = last.WORD");
    folder.write("job/last.py", "WORD = 'one'");
    folder.write("job/unused.py", "private");
    let side_files =
        vec![SideFile::Link { name: "end".into(), path: folder.write("job/end.txt", "!") }];
    let jobs = vec![JobSpec::Python(Script::read(job).unwrap())];
    let mut driver = Driver::open(Scenario { jobs, side_files, ..sample("dedup") });
    driver.press("m 6").shows("one!").shows("3 mappers");
    assert!(!driver.app.tick());
    for (name, text, row) in
        [("job/last.py", "WORD = 'second'", "second!"), ("job/end.txt", "??", "second??")]
    {
        folder.write(name, text);
        assert!(driver.app.tick());
        driver.app.settle();
        driver.shows("Reloaded").shows(row).shows("[6 Output]").shows("3 mappers");
        assert!(!driver.app.tick());
    }
    let saved = folder.save(&mut driver);
    assert!(!fs::read_to_string(&saved).unwrap().contains("private"));
    fs::remove_dir_all(folder.path("job")).unwrap();
    Driver::reopen(&saved).shows("Run it?").press("y").shows("second??");
}

#[test]
fn two_files_of_one_name_are_not_saved_as_one() {
    let folder = Folder::new();
    let job = |home: &str| {
        folder.write(&format!("{home}/util.py"), "");
        let path = folder.write(
            &format!("{home}/job.py"),
            "import util\ndef mapper(o, line):\n    yield line, 1\n",
        );
        JobSpec::Python(Script::read(path).unwrap())
    };
    let mut driver = Driver::open(Scenario { jobs: vec![job("a"), job("b")], ..sample("dedup") });
    driver
        .press("s")
        .paste(folder.path("saved.json").display())
        .press("Enter")
        .shows("both be saved as util.py");
}

#[test]
fn a_file_saved_by_its_path_is_said_to_have_changed() {
    let folder = Folder::new();
    let line = "a".repeat(1 << 20);
    let mut scenario = sample("dedup");
    scenario.set_input(
        scenario
            .load(&[folder.write("big.txt", format!("{line}\n1\n"))], &RunHandle::default())
            .unwrap(),
    );
    scenario
        .side_files
        .push(SideFile::Link { name: "table".into(), path: folder.write("table", b"\xff1") });
    let saved = folder.save(&mut Driver::open(scenario));
    assert!(!Driver::reopen(&saved).shows("Run it?").press("y").shows("step 1 of").has("changed"));
    folder.write("big.txt", format!("{line}\n2\n"));
    folder.write("table", b"\xff2");
    let mut driver = Driver::reopen(&saved);
    driver.shows("Run it?").press("y Right").shows("big.txt and table have changed since");
    assert!(!driver.press("Esc").shows("step 2 of").has("changed"));
}

#[test]
fn a_file_past_the_limits_is_refused_as_it_loads() {
    let folder = Folder::new();
    for (fields, reason) in [
        (
            json!({"jobs": ["dedup"], "stops": [{}, {"set": {"rounds": 10_000_000_000_u64}}]}),
            "stop 2",
        ),
        (json!({"jobs": ["dedup"], "stops": [{"set": {"reducers": 0}}]}), "out of range"),
        (json!({"jobs": ["dedup"], "options": {"mappers": u64::MAX}}), "out of range"),
        (json!({"jobs": vec!["dedup"; 1001]}), "the limit is 1,000"),
        (json!({"jobs": ["dedup"], "input": [{"name": "keys", "path": "-"}]}), "there is no file"),
    ] {
        let error = opener(&folder.write_saved(fields))(&RunHandle::default()).err().unwrap();
        assert!(format!("{error:#}").contains(reason), "{error:#}");
    }
}

#[test]
fn no_number_or_name_in_a_file_crashes_the_explorer() {
    let folder = Folder::new();
    let mut changes = Vec::new();
    for number in [0, u64::MAX] {
        for phase in ["input", "map", "partition", "shuffle", "reduce", "output"] {
            changes
                .push(json!({"at": {"phase": phase, "task": number, "round": number, "key": "1"}}));
            changes
                .push(json!({"at": {"phase": phase, "record": format!("factory.txt:{number}")}}));
        }
        changes.push(json!({"set": {"split_size": number}}));
    }
    for name in ["separator", "encoding", "on", "column"] {
        changes.extend(["", "0", "no such"].map(|value| json!({"set": {name: value}})));
    }
    for stop in changes {
        let mut driver =
            Driver::reopen(&folder.write_saved(json!({"jobs": ["join"], "stops": [stop]})));
        assert!(driver.app.has_quit() || driver.has("stop 1/1"), "{}", driver.screen());
        driver.press("t Right").screen();
    }
}

//! A built-in's pseudocode, held to what the job really emits.

use std::collections::BTreeMap;

use mrlens::engine::{Function, Language};
use mrlens::jobs::JobSpec;
use mrlens::run_handle::RunHandle;
use mrlens::scenario::{Scenario, samples};
use mrlens::trace::{RowRef, Trace};
use serde_json::{Value, json};

/// For each `emit` line, as its function and its text, all that it emitted.
type Emits = BTreeMap<String, Vec<String>>;

fn record(job: &str, files: &[(&str, &str)], options: Value) -> Trace {
    let folder = tempfile::tempdir().unwrap();
    let mut paths = Vec::new();
    for (name, text) in files {
        paths.push(folder.path().join(name));
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let mut scenario = Scenario::new(JobSpec::builtin(job).unwrap(), Default::default());
    scenario.options = serde_json::from_value(options).unwrap();
    scenario.options.reducers = Some(1);
    scenario.options.mappers = Some(files.len());
    scenario.set_input(scenario.load(&paths, &RunHandle::default()).unwrap());
    scenario.run_recorded(&RunHandle::default()).unwrap().remove(0)
}

/// Fails if anything was emitted that has no line in the pseudocode.
fn emits(trace: &Trace) -> Emits {
    let source = trace.info().source.as_ref().unwrap();
    assert_eq!(source.language, Language::Pseudocode);
    let mut emits = Emits::new();
    let mut names = BTreeMap::new();
    for listed in &source.functions {
        for line in source.lines_in(listed.lines.clone()) {
            if line.text.contains("emit") {
                let name = format!("{:?} {}", listed.function, line.text.trim());
                emits.insert(name.clone(), Vec::new());
                names.insert(line.number, name);
            }
        }
    }
    let mut note = |function: Function, code_line: u32, text: String| {
        let number = source.emitting_line(function, code_line);
        let number = number.unwrap_or_else(|| panic!("no line of {function:?} emits {text}"));
        emits.get_mut(&names[&number]).unwrap().push(text);
    };
    for mapper in trace.mappers() {
        for n in 0..trace.emitted(mapper).pair_count() {
            let pair = trace.nth_emitted(mapper, n);
            note(Function::Map, pair.code_line, trace.show_pair(pair));
        }
        if trace.is_combined() {
            for pair in trace.sent(mapper).iter().flat_map(|group| group.pairs()) {
                note(Function::Combine, pair.code_line, trace.show_pair(pair));
            }
        }
    }
    for part in 0..trace.parts() {
        for row in 0..trace.rows(part) {
            let row = trace.row(RowRef { part, row });
            let text = String::from_utf8_lossy(&row.bytes).replace('\t', "|");
            note(Function::Reduce, row.code_line, text);
        }
    }
    emits
}

/// `expected` has every `emit` line, so one that nothing reaches fails too.
fn assert_emits(trace: &Trace, expected: &[(&str, &str)]) {
    let found: BTreeMap<String, String> =
        emits(trace).into_iter().map(|(line, texts)| (line, texts.join(" "))).collect();
    let expected = expected.iter().map(|(line, texts)| (line.to_string(), texts.to_string()));
    assert_eq!(found, expected.collect());
}

#[test]
fn every_built_in_reaches_an_emit_in_each_function() {
    for job in samples::catalog().iter().filter(|job| JobSpec::builtin(&job.name).is_some()) {
        let mut scenario = job.scenario(&job.datasets[0]);
        let run = |scenario: &Scenario| scenario.run_recorded(&RunHandle::default()).unwrap();
        scenario.options.combiner = run(&scenario)[0].info().combiner.is_some();
        let emits = emits(&run(&scenario)[0]);
        for line in emits.keys() {
            let function = line.split(' ').next().unwrap();
            let mut of_function = emits.iter().filter(|(other, _)| other.starts_with(function));
            assert!(of_function.any(|(_, texts)| !texts.is_empty()), "{}: {line}", job.name);
        }
    }
}

#[test]
fn wordcount_and_dedup() {
    for passes in [1, 2] {
        let options = json!({ "combiner_passes": passes });
        assert_emits(
            &record("wordcount", &[("a.txt", "b a b\n")], options.clone()),
            &[
                ("Map emit(word, 1)", "(b, 1) (a, 1) (b, 1)"),
                ("Combine emit(word, sum of counts)", "(a, 1) (b, 2)"),
                ("Reduce emit(word, sum of counts)", "a|1 b|2"),
            ],
        );
        assert_emits(
            &record("dedup", &[("a.txt", "b\nb\n")], options),
            &[
                ("Map emit(line, ∅)", "(b, ∅) (b, ∅)"),
                ("Combine emit(line, ∅)", "(b, ∅)"),
                ("Reduce emit(line)", "b"),
            ],
        );
    }
}

#[test]
fn sort() {
    assert_emits(
        &record("sort", &[("a.txt", "7\n1.50\n")], json!({})),
        &[
            ("Map emit(number, ∅)", "(7, ∅)"),
            ("Map emit(number, how it was typed)", "(1.5, 1.50)"),
            ("Reduce emit(rank, number)", "1|1.50 2|7"),
        ],
    );
}

#[test]
fn sort_as_text_and_with_rows() {
    let files = [("a.csv", "name,age\nBo,7\nAda,10\n")];
    assert_emits(
        &record("sort", &files, json!({ "column": "name", "text": true })),
        &[("Map emit(key, ∅)", "(Bo, ∅) (Ada, ∅)"), ("Reduce emit(rank, key)", "1|Ada 2|Bo")],
    );
    assert_emits(
        &record("sort", &files, json!({ "column": "age", "keep_rows": true })),
        &[
            ("Map emit(key, row)", "(7, Bo · 7) (10, Ada · 10)"),
            ("Reduce emit(rank, row)", "1|Bo|7 2|Ada|10"),
        ],
    );
}

#[test]
fn join_on_several_columns() {
    let files = [("l.csv", "a,b,x\nFR,pen,1\n"), ("r.csv", "b,a,y\npen,FR,2\n")];
    assert_emits(
        &record("join", &files, json!({ "on": "a,b" })),
        &[
            ("Map emit(key, rest tagged l)", "((FR, pen), l:1)"),
            ("Map emit(key, rest tagged r)", "((FR, pen), r:2)"),
            ("Reduce emit(left, right)", "1|2"),
        ],
    );
}

#[test]
fn self_join() {
    assert_emits(
        &record("self-join", &[("a.csv", "child,parent\nTom,Lucy\nLucy,Mary\n")], json!({})),
        &[
            ("Map emit(parent, child tagged \"child\")", "(Lucy, child:Tom) (Mary, child:Lucy)"),
            ("Map emit(child, parent tagged \"parent\")", "(Tom, parent:Lucy) (Lucy, parent:Mary)"),
            ("Reduce emit(grandchild, grandparent)", "Tom|Mary"),
        ],
    );
}

#[test]
fn each_kind_of_join() {
    let files = [("pets.csv", "pet,id\nRex,1\nTom,2\n"), ("owners.csv", "id,name\n1,Ada\n3,Cy\n")];
    let join = |mut options: Value| {
        options["on"] = "id".into();
        record("join", &files, options)
    };
    let pets = ("Map emit(key, rest tagged pets)", "(1, pets:Rex) (2, pets:Tom)");
    let owners = ("Map emit(key, rest tagged owners)", "(1, owners:Ada) (3, owners:Cy)");
    let both = ("Reduce emit(left, right)", "Rex|Ada");
    let left = ("Reduce emit(left, empty cells)", "Tom|");
    let right = ("Reduce emit(empty cells, right)", "|Cy");
    assert_emits(&join(json!({})), &[pets, owners, both]);
    assert_emits(&join(json!({ "join": "left" })), &[pets, owners, both, left]);
    assert_emits(&join(json!({ "join": "right" })), &[pets, owners, both, right]);
    assert_emits(&join(json!({ "join": "full" })), &[pets, owners, both, left, right]);
    let with_key = ("Reduce emit(key, left, right)", "1|Rex|Ada");
    assert_emits(&join(json!({ "keep_key": true })), &[pets, owners, with_key]);
}

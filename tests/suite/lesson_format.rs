//! What a lecturer can write in a lesson, and the mistakes that keep one from opening.

use mrlens::run_handle::RunHandle;
use serde_json::{Value, json};

use crate::driver::{Driver, opener};
use crate::saved::Folder;

fn word_count(stops: Value) -> Value {
    json!({
        "jobs": ["wordcount"],
        "input": [{"name": "in.txt", "text": "a  b  a\nb a c\n"}],
        "options": {"mappers": 2, "reducers": 2},
        "stops": stops,
    })
}

fn play(lesson: Value) -> Driver {
    Driver::reopen(&Folder::new().write_saved(lesson))
}

fn mistake_in(lesson: Value) -> String {
    let error = opener(&Folder::new().write_saved(lesson))(&RunHandle::default()).err();
    format!("{:#}", error.expect("the lesson opened"))
}

#[test]
fn an_own_question_hides_its_stop_and_then_shows_both_choices() {
    for answer in [json!("{pairs}"), json!("B"), json!(2)] {
        let mut driver = play(word_count(json!([{
            "ask": "How many pairs?",
            "choices": ["{groups}", "{pairs}"],
            "answer": answer,
            "caption": "One for each word.",
        }])));
        assert!(!driver.press("Esc Left").shows("How many pairs?").has("each word"));
        driver.press("a").shows("You chose a) 3").shows("The answer is b) 6").shows("each word");
    }
}

#[test]
fn a_question_shows_the_function_that_it_names_below_its_choices() {
    let stop = json!({"ask": "?", "choices": ["this", "that"], "answer": "a", "code": "map"});
    let screen = play(word_count(json!([stop]))).screen();
    let (_, below) = screen.split_once("b  that").unwrap();
    assert!(below.contains("emit(word, 1)") && !below.contains("reduce("), "{screen}");
}

#[test]
fn figures_come_from_the_stops_run() {
    play(word_count(json!([
        {"caption": "{records} {pairs} {shuffled} {groups} {rows} {replication} {largest_group} {a: 1} {{other}} {{pairs}}"},
        {"set": {"combiner": true}, "at": {"phase": "reduce", "key": "a"},
         "caption": "{shuffled} {values} {load:0} {rows:1} {mappers} {reducers} {rounds} {counter:Combine input records}"},
    ])))
    .shows("2 6 6 3 3 3 3 {a: 1} {other} {pairs}")
    .press("Right")
    .shows("5 2 3 1 2 2 1 6");
    play(json!({"jobs": ["sort"], "input": [{"name": "in", "text": "1\n90\n"}],
        "options": {"reducers": 3}, "stops": [{"caption": "by {width} to {boundary:1}"}]}))
    .shows("by 30 to 60");
}

#[test]
fn a_stop_may_be_text_or_code_and_esc_leaves_it_as_it_is() {
    let mut driver = play(word_count(json!([
        {"view": "text", "caption": "First.\n\nSecond."},
        {"view": "code"},
        {"view": "overview"},
        {"view": "check"},
    ])));
    assert!(!driver.shows("First.").shows("Second.").has("in.txt ─"));
    driver.press("Right").shows("pseudocode").shows("map(").shows("reduce(").press("Left");
    for _ in 0..4 {
        let before = driver.screen();
        assert_eq!(driver.press("Esc*3").screen(), before);
        driver.press("Right");
    }
    driver.press("g").shows("Lessons");
}

#[test]
fn a_stop_switches_job_and_dataset() {
    let mut driver = play(word_count(
        json!([{}, {"job": "dedup"}, {"job": "self-join", "dataset": "small-family", "set": {"reducers": 4}}]),
    ));
    driver.press("Right").shows("dedup · in.txt").shows("2 reducers");
    driver.press("Right").shows("self-join · small-family").shows("4 reducers");
    driver.press("Left Left").shows("wordcount · in.txt");
}

#[test]
fn files_are_found_beside_the_lesson_and_nothing_runs_before_consent() {
    let folder = Folder::new();
    let mark = folder.write("mark", "");
    let job = format!(
        "import words\nopen({mark:?}, 'w').write('ran')\ndef mapper(o, line):\n    yield words.WORD + line, 1\n"
    );
    folder.write("jobs/mine.py", job);
    folder.write("jobs/words.py", "WORD = 'my-'");
    folder.write("beside.txt", "line\n");
    let lesson = |key: &str| {
        folder.write_saved(json!({
            "jobs": ["dedup"],
            "input": [{"name": "beside.txt", "path": "beside.txt"}],
            "stops": [{}, {"job": "jobs/mine.py", "at": {"phase": "map", "key": key}}],
        }))
    };
    let mut driver = Driver::reopen(&lesson("my-line"));
    driver.shows("Run it?").shows("mine.py from stop 2").shows("WORD = 'my-'");
    assert_eq!(std::fs::read_to_string(&mark).unwrap(), "");
    driver.press("y Right").shows("(my-line, 1)");
    assert!(Driver::reopen(&lesson("other")).shows("Run it?").press("y").app.has_quit());

    let first = json!({"jobs": ["jobs/mine.py"], "dataset": "small-family", "stops": [{}]});
    Driver::reopen(&folder.write_saved(first)).shows("Run it?").press("y").shows("stop 1/1");
}

#[test]
fn a_stop_shows_the_finding_that_it_names() {
    let lesson = |finding: &str| {
        json!({"jobs": ["broken-dedup"], "check": {"expect": ["no such row"]},
            "stops": [{"view": "check", "finding": finding}]})
    };
    play(lesson("expect")).shows("› ✗ expect");
    assert!(mistake_in(lesson("combiner")).contains("does not find \"combiner\""));
}

#[test]
fn each_mistake_is_an_error_that_names_its_stop() {
    for (stop, reason) in [
        (json!({"captoin": ""}), "unknown field `captoin`"),
        (json!({"at": {"phase": "map", "row": 1}}), "unknown field `row`"),
        (json!({"at": {"phase": "reduce", "key": "z"}}), "no key \"z\""),
        (json!({"at": {"phase": "map", "record": "in.txt:9"}}), "no record \"in.txt:9\""),
        (json!({"at": {"phase": "map", "round": 2}}), "no round 2"),
        (json!({"caption": "word ".repeat(50)}), "Shorten it"),
        (json!({"view": "text", "caption": "word\n".repeat(17)}), "Shorten it"),
        (json!({"caption": "{load:2}"}), "has 2 reducers"),
        (json!({"caption": "{values}"}), "no group"),
        (json!({"caption": "{pair}"}), "no figure {pair}"),
        (json!({"ask": "?", "choices": ["x", "{row}"], "answer": "x"}), "write {{row}}"),
        (json!({"code": "map"}), "Add \"ask\""),
        (json!({"ask": "?", "choices": [1, 2], "answer": "a", "code": "partition"}), "not have"),
        (
            json!({"ask": "?\n".repeat(12), "choices": [1, 2], "answer": "a", "code": "map"}),
            "15 fit",
        ),
        (json!({"question": true}), "nothing to ask"),
        (json!({"ask": "?", "choices": ["x", "y"], "answer": "z"}), "not one of its choices"),
        (json!({"ask": "?", "choices": ["2", "4"], "answer": 2}), "could mean"),
        (json!({"ask": "?", "choices": ["6", "{pairs}"], "answer": "6"}), "both \"6\""),
        (json!({"choices": ["x", "y"]}), "Add \"ask\""),
        (json!({"finding": "splits"}), "Add \"view\""),
        (json!({"job": "gone.py"}), "no job file"),
        (json!({"dataset": "gone"}), "no sample gone"),
        (json!({"set": {"partitioner": "range"}}), "needs numbers"),
    ] {
        let message = mistake_in(word_count(json!([{}, stop])));
        assert!(message.contains("stop 2") && message.contains(reason), "{message}");
    }
}

#[test]
fn an_unknown_field_is_a_mistake_only_in_a_lesson() {
    assert!(mistake_in(json!({"jobs": ["dedup"], "titel": "", "stops": [{}]})).contains("titel"));
    let input = json!([{"name": "in", "text": "", "side": 1}]);
    assert!(mistake_in(json!({"jobs": ["dedup"], "input": input, "stops": [{}]})).contains("side"));
    play(json!({"jobs": ["dedup"], "titel": ""})).shows("step 1 of");
}

#[test]
fn three_full_lines_and_a_question_with_one_answer_open() {
    let caption = format!("{}end", "abcdefghijklmn ".repeat(15));
    let at = json!({"phase": "partition", "key": "a"});
    play(word_count(
        json!([{"set": {"reducers": 1}, "at": at, "question": true, "caption": caption}]),
    ))
    .shows(&caption);
}

#[test]
fn the_partition_phase_asks_which_reducer() {
    let asking_at = |at: Value| play(word_count(json!([{"at": at, "question": true}])));
    asking_at(json!({"phase": "partition"})).shows("Which reducer gets");
    asking_at(json!({"phase": "partition", "key": "c"})).shows("Which reducer gets \"c\"");
}

#[test]
fn a_stop_on_the_timeline_is_rehearsed() {
    for (stop, mistake) in [
        (json!({"moment": "end"}), "only the timeline shows"),
        (json!({"view": "timeline", "moment": "crash"}), "there is no moment"),
        (json!({"view": "timeline", "moment": "death"}), "no events of the kind"),
        (json!({"view": "timeline", "moment": 999}), "there is no time 999"),
        (json!({"view": "timeline", "question": true}), "nothing to ask"),
        (json!({"view": "timeline", "set": {"kill": ["9@1"]}}), "no worker 9"),
    ] {
        let error = mistake_in(word_count(json!([stop])));
        assert!(error.contains(mistake), "{error}");
    }
    let stop = json!({"view": "timeline", "moment": "death:2", "set": {"kill": ["0@1", "1@2"]},
        "caption": "At {time}, of {workers}."});
    play(word_count(json!([stop]))).shows("At 2, of 4.").shows("t=2");
}

//! Lessons of format version 1 open whole.

use std::path::Path;

use serde_json::{Value, json};

use crate::driver::Driver;
use crate::saved::Folder;

fn play(mut lesson: Value) -> Driver {
    lesson["mrlens"] = json!(1);
    Driver::reopen(&Folder::new().write("lesson.json", lesson.to_string()))
}

#[test]
fn the_ten_lessons_play_to_their_end_with_every_caption() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/saved/format-1-lessons");
    let files: Vec<_> = folder.read_dir().unwrap().map(|file| file.unwrap().path()).collect();
    assert_eq!(files.len(), 10);
    for file in files {
        let lesson: Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
        let mut driver = Driver::reopen(&file);
        if driver.has("Run it?") {
            driver.press("y");
        }
        for stop in lesson["stops"].as_array().unwrap() {
            if stop["question"] == true {
                driver.shows("Predict it").press("PgDn");
            }
            let screen: String = driver.screen().split_whitespace().collect();
            let caption: String = stop["caption"].as_str().unwrap().split_whitespace().collect();
            assert!(screen.contains(&caption), "{file:?}: no {stop} in\n{}", driver.screen());
            driver.press("PgDn");
        }
        driver.shows("end of the lesson");
    }
}

#[test]
fn a_long_caption_an_unknown_field_and_a_missing_key_are_allowed() {
    let caption = "word ".repeat(70) + "end";
    let stop = json!({"caption": caption, "at": {"phase": "reduce", "key": "no such key"}});
    play(json!({"jobs": ["dedup"], "author": "Ada", "stops": [stop]})).shows(&caption);
}

#[test]
fn words_in_braces_stay_as_they_are_written() {
    let caption = "{pair} and {{pair}}";
    play(json!({"jobs": ["dedup"], "stops": [{"caption": caption}]})).shows(caption);
}

#[test]
fn a_bundled_job_and_its_sample_have_the_text_that_the_lesson_quotes() {
    let stops = json!([{}, {"edit": [["DAMPING = 0.85", "DAMPING = 0.5"]],
        "at": {"phase": "reduce", "key": "blog"}}]);
    let mut driver = play(json!({"jobs": ["pagerank"], "stops": stops}));
    driver.shows("Run it?").press("y").shows("home 1 news shop").press("Right").shows("blog 0.5");

    let stops = json!([{"at": {"phase": "map", "record": "years.csv:1"}}]);
    play(json!({"jobs": ["secondary-sort"], "stops": stops})).shows("-degrees");
}

//! Every bundled lesson, played to its end.

use mrlens::check::check;
use mrlens::lesson::figures::{self, Figures, PLAIN_FIGURES};
use mrlens::lesson::{self, BundledLesson};
use mrlens::run_handle::RunHandle;
use mrlens::scenario::{Machine, Saved};
use mrlens::trace::Trace;
use mrlens::tui::Opened;

use crate::driver::{Driver, key};

fn start(name: &str) -> Driver {
    let saved =
        lesson::bundled().unwrap().into_iter().find(|bundled| bundled.name == name).unwrap().saved;
    Driver::start(Some(Box::new(move |run_handle| {
        Opened::bundled(&saved, &Machine::default(), run_handle)
    })))
}

const NUMBER_WORDS: [&str; 19] = [
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
    "twenty",
];

/// The numbers in `text`, in digits or as words from two up.
fn numbers_in(text: &str) -> Vec<f64> {
    let mut numbers = Vec::new();
    for word in text.to_lowercase().split(|c: char| !c.is_alphabetic()) {
        numbers.extend(NUMBER_WORDS.iter().position(|it| *it == word).map(|at| at as f64 + 2.0));
    }
    for digits in text.split(|c: char| !c.is_ascii_digit() && c != '.' && c != ',') {
        let digits = digits.trim_matches(['.', ',']);
        if digits.split(',').skip(1).all(|group| group.len() == 3) {
            numbers.extend(digits.replace(',', "").parse::<f64>());
        } else {
            numbers.extend(digits.split(',').filter_map(|part| part.parse::<f64>().ok()));
        }
    }
    numbers
}

fn all_figures(figures: Figures) -> String {
    let mut names: Vec<String> = PLAIN_FIGURES.map(String::from).into();
    for n in 0..figures.trace.parts() {
        names.extend(["load", "rows", "boundary"].map(|kind| format!("{kind}:{n}")));
    }
    names
        .extend(figures.trace.counters().named().iter().map(|(name, _)| format!("counter:{name}")));
    names.iter().filter_map(|name| figures.get(name).ok()).collect::<Vec<_>>().join(" ")
}

/// What a caption may work out from the job's constants, or recall from an earlier round.
fn worked_out(lesson: &str, traces: &[Trace]) -> Vec<f64> {
    let constant = |name: &str| {
        let code = &traces[0].info().source.as_ref().unwrap().files[0].text;
        numbers_in(code.lines().find(|line| line.starts_with(name)).unwrap())[0]
    };
    match lesson {
        "bug-sort" => {
            let reducers = traces[0].reducer_count() as f64;
            let bound = (constant("LARGEST") / reducers).floor();
            vec![constant("LARGEST"), bound, reducers * bound]
        }
        // The sort in the MapReduce paper, and its year.
        "worker-dies" => vec![2004.0, 891.0, 933.0, 200.0, 1746.0],
        "stragglers" => vec![2004.0, 891.0, 1283.0],
        "pagerank" => {
            let pages = traces[0].total_records() as f64;
            let jump = (100.0 - 100.0 * constant("FOLLOW")) / 100.0;
            let mut numbers = vec![constant("FOLLOW"), jump, pages, 1.0 / pages];
            for trace in traces {
                numbers.extend(trace.all_rows().flat_map(|row| numbers_in(&trace.show_row(row))));
            }
            numbers
        }
        _ => Vec::new(),
    }
}

fn without_line_breaks(text: &str) -> String {
    text.replace('│', " ").split_whitespace().collect()
}

fn lessons_where(test: impl Fn(&BundledLesson) -> bool) -> Vec<BundledLesson> {
    let lessons: Vec<_> = lesson::bundled().unwrap().into_iter().filter(test).collect();
    assert!(!lessons.is_empty());
    lessons
}

fn needs_java(lesson: &BundledLesson) -> bool {
    let scenario = lesson.saved.scenario(&Machine::default(), &RunHandle::default()).unwrap();
    matches!(scenario.jobs[0], mrlens::jobs::JobSpec::Java(_))
}

#[test]
fn a_clicker_plays_each_lesson_and_each_number_in_a_caption_is_the_runs() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/lessons")).unwrap();
    assert_eq!(lesson::bundled().unwrap().len(), files.count());
    play(lessons_where(|lesson| !needs_java(lesson)));
}

#[test]
#[ignore = "needs a JDK and Hadoop's jars"]
fn each_java_lesson_plays_and_its_bug_is_caught_and_then_fixed() {
    rehearse(lessons_where(needs_java));
    play(lessons_where(needs_java));
}

fn play(lessons: Vec<BundledLesson>) {
    let run_handle = RunHandle::default();
    let mut unfounded = Vec::new();
    for BundledLesson { name, lesson, saved } in lessons {
        let first = saved.scenario(&Machine::default(), &run_handle).unwrap();
        let mut driver = start(&name);
        for (index, stop) in lesson.stops.iter().enumerate() {
            if stop.asks() {
                driver.shows("Predict it").press("PgDn").shows("The answer is");
            }
            let scenario = lesson.scenario_at(&first, index).unwrap();
            let traces = scenario.run_recorded(&run_handle).unwrap();
            let figures = lesson.figures_at(index, &traces, &scenario.options);
            let caption = figures::fill(&stop.caption, Some(figures));
            let screen = driver.screen();
            let is_whole = without_line_breaks(&screen).contains(&without_line_breaks(&caption));
            assert!(is_whole, "{name}: no {caption:?} in\n{screen}");

            // The phases' numbers, the count of steps and the footer are on every screen.
            let lines: Vec<&str> = screen.lines().collect();
            let count = lines[0].rfind("step").or(lines[0].rfind("event"));
            let setup = &lines[0][..count.unwrap_or(lines[0].len())];
            let mut known = numbers_in(&[setup, &lines[2..lines.len() - 1].join("\n")].join("\n"));
            for number in numbers_in(&caption) {
                if let Some(at) = known.iter().position(|&other| other == number) {
                    known.swap_remove(at);
                }
            }
            known.extend(numbers_in(&all_figures(figures)));
            known.extend(worked_out(&name, &traces));
            let written = figures::names_in(&stop.caption)
                .iter()
                .fold(stop.caption.clone(), |text, name| text.replace(&format!("{{{name}}}"), ""));
            for number in numbers_in(&written).into_iter().filter(|it| !known.contains(it)) {
                unfounded.push(format!("{name}, stop {}: {number} in {caption:?}", index + 1));
            }
            driver.press("PgDn");
        }
        driver.shows("end of the lesson");
    }
    assert!(unfounded.is_empty(), "not on the screen or in the run:\n{}", unfounded.join("\n"));
}

#[test]
fn each_lesson_passes_its_rehearsal_and_each_bug_is_caught_and_then_fixed() {
    rehearse(lessons_where(|lesson| !needs_java(lesson)));
}

fn rehearse(lessons: Vec<BundledLesson>) {
    let run_handle = RunHandle::default();
    for BundledLesson { name, lesson, saved } in lessons {
        let start = saved.scenario(&Machine::default(), &run_handle).unwrap();
        lesson.rehearse(&start, &run_handle).unwrap_or_else(|error| panic!("{name}: {error:#}"));
        if !name.starts_with("bug-") {
            continue;
        }
        let findings_at = |stop: usize| {
            let scenario = lesson.scenario_at(&start, stop).unwrap();
            check(&scenario, &lesson.check, &run_handle).unwrap().findings.len()
        };
        let first_check = lesson.stops.iter().position(|stop| stop.finding.is_some()).unwrap();
        assert!(findings_at(first_check) > 0, "{name} has no bug");
        assert_eq!(findings_at(lesson.stops.len() - 1), 0, "{name} is not mended");
    }
}

#[test]
fn no_letter_is_a_good_guess() {
    let mut times_right = [0; 4];
    for bundled in lesson::bundled().unwrap() {
        for question in bundled.lesson.stops.into_iter().filter_map(|stop| stop.own_question) {
            times_right[question.answer] += 1;
        }
    }
    let questions: usize = times_right.iter().sum();
    assert!(times_right.iter().all(|times| times * 3 < questions), "{times_right:?}");
}

#[test]
fn a_step_shows_its_pairs_and_its_code_as_they_are() {
    let at = |job: &str, options: &str, position: &str| {
        let text = format!(
            r#"{{"mrlens": 2, "jobs": ["{job}"], "stops": [{{"set": {options}, "at": {position}}}]}}"#
        );
        open(text.leak())
    };
    let mut shuffle = at("wordcount", "{}", r#"{"phase": "shuffle", "key": "the"}"#);
    assert!(!shuffle.shows("from mapper 0 (4 of 7 left)").has("×"));
    at("matrix", "{}", r#"{"phase": "map", "record": "matrix-a.txt:2"}"#).shows("name, *numbers");
    at("sort", "{}", r#"{"phase": "reduce", "key": "32"}"#).shows("(6, 32)").shows("(7, 32)");
    at("join", r#"{"join": "full"}"#, r#"{"phase": "reduce", "key": "4"}"#).shows("│ … │");
}

#[test]
fn the_check_does_not_say_that_a_row_came_from_every_line_of_its_group() {
    start("bug-dedup")
        .press("PgDn*2")
        .shows("was written for key 29, whose values came from")
        .shows("tuesday.log:4");
}

fn open(lesson: &'static str) -> Driver {
    Driver::start(Some(Box::new(|run_handle| {
        Opened::bundled(&Saved::parse(lesson)?, &Machine::default(), run_handle)
    })))
}

#[test]
fn you_can_leave_a_lesson_and_come_back() {
    let mut driver =
        open(r#"{"mrlens": 1, "jobs": ["self-join"], "stops": [{}, {"at": {"phase": "reduce"}}]}"#);
    let before = driver.press("Right").screen();
    driver.press("t r Right*5").shows("3 reducers");
    assert_eq!(driver.press("t").screen(), before);
}

#[test]
fn a_students_own_fix_outlasts_the_lessons_and_stays_with_its_job() {
    let mut driver = open(
        r#"{"mrlens": 1, "jobs": ["broken-dedup"],
            "stops": [{}, {"edit": [["def mapper", "def  mapper"]]}, {"job": "wordcount"}]}"#,
    );
    driver.press("e Ctrl-a").paste(
        "def mapper(o, mine):\n    yield mine, None\ndef reducer(mine, v):\n    yield mine, None\n",
    );
    driver.press("Ctrl-s C").shows("No findings").press("Esc Right*2").shows("wordcount");
    driver.press("Left e").shows("def mapper(o, mine)");
}

#[test]
fn a_stop_reruns_only_a_changed_job_and_has_no_caption_until_then() {
    let mut driver = open(
        r#"{"mrlens": 2, "jobs": ["pairs"], "stops": [
            {"add_lines": ["tea egg"]},
            {"at": {"phase": "reduce"}, "caption": "First {pairs}."},
            {"job": "stripes", "caption": "Then {pairs}."}]}"#,
    );
    // Until the app settles, no run can finish.
    driver.app.handle(key("Right"));
    driver.shows("First 26.").shows("[5 Reduce]");
    driver.app.handle(key("Right"));
    assert!(!driver.shows("Running the job").has("Then"));
    driver.app.settle();
    driver.shows("Then 14.");
}

#[test]
fn the_lessons_on_the_cluster_say_what_the_simulation_does() {
    let mut driver = start("worker-dies");
    driver.press("PgDn*3").shows("No reducer has started by then.");
    driver.press("PgDn").shows(") m1 and m4");
    driver.press("PgDn*3").shows(") w2");
    driver.press("PgDn*2").shows("or start again, and it fetches from every map.");
    driver.press("PgDn").shows(") m1, m4 and r3");
    driver.press("PgDn*5").shows("the rows go wrong").shows("≠ ");

    let stragglers = lessons_where(|lesson| lesson.name == "stragglers").remove(0);
    let run_handle = RunHandle::default();
    let first = stragglers.saved.scenario(&Machine::default(), &run_handle).unwrap();
    let end_at = |stop: usize| {
        let scenario = stragglers.lesson.scenario_at(&first, stop).unwrap();
        let traces = scenario.run_recorded(&run_handle).unwrap();
        stragglers.lesson.figures_at(stop, &traces, &scenario.options).timeline().unwrap().end
    };
    assert!(end_at(4) < end_at(1), "a backup cures the slow worker");
    assert_eq!(end_at(7), end_at(6), "a backup does not cure the hot key");
    assert!(end_at(9) < end_at(7), "a salt cures it");
}

#[test]
fn every_mapper_has_a_record_when_a_worker_dies() {
    let bundled = lessons_where(|lesson| lesson.name == "worker-dies").remove(0);
    let run_handle = RunHandle::default();
    let first = bundled.saved.scenario(&Machine::default(), &run_handle).unwrap();
    let scenario = bundled.lesson.scenario_at(&first, 0).unwrap();
    let trace = scenario.run_recorded(&run_handle).unwrap().remove(0);
    assert!(trace.mappers().all(|mapper| trace.record_count(mapper) > 0));
}

#[test]
fn predict_mode_asks_which_tasks_run_again_and_then_where() {
    let mut driver = open(
        r#"{"mrlens": 2, "jobs": ["wordcount"], "stops": [{"view": "timeline", "moment": 5,
            "set": {"mappers": 6, "reducers": 4, "workers": 3, "kill": ["1@6"]}}]}"#,
    );
    driver.press("t P Right").shows("Which of its tasks will run again");
    assert!(!driver.has("The job ends") && !driver.has("✗"));
    driver.press("Right").shows("The answer is").shows(") m1 and m4");
    for _ in 0..10 {
        if !driver.has("Predict it") {
            driver.press("Right");
        }
    }
    driver.shows("m1 must run again. Which worker gets it?").press("c").shows("Right.");
}

#[test]
fn a_lessons_own_question_keeps_the_lanes_and_hides_the_end() {
    let mut driver = start("stragglers");
    for (keys, selected) in [("PgDn*3", "›w3"), ("PgDn*5", "›w1")] {
        driver.press(keys).shows("Question").shows("Simulated time").shows("holds").shows(selected);
        assert!(!driver.has("The job ends at"), "{}", driver.screen());
    }
}

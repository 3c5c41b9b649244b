//! What the explorer does, whatever it looks like.

use mrlens::input::Input;
use mrlens::jobs::{JobSpec, Script};
use mrlens::scenario::{Saved, Scenario};
use mrlens::tui::Opened;
use mrlens::tui::keys::{self, Context};

use crate::driver::{Driver, key, sample};

fn on_text(job: &str, text: &str) -> Driver {
    Driver::open(
        Scenario::new(JobSpec::builtin(job).unwrap(), Input::from_texts([("in.txt", text)]))
            .with_demo_defaults(),
    )
}

#[test]
fn stepping_back_shows_exactly_the_earlier_screen() {
    let mut random = fastrand::Rng::with_seed(1);
    for name in ["wordcount", "dedup", "sort", "self-join", "join/orders", "top-n", "pagerank"] {
        let mut driver = Driver::sample(name);
        (0..4)
            .for_each(|_| _ = driver.press(random.choice(["r", "m", "c", "x", "p", "v"]).unwrap()));
        let mut seen = vec![driver.press("Home").buffer()];
        while driver.press("Right").buffer() != seen[seen.len() - 1] {
            seen.push(driver.buffer());
        }
        assert!(seen.len() > 15);
        for earlier in seen.iter().rev().skip(1) {
            assert_eq!(&driver.press("Left").buffer(), earlier, "{name}");
        }
    }
}

#[test]
fn random_keys_and_sizes_never_panic() {
    let keys = "Right Right Right Right Left Up Down Down Tab Enter Enter Esc Home End PgUp PgDn Backspace 1 2 3 4 5 6 0 [ ] a + - / n v o L B w \
        r R m M c p x i P t g J K = y ? Ctrl-s Ctrl-a Ctrl-x Ctrl-v Ctrl-y Ctrl-n 北 C T T O d z b W";
    let (keys, mut random): (Vec<&str>, _) =
        (keys.split_whitespace().collect(), fastrand::Rng::with_seed(2));
    for round in 0..50 {
        let mut driver = match round % 10 {
            0 => Driver::start(None),
            1 => on_text("wordcount", ""),
            2 => on_text("sort", "a,b\n1,2\n"),
            n => Driver::sample(
                [
                    "wordcount/cities",
                    "dedup",
                    "sort/weather",
                    "self-join/families",
                    "join/orders",
                    "sort",
                    "top-n",
                ][n - 3],
            ),
        };
        for _ in 0..240 {
            match random.u8(..20) {
                0 => driver.resize(random.u16(..12), random.u16(..8)),
                1 | 2 => driver.resize(random.u16(..170), random.u16(..50)),
                3 => driver.paste("7 \x1b[2J\t😀\r\n"),
                // Saying yes to saving would write files.
                _ if driver.has("Save them") || driver.screen().len() < 600 => {
                    driver.press(random.choice(["n", "Right", "?", "o", "i"]).unwrap())
                }
                _ => driver.press(random.choice(&keys).unwrap()),
            };
            assert!(!driver.screen().contains('\x1b'));
        }
    }
}

#[test]
fn every_view_survives_every_tiny_size() {
    let views = [
        "",
        "2",
        "3",
        "4",
        "5",
        "6",
        "End",
        "o",
        "T Right*5 d End",
        "L",
        "B",
        "B =",
        "2 Right Enter",
        "i",
        "i x Esc",
        "?",
        "/",
        "P 2",
        "C",
        "g",
    ];
    for (name, keys) in ["sort", "join"].into_iter().flat_map(|name| views.map(|keys| (name, keys)))
    {
        let mut driver = Driver::sample(name);
        let before = driver.press(keys).screen();
        for (columns, rows) in (0..24).flat_map(|columns| (0..12).map(move |rows| (columns, rows)))
        {
            driver.resize(columns, rows).buffer();
        }
        assert_eq!(driver.resize(80, 24).screen(), before);
    }
}

#[test]
fn a_new_setting_keeps_the_phase_and_the_key() {
    let mut driver = Driver::sample("self-join");
    driver.press("5 Right*3").shows("reduce(Lucy)");
    for (setting, title) in [
        ("r", "3 reducers"),
        ("m", "4 mappers"),
        ("p", "sample"),
        ("x", "shuffled"),
        ("0", "3 mappers → 2 reducers step"),
    ] {
        driver.press(setting).shows(title).shows("reduce(Lucy)");
    }
}

#[test]
fn keys_pressed_during_a_run_apply_when_it_ends_and_esc_cancels() {
    let mut driver = Driver::sample("self-join");
    ["r", "r", "5"].into_iter().for_each(|name| driver.app.handle(key(name)));
    driver.app.settle();
    driver.shows("4 reducers").shows("[5 Reduce]").app.handle(key("r"));
    driver.press("Esc").shows("cancelled").shows("4 reducers");
}

#[test]
fn following_takes_one_key_through_the_job_in_about_ten_presses() {
    let mut driver = Driver::sample("self-join");
    driver
        .press("4 / L u c y Enter Enter")
        .shows("The path of \"Lucy\"")
        .press("Home")
        .shows("(Lucy, child:Tom)");
    driver
        .press("Right*9")
        .shows("reduce(Lucy)")
        .press("Right")
        .shows("[6 Output]")
        .press("Right")
        .shows("last step of what you follow");
    driver.press("Esc Left").shows("[5 Reduce]").shows("reduce(Tom)");
}

#[test]
fn find_reaches_keys_text_and_rows() {
    let mut driver = Driver::sample("join");
    driver.press("2 /").paste("honda").press("Enter").shows("▶ 4 Guangzhou Honda 2");
    driver.press("/").paste("Tencent Shenzhen").press("Enter").shows("reduce(3)");
    driver.press("/").paste("nowhere").press("Enter").shows("No key, record or output row");
}

#[test]
fn moved_boundaries_show_at_once_and_stay_in_the_cycle() {
    let mut driver = Driver::sample("sort");
    driver
        .press("3 B 3 2 Enter")
        .shows("r0 ██████ 36% 31 5 5")
        .press("Enter")
        .shows("below 32")
        .press("p p p p p")
        .shows("below 32");
    driver.press("B Right Esc").shows("below 32");
    Driver::sample("wordcount").press("3 B q u a i l Enter Enter").shows("below quail");
    Driver::sample("sort/marks").press("r r p B Enter").shows("5 reducers · given");
}

#[test]
fn a_long_group_is_summed_up_and_can_be_scrolled() {
    let mut driver = on_text("wordcount", &"spam spam\n".repeat(24_105));
    driver.press("5").shows("1 ×48,210").press("v Tab J*20").shows("↑48,");
}

#[test]
fn a_bad_record_is_shown_in_place_and_fixed_there() {
    let mut driver = on_text("sort", "1\n2\nthree\n");
    driver
        .shows("in.txt:3")
        .shows("--skip-bad")
        .press("i End Backspace*5 3 Ctrl-s")
        .shows("(3, ∅)");
}

#[test]
fn bad_records_can_be_skipped_where_that_is_advised() {
    let mut driver = on_text("sort", "1\n2\n3\nfour\n5\n");
    driver
        .shows("Enter skips them")
        .press("Enter")
        .shows("now skipped")
        .press("0")
        .shows("in.txt:4");
}

#[test]
fn backspace_sent_as_ctrl_h_deletes_in_editors_and_prompts() {
    on_text("dedup", "abc\n").press("i End Ctrl-h z Ctrl-s").shows("abz");
    Driver::sample("self-join").press("/ L u c x Ctrl-h y").shows("> Lucy");
    Driver::sample("wordcount").press("e Tab Ctrl-h Ctrl-s").shows("No output row changed");
}

#[test]
fn mappers_are_counted_off_the_drawing_thread_and_no_press_is_lost() {
    let files = (0..300).map(|n| (format!("{n}.txt"), "a\nb\nc\n".repeat(1 + n / 299)));
    let mut driver =
        Driver::open(Scenario::new(JobSpec::builtin("dedup").unwrap(), Input::from_texts(files)));
    driver.app.handle(key("M"));
    assert!(!driver.has("no fewer"));
    driver.app.settle();
    driver.shows("no fewer").press("m").shows("301 mappers").press("M").shows("300 mappers");

    let mut driver = Driver::sample("self-join");
    ["r", "m", "m", "r"].into_iter().for_each(|name| driver.app.handle(key(name)));
    driver.app.settle();
    driver.shows("5 mappers → 4 reducers");
}

#[test]
fn the_picker_asks_for_paths_and_columns() {
    let folder = tempfile::tempdir().unwrap();
    let [left, right] =
        [("l.csv", "order,customer,item\n1,7,pen\n"), ("r.csv", "name,id,city\nAda,7,Oslo\n")].map(
            |(name, text)| {
                std::fs::write(folder.path().join(name), text).unwrap();
                folder.path().join(name).display().to_string()
            },
        );
    let mut driver = Driver::start(None);
    driver
        .press("Tab")
        .choose("join")
        .choose("Type a path")
        .paste(left)
        .press("Enter")
        .paste(right)
        .press("Enter")
        .shows("Which columns?");
    driver.press("Down Enter Down Enter 5").shows("1 · pen · Ada · Oslo");
}

#[test]
fn an_empty_input_can_be_typed_and_a_large_one_is_refused() {
    Driver::start(None)
        .press("Tab")
        .choose("wordcount")
        .choose("Start from an empty input")
        .paste("a b\r\na\rc")
        .press("Ctrl-z Ctrl-y Ctrl-s End")
        .shows("3 records became 4 pairs");
    on_text("dedup", &"x\n".repeat(30_000)).press("i").shows("too large").shows("20,000");
}

#[test]
fn edits_are_saved_with_the_place_and_nothing_is_replaced_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.json");
    std::fs::write(&path, "mine").unwrap();
    let mut driver = Driver::sample("self-join");
    driver
        .press("r 5 / L u c y Enter i Ctrl-End")
        .paste("Zoe Lucy\n")
        .press("Ctrl-s")
        .shows("2 rows added");
    assert!(!driver.press("q").shows("unsaved edits").press("Esc").app.has_quit());
    driver.press("s").paste(path.display()).press("Enter").shows("Replace it?").press("n");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "mine");
    let before = driver.press("s").paste(path.display()).press("Enter y v v").screen();
    assert!(driver.press("q").app.has_quit());
    assert_eq!(Driver::reopen(&path).screen(), before);
}

#[test]
fn a_file_in_format_1_opens_whole_and_asks_before_its_code_runs() {
    let mut driver =
        Driver::reopen(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/saved/format-1.json").as_ref());
    driver
        .shows("Run it?")
        .shows("def mapper")
        .press("y")
        .shows("round 2/2")
        .shows("2 reducers")
        .shows("reduce(b!)")
        .shows("+ b! 2");
    assert!(format!("{:#}", Saved::parse(r#"{"mrlens": 3}"#).unwrap_err()).contains("newer"));
}

#[test]
fn a_built_in_becomes_python_and_says_what_changed() {
    let mut driver = Driver::sample("wordcount");
    driver
        .press("5 e Ctrl-s")
        .shows("wordcount.py")
        .shows("No output row changed")
        .shows("reduce(fox)");
    driver
        .press("1 e Down*4 End Enter")
        .paste("if word == 'fox':")
        .press("Enter")
        .paste("continue")
        .press("Ctrl-s")
        .shows("1 row removed: \"fox 3\"");
}

#[test]
fn a_job_file_reloads_and_asks_when_there_are_edits() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("job.py");
    let write = |value: &str| {
        std::fs::write(&path, format!("def mapper(offset, line):\n    yield line, {value}\n"))
            .unwrap()
    };
    write("111");
    let mut driver = Driver::open(Scenario {
        jobs: vec![JobSpec::Python(Script::read(path.clone()).unwrap())],
        ..sample("dedup")
    });
    write("222");
    assert!(driver.app.tick());
    driver.press("2").shows("222").press("e # Enter Ctrl-s");
    assert!(std::fs::read_to_string(&path).unwrap().starts_with("def"));
    write("1 / 0");
    assert!(driver.app.tick());
    driver
        .shows("changed on disk")
        .press("y")
        .shows("ZeroDivisionError")
        .shows("monday.log:1")
        .press("Left")
        .shows("[1 Input]");
}

#[test]
fn a_prediction_hides_the_result_until_it_is_answered() {
    let mut driver = Driver::sample("self-join");
    assert!(!driver.press("3 P Right").shows("Which reducer gets \"Tom\"?").has("→ reducer 1"));
    driver
        .press("0")
        .shows("✗ You chose a) reducer 0")
        .shows("The answer is b) reducer 1")
        .press("Left Right b")
        .shows("Right. You chose b) reducer 1")
        .shows("predict 1/2");
}

#[test]
fn a_prediction_at_the_end_names_the_last_step() {
    Driver::sample("join").press("P End").shows("Predict it").shows("step 41 of 41");
}

#[test]
fn a_search_selects_its_match_in_the_phase_that_it_starts_in() {
    for phase in ["1 Input", "2 Map", "3 Partition", "4 Shuffle", "5 Reduce", "6 Output"] {
        for query in ["hen", "HE"] {
            let mut driver = on_text("wordcount", "owl fox\nfox hen\nowl\n");
            driver.press(&phase[..1]).press("/").paste(query).press("Enter");
            driver.shows(&format!("[{phase}]"));
            assert!(driver.selected_text().contains("hen"), "{}", driver.screen());
        }
    }
    let lines: String = (0..5000).map(|n| format!("line-{n}-\n")).collect();
    for phase in ["1", "6"] {
        let mut driver = on_text("dedup", &lines);
        driver.press(phase).press("/").paste("-4321-").press("Enter");
        assert!(driver.selected_text().contains("-4321-"), "{}", driver.screen());
    }
    let mut driver = on_text("dedup", "fox 1\nowl\nfox 2\n");
    assert!(driver.press("/ f o x Enter n").selected_text().contains("fox 2"));
}

#[test]
fn esc_keeps_the_run_and_g_goes_to_the_lessons() {
    let mut driver = Driver::sample("sort");
    let before = driver.press("r 5").screen();
    assert_eq!(driver.press("Esc*4").screen(), before);
    driver.press("g Enter").shows("stop 1/");
}

#[test]
fn a_finding_opens_at_its_step_and_gives_the_input_back() {
    Driver::sample("broken-mean")
        .press("C Enter")
        .shows("After the combiner")
        .shows("a finding")
        .press("0 End")
        .shows("8 records");
}

#[test]
fn a_tasks_files_stand_under_its_last_step() {
    let code = "def mapper(offset, line):\n    print(line, file=open('seen.txt', 'a'))\n    yield line, 1\n";
    let script = Script { name: "log.py".into(), code: code.into(), path: None };
    let input = mrlens::input::Input::from_texts([("in.txt", "owl\nfox\n")]);
    let mut driver = Driver::open(Scenario::new(JobSpec::Python(script), input));
    assert!(!driver.press("2").has("Files that this task made"));
    driver.press("Right").shows("Files that this task made").shows("owl ⏎ fox");
}

/// Ways to reach a context. Each of its keys has something to do at the end of one of them.
fn situations(context: Context) -> Vec<(&'static str, &'static str)> {
    match context {
        Context::Picker => vec![("picker", "Down"), ("picker", "Tab Enter")],
        Context::Steps => vec![("sort", "2 Right Tab Down"), ("sort", "r 2 Down*20")],
        Context::Lesson => vec![("lesson", "Right"), ("lesson", "r Down Down")],
        Context::Rounds => vec![("loop", "r O Down")],
        Context::Timeline | Context::LessonTimeline => {
            vec![("sort", "T w Right*9 Down"), ("sort", "T W*3 End")]
        }
        Context::Lab => vec![("sort", "r 3 L")],
        Context::Boundaries => vec![("sort", "r B"), ("sort", "r B Tab")],
        Context::Editor => {
            vec![("sort", "i 7 Enter 7 Ctrl-z"), ("sort", "i Ctrl-a"), ("sort", "i Ctrl-a Ctrl-x")]
        }
        Context::Prompt => vec![("sort", "/")],
        Context::Confirm => vec![("sort", "i 7 Esc")],
        Context::Columns => vec![("wide", "Down"), ("wide", "n")],
        Context::Question => vec![("sort", "r r r 3 P Right")],
        Context::Findings => vec![("broken-mean", "2 C")],
        Context::Help => vec![("sort", "?")],
    }
}

fn start_at(place: &str) -> Driver {
    match place {
        "picker" => Driver::start(None),
        "wide" => on_text("self-join", "a,b,c\nd,e,f\n"),
        "loop" => {
            let input = mrlens::input::Input::from_texts([("in.txt", "owl fox\n")]);
            let mut scenario = Scenario::new(JobSpec::builtin("wordcount").unwrap(), input);
            scenario.options.rounds = Some(3);
            Driver::open(scenario)
        }
        "lesson" => {
            let lesson = r#"{"mrlens": 1, "jobs": ["sort"], "stops": [{}, {}, {}]}"#;
            Driver::start(Some(Box::new(|run_handle| {
                Opened::saved(&Saved::parse(lesson)?, None, &Default::default(), run_handle)
            })))
        }
        sample => Driver::sample(sample),
    }
}

#[test]
fn every_key_in_the_table_does_something() {
    use Context::*;
    let contexts = [
        Picker, Steps, Lesson, Lab, Rounds, Timeline, Boundaries, Editor, Prompt, Confirm, Columns,
        Question, Findings, Help,
    ];
    let mut idle = std::collections::BTreeSet::new();
    let mut working = std::collections::BTreeSet::new();
    for context in contexts {
        for binding in keys::bindings(context) {
            for name in binding.keys().iter().flat_map(|names| names.split(' ')) {
                let entry = (binding.help, name);
                if working.contains(&entry) {
                    continue;
                }
                let pressed = match name.strip_prefix("Ctrl-") {
                    Some(letter) => format!("Ctrl-{}", letter.to_lowercase()),
                    None => name.to_string(),
                };
                let has_effect = |&(place, keys): &(&str, &str)| {
                    let mut driver = start_at(place);
                    let before = driver.press(keys).buffer();
                    driver.press(&pressed).buffer() != before || driver.app.has_quit()
                };
                if situations(context).iter().any(has_effect) {
                    working.insert(entry);
                } else {
                    idle.insert(entry);
                }
            }
        }
    }
    // Suspending leaves the screen as it is, and is tested on a real terminal.
    let unseen = [("suspend", "Ctrl-Z")];
    assert_eq!(idle.difference(&working).copied().collect::<Vec<_>>(), unseen);
}

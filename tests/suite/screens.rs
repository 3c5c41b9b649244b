//! A snapshot of each view.

use mrlens::input::Input;
use mrlens::jobs::{JobSpec, Script};
use mrlens::scenario::{Scenario, samples};
use ratatui::buffer::Cell;
use ratatui::style::Color;

use crate::driver::Driver;

macro_rules! screens {
    ($($name:ident: $sample:literal, $keys:literal;)*) => {$(
        #[test]
        fn $name() {
            insta::assert_snapshot!(Driver::sample($sample).press($keys).screen());
        }
    )*};
}

screens! {
    input: "self-join", "Right*2";
    map: "self-join", "Right*9";
    map_as_pairs: "wordcount", "2 Right v";
    fold: "wordcount", "c 2 Right*6";
    partition_by_hash: "self-join", "3";
    partition_by_range: "sort", "3 Right*5";
    shuffle: "self-join", "4 Right*2";
    reduce: "self-join", "5 Right*3";
    reduce_of_two_tables: "join", "5";
    reduce_of_one_side: "join/orders", "5 / 0 7 Enter";
    reduce_with_ranks: "sort", "6 Left";
    output: "self-join/families", "6";
    counters: "wordcount", "c End";
    path_of_a_row: "self-join", "5 Right*3 Tab*2 Enter";
    path_of_a_header: "self-join", "2 Enter";
    lab: "sort/marks", "L w";
    lab_of_hashes: "wordcount", "L";
    moving_a_boundary: "sort", "B Left*5";
    overview: "self-join", "4 Right*2 o";
    overview_with_a_combiner: "wordcount", "c o";
    rounds_of_a_loop: "bfs", "O Down";
    rounds_with_a_fed_file: "kmeans", "O";
    round_opened_from_the_table: "pagerank", "O Down*2 Enter";
    editor: "join", "i Ctrl-n";
    question: "self-join", "P 3";
    findings: "broken-mean", "C";
    help: "dedup", "?";
}

#[test]
fn picker() {
    let mut driver = Driver::start(None);
    driver.press("Tab");
    for _ in samples::catalog() {
        if driver.press("Enter").has("▶ join") {
            break;
        }
        driver.press("Esc Down");
    }
    insta::assert_snapshot!(driver.screen());
}

/// The colour of `label`, wherever the screen shows it in one.
fn colours_of(driver: &Driver, label: &str) -> Vec<Color> {
    let buffer = driver.buffer();
    let spells_label =
        |cells: &&[Cell]| cells.iter().map(Cell::symbol).collect::<String>() == label;
    let found = buffer.content.windows(label.chars().count()).filter(spells_label);
    found.map(|cells| cells[0].fg).filter(|&colour| colour != Color::Reset).collect()
}

#[test]
fn each_reducer_has_one_colour_on_every_screen() {
    let screens = [
        ("3", "r"),
        ("L", "r"),
        ("o", "partition "),
        ("o", "reducer "),
        ("o", "›"),
        ("6", "part-r-0000"),
    ];
    let mut colours: [Vec<Color>; 2] = Default::default();
    for (keys, prefix) in screens {
        let mut driver = Driver::sample("self-join");
        driver.resize(160, 45).press(keys);
        for (reducer, seen) in colours.iter_mut().enumerate() {
            let found = colours_of(&driver, &format!("{prefix}{reducer}"));
            assert!(!found.is_empty(), "no coloured {prefix}{reducer} in\n{}", driver.screen());
            seen.extend(found);
            seen.dedup();
            assert_eq!(seen.len(), 1, "reducer {reducer} is {seen:?} after {keys}");
        }
    }
    assert_ne!(colours[0], colours[1]);
}

#[test]
fn a_larger_terminal_shows_more() {
    insta::assert_snapshot!(Driver::sample("join").resize(160, 45).press("5").screen());
}

#[test]
fn histogram() {
    let numbers: String = (0..3000).map(|n| format!("{}\n", n * n)).collect();
    let scenario =
        Scenario::new(JobSpec::builtin("sort").unwrap(), Input::from_texts([("squares", numbers)]));
    insta::assert_snapshot!(Driver::open(scenario.with_demo_defaults()).press("B").screen());
}

#[test]
fn a_print_and_a_misuse_show_at_their_step() {
    let code =
        "def mapper(offset, line):\n    print('saw', line)\n    yield (line, 1) if offset == 0 else line\n".into();
    let job = JobSpec::Python(Script { name: "job.py".into(), code, path: None });
    insta::assert_snapshot!(
        Driver::open(Scenario::new(job, Input::from_texts([("in.txt", "a\nb\n")]))).screen()
    );
}

#[cfg(unix)]
#[test]
fn streaming_reducer() {
    let job =
        JobSpec::Streaming(["-mapper", "cat", "-reducer", "cut -f2"].map(String::from).into());
    insta::assert_snapshot!(
        Driver::open(Scenario::new(job, Input::from_texts([("in.txt", "a\t1\nb\t2\na\t3\n")])))
            .press("5")
            .screen()
    );
}

#[test]
fn no_screen_cuts_a_number() {
    for name in ["sort", "sort/weather", "join/orders", "secondary-sort", "pagerank"] {
        let mut driver = Driver::sample(name);
        for columns in [60, 80, 100] {
            for keys in ["2", "3", "4", "5", "6", "End", "5 o", "3 L"] {
                let screen = driver.resize(columns, 24).press(keys).screen();
                let mut cuts = screen.match_indices('…');
                let is_cut =
                    cuts.any(|(at, _)| screen[..at].ends_with(|c: char| c.is_ascii_digit()));
                assert!(!is_cut, "{name} after {keys}:\n{screen}");
                driver.press(if keys.contains(' ') { &keys[2..] } else { "" });
            }
        }
    }
}

#[test]
fn the_small_overview_shows_nothing_in_part() {
    for name in ["wordcount", "dedup", "sort", "self-join", "join", "join/orders"] {
        let screen = Driver::sample(name).press("End o").screen();
        let figure: String = screen.lines().skip(2).take(19).collect();
        assert!(figure.contains("reducer 0") && !figure.contains('…'), "{screen}");
    }
}

#[test]
fn a_secondary_sort_shows_its_values_as_reduce_gets_them() {
    let mut scenario = crate::driver::sample("secondary-sort");
    scenario.input = Input::from_texts([("a", "1950,1\n1950,30\n"), ("b", "1950,22\n")]);
    let mut driver = Driver::open(scenario);
    driver.press("4").shows("1950 1 22 30").shows("group 1950").shows("in the order of their keys");
    driver.press("5").shows("reduce(1950)");
}

#[test]
fn the_last_step_shows_the_cost() {
    let input = Input::from_texts([("in.txt", "a b a\nb a\n")]);
    let mut driver = Driver::open(Scenario::new(JobSpec::builtin("wordcount").unwrap(), input));
    driver.press("End").shows("Pairs shuffled 5").shows("Replication rate 2.5");
    driver.shows("Largest group 3 values for key \"a\"");
}

#[test]
fn every_reducer_stays_in_view_while_a_sort_partitions() {
    let mut driver = Driver::sample("sort");
    driver.press("3").shows("→ ?");
    for _ in 0..5 {
        for reducer in 0..5 {
            driver.shows(&format!("r{reducer} "));
        }
        driver.press("Right");
    }
}

#[test]
fn a_map_only_pair_shows_its_items_and_no_tab() {
    let mut driver = Driver::sample("map-side-join");
    assert!(!driver.press("2").has("\\t"), "{}", driver.screen());
}

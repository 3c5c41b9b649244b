//! The engine against a plain sequential model of each job, and what must hold for any input.

use std::collections::BTreeMap;

use mrlens::input::{Input, Loader};
use mrlens::jobs::{JobSpec, JoinKind};
use mrlens::limits::Budget;
use mrlens::run_handle::RunHandle;
use mrlens::scenario::Scenario;
use mrlens::trace::{Subject, Trace};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const JOBS: [&str; 5] = ["wordcount", "dedup", "sort", "self-join", "join"];

type Table = Vec<(String, String)>;

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

/// Each job's part files, with every pair in one map and nothing in parallel.
fn model(job: &str, tables: &[Table; 2], reducers: usize) -> Vec<Vec<String>> {
    let mut parts = vec![Vec::new(); reducers];
    let rows = || {
        tables
            .iter()
            .enumerate()
            .flat_map(|(table, rows)| rows.iter().map(move |(a, b)| (table, a.clone(), b.clone())))
    };
    if job == "sort" {
        let mut numbers: Vec<i128> = rows().map(|(_, a, _)| number(&a).into()).collect();
        numbers.sort();
        let low = numbers.first().map_or(0, |&least| least.min(0));
        let width = ((numbers.last().unwrap_or(&0) - low) / reducers as i128).max(1);
        (1..).zip(numbers).for_each(|(rank, n)| {
            parts[(((n - low) / width) as usize).min(reducers - 1)].push(format!("{rank}\t{n}"))
        });
        return parts;
    }
    let mut groups: BTreeMap<String, [Vec<String>; 2]> = BTreeMap::new();
    for (table, a, b) in rows() {
        let pairs = match (job, table) {
            ("dedup", _) => vec![(format!("{a}\t{b}"), 0, a)],
            ("join", 0) => vec![(b, 0, a)],
            ("join", _) => vec![(a, 1, b)],
            _ => vec![(b.clone(), 0, a.clone()), (a, 1, b)],
        };
        pairs
            .into_iter()
            .for_each(|(key, side, value)| groups.entry(key).or_default()[side].push(value));
    }
    parts[0].extend((job == "self-join").then(|| "grandchild\tgrandparent".into()));
    for (key, [mut left, mut right]) in groups {
        let hash = key
            .bytes()
            .fold(1i32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte as i8 as i32));
        let part = &mut parts[(hash & i32::MAX) as usize % reducers];
        match job {
            "wordcount" => part.push(format!("{key}\t{}", left.len() + right.len())),
            "dedup" => part.push(key),
            _ => {
                // The join is a full outer one.
                [&mut left, &mut right]
                    .into_iter()
                    .filter(|side| job == "join" && side.is_empty())
                    .for_each(|side| side.push(String::new()));
                part.extend(
                    left.iter().flat_map(|l| right.iter().map(move |r| format!("{l}\t{r}"))),
                );
            }
        }
    }
    parts
}

/// Any word as a number, small or near the ends of 64 bits.
fn number(word: &str) -> i64 {
    word.bytes().fold(-100i64, |number, byte| number.wrapping_mul(97).wrapping_add(byte.into()))
}

fn scenario(job: &str, tables: &[Table; 2], line_end: &str) -> Scenario {
    let line = |(a, b): &(String, String)| {
        if job == "sort" {
            format!("{}{line_end}", number(a))
        } else {
            format!("{a}\t{b}{line_end}")
        }
    };
    let texts = ["left", "right"]
        .into_iter()
        .zip(tables.iter().map(|rows| rows.iter().map(line).collect::<String>()));
    let mut scenario = Scenario::new(JobSpec::builtin(job).unwrap(), Input::from_texts(texts));
    scenario.options.read.no_header = true;
    scenario.options.columns.join = Some(JoinKind::Full);
    scenario
}

fn streamed(scenario: &Scenario) -> Vec<Vec<String>> {
    let mut parts: BTreeMap<String, Vec<u8>> = BTreeMap::new();
    let mut collect = |name, text: &[u8]| {
        parts.entry(name).or_default().extend_from_slice(text);
        Ok(())
    };
    scenario.run_to(&RunHandle::default(), &mut collect).unwrap();
    parts
        .into_values()
        .map(|text| String::from_utf8(text).unwrap().lines().map(String::from).collect())
        .collect()
}

fn record(scenario: &Scenario) -> Trace {
    scenario.run_recorded(&RunHandle::default()).unwrap().remove(0)
}

fn recorded(trace: &Trace) -> Vec<Vec<String>> {
    let rows = |part| {
        trace
            .header(part)
            .map(<[u8]>::to_vec)
            .into_iter()
            .chain((0..trace.rows(part)).map(move |row| trace.row_bytes(part, row)))
    };
    (0..trace.parts())
        .map(|part| rows(part).map(|row| String::from_utf8(row).unwrap()).collect())
        .collect()
}

fn assert_equals_model(job: &str, tables: &[Table; 2], scenario: &Scenario, threads: usize) {
    let expected = model(job, tables, scenario.options.reducers.unwrap());
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
        assert!(streamed(scenario) == expected, "{job} differs when run");
        assert!(recorded(&record(scenario)) == expected, "{job} differs when kept");
    });
}

/// Few letters make equal keys. Long common starts and zero bytes make the sort refine its ties.
fn tables() -> impl Strategy<Value = [Table; 2]> {
    let word = || "(|aaaaaaa|aaaaaaaaaaaaaaa|a{260})[ab\\x00é北]{1,2}";
    prop::array::uniform2(prop::collection::vec((word(), word()), 0..25))
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn every_job_equals_the_model(
        job in prop::sample::select(&JOBS[..]), tables in tables(), line_end in prop::sample::select(&["\n", "\r\n", "\r"][..]),
        split_size in 3..900u64, reducers in 1..8usize, threads in 1..4usize, combiner: bool,
    ) {
        let mut scenario = scenario(job, &tables, line_end);
scenario.options.split_size = Some(split_size);
scenario.options.reducers = Some(reducers);
scenario.options.combiner = combiner;
        assert_equals_model(job, &tables, &scenario, threads);
    }

    #[test]
    fn a_rows_sources_alone_give_that_row_again(job in prop::sample::select(&JOBS[..]), tables in tables(), pick: prop::sample::Index, combiner: bool) {
        let mut scenario = scenario(job, &tables, "\n");
scenario.options.mappers = Some(4);
scenario.options.reducers = Some(2);
scenario.options.combiner = combiner;
        let trace = record(&scenario);
        let rows: Vec<(usize, u64)> = (0..2).flat_map(|part| (0..trace.rows(part)).map(move |row| (part, row))).collect();
        prop_assume!(!rows.is_empty());
        let &(part, row) = pick.get(&rows);
        let sources: Vec<_> = trace.path(&Subject::Row { part, row }).strands[0].sources.iter().map(|&place| trace.origin(place).unwrap()).collect();
        prop_assert!(sources.len() <= 2 || !job.ends_with("join"));
        let lines: Vec<usize> = sources.iter().map(|&(mapper, index)| trace.records_of(0..mapper).end + index + 1).collect();
        let again = streamed(&Scenario { input: scenario.input.only_lines(|line| lines.contains(&line)), ..scenario.clone() }).concat();
        let unranked = |row: &str| if job == "sort" { row.split('\t').next_back().unwrap().to_string() } else { row.to_string() };
        prop_assert!(again.iter().any(|other| unranked(other) == unranked(&trace.row_text(part, row))));
        for &(mapper, index) in &sources {
            let onward = trace.path(&Subject::Record { mapper, index });
            prop_assert!(onward.strands.iter().any(|strand| strand.part == part && strand.rows.contains(&row)));
        }
    }
}

#[test]
fn every_job_equals_the_model_across_many_buckets() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut word =
        || format!("{}{}", ["", "the/same/long/start/"][random.usize(..2)], random.u32(..30_000));
    let tables = [(); 2].map(|()| (0..40_000).map(|_| (word(), word())).collect());
    for (job, reducers) in JOBS.into_iter().zip([1, 2, 3, 1, 2]) {
        let mut scenario = scenario(job, &tables, "\n");
        scenario.options.mappers = Some(5);
        scenario.options.reducers = Some(reducers);
        scenario.options.combiner = job == "wordcount";
        assert_equals_model(job, &tables, &scenario, 3);
    }
}

#[test]
fn arbitrary_bytes_give_a_result_or_a_message() {
    let mut random = fastrand::Rng::with_seed(5);
    let folder = tempfile::tempdir().unwrap();
    let run_handle = RunHandle::default();
    let pieces = "\n|\n|\r|\r\n|\t|,|,|;| | |\"|\"|1|23|-|.|e|x|child|parent|é|\u{a0}|\u{3000}|\u{feff}|\0|--"
        .split('|')
        .chain(["|"]);
    let (pieces, paths): (Vec<&str>, _) =
        (pieces.collect(), ["a", "b"].map(|name| folder.path().join(name)));
    let mut results = 0;
    for round in 0..4000 {
        for path in &paths {
            let piece = |_| {
                if round % 10 == 0 {
                    vec![random.u8(..)]
                } else {
                    random.choice(&pieces).unwrap().as_bytes().to_vec()
                }
            };
            std::fs::write(path, (0..round % 37).flat_map(piece).collect::<Vec<u8>>()).unwrap();
        }
        let encoding = random.choice([None, None, None, Some("gbk")]).unwrap();
        let Ok(input) = Loader {
            encoding,
            any_bytes: false,
            may_map: false,
            budget: Budget::new(None),
            run_handle: &run_handle,
        }
        .load(&paths) else {
            continue;
        };
        let mut scenario =
            Scenario::new(JobSpec::builtin(random.choice(JOBS).unwrap()).unwrap(), input);
        let options = &mut scenario.options;
        options.split_size = Some(random.u64(1..30));
        options.reducers = Some(2);
        options.read.skip_bad = random.bool();
        options.read.header = random.u8(..4) == 0;
        options.columns.on = random
            .choice([None, None, Some("2=1"), Some("child=x"), Some("1=3")])
            .unwrap()
            .map(String::from);
        options.columns.column =
            random.choice([None, None, Some("2"), Some("x")]).unwrap().map(String::from);
        for trace in scenario.run_recorded(&run_handle).into_iter().flatten() {
            assert!((0..=trace.steps.last()).all(|step| trace.step_json(step)["sentence"] != ""));
            results += 1;
        }
    }
    assert!(results > 1000, "only {results} inputs got as far as a run");
}

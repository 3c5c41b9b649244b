//! The engine against the plain sequential MapReduce of its own doc, and what must hold for any input.

use std::collections::BTreeMap;

use mrlens::engine::ValueOrder;
use mrlens::explain;
use mrlens::input::{Input, Loader};
use mrlens::jobs::{JobSpec, JoinKind};
use mrlens::limits::Budget;
use mrlens::run_handle::RunHandle;
use mrlens::scenario::Scenario;
use mrlens::trace::{RowRef, Subject, Trace};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

const JOBS: [&str; 5] = ["wordcount", "dedup", "sort", "self-join", "join"];

/// The same cases every time, unless `PROPTEST_RNG_SEED` asks for others.
pub fn seeded(cases: u32) -> Config {
    let seed = std::env::var("PROPTEST_RNG_SEED").map_or(7, |seed| seed.parse().unwrap());
    Config { cases, rng_seed: RngSeed::Fixed(seed), failure_persistence: None, ..Config::default() }
}

/// Rows of two cells.
type Table = Vec<[String; 2]>;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Text(String),
    Number(i64),
}

/// A value, and whether it is from the right side of a join.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Tagged {
    is_right: bool,
    text: String,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Partitioning {
    /// Range for sort, and hash for the rest.
    Usual,
    Sample,
    /// At the smallest distinct keys.
    Given,
}

#[derive(Debug, Clone)]
struct Model {
    job: &'static str,
    tables: [Table; 2],
    reducers: usize,
    partitioning: Partitioning,
    join: JoinKind,
    order: ValueOrder,
}

impl Model {
    fn plain(job: &'static str, tables: [Table; 2], reducers: usize) -> Self {
        let partitioning = Partitioning::Usual;
        Self { job, tables, reducers, partitioning, join: JoinKind::Full, order: ValueOrder::Input }
    }

    fn map(&self, table: usize, [a, b]: &[String; 2]) -> Vec<(Key, Tagged)> {
        let pair = |key: &str, is_right, text: &str| {
            (Key::Text(key.into()), Tagged { is_right, text: text.into() })
        };
        match self.job {
            "wordcount" => vec![pair(a, false, "1"), pair(b, false, "1")],
            "dedup" => vec![pair(&format!("{a}\t{b}"), false, "")],
            "sort" => vec![(Key::Number(number(a)), Tagged { is_right: false, text: "".into() })],
            "self-join" => vec![pair(b, false, a), pair(a, true, b)],
            _ if table == 0 => vec![pair(b, false, a)],
            _ => vec![pair(a, true, b)],
        }
    }

    fn reduce(&self, key: &Key, values: &[Tagged], pairs_before: usize) -> Vec<String> {
        let side = |is_right| -> Vec<&str> {
            values.iter().filter(|it| it.is_right == is_right).map(|it| it.text.as_str()).collect()
        };
        let mut lefts = side(false);
        let mut rights = side(true);
        match (self.job, key) {
            ("wordcount", Key::Text(word)) => return vec![format!("{word}\t{}", values.len())],
            ("dedup", Key::Text(line)) => return vec![line.clone()],
            (_, Key::Number(n)) => {
                return (1..=values.len())
                    .map(|nth| format!("{}\t{n}", pairs_before + nth))
                    .collect();
            }
            ("join", _)
                if rights.is_empty() && matches!(self.join, JoinKind::Left | JoinKind::Full) =>
            {
                rights.push("");
            }
            ("join", _)
                if lefts.is_empty() && matches!(self.join, JoinKind::Right | JoinKind::Full) =>
            {
                lefts.push("");
            }
            _ => {}
        }
        lefts
            .iter()
            .flat_map(|left| rights.iter().map(move |right| format!("{left}\t{right}")))
            .collect()
    }

    fn pairs(&self) -> Vec<(Key, Tagged)> {
        let of_table =
            |table: usize| self.tables[table].iter().flat_map(move |row| self.map(table, row));
        of_table(0).chain(of_table(1)).collect()
    }

    /// `None` for the hash partitioner.
    fn boundaries(&self) -> Option<Vec<Key>> {
        let mut keys: Vec<Key> = self.pairs().into_iter().map(|(key, _)| key).collect();
        keys.sort();
        match (self.partitioning, keys.first(), keys.last()) {
            (Partitioning::Given, ..) => {
                keys.dedup();
                keys.truncate(self.reducers - 1);
                Some(keys)
            }
            (Partitioning::Sample, ..) => Some(quantiles(&keys, self.reducers)),
            (Partitioning::Usual, Some(&Key::Number(least)), Some(&Key::Number(most))) => {
                let low = i128::from(least.min(0));
                let width = ((i128::from(most) - low) / self.reducers as i128).max(1);
                let points = (1..self.reducers as i128).map(|i| i64::try_from(low + i * width));
                Some(points.flatten().map(Key::Number).collect())
            }
            (Partitioning::Usual, ..) => None,
        }
    }

    /// Map, partition, sort, group and reduce, on one thread.
    fn part_files(&self, reducers: usize) -> Vec<Vec<String>> {
        let boundaries = self.boundaries();
        let mut partitions = vec![BTreeMap::<Key, Vec<Tagged>>::new(); reducers];
        for (key, value) in self.pairs() {
            let reducer = match (&boundaries, &key) {
                (Some(boundaries), _) => {
                    boundaries.iter().filter(|&boundary| *boundary <= key).count()
                }
                (None, Key::Text(text)) => (text_hash(text) & i32::MAX) as usize % reducers,
                (None, Key::Number(_)) => unreachable!("numbers have boundaries"),
            };
            partitions[reducer].entry(key).or_default().push(value);
        }
        let mut parts = vec![Vec::new(); reducers];
        if self.job == "self-join" {
            parts[0].push("grandchild\tgrandparent".into());
        }
        let mut pairs_before = 0;
        for (part, groups) in parts.iter_mut().zip(partitions) {
            for (key, mut values) in groups {
                match self.order {
                    ValueOrder::Sorted => values.sort(),
                    ValueOrder::Reversed => values.reverse(),
                    _ => {}
                }
                part.extend(self.reduce(&key, &values, pairs_before));
                pairs_before += values.len();
            }
        }
        parts
    }

    fn scenario(&self, line_end: &str) -> Scenario {
        let line = |[a, b]: &[String; 2]| match self.job {
            "sort" => format!("{}{line_end}", number(a)),
            _ => format!("{a}\t{b}{line_end}"),
        };
        let texts = self.tables.iter().map(|rows| rows.iter().map(line).collect::<String>());
        let input = Input::from_texts(["left", "right"].into_iter().zip(texts));
        let mut scenario = Scenario::new(JobSpec::builtin(self.job).unwrap(), input);
        let typed = |key: Key| match key {
            Key::Text(text) => text,
            Key::Number(number) => number.to_string(),
        };
        let mut options = serde_json::json!({
            "reducers": self.reducers, "no_header": true, "join": self.join, "value_order": self.order,
        });
        match self.partitioning {
            Partitioning::Usual => {}
            Partitioning::Sample => options["partitioner"] = "sample".into(),
            Partitioning::Given => {
                options["boundaries"] =
                    self.boundaries().into_iter().flatten().map(typed).collect();
            }
        }
        scenario.options = scenario.options.with(options.as_object().unwrap()).unwrap();
        scenario
    }

    fn assert_engine_agrees(&self, scenario: &Scenario, threads: usize) {
        let reducers = match scenario.options.boundaries.len() {
            0 => self.reducers,
            boundaries => boundaries + 1,
        };
        let expected = self.part_files(reducers);
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            assert_same_rows(&as_run(scenario), &expected, self.job);
            assert_same_rows(&as_recorded(&record(scenario)), &expected, self.job);
        });
    }
}

fn text_hash(text: &str) -> i32 {
    text.bytes().fold(1_i32, |hash, byte| hash.wrapping_mul(31).wrapping_add((byte as i8).into()))
}

/// Hadoop's InputSampler, as its source has it.
fn quantiles(sorted: &[Key], reducers: usize) -> Vec<Key> {
    let step = sorted.len() as f32 / reducers as f32;
    let mut last = None;
    let mut picked = Vec::new();
    for i in 1..reducers {
        let mut at = (step * i as f32).round() as usize;
        while last.is_some_and(|last| last >= at && sorted.get(last) == sorted.get(at)) {
            at += 1;
        }
        if at < sorted.len() {
            picked.push(sorted[at].clone());
            last = Some(at);
        }
    }
    picked.sort();
    picked.dedup();
    picked
}

/// Any word as a number, small or near the ends of 64 bits.
fn number(word: &str) -> i64 {
    word.bytes().fold(-100_i64, |number, byte| number.wrapping_mul(97).wrapping_add(byte.into()))
}

fn assert_same_rows(parts: &[Vec<String>], expected: &[Vec<String>], job: &str) {
    assert_eq!(parts.len(), expected.len(), "{job}: the number of parts");
    for (part, (rows, expected)) in parts.iter().zip(expected).enumerate() {
        for row in 0..rows.len().max(expected.len()) {
            assert_eq!(rows.get(row), expected.get(row), "{job}: row {row} of part {part}");
        }
    }
}

fn as_run(scenario: &Scenario) -> Vec<Vec<String>> {
    let mut parts: BTreeMap<String, Vec<u8>> = BTreeMap::new();
    let mut collect = |name, text: &[u8]| {
        parts.entry(name).or_default().extend_from_slice(text);
        Ok(())
    };
    scenario.run_to(&RunHandle::default(), &mut collect).unwrap();
    let lines = |text| String::from_utf8(text).unwrap().lines().map(String::from).collect();
    parts.into_values().map(lines).collect()
}

fn record(scenario: &Scenario) -> Trace {
    scenario.run_recorded(&RunHandle::default()).unwrap().remove(0)
}

pub fn as_recorded(trace: &Trace) -> Vec<Vec<String>> {
    let lines = |part| {
        let rows = (0..trace.rows(part)).map(|row| trace.row(RowRef { part, row }).bytes);
        let header = trace.header(part).map(<[u8]>::to_vec);
        header.into_iter().chain(rows).map(|line| String::from_utf8(line).unwrap()).collect()
    };
    (0..trace.parts()).map(lines).collect()
}

/// Few letters make equal keys. Long common starts and zero bytes make the sort refine its ties.
fn tables() -> impl Strategy<Value = [Table; 2]> {
    let word = "(|aaaaaaa|aaaaaaaaaaaaaaa|a{260})[ab\\x00é北]{1,2}";
    prop::array::uniform2(prop::collection::vec(prop::array::uniform2(word), 0..25))
}

prop_compose! {
    fn models()(
        job in select(&JOBS[..]),
        tables in tables(),
        reducers in 1..8_usize,
        partitioning in select(&[Partitioning::Usual, Partitioning::Sample, Partitioning::Given][..]),
        join in select(&[JoinKind::Inner, JoinKind::Left, JoinKind::Right, JoinKind::Full][..]),
        order in select(&[ValueOrder::Input, ValueOrder::Sorted, ValueOrder::Reversed][..]),
    ) -> Model {
        Model { job, tables, reducers, partitioning, join, order }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_job_equals_the_model(
        model in models(),
        line_end in select(&["\n", "\r\n", "\r"][..]),
        split_size in 3..900_u64,
        threads in 1..4_usize,
        passes in 0..3_usize,
    ) {
        let mut scenario = model.scenario(line_end);
        scenario.options.split_size = Some(split_size);
        // A fold leaves fewer keys to sample than the model has.
        if model.partitioning != Partitioning::Sample {
            scenario.options.combiner_passes = Some(passes);
        }
        model.assert_engine_agrees(&scenario, threads);
    }

    #[test]
    fn a_rows_sources_alone_give_that_row_again(
        job in select(&JOBS[..]),
        tables in tables(),
        pick: prop::sample::Index,
        combiner: bool,
    ) {
        let mut scenario = Model::plain(job, tables, 2).scenario("\n");
        scenario.options.mappers = Some(4);
        scenario.options.combiner = combiner;
        let trace = record(&scenario);
        let rows_of = |part| (0..trace.rows(part)).map(move |row| RowRef { part, row });
        let rows: Vec<RowRef> = (0..2).flat_map(rows_of).collect();
        prop_assume!(!rows.is_empty());
        assert_sources_give_row(job, &scenario, &trace, *pick.get(&rows));
    }
}

fn assert_sources_give_row(job: &str, scenario: &Scenario, trace: &Trace, at: RowRef) {
    let path = trace.path(&Subject::OutputRow(at));
    let sources: Vec<_> = path.sources().map(|id| trace.record_of(id).unwrap()).collect();
    assert!(sources.len() <= 2 || !job.ends_with("join"));
    let lines = sources.iter().map(|record| trace.records_before(record.mapper) + record.index + 1);
    let lines: Vec<usize> = lines.collect();
    let input = scenario.input.only_lines(|line| lines.contains(&line));
    let again = as_run(&Scenario { input, ..scenario.clone() }).concat();
    let unranked = |row: &str| match job {
        "sort" => row.rsplit('\t').next().unwrap().to_string(),
        _ => row.to_string(),
    };
    assert!(again.iter().any(|row| unranked(row) == unranked(&trace.show_row(at))));
    for record in sources {
        let onward = trace.path(&Subject::InputRecord(record));
        assert!(onward.keys().iter().any(|key| key.part == at.part && key.rows.contains(&at.row)));
    }
}

#[test]
fn every_job_equals_the_model_across_many_buckets() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut word =
        || format!("{}{}", ["", "the/same/long/start/"][random.usize(..2)], random.u32(..30_000));
    let tables: [Table; 2] = [(); 2].map(|()| (0..40_000).map(|_| [word(), word()]).collect());
    for (job, reducers) in JOBS.into_iter().zip([1, 2, 3, 1, 2]) {
        let model = Model::plain(job, tables.clone(), reducers);
        let mut scenario = model.scenario("\n");
        scenario.options.mappers = Some(5);
        scenario.options.combiner = job == "wordcount";
        model.assert_engine_agrees(&scenario, 3);
    }
}

#[test]
fn arbitrary_bytes_give_a_result_or_a_message() {
    let mut random = fastrand::Rng::with_seed(5);
    let folder = tempfile::tempdir().unwrap();
    let run_handle = RunHandle::default();
    let tokens = "\n~\n~\r~\r\n~\t~,~,~;~ ~ ~\"~\"~1~23~-~.~e~x~child~parent~é~\u{a0}~\u{3000}~\u{feff}~\0~--~|";
    let tokens: Vec<&str> = tokens.split('~').collect();
    let paths = ["a", "b"].map(|name| folder.path().join(name));
    let mut results = 0;
    for round in 0..4000 {
        for path in &paths {
            let mut bytes = Vec::new();
            for _ in 0..round % 37 {
                if round % 10 == 0 {
                    bytes.push(random.u8(..));
                } else {
                    bytes.extend(random.choice(&tokens).unwrap().bytes());
                }
            }
            std::fs::write(path, bytes).unwrap();
        }
        let loader = Loader {
            encoding: random.choice([None, None, None, Some("gbk")]).unwrap(),
            any_bytes: false,
            may_map: false,
            budget: Budget::new(None),
            run_handle: &run_handle,
        };
        let Ok(input) = loader.load(&paths) else { continue };
        let job = JobSpec::builtin(random.choice(JOBS).unwrap()).unwrap();
        let mut scenario = Scenario::new(job, input);
        let options = &mut scenario.options;
        options.split_size = Some(random.u64(1..30));
        options.reducers = Some(2);
        options.read.skip_bad = random.bool();
        options.read.header = random.u8(..4) == 0;
        let on = random.choice([None, None, Some("2=1"), Some("child=x"), Some("1=3")]);
        options.columns.on = on.unwrap().map(String::from);
        let column = random.choice([None, None, Some("2"), Some("x")]);
        options.columns.column = column.unwrap().map(String::from);
        for trace in scenario.run_recorded(&run_handle).into_iter().flatten() {
            for step in 0..=trace.steps.last() {
                let json = explain::step_json(&trace, step);
                assert!(json["sentence"].as_str().is_some_and(|it| it.len() > 10), "{json}");
            }
            results += 1;
        }
    }
    assert!(results > 1000, "only {results} inputs got as far as a run");
}

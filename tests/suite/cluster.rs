//! The simulated cluster: the golden scripts in `tests/timelines`, and laws under random faults.
//!
//! A script is blocks with blank lines between them. A block has `#` comments, `maps` as
//! RECORDS/PAIRS, `reduces` as PAIRS/ROWS and the cluster's options, then `---` and the events.
//! `UPDATE_TIMELINES=1 cargo test cluster` rewrites what follows each `---`.

use std::fs;
use std::path::Path;

use mrlens::cluster::{
    Attempt, Kill, MapSize, Outcome, ReduceSize, Setup, Slow, TaskName, Timeline, WorkerId,
    Workload, simulate,
};
use mrlens::explain::timeline::sentence;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::model::seeded;

#[test]
fn each_script_prints_what_it_says() {
    let scripts = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/timelines"));
    let scripts: Vec<_> = scripts.unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!scripts.is_empty());
    for path in scripts {
        let written = fs::read_to_string(&path).unwrap();
        let blocks: Vec<String> = written.trim_end().split("\n\n").map(play).collect();
        let played = blocks.join("\n");
        if std::env::var_os("UPDATE_TIMELINES").is_some() {
            fs::write(&path, played).unwrap();
        } else {
            assert!(written == played, "{} should be:\n{played}", path.display());
        }
    }
}

/// A block with its real events.
fn play(block: &str) -> String {
    let commands = block.split("\n---").next().unwrap();
    let timeline = run(commands);
    let mut played = format!("{commands}\n---\n");
    for (n, event) in timeline.events.iter().enumerate() {
        played += &format!("{:>3}  {}\n", event.time, sentence(&timeline, n));
    }
    played
}

fn run(commands: &str) -> Timeline {
    let mut workload = Workload::default();
    let mut setup = Setup::default();
    for line in commands.lines() {
        let (command, rest) = line.split_once(' ').unwrap_or((line, ""));
        let sizes = rest.split(' ').map(|size| {
            let (read, written) = size.split_once('/').unwrap();
            (read.parse().unwrap(), written.parse().unwrap())
        });
        match command {
            "#" => {}
            "maps" => workload.maps.extend(sizes.map(map_size)),
            "reduces" => workload.reduces.extend(sizes.map(reduce_size)),
            "workers" => setup.workers = rest.parse().unwrap(),
            "kill" => setup.kills.push(rest.parse().unwrap()),
            "slow" => setup.slow.push(rest.parse().unwrap()),
            "no-backups" => setup.backups = false,
            _ => panic!("unknown command {command}"),
        }
    }
    simulate(&workload, &setup).unwrap()
}

fn map_size((records, pairs): (u64, u64)) -> MapSize {
    MapSize { records, pairs }
}

fn reduce_size((pairs, rows): (u64, u64)) -> ReduceSize {
    ReduceSize { pairs, rows }
}

#[test]
fn a_kill_at_or_after_the_end_changes_nothing() {
    let job = "maps 2/10 2/8\nreduces 18/4 0/0";
    let plain = run(job);
    assert_eq!(run(&format!("{job}\nkill 0@{}\nkill 1@{}", plain.end, u64::MAX)), plain);
}

#[test]
fn tasks_that_differ_a_little_get_no_backups() {
    let timeline = run("maps 2/10 2/8 2/6\nreduces 16/4 8/3");
    assert_eq!(timeline.attempts.len(), 5);
}

#[test]
fn a_bad_setup_is_refused() {
    let refusal = |setup| format!("{:#}", simulate(&Workload::default(), &setup).unwrap_err());
    assert!(refusal(Setup { workers: 0, ..Setup::default() }).contains("from 1 to 10,000"));
    let kills = vec!["4@1".parse().unwrap()];
    assert!(refusal(Setup { kills, ..Setup::default() }).contains("there is no worker 4"));
    assert!("1@-2".parse::<Kill>().is_err());
    assert!("1=0".parse::<Slow>().is_err());
    assert!("1=NaN".parse::<Slow>().is_err());
}

fn workloads() -> impl Strategy<Value = Workload> {
    let maps = vec((0..5_u64, 0..20_u64).prop_map(map_size), 0..10);
    let reduces = vec((0..40_u64, 0..10_u64).prop_map(reduce_size), 0..7);
    (maps, reduces).prop_map(|(maps, reduces)| Workload { maps, reduces })
}

fn setups() -> impl Strategy<Value = Setup> {
    (1..8_usize).prop_flat_map(|workers| {
        let worker = (0..workers).prop_map(WorkerId);
        let kill = (worker.clone(), 0..60_u64).prop_map(|(worker, at)| Kill { worker, at });
        let slow = (worker, 1.0..8.0).prop_map(|(worker, factor)| Slow { worker, factor });
        (vec(kill, 0..6), vec(slow, 0..3), any::<bool>())
            .prop_map(move |(kills, slow, backups)| Setup { workers, kills, slow, backups })
    })
}

fn each_task_is_committed_once(workload: &Workload, timeline: &Timeline) {
    let maps = (0..workload.maps.len()).map(TaskName::Map);
    let reduces = (0..workload.reduces.len()).map(TaskName::Reduce);
    for task in maps.chain(reduces) {
        let is_commit = |it: &&Attempt| it.task == task && it.outcome == Outcome::Done;
        let commits = timeline.attempts.iter().filter(is_commit).count();
        assert!(commits == 1 || (commits == 0 && timeline.has_failed), "{task}");
    }
}

fn workers_run_one_attempt_at_a_time_while_alive(timeline: &Timeline) {
    let mut free_from = vec![0; timeline.workers.len()];
    for attempt in &timeline.attempts {
        let died = timeline.workers[attempt.worker.0].died;
        assert!(free_from[attempt.worker.0] <= attempt.start && attempt.start < attempt.end);
        assert!(attempt.end <= died.unwrap_or(timeline.end));
        assert!(attempt.outcome != Outcome::Killed || died == Some(attempt.end));
        assert!(attempt.outcome != Outcome::Lost || (died.is_some() && attempt.task.is_map()));
        free_from[attempt.worker.0] = attempt.end;
    }
}

fn reducers_fetch_finished_maps_from_living_workers(workload: &Workload, timeline: &Timeline) {
    for reduce in timeline.attempts.iter().filter(|attempt| !attempt.task.is_map()) {
        let fetched = reduce.reducing_from.unwrap();
        let is_readable = |map: &&Attempt| {
            matches!(map.outcome, Outcome::Done | Outcome::Lost)
                && map.end <= reduce.start
                && timeline.workers[map.worker.0].died.is_none_or(|died| died >= fetched)
        };
        for task in (0..workload.maps.len()).map(TaskName::Map) {
            assert!(timeline.attempts.iter().filter(is_readable).any(|map| map.task == task));
        }
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn the_laws_hold_under_random_faults(workload in workloads(), setup in setups()) {
        let timeline = simulate(&workload, &setup).unwrap();
        each_task_is_committed_once(&workload, &timeline);
        workers_run_one_attempt_at_a_time_while_alive(&timeline);
        reducers_fetch_finished_maps_from_living_workers(&workload, &timeline);
        assert_eq!(timeline, simulate(&workload, &setup).unwrap());
        assert_eq!(timeline.has_failed, timeline.workers.iter().all(|it| it.died.is_some()));
        assert!(timeline.events.is_sorted_by_key(|event| event.time));
        for event in 0..timeline.events.len() {
            let sentence = sentence(&timeline, event);
            assert!(sentence.len() <= 160, "{sentence}");
        }
    }
}

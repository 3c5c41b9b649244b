use super::*;
use crate::scenario::samples;

/// Submits a word count with 2 reducers and a combiner, as many times as it is told to.
struct FakeDriver {
    job: Arc<dyn Job>,
    jobs_left: usize,
    prints: String,
}

fn words() -> Input {
    Input::from_texts([("a.txt", "owl fox owl\n")])
}

fn word_count() -> Scenario {
    let bundled = samples::catalog().iter().find(|job| job.name == "wordcount").unwrap();
    Scenario::new(bundled.spec(), words())
}

impl FakeDriver {
    fn new(jobs_left: usize) -> Self {
        let job = word_count().built_jobs(&RunHandle::default()).unwrap().remove(0);
        Self { job, jobs_left, prints: String::new() }
    }
}

impl Driver for FakeDriver {
    fn next_job(&mut self, _: &RunHandle) -> Result<Option<SubmittedJob>> {
        self.prints += &format!("{} left\n", self.jobs_left);
        if self.jobs_left == 0 {
            return Ok(None);
        }
        self.jobs_left -= 1;
        let defaults = Defaults { reducers: Some(2), uses_combiner: true, ..Defaults::default() };
        Ok(Some(SubmittedJob { job: Arc::clone(&self.job), input: words(), defaults }))
    }

    fn take_prints(&mut self) -> String {
        std::mem::take(&mut self.prints)
    }

    fn write_output(
        &mut self,
        _: &RunHandle,
        as_text: bool,
        sink: &mut dyn FnMut(String, &[u8]) -> Result<()>,
    ) -> Result<()> {
        sink("own/file".into(), if as_text { b"text" } else { b"binary" })
    }
}

fn record(scenario: &Scenario, jobs: usize, run_handle: &RunHandle) -> Result<Vec<Trace>> {
    let mut chain = Chain::new(scenario, run_handle, Recorder::new(scenario, run_handle));
    chain.run_driver(0, &mut FakeDriver::new(jobs), None)?;
    Ok(chain.runner.traces)
}

#[test]
fn each_submitted_job_is_a_round_with_what_the_driver_printed() {
    let run_handle = RunHandle::default();
    let traces = record(&word_count(), 2, &run_handle).unwrap();
    let prints: Vec<&str> = traces.iter().map(|trace| trace.driver_prints.as_str()).collect();
    assert_eq!(prints, ["2 left\n1 left\n", "0 left\n"]);
    assert_eq!(run_handle.take_prints(), "2 left\n1 left\n0 left\n");
}

#[test]
fn options_win_over_a_submitted_jobs_own_settings() {
    let mut scenario = word_count();
    let own = record(&scenario, 1, &RunHandle::default()).unwrap().remove(0);
    assert_eq!(own.settings().reducers, 2);
    assert_eq!(own.settings().combiner_passes, 1);

    scenario.options.reducers = Some(5);
    scenario.options.combiner_passes = Some(0);
    let changed = record(&scenario, 1, &RunHandle::default()).unwrap().remove(0);
    assert_eq!(changed.settings().reducers, 5);
    assert_eq!(changed.settings().combiner_passes, 0);
}

#[test]
fn the_output_is_only_what_the_driver_writes() {
    let scenario = word_count();
    let run_handle = RunHandle::default();
    let mut chain = Chain::new(&scenario, &run_handle, Summarizer::new(&scenario, &run_handle));
    let mut files = Vec::new();
    let sink = &mut |name, bytes: &[u8]| {
        files.push((name, bytes.to_vec()));
        Ok(())
    };
    let destination = Destination { sink, as_text: false };
    chain.run_driver(0, &mut FakeDriver::new(3), Some(destination)).unwrap();
    assert_eq!(files, [("own/file".to_string(), b"binary".to_vec())]);
    assert_eq!(chain.runner.summaries.len(), 3);
}

#[test]
fn a_driver_that_submits_nothing_is_an_error_with_its_prints() {
    let run_handle = RunHandle::default();
    let message = record(&word_count(), 0, &run_handle).err().unwrap().to_string();
    assert!(message.contains("without submitting a job"), "{message}");
    assert!(message.ends_with("It printed:\n0 left"), "{message}");
    assert_eq!(run_handle.take_prints(), "", "the user would read it twice");
}

#[test]
fn an_endless_driver_stops_at_the_limit_of_rounds() {
    let scenario = word_count();
    let run_handle = RunHandle::default();
    let mut chain = Chain::new(&scenario, &run_handle, Summarizer::new(&scenario, &run_handle));
    let error = chain.run_driver(0, &mut FakeDriver::new(usize::MAX), None).unwrap_err();
    assert!(error.to_string().contains("the limit is 1,000 rounds"), "{error}");
    assert_eq!(chain.runner.summaries.len(), limits::ROUNDS);
}

#[test]
fn a_partitioner_that_suits_none_of_the_submitted_jobs_is_refused() {
    let mut scenario = word_count();
    scenario.options.boundaries = vec!["g".into(), "p".into()];
    let traces = record(&scenario, 1, &RunHandle::default()).unwrap();
    assert_eq!(traces[0].settings().reducers, 3);

    scenario.options.boundaries.reverse();
    let run_handle = RunHandle::default();
    let error = record(&scenario, 2, &run_handle).err().unwrap();
    assert!(error.to_string().contains("in rising order"), "{error}");
    assert!(run_handle.take_prints().ends_with("0 left\n"), "a later job might have suited them");
}

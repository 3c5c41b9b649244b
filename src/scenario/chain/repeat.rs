//! The turns of the job that `--rounds` or `--until` repeats.

use anyhow::Result;

use super::{Chain, Destination};
use crate::engine::Fault;
use crate::input::{Input, lines};
use crate::scenario::feed::Feed;
use crate::scenario::round::{RoundRunner, rows_to_compare};
use crate::scenario::until::{Turn, Until};
use crate::trace::{LoopEnd, RowChanges};

impl<R: RoundRunner> Chain<'_, R> {
    /// Like [`Self::run_once`], but for as many turns as the options ask for.
    pub(super) fn repeat(
        &mut self,
        index: usize,
        mut input: Input,
        destination: Option<Destination>,
    ) -> Result<Option<Input>> {
        let scenario = self.scenario;
        let until = Until::of(scenario);
        let most_turns = scenario.options.most_turns();
        let is_last_job = index + 1 == scenario.jobs.len();
        self.feed = Feed::of(scenario)?;
        let mut number = 0;
        let output = loop {
            // Under `--feed`, every turn reads the input as the first did.
            let turn = if self.feed.is_some() { index } else { index + number };
            number += 1;
            if until.is_none() && number == most_turns && is_last_job {
                self.run_turn(turn, index, input.clone(), destination)?;
                self.note_changes_of_last_round(&input);
                return Ok(None);
            }

            self.counters.clear();
            let Some(output) = self.run_for_output(turn, index, input.clone())? else {
                return Ok(None);
            };
            let changes = self.compare(&input, &output, matches!(until, Some(Until::Unchanged)));
            if number == 2 {
                self.note_feed_without_effect(&output);
            }
            if let Some(feed) = &mut self.feed {
                feed.replace(&output, self.jobs.len() - 1)?;
            } else {
                input = output.clone();
            }

            if let Some(until) = &until {
                let turn = Turn { number, counters: &self.counters, changes: changes.as_ref() };
                if let Some(end) = until.end(&turn, scenario) {
                    self.end_loop(end)?;
                    break output;
                }
            } else if number == most_turns {
                break output;
            }
        };
        if self.runner.has_failed() {
            return Ok(None);
        }
        if !is_last_job {
            return Ok(Some(output));
        }
        if let Some(Destination { sink, .. }) = destination {
            for file in &output.files {
                // The name without the round's folder.
                let name = file.name.split_once('/').map_or(&file.name[..], |(_, name)| name);
                sink(name.into(), &file.text)?;
            }
        }
        Ok(None)
    }

    /// The rows that a turn on `input` replaces.
    fn rows_before<'r>(&'r self, input: &'r Input) -> Vec<&'r [u8]> {
        match &self.feed {
            Some(feed) => lines(feed.text.as_bytes()).map(|line| line.text).collect(),
            None => rows(input),
        }
    }

    /// What a turn changed, if that `is_needed` or will be shown.
    fn compare(&mut self, input: &Input, output: &Input, is_needed: bool) -> Option<RowChanges> {
        if !is_needed && self.runner.latest_trace().is_none() {
            return None;
        }
        let changes = RowChanges::between(self.rows_before(input), rows(output));
        if let Some(trace) = self.runner.latest_trace() {
            trace.changes = Some(changes.clone());
        }
        Some(changes)
    }

    /// No round reads the last one's output, so its rows are taken from its trace.
    fn note_changes_of_last_round(&mut self, input: &Input) {
        let Some(after) = self.runner.latest_trace().and_then(|trace| rows_to_compare(trace))
        else {
            return;
        };
        let after = after.iter().map(Vec::as_slice).collect();
        let changes = RowChanges::between(self.rows_before(input), after);
        if let Some(trace) = self.runner.latest_trace() {
            trace.changes = Some(changes);
        }
    }

    /// A job that opens the user's file by another path would seem to finish at once.
    fn note_feed_without_effect(&mut self, output: &Input) {
        let Some(feed) = &self.feed else { return };
        if RowChanges::between(self.rows_before(output), rows(output)).count() == 0 {
            self.notices.push(format!(
                "a new {0} made no difference to the output. If it should have, see that the job \
                 opens it as plain {0}, in its working folder, and that its arguments name that file",
                feed.name()
            ));
        }
    }

    /// Rounds that are kept stay to be looked at, so there a failure is no error.
    fn end_loop(&mut self, end: LoopEnd) -> Result<()> {
        if let LoopEnd::Finished(message) = &end {
            self.notices.push(message.clone());
        }
        if let Some(trace) = self.runner.latest_trace() {
            trace.loop_end = Some(end);
        } else if let LoopEnd::Failed(message) = end {
            return Err(Fault::new(message).into());
        }
        Ok(())
    }
}

fn rows(input: &Input) -> Vec<&[u8]> {
    input.files.iter().flat_map(|file| file.lines()).map(|line| line.text).collect()
}

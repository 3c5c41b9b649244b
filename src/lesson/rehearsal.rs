//! Running a lesson's stops before it opens, so that no mistake waits for the lecture.

use anyhow::{Context, Result, bail};

use super::figures::{self, Figures};
use super::{Lesson, Stop, View, fit, wrong_stop};
use crate::check::check;
use crate::explain;
use crate::run_handle::RunHandle;
use crate::scenario::{Options, Scenario};
use crate::text::{count, list};
use crate::trace::{Anchor, Phase, Trace};

impl Lesson {
    /// Finds the mistakes that only a run shows. This runs the lesson's code.
    pub fn rehearse(&self, start: &Scenario, run_handle: &RunHandle) -> Result<()> {
        let mut traces = Vec::new();
        let mut scenario = start.clone();
        for (index, stop) in self.stops.iter().enumerate() {
            self.apply_stop(index, &mut scenario)?;
            if index == 0 || stop.changes_the_run() {
                // A lesson may break its code or its input on purpose, but not its settings.
                let must_run = !traces.is_empty() && !stop.changes_code_or_input();
                traces.clear();
                match scenario.run_recorded(run_handle) {
                    Ok(recorded) => traces = recorded,
                    Err(error) if must_run => return Err(error.context(wrong_stop(index))),
                    Err(_) => run_handle.check()?,
                }
            }
            self.rehearse_finding(stop, &scenario, run_handle).context(wrong_stop(index))?;
            // Where the job fails, the stop shows the failure, whatever its position is.
            if traces.last().is_some_and(|trace| trace.failure().is_none()) {
                self.rehearse_stop(index, &traces, &scenario.options).context(wrong_stop(index))?;
            }
        }
        Ok(())
    }

    /// Where a stop stands in its run, which has a trace for each round.
    pub fn figures_at<'a>(
        &self,
        stop: usize,
        traces: &'a [Trace],
        options: &'a Options,
    ) -> Figures<'a> {
        let anchor = self.anchor_at(stop).cloned().unwrap_or_default();
        let trace = &traces[anchor.round.unwrap_or(1).clamp(1, traces.len()) - 1];
        Figures {
            trace,
            step: trace.resolve(&anchor),
            rounds: traces.len(),
            options,
            moment: self.moment_at(stop),
        }
    }

    fn rehearse_stop(&self, index: usize, traces: &[Trace], options: &Options) -> Result<()> {
        let stop = &self.stops[index];
        let figures = self.figures_at(index, traces, options);
        if let Some(anchor) = &stop.at {
            check_position(anchor, figures)?;
        }
        check_texts(stop, figures)?;
        if stop.view == Some(View::Timeline) {
            return check_timeline(stop, figures);
        }
        if stop.view == Some(View::Code) && figures.trace.info().source.is_none() {
            bail!("it shows the code, and this job has none to show. Choose another \"view\"");
        }
        // From the partition phase to reduce, a step with only one possible answer just shows.
        let phase = figures.trace.steps.get(figures.step).kind.phase();
        if stop.question
            && !(Phase::Partition..=Phase::Reduce).contains(&phase)
            && explain::question(figures.trace, figures.step).is_none()
        {
            bail!(
                "it has \"question\": true, and this step has nothing to ask. Move it to a record, \
                 a key or the last step, or write your own with \"ask\""
            );
        }
        Ok(())
    }

    fn rehearse_finding(
        &self,
        stop: &Stop,
        scenario: &Scenario,
        run_handle: &RunHandle,
    ) -> Result<()> {
        let Some(wanted) = &stop.finding else { return Ok(()) };
        let verdict = check(scenario, &self.check, run_handle)?;
        let found: Vec<&str> = verdict.findings.iter().map(|it| it.cause.name()).collect();
        if found.is_empty() {
            bail!("the check finds nothing here. Remove \"finding\": {wanted:?}");
        }
        if !found.contains(&wanted.as_str()) {
            bail!(
                "the check does not find {wanted:?} here. Name one that it finds: {}",
                list(found)
            );
        }
        Ok(())
    }
}

fn check_timeline(stop: &Stop, figures: Figures) -> Result<()> {
    let timeline = figures.timeline()?;
    let event = figures.moment.event_in(&timeline)?;
    if stop.question && explain::timeline_question(&timeline, event).is_none() {
        bail!(
            "it has \"question\": true, and this moment has nothing to ask. Move it to a \"death\" \
             or the first \"rerun\" after one, or write your own with \"ask\""
        );
    }
    Ok(())
}

fn check_position(anchor: &Anchor, Figures { trace, rounds, .. }: Figures) -> Result<()> {
    if let Some(round) = anchor.round
        && !(1..=rounds).contains(&round)
    {
        bail!("there is no round {round}: the run has {}. Count from 1", count(rounds, "round"));
    }
    let phase = format!("{:?}", anchor.phase).to_lowercase();
    if let Some(record) = &anchor.record {
        let in_map = Anchor { phase: Phase::Map, key: None, ..anchor.clone() };
        if !trace.runs_programs() && trace.resolve_exactly(&in_map).is_none() {
            let files = list(trace.input().files.iter().map(|file| file.short_name()));
            bail!("there is no record {record:?}. Write FILE:LINE, with a line of {files}");
        }
    } else if let Some(key) = &anchor.key
        && trace.find_key(key).is_none()
    {
        let mappers = trace.mappers().map(|mapper| trace.emitted(mapper));
        let keys = mappers.flat_map(|groups| groups.iter()).take(3);
        let examples = list(keys.map(|group| format!("{:?}", trace.key_text(group.key()))));
        bail!(
            "there is no key {key:?} in its {phase} phase. Write a key as the screen shows it, \
             such as {examples}"
        );
    }
    Ok(())
}

fn check_texts(stop: &Stop, figures: Figures) -> Result<()> {
    for name in stop.texts().into_iter().flat_map(figures::names_in) {
        figures.get(name).with_context(|| format!("{{{name}}} cannot be filled in"))?;
    }
    let fill = |text: &str| figures::fill(text, Some(figures));
    fit::check_caption(&fill(&stop.caption), stop.view)?;
    let Some(question) = &stop.own_question else { return Ok(()) };
    let question = question.filled(fill);
    for (index, choice) in question.choices.iter().enumerate() {
        if question.choices[..index].contains(choice) {
            bail!("two of its choices are both {choice:?}. Change one");
        }
    }
    fit::check_question(&question)?;
    let Some(function) = question.code else { return Ok(()) };
    let trace = figures.trace;
    let lines = trace.lines_of_function(function, trace.steps.get(figures.step));
    let source = trace.info().source.as_ref();
    let code = source.zip(lines).map(|(source, lines)| source.lines_in(lines)).unwrap_or_default();
    if code.is_empty() {
        bail!("its \"code\" names a function that this job does not have. Name another");
    }
    fit::check_question_with_code(&question, code.len())
}

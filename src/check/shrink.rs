//! Making a finding small: drop lines for as long as it still shows, and the budget lasts.

use anyhow::Result;

use super::trial::{Checker, Trial};

/// The budget is counted in runs, so that the example does not depend on the clock.
const RUNS_OF_ONE_ROUND: usize = 240;
/// A chain may run this many rounds, but at least [`LEAST_RUNS`] times.
const ROUNDS_OF_A_CHAIN: usize = 60;
const LEAST_RUNS: usize = 12;
/// A finding that shows by chance would spend any budget on its [`CONFIRMATIONS`].
const MOST_RUNS_BY_CHANCE: usize = 60;
/// Most faults show on almost any lines, so an input of more than [`MANY_LINES`] is first cut to
/// starts of these lengths.
const SHORT_STARTS: [usize; 2] = [4, 32];
const MANY_LINES: usize = 64;
/// With this few lines, dropping one moves every split, so other splits get a try too.
const FEW_LINES: usize = 8;
/// A finding that shows by chance must show this many more times in a row on fewer lines. The very
/// fewest would show it only half of the time, and so would the command that opens it.
const CONFIRMATIONS: usize = 11;

/// Some lines of the input, and a trial that fails on them.
pub struct Shrunk<'a> {
    /// Counted from 1, through all inputs. `None` for all of them.
    pub lines: Option<Vec<usize>>,
    /// The checker on those lines, which remembers the trial's outputs.
    pub checker: Option<Checker<'a>>,
    pub trial: Trial,
    /// Whether it stopped while lines were still to be tried.
    pub was_cut_short: bool,
}

/// `trial` fails on the whole input, and is one of its cause's `trials`.
pub fn shrink<'a>(checker: &Checker<'a>, trial: Trial, trials: &[Trial]) -> Result<Shrunk<'a>> {
    let all: usize = checker.scenario.input.files.iter().map(|file| file.lines().count()).sum();
    let budget = checker.goals.shrink_runs.unwrap_or(usual_budget(trial, checker.rounds.len()));
    let mut search = Search {
        checker,
        trials,
        trial,
        kept: (1..=all).collect(),
        on_kept: None,
        runs_left: budget,
        was_cut_short: false,
    };
    if all > MANY_LINES {
        search.try_short_starts()?;
        // These lines are read at a glance, and each one less would cost several runs of a chain.
        let is_readable = search.kept.len() <= SHORT_STARTS[0];
        if is_readable && checker.rounds.len() > 1 && checker.goals.shrink_runs.is_none() {
            search.runs_left = 0;
        }
    }
    search.drop_chunks()?;
    if let Some(on_kept) = &search.on_kept {
        checker.remember_example(&search.kept, on_kept);
    }
    Ok(Shrunk {
        lines: (search.kept.len() < all).then_some(search.kept),
        checker: search.on_kept,
        trial: search.trial,
        was_cut_short: search.was_cut_short,
    })
}

fn usual_budget(trial: Trial, rounds: usize) -> usize {
    if rounds > 1 {
        LEAST_RUNS.max(ROUNDS_OF_A_CHAIN / rounds)
    } else if trial.cause.shows_by_chance() {
        MOST_RUNS_BY_CHANCE
    } else {
        RUNS_OF_ONE_ROUND
    }
}

struct Search<'a, 'b> {
    checker: &'b Checker<'a>,
    trials: &'b [Trial],
    /// It fails on the lines that are `kept`.
    trial: Trial,
    kept: Vec<usize>,
    on_kept: Option<Checker<'a>>,
    runs_left: usize,
    was_cut_short: bool,
}

impl Search<'_, '_> {
    fn try_short_starts(&mut self) -> Result<()> {
        for length in SHORT_STARTS {
            if length < self.kept.len() {
                self.try_lines(self.kept[..length].to_vec(), &[self.trial])?;
            }
        }
        Ok(())
    }

    /// Tries to drop half of the lines at a time, then a quarter, and so on down to single lines.
    fn drop_chunks(&mut self) -> Result<()> {
        let mut chunk = self.kept.len().div_ceil(2);
        while chunk > 0 && !self.was_cut_short {
            let kept_before = self.kept.len();
            // From the back, so that a header and the first examples tend to stay.
            let mut end = self.kept.len();
            while end > 0 && !self.was_cut_short {
                let start = end.saturating_sub(chunk);
                let fewer = [&self.kept[..start], &self.kept[end..]].concat();
                let mut candidates = vec![self.trial];
                if fewer.len() <= FEW_LINES && chunk == 1 && self.trial.cause.depends_on_splits() {
                    candidates.extend(self.trials.iter().take(2));
                }
                self.try_lines(fewer, &candidates)?;
                end = start;
            }
            if chunk > 1 {
                chunk = chunk.div_ceil(2).min(self.kept.len().div_ceil(2));
            } else if self.kept.len() == kept_before || self.trial.cause.shows_by_chance() {
                break;
            }
        }
        Ok(())
    }

    /// Keeps only `lines` if one of the candidates fails on them. A try that has begun is finished.
    fn try_lines(&mut self, lines: Vec<usize>, candidates: &[Trial]) -> Result<()> {
        if lines.is_empty() {
            return Ok(());
        }
        if self.runs_left == 0 {
            self.was_cut_short = true;
            return Ok(());
        }
        let checker = self.checker.on_lines(&lines);
        let outcome = reliably_failing(&checker, candidates);
        self.runs_left = self.runs_left.saturating_sub(checker.runs.get());
        // A job may be unable to read what is left, so an error is no reason to stop.
        if let Ok(Some(failing)) = outcome {
            self.kept = lines;
            self.on_kept = Some(checker);
            self.trial = failing;
        }
        Ok(self.checker.run_handle.check()?)
    }
}

fn reliably_failing(checker: &Checker, candidates: &[Trial]) -> Result<Option<Trial>> {
    let Some(trial) = checker.first_failing(candidates)? else { return Ok(None) };
    if trial.cause.shows_by_chance() && !checker.keeps_failing(trial, CONFIRMATIONS)? {
        return Ok(None);
    }
    Ok(Some(trial))
}

//! Making a finding small: drop lines for as long as it still shows.

use anyhow::Result;

use super::trial::{Checker, Trial};

/// Each try reruns the job, so the search stops here even if more could go.
const MOST_TRIES: usize = 120;
/// With this few lines, dropping one moves every split, so other splits get a try too.
const FEW_LINES: usize = 8;

/// Fewer lines than the whole input, and a trial that still fails on them.
pub struct Shrunk {
    /// Counted from 1, through all inputs.
    pub lines: Vec<usize>,
    pub trial: Trial,
}

/// Tries to drop half of the lines at a time, then a quarter, and so on down to single lines.
/// `None` if all are needed.
pub fn shrink(checker: &Checker, mut trial: Trial, trials: &[Trial]) -> Result<Option<Shrunk>> {
    let all: usize = checker.scenario.input.files.iter().map(|file| file.lines().count()).sum();
    let mut kept: Vec<usize> = (1..=all).collect();
    let mut tries = 0;
    let mut chunk = all.div_ceil(2);
    while chunk > 0 && tries < MOST_TRIES {
        let kept_before = kept.len();
        // From the back, so that a header and the first examples tend to stay.
        let mut end = kept.len();
        while end > 0 && tries < MOST_TRIES {
            let start = end.saturating_sub(chunk);
            let fewer = [&kept[..start], &kept[end..]].concat();
            let mut candidates = vec![trial];
            if fewer.len() <= FEW_LINES && chunk == 1 && trial.cause.depends_on_splits() {
                candidates.extend_from_slice(&trials[..2]);
            }
            tries += 1;
            // A job may be unable to read what is left, so an error is no reason to stop.
            if !fewer.is_empty()
                && let Ok(Some(failing)) = checker.on_lines(&fewer).first_failing(&candidates)
            {
                kept = fewer;
                trial = failing;
            }
            checker.run_handle.check()?;
            end = start;
        }
        if chunk > 1 {
            chunk = chunk.div_ceil(2).min(kept.len().div_ceil(2));
        } else if kept.len() == kept_before {
            break;
        }
    }
    Ok((kept.len() < all).then_some(Shrunk { lines: kept, trial }))
}

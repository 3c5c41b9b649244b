//! Making a finding small: drop lines for as long as it still shows.

use anyhow::Result;

use super::trial::{Checker, Trial};

/// Each try reruns the job, so the search stops here even if more could go.
const MOST_TRIES: usize = 120;
/// With this few lines, dropping one moves every split, so other splits get a try too.
const FEW_LINES: usize = 8;

/// The lines that are enough, and the trial that fails on them. `None` if all are needed.
pub fn shrink(
    checker: &Checker,
    mut trial: Trial,
    trials: &[Trial],
) -> Result<Option<(Vec<usize>, Trial)>> {
    let all: usize = checker.scenario.input.files.iter().map(|file| file.lines().count()).sum();
    let (mut kept, mut tries): (Vec<usize>, _) = ((1..=all).collect(), 0);
    let mut chunk = all.div_ceil(2);
    while chunk > 0 && tries < MOST_TRIES {
        let mut end = kept.len();
        let before = kept.len();
        // From the back, so that a header and the first examples tend to stay.
        while end > 0 && tries < MOST_TRIES {
            let start = end.saturating_sub(chunk);
            let fewer = [&kept[..start], &kept[end..]].concat();
            let others =
                if fewer.len() <= FEW_LINES && chunk == 1 && trial.cause.depends_on_splits() {
                    &trials[..2]
                } else {
                    &[]
                };
            tries += 1;
            // A job may be unable to read what is left, which is no reason to stop.
            let failing = (!fewer.is_empty())
                .then(|| checker.on_lines(&fewer).first_failing(&[&[trial], others].concat()).ok())
                .flatten();
            checker.run_handle.check()?;
            if let Some(failing) = failing.flatten() {
                kept = fewer;
                trial = failing;
            }
            end = start;
        }
        chunk = if chunk == 1 {
            usize::from(kept.len() < before)
        } else {
            chunk.div_ceil(2).min(kept.len().div_ceil(2))
        };
    }
    Ok((kept.len() < all).then_some((kept, trial)))
}

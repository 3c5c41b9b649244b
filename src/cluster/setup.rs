//! The cluster that a user asks for: its size, its faults, and whether it runs backups.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Error, Result, bail};
use serde::{Deserialize, Serialize};

use super::{Time, WorkerId};
use crate::limits;
use crate::text::{count, quoted, thousands};

#[derive(Debug, Clone, PartialEq)]
pub struct Setup {
    pub workers: usize,
    /// A worker that is killed twice dies at the earlier time.
    pub kills: Vec<Kill>,
    /// Of two factors for one worker, the later counts.
    pub slow: Vec<Slow>,
    pub backups: bool,
}

impl Default for Setup {
    fn default() -> Self {
        Self { workers: 4, kills: Vec::new(), slow: Vec::new(), backups: true }
    }
}

impl Setup {
    /// Refuses a cluster that cannot be simulated.
    pub fn check(&self) -> Result<()> {
        if !(1..=limits::WORKERS).contains(&self.workers) {
            bail!("--workers must be from 1 to {}", thousands(limits::WORKERS));
        }
        for kill in &self.kills {
            self.check_worker(kill.worker).with_context(|| format!("--kill {kill}"))?;
        }
        for slow in &self.slow {
            self.check_worker(slow.worker).with_context(|| format!("--slow {slow}"))?;
            check_factor(slow.factor).with_context(|| format!("--slow {slow}"))?;
        }
        Ok(())
    }

    fn check_worker(&self, worker: WorkerId) -> Result<()> {
        if worker.0 >= self.workers {
            bail!(
                "there is no worker {}. The cluster has {}, counted from 0. Name another, or raise --workers",
                worker.0,
                count(self.workers, "worker")
            );
        }
        Ok(())
    }
}

/// A worker dies, for good. It is written `WORKER@TIME`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Kill {
    pub worker: WorkerId,
    pub at: Time,
}

/// A worker takes `factor` times as long over every task. It is written `WORKER=FACTOR`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Slow {
    pub worker: WorkerId,
    pub factor: f64,
}

fn check_factor(factor: f64) -> Result<()> {
    if !(1.0..=limits::SLOWDOWN as f64).contains(&factor) {
        bail!(
            "the factor says how many times as long the worker takes, and must be from 1 to {}",
            thousands(limits::SLOWDOWN)
        );
    }
    Ok(())
}

/// Reads a worker and a number. The worker is `1`, or `w1` as on the screen.
fn worker_and_number<N: FromStr>(text: &str, separator: char) -> Option<(WorkerId, N)> {
    let (worker, number) = text.split_once(separator)?;
    let worker = worker.trim().trim_start_matches(['w', 'W']).parse().ok()?;
    Some((WorkerId(worker), number.trim().parse().ok()?))
}

impl FromStr for Kill {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let Some((worker, at)) = worker_and_number(text, '@') else {
            bail!("{} is not WORKER@TIME in whole numbers, such as 1@7", quoted(text));
        };
        Ok(Self { worker, at })
    }
}

impl FromStr for Slow {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let Some((worker, factor)) = worker_and_number(text, '=') else {
            bail!("{} is not WORKER=FACTOR, such as 1=4", quoted(text));
        };
        check_factor(factor)?;
        Ok(Self { worker, factor })
    }
}

impl fmt::Display for Kill {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}@{}", self.worker.0, self.at)
    }
}

impl fmt::Display for Slow {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}={}", self.worker.0, self.factor)
    }
}

impl TryFrom<String> for Kill {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl TryFrom<String> for Slow {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Kill> for String {
    fn from(kill: Kill) -> Self {
        kill.to_string()
    }
}

impl From<Slow> for String {
    fn from(slow: Slow) -> Self {
        slow.to_string()
    }
}

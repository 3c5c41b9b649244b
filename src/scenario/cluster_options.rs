//! The options for the simulated cluster. They change the timeline, and never the run.

use serde::{Deserialize, Serialize};

use crate::cluster::{Kill, Setup, Slow};
use crate::limits;

#[derive(Debug, Clone, Default, PartialEq, clap::Args, Serialize, Deserialize)]
#[command(next_help_heading = "The simulated cluster, for explore, timeline and partitions")]
#[serde(default)]
pub struct ClusterOptions {
    /// How many workers. They count from 0 [default: 4]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = parse_workers)]
    pub workers: Option<usize>,
    /// Kill worker W at time T, such as 1@5. Repeat it to kill more
    #[arg(long, value_name = "W@T", value_delimiter = ',', allow_hyphen_values = true)]
    pub kill: Vec<Kill>,
    /// Make worker W take FACTOR times as long, such as 2=3. Repeat it to slow more
    #[arg(long, value_name = "W=FACTOR", value_delimiter = ',', allow_hyphen_values = true)]
    pub slow: Vec<Slow>,
    /// Start no backup attempts of tasks that lag
    #[arg(long)]
    pub no_backups: bool,
}

fn parse_workers(text: &str) -> Result<usize, String> {
    match text.parse() {
        Ok(workers @ 1..=limits::WORKERS) => Ok(workers),
        _ => Err(format!("give a whole number from 1 to {}", limits::WORKERS)),
    }
}

impl ClusterOptions {
    pub(super) fn of(setup: &Setup) -> Self {
        let is_usual_size = setup.workers == Setup::default().workers;
        Self {
            workers: if is_usual_size { None } else { Some(setup.workers) },
            kill: setup.kills.clone(),
            slow: setup.slow.clone(),
            no_backups: !setup.backups,
        }
    }

    pub(super) fn setup(&self) -> Setup {
        Setup {
            workers: self.workers.unwrap_or(Setup::default().workers),
            kills: self.kill.clone(),
            slow: self.slow.clone(),
            backups: !self.no_backups,
        }
    }

    /// One of the flags that are set, if any is.
    pub fn first_flag(&self) -> Option<&'static str> {
        if self.workers.is_some() {
            Some("--workers")
        } else if !self.kill.is_empty() {
            Some("--kill")
        } else if !self.slow.is_empty() {
            Some("--slow")
        } else if self.no_backups {
            Some("--no-backups")
        } else {
            None
        }
    }
}

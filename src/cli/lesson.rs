//! `mrlens lesson`: a guided tour, bundled or a lecturer's own.

use std::io::IsTerminal;
use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};

use super::job::Usage;
use super::{console, explore};
use crate::lesson::{self, Lesson};
use crate::run_handle::RunHandle;
use crate::scenario::{Machine, Saved};
use crate::tui::Opened;

#[derive(clap::Args)]
pub struct Args {
    /// A bundled lesson or a lesson file [default: list the bundled ones]
    #[arg(value_name = "NAME|FILE")]
    lesson: Option<String>,
    #[command(flatten)]
    machine: Machine,
}

pub fn main(args: Args) -> Result<()> {
    let Some(name) = args.lesson else { return console::print(listing()?.as_bytes()) };
    let machine = args.machine.clone();
    if let Some(bundled) = lesson::bundled()?.into_iter().find(|bundled| bundled.name == name) {
        return explore::start(
            args.machine,
            Some(Box::new(move |run_handle| Opened::bundled(&bundled.saved, &machine, run_handle))),
        );
    }
    let path = PathBuf::from(&name);
    if !path.exists() {
        bail!(Usage(anyhow!(
            "there is no lesson or file {name}. `mrlens lesson` lists the lessons"
        )));
    }
    let saved = Saved::read(&path)?;
    if Lesson::of(&saved)?.is_none() {
        bail!(
            "{name} has no \"stops\", so it is not a lesson yet. Add some, or open it with: \
             mrlens explore {name}"
        );
    }
    // Without a terminal it cannot be shown, but its mistakes can still be named.
    if !std::io::stdout().is_terminal() {
        Opened::saved(&saved, None, &machine, &RunHandle::default())?;
    }
    explore::start(
        args.machine,
        Some(Box::new(move |run_handle| Opened::saved(&saved, Some(path), &machine, run_handle))),
    )
}

pub fn listing() -> Result<String> {
    let lines = lesson::bundled()?
        .into_iter()
        .map(|bundled| format!("  {:<18}{}\n", bundled.name, bundled.lesson.title));
    Ok(format!("Lessons (mrlens lesson NAME)\n{}", lines.collect::<String>()))
}

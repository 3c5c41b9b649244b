//! `mrlens diagram`: the whole dataflow as SVG.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::console::{self, Console};
use super::job::JobArgs;
use crate::text::quoted;
use crate::trace::Subject;
use crate::{diagram, files};

#[derive(clap::Args)]
pub struct Args {
    /// Write to this new file [default: stdout]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Highlight this key's path
    #[arg(long, allow_hyphen_values = true)]
    key: Option<String>,
    /// Leave the groups and the output empty, as a worksheet
    #[arg(long)]
    blank: bool,
    #[command(flatten)]
    pub job: JobArgs,
}

pub fn main(args: Args) -> Result<()> {
    if let Some(path) = &args.output
        && files::exists(path)
    {
        bail!("{} already exists. Name a new file, or remove it first", path.display());
    }
    let trace = args.job.record_last(&Console::new())?;
    let mut focus = None;
    if let Some(text) = &args.key {
        let Some(key) = trace.find_key(text) else { bail!("no pair has the key {}", quoted(text)) };
        focus = Some(trace.follow(Subject::Key(key)));
    }
    let svg = diagram::draw(&trace, focus.as_ref(), args.blank);
    match args.output {
        Some(path) => files::save(&path, svg.as_bytes(), false),
        None => console::print(svg.as_bytes()),
    }
}

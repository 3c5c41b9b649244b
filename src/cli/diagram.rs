//! `mrlens diagram`: the whole dataflow as SVG.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::console::{self, Console};
use super::job::JobArgs;
use crate::diagram::{Blank, Round};
use crate::text::quoted;
use crate::trace::Subject;
use crate::{diagram, files};

#[derive(clap::Args)]
pub struct Args {
    /// Write to this new .svg file [default: stdout]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Highlight this key's path
    #[arg(long, allow_hyphen_values = true)]
    key: Option<String>,
    /// Make an A4 worksheet, with these columns left empty [default: groups,output]
    #[arg(long, value_name = "COLUMNS", num_args = 0..=1, require_equals = true)]
    #[arg(value_delimiter = ',', ignore_case = true, default_missing_value = "groups,output")]
    blank: Vec<Blank>,
    /// Draw this round of a chain, counted from 1 [default: the last]
    #[arg(long, value_name = "N")]
    round: Option<usize>,
    #[command(flatten)]
    pub job: JobArgs,
}

pub fn main(args: Args) -> Result<()> {
    if let Some(path) = &args.output {
        check_name(path)?;
    }
    let chosen = args.job.record_round(args.round, &Console::new())?;
    let round = Round { number: chosen.number, of: chosen.of };
    let trace = &chosen.trace;
    let mut focus = None;
    if let Some(text) = &args.key {
        let Some(key) = trace.find_key(text) else { bail!("no pair has the key {}", quoted(text)) };
        focus = Some(trace.follow(Subject::Key(key)));
    }
    let svg = diagram::draw(trace, round, focus.as_ref(), &args.blank);
    match args.output {
        Some(path) => files::save(&path, svg.as_bytes(), false),
        None => console::print(svg.as_bytes()),
    }
}

pub fn check_name(path: &Path) -> Result<()> {
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg")) {
        bail!(
            "a diagram is SVG, so {} is the wrong name for it. Use -o {}. For PNG or PDF, convert \
             that file with a program such as rsvg-convert",
            path.display(),
            path.with_extension("svg").display()
        );
    }
    if files::exists(path) {
        bail!("{} already exists. Name a new file, or remove it first", path.display());
    }
    Ok(())
}

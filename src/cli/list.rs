//! `mrlens list`: what is inside the binary.

use anyhow::Result;

use super::{console, lesson};
use crate::jobs::JobSpec;
use crate::scenario::samples;

pub fn main() -> Result<()> {
    let mut text = String::new();
    for (heading, builtin) in
        [("Built-in jobs, and their samples (--sample NAME)", true), ("Jobs in Python", false)]
    {
        text += &format!("{heading}\n");
        for job in
            samples::catalog().iter().filter(|job| JobSpec::builtin(&job.name).is_some() == builtin)
        {
            text += &format!("  {:<18}{}\n", job.name, job.teaches);
            text.extend(
                job.datasets
                    .iter()
                    .map(|dataset| format!("    {:<16}{}\n", dataset.name, dataset.about)),
            );
        }
        text += "\n";
    }
    console::print((text + &lesson::listing()?).as_bytes())
}

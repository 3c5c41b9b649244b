//! `mrlens list`: what is inside the binary.

use anyhow::Result;

use super::{console, lesson};
use crate::scenario::samples;

pub fn main() -> Result<()> {
    let (classic, others): (_, Vec<_>) =
        samples::catalog().iter().partition(|job| job.is_classic());
    let (in_java, in_python) = others.into_iter().partition(|job| job.is_java());
    let mut text = section("Built-in jobs, and their samples (--sample NAME)", classic);
    text += &section("Jobs in Python", in_python);
    text += &section("Jobs in Java", in_java);
    text += &lesson::listing()?;
    console::print(text.as_bytes())
}

fn section(heading: &str, jobs: Vec<&samples::BundledJob>) -> String {
    let mut text = format!("{heading}\n");
    for job in jobs {
        text += &format!("  {:<18}{}\n", job.name, job.teaches);
        for dataset in &job.datasets {
            text += &format!("    {:<16}{}\n", dataset.name, dataset.about);
        }
    }
    text + "\n"
}

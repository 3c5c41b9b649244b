//! Tests of behaviour, in one binary so that it is linked once.
#![allow(clippy::unwrap_used, reason = "a test should stop at the first surprise")]

#[cfg(unix)]
mod cases;
#[cfg(unix)]
mod check_runs;
mod cluster;
#[cfg(unix)]
mod docs;
mod driver;
mod explorer;
mod format_1;
mod imports;
#[cfg(unix)]
mod java;
mod jobs;
mod lesson_format;
mod lessons;
#[cfg(unix)]
mod lineage;
mod loops;
mod model;
mod one_pipeline;
#[cfg(unix)]
mod phases;
mod pseudocode;
mod questions;
mod saved;
mod screens;
mod setup_steps;
mod several_files;
mod tasks;
#[cfg(unix)]
mod terminal;
mod timeline_screen;

//! The fields that a lesson may have. A lesson is written by hand, so any other is a slip.

use anyhow::{Result, bail};
use serde_json::Value;

const TOP: &[&str] = &[
    "mrlens",
    "title",
    "jobs",
    "dataset",
    "input",
    "options",
    "side_files",
    "repeated",
    "partitioned",
    "position",
    "check",
    "stops",
];
const INPUT: &[&str] = &["name", "text", "path", "input", "size", "crc32"];
const SIDE_FILE: &[&str] = &["name", "text", "path", "unshipped", "size", "crc32"];
const PYTHON_JOB: &[&str] = &["name", "code"];
const JAVA_JOB: &[&str] = &["name", "sources", "jars", "main", "arguments"];

pub fn check_lesson(lesson: &Value) -> Result<()> {
    let items = |field: &str| lesson[field].as_array().into_iter().flatten();
    check(lesson, TOP, "the lesson")?;
    for file in items("input") {
        check(file, INPUT, "a file in \"input\"")?;
    }
    for file in items("side_files") {
        check(file, SIDE_FILE, "a file in \"side_files\"")?;
    }
    for job in items("jobs") {
        check(&job["python"], PYTHON_JOB, "a job in \"jobs\"")?;
        check(&job["java"], JAVA_JOB, "a job in \"jobs\"")?;
    }
    Ok(())
}

fn check(object: &Value, known: &[&str], place: &str) -> Result<()> {
    for field in object.as_object().into_iter().flat_map(|fields| fields.keys()) {
        if !known.contains(&field.as_str()) {
            bail!("{place} has an unknown field {field:?}. Use one of {}", known.join(", "));
        }
    }
    Ok(())
}

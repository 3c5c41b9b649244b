//! Compiling `assets/java` against the user's own Hadoop, once.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail};
use include_dir::{Dir, File, include_dir};

use super::cache;
use super::jdk::Jdk;
use crate::jobs::java::folder::has_ending;
use crate::text::lossy;

static RUNNER: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/java");

/// The folder of the runner's classes and resources.
pub fn compiled(jdk: &Jdk, class_path: &[PathBuf]) -> Result<PathBuf> {
    let files = files_in(&RUNNER);
    let texts: Vec<_> = files.iter().map(|file| (file.path(), file.contents())).collect();
    let name = cache::name("java-runner", (texts, jdk, class_path));
    if let Some(cache) = cache::folder() {
        let classes = cache.join(name);
        if classes.is_dir() {
            return Ok(classes);
        }
        if let Ok(unfinished) = tempfile::tempdir_in(cache) {
            compile(&files, jdk, class_path, unfinished.path())?;
            // Another mrlens may have been quicker, and then its classes are as good.
            if let Err(error) = fs::rename(unfinished.path(), &classes)
                && !classes.is_dir()
            {
                bail!("cannot write {}: {error}", classes.display());
            }
            return Ok(classes);
        }
    }
    let classes = tempfile::Builder::new().prefix("mrlens-java-runner-").tempdir()?;
    compile(&files, jdk, class_path, classes.path())?;
    Ok(classes.keep())
}

fn files_in(folder: &'static Dir) -> Vec<&'static File<'static>> {
    folder.files().chain(folder.dirs().flat_map(files_in)).collect()
}

fn compile(files: &[&File], jdk: &Jdk, class_path: &[PathBuf], classes: &Path) -> Result<()> {
    let sources = tempfile::tempdir()?;
    let javac = jdk.program("javac");
    let mut command = Command::new(&javac);
    command.args(["-nowarn", "-proc:none", "-encoding", "UTF-8", "-d"]).arg(classes);
    // On Windows, a command line is too short for Hadoop's class path.
    command.env("CLASSPATH", env::join_paths(class_path)?);
    for file in files {
        let is_source = has_ending(file.path(), "java");
        let folder = if is_source { sources.path() } else { classes };
        let path = folder.join(file.path());
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(&path, file.contents())?;
        if is_source {
            command.arg(path);
        }
    }
    let output = command.output().with_context(|| format!("cannot start {}", javac.display()))?;
    if output.status.success() {
        return Ok(());
    }
    let errors = lossy(&output.stderr);
    if errors.contains("class file has wrong version") {
        bail!(
            "this Hadoop needs a newer Java than {}, which is in {}. Set $JAVA_HOME to a newer JDK",
            jdk.version,
            jdk.home.display()
        );
    }
    let first_errors: Vec<&str> = errors.lines().take(12).collect();
    bail!(
        "the Java part of mrlens does not compile with Java {} and this Hadoop. It needs Hadoop 3 \
         and Java 8 or later. javac says:\n{}",
        jdk.version,
        first_errors.join("\n")
    )
}

//! Finding an installed pyspark, whose folder holds the jars of Spark and Hadoop.

use std::env;
use std::path::PathBuf;
use std::process::Command;

/// Importing pyspark is slow, so it is only located. The launch folder is no place to look.
const PRINT_FOLDER: &str = "\
import sys
sys.path = [folder for folder in sys.path if folder]
import importlib.util
sys.stdout.write(importlib.util.find_spec('pyspark').submodule_search_locations[0])";

/// The folder that holds `jars`: `$SPARK_HOME`, or else the pyspark of one of `pythons`.
pub fn home(python: Option<&str>) -> Option<PathBuf> {
    spark_home().or_else(|| pythons(python).into_iter().find_map(installed_for))
}

pub fn spark_home() -> Option<PathBuf> {
    with_jars(env::var_os("SPARK_HOME")?.into())
}

/// The one that `--python` names, or else the usual ones.
pub fn pythons(python: Option<&str>) -> Vec<&str> {
    python.map_or(vec!["python3", "python"], |python| vec![python])
}

fn installed_for(python: &str) -> Option<PathBuf> {
    let mut command = Command::new(python);
    let output = command.args(["-B", "-c", PRINT_FOLDER]).env("PYTHONUTF8", "1").output().ok()?;
    with_jars(String::from_utf8(output.stdout).ok()?.into())
}

fn with_jars(home: PathBuf) -> Option<PathBuf> {
    let home = std::path::absolute(home).ok()?;
    home.join("jars").is_dir().then_some(home)
}

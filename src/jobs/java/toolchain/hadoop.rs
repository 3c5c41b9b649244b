//! Finding Hadoop's jars.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use super::cache;
use crate::jobs::java::folder::{file_name, has_ending, jars_in};
use crate::jobs::pyspark;
use crate::text::lossy;

/// The folders of `share/hadoop` that `hadoop classpath` names, in its order.
const SHARE_FOLDERS: [&str; 8] =
    ["common/lib", "common", "hdfs/lib", "hdfs", "mapreduce/lib", "mapreduce", "yarn/lib", "yarn"];

/// How the names start of Spark's jars that Hadoop programs use. Each jar slows Java's start.
const FROM_SPARK: &[&str] = &[
    "hadoop-client-",
    "slf4j-api-",
    "jcl-over-slf4j-",
    "log4j-api-",
    "log4j-core-",
    "log4j-1.2-api-",
    "commons-",
    "guava-",
    "failureaccess-",
    "jsr305-",
    "gson-",
    "jackson-core-",
    "jackson-databind-",
    "jackson-annotations-",
    "json-",
    "joda-time-",
    "opencsv-",
    "aircompressor-",
    "lz4-java-",
    "snappy-java-",
    "xz-",
    "zstd-jni-",
];

pub fn find(python: Option<&str>) -> Option<Vec<PathBuf>> {
    let named = expand(&env::var_os("HADOOP_CLASSPATH").unwrap_or_default());
    choose(named, installed, || pyspark_home(python))
}

pub fn how_to_install(python: Option<&str>) -> String {
    let python = python.unwrap_or(if cfg!(windows) { "python" } else { "python3" });
    format!(
        "Java jobs need Hadoop's jars, and they are not in $HADOOP_CLASSPATH, $HADOOP_HOME or an \
         installed pyspark. Get them with: {python} -m pip install pyspark"
    )
}

/// Looks no further than it has to, since asking a program is slow.
fn choose(
    named: Vec<PathBuf>,
    installed: impl FnOnce() -> Vec<PathBuf>,
    pyspark_home: impl FnOnce() -> Option<PathBuf>,
) -> Option<Vec<PathBuf>> {
    if has_client(&named) {
        return Some(named);
    }
    let mut jars = installed();
    jars.extend_from_slice(&named);
    let mut seen = BTreeSet::new();
    jars.retain(|jar| seen.insert(jar.clone()));
    if can_run_jobs(&jars) {
        return Some(jars);
    }
    let mut jars = useful_jars_in(&pyspark_home()?.join("jars"));
    // Two versions of Hadoop do not mix.
    jars.extend(named.into_iter().filter(|jar| !file_name(jar).starts_with("hadoop-")));
    can_run_jobs(&jars).then_some(jars)
}

fn has(jars: &[PathBuf], start: &str) -> bool {
    jars.iter().any(|jar| file_name(jar).starts_with(start))
}

/// These two jars hold all of Hadoop.
fn has_client(jars: &[PathBuf]) -> bool {
    has(jars, "hadoop-client-api") && has(jars, "hadoop-client-runtime")
}

/// The first two parts are enough to compile a job, so they are often named without the rest.
fn can_run_jobs(jars: &[PathBuf]) -> bool {
    let parts = ["hadoop-common", "hadoop-mapreduce-client-core", "hadoop-auth"];
    has_client(jars) || parts.iter().all(|part| has(jars, part))
}

/// The jars of a class path. Its folders are left out: they hold a cluster's settings, or classes
/// from an earlier build of the job.
fn expand(class_path: &OsStr) -> Vec<PathBuf> {
    let mut jars = Vec::new();
    for entry in env::split_paths(class_path).flat_map(std::path::absolute) {
        if entry.ends_with("*") || entry.ends_with("*.jar") {
            jars.extend(useful_jars_in(entry.parent().unwrap_or(&entry)));
        } else if has_ending(&entry, "jar") && entry.is_file() {
            jars.push(entry);
        }
    }
    jars
}

fn useful_jars_in(folder: &Path) -> Vec<PathBuf> {
    let mut jars = jars_in(folder);
    if has(&jars, "spark-core") && has_client(&jars) {
        jars.retain(|jar| FROM_SPARK.iter().any(|start| file_name(jar).starts_with(start)));
    }
    jars
}

/// The jars of `$HADOOP_HOME`, or else of the `hadoop` on the PATH.
fn installed() -> Vec<PathBuf> {
    let program = which::which("hadoop").ok();
    let named_home = env::var_os("HADOOP_HOME").and_then(|home| std::path::absolute(home).ok());
    let homes = named_home.into_iter().chain(program.as_deref().and_then(super::home_of));
    if let Some(jars) = homes.map(|home| shared_jars(&home)).find(|jars| can_run_jobs(jars)) {
        return jars;
    }
    let output = program.and_then(|hadoop| Command::new(hadoop).arg("classpath").output().ok());
    let printed = output.map(|output| lossy(&output.stdout)).unwrap_or_default();
    expand(printed.lines().last().unwrap_or("").as_ref())
}

fn shared_jars(home: &Path) -> Vec<PathBuf> {
    let share = home.join("share").join("hadoop");
    SHARE_FOLDERS.iter().flat_map(|folder| jars_in(&share.join(folder))).collect()
}

/// Python is slow to start, so its answer is kept for as long as the jars are there.
fn pyspark_home(python: Option<&str>) -> Option<PathBuf> {
    if let Some(home) = pyspark::spark_home() {
        return Some(home);
    }
    let programs: Vec<_> = pyspark::pythons(python).into_iter().flat_map(which::which).collect();
    let settings = ["PYTHONPATH", "PYENV_VERSION"].map(env::var_os);
    let note = cache::folder().map(|it| it.join(cache::name("pyspark", (programs, settings))));
    if let Some(Ok(home)) = note.as_ref().map(fs::read_to_string)
        && Path::new(&home).is_absolute()
        && has_client(&jars_in(&Path::new(&home).join("jars")))
    {
        return Some(home.into());
    }
    let home = pyspark::home(python)?;
    if let Some(note) = note {
        fs::write(note, home.as_os_str().as_encoded_bytes()).ok();
    }
    Some(home)
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLIENT: [&str; 2] = ["hadoop-client-api-3.jar", "hadoop-client-runtime-3.jar"];

    fn folder_with(names: &[&str]) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        for name in names {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "").unwrap();
        }
        folder
    }

    fn names(jars: Option<Vec<PathBuf>>) -> Vec<String> {
        jars.unwrap().iter().map(|jar| file_name(jar)).collect()
    }

    #[test]
    fn a_wildcard_may_be_all_that_is_needed() {
        let folder = folder_with(&[CLIENT[0], CLIENT[1], "core-site.xml"]);
        let entries = ["*", "", "missing.jar"].map(|name| folder.path().join(name));
        let named = expand(&env::join_paths(entries).unwrap());
        assert_eq!(names(choose(named, || panic!(), || panic!())), CLIENT);
    }

    #[test]
    fn tools_jar_alone_is_joined_by_the_installed_hadoop() {
        let home = folder_with(&[
            "share/hadoop/common/hadoop-common-3.jar",
            "share/hadoop/common/lib/hadoop-auth-3.jar",
            "share/hadoop/mapreduce/hadoop-mapreduce-client-core-3.jar",
        ]);
        let jars = names(choose(vec!["tools.jar".into()], || shared_jars(home.path()), || None));
        assert_eq!(jars.len(), 4);
        assert_eq!(choose(vec!["tools.jar".into()], Vec::new, || None), None);
    }

    #[test]
    fn pyspark_gives_only_the_jars_that_programs_use() {
        let home = folder_with(&[
            "jars/hadoop-client-api-3.jar",
            "jars/hadoop-client-runtime-3.jar",
            "jars/json-1.8.jar",
            "jars/json4s-core_2.13-4.jar",
            "jars/log4j-slf4j2-impl-2.jar",
            "jars/spark-core_2.13-4.jar",
        ]);
        let named = vec!["hadoop-common-2.jar".into(), "mine.jar".into()];
        let jars = names(choose(named, Vec::new, || Some(home.path().into())));
        assert_eq!(jars, [CLIENT[0], CLIENT[1], "json-1.8.jar", "mine.jar"]);
    }
}

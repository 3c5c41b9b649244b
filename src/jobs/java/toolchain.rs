//! What a Java job needs of this computer: a JDK, Hadoop's jars, and the runner compiled for them.

mod cache;
mod hadoop;
mod jdk;
mod runner;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, bail};

use jdk::Jdk;

#[derive(Debug)]
pub struct Toolchain {
    pub java: PathBuf,
    /// Such as 8 or 17.
    pub version: u32,
    /// The compiled runner, and then Hadoop's jars. Every path is absolute.
    pub class_path: Vec<PathBuf>,
}

/// `python` is asked for its pyspark if there is no other Hadoop. The answer is remembered.
pub fn find(python: Option<&str>) -> Result<Arc<Toolchain>> {
    static FOUND: Mutex<BTreeMap<Option<String>, Arc<Toolchain>>> = Mutex::new(BTreeMap::new());
    let mut found = FOUND.lock().unwrap_or_else(PoisonError::into_inner);
    let key = python.map(String::from);
    if let Some(toolchain) = found.get(&key) {
        return Ok(toolchain.clone());
    }
    let toolchain = Arc::new(assemble(Jdk::find(), hadoop::find(python), python)?);
    found.insert(key, toolchain.clone());
    Ok(toolchain)
}

fn assemble(
    jdk: Option<Jdk>,
    hadoop: Option<Vec<PathBuf>>,
    python: Option<&str>,
) -> Result<Toolchain> {
    let (jdk, mut class_path) = match (jdk, hadoop) {
        (Some(jdk), Some(jars)) => (jdk, jars),
        (None, Some(_)) => bail!(jdk::how_to_install()),
        (Some(_), None) => bail!(hadoop::how_to_install(python)),
        (None, None) => bail!("{}\n{}", jdk::how_to_install(), hadoop::how_to_install(python)),
    };
    class_path.extend(jdk.compiler_jar());
    class_path.insert(0, runner::compiled(&jdk, &class_path)?);
    Ok(Toolchain { java: jdk.program("java"), version: jdk.version, class_path })
}

/// The folder whose `bin` really holds this program.
fn home_of(program: &Path) -> Option<PathBuf> {
    // On Windows, a canonical path has a prefix that Java does not take.
    let real = if cfg!(windows) { program.into() } else { program.canonicalize().ok()? };
    Some(real.parent()?.parent()?.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_says_what_is_missing_and_how_to_get_it() {
        let problem = |jdk, jars| assemble(jdk, jars, Some("py")).unwrap_err().to_string();
        let jdk = Jdk { home: "jdk".into(), version: 17, full_version: "17.0.1".into() };
        let no_hadoop = problem(Some(jdk), None);
        assert!(no_hadoop.contains("py -m pip install pyspark") && !no_hadoop.contains("JDK"));
        let no_jdk = problem(None, Some(Vec::new()));
        assert!(no_jdk.contains("JDK") && !no_jdk.contains("pyspark"));
        let neither = problem(None, None);
        assert!(neither.contains("JDK") && neither.contains("pyspark"));
    }
}

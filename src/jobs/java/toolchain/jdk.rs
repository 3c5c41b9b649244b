//! Finding a JDK. Starting Java is slow, so its files are read where they tell enough.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::text::lossy;

#[derive(Debug, Hash)]
pub struct Jdk {
    pub home: PathBuf,
    pub version: u32,
    pub full_version: String,
}

impl Jdk {
    /// The one at `$JAVA_HOME`, or else the one whose javac is on the PATH.
    pub fn find() -> Option<Self> {
        let named = env::var_os("JAVA_HOME").and_then(|home| Self::at(Path::new(&home)));
        named.or_else(|| {
            let javac = which::which("javac").ok()?;
            Self::at(super::home_of(&javac)?.as_path()).or_else(|| Self::ask(&javac))
        })
    }

    fn at(home: &Path) -> Option<Self> {
        let release = fs::read_to_string(home.join("release")).ok()?;
        Self::new(home, property(&release, "JAVA_VERSION")?)
    }

    /// For a javac that only starts the real one, as on macOS and under version managers.
    fn ask(javac: &Path) -> Option<Self> {
        let mut command = Command::new(javac);
        let output = command.args(["-J-XshowSettings:properties", "-version"]).output().ok()?;
        let settings = lossy(&output.stderr);
        let version = property(&settings, "java.version")?;
        // Java 8 names the jre folder within the JDK.
        let mut homes = Path::new(property(&settings, "java.home")?).ancestors().take(2);
        homes.find_map(|home| Self::new(home, version))
    }

    /// `None` for a runtime, which has no compiler.
    fn new(home: &Path, full_version: &str) -> Option<Self> {
        // Java 8 calls itself 1.8.
        let numbers = full_version.strip_prefix("1.").unwrap_or(full_version);
        let version = numbers.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
        let home = std::path::absolute(home).ok()?;
        let jdk = Self { home, version, full_version: full_version.into() };
        jdk.program("javac").is_file().then_some(jdk)
    }

    pub fn program(&self, name: &str) -> PathBuf {
        self.home.join("bin").join(format!("{name}{}", env::consts::EXE_SUFFIX))
    }

    /// Java 8 keeps its compiler outside the runtime.
    pub fn compiler_jar(&self) -> Option<PathBuf> {
        if self.version <= 8 { Some(self.home.join("lib").join("tools.jar")) } else { None }
    }
}

/// The value in a line such as `name="value"` or `name = value`.
fn property<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let mut properties = text.lines().filter_map(|line| line.split_once('='));
    let (_, value) = properties.find(|(key, _)| key.trim() == name)?;
    Some(value.trim().trim_matches('"'))
}

pub fn how_to_install() -> String {
    let command = if cfg!(windows) {
        "winget install Microsoft.OpenJDK.21"
    } else if cfg!(target_os = "macos") {
        "brew install --cask temurin@21"
    } else if which::which("dnf").is_ok() {
        "sudo dnf install java-devel"
    } else {
        "sudo apt install default-jdk-headless"
    };
    format!(
        "Java jobs need a JDK, and there is no javac in $JAVA_HOME or on the PATH. \
         Get one with: {command}"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn jdk_of(version: &str, program: &str) -> Option<Jdk> {
        let home = tempfile::tempdir().unwrap();
        let release = format!("JAVA_VERSION_DATE=\"2025\"\nJAVA_VERSION=\"{version}\"\n");
        fs::write(home.path().join("release"), release).unwrap();
        fs::create_dir(home.path().join("bin")).unwrap();
        let program = format!("bin/{program}{}", env::consts::EXE_SUFFIX);
        fs::write(home.path().join(program), "").unwrap();
        Jdk::at(home.path())
    }

    #[test]
    fn the_release_file_gives_the_version() {
        for (text, version) in [("1.8.0_392", 8), ("17.0.15", 17), ("21", 21), ("26-ea", 26)] {
            let jdk = jdk_of(text, "javac").unwrap();
            assert_eq!(jdk.version, version);
            assert_eq!(jdk.compiler_jar().is_some(), version == 8);
        }
    }

    #[test]
    fn a_runtime_is_no_jdk() {
        assert!(jdk_of("17.0.15", "java").is_none());
    }
}

//! A program in a saved file, which may be anyone's.

use std::path::{Component, Path};

use anyhow::{Result, bail};

use super::Program;
use crate::jobs::Script;
use crate::limits;
use crate::text::size;

impl Program {
    /// Fails if a saved file cannot hold this program. Its names become paths in a scratch folder.
    pub fn check_saved(&self) -> Result<()> {
        if self.sources.is_empty() && self.jars.is_empty() {
            bail!("the Java job {} needs \"sources\" or \"jars\"", self.name);
        }
        let source_names = self.sources.iter().map(|source| &source.name);
        for name in source_names.chain(self.jars.iter().map(|jar| &jar.name)) {
            let mut parts = Path::new(name).components();
            if name.is_empty() || !parts.all(|part| matches!(part, Component::Normal(_))) {
                bail!("a Java job's file cannot be called {name:?}. Use a name such as a/B.java");
            }
        }
        let bytes: u64 = self.jars.iter().map(|jar| jar.bytes.len() as u64).sum();
        if bytes > limits::SAVED_JAR_BYTES {
            bail!(
                "the jars of {} take {}, and a saved file holds at most {}. Open the job's sources, \
                 with only the libraries that they need",
                self.name,
                size(bytes),
                size(limits::SAVED_JAR_BYTES)
            );
        }
        Ok(())
    }

    /// The same program, which neither reads nor writes the files that it came from.
    pub fn copy(&self) -> Self {
        let sources = self.sources.iter().map(|it| Script::new(&it.name, &it.code)).collect();
        Self { sources, folder: None, ..self.clone() }
    }

    /// All that decides what it does. The sources come last, so that they push nothing out of sight.
    pub(super) fn listing(&self) -> Script {
        let mut text = String::new();
        for jar in &self.jars {
            let size = size(jar.bytes.len() as u64);
            text += &format!("// The jar {:?} ({size}) runs, and cannot be shown.\n", jar.name);
        }
        if let Some(main) = &self.main {
            text += &format!("// Main class: {main:?}\n");
        }
        if let Some(arguments) = &self.arguments {
            text += &format!("// Arguments: {arguments:?}\n");
        }
        for source in &self.sources {
            text += &format!("// The file {:?}\n{}\n", source.name, source.code.trim_end());
        }
        Script::new(&self.name, text)
    }
}

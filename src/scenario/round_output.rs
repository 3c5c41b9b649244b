//! One round's part files, held in memory until the next round reads them.

use anyhow::Result;

use super::RoundJob;
use crate::input::Input;
use crate::limits::Budget;

pub struct RoundOutput {
    parts: Vec<PartFile>,
    budget: Budget,
}

struct PartFile {
    name: String,
    text: Vec<u8>,
}

impl RoundOutput {
    pub fn new(budget: Budget) -> Self {
        Self { parts: Vec::new(), budget }
    }

    /// Part files are written one after another, so a new name starts the next file.
    pub fn append(&mut self, name: String, text: &[u8]) -> Result<()> {
        self.budget.charge(text.len())?;
        match self.parts.last_mut() {
            Some(last) if last.name == name => last.text.extend_from_slice(text),
            _ => self.parts.push(PartFile { name, text: text.into() }),
        }
        Ok(())
    }

    /// `rounds` are all so far. The last of them wrote these files.
    pub fn into_input(self, rounds: &[RoundJob]) -> Input {
        let folder = format!("round-{}", rounds.len());
        let written = rounds.last().map(|round| round.info.written()).unwrap_or_default();
        let files =
            self.parts.into_iter().map(|part| (format!("{folder}/{}", part.name), part.text));
        Input::from_parts(files.collect(), written)
    }
}

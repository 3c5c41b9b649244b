//! One round's part files, held in memory until the next round reads them.

use anyhow::Result;

use crate::input::{Input, Written};
use crate::limits::Budget;
use crate::trace::{RowRef, Trace};

pub struct RoundOutput {
    round: usize,
    parts: Vec<PartFile>,
    budget: Budget,
}

struct PartFile {
    name: String,
    text: Vec<u8>,
}

impl RoundOutput {
    pub fn new(round: usize, budget: Budget) -> Self {
        Self { round, parts: Vec::new(), budget }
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

    pub fn append_rows_of(&mut self, trace: &Trace) -> Result<()> {
        for part in 0..trace.parts() {
            let name = trace.info().part_name(part);
            // A part without rows is still a file.
            self.append(name.clone(), b"")?;
            let header = trace.header(part).map(<[u8]>::to_vec);
            let rows = (0..trace.rows(part)).map(|row| trace.row(RowRef { part, row }).bytes);
            for mut line in header.into_iter().chain(rows) {
                line.push(b'\n');
                self.append(name.clone(), &line)?;
            }
        }
        Ok(())
    }

    pub fn into_input(self, written: Written) -> Input {
        let folder = format!("round-{}", self.round + 1);
        let files =
            self.parts.into_iter().map(|part| (format!("{folder}/{}", part.name), part.text));
        Input::from_parts(files.collect(), written)
    }
}

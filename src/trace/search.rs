//! Finding the step where a key or some text is.

use memchr::memchr2_iter;

use super::{Phase, RecordRef, StepKind, Subject, Trace};
use crate::run_handle::{Cancelled, RunHandle};

/// A join may make more rows than anyone would wait for.
const MOST_ROWS: usize = 200_000;

impl Trace {
    /// The next step from `from` on, wrapping round, that is about `query`. A whole key comes
    /// first; then, in any letter case, keys of this phase, input text and output rows.
    pub fn search(
        &self,
        query: &str,
        from: usize,
        run_handle: &RunHandle,
    ) -> Result<Option<usize>, Cancelled> {
        if let Some(key) = self.find_key(query) {
            let focus = self.follow(Subject::Key(key));
            return Ok(focus.step_from(self, from).or_else(|| focus.step_from(self, 0)));
        }
        let phase = self.steps.get(from).kind.phase();
        let steps = if phase > Phase::Map { self.steps.phase(phase) } else { 0..0 };
        let middle = from.clamp(steps.start, steps.end);
        for position in (middle..steps.end).chain(steps.start..middle) {
            run_handle.check()?;
            let key = self.group(self.steps.get(position)).map(|group| self.show_key(group.key()));
            if key.is_some_and(|key| find(key.as_bytes(), query).is_some()) {
                return Ok(Some(position));
            }
        }
        let step = self.steps.get(from);
        if step.kind == StepKind::Record {
            let start = self.records_before(step.mapper()) + step.index;
            if let Some(position) = self.search_input(query, start) {
                return Ok(Some(position));
            }
        }
        Ok(self.search_input(query, 0).or_else(|| self.search_output(query)))
    }

    /// `start` counts records through all mappers.
    fn search_input(&self, query: &str, start: usize) -> Option<usize> {
        self.mappers().find_map(|mapper| {
            let offsets = &self.run.mappers[mapper.0].records;
            let from = *offsets.get(start.saturating_sub(self.records_before(mapper)))?;
            let last = self.input_record(RecordRef { mapper, index: offsets.len() - 1 });
            let text = &self.file(mapper).text[from..last.offset + last.text.len()];
            let found = from + find(text, query)?;
            let index = offsets.partition_point(|&offset| offset <= found) - 1;
            self.steps.mapping(RecordRef { mapper, index })
        })
    }

    fn search_output(&self, query: &str) -> Option<usize> {
        let row = self.all_rows().take(MOST_ROWS).find(|&row| {
            let text = self.show_row(row).replace('\t', " ");
            find(text.as_bytes(), query).is_some()
        })?;
        self.step_of_row(row)
    }
}

/// Where `query` first stands in `text`, in any letter case.
fn find(text: &[u8], query: &str) -> Option<usize> {
    let query = query.as_bytes();
    let first = query.first()?;
    let matches = |&at: &usize| {
        text[at..].get(..query.len()).is_some_and(|found| found.eq_ignore_ascii_case(query))
    };
    memchr2_iter(first.to_ascii_lowercase(), first.to_ascii_uppercase(), text).find(matches)
}

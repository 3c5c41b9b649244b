//! Finding the step where a key or some text is.

use memchr::memchr2_iter;

use super::{Phase, StepKind, Subject, Trace};
use crate::run_handle::{Cancelled, RunHandle};

/// A join may make more rows than anyone would wait for.
const MOST_ROWS: u64 = 200_000;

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
        let start = if step.kind == StepKind::Record {
            self.records_of(step.task..step.task).start + step.index
        } else {
            0
        };
        Ok(self
            .search_input(query, start)
            .or_else(|| self.search_input(query, 0).filter(|_| start > 0))
            .or_else(|| self.search_output(query)))
    }

    /// `start` counts records through all mappers.
    fn search_input(&self, query: &str, start: usize) -> Option<usize> {
        (0..self.run.mappers.len()).find_map(|mapper| {
            let records = &self.run.mappers[mapper].records;
            let text = &self.file(mapper).text;
            let from = *records.get(start.saturating_sub(self.records_of(mapper..mapper).start))?;
            let last = self.input_record(mapper, records.len() - 1);
            let at = from + find(&text[from..last.offset + last.text.len()], query)?;
            let record = self.steps.position(
                StepKind::Record,
                mapper,
                records.partition_point(|&offset| offset <= at) - 1,
            );
            record.or(self.steps.position(StepKind::MapTask, mapper, 0))
        })
    }

    fn search_output(&self, query: &str) -> Option<usize> {
        let mut rows = (0..self.parts())
            .flat_map(|part| (0..self.rows(part)).map(move |row| (part, row)))
            .take(MOST_ROWS as usize);
        let (part, row) = rows.find(|&(part, row)| {
            find(self.row_text(part, row).replace('\t', " ").as_bytes(), query).is_some()
        })?;
        self.step_of_row(part, row)
    }

    /// The step that wrote a row.
    pub fn step_of_row(&self, part: usize, row: u64) -> Option<usize> {
        let (kinds, index) = if self.info().map_only {
            (
                [StepKind::Record, StepKind::MapEnd, StepKind::MapTask],
                self.pair(part, row as usize).record,
            )
        } else {
            (
                [StepKind::Reduce, StepKind::ReduceEnd, StepKind::ReduceTask],
                self.run.reducers[part].group_of_row(row),
            )
        };
        kinds
            .into_iter()
            .zip([index, 0, 0])
            .find_map(|(kind, index)| self.steps.position(kind, part, index))
    }
}

fn find(text: &[u8], query: &str) -> Option<usize> {
    let (query, first) = (query.as_bytes(), *query.as_bytes().first()?);
    let matches = |&at: &usize| {
        text[at..].get(..query.len()).is_some_and(|found| found.eq_ignore_ascii_case(query))
    };
    memchr2_iter(first.to_ascii_lowercase(), first.to_ascii_uppercase(), text).find(matches)
}

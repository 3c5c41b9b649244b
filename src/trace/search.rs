//! Finding the step where a key or some text is.

use std::ops::Range;

use memchr::memchr2_iter;

use super::{Phase, RecordRef, RowRef, StepKind, Subject, Trace};
use crate::run_handle::{Cancelled, RunHandle};

/// A join may make more rows than anyone would wait for.
const MOST_ROWS: usize = 200_000;

/// A step, and the record, key or row in it that matches.
#[derive(Clone)]
pub struct Match {
    pub step: usize,
    pub subject: Subject,
}

struct Search<'a> {
    trace: &'a Trace,
    query: &'a str,
    /// The key that the query is the whole of.
    key: Option<Vec<u8>>,
    /// Parts of keys are looked for in this phase alone, since there may be millions.
    start: Phase,
    run_handle: &'a RunHandle,
}

impl Trace {
    /// The first match in `phase` or, with `after`, the next one. Failing that, the first in the
    /// phases that follow, wrapping round. A whole key comes before text in any letter case.
    pub fn search(
        &self,
        query: &str,
        phase: Phase,
        after: Option<&Match>,
        run_handle: &RunHandle,
    ) -> Result<Option<Match>, Cancelled> {
        let search =
            Search { trace: self, query, key: self.find_key(query), start: phase, run_handle };
        if let Some(found) = search.in_phase(phase, after)? {
            return Ok(Some(found));
        }
        let later = Phase::ALL.into_iter().filter(|&other| other > phase);
        let earlier = Phase::ALL.into_iter().filter(|&other| other <= phase);
        for phase in later.chain(earlier) {
            if let Some(found) = search.in_phase(phase, None)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }
}

impl Search<'_> {
    fn in_phase(&self, phase: Phase, after: Option<&Match>) -> Result<Option<Match>, Cancelled> {
        self.run_handle.check()?;
        let mut steps = self.trace.steps.phase(phase);
        if let Some(after) = after {
            steps.start = after.step + 1;
        }
        let after = after.map(|after| &after.subject);
        Ok(match (phase, &self.key) {
            (Phase::Input, _) => self.in_splits(after),
            (Phase::Output, _) => self.in_parts(after),
            (_, Some(key)) => self.whole_key(key, steps),
            (Phase::Map, None) => self.in_mapped_records(steps),
            (Phase::Reduce, None) if phase != self.start => self.in_rows(steps),
            (_, None) if phase != self.start => None,
            (Phase::Reduce, None) => self.in_keys(steps.clone())?.or_else(|| self.in_rows(steps)),
            (Phase::Partition | Phase::Shuffle, None) => self.in_keys(steps)?,
        })
    }

    fn whole_key(&self, key: &[u8], steps: Range<usize>) -> Option<Match> {
        let subject = Subject::Key(key.into());
        let step = self.trace.follow(subject.clone()).step_from(self.trace, steps.start)?;
        if steps.contains(&step) { Some(Match { step, subject }) } else { None }
    }

    fn in_keys(&self, steps: Range<usize>) -> Result<Option<Match>, Cancelled> {
        let trace = self.trace;
        for step in steps {
            self.run_handle.check()?;
            if let Some(group) = trace.group(trace.steps.get(step))
                && find(trace.show_key(group.key()).as_bytes(), self.query).is_some()
            {
                return Ok(Some(Match { step, subject: Subject::Key(group.key().into()) }));
            }
        }
        Ok(None)
    }

    fn in_splits(&self, after: Option<&Subject>) -> Option<Match> {
        let start = match after {
            Some(Subject::InputRecord(record)) => self.number_of(*record) + 1,
            _ => 0,
        };
        let record = self.record_from(start)?;
        let step = self.trace.steps.position(StepKind::Split, record.mapper.0, 0)?;
        Some(Match { step, subject: Subject::InputRecord(record) })
    }

    fn in_mapped_records(&self, steps: Range<usize>) -> Option<Match> {
        let all_steps = &self.trace.steps;
        let first = steps
            .map(|step| all_steps.get(step))
            .find(|step| matches!(step.kind, StepKind::Record | StepKind::MapTask))?;
        let record = self.record_from(self.number_of(first.record()))?;
        Some(Match { step: all_steps.mapping(record)?, subject: Subject::InputRecord(record) })
    }

    /// Counted through all mappers.
    fn number_of(&self, record: RecordRef) -> usize {
        self.trace.records_before(record.mapper) + record.index
    }

    fn record_from(&self, start: usize) -> Option<RecordRef> {
        let trace = self.trace;
        trace.mappers().find_map(|mapper| {
            let offsets = &trace.run.mappers[mapper.0].records;
            let from = *offsets.get(start.saturating_sub(trace.records_before(mapper)))?;
            let last = trace.input_record(RecordRef { mapper, index: offsets.len() - 1 });
            let text = &trace.file(mapper).text[from..last.offset + last.text.len()];
            let found = from + find(text, self.query)?;
            let index = offsets.partition_point(|&offset| offset <= found) - 1;
            Some(RecordRef { mapper, index })
        })
    }

    fn in_rows(&self, steps: Range<usize>) -> Option<Match> {
        self.matching_rows().find_map(|row| {
            let step = self.trace.step_of_row(row).filter(|step| steps.contains(step))?;
            Some(Match { step, subject: Subject::OutputRow(row) })
        })
    }

    fn in_parts(&self, after: Option<&Subject>) -> Option<Match> {
        let row = match after {
            Some(Subject::OutputRow(last)) => {
                self.matching_rows().find(|row| (row.part, row.row) > (last.part, last.row))?
            }
            _ => self.first_row_of_key().or_else(|| self.matching_rows().next())?,
        };
        let step = self.trace.steps.position(StepKind::Part, row.part, 0)?;
        Some(Match { step, subject: Subject::OutputRow(row) })
    }

    /// The first row that the whole key's group wrote, if that row shows the key.
    fn first_row_of_key(&self) -> Option<RowRef> {
        if self.trace.runs_programs() {
            return None;
        }
        let group = *self.trace.groups_with(self.key.as_ref()?).first()?;
        let row = RowRef { part: group.reducer.0, row: self.trace.rows_of_group(group).next()? };
        if self.is_in_row(row) { Some(row) } else { None }
    }

    fn matching_rows(&self) -> impl Iterator<Item = RowRef> {
        self.trace.all_rows().take(MOST_ROWS).filter(|&row| self.is_in_row(row))
    }

    fn is_in_row(&self, row: RowRef) -> bool {
        let text = self.trace.show_row(row).replace('\t', " ");
        find(text.as_bytes(), self.query).is_some()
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

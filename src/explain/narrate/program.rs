//! Streaming programs: line by line where they could be watched, and else as whole tasks.

use crate::engine::{MapperId, ReducerId, Remembers};
use crate::text::{clip, count, quoted};
use crate::trace::{GroupRef, Path, RowRef, Step, StepKind, Subject, Trace};

/// `None` for a step that is told as it is for any other job.
pub fn sentence(trace: &Trace, step: Step) -> Option<String> {
    if !trace.runs_programs() {
        return None;
    }
    let task = step.task;
    let pairs = || count(trace.pairs_of_step(step).len(), "line");
    Some(match step.kind {
        StepKind::MapStart => format!("Before it reads a line, mapper {task} writes {}.", pairs()),
        StepKind::Record => return record(trace, step),
        StepKind::MapEnd => format!(
            "Mapper {task} finds that its input has ended, and writes {}. Any line that it read \
             may have gone into what it writes now.",
            pairs()
        ),
        StepKind::ReduceStart => {
            format!("Before it reads a line, reducer {task} writes {}.", rows_written(trace, step))
        }
        StepKind::ReduceEnd => reducer_end(trace, step),
        _ => return None,
    })
}

fn record(trace: &Trace, step: Step) -> Option<String> {
    let mapper = step.mapper();
    let pairs = trace.pairs_of_step(step);
    let is_first_output = pairs.start == 0 && !pairs.is_empty();
    if is_first_output && let Some(hint) = &trace.task_log(step)?.hint {
        return Some(format!("Note: {hint}."));
    }
    let line = trace.line_of(step.record());
    if pairs.is_empty() && trace.pairs_reached_by(step.record()).next().is_some() {
        return Some(format!(
            "Mapper {mapper} reads line {line} and writes nothing yet. It may remember the line, \
             and write later."
        ));
    }
    if !pairs.is_empty() && step.index > 0 && trace.remembers(mapper) == Remembers::AnyLine {
        return Some(format!(
            "Mapper {mapper} reads line {line} and writes {}. Its output depends on more than the \
             line in hand, so earlier lines may be in it.",
            count(pairs.len(), "line")
        ));
    }
    None
}

pub fn reducer_line(trace: &Trace, step: Step) -> String {
    let at = trace.group_of_line(step);
    let reducer = at.reducer;
    let key = name_group(trace, at);
    let starts_group = trace.received(reducer).pairs_of(at.index).start == step.index;
    let written = rows_written(trace, step);
    let has_written = !trace.rows_of_step(step).is_empty();
    if !starts_group {
        return format!("Reducer {reducer} reads another line of {key}, and writes {written}.");
    }
    if at.index == 0 {
        return format!(
            "Reducer {reducer} reads its first line, of {key}, and writes {written}. It gets \
             sorted lines, not groups, so it must notice for itself where a key changes."
        );
    }
    let previous = GroupRef { index: at.index - 1, ..at };
    if has_written && is_about(trace, step, previous) {
        return format!(
            "Only on reading {key} can reducer {reducer} tell that {} is over. So it writes \
             {written} now, after the next key's first line.",
            name_group(trace, previous)
        );
    }
    format!("Reducer {reducer} reads the first line of {key}, and writes {written}.")
}

fn reducer_end(trace: &Trace, step: Step) -> String {
    let reducer = step.reducer();
    let written = rows_written(trace, step);
    let last = GroupRef { reducer, index: trace.received(reducer).len().saturating_sub(1) };
    let rows = trace.rows_of_step(step);
    if is_about(trace, step, last) && rows.end - rows.start == 1 {
        return format!(
            "No key follows {}, so only the end of the input tells reducer {reducer} that it is \
             over. It writes {written} now.",
            name_group(trace, last)
        );
    }
    if rows.is_empty() && is_last_key_forgotten(trace, last) {
        return format!(
            "The input ends, and reducer {reducer} writes nothing for its last key, {}. No next \
             key comes, so that takes code after the loop.",
            name_group(trace, last)
        );
    }
    format!("Reducer {reducer} finds that its input has ended, and writes {written}.")
}

/// Whether the last row is for the key before the last, and waited for the last key's line.
fn is_last_key_forgotten(trace: &Trace, last: GroupRef) -> bool {
    let Some(row) = trace.reducer_lines(last.reducer).and_then(|lines| lines.rows.last()) else {
        return false;
    };
    row.named_group.is_some_and(|group| group + 1 == last.index)
        && row.after_line == trace.received(last.reducer).pairs_of(last.index).start
}

/// Whether the first row of a step starts with the key of `group`, and of no later group.
fn is_about(trace: &Trace, step: Step, group: GroupRef) -> bool {
    let first = trace.rows_of_step(step).next();
    let written = first.and_then(|row| trace.written_row(RowRef { part: step.task, row }));
    written.is_some_and(|row| row.named_group.is_some() && row.groups.end == group.index + 1)
}

fn name_group(trace: &Trace, at: GroupRef) -> String {
    clip(&trace.name_group(&trace.group_at(at)), 24)
}

fn rows_written(trace: &Trace, step: Step) -> String {
    let rows = trace.rows_of_step(step);
    match rows.end - rows.start {
        0 => "nothing".into(),
        1 => {
            quoted(&clip(trace.row_as_line(RowRef { part: step.task, row: rows.start }).trim(), 24))
        }
        several => count(several, "row"),
    }
}

pub fn whole_mapper(trace: &Trace, step: Step) -> String {
    let mapper = step.mapper();
    if let Some(hint) = trace.task_log(step).and_then(|log| log.hint.as_ref()) {
        return format!("Note: {hint}.");
    }
    let read = count(trace.record_count(mapper), "line");
    let written = count(trace.emitted(mapper).pair_count(), "line");
    format!("Mapper {mapper} reads {read} and writes {written}. {}", why_whole(trace, step))
}

pub fn whole_reducer(trace: &Trace, step: Step) -> String {
    let reducer = step.reducer();
    let groups = trace.received(reducer);
    if groups.is_empty() {
        return format!(
            "Reducer {reducer} gets no pairs. Hadoop still starts the program, but throws away \
             anything that it prints."
        );
    }
    let read = count(groups.pair_count(), "sorted line");
    let keys = count(groups.len(), "key");
    let written = count(trace.rows(reducer.0), "line");
    let why = why_whole(trace, step);
    format!("Reducer {reducer} reads {read} with {keys} and writes {written}. {why}")
}

fn why_whole(trace: &Trace, step: Step) -> String {
    match trace.task_log(step).and_then(|log| log.why_whole.as_ref()) {
        Some(why) => format!("This is one step, since {why}."),
        None => "We cannot see which input line gave which output line.".into(),
    }
}

/// How sure a path through programs is.
pub fn path_notes(trace: &Trace, path: &Path) -> Vec<String> {
    let mut notes = Vec::new();
    if let Subject::OutputRow(row) = path.subject
        && !trace.info().map_only
    {
        notes.push(note_on_row(trace, row));
    } else if let Some(group) = path.groups().find(|group| trace.is_whole_reducer(group.reducer)) {
        notes.push(note_on_whole_reducer(trace, group.reducer));
    }
    notes.extend(path.sources().find_map(|id| note_on_mapper(trace, id.mapper())));
    notes
}

fn note_on_whole_reducer(trace: &Trace, reducer: ReducerId) -> String {
    let why = why_whole(trace, Step { kind: StepKind::ReduceTask, task: reducer.0, index: 0 });
    format!("Any key of reducer {reducer} may have gone into any of its rows. {why}")
}

/// Why the pairs of a mapper have more sources than one line each, if they do.
fn note_on_mapper(trace: &Trace, mapper: MapperId) -> Option<String> {
    if trace.is_whole_mapper(mapper) {
        let why = why_whole(trace, Step { kind: StepKind::MapTask, task: mapper.0, index: 0 });
        return Some(format!("Any line of mapper {mapper} may be behind any of its pairs. {why}"));
    }
    match trace.remembers(mapper) {
        Remembers::Nothing => None,
        Remembers::FirstLine => Some(format!("Mapper {mapper} may use its first line for all.")),
        Remembers::AnyLine => Some(format!(
            "Mapper {mapper} may remember lines, so each pair may also come from any earlier line."
        )),
    }
}

/// How sure the groups behind a row are.
fn note_on_row(trace: &Trace, at: RowRef) -> String {
    let reducer = ReducerId(at.part);
    let Some(row) = trace.written_row(at) else { return note_on_whole_reducer(trace, reducer) };
    match (row.groups.len(), row.named_group) {
        (0, _) => format!("Reducer {reducer} wrote this row before it read any line."),
        (1, _) => format!(
            "Reducer {reducer} wrote this row for {}.",
            name_group(trace, GroupRef { reducer, index: row.groups.start })
        ),
        (keys, Some(_)) => {
            format!("Reducer {reducer} may have used {} for this row.", count(keys, "key"))
        }
        (keys, None) => format!(
            "This row starts with no key, so any of the {} that reducer {reducer} had read may \
             have gone into it.",
            count(keys, "key")
        ),
    }
}

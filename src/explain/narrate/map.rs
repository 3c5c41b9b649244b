//! Map, and the combiner.

use crate::engine::MapperId;
use crate::explain::list_values;
use crate::input::table::{Reading, RowReader};
use crate::text::{clip, count, percent, preview, quoted, thousands};
use crate::trace::{RecordRef, Step, Trace};

pub fn record(trace: &Trace, record: RecordRef) -> String {
    let pairs = trace.pairs_of_record(record);
    if pairs.is_empty() {
        return why_no_pairs(trace, record);
    }
    let text = preview(trace.input_record(record).text);
    let first = trace.nth_emitted(record.mapper, pairs.start);
    if let Some(sentence) = trace.narrator().tell_map(&text, first, pairs.len()) {
        return sentence;
    }
    let text = quoted(&text);
    let first = trace.show_pair(first);
    match pairs.len() {
        1 => format!("{text} becomes one pair, {}.", clip(&first, 60)),
        n => format!("{text} becomes {} pairs, starting with {}.", thousands(n), clip(&first, 50)),
    }
}

pub fn why_no_pairs(trace: &Trace, at: RecordRef) -> String {
    let record = trace.input_record(at);
    let text = quoted(&preview(record.text));
    if let Some(problem) = trace.skip_reason(at) {
        return format!("{text} is skipped as a bad record: it {problem}.");
    }
    let line = trace.line_of(at);
    let holds_no_data =
        |what: &str| format!("Line {line} is {what}. It counts as a record, and emits nothing.");
    match RowReader::new(trace.file(at.mapper)).read(record) {
        Reading::Bad(problem) => format!("{text} is skipped as a bad record: it {problem}."),
        Reading::Title => holds_no_data("a title above the header"),
        Reading::Header => holds_no_data("the header"),
        Reading::Comment => holds_no_data("a comment"),
        Reading::Blank => holds_no_data("blank"),
        Reading::Row(row) if (0..row.width()).any(|n| row.cell(n).is_empty()) => {
            format!("{text} has an empty cell, so it emits nothing.")
        }
        _ => format!("The mapper emits nothing for {text}, so this record stops here."),
    }
}

pub fn cleanup(trace: &Trace, step: Step) -> String {
    let name = trace.info().capabilities.hooks.map_cleanup.unwrap_or(super::CLEANUP);
    let pairs = count(trace.pairs_of_step(step).len(), "pair");
    format!("Mapper {} has read all its records, and {name} yields {pairs}.", step.mapper())
}

pub fn whole_task(trace: &Trace, step: Step) -> String {
    let mapper = step.mapper();
    let read = count(trace.record_count(mapper), "line");
    let written = count(trace.emitted(mapper).pair_count(), "line");
    let note = match trace.task_log(step).and_then(|log| log.hint.as_ref()) {
        Some(hint) => format!("Note: {hint}."),
        None => "Its output does not say which line made which.".into(),
    };
    format!("Mapper {mapper} reads {read} and writes {written}. {note}")
}

pub fn combine(trace: &Trace, step: Step) -> String {
    let mapper = step.mapper();
    let group = trace.emitted(mapper).get(step.index);
    let sent = trace.sent(mapper);
    let result = match sent.find(group.key()) {
        Some(combined) => clip(&list_values(trace, sent, combined), 30),
        None => "no pair with that key".into(),
    };
    let key = trace.name_key(group.key());
    let values = count(group.len(), trace.info().nouns.value);
    let saving = mapper_saving(trace, mapper);
    format!("The combiner folds {values} of {key} into {result}. On mapper {mapper}, {saving}.")
}

pub fn combine_task(trace: &Trace, mapper: MapperId) -> String {
    let saving = mapper_saving(trace, mapper);
    format!(
        "The combiner runs on mapper {mapper}'s sorted output, once for each partition: {saving}."
    )
}

/// What the combiner saves in the whole run.
pub fn total_saving(trace: &Trace) -> String {
    let counters = trace.counters();
    format!("With the combiner, {}.", saving(counters.map_output, counters.reduce_input))
}

fn mapper_saving(trace: &Trace, mapper: MapperId) -> String {
    saving(trace.emitted(mapper).pair_count() as u64, trace.sent(mapper).pair_count() as u64)
}

fn saving(before: u64, after: u64) -> String {
    let verb = if after == 1 { "travels" } else { "travel" };
    let less = percent(before.saturating_sub(after), before);
    format!("{} {verb} instead of {}: {less} less", count(after, "pair"), thousands(before))
}

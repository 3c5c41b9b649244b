//! Map, and the combiner.

use crate::engine::{MapperId, Pair};
use crate::explain::list_values;
use crate::input::table::{Reading, RowReader};
use crate::text::{clip, count, preview, printable, quoted, thousands, width};
use crate::trace::{RecordRef, Step, StepKind, Trace};

const LONGEST_QUOTE: usize = 50;

pub fn record(trace: &Trace, record: RecordRef) -> String {
    let pairs = trace.pairs_of_record(record);
    if trace.settings().retry {
        let text = quoted(&preview(trace.input_record(record).text));
        return format!(
            "Map reads {text} in two attempts. Even reducers fetch from the first and odd ones \
             from the second: {} in all.",
            count(pairs.len(), "pair")
        );
    }
    if pairs.is_empty() {
        return why_no_pairs(trace, record);
    }
    let text = preview(trace.input_record(record).text);
    let first = trace.nth_emitted(record.mapper, pairs.start);
    if is_first_of_run(trace, record, pairs.start) {
        return definition(trace, first, pairs.len());
    }
    if let Some(sentence) = trace.narrator().tell_map(&text, first, pairs.len()) {
        return sentence;
    }
    let text = quoted(&text);
    let first = trace.show_pair(first);
    match pairs.len() {
        1 => format!("Map reads {text} and emits one pair{}.", if_short(", ", &first)),
        n => {
            let example = if_short(", starting with ", &first);
            format!("Map reads {text} and emits {} pairs{example}.", thousands(n))
        }
    }
}

/// A long pair is left to the panes, which have room for all of it.
fn if_short(lead: &str, text: &str) -> String {
    if width(text) <= LONGEST_QUOTE { format!("{lead}{}", printable(text)) } else { String::new() }
}

fn is_first_of_run(trace: &Trace, record: RecordRef, pairs_before: usize) -> bool {
    let first = RecordRef { mapper: record.mapper, index: 0 };
    let from_setup = trace.pairs_of_record(first).start;
    record.mapper.0 == 0 && pairs_before == from_setup && !trace.info().map_only
}

fn definition(trace: &Trace, first: Pair, pairs: usize) -> String {
    let key = trace.name_key(first.key);
    let example = if width(&key) <= 24 { format!(", such as {key},") } else { String::new() };
    format!(
        "Map turns one record into (key, value) pairs: here {}. The key{example} decides which \
         pairs will be brought together.",
        count(pairs, "pair")
    )
}

pub fn why_no_pairs(trace: &Trace, at: RecordRef) -> String {
    let record = trace.input_record(at);
    let text = quoted(&preview(record.text));
    if let Some(problem) = trace.skip_reason(at) {
        return format!("{text} is skipped as a bad record: it {problem}.");
    }
    let line = trace.line_of(at);
    let holds_no_data = |what: &str| format!("Line {line} is {what}, so map emits no pair for it.");
    match RowReader::new(trace.file(at.mapper)).read(record) {
        Reading::Bad(problem) => format!("{text} is skipped as a bad record: it {problem}."),
        Reading::Title => holds_no_data("a title above the header"),
        Reading::Header => holds_no_data("the header"),
        Reading::Comment => holds_no_data("a comment"),
        Reading::Blank => holds_no_data("blank"),
        Reading::Row(row) if (0..row.width()).any(|n| row.cell(n).is_empty()) => {
            format!("{text} has an empty cell. Map emits no pair for it.")
        }
        _ => format!("Map emits no pair for {text}.{}", what_may_remain(trace, at)),
    }
}

/// A record that gives no pair may still count, if the mapper remembers it.
fn what_may_remain(trace: &Trace, at: RecordRef) -> String {
    let step = Step { kind: StepKind::Record, task: at.mapper.0, index: at.index };
    let changed = trace.changed_variables(step);
    match (&changed[..], trace.info().capabilities.hooks.map_cleanup) {
        ([], None) => String::new(),
        ([], Some(cleanup)) => format!(" The mapper may still emit pairs later, in {cleanup}."),
        ([only], _) => format!(" It changes the variable {} instead.", clip(&only.name, 30)),
        (several, _) => format!(" It changes {} instead.", count(several.len(), "variable")),
    }
}

pub fn setup(trace: &Trace, step: Step) -> String {
    let name = trace.info().capabilities.hooks.map_setup.unwrap_or(super::SETUP);
    let start = format!("Before mapper {} reads its first record, {name} runs once", step.mapper());
    match trace.pairs_of_step(step).len() {
        0 => format!("{start}."),
        pairs => format!("{start}, and emits {}.", count(pairs, "pair")),
    }
}

pub fn cleanup(trace: &Trace, step: Step) -> String {
    let name = trace.info().capabilities.hooks.map_cleanup.unwrap_or(super::CLEANUP);
    let pairs = count(trace.pairs_of_step(step).len(), "pair");
    let mapper = step.mapper();
    format!("Mapper {mapper} has read all its records. Now {name} runs once, and emits {pairs}.")
}

pub fn combine(trace: &Trace, step: Step) -> String {
    let mapper = step.mapper();
    let group = trace.emitted(mapper).get(step.index);
    let sent = trace.sent(mapper);
    let key = trace.name_key(group.key());
    let values = count(group.len(), trace.info().nouns.value);
    let result = match sent.find(group.key()) {
        Some(combined) => {
            let listed = list_values(trace, sent, combined);
            if width(&listed) <= 24 { listed } else { count(sent.get(combined).len(), "value") }
        }
        None => "no pair with that key".into(),
    };
    let change = format!("turns {values} of {key} into {result}.");
    if mapper.0 == 0 && step.index == 0 {
        return format!("A combiner is a small reduce that runs on the mapper. Here it {change}");
    }
    format!("The combiner {change} Mapper {mapper} sends {}.", mapper_saving(trace, mapper))
}

pub fn combine_task(trace: &Trace, mapper: MapperId) -> String {
    format!(
        "A combiner is a small reduce that runs on the mapper, on its sorted pairs. Mapper \
         {mapper} now sends {}.",
        mapper_saving(trace, mapper)
    )
}

/// What the combiner saves in the whole run.
pub fn total_saving(trace: &Trace) -> String {
    let counters = trace.counters();
    let saving = saving(counters.map_output, counters.reduce_input);
    format!("With the combiner, the mappers send {saving}.")
}

fn mapper_saving(trace: &Trace, mapper: MapperId) -> String {
    saving(trace.emitted(mapper).pair_count() as u64, trace.sent(mapper).pair_count() as u64)
}

fn saving(before: u64, after: u64) -> String {
    let sent = count(after, "pair");
    if after == before {
        return format!("{sent}, as many as without it");
    }
    format!("{sent} instead of {}", thousands(before))
}

//! The input, and its splits.

use crate::engine::MapperId;
use crate::text::{clip, count, thousands};
use crate::trace::Trace;

pub fn start(trace: &Trace) -> String {
    if let Some(notice) = trace.info().notices.first() {
        let full_stop = if notice.ends_with('?') { "" } else { "." };
        return format!("Nothing has run yet. Note: {notice}{full_stop}");
    }
    let records = count(trace.total_records(), "record");
    if trace.is_self_join() {
        format!(
            "One table of {records} is shown twice, because we join it to itself. We look for a \
             parent on the left who is also a child on the right."
        )
    } else if trace.info().join.is_some() {
        "We want to join these two tables. A row on the left matches a row on the right when the \
         values in [brackets] are equal."
            .into()
    } else {
        let files = count(trace.input().files.len(), "file");
        format!(
            "The input is {records} in {files}. A record is one row of the input. First the \
             input is cut into pieces, called splits."
        )
    }
}

pub fn split(trace: &Trace, mapper: MapperId) -> String {
    let bytes = &trace.split(mapper).bytes;
    let records = trace.record_count(mapper);
    let file = trace.file(mapper);
    let name = clip(file.short_name(), 24);
    let extent = if bytes.len() == file.text.len() {
        format!("all of {name}")
    } else {
        format!("bytes {} to {} of {name}", thousands(bytes.start), thousands(bytes.end))
    };
    let is_first = mapper.0 == 0;
    let note = if records == 0 && !bytes.is_empty() {
        " No line starts inside it."
    } else if is_first {
        " A mapper is a task that works through one split."
    } else if mapper.0 == 1 {
        " Mappers run at the same time, but are shown one by one."
    } else if bytes.start > 0 {
        " A line that is cut in two goes whole to the earlier split."
    } else {
        " A split never holds parts of two files."
    };
    format!("Mapper {mapper} gets {extent}: {}.{note}", count(records, "record"))
}

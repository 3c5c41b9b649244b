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
            "One table of {records} plays both sides: a parent on the left is a child on the right."
        )
    } else if trace.info().join.is_some() {
        "Nothing has run yet. In these two tables, rows that agree in the marked columns belong \
         together."
            .into()
    } else {
        let files = count(trace.input().files.len(), "file");
        format!(
            "Nothing has run yet. The input, {records} in {files}, is first cut into splits, one \
             for each mapper."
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
    } else if is_first && trace.splits().len() > 1 {
        " Mappers run in parallel; here you see them one by one."
    } else if bytes.start > 0 {
        " A line that crosses a cut stays with the earlier split."
    } else if !is_first {
        " A split never spans two files."
    } else {
        ""
    };
    format!("Mapper {mapper} gets {extent}: {}.{note}", count(records, "record"))
}

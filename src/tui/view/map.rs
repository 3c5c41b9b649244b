//! Phase 2: one record becoming pairs, and with a combiner, one group being combined.

use std::ops::Range;

use ratatui::layout::Rect;

use super::code::{self, Emitted, Results};
use super::groups::Room;
use super::pane::{Pane, Row};
use super::spans::{plain, tabbed};
use super::{Scene, shares};
use crate::engine::Stage;
use crate::input::table::{Reading, RowReader};
use crate::trace::{RecordRef, Subject};

/// No code pane has room for more results than this.
const MOST_RESULTS: usize = 40;

pub fn record_panes(scene: Scene, area: Rect) -> Vec<Pane> {
    let trace = scene.trace;
    let mapper = scene.step.mapper();
    let pairs = trace.pairs_of_step(scene.step);
    let shown = pairs
        .clone()
        .take(MOST_RESULTS)
        .map(|n| Emitted::pair(trace, trace.nth_emitted(mapper, n)));
    let results = Results { shown: shown.collect(), all: pairs.len() };
    let code_rows = usize::from(area.height) * 2 / 5 + 1;
    let (area, below) = code::below(scene, area, Stage::Map, results, code_rows);
    let [records, emitted] = shares(area, [2, 3]);
    let title = format!("Mapper {mapper} · {}", trace.file(mapper).short_name());
    let records = records_pane(scene, records, title).current(Some(trace.item(scene.step)));
    [records, pairs_so_far(scene, emitted, pairs)].into_iter().chain(below).collect()
}

pub fn records_pane(scene: Scene, area: Rect, title: String) -> Pane {
    let trace = scene.trace;
    let mapper = scene.step.mapper();
    let len = trace.record_count(mapper);
    let record_at = move |index| RecordRef { mapper, index };
    let digits =
        len.checked_sub(1).map_or(1, |last| trace.line_of(record_at(last)).to_string().len());
    let row = move |index: usize, _| {
        let record = trace.input_record(record_at(index));
        let role = match RowReader::new(trace.file(mapper)).read(record) {
            Reading::Title => "  (title)",
            Reading::Header => "  (header)",
            Reading::Comment => "  (comment)",
            Reading::Bad(_) => "  (bad)",
            _ => "",
        };
        let line = [
            vec![plain(format!("{:>digits$}  ", trace.line_of(record_at(index))))],
            tabbed(record.text),
            vec![plain(role)],
        ]
        .concat();
        Row::new(line)
            .followed(scene.focus.is_some_and(|focus| focus.marks_record(trace, record_at(index))))
    };
    Pane::list(area, title, len, row)
        .subjects(move |index| Some(Subject::InputRecord(record_at(index))))
}

/// What the mapper has emitted up to the end of `fresh`, this step's pairs.
pub fn pairs_so_far(scene: Scene, area: Rect, fresh: Range<usize>) -> Pane {
    if scene.explorer.pairs || scene.trace.info().map_only {
        as_emitted(scene, area, fresh)
    } else {
        by_key(scene, area, fresh)
    }
}

fn as_emitted(scene: Scene, area: Rect, fresh: Range<usize>) -> Pane {
    let trace = scene.trace;
    let mapper = scene.step.mapper();
    let key_width = scene.key_width(trace.emitted(mapper), Pane::inner_width(area));
    let row = move |n: usize, _| {
        scene.pair_row(trace.nth_emitted(mapper, n), Vec::new(), key_width).fresh(n >= fresh.start)
    };
    Pane::list(area, format!("Mapper {mapper}'s pairs, as emitted"), fresh.end, row)
        .around(fresh.start)
        .subjects(move |n| Some(Subject::Emitted(trace.nth_emitted(mapper, n).id)))
}

fn by_key(scene: Scene, area: Rect, fresh: Range<usize>) -> Pane {
    let trace = scene.trace;
    let mapper = scene.step.mapper();
    let before = trace.map_progress(mapper, fresh.start);
    let now = trace.map_progress(mapper, fresh.end);
    let newest = fresh.last().and_then(|n| now.number_of_key(trace.nth_emitted(mapper, n).key));
    let row = move |n: usize, columns| {
        let values = now.value_count(n);
        let is_fresh = before.value_count(n) < values;
        let room = Room::new(columns, if is_fresh { 3 } else { 1 });
        scene.group_row(trace.emitted(mapper), now.group(n).index, values, room).fresh(is_fresh)
    };
    let title = format!("Mapper {mapper}'s pairs by key (not grouped yet)");
    Pane::list(area, title, now.key_count(), row)
        .around(newest.unwrap_or(now.key_count()))
        .subjects(move |n| Some(Subject::Key(now.group(n).key().into())))
}

/// One group before and after the combiner.
pub fn combine_panes(scene: Scene, area: Rect) -> Vec<Pane> {
    let trace = scene.trace;
    let mapper = scene.step.mapper();
    let index = scene.step.index;
    let emitted = trace.emitted(mapper);
    let sent = trace.sent(mapper);
    let key = emitted.get(index).key();
    let combined = sent.find(key);
    let pairs = combined.into_iter().flat_map(|group| sent.get(group).pairs());
    let shown: Vec<_> = pairs.take(MOST_RESULTS).map(|pair| Emitted::pair(trace, pair)).collect();
    let results = Results { all: shown.len(), shown };
    let code_rows = usize::from(area.height) * 2 / 5;
    let (area, below) = code::below(scene, area, Stage::Combine, results, code_rows);
    let [before, after] = shares(area, [1, 1]);
    let title = format!("Mapper {mapper}'s pairs, sorted");
    let before =
        scene.groups_or_pairs(before, title, emitted, emitted.len(), Some(index), Subject::Emitted);
    let title = "After the combiner".into();
    let so_far = sent.count_through(key);
    let after = scene.groups_or_pairs(after, title, sent, so_far, combined, Subject::Sent);
    [before, after].into_iter().chain(below).collect()
}

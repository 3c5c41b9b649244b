//! Phase 2: one record becoming pairs, and with a combiner, one group being combined.

use std::ops::Range;

use ratatui::layout::Rect;

use super::code::{self, Emitted, Results};
use super::groups::{Room, hanging};
use super::pane::{Pane, Row};
use super::spans::{Spans, padded, plain, span_width, squeeze, tabbed, widest};
use super::wrapping::{MOST_LINES, lines_each, wrap_spans};
use super::{Scene, left, shares};
use crate::engine::{Pair, Stage};
use crate::input::table::{Reading, RowReader};
use crate::text::{thousands, width};
use crate::trace::{GroupView, RecordRef, StepKind, Subject, Trace};

/// No code pane has room for more results than this.
const MOST_RESULTS: usize = 40;
/// A pane's width is chosen from about this many of its rows.
const SAMPLED_ROWS: usize = 60;
/// What a pane's border and gutter take.
const FRAME: usize = 4;

const EMITTED_TITLE: &str = "Emitted, in order";
const COUNTS_TITLE: &str = "Our tally, not sent";
/// Where the records or the pairs need the room.
const SHORT_COUNTS_TITLE: &str = "Our tally";

pub fn record_panes(scene: Scene, area: Rect) -> Vec<Pane> {
    let trace = scene.trace;
    let mapper = scene.step.mapper();
    let pairs = trace.pairs_of_step(scene.step);
    let shown = pairs
        .clone()
        .take(MOST_RESULTS)
        .map(|n| Emitted::pair(trace, trace.nth_emitted(mapper, n)));
    let results = Results { shown: shown.collect(), all: pairs.len() };
    let code_rows = usize::from(area.height) / 2;
    let (area, below) = code::below(scene, area, Stage::Map, results, code_rows);

    let title = format!("Mapper {mapper} · {}", trace.file(mapper).short_name());
    let records_width = records_width(scene).max(width(&title));
    let (records, emitted) = beside_pairs(scene, area, records_width, pairs);
    let records = records_pane(scene, records, title).current(scene.current_item());
    [records].into_iter().chain(emitted).chain(below).collect()
}

/// What the mapper has emitted up to the end of `fresh`, this step's pairs, and the area that is
/// left for its records. The widths depend on the mapper and not on the step, so they hold still.
fn beside_pairs(
    scene: Scene,
    area: Rect,
    records_width: usize,
    fresh: Range<usize>,
) -> (Rect, Vec<Pane>) {
    let trace = scene.trace;
    let emitted = trace.emitted(scene.step.mapper());
    let pairs_width = pair_width(trace, emitted).max(EMITTED_TITLE.len());
    let keys = sample(emitted.len()).map(|n| trace.show_key(emitted.get(n).key()));
    let room = usize::from(area.width).saturating_sub(records_width + pairs_width + 3 * FRAME);
    let title_width = room.clamp(SHORT_COUNTS_TITLE.len(), COUNTS_TITLE.len());
    let counts_width = (widest(keys, 0, 60) + 2 + count_width(emitted)).max(title_width);
    let [records, pairs, counts] = columns(area, [records_width, pairs_width, counts_width]);
    let panes = if trace.info().map_only {
        vec![as_emitted(scene, pairs.union(counts), fresh)]
    } else if scene.explorer.pairs {
        vec![by_key(scene, pairs.union(counts), fresh)]
    } else {
        vec![as_emitted(scene, pairs, fresh.clone()), counts_pane(scene, counts, fresh)]
    };
    (records, panes)
}

/// Three panes whose rows want these widths. They share what is spare. Where room is short, the
/// records wrap first, since a pair reads best on one line.
fn columns(area: Rect, wanted: [usize; 3]) -> [Rect; 3] {
    let total = usize::from(area.width);
    let mut widths = wanted.map(|columns| (columns + FRAME).min(total));
    let beside_others = total.saturating_sub(widths[1] + widths[2]);
    widths[0] = widths[0].min(beside_others.max(total / 3));
    squeeze(&mut widths, total);
    let spare = total.saturating_sub(widths.iter().sum());
    let [first, rest] = left(area, widths[0] + spare * 2 / 5);
    let [second, third] = left(rest, widths[1] + spare * 2 / 5);
    [first, second, third]
}

fn sample(len: usize) -> impl Iterator<Item = usize> {
    (0..len).step_by(len / SAMPLED_ROWS + 1)
}

fn records_width(scene: Scene) -> usize {
    let records = scene.trace.record_count(scene.step.mapper());
    let text_width = sample(records).map(|index| span_width(&record_text(scene, index))).max();
    line_digits(scene) + 2 + text_width.unwrap_or(0)
}

/// About how wide the widest of a mapper's pairs is.
pub fn pair_width(trace: &Trace, groups: GroupView) -> usize {
    widest(sample(groups.pair_count()).map(|n| trace.show_pair(groups.nth_pair(n))), 0, 200)
}

/// `(key, value)`, with the value in the colour of its side of a join.
pub fn pair_spans(scene: Scene, pair: Pair) -> Spans {
    let key = plain(format!("({}, ", scene.trace.show_key(pair.key)));
    vec![key, scene.value(pair.value), plain(")")]
}

/// A pair after `lead`, on at most `lines` lines.
pub fn pair_lines(scene: Scene, lead: Spans, pair: Pair, columns: usize, lines: usize) -> Row {
    let room = columns.saturating_sub(span_width(&lead));
    Row::tall(hanging(lead, wrap_spans(pair_spans(scene, pair), room, lines)))
        .followed(scene.focus.is_some_and(|focus| focus.marks_pair(scene.trace, pair)))
}

fn line_digits(scene: Scene) -> usize {
    let mapper = scene.step.mapper();
    let Some(index) = scene.trace.record_count(mapper).checked_sub(1) else { return 1 };
    scene.trace.line_of(RecordRef { mapper, index }).to_string().len()
}

fn record_text(scene: Scene, index: usize) -> Spans {
    let mapper = scene.step.mapper();
    let record = scene.trace.input_record(RecordRef { mapper, index });
    let role = match RowReader::new(scene.trace.file(mapper)).read(record) {
        Reading::Title => "  (title)",
        Reading::Header => "  (header)",
        Reading::Comment => "  (comment)",
        Reading::Bad(_) => "  (bad)",
        _ => "",
    };
    [tabbed(record.text), vec![plain(role)]].concat()
}

pub fn records_pane(scene: Scene, area: Rect, title: String) -> Pane {
    let trace = scene.trace;
    let mapper = scene.step.mapper();
    let record_at = move |index| RecordRef { mapper, index };
    let digits = line_digits(scene);
    let row = move |index: usize, columns: usize| {
        let number = plain(format!("{:>digits$}  ", trace.line_of(record_at(index))));
        let room = columns.saturating_sub(digits + 2);
        let is_current = scene.step.kind == StepKind::Record && index == scene.step.index;
        let sharing = if is_current { 1 } else { trace.record_count(mapper) };
        let lines = wrap_spans(record_text(scene, index), room, lines_each(area, sharing));
        Row::tall(hanging(vec![number], lines))
            .followed(scene.focus.is_some_and(|focus| focus.marks_record(trace, record_at(index))))
    };
    Pane::list(area, title, trace.record_count(mapper), row)
        .subjects(move |index| Some(Subject::InputRecord(record_at(index))))
}

/// All that a mapper emitted, for a job that is traced by task.
pub fn all_pairs(scene: Scene, area: Rect) -> Vec<Pane> {
    let all = scene.trace.emitted(scene.step.mapper()).pair_count();
    let [pairs, counts] = shares(area, [3, 2]);
    let panes = if scene.trace.info().map_only {
        vec![as_emitted(scene, area, all..all)]
    } else if scene.explorer.pairs {
        vec![by_key(scene, area, all..all)]
    } else {
        vec![as_emitted(scene, pairs, all..all), counts_pane(scene, counts, all..all)]
    };
    panes.into_iter().map(|pane| pane.around(0)).collect()
}

fn as_emitted(scene: Scene, area: Rect, fresh: Range<usize>) -> Pane {
    let trace = scene.trace;
    let mapper = scene.step.mapper();
    let row = move |n: usize, columns| {
        pair_lines(
            scene,
            Vec::new(),
            trace.nth_emitted(mapper, n),
            columns,
            lines_each(area, fresh.end),
        )
        .fresh(n >= fresh.start)
    };
    Pane::list(area, EMITTED_TITLE, fresh.end, row)
        .showing(fresh.clone())
        .subjects(move |n| Some(Subject::Emitted(trace.nth_emitted(mapper, n).id)))
}

fn count_width(emitted: GroupView) -> usize {
    // No key has more pairs than this.
    width(&times(emitted.pair_count() - emitted.len() + 1))
}

/// The sign keeps a count from reading as a value, or as part of a key.
fn times(pairs: usize) -> String {
    format!("×{}", thousands(pairs))
}

/// How many pairs each key has so far.
fn counts_pane(scene: Scene, area: Rect, fresh: Range<usize>) -> Pane {
    let trace = scene.trace;
    let mapper = scene.step.mapper();
    let before = trace.map_progress(mapper, fresh.start);
    let now = trace.map_progress(mapper, fresh.end);
    let newest = fresh.last().and_then(|n| now.number_of_key(trace.nth_emitted(mapper, n).key));
    let emitted = trace.emitted(mapper);
    let digits = count_width(emitted);
    let room = Pane::inner_width(area).saturating_sub(digits + 1);
    let keys = sample(emitted.len()).map(|n| trace.show_key(emitted.get(n).key()));
    let is_every_key_sampled = emitted.len() < SAMPLED_ROWS;
    let key_width = if is_every_key_sampled { (widest(keys, 0, room) + 1).min(room) } else { room };
    let row = move |n: usize, _| {
        let key = now.group(n).key();
        let pairs = now.value_count(n);
        let mut lines = wrap_spans(vec![plain(trace.show_key(key))], key_width, MOST_LINES);
        lines[0] = padded(lines[0].clone(), key_width);
        lines[0].push(plain(format!(" {:>digits$}", times(pairs))));
        Row::tall(lines).fresh(before.value_count(n) < pairs).followed(scene.follows(key))
    };
    let pane = if COUNTS_TITLE.len() <= Pane::inner_width(area) {
        Pane::list(area, COUNTS_TITLE, now.key_count(), row)
    } else {
        Pane::list(area, SHORT_COUNTS_TITLE, now.key_count(), row).note("not sent")
    };
    pane.around(newest.unwrap_or(now.key_count()))
        .subjects(move |n| Some(Subject::Key(now.group(n).key().into())))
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
    Pane::list(area, "Pairs so far, listed by key", now.key_count(), row)
        .note("map itself does not group")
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

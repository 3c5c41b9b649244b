//! Phase 2: one record becoming pairs, and with a combiner, one group folding.

use ratatui::layout::Rect;

use super::code::{self, Results};
use super::pane::{Pane, Row};
use super::spans::{plain, tabbed};
use super::{Scene, shares};
use crate::engine::{PairId, Stage};
use crate::input::table::{Reading, RowReader};
use crate::trace::Subject;

/// No code pane has room for more results than this.
const MOST_RESULTS: usize = 40;

pub fn record_panes(scene: Scene, area: Rect) -> Vec<Pane> {
    let trace = scene.trace;
    let mapper = scene.step.task;
    let pairs = trace.pairs_of_record(mapper, trace.item(scene.step));
    let shown = pairs
        .clone()
        .take(MOST_RESULTS)
        .map(|n| trace.pair(mapper, n))
        .map(|pair| (pair.code_line, trace.show_pair(pair)));
    let (area, below) = code::below(
        scene,
        area,
        Stage::Map,
        Results { shown: shown.collect(), all: pairs.len() },
        usize::from(area.height) * 2 / 5 + 1,
    );
    let [records, made] = shares(area, [2, 3]);
    let records = records_pane(
        scene,
        records,
        format!("Mapper {mapper} · {}", trace.file(mapper).short_name()),
    )
    .current(Some(trace.item(scene.step)));
    [records, pairs_so_far(scene, made, pairs)].into_iter().chain(below).collect()
}

pub fn records_pane(scene: Scene, area: Rect, title: String) -> Pane {
    let trace = scene.trace;
    let mapper = scene.step.task;
    let len = trace.run.mappers[mapper].records.len();
    let digits = len.checked_sub(1).map_or(1, |last| trace.line(mapper, last).to_string().len());
    let row = move |index: usize, _| {
        let record = trace.input_record(mapper, index);
        let role = match RowReader::new(trace.file(mapper)).read(record) {
            Reading::Title => "  (title)",
            Reading::Header => "  (header)",
            Reading::Comment => "  (comment)",
            Reading::Bad(_) => "  (bad)",
            _ => "",
        };
        let line = [
            vec![plain(format!("{:>digits$}  ", trace.line(mapper, index)))],
            tabbed(record.text),
            vec![plain(role)],
        ]
        .concat();
        Row::new(line)
            .followed(scene.focus.is_some_and(|focus| focus.marks_record(trace, mapper, index)))
    };
    Pane::list(area, title, len, row).subjects(move |index| Some(Subject::Record { mapper, index }))
}

/// What the mapper has emitted up to the end of `fresh`, this step's pairs.
pub fn pairs_so_far(scene: Scene, area: Rect, fresh: std::ops::Range<usize>) -> Pane {
    let trace = scene.trace;
    let mapper = scene.step.task;
    let listing = &trace.run.mappers[mapper].emitted;
    let shelf = trace.emitted(mapper);
    if scene.explorer.pairs || trace.info().map_only {
        let key_width = scene.key_width(shelf, Pane::inner_width(area));
        let len = fresh.end;
        let anchor = fresh.start;
        let row = move |n: usize, _| {
            scene.pair_row(trace.pair(mapper, n), Vec::new(), key_width).fresh(fresh.contains(&n))
        };
        let pane = Pane::list(area, format!("Mapper {mapper}'s pairs, as emitted"), len, row);
        return pane.around(anchor).subjects(move |n| Some(Subject::Emitted(listing.id(n))));
    }
    let before = move |n: usize, place: PairId| n == listing.len() || place < listing.id(n);
    let first = move |group: u32| shelf.get(group as usize).ids[0];
    let len = listing.first_seen.partition_point(|&group| before(fresh.end, first(group)));
    let newest = fresh.clone().last().and_then(|n| shelf.find(trace.pair(mapper, n).key));
    let anchor = newest.map_or(len, |newest| {
        listing.first_seen.partition_point(|&group| first(group) < first(newest as u32))
    });
    let row = move |n: usize, columns| {
        let group = listing.first_seen[n] as usize;
        let count =
            |pairs: usize| shelf.get(group).ids.partition_point(|&place| before(pairs, place));
        let is_fresh = count(fresh.start) < count(fresh.end);
        scene
            .group_row(
                shelf,
                group,
                count(fresh.end),
                (Vec::new(), columns, if is_fresh { 3 } else { 1 }),
            )
            .fresh(is_fresh)
    };
    let subject =
        move |n: usize| Some(Subject::Key(shelf.get(listing.first_seen[n] as usize).key().into()));
    Pane::list(area, format!("Mapper {mapper}'s pairs by key (not grouped yet)"), len, row)
        .around(anchor)
        .subjects(subject)
}

pub fn fold_panes(scene: Scene, area: Rect) -> Vec<Pane> {
    let trace = scene.trace;
    let mapper = scene.step.task;
    let index = scene.step.index;
    let emitted = trace.emitted(mapper);
    let sent = trace.sent(mapper);
    let key = emitted.get(index).key();
    let folded = sent.find(key);
    let pairs = folded.into_iter().flat_map(|group| sent.get(group).pairs());
    let shown: Vec<_> =
        pairs.take(MOST_RESULTS).map(|pair| (pair.code_line, trace.show_pair(pair))).collect();
    let (area, below) = code::below(
        scene,
        area,
        Stage::Combine,
        Results { all: shown.len(), shown },
        usize::from(area.height) * 2 / 5,
    );
    let [before, after] = shares(area, [1, 1]);
    let so_far = folded.map_or(sent.groups.rank(sent.store, key), |group| group + 1);
    let panes = [
        scene.shelf_pane(
            before,
            format!("Mapper {mapper}'s pairs, sorted"),
            emitted,
            emitted.groups.len(),
            Some(index),
            Subject::Emitted,
        ),
        scene.shelf_pane(after, "After the combiner".into(), sent, so_far, folded, Subject::Sent),
    ];
    panes.into_iter().chain(below).collect()
}

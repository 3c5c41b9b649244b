//! One sentence for each step, made from what the run really did.

use super::{Step, StepKind, Trace};
use crate::engine::{Group, Groups, PartitionStrategy, Side};
use crate::input::table::{Reading, RowReader};
use crate::text::{clip, count, list, percent, preview, quoted, thousands};

impl Trace {
    pub fn sentence(&self, position: usize) -> String {
        if let Some(fault) = self.fault_at(position) {
            return format!("The job stops here. {}", fault.message);
        }
        let step @ Step { kind, task, index } = self.steps.get(position);
        match (kind, self.group(step)) {
            (StepKind::Combine, Some(group)) => self.tell_fold(task, &group),
            (StepKind::Partition, Some(group)) => self.tell_send(task, &group),
            (StepKind::Shuffle, Some(group)) => self.tell_gather(task, &group),
            (StepKind::Reduce, Some(group)) => self.tell_reduce(task, &group),
            (StepKind::Start, _) => self.tell_start(),
            (StepKind::Split, _) => self.tell_split(task),
            (StepKind::Record, _) => self.tell_record(task, index),
            (StepKind::MapEnd, _) => {
                let pairs = self.pairs_of_record(task, self.item(step)).len();
                format!(
                    "Mapper {task} has read all its records, and mapper_final yields {}.",
                    count(pairs, "pair")
                )
            }
            (StepKind::MapTask, _) => {
                let mapper = &self.run.mappers[task];
                let read = count(mapper.records.len(), "line");
                let wrote = count(mapper.emitted.len(), "line");
                let note = mapper
                    .log
                    .hint
                    .as_ref()
                    .map_or("Its output does not say which line made which.".into(), |hint| {
                        format!("Note: {hint}.")
                    });
                format!("Mapper {task} reads {read} and writes {wrote}. {note}")
            }
            (StepKind::CombineTask, _) => format!(
                "The combiner runs on mapper {task}'s sorted output, once for each partition: {}.",
                self.savings(task)
            ),
            (StepKind::ReduceEnd, _) => {
                let rows = self.run.reducers[task].rows_of(self.item(step));
                format!(
                    "Reducer {task} has seen all its groups, and reducer_final yields {}.",
                    count(rows.end - rows.start, "row")
                )
            }
            (StepKind::ReduceTask, _) => match &self.run.reducers[task].groups {
                groups if groups.is_empty() => {
                    format!(
                        "Reducer {task} has no input. Hadoop starts it all the same, and throws its output away."
                    )
                }
                groups => {
                    let lines = count(groups.ids().len(), "sorted line");
                    let keys = count(groups.len(), "key");
                    format!(
                        "Reducer {task} reads {lines} with {keys} and writes {}. The program must notice for itself where a key changes.",
                        count(self.rows(task), "line")
                    )
                }
            },
            (StepKind::Part, _) => self.tell_part(task),
            _ if let Some(why) = self.info().empty_notice(&self.run.counters) => {
                format!("No rows: {why}.")
            }
            _ => self.tell_counters(),
        }
    }

    fn tell_start(&self) -> String {
        if let Some(notice) = self.info().notices.first() {
            return format!(
                "Nothing has run yet. Note: {notice}{}",
                if notice.ends_with('?') { "" } else { "." }
            );
        }
        let input = count(self.records_of(0..usize::MAX).len(), "record");
        match self.info().join {
            _ if self.is_self_join() => {
                format!("One table of {input} plays both sides: a parent on the left is a child on the right.")
            }
            Some(_) => {
                "Nothing has run yet. In these two tables, rows that agree in the marked columns belong together."
                    .into()
            }
            _ => format!(
                "Nothing has run yet. The input, {input} in {}, is first cut into splits, one for each mapper.",
                count(self.run.input.files.len(), "file")
            ),
        }
    }

    fn tell_split(&self, mapper: usize) -> String {
        let bytes = &self.run.splits[mapper].bytes;
        let records = self.run.mappers[mapper].records.len();
        let name = clip(self.file(mapper).short_name(), 24);
        let cut = if bytes.len() == self.file(mapper).text.len() {
            format!("all of {name}")
        } else {
            format!("bytes {} to {} of {name}", thousands(bytes.start), thousands(bytes.end))
        };
        let note = match mapper {
            _ if records == 0 && !bytes.is_empty() => " No line starts inside it.",
            0 if self.run.splits.len() > 1 => {
                " Mappers run in parallel; here you see them one by one."
            }
            _ if bytes.start > 0 => " A line that crosses a cut stays with the earlier split.",
            _ if mapper > 0 => " A split never spans two files.",
            _ => "",
        };
        format!("Mapper {mapper} gets {cut}: {}.{note}", count(records, "record"))
    }

    fn tell_record(&self, mapper: usize, index: usize) -> String {
        let text = preview(self.input_record(mapper, index).text);
        let pairs = self.pairs_of_record(mapper, index);
        if pairs.is_empty() {
            return self.why_no_pairs(mapper, index);
        }
        let first = self.pair(mapper, pairs.start);
        self.run.job.narrator().tell_map(&text, first, pairs.len()).unwrap_or_else(|| {
            match pairs.len() {
                1 => format!(
                    "{} becomes one pair, {}.",
                    quoted(&text),
                    clip(&self.show_pair(first), 60)
                ),
                n => format!(
                    "{} becomes {} pairs, starting with {}.",
                    quoted(&text),
                    thousands(n),
                    clip(&self.show_pair(first), 50)
                ),
            }
        })
    }

    /// Where a record stopped.
    pub(super) fn why_no_pairs(&self, mapper: usize, index: usize) -> String {
        let record = self.input_record(mapper, index);
        let line = self.line(mapper, index);
        let text = quoted(&preview(record.text));
        match (
            self.run.mappers[mapper].log.reasons.get(&index),
            RowReader::new(self.file(mapper)).read(record),
        ) {
            (Some(problem), _) => format!("{text} is skipped as a bad record: it {problem}."),
            (_, Reading::Bad(problem)) => {
                format!("{text} is skipped as a bad record: it {problem}.")
            }
            (_, Reading::Title) => {
                format!(
                    "Line {line} is a title above the header. It counts as a record, and emits nothing."
                )
            }
            (_, Reading::Header) => {
                format!("Line {line} is the header. It counts as a record, and emits nothing.")
            }
            (_, Reading::Comment) => {
                format!("Line {line} is a comment. It counts as a record, and emits nothing.")
            }
            (_, Reading::Blank) => {
                format!("Line {line} is blank. It counts as a record, and emits nothing.")
            }
            (_, Reading::Row(row)) if (0..row.width()).any(|n| row.cell(n).is_empty()) => {
                format!("{text} has an empty cell, so it emits nothing.")
            }
            _ => format!("The mapper emits nothing for {text}, so this record stops here."),
        }
    }

    /// What a mapper's combiner saves.
    pub fn savings(&self, mapper: usize) -> String {
        let before = self.run.mappers[mapper].emitted.len();
        let after = self.run.mappers[mapper].sent().len();
        saved(before as u64, after as u64)
    }

    fn tell_fold(&self, mapper: usize, group: &Group) -> String {
        let sent = self.sent(mapper);
        let result = sent
            .find(group.key())
            .map_or("no pair with that key".into(), |found| clip(&self.summary(sent, found), 30));
        let key = self.name_key(group.key());
        let values = count(group.len(), self.info().nouns.value);
        format!(
            "The combiner folds {values} of {key} into {result}. On mapper {mapper}, {}.",
            self.savings(mapper)
        )
    }

    /// How the partitioner comes to its answer for a key that went to `reducer`.
    pub fn arithmetic(&self, key: &[u8], reducer: usize) -> String {
        let partitioner = &self.run.partitioner;
        let name = self.name_key(key);
        let reducers = partitioner.reducers;
        let all = partitioner.boundaries();
        let boundary = |n: usize| self.name_key(&all[n]);
        match partitioner.strategy {
            _ if reducers == 1 => {
                "one reducer gets every key, so Hadoop never asks the partitioner".into()
            }
            PartitionStrategy::Own => self
                .run
                .job
                .narrator()
                .tell_partition(key, reducers)
                .unwrap_or(format!("partitioner({name}, {reducers}) = {reducer}")),
            _ if partitioner.of_key(key) != reducer => {
                format!("the combiner made {name}, and its output stays in partition {reducer}")
            }
            PartitionStrategy::Hash => format!("{}, mod {reducers} = {reducer}", self.hash_of(key)),
            _ if all.is_empty() => "there are too few keys to choose a boundary".into(),
            _ if reducer == 0 => format!("{name} < {}, the first boundary", boundary(0)),
            _ if reducer == all.len() => {
                format!("{name} ≥ {}, the last boundary", boundary(reducer - 1))
            }
            _ => format!("{} ≤ {name} < {}", boundary(reducer - 1), boundary(reducer)),
        }
    }

    pub(super) fn hash_of(&self, key: &[u8]) -> String {
        let hash = self.run.partitioner.hash(key);
        let cleared = if hash < 0 {
            format!("; with the sign bit cleared, {}", hash & i32::MAX)
        } else {
            String::new()
        };
        format!("hash({}) = {hash}{cleared}", self.name_key(key))
    }

    fn tell_send(&self, mapper: usize, group: &Group) -> String {
        let reducer = self.run.reducer_of(group.ids[0]);
        let key = self.name_key(group.key());
        let sends = format!(
            "Mapper {mapper} sends {} with key {key} to reducer {reducer}.",
            count(group.len(), "pair")
        );
        if group.ids.iter().take(Groups::LARGE).any(|&id| self.run.reducer_of(id) != reducer) {
            return format!(
                "The partitioner sends pairs with key {key} to different reducers, so they will never meet."
            );
        }
        let went = |other: usize| {
            Some((
                other,
                self.run
                    .reducer_of(self.sent(other).get(self.sent(other).find(group.key())?).ids[0]),
            ))
        };
        let (busiest, _) = self.balance.busiest();
        match (0..mapper).rev().take(64).find_map(went) {
            Some((other, there)) if there != reducer => {
                format!("{sends} But mapper {other} sent that key to reducer {there}!")
            }
            Some((other, _)) => format!("{sends} So did mapper {other}: one key, one reducer."),
            None if self.balance.skew() >= 1.5 => {
                format!(
                    "{sends} Reducer {busiest} has {:.1} times its share of the pairs.",
                    self.balance.skew()
                )
            }
            None => sends,
        }
    }

    fn tell_gather(&self, reducer: usize, group: &Group) -> String {
        let key = self.name_key(group.key());
        let nouns = &self.info().nouns;
        let shares = self.shares(reducer, group);
        if self.received(reducer).find(group.key()).is_some_and(|first| first < group.index) {
            let cause = if self.run.is_combined() {
                "a combiner's output is merged as it was written, and never sorted again"
            } else {
                "the comparator cannot tell it from its neighbours, so they stay mixed"
            };
            return format!("{key} comes again, as a group of its own: {cause}.");
        }
        let mappers = |numbers: &[usize]| {
            format!("{} {}", if numbers.len() == 1 { "mapper" } else { "mappers" }, list(numbers))
        };
        let all: Vec<usize> = shares.iter().map(|(mapper, _)| *mapper).collect();
        let meet =
            if all.len() > 1 { format!(" They meet on reducer {reducer}.") } else { String::new() };
        let Some(sides) = self.info().join.as_ref().map(|join| &join.nouns) else {
            let wait = if meet.is_empty() && group.index == 0 {
                " Reduce has to wait for every mapper, since any could hold more."
            } else {
                ""
            };
            return format!(
                "{key} gathers {} from {}.{meet}{wait}",
                count(group.len(), nouns.value),
                mappers(&all)
            );
        };
        let (left, right) = group.sides();
        let from = |side: Side, values: usize| {
            let has_side = |(mapper, share): &&(usize, std::ops::Range<usize>)| {
                let (left, right) =
                    self.sent(*mapper).get(self.sent(*mapper).groups.holding(share.start)).sides();
                !if side == Side::Left { left } else { right }.is_empty()
            };
            let sources: Vec<usize> =
                shares.iter().filter(has_side).map(|(mapper, _)| *mapper).collect();
            count(values, &sides[side as usize])
                + &if values > 0 { format!(" from {}", mappers(&sources)) } else { String::new() }
        };
        format!(
            "{key} gathers {}, and {}.{meet}",
            from(Side::Left, left.len()),
            from(Side::Right, right.len())
        )
    }

    pub(super) fn tell_reduce(&self, reducer: usize, group: &Group) -> String {
        let rows = self.run.reducers[reducer].rows_of(group.index);
        let before = self.run.reducers[reducer].before;
        let first =
            if rows.is_empty() { String::new() } else { self.row_text(reducer, rows.start) };
        let told = self
            .run
            .job
            .narrator()
            .tell_reduce(group, rows.end - rows.start, &first, before)
            .unwrap_or_else(|| {
                let key = self.name_key(group.key());
                let values = count(group.len(), "value");
                format!(
                    "The reducer gets {key} with {values}, and yields {}.",
                    count(rows.end - rows.start, "row")
                )
            });
        self.near_miss(group).map_or(told.clone(), |miss| format!("{told} {miss}"))
    }

    fn tell_part(&self, part: usize) -> String {
        let name = self.info().part_name(part);
        let rows = count(self.rows(part), "row");
        if self.info().map_only {
            return format!(
                "With no reducer there is no shuffle: mapper {part} writes {rows} to {name}, as emitted."
            );
        }
        let note = match self.run.reducers[part].groups.is_empty() {
            true => " It got no keys, and still makes its file.",
            false if self.parts() == 1 => "",
            false if self.is_output_sorted() => " End to end, the part files are in key order.",
            false => {
                " Each reducer takes its keys in order, but the files end to end are not in key order."
            }
        };
        format!("Reducer {part} wrote {rows} to {name}.{note}")
    }

    fn tell_counters(&self) -> String {
        let counters = &self.run.counters;
        let records = count(counters.map_input, "record");
        let pairs = count(counters.map_output, "pair");
        if self.info().map_only {
            return format!("Done: {records} became {}.", count(counters.map_output, "row"));
        }
        let combined = if self.run.is_combined() {
            format!(" With the combiner, {}.", saved(counters.map_output, counters.reduce_input))
        } else {
            String::new()
        };
        format!(
            "Done: {records} became {pairs}, then {}, then {}.{combined}",
            count(counters.reduce_groups, "group"),
            count(counters.reduce_output, "row")
        )
    }
}

pub(super) fn saved(before: u64, after: u64) -> String {
    let verb = if after == 1 { "travels" } else { "travel" };
    let saving = percent(before.saturating_sub(after), before);
    format!("{} {verb} instead of {}: {saving} less", count(after, "pair"), thousands(before))
}

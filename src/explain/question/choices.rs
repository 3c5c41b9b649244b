//! From a right answer and some mistakes to the choices that are offered.

use super::Question;
use crate::engine::Pair;
use crate::text::{thousands, width};
use crate::trace::Trace;

const MOST_CHOICES: usize = 4;
/// A choice may take two lines of the smallest screen.
const MOST_COLUMNS: usize = 130;

/// A pair or a row, as its fields' text.
pub type Fields = Vec<String>;

pub fn fields_of(trace: &Trace, pair: Pair) -> Fields {
    vec![trace.show_key(pair.key), trace.show_value(pair.value)]
}

/// Each as `(a, b)`.
pub fn in_brackets(items: &[Fields]) -> Vec<String> {
    items.iter().map(|fields| format!("({})", fields.join(", "))).collect()
}

/// Each with its fields the other way round.
pub fn swapped(items: &[Fields]) -> Vec<Fields> {
    items.iter().map(|fields| fields.iter().rev().cloned().collect()).collect()
}

pub fn fits(items: &[Fields]) -> bool {
    width(&in_brackets(items).join(" ")) <= MOST_COLUMNS
}

/// `None` unless every text is a number.
pub fn sum<'a>(texts: impl IntoIterator<Item = &'a String>) -> Option<f64> {
    texts.into_iter().map(|text| number(text)).sum()
}

pub fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

/// `number` with as many decimals as `model` has, so that its form gives nothing away.
pub fn written_like(number: f64, model: &str) -> String {
    let decimals = model.split_once('.').map_or(0, |(_, decimals)| decimals.len());
    format!("{number:.decimals$}")
}

/// A join's value, which is shown as `tag:text`, with the other side's tag.
pub fn with_other_tag(trace: &Trace, value: &str) -> Option<String> {
    let [left, right] = &trace.info().join.as_ref()?.nouns;
    let (tag, text) = value.split_once(':')?;
    let other = if tag_of(left) == tag { right } else { left };
    Some(format!("{}:{text}", tag_of(other)))
}

/// The tag of a side that is called `child/children` or `factory row`.
fn tag_of(noun: &str) -> &str {
    let singular = noun.split_once('/').map_or(noun, |(one, _)| one);
    singular.strip_suffix(" row").unwrap_or(singular)
}

impl Question {
    /// Offers lists of pairs or rows.
    pub(super) fn with_items(self, right: &[Fields], wrong: Vec<Vec<Fields>>) -> Self {
        let wrong = wrong.iter().filter(|items| fits(items)).map(|items| in_brackets(items));
        self.with_lists(in_brackets(right), wrong, " ")
    }

    /// Offers the right list and the first wrong ones, in an order that is the same on every visit.
    /// A list in another order is no other answer.
    pub(super) fn with_lists(
        self,
        right: Vec<String>,
        wrong: impl IntoIterator<Item = Vec<String>>,
        separator: &str,
    ) -> Self {
        let right_text = right.join(separator);
        let mut seen = Vec::new();
        let mut choices = Vec::new();
        for mut list in [right].into_iter().chain(wrong) {
            let text = list.join(separator);
            list.sort();
            if choices.len() < MOST_CHOICES && !list.is_empty() && !seen.contains(&list) {
                choices.push(text);
                seen.push(list);
            }
        }
        let mut seed = flate2::Crc::new();
        seed.update(choices.concat().as_bytes());
        fastrand::Rng::with_seed(seed.sum().into()).shuffle(&mut choices);
        let answer = choices.iter().position(|choice| *choice == right_text).unwrap_or(0);
        Self { choices, answer, ..self }
    }

    /// Offers counts of `noun`, rising. Near misses make up for too few mistakes.
    pub(super) fn with_counts(self, right: u64, mistakes: &[u64], noun: &str) -> Self {
        let near_misses = [right + 1, right.saturating_sub(1), right + 2, right + 3];
        let mut counts = vec![right];
        for &count in mistakes.iter().chain(&near_misses) {
            if counts.len() < MOST_CHOICES && !counts.contains(&count) {
                counts.push(count);
            }
        }
        counts.sort_unstable();
        let choice = |&n: &u64| format!("{} {noun}{}", thousands(n), if n == 1 { "" } else { "s" });
        Self {
            choices: counts.iter().map(choice).collect(),
            answer: counts.partition_point(|&other| other < right),
            ..self
        }
    }
}

//! Outputs as multisets of rows. Rounding in the last digits of a float is no difference.

use std::collections::HashMap;
use std::hash::BuildHasher;

use rayon::prelude::*;

use crate::engine::Fault;
use crate::text::lossy;

/// How close two floats must be to be one number, relative to the larger or to 1/1000.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Precision {
    /// Two runs may add up in different orders, and print fewer digits than they have.
    BetweenRuns,
    /// Every digit that someone typed counts. Only the noise at the end of a whole float is
    /// forgiven.
    KnownAnswer,
}

impl Precision {
    fn tolerance(self) -> f64 {
        match self {
            Self::BetweenRuns => 1e-9,
            Self::KnownAnswer => 1e-12,
        }
    }
}

/// A float of no more digits than this shows none of the noise of its arithmetic.
const EXACT_DIGITS: usize = 15;

pub enum Output {
    Rows {
        text: Vec<u8>,
        /// A hash that does not depend on the order of the rows.
        digest: u64,
    },
    Failed(Fault),
}

impl Output {
    pub fn rows(text: Vec<u8>) -> Self {
        let hasher = foldhash::quality::FixedState::default();
        let digest = text
            .par_split_inclusive(|&byte| byte == b'\n')
            .map(|row| hasher.hash_one(row))
            .reduce(|| 0, u64::wrapping_add);
        Self::Rows { text, digest }
    }

    /// Rows that someone typed.
    pub fn typed(rows: &[String]) -> Self {
        Self::rows(
            rows.iter()
                .map(|row| loose(row))
                .filter(|row| !row.is_empty())
                .map(|row| row + "\n")
                .collect::<String>()
                .into(),
        )
    }

    /// These rows, to be compared with typed ones.
    pub fn loosely(&self) -> Self {
        match self {
            Self::Failed(fault) => Self::Failed(fault.clone()),
            Self::Rows { .. } => Self::typed(&self.lines()),
        }
    }

    pub fn lines(&self) -> Vec<String> {
        match self {
            Self::Rows { text, .. } => text
                .split_inclusive(|&byte| byte == b'\n')
                .map(|row| lossy(row.strip_suffix(b"\n").unwrap_or(row)))
                .collect(),
            Self::Failed(fault) => vec![format!("fails: {}", fault.message)],
        }
    }

    pub fn agrees_with(&self, other: &Self, precision: Precision) -> bool {
        if let Self::Rows { digest: ours, .. } = self
            && let Self::Rows { digest: theirs, .. } = other
            && ours == theirs
        {
            return true;
        }
        let lacking = unmatched(&self.lines(), &other.lines(), precision);
        lacking.iter().all(|rows| !rows.contains(&true))
    }
}

/// A typed answer may have spaces for tabs, and lack the tab that Streaming leaves at a row's end.
pub fn loose(row: &str) -> String {
    row.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// For each row of each side, whether the other side lacks it.
pub fn unmatched(left: &[String], right: &[String], precision: Precision) -> [Vec<bool>; 2] {
    let mut only_left = vec![true; left.len()];
    let mut only_right = vec![true; right.len()];

    // First, match the rows that are equal.
    let mut waiting: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, row) in right.iter().enumerate().rev() {
        waiting.entry(row).or_default().push(index);
    }
    for (index, row) in left.iter().enumerate() {
        if let Some(partner) = waiting.get_mut(row.as_str()).and_then(Vec::pop) {
            only_left[index] = false;
            only_right[partner] = false;
        }
    }

    // Then merge the rest in order, where rows that differ only by rounding stand side by side.
    let mut left_rest = sorted_rest(left, &only_left).peekable();
    let mut right_rest = sorted_rest(right, &only_right).peekable();
    while let Some(ours) = left_rest.peek()
        && let Some(theirs) = right_rest.peek()
    {
        if ours.is_close_to(theirs, precision) {
            only_left[ours.index] = false;
            only_right[theirs.index] = false;
            left_rest.next();
            right_rest.next();
        } else if ours.order(theirs).is_lt() {
            left_rest.next();
        } else {
            right_rest.next();
        }
    }
    [only_left, only_right]
}

fn sorted_rest(rows: &[String], is_unmatched: &[bool]) -> std::vec::IntoIter<ParsedRow> {
    let indexes = (0..rows.len()).filter(|&index| is_unmatched[index]);
    let mut rest: Vec<ParsedRow> =
        indexes.map(|index| ParsedRow::of(index, &rows[index])).collect();
    rest.sort_by(ParsedRow::order);
    rest.into_iter()
}

/// A row with its numbers taken out.
struct ParsedRow {
    index: usize,
    /// The rest of the row, with a zero byte where each number stood.
    frame: String,
    numbers: Vec<WrittenNumber>,
}

/// A number, and how it was written.
struct WrittenNumber {
    value: f64,
    text: String,
}

impl WrittenNumber {
    fn is_whole(&self) -> bool {
        !self.text.contains(['.', 'e', 'E'])
    }

    fn is_exact(&self) -> bool {
        let mantissa = self.text.split(['e', 'E']).next().unwrap_or_default();
        let significant =
            mantissa.bytes().filter(u8::is_ascii_digit).skip_while(|&digit| digit == b'0');
        significant.count() <= EXACT_DIGITS
    }

    fn is_close_to(&self, other: &Self, precision: Precision) -> bool {
        if self.is_whole() && other.is_whole() {
            return self.text == other.text;
        }
        if precision == Precision::KnownAnswer && self.is_exact() && other.is_exact() {
            return self.value == other.value;
        }
        let scale = self.value.abs().max(other.value.abs()).max(1e-3);
        (self.value - other.value).abs() <= precision.tolerance() * scale
    }
}

impl ParsedRow {
    fn of(index: usize, row: &str) -> Self {
        let mut frame = String::new();
        let mut numbers = Vec::new();
        let is_edge = |c: char| !c.is_alphanumeric() && !"+-.".contains(c);
        for token in row.split_inclusive(is_edge) {
            let word = token.trim_end_matches(is_edge);
            match word.parse::<f64>().ok().filter(|number| number.is_finite()) {
                Some(value) => {
                    numbers.push(WrittenNumber { value, text: word.into() });
                    frame.extend(["\0", &token[word.len()..]]);
                }
                None => frame += token,
            }
        }
        Self { index, frame, numbers }
    }

    /// Compares floats roughly, so that rounding in one column does not reorder rows by it.
    fn order(&self, other: &Self) -> std::cmp::Ordering {
        let rough = |number: &WrittenNumber| {
            if number.is_whole() { number.value } else { f64::from(number.value as f32) }
        };
        let numbers =
            self.numbers.iter().zip(&other.numbers).map(|(a, b)| rough(a).total_cmp(&rough(b)));
        self.frame
            .cmp(&other.frame)
            .then_with(|| numbers.fold(std::cmp::Ordering::Equal, std::cmp::Ordering::then))
    }

    fn is_close_to(&self, other: &Self, precision: Precision) -> bool {
        let mut numbers = self.numbers.iter().zip(&other.numbers);
        self.frame == other.frame
            && numbers.all(|(ours, theirs)| ours.is_close_to(theirs, precision))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn agree(a: &str, b: &str, precision: Precision) -> bool {
        Output::rows(a.into()).agrees_with(&Output::rows(b.into()), precision)
    }

    #[test]
    fn only_order_and_rounding_are_forgiven() {
        let agree = |a, b| agree(a, b, Precision::BetweenRuns);
        assert!(agree("a\t[0.30000000000000004, 1]\nb\t0.0\n", "b\t5.5e-17\na\t[0.3, 1]\n"));
        assert!(!agree("a\t0.3001\n", "a\t0.3\n"));
        assert!(!agree("a\t12345678901234567\n", "a\t12345678901234568\n"));
        assert!(!agree("a\na\nb\n", "a\nb\nb\n"));
    }

    #[test]
    fn every_typed_digit_of_a_known_answer_counts() {
        let agree = |a, b| agree(a, b, Precision::KnownAnswer);
        assert!(!agree("12345678.91\n", "12345678.92\n"));
        assert!(!agree("12345678.91\n", "12345678.920000002\n"));
        assert!(!agree("1234567890123.91\n", "1234567890123.92\n"));
        assert!(agree("12345678.91\n", "12345678.910000002\n"));
        assert!(agree("0.30 5\n", "0.30000000000000004 5.0\n"));
    }
}

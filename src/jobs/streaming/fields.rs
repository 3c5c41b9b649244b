//! Fields inside a key: Hadoop's KeyFieldBasedPartitioner and KeyFieldBasedComparator.

use anyhow::{Context, Result};
use memchr::memmem;

use crate::engine::{Key, KeyKind, java_hash};
use crate::text::lossy;

/// A list of `-k F[.C][nr][,F[.C][nr]]`, as in Unix sort.
pub struct KeyFields {
    separator: Vec<u8>,
    ranges: Vec<FieldRange>,
}

/// Fields and characters count from 1. An end of 0 is the end of the key or field.
#[derive(Clone, Copy, Default)]
struct FieldRange {
    start: (usize, usize),
    end: (usize, usize),
    numeric: bool,
    reverse: bool,
}

impl KeyFields {
    pub fn parse(options: &str, separator: &str) -> Result<Self> {
        let mut ranges = Vec::new();
        let mut whole = FieldRange { start: (1, 1), ..FieldRange::default() };
        let mut words = options.split_whitespace();
        while let Some(word) = words.next() {
            if let Some(spec) = word.strip_prefix("-k") {
                let spec = if spec.is_empty() { words.next().unwrap_or("") } else { spec };
                ranges.push(FieldRange::parse(spec).with_context(|| {
                    format!("-k{spec} is not of the form -kF[.C][nr][,F[.C][nr]]")
                })?);
            } else if ["-n", "-r", "-nr"].contains(&word) {
                // Hadoop ignores every other word, -rn included.
                whole.numeric |= word.contains('n');
                whole.reverse |= word.contains('r');
            }
        }
        for range in ranges.iter_mut().filter(|range| !range.numeric && !range.reverse) {
            range.numeric = whole.numeric;
            range.reverse = whole.reverse;
        }
        if ranges.is_empty() && !options.is_empty() {
            ranges.push(whole);
        }
        Ok(Self { separator: separator.into(), ranges })
    }

    /// The bytes of `key` that each range selects. `None` where the range is missing.
    pub fn select<'a>(&self, key: &'a [u8]) -> impl Iterator<Item = Option<&'a [u8]>> {
        // Hadoop measures each field from one byte into the separator before it, which misplaces
        // fields when the separator is longer than that.
        let mut fields = Vec::new();
        let mut start = 0;
        let mut from = 0;
        for at in memmem::find_iter(key, &self.separator).chain([key.len()]) {
            let end = start + at - from;
            fields.push(start..end.min(key.len()));
            start = end + self.separator.len();
            from = at + 1;
        }
        self.ranges.iter().map(move |range| {
            let start = fields.get(range.start.0 - 1)?.start.saturating_add(range.start.1 - 1);
            let end =
                match (range.end.0.checked_sub(1).and_then(|field| fields.get(field)), range.end.1)
                {
                    (None, _) => key.len(),
                    (Some(field), 0) => field.end,
                    (Some(field), character) => {
                        field.start.saturating_add(character).min(key.len())
                    }
                };
            (start < key.len()).then(|| &key[start..end.max(start)])
        })
    }

    /// This starts from 0 where Text's hash starts from 1, so it places keys differently.
    pub fn hash(&self, key: &[u8]) -> i32 {
        let key = lossy(key);
        if self.ranges.is_empty() {
            return key
                .encode_utf16()
                .fold(0, |hash: i32, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
        }
        self.select(key.as_bytes()).flatten().fold(0, java_hash)
    }

    /// Bytes that sort as the comparator orders keys.
    pub fn collate(&self, key: &[u8]) -> Vec<u8> {
        let mut all = Vec::new();
        for (range, selected) in self.ranges.iter().zip(self.select(key)) {
            let bytes = match selected {
                None => vec![0],
                Some(text) if range.numeric => collate_number(text),
                Some(text) => collate_text(text),
            };
            all.extend(bytes.iter().map(|&byte| if range.reverse { !byte } else { byte }));
        }
        all
    }
}

/// Ends in two zeros, so that none is the start of another even when the bytes are inverted.
fn collate_text(text: &[u8]) -> Vec<u8> {
    let mut bytes = KeyKind::Any.encode(&Key::Text(text.into()));
    bytes.push(0);
    bytes
}

/// Hadoop compares digit strings: a sign, digits and a fraction, but no exponent, plus or blank.
fn collate_number(text: &[u8]) -> Vec<u8> {
    let digits = |text: &[u8]| text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let (negative, text) = text.strip_prefix(b"-").map_or((false, text), |rest| (true, rest));
    let text = &text[text.iter().take_while(|&&byte| byte == b'0').count()..];
    let (whole, rest) = text.split_at(digits(text));
    let (fraction, rest) =
        rest.strip_prefix(b".").map_or((&[][..], rest), |rest| rest.split_at(digits(rest)));
    let fraction =
        &fraction[..fraction.iter().rposition(|&digit| digit != b'0').map_or(0, |last| last + 1)];
    // Other text after the digits makes a key a little larger, so 0 < abc < 1.
    let size =
        [&(whole.len() as u32).to_be_bytes()[..], whole, fraction, &[u8::from(!rest.is_empty())]]
            .concat();
    if negative && whole.len() + fraction.len() > 0 {
        [1].into_iter().chain(size.iter().map(|byte| !byte)).collect()
    } else {
        [&[2], &size[..]].concat()
    }
}

impl FieldRange {
    fn parse(spec: &str) -> Option<Self> {
        let position = |text: &str, character: usize| {
            let text = text.trim_end_matches(['n', 'r']);
            let (field, character) = text
                .split_once('.')
                .map_or((text, Some(character)), |(field, at)| (field, at.parse().ok()));
            Some((field.parse().ok()?, character?))
        };
        let (start, end) = spec.split_once(',').unwrap_or((spec, "0"));
        let start = position(start, 1).filter(|&(field, character)| field > 0 && character > 0)?;
        Some(Self {
            start,
            end: position(end, 0)?,
            numeric: spec.contains('n'),
            reverse: spec.contains('r'),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hashes_are_the_key_field_partitioners() {
        let cases = [
            ("-k1,1", 3105),
            ("-k1,2", 92548430),
            ("-k1,1 -k2,2", 2987074),
            ("-k 2", 3046936),
            ("-k2,9", 3046936),
            ("-k1.2,1.2", 98),
            ("-k1.1,1.4", 2985430),
            ("-k4,4", 0),
            ("-k2,1", 0),
        ];
        for (options, hash) in cases {
            assert_eq!(KeyFields::parse(options, ".").unwrap().hash(b"ab.cd.e"), hash, "{options}");
        }
        assert_eq!(KeyFields::parse("", "\t").unwrap().hash("😀".as_bytes()), 1772899);
        assert_eq!(
            KeyFields::parse("-k2,2", "::").unwrap().select(b"ab::cd::e").next(),
            Some(Some(&b"cd:"[..]))
        );
    }

    #[test]
    fn keys_order_as_the_comparator_orders_them() {
        let rises = |options: &str, keys: &[&str]| {
            let fields = KeyFields::parse(options, "\t").unwrap();
            keys.is_sorted_by(|a, b| fields.collate(a.as_bytes()) < fields.collate(b.as_bytes()))
        };
        assert!(rises("-n", &["-10", "-9.5", "-9", "0", "abc", "0.5", "1", "1.0E-4", "2", "10"]));
        assert!(rises("-k1,1r -k2,2n", &["b\t2", "b\t10", "ab\t1", "a", "a\t1"]));
        assert!(rises("-rn", &["10", "9"]));
    }
}

//! Fields inside a key: Hadoop's KeyFieldBasedPartitioner and KeyFieldBasedComparator.

use anyhow::{Context, Result};
use memchr::memmem;

use super::Flags;
use crate::engine::{Key, KeyKind, java_hash};
use crate::text::lossy;

/// A list of `-k F[.C][nr][,F[.C][nr]]`, as in Unix sort.
pub struct KeyFields {
    separator: Vec<u8>,
    ranges: Vec<FieldRange>,
}

#[derive(Clone, Copy)]
struct FieldRange {
    start: Position,
    end: Position,
    numeric: bool,
    reverse: bool,
}

/// Both count from 1. In a range's end, field 0 is the key's end and character 0 the field's.
#[derive(Clone, Copy)]
struct Position {
    field: usize,
    character: usize,
}

const WHOLE_KEY: FieldRange = FieldRange {
    start: Position { field: 1, character: 1 },
    end: Position { field: 0, character: 0 },
    numeric: false,
    reverse: false,
};

const SEPARATOR_PROPERTY: &str = "mapreduce.map.output.key.field.separator";

impl KeyFields {
    /// `None` unless the command names KeyFieldBasedPartitioner.
    pub fn of_partitioner(flags: &Flags) -> Result<Option<Self>> {
        let options = match flags.number("num.key.fields.for.partition")? {
            Some(leading @ 1..) => format!("-k1,{leading}"),
            _ => flags.text("mapreduce.partition.keypartitioner.options").unwrap_or("").into(),
        };
        if !flags.by_key_fields {
            return Ok(None);
        }
        Self::parse(&options, flags.separator(SEPARATOR_PROPERTY)).map(Some)
    }

    /// `None` unless the command names KeyFieldBasedComparator, and gives it options.
    pub fn of_comparator(flags: &Flags) -> Result<Option<Self>> {
        if flags.text("mapreduce.job.output.key.comparator.class").is_some()
            && let Some(options) = flags.text("mapreduce.partition.keycomparator.options")
        {
            return Self::parse(options, flags.separator(SEPARATOR_PROPERTY)).map(Some);
        }
        Ok(None)
    }

    fn parse(options: &str, separator: &str) -> Result<Self> {
        let mut ranges = Vec::new();
        let mut whole = WHOLE_KEY;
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
            let first_field = fields.get(range.start.field - 1)?;
            let start = first_field.start.saturating_add(range.start.character - 1);
            let last_field = range.end.field.checked_sub(1).and_then(|field| fields.get(field));
            let end = match last_field {
                None => key.len(),
                Some(field) if range.end.character == 0 => field.end,
                Some(field) => field.start.saturating_add(range.end.character).min(key.len()),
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
    let negative = text.starts_with(b"-");
    let mut text = text.strip_prefix(b"-").unwrap_or(text);
    while let [b'0', rest @ ..] = text {
        text = rest;
    }
    let (whole, rest) = text.split_at(digits(text));
    let (mut fraction, rest) = match rest.strip_prefix(b".") {
        Some(after_point) => after_point.split_at(digits(after_point)),
        None => (&[][..], rest),
    };
    while let [earlier @ .., b'0'] = fraction {
        fraction = earlier;
    }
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
        let (start, end) = spec.split_once(',').unwrap_or((spec, "0"));
        let start = Position::parse(start, 1)?;
        let end = Position::parse(end, 0)?;
        if start.field == 0 || start.character == 0 {
            return None;
        }
        Some(Self { start, end, numeric: spec.contains('n'), reverse: spec.contains('r') })
    }
}

impl Position {
    fn parse(text: &str, default_character: usize) -> Option<Self> {
        let text = text.trim_end_matches(['n', 'r']);
        Some(match text.split_once('.') {
            Some((field, character)) => {
                Self { field: field.parse().ok()?, character: character.parse().ok()? }
            }
            None => Self { field: text.parse().ok()?, character: default_character },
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

//! Hadoop's hash of each type of key, and how a hash picks a reducer.

use std::ops::BitOrAssign;

use super::{Key, KeyKind, Number, fields, tagged};

/// Hadoop's HashPartitioner. Clearing the sign bit is not the same as taking the absolute value.
pub fn partition_of(hash: i32, reducers: usize) -> usize {
    ((hash & i32::MAX) as u32 % reducers as u32) as usize
}

/// The hash of Hadoop's Text. It is not that of Java's String, which starts from 0.
pub fn text_hash(text: &[u8]) -> i32 {
    java_hash(1, text)
}

/// Java's usual hash of a sequence. Its bytes are signed.
pub fn java_hash(start: i32, bytes: &[u8]) -> i32 {
    bytes.iter().fold(start, |hash, &byte| add_to_hash(hash, (byte as i8).into()))
}

fn add_to_hash(hash: i32, next: i32) -> i32 {
    hash.wrapping_mul(31).wrapping_add(next)
}

/// Which fields of a job's keys hold a decimal in any key: bit n is field n.
///
/// A Java job declares one type for each field. So once a field has a decimal, all of its numbers
/// hash as DoubleWritable, the whole ones too.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct FloatFields(pub u64);

impl FloatFields {
    pub const NONE: Self = Self(0);
    /// For a key that is one number.
    pub const FIRST: Self = Self(1);

    /// Whether the next field is one of these.
    fn take_next(&mut self) -> bool {
        let is_float = self.0 % 2 == 1;
        self.0 /= 2;
        is_float
    }
}

impl BitOrAssign for FloatFields {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl KeyKind {
    pub fn hash(&self, key: &[u8], mut float_fields: FloatFields) -> i32 {
        match self {
            Self::Text | Self::Collated(_) => text_hash(self.text(key)),
            Self::Number => number_hash(&Number::from_bytes(key), float_fields.take_next()),
            Self::Fields => {
                fields::split(key).fold(0, |hash, field| add_to_hash(hash, text_hash(&field)))
            }
            Self::Any if let Some(text) = tagged::plain_text(key) => text_hash(text),
            Self::Any => any_hash(&self.decode(key), &mut float_fields),
        }
    }
}

fn any_hash(key: &Key, float_fields: &mut FloatFields) -> i32 {
    if let Key::Tuple(items) = key {
        return items.iter().fold(0, |hash, item| add_to_hash(hash, any_hash(item, float_fields)));
    }
    let is_float = float_fields.take_next();
    match key {
        Key::Number(number) => number_hash(number, is_float),
        Key::Text(text) => text_hash(text),
        Key::Null | Key::Tuple(_) => 0,
    }
}

/// LongWritable's hash or DoubleWritable's. Both are the low 32 bits.
fn number_hash(number: &Number, is_float: bool) -> i32 {
    if !is_float && let Some(whole) = number.whole() {
        return whole as i32;
    }
    number.to_f64().to_bits() as i32
}

#[cfg(test)]
mod tests {
    use super::*;

    fn number(text: &str) -> Key {
        Key::Number(Number::parse(text).unwrap())
    }

    #[test]
    fn hashes_are_hadoops() {
        let texts = [("", 1), ("a", 128), ("Hadoop", -1253493882), ("é", -1017), ("😀", 350296)];
        for (text, hash) in texts {
            assert_eq!(text_hash(text.as_bytes()), hash);
        }
        let hash = |kind: KeyKind, key: Key, floats| kind.hash(&kind.encode(&key), floats);
        assert_eq!(hash(KeyKind::Number, number("4294967301"), FloatFields::NONE), 5);
        assert_eq!(hash(KeyKind::Number, number("-1"), FloatFields::NONE), -1);
        assert_eq!(hash(KeyKind::Number, number("0.1"), FloatFields::FIRST), -1717986918);
        assert_eq!(hash(KeyKind::Number, number("1.0"), FloatFields::FIRST), 0);
        let tuple = Key::Tuple(vec![Key::Text("a".into()), number("2")]);
        assert_eq!(hash(KeyKind::Any, tuple, FloatFields::NONE), 31 * 128 + 2);
        assert_eq!(partition_of(-1, 3), 1);
    }
}

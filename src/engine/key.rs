//! Keys. The engine only ever compares a key's bytes; this is what they mean, and how they hash.

use std::fmt;
use std::sync::Arc;

use super::Number;
use crate::text::preview;

#[derive(Debug, Clone, PartialEq)]
pub enum Key {
    Null,
    Number(Number),
    Text(Vec<u8>),
    Tuple(Vec<Key>),
}

/// Turns text into bytes that sort in a job's own order.
type Collation = Arc<dyn Fn(&[u8]) -> Vec<u8> + Send + Sync>;

/// How a job's keys are written as bytes that sort in the right order.
#[derive(Clone, Default)]
pub enum KeyKind {
    #[default]
    Text,
    Number,
    /// Any [`Key`], each item behind a tag.
    Any,
    /// Text in an order of the job's own: its collation, the text, and the text's length.
    Collated(Collation),
}

/// Java's hash of bytes, which are signed there. Text starts from 1.
pub fn java_hash(start: i32, bytes: &[u8]) -> i32 {
    bytes.iter().fold(start, |hash, &byte| hash.wrapping_mul(31).wrapping_add((byte as i8).into()))
}

/// Hadoop's HashPartitioner. It clears the sign bit, which is not the same as taking the absolute value.
pub fn partition_of(hash: i32, reducers: usize) -> usize {
    ((hash & i32::MAX) as u32 % reducers as u32) as usize
}

impl KeyKind {
    pub fn encode(&self, key: &Key) -> Vec<u8> {
        match (self, key) {
            (Self::Text, Key::Text(text)) => text.clone(),
            (Self::Number, Key::Number(number)) => number.as_ref().to_vec(),
            (Self::Collated(collate), Key::Text(text)) => {
                [&collate(text), text, &(text.len() as u64).to_be_bytes()[..]].concat()
            }
            _ => {
                let mut bytes = Vec::with_capacity(32);
                key.write_tagged(&mut bytes);
                bytes
            }
        }
    }

    pub fn decode(&self, mut bytes: &[u8]) -> Key {
        match self {
            Self::Text | Self::Collated(_) => Key::Text(self.text(bytes).to_vec()),
            Self::Number => Key::Number(Number::from_bytes(bytes)),
            Self::Any => Key::read_tagged(&mut bytes),
        }
    }

    /// The text of a text key.
    pub fn text<'a>(&self, bytes: &'a [u8]) -> &'a [u8] {
        match (self, bytes.split_last_chunk()) {
            (Self::Collated(_), Some((rest, length))) => {
                &rest[rest.len() - u64::from_be_bytes(*length) as usize..]
            }
            _ => bytes,
        }
    }

    /// The part of a key that the job's comparator looks at. Different keys may agree on it.
    pub fn compared<'a>(&self, bytes: &'a [u8]) -> &'a [u8] {
        match self {
            Self::Collated(_) => &bytes[..bytes.len() - size_of::<u64>() - self.text(bytes).len()],
            _ => bytes,
        }
    }

    pub fn show(&self, bytes: &[u8]) -> String {
        match self {
            Self::Text => preview(bytes),
            _ => self.decode(bytes).to_string(),
        }
    }

    /// Hadoop's hash. Bit n of `decimals` says that item n of the job's keys is a DoubleWritable.
    #[inline]
    pub fn hash(&self, bytes: &[u8], mut decimals: u64) -> i32 {
        match self {
            Self::Text | Self::Collated(_) => java_hash(1, self.text(bytes)),
            Self::Number => Number::from_bytes(bytes).hash(decimals != 0),
            Self::Any => self.decode(bytes).hash(&mut decimals),
        }
    }

    /// The key that a user typed. `example` is any key of the job, and shows what type is meant.
    pub fn parse(&self, text: &str, example: Option<&[u8]>) -> Option<Vec<u8>> {
        let key = match self {
            Self::Number => Key::Number(Number::parse(text.trim())?),
            Self::Any => Key::parse_like(
                text,
                &example.map_or(Key::Text(Vec::new()), |bytes| self.decode(bytes)),
            )?,
            _ => Key::Text(text.into()),
        };
        Some(self.encode(&key))
    }

    /// The size of the key as the job emitted it.
    pub fn size(&self, bytes: &[u8]) -> usize {
        match self {
            Self::Any => self.decode(bytes).size(),
            _ => self.text(bytes).len(),
        }
    }
}

const END: u8 = 0;
const NULL: u8 = 1;
const NUMBER: u8 = 2;
const TEXT: u8 = 3;
const TUPLE: u8 = 4;
/// Follows a zero that is part of a text.
const NOT_END: u8 = 0xff;

impl Key {
    /// Each item ends in a zero, so a key that is the start of another sorts first.
    fn write_tagged(&self, to: &mut Vec<u8>) {
        match self {
            Self::Null => to.push(NULL),
            Self::Number(number) => to.extend([NUMBER].iter().chain(number.as_ref())),
            Self::Text(text) => {
                to.push(TEXT);

                for part in text.split_inclusive(|&byte| byte == END) {
                    to.extend_from_slice(part);
                    to.extend(part.ends_with(&[END]).then_some(NOT_END));
                }
            }
            Self::Tuple(items) => {
                to.push(TUPLE);
                items.iter().for_each(|item| item.write_tagged(to));
            }
        }
        to.push(END);
    }

    fn read_tagged(bytes: &mut &[u8]) -> Self {
        let key = match bytes.split_off_first() {
            Some(&NUMBER) => {
                let length = 8 + bytes[8..].iter().take_while(|&&byte| byte != END).count();
                Self::Number(Number::from_bytes(bytes.split_off(..length).unwrap_or_default()))
            }
            Some(&TEXT) => {
                let mut text = Vec::new();
                while let [byte @ END, NOT_END, rest @ ..] | [byte @ 1..=u8::MAX, rest @ ..] =
                    *bytes
                {
                    text.push(*byte);
                    *bytes = rest;
                }
                Self::Text(text)
            }
            Some(&TUPLE) => Self::Tuple(
                std::iter::from_fn(|| (*bytes.first()? != END).then(|| Self::read_tagged(bytes)))
                    .collect(),
            ),
            _ => Self::Null,
        };
        bytes.split_off_first();
        key
    }

    fn hash(&self, decimals: &mut u64) -> i32 {
        let hash = match self {
            Self::Tuple(items) => {
                return items.iter().fold(0, |hash: i32, item| {
                    hash.wrapping_mul(31).wrapping_add(item.hash(decimals))
                });
            }
            Self::Null => 0,
            Self::Number(number) => number.hash(*decimals & 1 == 1),
            Self::Text(text) => java_hash(1, text),
        };
        *decimals >>= 1;
        hash
    }

    fn parse_like(text: &str, example: &Self) -> Option<Self> {
        match example {
            Self::Null if text == Self::Null.to_string() => Some(Self::Null),
            Self::Number(_) => Number::parse(text.trim()).map(Self::Number),
            Self::Tuple(examples) => {
                let inside =
                    text.strip_prefix('(').and_then(|text| text.strip_suffix(')')).unwrap_or(text);
                let items = inside.splitn(examples.len(), [',', '\t']).zip(examples);
                items
                    .map(|(item, example)| Self::parse_like(item.trim(), example))
                    .collect::<Option<_>>()
                    .map(Self::Tuple)
            }
            _ => Some(Self::Text(text.into())),
        }
    }

    fn size(&self) -> usize {
        match self {
            Self::Null => 0,
            Self::Number(_) => 8,
            Self::Text(text) => text.len(),
            Self::Tuple(items) => items.iter().map(Self::size).sum(),
        }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Null => f.write_str("None"),
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => f.write_str(&preview(text)),
            Self::Tuple(items) => {
                write!(f, "({})", items.iter().map(Self::to_string).collect::<Vec<_>>().join(", "))
            }
        }
    }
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
            assert_eq!(KeyKind::Text.hash(text.as_bytes(), 0), hash);
        }
        for (text, decimals, hash) in
            [("4294967301", 0, 5), ("-1", 0, -1), ("0.1", 1, -1717986918), ("1.0", 1, 0)]
        {
            assert_eq!(
                KeyKind::Number.hash(&KeyKind::Number.encode(&number(text)), decimals),
                hash
            );
        }
        let tuple = Key::Tuple(vec![Key::Text("a".into()), number("2")]);
        assert_eq!(KeyKind::Any.hash(&KeyKind::Any.encode(&tuple), 0), 31 * 128 + 2);
    }

    #[test]
    fn tuples_sort_item_by_item_and_come_back_whole() {
        let pair = |text: &str, n| Key::Tuple(vec![Key::Text(text.into()), number(n)]);
        let rising =
            [pair("a", "-3"), pair("a", "2"), pair("a", "10"), pair("a\0", "0"), pair("ab", "0")];
        let bytes: Vec<_> = rising.iter().map(|key| KeyKind::Any.encode(key)).collect();
        assert!(bytes.is_sorted());
        assert_eq!(bytes.iter().map(|key| KeyKind::Any.decode(key)).collect::<Vec<_>>(), rising);
    }
}

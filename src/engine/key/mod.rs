//! Keys. Each is stored as bytes that sort in the right order, so the shuffle only ever compares
//! bytes. This is what the bytes mean.

mod fields;
mod hash;
mod number;
pub mod tagged;
pub mod typed;

use std::fmt;
use std::sync::Arc;

pub use fields::push_field;
pub use hash::{FloatFields, java_hash, partition_of, text_hash};
pub use number::Number;

use crate::text::{lossy, preview};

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
    /// A tuple of texts, as [`push_field`] writes them.
    Fields,
    /// Any [`Key`], each item behind a tag.
    Any,
    /// Text in an order of the job's own: its collation, the text, and the text's length.
    Collated(Collation),
}

impl KeyKind {
    pub fn encode(&self, key: &Key) -> Vec<u8> {
        match (self, key) {
            (Self::Text, Key::Text(text)) => text.clone(),
            (Self::Number, Key::Number(number)) => number.as_ref().to_vec(),
            (Self::Collated(collate), Key::Text(text)) => Self::collated(&collate(text), text),
            (Self::Fields, Key::Tuple(items)) => fields::write(items),
            _ => {
                let mut bytes = Vec::with_capacity(32);
                tagged::write(key, &mut bytes);
                bytes
            }
        }
    }

    /// A key of the kind [`Self::Collated`].
    pub fn collated(collation: &[u8], text: &[u8]) -> Vec<u8> {
        [collation, text, &(text.len() as u64).to_be_bytes()].concat()
    }

    pub fn decode(&self, mut bytes: &[u8]) -> Key {
        match self {
            Self::Text | Self::Collated(_) => Key::Text(self.text(bytes).to_vec()),
            Self::Number => Key::Number(Number::from_bytes(bytes)),
            Self::Fields => {
                Key::Tuple(fields::split(bytes).map(|field| Key::Text(field.into())).collect())
            }
            Self::Any => tagged::read(&mut bytes),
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

    /// The key that a user typed. `example` is any key of the job, and shows what type is meant.
    pub fn parse(&self, text: &str, example: Option<&[u8]>) -> Option<Vec<u8>> {
        let key = match self {
            Self::Number => Key::Number(Number::parse(text.trim())?),
            Self::Any => typed::parse_like(
                text,
                &example.map_or(Key::Text(Vec::new()), |bytes| self.decode(bytes)),
            )?,
            Self::Fields => {
                typed::parse_like(text, &Key::Tuple(vec![Key::Text(Vec::new()); text.len() + 1]))?
            }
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

impl Key {
    /// All of the key, as it can be typed. Its `Display` shows only the start of a long text.
    pub fn whole_text(&self) -> String {
        self.text_with(lossy)
    }

    fn text_with(&self, text_of: fn(&[u8]) -> String) -> String {
        let item = |item: &Self| match item {
            Self::Text(text) => typed::quote_if_needed(&text_of(text)),
            other => other.text_with(text_of),
        };
        match self {
            Self::Null => "None".into(),
            Self::Number(number) => number.to_string(),
            Self::Text(text) => text_of(text),
            Self::Tuple(items) => {
                format!("({})", items.iter().map(item).collect::<Vec<_>>().join(", "))
            }
        }
    }

    /// The bytes of its text, as Streaming would send it: tabs between the items, and no `None`.
    fn size(&self) -> usize {
        match self {
            Self::Null => 0,
            Self::Number(number) => number.to_string().len(),
            Self::Text(text) => text.len(),
            Self::Tuple(items) => {
                let written = items.iter().filter(|item| **item != Self::Null);
                written.map(|item| item.size() + 1).sum::<usize>().saturating_sub(1)
            }
        }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text_with(preview))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn number(text: &str) -> Key {
        Key::Number(Number::parse(text).unwrap())
    }

    #[test]
    fn a_key_of_any_type_counts_as_its_text() {
        let key = Key::Tuple(vec![number("1"), Key::Null, number("-2.5"), Key::Text("é".into())]);
        assert_eq!(KeyKind::Any.size(&KeyKind::Any.encode(&key)), "1\t-2.5\té".len());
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

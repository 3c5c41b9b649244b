//! A key of several texts, as bytes that sort field by field: each field ends in a zero.

use std::borrow::Cow;

use super::Key;
use crate::bytes::PaddedSlice;

const END: u8 = 0;
/// A zero or a one within a field is written as this, and then itself plus one.
const ESCAPE: u8 = 1;

/// Appends the next field of a [`super::KeyKind::Fields`] key.
pub fn push_field(key: &mut Vec<u8>, field: PaddedSlice) {
    if field.until([END, ESCAPE]) == field.len() {
        field.push_to(key);
    } else {
        for &byte in field.bytes() {
            if byte <= ESCAPE { key.extend([ESCAPE, byte + 1]) } else { key.push(byte) }
        }
    }
    key.push(END);
}

pub fn write(items: &[Key]) -> Vec<u8> {
    let mut key = Vec::new();
    for item in items {
        match item {
            Key::Text(text) => push_field(&mut key, text[..].into()),
            other => push_field(&mut key, other.to_string().as_bytes().into()),
        }
    }
    key
}

pub fn split(key: &[u8]) -> impl Iterator<Item = Cow<'_, [u8]>> {
    key.split_inclusive(|&byte| byte == END).map(|field| unescape(&field[..field.len() - 1]))
}

fn unescape(field: &[u8]) -> Cow<'_, [u8]> {
    if !field.contains(&ESCAPE) {
        return Cow::Borrowed(field);
    }
    let mut bytes = field.iter().copied();
    let mut text = Vec::new();
    while let Some(byte) = bytes.next() {
        text.push(if byte == ESCAPE { bytes.next().map_or(byte, |next| next - 1) } else { byte });
    }
    Cow::Owned(text)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{FloatFields, KeyKind};

    #[test]
    fn fields_sort_and_hash_as_a_tuple_does_and_come_back_whole() {
        let rising = [["", "z"], ["a", ""], ["a", "b"], ["a\0", ""], ["a\x01", "\0"], ["ab", "a"]];
        let keys = rising.map(|texts| Key::Tuple(texts.map(|text| Key::Text(text.into())).into()));
        assert!(keys.iter().map(|key| KeyKind::Fields.encode(key)).is_sorted());
        let hash = |kind: KeyKind, key| kind.hash(&kind.encode(key), FloatFields::NONE);
        for key in &keys {
            assert_eq!(KeyKind::Fields.decode(&KeyKind::Fields.encode(key)), *key);
            assert_eq!(hash(KeyKind::Fields, key), hash(KeyKind::Any, key));
        }
    }
}

//! Any [`Key`] as bytes that sort as the key does: each item is a tag, its bytes and a zero.
//!
//! The zero makes a key that is the start of another sort first.

use super::{Key, Number};

const END: u8 = 0;
const NULL: u8 = 1;
const NUMBER: u8 = 2;
const TEXT: u8 = 3;
const TUPLE: u8 = 4;
/// Follows a zero that is part of a text.
const NOT_END: u8 = 0xff;
/// The first bytes of a number may be zeros. Its later ones are digits.
const NUMBER_HEAD: usize = 8;

pub fn write(key: &Key, to: &mut Vec<u8>) {
    match key {
        Key::Null => to.push(NULL),
        Key::Number(number) => {
            to.push(NUMBER);
            to.extend_from_slice(number.as_ref());
        }
        Key::Text(text) => return write_text(text, to),
        Key::Tuple(items) => {
            to.push(TUPLE);
            for item in items {
                write(item, to);
            }
        }
    }
    to.push(END);
}

#[inline]
pub fn write_text(text: &[u8], to: &mut Vec<u8>) {
    to.push(TEXT);
    if text.contains(&END) {
        for &byte in text {
            to.push(byte);
            if byte == END {
                to.push(NOT_END);
            }
        }
    } else {
        to.extend_from_slice(text);
    }
    to.push(END);
}

/// The text of the usual key, with no copy: one that is a text without a zero.
#[inline]
pub fn plain_text(bytes: &[u8]) -> Option<&[u8]> {
    match bytes {
        [TEXT, text @ .., END] if !text.contains(&END) => Some(text),
        _ => None,
    }
}

/// Takes one key off the front of `bytes`.
pub fn read(bytes: &mut &[u8]) -> Key {
    let key = match bytes.split_off_first() {
        Some(&NUMBER) => {
            let digits = bytes[NUMBER_HEAD..].iter().take_while(|&&byte| byte != END).count();
            let number = bytes.split_off(..NUMBER_HEAD + digits).unwrap_or_default();
            Key::Number(Number::from_bytes(number))
        }
        Some(&TEXT) => {
            let mut text = Vec::new();
            while let [byte @ END, NOT_END, rest @ ..] | [byte @ 1..=u8::MAX, rest @ ..] = *bytes {
                text.push(*byte);
                *bytes = rest;
            }
            Key::Text(text)
        }
        Some(&TUPLE) => {
            let mut items = Vec::new();
            while bytes.first().is_some_and(|&byte| byte != END) {
                items.push(read(bytes));
            }
            Key::Tuple(items)
        }
        _ => Key::Null,
    };
    bytes.split_off_first();
    key
}

//! Numbers as keys: exact, and in a form whose bytes sort by value.
//!
//! The first eight bytes hold the sign, the power of ten and fifteen digits, which is all that
//! most numbers need. Further digits follow. `2`, `2.0` and `0.2e1` are the same key.

use std::fmt;

use crate::bytes::{PaddedSlice, digits};
use crate::input::Numeral;

const DIGITS: usize = 15;
const DIGIT_BITS: u32 = 50;
const ZERO: u64 = 1 << 63;
const BIAS: i64 = 2048;
const INFINITY: u64 = 4095 << DIGIT_BITS;
const TENS: [u64; DIGITS + 1] = {
    let mut tens = [1; DIGITS + 1];
    let mut n = 1;
    while n <= DIGITS {
        tens[n] = tens[n - 1] * 10;
        n += 1;
    }
    tens
};

#[derive(Debug, Clone, PartialEq)]
#[repr(u64)] // With a smaller tag, each move of the bytes stalls the read that follows.
pub enum Number {
    Short([u8; 8]),
    Long(Box<[u8]>),
}

impl Number {
    /// A whole number of up to fifteen digits, as it would print. Most numbers are typed so.
    #[inline(always)]
    pub fn plain(text: PaddedSlice) -> Option<Self> {
        match text.first() {
            Some(b'-') => Some(Self::short(true, Self::plain_size(text.skip(1))?)),
            _ => Some(Self::short(false, Self::plain_size(text)?)),
        }
    }

    #[inline(always)]
    fn plain_size(text: PaddedSlice) -> Option<u64> {
        let leading = digits::read_leading(text).filter(|&n| n >= TENS[DIGITS - 1])?;
        Some(((text.len() as i64 + BIAS) as u64) << DIGIT_BITS | leading)
    }

    /// `None` past 10 to the power of ±2000.
    pub fn new(numeral: Numeral) -> Option<Self> {
        let zeros = |digits: &[u8]| digits.iter().take_while(|&&digit| digit == b'0').count();
        let whole = &numeral.whole[zeros(numeral.whole)..];
        let skipped = if whole.is_empty() { zeros(numeral.fraction) } else { 0 };
        let fraction = &numeral.fraction[skipped..];
        let power = whole.len() as i64 - skipped as i64 + i64::from(numeral.exponent);
        let (whole, late_whole) = whole.split_at(whole.len().min(DIGITS));
        let (fraction, late_fraction) = fraction.split_at(fraction.len().min(DIGITS - whole.len()));
        let append = |sum: u64, digits: &[u8]| {
            digits.iter().fold(sum, |sum, digit| sum * 10 + u64::from(digit - b'0'))
        };
        let leading =
            append(append(0, whole), fraction) * TENS[DIGITS - whole.len() - fraction.len()];
        let size = if leading == 0 { 0 } else { ((power + BIAS) as u64) << DIGIT_BITS | leading };
        let number = match late_whole.len() + late_fraction.len() {
            0 => Self::short(numeral.negative, size),
            _ => Self::long(numeral.negative, size, [late_whole, late_fraction].concat()),
        };
        (power.abs() <= 2000).then_some(number)
    }

    #[inline(always)]
    fn short(negative: bool, size: u64) -> Self {
        let head = if negative { ZERO.wrapping_sub(size) } else { ZERO.wrapping_add(size) };
        Self::Short(head.to_be_bytes())
    }

    fn long(negative: bool, size: u64, mut late: Vec<u8>) -> Self {
        late.truncate(late.iter().rposition(|&digit| digit != b'0').map_or(0, |last| last + 1));
        // Below zero, more digits mean a smaller number, so they count up from one step lower.
        let falls = negative && !late.is_empty();
        let mut bytes = Self::short(negative, size.wrapping_add(falls.into())).as_ref().to_vec();
        bytes.extend(late.iter().map(|&digit| if falls { !digit } else { digit }));
        bytes.extend(falls.then_some(0xff));
        Self::from_bytes(&bytes)
    }

    pub fn parse(text: &str) -> Option<Self> {
        match text {
            "inf" | "-inf" => Some(Self::short(text == "-inf", INFINITY)),
            _ => Self::new(Numeral::parse(text.as_bytes())?),
        }
    }

    #[inline(always)]
    pub fn from_bytes(bytes: &[u8]) -> Self {
        bytes.try_into().map_or_else(|_| Self::Long(bytes.into()), Self::Short)
    }

    /// The sign, the power of ten, and the first fifteen digits.
    #[inline(always)]
    fn parts(&self) -> (bool, i64, u64) {
        let head = self.as_ref().first_chunk().map_or(ZERO, |head| u64::from_be_bytes(*head));
        let size = head.abs_diff(ZERO) - u64::from(head < ZERO && matches!(self, Self::Long(_)));
        (head < ZERO, (size >> DIGIT_BITS) as i64 - BIAS, size & ((1 << DIGIT_BITS) - 1))
    }

    /// Appends the text that [`Self::plain`] read, given the bytes that it made.
    #[inline(always)]
    pub fn push_plain(bytes: [u8; 8], to: &mut Vec<u8>) {
        let (negative, power, leading) = Self::Short(bytes).parts();
        if negative {
            to.push(b'-');
        }
        digits::push_leading(to, leading, power as usize);
    }

    /// The value, if it is a 64-bit whole number.
    #[inline(always)]
    pub fn whole(&self) -> Option<i64> {
        match self.parts() {
            (negative, power @ 1..=15, digits) if matches!(self, Self::Short(_)) => {
                let unit = TENS[DIGITS - power as usize];
                (digits % unit == 0).then(|| (digits / unit) as i64 * if negative { -1 } else { 1 })
            }
            _ => self.unusual_whole(),
        }
    }

    #[cold]
    fn unusual_whole(&self) -> Option<i64> {
        self.to_string().parse().ok()
    }

    pub fn to_f64(&self) -> f64 {
        self.to_string().parse().unwrap_or(f64::NAN)
    }
}

impl AsRef<[u8]> for Number {
    #[inline(always)]
    fn as_ref(&self) -> &[u8] {
        match self {
            Self::Short(bytes) => bytes,
            Self::Long(bytes) => bytes,
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (negative, power, leading) = self.parts();
        let sign = if negative { "-" } else { "" };
        if leading == 0 {
            return if power == -BIAS { f.write_str("0") } else { write!(f, "{sign}inf") };
        }
        let late = self.as_ref()[8..].iter().filter(|&&byte| byte != 0xff);
        let mut digits = leading.to_string();
        digits.extend(late.map(|&digit| char::from(if negative { !digit } else { digit })));
        let digits = digits.trim_end_matches('0');
        let places = power.unsigned_abs() as usize;
        match power {
            -6..=0 => write!(f, "{sign}0.{}{digits}", "0".repeat(places)),
            1..=21 if places >= digits.len() => write!(f, "{sign}{digits:0<places$}"),
            1..=21 => write!(f, "{sign}{}.{}", &digits[..places], &digits[places..]),
            _ => write!(f, "{sign}{}.{:0<1}e{}", &digits[..1], &digits[1..], power - 1),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_sort_by_exact_value_and_print_back() {
        let rising = "-inf -6.02e23 -9223372036854775808 -9223372036854775807 -9223372036854770001 -9223372036854770000 \
            -10 -9.9999999999999999 -0.75 -1.0e-9 0 0.00001 0.1 0.10000000000000000001 1 2.5 10 999999999999999 \
            9007199254740992 9007199254740993 9223372036854775807 1.0e300 inf";
        let numbers: Vec<Number> =
            rising.split(' ').map(|text| Number::parse(text).unwrap()).collect();
        assert!(numbers.is_sorted_by(|a, b| a.as_ref() < b.as_ref()));
        assert_eq!(numbers.iter().map(Number::to_string).collect::<Vec<_>>().join(" "), rising);
    }

    #[test]
    fn spellings_of_one_value_are_one_key() {
        for text in ["07", "+7", "7.0", "0.7e1", "7.00000000000000000000"] {
            assert_eq!(Number::parse(text).unwrap().whole(), Some(7));
        }
    }
}

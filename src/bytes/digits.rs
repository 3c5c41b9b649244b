//! Reading and writing many digits at a time. Going one by one, or formatting in a buffer and
//! copying that, would take a third of a sort's time.

use wide::{i16x8, i32x8, u8x16};

use super::PaddedSlice;

const SEVEN_DIGITS: u64 = 10_000_000;
const EIGHT_DIGITS: u64 = 100_000_000;

/// Each number below 10,000 as four digits.
static FOURS: [[u8; 4]; 10_000] = {
    let mut fours = [[b'0'; 4]; 10_000];
    let mut n = 0;
    while n < 40_000 {
        fours[n / 4][n % 4] += (n / 4 / [1000, 100, 10, 1][n % 4] % 10) as u8;
        n += 1;
    }
    fours
};

/// The text as a number of fifteen digits, filled on the right with zeros.
#[inline(always)]
pub fn read_leading(text: PaddedSlice) -> Option<u64> {
    let digits =
        (u8x16::from_array(text.head()) ^ u8x16::splat(b'0')) & u8x16::from_array(text.mask()?);
    if text.len() > 15 || digits.saturating_sub(u8x16::splat(9)) != u8x16::splat(0) {
        return None;
    }
    let weigh = |lanes: i16x8, weights: [i16; 8]| lanes.dot(i16x8::from_array(weights));
    let pairs = [
        weigh(i16x8::from_u8x16_low(digits), [10, 1, 10, 1, 10, 1, 10, 1]),
        weigh(i16x8::from_u8x16_high(digits), [10, 1, 10, 1, 10, 1, 1, 0]),
    ];
    let narrow = |halves| i16x8::from_i32x8_saturate(wide::bytemuck::cast::<_, i32x8>(halves));
    let fours = weigh(narrow(pairs), [100, 1, 100, 1, 100, 1, 10, 1]);
    let [first_eight, last_seven, ..] =
        weigh(narrow([fours, fours]), [10_000, 1, 1000, 1, 0, 0, 0, 0]).to_array();
    Some(first_eight as u64 * SEVEN_DIGITS + last_seven as u64)
}

/// The digits of two numbers below 10,000, with leading zeros and the first in the lowest byte.
#[inline(always)]
fn two_fours(first: u64, second: u64) -> u64 {
    let four = |n: u64| u64::from(u32::from_le_bytes(FOURS[n as usize]));
    four(first) | four(second) << 32
}

/// The same for one number below [`EIGHT_DIGITS`].
#[inline(always)]
fn eight(n: u64) -> u64 {
    two_fours((n as u32 / 10_000).into(), (n as u32 % 10_000).into())
}

#[inline(always)]
fn push_text<const N: usize>(to: &mut Vec<u8>, text: [u64; N], count: usize) {
    let end = to.len() + count;
    to.extend(text.map(u64::to_le_bytes).as_flattened().iter().copied());
    to.truncate(end);
}

/// Appends the first `count` of the fifteen digits of `n`.
#[inline(always)]
pub fn push_leading(to: &mut Vec<u8>, n: u64, count: usize) {
    // No division waits for another.
    let [four, eight, twelve] = [n / 100_000_000_000, n / SEVEN_DIGITS, n / 1000];
    let first_half = two_fours(four, eight - four * 10_000);
    let second_half = two_fours(twelve - eight * 10_000, (n - twelve * 1000) * 10);
    push_text(to, [first_half, second_half], count);
}

#[inline(always)]
pub fn push(to: &mut Vec<u8>, n: u64) {
    if n >= EIGHT_DIGITS {
        return push_long(to, n);
    }
    let text = eight(n);
    let zeros = (text ^ u64::from_le_bytes(*b"0000000\0")).trailing_zeros() as usize / 8;
    push_text(to, [text >> (8 * zeros)], 8 - zeros);
}

#[cold]
fn push_long(to: &mut Vec<u8>, n: u64) {
    push(to, n / EIGHT_DIGITS);
    push_text(to, [eight(n % EIGHT_DIGITS)], 8);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_written_as_the_standard_library_writes_them() {
        let mut random = fastrand::Rng::with_seed(1);
        let edges = (0..20_000).chain(99_980_000..=100_000_000).chain([u64::MAX]);
        for n in edges.chain((0..50_000).map(|n| random.u64(..) >> (n % 64))) {
            let mut text = Vec::new();
            push(&mut text, n);
            assert_eq!(text, n.to_string().as_bytes());
        }
    }

    #[test]
    fn digits_are_read_as_the_standard_library_reads_them() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let text: Vec<u8> = (0..20)
                .map(|_| *random.choice(b"01234567890123456789:/\xb5\xff").unwrap())
                .collect();
            let piece = PaddedSlice::new(&text, 0..random.usize(..=15));
            let plain = format!("{:0<15}", String::from_utf8_lossy(&piece)).parse().ok();
            assert_eq!(read_leading(piece), plain);
        }
    }
}

//! Reading and writing many digits at a time. Going one by one, or formatting in a buffer and
//! copying that, would take a third of a sort's time.

use wide::{i16x8, i32x8, u8x16};

use super::PaddedSlice;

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

/// The text as a number of sixteen digits, filled on the right with zeros.
#[inline(always)]
pub fn read_leading(text: PaddedSlice) -> Option<u64> {
    let digits =
        (u8x16::from_array(text.head()) ^ u8x16::splat(b'0')) & u8x16::from_array(text.mask()?);
    if digits.saturating_sub(u8x16::splat(9)) != u8x16::splat(0) {
        return None;
    }
    let merge = |lanes: i16x8, base: i16| {
        lanes.dot(i16x8::from_array([base, 1, base, 1, base, 1, base, 1]))
    };
    let pairs =
        [i16x8::from_u8x16_low(digits), i16x8::from_u8x16_high(digits)].map(|half| merge(half, 10));
    let fours = merge(i16x8::from_i32x8_saturate(wide::bytemuck::cast::<_, i32x8>(pairs)), 100);
    let [a, b, c, d] = fours.to_array().map(|four| u64::from(four as u32));
    Some((a * 10_000 + b) * EIGHT_DIGITS + c * 10_000 + d)
}

/// `n`, which is below [`EIGHT_DIGITS`], with leading zeros and the first digit in the lowest byte.
#[inline(always)]
fn eight(n: u64) -> u64 {
    let four = |n: u32| u64::from(u32::from_le_bytes(FOURS[n as usize]));
    four(n as u32 / 10_000) | four(n as u32 % 10_000) << 32
}

#[inline(always)]
fn push_text<const N: usize>(to: &mut Vec<u8>, text: [u64; N], count: usize) {
    let end = to.len() + count;
    to.extend_from_slice(text.map(u64::to_le_bytes).as_flattened());
    to.truncate(end);
}

/// Appends the first `count` of the sixteen digits of `n`.
#[inline(always)]
pub fn push_leading(to: &mut Vec<u8>, n: u64, count: usize) {
    push_text(to, [eight(n / EIGHT_DIGITS), eight(n % EIGHT_DIGITS)], count);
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
            let piece = PaddedSlice::new(&text, 0..random.usize(..=16));
            let plain = format!("{:0<16}", String::from_utf8_lossy(&piece)).parse().ok();
            assert_eq!(read_leading(piece), plain);
        }
    }
}

//! Writing numbers, eight digits at a time and straight into the output. Formatting them in a
//! buffer and copying that took a third of a sort's time.

pub const EIGHT_DIGITS: u64 = 100_000_000;

/// The digits of `n`, which is below [`EIGHT_DIGITS`], with leading zeros and the first in the lowest byte.
#[inline(always)]
fn spread(n: u64) -> u64 {
    // Each step divides all lanes at once, by multiplying with a reciprocal.
    let fours = (n / 10_000) | (n % 10_000) << 32;
    let high = ((fours * 10_486) >> 20) & 0x0000_007f_0000_007f;
    let pairs = high | (fours - 100 * high) << 16;
    let tens = ((pairs * 103) >> 10) & 0x000f_000f_000f_000f;
    tens | (pairs - 10 * tens) << 8
}

#[inline(always)]
fn push_text(to: &mut Vec<u8>, digits: u64, count: usize) {
    to.extend_from_slice(&(digits | u64::from_ne_bytes([b'0'; 8])).to_le_bytes());
    to.truncate(to.len() - 8 + count);
}

/// Appends the first `count` of the eight digits of `n`.
#[inline(always)]
pub fn push_leading(to: &mut Vec<u8>, n: u64, count: usize) {
    push_text(to, spread(n), count);
}

#[inline(always)]
pub fn push(to: &mut Vec<u8>, n: u64) {
    if n >= EIGHT_DIGITS {
        return push_long(to, n);
    }
    let digits = spread(n);
    let zeros = (digits.trailing_zeros() as usize / 8).min(7);
    push_text(to, digits >> (8 * zeros), 8 - zeros);
}

fn push_long(to: &mut Vec<u8>, n: u64) {
    push(to, n / EIGHT_DIGITS);
    push_leading(to, n % EIGHT_DIGITS, 8);
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_are_written_as_the_standard_library_writes_them() {
        let mut random = fastrand::Rng::with_seed(1);
        for n in (0..20_000)
            .chain([99_999_999, 100_000_000, u64::MAX])
            .chain((0..50_000).map(|n| random.u64(..) >> (n % 64)))
        {
            let mut text = Vec::new();
            super::push(&mut text, n);
            assert_eq!(text, n.to_string().as_bytes());
        }
    }
}

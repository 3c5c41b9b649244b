//! Writing numbers straight into a buffer, four digits at a time.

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
}

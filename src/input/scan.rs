//! Looking through short text eight bytes at a time. Most lines, cells and words are too short
//! for a call to `memchr` to pay.

const ONES: u64 = u64::from_ne_bytes([1; 8]);
const TOPS: u64 = ONES << 7;

/// The top bit of each byte of `word` that equals `byte`.
#[inline(always)]
fn equal(word: u64, byte: u8) -> u64 {
    let difference = word ^ (ONES * u64::from(byte));
    !(((difference & !TOPS) + !TOPS) | difference) & TOPS
}

/// The first `a` or `b` in `text`.
#[inline(always)]
pub fn find(a: u8, b: u8, text: &[u8]) -> Option<usize> {
    let (words, _) = text[..text.len().min(32)].as_chunks::<8>();
    for (n, word) in words.iter().map(|word| u64::from_le_bytes(*word)).enumerate() {
        if let found @ 1.. = equal(word, a) | equal(word, b) {
            return Some(8 * n + found.trailing_zeros() as usize / 8);
        }
    }
    let (passed, rest) = (8 * words.len(), &text[8 * words.len()..]);
    let found =
        if rest.len() < 8 { rest.iter().position(|&byte| byte == a || byte == b) } else { memchr::memchr2(a, b, rest) };
    found.map(|at| passed + at)
}

/// The words of a line, cut at ASCII white space. A branch for each byte would be mispredicted at
/// each word's end, so the ends are found as bits, 64 bytes at a time.
pub struct Words<'a> {
    line: &'a [u8],
    /// Where the next block starts.
    next: usize,
    /// A bit for each byte of the current block where a word starts or has just ended.
    edges: u64,
    in_word: bool,
}

impl<'a> Words<'a> {
    pub fn new(line: &'a [u8]) -> Self {
        Self { line, next: 0, edges: 0, in_word: false }
    }

    #[inline(always)]
    fn edge(&mut self) -> Option<usize> {
        while self.edges == 0 {
            self.load()?;
        }
        let at = self.next - 64 + self.edges.trailing_zeros() as usize;
        self.edges &= self.edges - 1;
        Some(at)
    }

    #[inline]
    fn load(&mut self) -> Option<()> {
        let rest = self.line.get(self.next..)?;
        let mut block = [b' '; 64];
        block[..rest.len().min(64)].copy_from_slice(&rest[..rest.len().min(64)]);
        let flags = block.map(|byte| u8::from(!(byte == b' ' || (byte.wrapping_sub(b'\t') < 5 && byte != 0x0b))));
        // The multiplication gathers the lowest bit of eight bytes in the top one.
        let bits = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        let letters = flags.as_chunks().0.iter().rev().fold(0, |all, eight| all << 8 | bits(eight));
        self.edges = letters ^ (letters << 1 | u64::from(self.in_word));
        (self.in_word, self.next) = (letters >> 63 == 1, self.next + 64);
        Some(())
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a [u8];

    #[inline(always)]
    fn next(&mut self) -> Option<&'a [u8]> {
        Some(&self.line[self.edge()?..self.edge()?])
    }
}

/// The value of up to sixteen digits with nothing else among them.
#[inline(always)]
pub fn digits(text: &[u8]) -> Option<u64> {
    let slowly = |text: &[u8]| {
        text.iter().try_fold(0, |sum, byte| byte.is_ascii_digit().then(|| sum * 10 + u64::from(byte - b'0')))
    };
    let Some((first, last)) = text.split_last_chunk::<8>() else { return slowly(text).filter(|_| !text.is_empty()) };
    let word = u64::from_le_bytes(*last) ^ (ONES * u64::from(b'0'));
    if first.len() > 8 || (word.wrapping_add(ONES * (0x80 - 10)) | word) & TOPS != 0 {
        return None;
    }
    // Neighbouring digits merge into pairs, pairs into fours, and fours into the eight.
    let pairs = (word * 10 + (word >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    Some(slowly(first)? * 100_000_000 + (fours.wrapping_mul(10_000) + (fours >> 32)) % (1 << 32))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_scan_equals_its_plain_version() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let alphabet: &[u8] = random
                .choice([
                    &b"0123456789"[..],
                    b"01234567890123456789:/\xb5",
                    b"ab \t\n\x0b\x0c\r\x8a",
                    b"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa ",
                ])
                .unwrap();
            let most = random.choice([20, 200]).unwrap();
            let text: Vec<u8> = (0..random.usize(..most)).map(|_| *random.choice(alphabet).unwrap()).collect();
            assert_eq!(find(b' ', b'\n', &text), text.iter().position(|byte| b" \n".contains(byte)));
            assert!(Words::new(&text).eq(text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())));
            assert_eq!(digits(&text), String::from_utf8_lossy(&text).parse().ok().filter(|_| text.len() <= 16));
        }
    }
}

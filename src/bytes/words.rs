//! The words of a line, cut at ASCII white space. A branch for each byte would be mispredicted at
//! each word's end, so the ends are found as bits, 64 bytes at a time.

use super::{BLOCK, PaddedSlice};

pub struct Words<'a> {
    line: PaddedSlice<'a>,
    /// Where the next 64 bytes start.
    next: usize,
    /// A bit for each of the current 64 where a word starts or has just ended.
    edges: u64,
    in_word: bool,
}

impl<'a> Words<'a> {
    pub fn new(line: PaddedSlice<'a>) -> Self {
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

    #[inline(always)]
    fn load(&mut self) -> Option<()> {
        let left = self.line.len().checked_sub(self.next)?.min(64);
        let spaces =
            |from: usize| u64::from(self.line.skip(self.next + from).matches(*b" \t\n\x0c\r"));
        let letters =
            !(spaces(0) | spaces(left.min(BLOCK)) << BLOCK | u64::MAX.unbounded_shl(left as u32));
        self.edges = letters ^ (letters << 1 | u64::from(self.in_word));
        self.in_word = letters >> 63 == 1;
        self.next += 64;
        Some(())
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = PaddedSlice<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<PaddedSlice<'a>> {
        Some(self.line.part(self.edge()?..self.edge()?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_those_of_the_standard_library() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let alphabet = random
                .choice([&b"ab \t\n\x0b\x0c\r\x8a"[..], b"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa "])
                .unwrap();
            let text: Vec<u8> =
                (0..random.usize(..200)).map(|_| *random.choice(alphabet).unwrap()).collect();
            let line = PaddedSlice::new(&text, 0..random.usize(..=text.len()));
            let plain = line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
            assert!(Words::new(line).map(PaddedSlice::bytes).eq(plain));
        }
    }
}

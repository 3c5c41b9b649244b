//! Short text, handled in one go.
//!
//! Words and cells vary in length, so a loop or a `memcpy` over each would mispredict a branch
//! on most. A [`PaddedSlice`] knows what follows it, so it can read a fixed amount and drop the rest.

use std::ops::{Deref, Range};

use wide::u8x32;

/// How many bytes are searched or copied at once.
pub const BLOCK: usize = 32;

/// Part of a longer text. It stands for its own bytes alone.
#[derive(Debug, Clone, Copy)]
pub struct PaddedSlice<'a> {
    /// From the piece's first byte to the end of the text.
    ahead: &'a [u8],
    length: usize,
}

impl<'a> PaddedSlice<'a> {
    #[inline(always)]
    pub fn new(text: &'a [u8], range: Range<usize>) -> Self {
        Self { ahead: &text[range.start..], length: range.end - range.start }
    }

    /// Another piece of the same text, counted from the start of this one.
    #[inline(always)]
    pub fn part(self, range: Range<usize>) -> Self {
        Self::new(self.ahead, range)
    }

    #[inline(always)]
    pub fn skip(self, bytes: usize) -> Self {
        self.part(bytes..self.length)
    }

    /// The piece that follows this one.
    #[inline(always)]
    pub fn next(self, length: usize) -> Self {
        self.part(self.length..self.length + length)
    }

    #[inline(always)]
    pub fn bytes(self) -> &'a [u8] {
        &self.ahead[..self.length]
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.length
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.length == 0
    }

    /// The first `N` bytes. Those past the piece's end are arbitrary.
    #[inline(always)]
    pub fn head<const N: usize>(self) -> [u8; N] {
        self.ahead.first_chunk().copied().unwrap_or_else(|| padded(self.ahead))
    }

    /// All ones for each of the first `N` bytes that is the piece's own, if it has no more.
    #[inline(always)]
    pub fn mask<const N: usize>(self) -> Option<[u8; N]> {
        static ONES_THEN_ZEROS: [[u8; BLOCK]; 2] = [[u8::MAX; BLOCK], [0; BLOCK]];
        (self.length <= N)
            .then(|| ONES_THEN_ZEROS.as_flattened()[BLOCK - self.length..].first_chunk().copied())?
    }

    /// The first eight bytes, filled with zeros, as a number that sorts as they do.
    #[inline(always)]
    pub fn prefix(self) -> u64 {
        u64::from_be_bytes(self.head())
            & self.part(0..self.length.min(8)).mask().map_or(0, u64::from_be_bytes)
    }

    /// The piece as one block, if it is no longer. The bytes past its end are arbitrary.
    #[inline(always)]
    pub fn as_block(self) -> Option<&'a [u8; BLOCK]> {
        self.ahead.first_chunk().filter(|_| self.length <= BLOCK)
    }

    #[inline(always)]
    pub fn push_to(self, to: &mut Vec<u8>) {
        let Some(block) = self.as_block() else { return to.extend_from_slice(self.bytes()) };
        let end = to.len() + self.length;
        to.extend_from_slice(block);
        to.truncate(end);
    }

    /// A bit for each byte of the first block that is one of `wanted`, past the piece's end too.
    #[inline(always)]
    pub fn matches<const N: usize>(self, wanted: [u8; N]) -> u32 {
        let block = u8x32::from_array(self.head());
        wanted
            .iter()
            .fold(u8x32::splat(0), |found, &byte| found | block.simd_eq(u8x32::splat(byte)))
            .to_bitmask()
    }

    /// Where the first of `wanted` is, or else the piece's end.
    #[inline(always)]
    pub fn until<const N: usize>(self, wanted: [u8; N]) -> usize {
        match self.matches(wanted) {
            0 if self.length > BLOCK => self.until_far(wanted),
            found => self.length.min(found.trailing_zeros() as usize),
        }
    }

    fn until_far<const N: usize>(self, wanted: [u8; N]) -> usize {
        let mut blocks = (BLOCK..self.length)
            .step_by(BLOCK)
            .map(|start| (start, self.skip(start).matches(wanted)));
        let found = blocks.find(|&(_, found)| found != 0);
        found.map_or(self.length, |(start, found)| {
            self.length.min(start + found.trailing_zeros() as usize)
        })
    }
}

#[cold]
fn padded<const N: usize>(bytes: &[u8]) -> [u8; N] {
    let mut all = [0; N];
    all[..bytes.len()].copy_from_slice(bytes);
    all
}

impl<'a> From<&'a [u8]> for PaddedSlice<'a> {
    #[inline(always)]
    fn from(bytes: &'a [u8]) -> Self {
        Self { ahead: bytes, length: bytes.len() }
    }
}

impl Deref for PaddedSlice<'_> {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        self.bytes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_follows_a_piece_changes_nothing() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let letters = random.u8(2..100);
            let text: Vec<u8> = (0..random.usize(..120)).map(|_| random.u8(..letters)).collect();
            let start = random.usize(..=text.len());
            let range = start..random.usize(start..=text.len());
            let piece = PaddedSlice::new(&text, range.clone());
            let bytes = &text[range];
            assert_eq!(piece.until([0, 1]), bytes.iter().take_while(|&&byte| byte > 1).count());
            assert_eq!(piece.prefix().to_be_bytes(), [bytes, &[0; 8]].concat()[..8]);
            let mut pushed = vec![7];
            piece.push_to(&mut pushed);
            assert_eq!(pushed, [&[7], bytes].concat());
        }
    }
}

//! Bytes to UTF-8. A byte order mark or `--encoding` decides; nothing is guessed.

use anyhow::{Result, bail};
use encoding_rs::{Encoding, UTF_8};
use rayon::prelude::*;

use super::records::line_ends;

/// How much of a text is searched for NUL bytes.
const START: usize = 1024;
const ADVICE: &str =
    "Name its encoding with --encoding, such as gbk, euc-kr, windows-1252 or utf-16le";

pub fn check_name(name: &str) -> Result<String, String> {
    by_name(name).map(|_| name.to_string())
}

fn by_name(name: &str) -> Result<&'static Encoding, String> {
    Encoding::for_label_no_replacement(name.as_bytes())
        .ok_or(format!("{name} is not a known encoding. Try gbk, euc-kr, windows-1252 or utf-16le"))
}

/// Text that was not UTF-8 on disk.
pub struct Converted {
    pub text: Vec<u8>,
    pub from: &'static str,
}

/// The converted text, or `None` if the bytes serve as they are. With `any_bytes`, text of no stated
/// encoding passes through untouched, as it does in Hadoop Streaming.
pub fn decode(
    name: &str,
    bytes: &[u8],
    stated: Option<&str>,
    any_bytes: bool,
) -> Result<Option<Converted>> {
    let stated = stated.map(by_name).transpose().map_err(anyhow::Error::msg)?;
    let known = Encoding::for_bom(bytes).map(|(marked, _)| marked).or(stated);
    if any_bytes && known.is_none_or(|encoding| encoding == UTF_8) {
        return Ok(None);
    }
    // ASCII needs no decoding, and all cores can look for it.
    let is_ascii = known.is_none() && bytes.par_chunks(1 << 20).all(|chunk| chunk.is_ascii());
    let (text, encoding, malformed) = known
        .unwrap_or(UTF_8)
        .decode(&bytes[..if is_ascii { bytes.len().min(START) } else { bytes.len() }]);
    if malformed {
        let good = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        let line = 1 + line_ends(&text.as_bytes()[..good]);
        bail!("{name}:{line}: this is not {} text. {ADVICE}", encoding.name());
    }
    // UTF-16 without its mark can be valid UTF-8, and would give a wrong answer.
    let start = &text.as_bytes()[..text.len().min(START)];
    if stated.is_none() && start.iter().filter(|&&byte| byte == 0).count() * 3 > start.len() {
        bail!("{name}: this is full of NUL bytes, so it is not plain UTF-8 text. {ADVICE}");
    }
    if encoding == UTF_8 {
        return Ok(None);
    }
    Ok(Some(Converted { text: text.into_owned().into_bytes(), from: encoding.name() }))
}

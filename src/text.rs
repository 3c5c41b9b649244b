//! Wording that the explorer, the reports and the error messages share.

use unicode_truncate::UnicodeTruncateStr;
use unicode_width::UnicodeWidthStr;

/// No screen shows more of one item, and a line may be many megabytes long.
const MOST_SHOWN_BYTES: usize = 2000;

/// A longer row of digits is an identifier, which is cut as any text is.
const LONGEST_NUMBER: usize = 32;

/// Makes text safe for a terminal: control characters become visible escapes.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\t' | '\n' | '\r' => shown.extend(c.escape_default()),
            _ if c.is_control() => shown += &format!("\\x{:02x}", c as u32),
            // These take no room or reorder their neighbours, so two keys would look alike.
            '\u{200b}'
            | '\u{200e}'
            | '\u{200f}'
            | '\u{2028}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}'
            | '\u{feff}'
            | '\u{fffe}'
            | '\u{ffff}' => shown.extend(c.escape_unicode()),
            _ => shown.push(c),
        }
    }
    shown
}

/// Like [`printable`], for a message of several lines.
pub fn printable_lines(text: &str) -> String {
    text.lines().map(printable).collect::<Vec<_>>().join("\n")
}

pub fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// The start of `bytes`: as much as any screen can show.
pub fn preview(bytes: &[u8]) -> String {
    match bytes.get(..MOST_SHOWN_BYTES) {
        Some(start) if start.len() < bytes.len() => lossy(start) + "…",
        _ => lossy(bytes),
    }
}

/// Printable text of at most `columns`, marked where it was cut. A number is shown whole or not
/// at all, as its first digits would read as another number.
pub fn clip(text: &str, columns: usize) -> String {
    let text = printable(&text[..text.floor_char_boundary(columns.saturating_mul(32))]);
    if text.width() <= columns {
        return text;
    }
    if columns == 0 {
        return String::new();
    }
    format!("{}…", start_that_fits(&text, columns - 1))
}

/// The longest start of `text` that takes at most `columns`, and does not end in a number.
pub fn start_that_fits(text: &str, columns: usize) -> &str {
    let (start, _) = text.unicode_truncate(columns);
    let is_in_number = |c: char| c.is_ascii_digit() || matches!(c, '.' | ',' | '-');
    let before_number = start.trim_end_matches(is_in_number);
    let number = text[before_number.len()..].chars().take_while(|&c| is_in_number(c));
    if (1..=LONGEST_NUMBER).contains(&number.filter(char::is_ascii_digit).count()) {
        before_number
    } else {
        start
    }
}

/// Like [`clip`], and filled with spaces to exactly `columns`.
pub fn pad(text: &str, columns: usize) -> String {
    let text = clip(text, columns);
    let gap = columns.saturating_sub(text.width());
    text + &" ".repeat(gap)
}

/// The columns that `text` takes once it is printable.
pub fn width(text: &str) -> usize {
    // A screen measures thousands of words, and most need no copy.
    let is_plain = text.bytes().all(|byte| matches!(byte, b' '..=b'~'));
    if is_plain { text.len() } else { printable(text).width() }
}

/// A user's text inside one of our sentences.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", clip(text, 40))
}

/// `48210` as `48,210`.
pub fn thousands(n: impl ToString) -> String {
    let mut text = n.to_string();
    let first_digit = usize::from(text.starts_with('-'));
    let mut group_start = text.len();
    while group_start > first_digit + 3 {
        group_start -= 3;
        text.insert(group_start, ',');
    }
    text
}

/// `1 pair`, `no pairs`, `2 children`. An irregular noun is given as `child/children`.
pub fn count(n: impl ToString, noun: &str) -> String {
    let regular = format!("{noun}s");
    let (one, many) = noun.split_once('/').unwrap_or((noun, &regular));
    match thousands(n).as_str() {
        "0" => format!("no {many}"),
        "1" => format!("1 {one}"),
        n => format!("{n} {many}"),
    }
}

/// `a`, `a and b`, `a, b and c`; past four items, the rest are counted.
pub fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    let mut items = items.into_iter();
    let mut named: Vec<String> = items.by_ref().take(4).map(|i| i.to_string()).collect();
    if let more @ 1.. = items.count() {
        named.push(format!("{} more", thousands(more)));
    }
    match named.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => named.concat(),
    }
}

pub fn percent(part: u64, whole: u64) -> String {
    match (200 * part + whole) / (2 * whole).max(1) {
        0 if part > 0 => "<1%".into(),
        rounded => format!("{rounded}%"),
    }
}

/// `162 B`, `1.5 MiB`.
pub fn size(bytes: u64) -> String {
    let units = ["B", "KiB", "MiB", "GiB", "TiB"];
    match (bytes.max(1).ilog2() as usize / 10).min(units.len() - 1) {
        0 => format!("{bytes} B"),
        n => format!("{:.1} {}", bytes as f64 / (1u64 << (10 * n)) as f64, units[n]),
    }
}

/// A [`preview`] of a key or a value that a map-only job wrote, with tabs between a tuple's items.
pub fn preview_written(text: &[u8]) -> String {
    if !text.contains(&b'\t') {
        return preview(text);
    }
    let items: Vec<String> = text.split(|&byte| byte == b'\t').take(100).map(preview).collect();
    format!("({})", items.join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_are_shown_and_wide_text_is_cut_by_columns() {
        assert_eq!(printable("a\x1b[2J\t\u{9b}\u{202e}"), r"a\x1b[2J\t\x9b\u{202e}");
        assert_eq!(pad("北京大学", 6), "北京… ");
        assert_eq!(clip("abc", 0), "");
    }

    #[test]
    fn a_number_is_shown_whole_or_not_at_all() {
        assert_eq!(clip("rank 65,223 of all", 10), "rank …");
        assert_eq!(clip("at -12.75", 8), "at …");
        assert_eq!(clip("rank 65,223 of all", 13), "rank 65,223 …");
        assert_eq!(clip(&"7".repeat(40), 4), "777…");
    }

    #[test]
    fn numbers_read_as_words() {
        assert_eq!(count(1_048_210, "pair"), "1,048,210 pairs");
        assert_eq!(thousands(-123), "-123");
        assert_eq!(thousands(-123_456), "-123,456");
        assert_eq!(count(0, "child/children"), "no children");
        assert_eq!(list(1..=6), "1, 2, 3, 4 and 2 more");
    }
}

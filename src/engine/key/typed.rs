//! Keys as people type them, so that whatever is printed as a boundary can be typed back.
//!
//! A tuple is `(a, b)`, and a list of boundaries has commas between them. Text that could be
//! mistaken for any of that stands in double quotes, with the escapes of JSON.

use super::{Key, Number};

/// Text as an item of a tuple or of a list.
pub fn quote_if_needed(text: &str) -> String {
    let is_plain = !text.is_empty()
        && text == text.trim()
        && text != "None"
        && !text.contains(|c: char| c.is_control() || ",()\"".contains(c));
    if is_plain { text.into() } else { serde_json::Value::from(text).to_string() }
}

/// Text without its quotes, if it stands in any.
pub fn unquote(text: &str) -> Option<String> {
    serde_json::from_str(text).ok()
}

/// Cuts at the commas that are in no quotes or brackets.
fn split_at_commas(text: &str) -> Vec<&str> {
    let mut items = Vec::new();
    let mut start = 0;
    let mut depth = 0_usize;
    let mut in_quotes = false;
    let mut is_escaped = false;
    for (at, c) in text.char_indices() {
        let starts_item = depth > 0 || text[start..at].trim().is_empty();
        match c {
            _ if is_escaped => is_escaped = false,
            '\\' if in_quotes => is_escaped = true,
            '"' if in_quotes => in_quotes = false,
            _ if in_quotes => {}
            '"' if starts_item && text[at + 1..].contains('"') => in_quotes = true,
            '(' if starts_item && text[at..].contains(')') => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            ',' if depth == 0 => {
                items.push(&text[start..at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    items.push(&text[start..]);
    items
}

/// The boundaries in `A,B`, without their quotes. In text, a comma before a space is part of the
/// key, as in `Smith, John`.
pub fn split_list(list: &str) -> Vec<String> {
    let is_complete = |item: &str| {
        let item = item.trim();
        Number::parse(item).is_some() || unquote(item).is_some() || item.starts_with('(')
    };
    let mut items: Vec<String> = Vec::new();
    for item in split_at_commas(list) {
        match items.last_mut() {
            Some(last) if item.starts_with(' ') && !is_complete(last) => {
                *last += &format!(",{item}")
            }
            Some(_) if is_complete(item) => items.push(item.trim().into()),
            _ => items.push(item.into()),
        }
    }
    items.into_iter().map(|item| unquote(&item).unwrap_or(item)).collect()
}

/// The list that [`split_list`] cuts into these boundaries.
pub fn join_list(boundaries: &[String]) -> String {
    let item = |text: &String| {
        // A bracket or quote that is left open would take in the next boundary.
        let is_closed = split_list(&format!(r#"{text},(),"x""#)) == [text, "()", "x"];
        let is_tuple = text.starts_with('(') && text.ends_with(')') && is_closed;
        if is_tuple { text.clone() } else { quote_if_needed(text) }
    };
    boundaries.iter().map(item).collect::<Vec<_>>().join(",")
}

/// Reads `text` as a key of the same type as `example`. A tuple may leave off its last items.
pub fn parse_like(text: &str, example: &Key) -> Option<Key> {
    match example {
        Key::Number(_) => Number::parse(text.trim()).map(Key::Number),
        Key::Null if text == "None" => Some(Key::Null),
        Key::Null | Key::Text(_) => Some(Key::Text(text.into())),
        Key::Tuple(examples) => {
            let inside = text.strip_prefix('(').and_then(|text| text.strip_suffix(')'));
            let inside = inside.unwrap_or(text).replace('\t', ",");
            let mut items = Vec::new();
            for (index, item) in split_at_commas(&inside).into_iter().map(str::trim).enumerate() {
                items.push(match (unquote(item), examples.get(index)) {
                    (Some(text), _) => Key::Text(text.into()),
                    (None, _) if item == "None" => Key::Null,
                    (None, Some(Key::Null) | None) => {
                        Number::parse(item).map_or(Key::Text(item.into()), Key::Number)
                    }
                    (None, Some(example)) => parse_like(item, example)?,
                });
            }
            Some(Key::Tuple(items))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn awkward_text(random: &mut fastrand::Rng) -> String {
        let tokens = ["a", "7", " ", ",", ", ", "(", ")", "\"", "\\", "\t", "é", "None", "-"];
        (0..random.usize(..5)).map(|_| random.choice(tokens).unwrap()).collect()
    }

    #[test]
    fn whatever_is_printed_can_be_typed_back() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let texts: Vec<String> = (0..3).map(|_| awkward_text(&mut random)).collect();
            assert_eq!(split_list(&join_list(&texts)), texts);

            let tuple = |text: &String| {
                let number = Key::Number(Number::parse("-2.5").unwrap());
                Key::Tuple(vec![Key::Text(text.clone().into()), number, Key::Null])
            };
            let tuples: Vec<Key> = texts.iter().map(tuple).collect();
            let list = join_list(&tuples.iter().map(Key::whole_text).collect::<Vec<_>>());
            let typed = split_list(&list).into_iter().map(|text| parse_like(&text, &tuples[0]));
            assert_eq!(typed.collect::<Option<Vec<Key>>>(), Some(tuples), "{list}");
        }
    }

    #[test]
    fn lists_are_cut_as_people_mean_them() {
        assert_eq!(split_list("10, 20,30"), ["10", "20", "30"]);
        assert_eq!(split_list("Smith, John,Young, Al"), ["Smith, John", "Young, Al"]);
        assert_eq!(split_list("(FR, 2), (US, 1)"), ["(FR, 2)", "(US, 1)"]);
        assert_eq!(split_list("5\",a(,b"), ["5\"", "a(", "b"]);
    }
}

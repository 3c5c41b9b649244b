//! Syntax colours.

use ratatui::style::Style;

use crate::engine::{Language, SourceLine};
use crate::tui::theme;
use crate::tui::view::spans::{Spans, styled};

const PYTHON_KEYWORDS: &str = "and as break class continue def elif else except finally for from global if import in is \
    lambda match not or pass raise return try while with yield None True False";

const JAVA_KEYWORDS: &str = "abstract boolean break byte case catch char class continue default do double else enum extends \
    final finally float for if implements import instanceof int interface long new package private protected public return \
    short static super switch synchronized this throw throws try var void while null true false";

const PSEUDOCODE_KEYWORDS: [&str; 6] = ["for", "each", "in", "if", "else", "emit"];

/// A string or a comment that may go on for several lines.
#[derive(Clone, Copy)]
struct Passage {
    opener: &'static str,
    closer: &'static str,
    style: Style,
}

const LONG_STRING: Passage = Passage { opener: "\"\"\"", closer: "\"\"\"", style: theme::LITERAL };
const BLOCK_COMMENT: Passage = Passage { opener: "/*", closer: "*/", style: theme::COMMENT };

/// Colours the lines of a file, which it must get in order.
#[derive(Clone, Copy)]
pub struct Lexer {
    language: Language,
    open: Option<Passage>,
}

struct Token {
    length: usize,
    style: Style,
}

impl Lexer {
    pub fn new(language: Language) -> Self {
        Self { language, open: None }
    }

    pub fn colour(&mut self, line: &str) -> Spans {
        if self.language == Language::Pseudocode {
            return colour_pseudocode(line);
        }
        let mut spans = Spans::new();
        let mut rest = line;
        while !rest.is_empty() {
            let Token { length, style } = self.next_token(rest);
            // A line may be wrapped wherever a span ends, so there are as few as can be.
            match spans.last_mut() {
                Some(last) if last.style == style => {
                    last.content.to_mut().push_str(&rest[..length])
                }
                _ => spans.push(styled(&rest[..length], style)),
            }
            rest = &rest[length..];
        }
        spans
    }

    /// Passes a line that is not shown.
    pub fn skip(&mut self, line: &str) {
        let mut passages = self.passages().iter();
        if passages.any(|passage| line.contains(passage.opener) || line.contains(passage.closer)) {
            self.colour(line);
        }
    }

    fn passages(&self) -> &'static [Passage] {
        if self.language == Language::Java { &[LONG_STRING, BLOCK_COMMENT] } else { &[LONG_STRING] }
    }

    fn next_token(&mut self, text: &str) -> Token {
        if let Some(Passage { closer, style, .. }) = self.open {
            let Some(at) = text.find(closer) else { return Token { length: text.len(), style } };
            self.open = None;
            return Token { length: at + closer.len(), style };
        }
        self.open = self.passages().iter().copied().find(|it| text.starts_with(it.opener));
        if let Some(Passage { opener, style, .. }) = self.open {
            return Token { length: opener.len(), style };
        }
        let is_java = self.language == Language::Java;
        if text.starts_with(if is_java { "//" } else { "#" }) {
            return Token { length: text.len(), style: theme::COMMENT };
        }
        let keywords = if is_java { JAVA_KEYWORDS } else { PYTHON_KEYWORDS };
        let word = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
        match text.chars().next().unwrap_or_default() {
            quote @ ('"' | '\'') => {
                Token { length: string_length(text, quote), style: theme::LITERAL }
            }
            '0'..='9' => Token { length: word, style: theme::LITERAL },
            _ if keywords.split(' ').any(|keyword| keyword == &text[..word]) => {
                Token { length: word, style: theme::KEYWORD }
            }
            first => Token { length: word.max(first.len_utf8()), style: theme::PLAIN },
        }
    }
}

/// The length of the string that `text` starts with, including its quotes.
fn string_length(text: &str, quote: char) -> usize {
    let mut characters = text.char_indices().skip(1);
    while let Some((at, character)) = characters.next() {
        if character == quote {
            return at + 1;
        }
        if character == '\\' {
            characters.next();
        }
    }
    text.len()
}

/// Pseudocode is partly prose, so only the words that give a line its structure are coloured.
fn colour_pseudocode(line: &str) -> Spans {
    let (code, comment) = line.split_at(line.find(" # ").unwrap_or(line.len()));
    let is_loop = code.trim_start().starts_with("for ");
    let mut spans = Vec::new();
    for token in code.split_inclusive([' ', '(', ':']) {
        let word = token.trim_end_matches([' ', '(', ':']);
        let is_keyword = PSEUDOCODE_KEYWORDS.contains(&word) && (is_loop || word != "in");
        spans.push(styled(word, if is_keyword { theme::KEYWORD } else { theme::PLAIN }));
        spans.push(styled(&token[word.len()..], theme::PLAIN));
    }
    spans.push(styled(comment, theme::COMMENT));
    spans
}

/// Some lines in colour, without the margin that the first has.
pub fn excerpt(lines: &[SourceLine], language: Language) -> Vec<Spans> {
    let margin = lines.first().map_or(0, SourceLine::indent);
    let mut lexer = Lexer::new(language);
    let colour = |line: &SourceLine| {
        let indent = " ".repeat(line.indent().saturating_sub(margin));
        let mut text = line.text.trim().replace('\t', "    ");
        if language == Language::Java {
            text = without_exceptions(text);
        }
        lexer.colour(&(indent + &text))
    };
    lines.iter().map(colour).collect()
}

/// Every Hadoop method declares the same exceptions, and they take half a line.
fn without_exceptions(line: String) -> String {
    match line.split_once(") throws ") {
        Some((signature, rest)) if rest.ends_with('{') && !rest.contains(';') => {
            format!("{signature}) … {{")
        }
        _ => line,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_style(lines: &[&str], style: Style) -> String {
        let mut lexer = Lexer::new(Language::Java);
        let spans = lines.iter().flat_map(|line| lexer.colour(line));
        spans.filter(|span| span.style == style).map(|span| span.content.into_owned()).collect()
    }

    #[test]
    fn java_comments_and_strings_end_where_they_do_for_the_compiler() {
        let lines = [r#"new Path("in/*\""); /* if"#, "for */ int c = '\"'; // do"];
        assert_eq!(with_style(&lines, theme::KEYWORD), "newint");
        assert_eq!(with_style(&lines, theme::COMMENT), "/* iffor */// do");
        assert_eq!(with_style(&lines, theme::LITERAL), r#""in/*\""'"'"#);
    }
}

//! Java code as words and symbols, without its comments and literals.

#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    /// Counted from 1.
    pub line: u32,
}

impl Token<'_> {
    pub fn is_word(&self) -> bool {
        self.text.starts_with(is_in_word)
    }
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// Takes any text, since code that does not compile must get as far as the compiler.
pub fn tokens(code: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut line = 1;
    let mut rest = code;
    while let Some(first) = rest.chars().next() {
        let length;
        if let Some(skipped) = comment_length(rest).or_else(|| literal_length(rest)) {
            length = skipped;
        } else if is_in_word(first) {
            length = rest.find(|c| !is_in_word(c)).unwrap_or(rest.len());
            tokens.push(Token { text: &rest[..length], line });
        } else {
            length = first.len_utf8();
            if !first.is_whitespace() {
                tokens.push(Token { text: &rest[..length], line });
            }
        }
        line += rest[..length].matches('\n').count() as u32;
        rest = &rest[length..];
    }
    tokens
}

fn comment_length(code: &str) -> Option<usize> {
    if code.starts_with("//") {
        return Some(code.find(['\n', '\r']).unwrap_or(code.len()));
    }
    let inside = code.strip_prefix("/*")?;
    Some(inside.find("*/").map_or(code.len(), |end| end + "/**/".len()))
}

fn literal_length(code: &str) -> Option<usize> {
    const TEXT_BLOCK: &str = "\"\"\"";
    let quote = [TEXT_BLOCK, "\"", "'"].into_iter().find(|quote| code.starts_with(quote))?;
    let mut characters = code.char_indices().skip(quote.len());
    while let Some((at, character)) = characters.next() {
        if character == '\\' {
            characters.next();
        } else if code[at..].starts_with(quote) {
            return Some(at + quote.len());
        } else if character == '\n' && quote != TEXT_BLOCK {
            return Some(at);
        }
    }
    Some(code.len())
}

//! What a Java file declares and mentions, as far as its words and brackets tell.

use std::collections::BTreeSet;
use std::ops::Range;

use super::tokens::{Token, tokens};

/// Types that are nested deeper than this count as plain blocks.
const MOST_NESTED: usize = 32;

#[derive(Debug, Default)]
pub struct Outline {
    pub package: String,
    /// Such as `a.b.Sale` and `a.b.*`.
    pub imports: Vec<String>,
    /// The binary names of its types, such as `a.b.Outer$Inner`.
    pub types: Vec<String>,
    /// Those of its types that have a main.
    pub mains: Vec<String>,
    pub methods: Vec<Declaration>,
    /// The names in its code that may be or start with a type's, such as `Sale.parse`.
    pub mentions: BTreeSet<String>,
}

/// A method with a body.
#[derive(Debug)]
pub struct Declaration {
    pub class: String,
    pub name: String,
    /// From its name to its closing brace.
    pub lines: Range<u32>,
    pub has_override: bool,
    pub parameter_count: usize,
    /// The types and names of its parameters.
    pub parameter_words: Vec<String>,
}

/// What an open brace belongs to.
enum Scope {
    Type(String),
    /// An index into `methods`.
    Method(usize),
    Block,
}

impl Outline {
    pub fn of(code: &str) -> Self {
        let tokens = tokens(code);
        let mut outline = Self::default();
        outline.read_names(&tokens);
        outline.read_declarations(&tokens);
        outline
    }

    /// The full name of a type of this file's package.
    pub fn qualified(&self, name: &str) -> String {
        if self.package.is_empty() { name.into() } else { format!("{}.{name}", self.package) }
    }

    fn read_names(&mut self, tokens: &[Token]) {
        let mut at = 0;
        let mut keyword = "";
        while at < tokens.len() {
            let parts = dotted_name(&tokens[at..]);
            let name: String = parts.iter().map(|token| token.text).collect();
            let before = if at == 0 { "" } else { tokens[at - 1].text };
            at += parts.len().max(1);
            let is_call = parts.len() == 1 && starts_with(&tokens[at..], &["("]);
            if name.is_empty() {
                keyword = "";
            } else if name == "package" || name == "import" {
                keyword = parts[0].text;
            } else if keyword == "package" {
                self.package = name;
                keyword = "";
            } else if keyword == "import" && name != "static" {
                self.imports.push(name);
                keyword = "";
            } else if before != "." && (!is_call || before == "new" || before == "@") {
                self.mentions.insert(name);
            }
        }
    }

    fn read_declarations(&mut self, tokens: &[Token]) {
        let mut scopes = Vec::new();
        let mut header_start = 0;
        let mut open_parentheses = 0_usize;
        for (at, token) in tokens.iter().enumerate() {
            match token.text {
                "void" if starts_with(&tokens[at..], &["void", "main", "("]) => {
                    self.add_main(&scopes)
                }
                "(" => open_parentheses += 1,
                ")" => open_parentheses = open_parentheses.saturating_sub(1),
                // Such braces are an annotation's, an array's or a lambda's.
                _ if open_parentheses > 0 => {}
                "{" => {
                    let scope = self.open(&tokens[header_start..at], &scopes);
                    scopes.push(scope);
                    header_start = at + 1;
                }
                "}" => {
                    if let Some(Scope::Method(method)) = scopes.pop() {
                        self.methods[method].lines.end = token.line + 1;
                    }
                    header_start = at + 1;
                }
                ";" => header_start = at + 1,
                _ => {}
            }
        }
    }

    /// With a brace too many or too few, main seems to be in no type. The compiler will say so.
    fn add_main(&mut self, scopes: &[Scope]) {
        let class = match scopes.last() {
            Some(Scope::Type(class)) => class.clone(),
            _ => self.types.first().cloned().unwrap_or_else(|| self.qualified("Main")),
        };
        if !self.mains.contains(&class) {
            self.mains.push(class);
        }
    }

    /// `header` is what stands before the brace.
    fn open(&mut self, header: &[Token], scopes: &[Scope]) -> Scope {
        if scopes.len() > MOST_NESTED {
            return Scope::Block;
        }
        let class = match (scopes.last(), declared_type(header)) {
            (None, Some(name)) => self.qualified(name),
            (Some(Scope::Type(outer)), Some(name)) => format!("{outer}${name}"),
            (Some(Scope::Type(class)), None) => {
                let Some(method) = declared_method(header, class) else { return Scope::Block };
                self.methods.push(method);
                return Scope::Method(self.methods.len() - 1);
            }
            _ => return Scope::Block,
        };
        self.types.push(class.clone());
        Scope::Type(class)
    }
}

/// `Inner`, of `a.b.Outer$Inner`.
pub fn simple_name(class: &str) -> &str {
    class.rsplit(['.', '$']).next().unwrap_or(class)
}

fn starts_with(tokens: &[Token], texts: &[&str]) -> bool {
    tokens.iter().take(texts.len()).map(|token| token.text).eq(texts.iter().copied())
}

/// The tokens of a name such as `a.b.C` or `a.b.*`, if one starts here.
fn dotted_name<'a>(tokens: &'a [Token<'a>]) -> &'a [Token<'a>] {
    if !tokens[0].is_word() {
        return &[];
    }
    let mut length = 1;
    while let [dot, next, ..] = &tokens[length..]
        && dot.text == "."
        && (next.is_word() || next.text == "*")
    {
        length += 2;
    }
    &tokens[..length]
}

fn declared_type<'a>(header: &[Token<'a>]) -> Option<&'a str> {
    for (at, pair) in header.windows(2).enumerate() {
        let after = &header[at + 2..];
        let is_keyword = match pair[0].text {
            "class" | "interface" | "enum" => true,
            // It is also a common name for a variable.
            "record" => starts_with(after, &["("]) || starts_with(after, &["<"]),
            _ => false,
        };
        if is_keyword && pair[1].is_word() {
            return Some(pair[1].text);
        }
    }
    None
}

/// Annotations come first, so the last parentheses hold the parameters.
fn declared_method(header: &[Token], class: &str) -> Option<Declaration> {
    let mut depth = 0;
    let mut opening = None;
    let mut commas = 0;
    for (at, token) in header.iter().enumerate() {
        match token.text {
            "=" if depth == 0 => return None,
            "(" if depth == 0 => {
                opening = Some(at);
                commas = 0;
                depth = 1;
            }
            "(" | "<" => depth += 1,
            ")" | ">" => depth -= 1,
            "," if depth == 1 => commas += 1,
            _ => {}
        }
    }
    let (before, parameters) = header.split_at(opening?);
    let name = before.last()?;
    let words = parameters.iter().filter(|token| token.is_word());
    Some(Declaration {
        class: class.into(),
        name: name.text.into(),
        lines: name.line..name.line + 1,
        has_override: before.iter().any(|token| token.text == "Override"),
        parameter_count: if starts_with(parameters, &["(", ")"]) { 0 } else { commas + 1 },
        parameter_words: words.map(|token| token.text.into()).collect(),
    })
}

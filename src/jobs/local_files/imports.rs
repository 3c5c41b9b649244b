//! What Python code imports, from a plain reading of its `import` and `from` statements.

use std::path::{Path, PathBuf};

/// Every file that the imports could load, from the folder where imports start. `package` is the
/// code's own folder below that one.
pub fn possible_files(code: &str, package: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for module in statements(code).iter().flat_map(|statement| modules(statement)) {
        let dotted = module.trim_start_matches('.');
        let start = match module.len() - dotted.len() {
            0 => Some(Path::new("")),
            dots => package.ancestors().nth(dots - 1),
        };
        let Some(mut path) = start.map(PathBuf::from) else { continue };
        for part in dotted.split('.').take_while(|part| is_identifier(part)) {
            path.push(part);
            files.push(path.join("__init__.py"));
            files.push(path.with_extension("py"));
        }
    }
    files
}

fn is_identifier(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// The statements that import, each on one line.
fn statements(code: &str) -> Vec<String> {
    let mut statements = Vec::new();
    let mut lines = code
        .trim_start_matches('\u{feff}')
        .lines()
        .map(|line| line.split('#').next().unwrap_or(""));
    while let Some(line) = lines.next() {
        for clause in line.split([';', ':']).map(str::trim) {
            if !matches!(clause.split_whitespace().next(), Some("import" | "from")) {
                continue;
            }
            let mut statement = clause.to_string();
            let mut is_open =
                clause.contains("import") && clause.contains('(') && !clause.contains(')');
            while (is_open || statement.ends_with('\\'))
                && let Some(next) = lines.next()
            {
                is_open = is_open && !next.contains(')');
                statement += " ";
                statement += next.trim();
            }
            statements.push(statement.replace(['(', ')', '\\'], " "));
        }
    }
    statements
}

/// The dotted names in a statement. In `from a import b`, `b` may be a module too.
fn modules(statement: &str) -> Vec<String> {
    let words: Vec<&str> = statement.split_whitespace().collect();
    let (prefix, names) = match words[..] {
        ["import", ref names @ ..] => (String::new(), names),
        ["from", source, "import", ref names @ ..] if source.ends_with('.') => {
            (source.into(), names)
        }
        ["from", source, "import", ref names @ ..] => (format!("{source}."), names),
        _ => return Vec::new(),
    };
    let names = names.join(" ");
    names
        .split(',')
        .filter_map(|name| name.split_whitespace().next())
        .map(|name| format!("{prefix}{name}"))
        .collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_way_to_write_an_import_is_read() {
        let code = "import a.b as c, d  # import no\ntry: import e; import \\\n f\nfrom g import (h,\n  i as j)\nfrom . import k\nfrom ..l import *\nimportant = 1";
        let files = super::possible_files(code, "p/q".as_ref());
        let modules: Vec<_> = files.iter().filter(|file| !file.ends_with("__init__.py")).collect();
        let expected = [
            "a.py", "a/b.py", "d.py", "e.py", "f.py", "g.py", "g/h.py", "g.py", "g/i.py",
            "p/q/k.py", "p/l.py",
        ];
        assert_eq!(modules, expected.map(std::path::Path::new));
    }
}

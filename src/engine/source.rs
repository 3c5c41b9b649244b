//! A job's code, for the code pane.
//!
//! Lines are numbered from 1, through all files end to end. Each pair and row carries a
//! `code_line`. In a user's program that is such a number, or 0 if none is known. In pseudocode it
//! counts the `emit` lines of one function, from 0.

use std::ops::Range;

/// Where it is not clear which function holds a line, this many lines on each side stand for it.
const LINES_AROUND: u32 = 4;

#[derive(Debug, Clone)]
pub struct Source {
    pub files: Vec<SourceFile>,
    pub language: Language,
    /// A function may be listed several times, as with a mapper for each input. One that comes
    /// from a library is not listed.
    pub functions: Vec<FunctionLines>,
}

#[derive(Debug, Clone)]
pub struct SourceFile {
    pub name: String,
    pub text: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct FunctionLines {
    pub function: Function,
    pub lines: Range<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Language {
    /// It describes what runs, and does not run itself.
    Pseudocode,
    Python,
    Java,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Function {
    MapSetup,
    Map,
    MapCleanup,
    Combine,
    Partition,
    ReduceSetup,
    Reduce,
    ReduceCleanup,
}

#[derive(Debug, Clone, Copy)]
pub struct SourceLine<'a> {
    /// Through all files.
    pub number: u32,
    pub file: &'a SourceFile,
    pub number_in_file: u32,
    pub text: &'a str,
}

impl SourceLine<'_> {
    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// In columns, with four to a tab.
    pub fn indent(&self) -> usize {
        let margin = self.text.chars().take_while(|c| c.is_whitespace());
        margin.map(|c| if c == '\t' { 4 } else { 1 }).sum()
    }

    fn starts_with(&self, starts: &[&str]) -> bool {
        starts.iter().any(|start| self.text.trim_start().starts_with(start))
    }

    fn opens_java_class(&self) -> bool {
        self.text.split_whitespace().any(|word| ["class", "interface", "enum"].contains(&word))
    }
}

impl Language {
    /// The language of a user's file.
    pub fn of_file(name: &str) -> Self {
        if name.to_lowercase().ends_with(".java") { Self::Java } else { Self::Python }
    }
}

impl Source {
    pub fn pseudocode(text: String) -> Self {
        let openings = [
            (Function::Map, "map("),
            (Function::Combine, "combine("),
            (Function::Reduce, "reduce("),
        ];
        let file = SourceFile { name: "pseudocode".into(), text };
        Self::indented(file, Language::Pseudocode, &openings)
    }

    /// Code whose functions start with their `openings`, and go on as far as they are indented.
    pub fn indented(file: SourceFile, language: Language, openings: &[(Function, &str)]) -> Self {
        let mut source = Self { files: vec![file], language, functions: Vec::new() };
        for &(function, opening) in openings {
            let first = source.lines().find(|line| line.starts_with(&[opening]));
            if let Some(lines) = first.map(|first| source.block_from(first)) {
                source.functions.push(FunctionLines { function, lines });
            }
        }
        source
    }

    pub fn lines(&self) -> impl Iterator<Item = SourceLine<'_>> {
        let lines = self.files.iter().flat_map(|file| {
            (1..).zip(file.text.lines()).map(move |(number, text)| (file, number, text))
        });
        (1..).zip(lines).map(|(number, (file, number_in_file, text))| SourceLine {
            number,
            file,
            number_in_file,
            text,
        })
    }

    pub fn line(&self, number: u32) -> Option<SourceLine<'_>> {
        self.lines().find(|line| line.number == number)
    }

    /// These lines, but for blank ones and for an `@Override` at their start.
    pub fn lines_in(&self, numbers: Range<u32>) -> Vec<SourceLine<'_>> {
        let lines = self.lines().take_while(|line| line.number < numbers.end);
        let lines = lines.filter(|line| line.number >= numbers.start && !line.is_blank());
        lines.skip_while(|line| line.text.trim() == "@Override").collect()
    }

    /// The function that holds a line, even if it is a helper and so is not listed.
    pub fn around(&self, number: u32) -> Option<Range<u32>> {
        if let Some(listed) = self.functions.iter().find(|listed| listed.lines.contains(&number)) {
            return Some(listed.lines.clone());
        }
        let line = self.line(number)?;
        let file_start = number + 1 - line.number_in_file;
        let file = file_start..file_start + line.file.text.lines().count() as u32;
        let function = if self.language == Language::Java {
            self.java_method_around(line, file.clone())
        } else {
            let mut earlier = self.lines_in(file.start..number + 1);
            earlier.retain(|line| line.text.starts_with(char::is_alphabetic));
            earlier.pop().map(|first| self.block_from(first))
        };
        let nearby = number.saturating_sub(LINES_AROUND).max(file.start)
            ..(number + LINES_AROUND + 1).min(file.end);
        Some(function.filter(|lines| lines.contains(&number)).unwrap_or(nearby))
    }

    /// Goes by the indentation: the method starts at the outermost line that is inside a class.
    fn java_method_around(&self, line: SourceLine, file: Range<u32>) -> Option<Range<u32>> {
        let mut first = line;
        for earlier in self.lines_in(file.start..line.number).into_iter().rev() {
            if earlier.indent() >= first.indent() || earlier.starts_with(&["{", "}", "/", "*"]) {
                continue;
            }
            if earlier.opens_java_class() {
                break;
            }
            first = earlier;
        }
        if first.number == line.number {
            return None;
        }
        let mut later = self.lines_in(line.number..file.end).into_iter();
        let last = later.find(|it| it.indent() <= first.indent() && it.starts_with(&["}"]))?;
        Some(first.number..last.number + 1)
    }

    /// `first`, and the lines after it that are indented further.
    fn block_from(&self, first: SourceLine) -> Range<u32> {
        let later = self.lines().filter(|line| line.number > first.number && !line.is_blank());
        let last = later.take_while(|line| line.indent() > first.indent()).last();
        first.number..last.unwrap_or(first).number + 1
    }

    /// The lines of each definition of `function`.
    pub fn definitions(&self, function: Function) -> impl Iterator<Item = Range<u32>> {
        let listed = self.functions.iter().filter(move |listed| listed.function == function);
        listed.map(|listed| listed.lines.clone())
    }

    /// The number of the line that emitted a pair or a row with this `code_line`.
    pub fn emitting_line(&self, function: Function, code_line: u32) -> Option<u32> {
        if self.language != Language::Pseudocode {
            return if code_line == 0 { None } else { Some(code_line) };
        }
        let lines = self.lines_in(self.definitions(function).next()?);
        let mut emits = lines.iter().filter(|line| line.starts_with(&["emit("]));
        emits.nth(code_line as usize).map(|line| line.number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HELPERS: &str = "\
class Pairs {
\tstatic int written;

\tstatic void put(Context context, Text key)
\t\t\tthrows IOException
\t{
//\t\tlog(key);
\t\tif (key != null) {
\t\t\tcontext.write(key, key);
\t\t}
\t}

\tstatic void other() {}
}
";

    fn two_files() -> Source {
        let file = |name: &str, text: &str| SourceFile { name: name.into(), text: text.into() };
        let files = vec![file("Main.java", "class Main {\n}"), file("Pairs.java", HELPERS)];
        Source { files, language: Language::Java, functions: Vec::new() }
    }

    #[test]
    fn a_line_in_a_later_file_is_shown_with_its_helper_method() {
        let source = two_files();
        let line = source.line(11).unwrap();
        assert_eq!(line.file.name, "Pairs.java");
        assert_eq!(line.number_in_file, 9);
        assert_eq!(source.around(11), Some(6..14));
    }

    #[test]
    fn a_line_outside_any_method_is_shown_with_its_neighbours_in_the_file() {
        assert_eq!(two_files().around(4), Some(3..9));
        assert_eq!(two_files().around(17), None);
    }
}

//! A job's code, for the code pane.
//!
//! Lines are numbered from 1, through all files end to end. Each pair and row carries a
//! `code_line`. In a user's program that is such a number, or 0 if none is known. In pseudocode it
//! counts the `emit` lines of one function, from 0.

use std::ops::Range;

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

    pub fn indent(&self) -> usize {
        self.text.len() - self.text.trim_start().len()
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
            let first = source.lines().find(|line| line.text.trim_start().starts_with(opening));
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

    /// Those of these lines that are not blank.
    pub fn lines_in(&self, numbers: Range<u32>) -> Vec<SourceLine<'_>> {
        let lines = self.lines().take_while(|line| line.number < numbers.end);
        lines.filter(|line| line.number >= numbers.start && !line.is_blank()).collect()
    }

    /// `first`, and the lines after it that are indented further.
    pub fn block_from(&self, first: SourceLine) -> Range<u32> {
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
        let mut emits = lines.iter().filter(|line| line.text.trim_start().starts_with("emit("));
        emits.nth(code_line as usize).map(|line| line.number)
    }
}

//! A job's code, for the code pane.
//!
//! Each pair and row carries a `code_line`. In a user's program that is a line number, or 0 if none
//! is known. In pseudocode it counts the `emit` lines of one function, from 0.

#[derive(Debug, Clone)]
pub struct Source {
    pub text: String,
    pub language: Language,
    /// What opens the definition of each function that the job has.
    pub openings: Vec<(Function, &'static str)>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Language {
    /// It describes what runs, and does not run itself.
    Pseudocode,
    Python,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Function {
    Map,
    MapCleanup,
    Combine,
    Partition,
    Reduce,
    ReduceCleanup,
}

impl Source {
    pub fn pseudocode(text: String) -> Self {
        let openings = vec![
            (Function::Map, "map("),
            (Function::Combine, "combine("),
            (Function::Reduce, "reduce("),
        ];
        Self { text, language: Language::Pseudocode, openings }
    }

    pub fn opening(&self, function: Function) -> Option<&'static str> {
        self.openings.iter().find(|(known, _)| *known == function).map(|(_, opening)| *opening)
    }

    /// The numbered lines of the function that `opening` starts, as far as they are indented.
    pub fn function(&self, opening: &str) -> Vec<(u32, &str)> {
        let indent = |line: &str| line.len() - line.trim_start().len();
        let mut lines = (1..)
            .zip(self.text.lines())
            .skip_while(|(_, line)| !line.trim_start().starts_with(opening));
        let Some(first) = lines.next() else { return Vec::new() };
        let body = lines
            .filter(|(_, line)| !line.trim().is_empty())
            .take_while(|(_, line)| indent(line) > indent(first.1));
        [first].into_iter().chain(body).collect()
    }

    /// The number of the line that emitted a pair or a row with this `code_line`.
    pub fn emitting_line(&self, function: Function, code_line: u32) -> Option<u32> {
        match self.language {
            Language::Python if code_line == 0 => None,
            Language::Python => Some(code_line),
            Language::Pseudocode => {
                let lines = self.function(self.opening(function)?).into_iter();
                let mut emits = lines.filter(|(_, line)| line.trim_start().starts_with("emit("));
                emits.nth(code_line as usize).map(|(number, _)| number)
            }
        }
    }
}

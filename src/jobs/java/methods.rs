//! Finding the lines of the methods that Hadoop calls, for the code pane.

use super::Program;
use super::outline::{Declaration, Outline};
use crate::engine::{Function, FunctionLines, Language, Source, SourceFile};

pub struct Method {
    pub function: Function,
    /// A binary name, such as `a.b.Outer$Inner`.
    pub class: String,
    pub name: String,
}

impl Program {
    /// The code pane's source, or `None` if there are no sources. Its files are `self.sources`.
    pub fn source(&self, methods: &[Method]) -> Option<Source> {
        if self.sources.is_empty() {
            return None;
        }
        let mut files = Vec::new();
        let mut declarations = Vec::new();
        let mut lines_before = 0;
        for script in &self.sources {
            for mut method in Outline::of(&script.code).methods {
                method.lines = lines_before + method.lines.start..lines_before + method.lines.end;
                declarations.push(method);
            }
            lines_before += script.code.lines().count() as u32;
            files.push(SourceFile { name: script.name.clone(), text: script.code.clone() });
        }
        let mut functions = Vec::new();
        for method in methods {
            let overloads =
                declarations.iter().filter(|it| it.class == method.class && it.name == method.name);
            if let Some(called) = overloads.max_by_key(|it| (it.has_override, fits_hadoop(it))) {
                let lines = called.lines.clone();
                functions.push(FunctionLines { function: method.function, lines });
            }
        }
        Some(Source { files, language: Language::Java, functions })
    }
}

/// Whether it has the parameters that Hadoop passes to a method of its name, in either API.
fn fits_hadoop(method: &Declaration) -> bool {
    let takes = |word: &str| method.parameter_words.iter().any(|it| it == word);
    match (method.name.as_str(), method.parameter_count) {
        ("map", 3) | ("setup" | "cleanup" | "run", 1) => takes("Context"),
        ("reduce", 3) => takes("Context") && takes("Iterable"),
        ("map" | "reduce", 4) => takes("OutputCollector"),
        ("configure", 1) => takes("JobConf"),
        ("getPartition", 3) | ("close", 0) => true,
        _ => false,
    }
}

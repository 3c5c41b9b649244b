//! What can be told about an mrjob file by reading it. Nothing runs before the user asks for that.

use std::fs;

use crate::jobs::{JobSpec, Script};

/// Whether the file has an `MRJob` class, or a subclass of one in a neighbouring file.
pub fn is_class(script: &Script) -> bool {
    let code = &script.code;
    if imports_mrjob(code) {
        return !has_plain_mapper(code) || subclasses(code).any(|line| line.contains("MRJob"));
    }
    if !may_be_subclass(code) {
        return false;
    }
    let neighbours = JobSpec::Python(script.clone()).local_files(&[]);
    let mut modules = neighbours.iter().filter(|file| file.name.ends_with(".py"));
    modules.any(|file| fs::read_to_string(&file.path).is_ok_and(|code| imports_mrjob(&code)))
}

pub fn may_be_subclass(code: &str) -> bool {
    subclasses(code).next().is_some() && !has_plain_mapper(code)
}

/// The strings in `FILES = [...]` and `DIRS = [...]`.
pub fn listed_files(code: &str) -> Vec<&str> {
    let mut files = Vec::new();
    for (at, name) in code.match_indices("FILES").chain(code.match_indices("DIRS")) {
        let is_whole_name = code[..at].ends_with(char::is_whitespace);
        let Some(value) = code[at + name.len()..].trim_start().strip_prefix('=') else { continue };
        if is_whole_name && let Some(list) = value.trim_start().strip_prefix(['[', '(']) {
            let items = list.split([']', ')']).next().unwrap_or_default();
            files.extend(items.split(['"', '\'']).skip(1).step_by(2));
        }
    }
    files
}

fn imports_mrjob(code: &str) -> bool {
    code.lines().any(|line| {
        let mut words = line.split([' ', '\t', '.', ',']).filter(|word| !word.is_empty());
        match words.next() {
            Some("from") => words.next() == Some("mrjob"),
            Some("import") => words.any(|word| word == "mrjob"),
            _ => false,
        }
    })
}

fn subclasses(code: &str) -> impl Iterator<Item = &str> {
    code.lines().filter(|line| line.trim_start().starts_with("class ") && line.contains('('))
}

fn has_plain_mapper(code: &str) -> bool {
    code.lines().any(|line| line.starts_with("def mapper(") || line.starts_with("mapper ="))
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLASS: &str = "from mrjob.job import MRJob\nclass Job(MRJob):\n    pass\n";
    const FUNCTIONS: &str = "# from mrjob\nclass Bad(Exception): pass\ndef mapper(_, line): pass\n";

    #[test]
    fn an_edit_turns_functions_into_a_class_and_back() {
        let functions = JobSpec::of_script(Script::new("job.py", FUNCTIONS));
        assert!(matches!(functions, JobSpec::Python(_)));
        let class = functions.with_script(Script::new("job.py", CLASS));
        assert!(matches!(class, JobSpec::MrJob(_)));
        assert_eq!(class.with_script(Script::new("job.py", FUNCTIONS)), functions);
    }

    #[test]
    fn only_the_jobs_own_lists_name_files() {
        let code = "MY_FILES = ['no']\n  FILES = [\n'a.txt', \"b/c#d\"]\n  DIRS=('e',)";
        assert_eq!(listed_files(code), ["a.txt", "b/c#d", "e"]);
    }
}

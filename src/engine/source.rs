//! A job's code, for the code pane.

#[derive(Debug, Clone)]
pub struct Source {
    pub text: String,
    /// What opens the definition of each function that the job has.
    pub openings: Vec<(Function, &'static str)>,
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
}

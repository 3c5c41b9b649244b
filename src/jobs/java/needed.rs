//! Which sources a program needs. A folder often holds other programs too, and broken ones.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::Path;

use super::outline::{Outline, simple_name};
use crate::jobs::Script;

/// No type's full name has more parts than this.
const MOST_PARTS: usize = 32;

/// A source that a program may need.
pub struct Candidate {
    pub script: Script,
    pub outline: Outline,
}

impl Candidate {
    pub fn new(script: Script) -> Self {
        Self { outline: Outline::of(&script.code), script }
    }

    fn folder(&self) -> &Path {
        Path::new(&self.script.name).parent().unwrap_or(Path::new(""))
    }

    pub fn is_named_after(&self, class: &str) -> bool {
        Path::new(&self.script.name).file_stem().is_some_and(|stem| stem == simple_name(class))
    }
}

/// The indexes of `first`, of the candidates that it mentions, of those that they mention, and so
/// on. With `is_one_folder`, the sources without a package are all in the folder of `first`.
pub fn needed(candidates: &[Candidate], first: usize, is_one_folder: bool) -> Vec<usize> {
    let mut search = Search { candidates, declaring: HashMap::new(), taken: vec![first] };
    for (index, candidate) in candidates.iter().enumerate() {
        let is_elsewhere = candidate.folder() != candidates[first].folder();
        if is_one_folder && is_elsewhere && candidate.outline.package.is_empty() {
            continue;
        }
        for class in &candidate.outline.types {
            search.declaring.entry(class).or_default().push(index);
        }
    }
    let mut next = 0;
    while let Some(&index) = search.taken.get(next) {
        search.follow(&candidates[index]);
        next += 1;
    }
    search.taken
}

struct Search<'a> {
    candidates: &'a [Candidate],
    /// The candidates that declare a type, by its full name.
    declaring: HashMap<&'a str, Vec<usize>>,
    taken: Vec<usize>,
}

impl Search<'_> {
    fn follow(&mut self, from: &Candidate) {
        let outline = &from.outline;
        for import in &outline.imports {
            self.take_by_full_name(import, from);
        }
        let whole_packages: Vec<&str> =
            outline.imports.iter().filter_map(|import| import.strip_suffix(".*")).collect();
        for mention in &outline.mentions {
            let name = mention.split('.').next().unwrap_or(mention);
            let mut known = outline.types.iter().chain(&outline.imports);
            if known.any(|class| simple_name(class) == name)
                || self.take(&outline.qualified(name), from)
                || whole_packages.iter().any(|it| self.take(&format!("{it}.{name}"), from))
            {
                continue;
            }
            self.take_by_full_name(mention, from);
        }
        for package in whole_packages {
            self.take_one_of(package);
        }
    }

    /// `name` may go on after the type, as `a.b.Sale.parse` does.
    fn take_by_full_name(&mut self, name: &str, from: &Candidate) {
        let dots = name.match_indices('.').map(|(at, _)| at);
        for end in dots.chain([name.len()]).skip(1).take(MOST_PARTS) {
            if self.take(&name[..end], from) {
                return;
            }
        }
    }

    /// Takes the nearest source that declares this type. Returns whether there is one.
    fn take(&mut self, class: &str, from: &Candidate) -> bool {
        let Some(declaring) = self.declaring.get(class) else { return false };
        if !declaring.iter().any(|index| self.taken.contains(index)) {
            let nearest = declaring.iter().min_by_key(|&&index| {
                let candidate = &self.candidates[index];
                let folder = candidate.folder();
                let shared = folder.iter().zip(from.folder()).take_while(|(a, b)| a == b).count();
                (Reverse(shared), folder.iter().count(), !candidate.is_named_after(class))
            });
            self.taken.extend(nearest);
        }
        true
    }

    /// The compiler refuses to import a package of which it has no source, even an unused one.
    fn take_one_of(&mut self, package: &str) {
        let is_in_it = |index: &usize| self.candidates[*index].outline.package == package;
        if !self.taken.iter().any(is_in_it) {
            let members = (0..self.candidates.len()).filter(is_in_it);
            let shortest = members.min_by_key(|&index| self.candidates[index].script.code.len());
            self.taken.extend(shortest);
        }
    }
}

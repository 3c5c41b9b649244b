//! How a file, a folder or a jar becomes a program, and how its main is chosen.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::folder::{SourceFolder, file_name, has_ending};
use super::needed::{Candidate, needed};
use super::outline::{Outline, simple_name};
use super::{Jar, Program};
use crate::jobs::Script;
use crate::text::list;

/// A class with a main.
struct Main<'a> {
    class: &'a str,
    /// Its index among the candidates.
    source: usize,
    file: &'a str,
}

impl Program {
    /// A program of one source, which is in no file of the user's.
    pub fn of_script(script: Script) -> Self {
        let main = own_main(&Candidate::new(script.clone()));
        Self { name: script.name.clone(), sources: vec![script], main, ..Self::default() }
    }

    pub fn read_jar(path: &Path) -> Result<Self> {
        let jar = Jar::read(path)?;
        if !jar.bytes.starts_with(b"PK") {
            bail!("{} is not a jar. Build it again, or name its sources", path.display());
        }
        Ok(Self { name: jar.name.clone(), jars: vec![jar], ..Self::default() })
    }

    pub fn read_file(typed: &Path) -> Result<Self> {
        let script = Script::read(typed.into())?;
        let path = without_dots(typed)?;
        let outline = Outline::of(&script.code);
        let folder = SourceFolder::around(&path, &outline.package);
        let script = Script { name: folder.name_of(&path), ..script };
        let mut program = Self::in_folder(file_name(typed), vec![script], folder)?;
        let candidates = program.candidates();
        if outline.mains.is_empty() {
            bail!("{} has no main. {}", typed.display(), what_to_name(&candidates));
        }
        program.main = own_main(&candidates[0]);
        program.take_needed(&candidates, 0);
        Ok(program)
    }

    /// `None` if the folder holds no sources. With several mains, the program holds the file of
    /// each until `choose_main` picks one.
    pub fn read_folder(typed: &Path) -> Result<Option<Self>> {
        let folder = SourceFolder { root: without_dots(typed)?, of_named_file: None };
        let mut program = Self::in_folder(file_name(&folder.root), Vec::new(), folder)?;
        let candidates = program.candidates();
        if candidates.is_empty() {
            return Ok(None);
        }
        match mains(&candidates).as_slice() {
            [] => bail!(
                "no .java file in {} has a main. Name the folder that also holds the driver",
                typed.display()
            ),
            [only] => {
                program.main = Some(only.class.into());
                program.take_needed(&candidates, only.source);
            }
            _ => {
                let with_main = candidates.iter().filter(|it| !it.outline.mains.is_empty());
                program.sources = with_main.map(|it| it.script.clone()).collect();
            }
        }
        Ok(Some(program))
    }

    fn in_folder(name: String, sources: Vec<Script>, folder: SourceFolder) -> Result<Self> {
        let jars = folder.libraries().iter().map(|path| Jar::read(path)).collect::<Result<_>>()?;
        Ok(Self { name, sources, jars, folder: Some(folder), ..Self::default() })
    }

    /// Fails if there are several mains, and `--main` has not picked one.
    pub fn check_main(&self) -> Result<()> {
        if self.main.is_some() || self.sources.is_empty() {
            return Ok(());
        }
        let own: Vec<Candidate> = self.sources.iter().cloned().map(Candidate::new).collect();
        let mains = mains(&own);
        if mains.len() > 1 {
            bail!("{} has several mains. Pick one with --main: {}", self.name, describe(&mains));
        }
        Ok(())
    }

    /// `name` is a class's simple or full name.
    pub(super) fn choose_main(&mut self, name: &str) -> Result<()> {
        if self.sources.is_empty() {
            self.main = Some(name.into());
            return Ok(());
        }
        let candidates = self.candidates();
        let all = mains(&candidates[..self.sources.len()]);
        let wanted = name.trim_end_matches(".java").replace(['$', '/'], ".");
        let mut matching = mains(&candidates[..self.sources.len()]);
        matching.retain(|main| {
            format!(".{}", main.class.replace('$', ".")).ends_with(&format!(".{wanted}"))
        });
        if matching.iter().any(|main| main.class == wanted) {
            matching.retain(|main| main.class == wanted);
        }
        let main = match matching.as_slice() {
            [main] => main,
            [] => bail!("{} has no main in a class {name}. It has {}", self.name, describe(&all)),
            several => bail!(
                "--main {name} could be any of {}. Give its full name, or name its file as the job",
                describe(several)
            ),
        };
        self.main = Some(main.class.into());
        self.take_needed(&candidates, main.source);
        Ok(())
    }

    /// Puts `script` in place of the source of its name, and follows what it now mentions.
    pub(super) fn replace_source(&mut self, script: Script) {
        match self.sources.iter_mut().find(|source| source.name == script.name) {
            Some(source) => *source = script,
            None => self.sources.push(script),
        }
        let Some(main) = &self.main else { return };
        let candidates = self.candidates();
        if !candidates[0].outline.mains.contains(main)
            && let Some(renamed) = own_main(&candidates[0])
        {
            self.main = Some(renamed);
        }
        let earlier = std::mem::take(&mut self.sources);
        self.take_needed(&candidates, 0);
        // A source that is no longer needed stays if no file has its text.
        for source in earlier {
            if self.sources.iter().all(|kept| kept.name != source.name) && !is_on_disk(&source) {
                self.sources.push(source);
            }
        }
    }

    /// Its own sources, and then the others in its folder.
    fn candidates(&self) -> Vec<Candidate> {
        let mut others = self.folder.as_ref().map(SourceFolder::sources).unwrap_or_default();
        others.retain(|other| self.sources.iter().all(|own| own.name != other.name));
        self.sources.iter().cloned().chain(others).map(Candidate::new).collect()
    }

    fn take_needed(&mut self, candidates: &[Candidate], first: usize) {
        let is_one_folder = self.folder.as_ref().is_some_and(|it| it.of_named_file.is_some());
        let needed = needed(candidates, first, is_one_folder).into_iter();
        self.sources = needed.map(|index| candidates[index].script.clone()).collect();
    }
}

fn is_on_disk(source: &Script) -> bool {
    let on_disk = source.path.clone().and_then(|path| Script::read(path).ok());
    on_disk.is_some_and(|it| it.code == source.code)
}

/// An absolute path whose parts are the folders' own names.
fn without_dots(path: &Path) -> Result<PathBuf> {
    let problem = || format!("cannot read {}", path.display());
    if !path.components().any(|part| part == Component::ParentDir) {
        return std::path::absolute(path).with_context(problem);
    }
    match path.parent() {
        // The file may be a link, and then its own name counts.
        Some(folder) if has_ending(path, "java") => {
            Ok(folder.canonicalize().with_context(problem)?.join(file_name(path)))
        }
        _ => path.canonicalize().with_context(problem),
    }
}

/// A file's only main, or else that of the class that the file is named after.
fn own_main(source: &Candidate) -> Option<String> {
    match source.outline.mains.as_slice() {
        [only] => Some(only.clone()),
        several => several.iter().find(|class| source.is_named_after(class)).cloned(),
    }
}

fn mains(candidates: &[Candidate]) -> Vec<Main<'_>> {
    let mut mains = Vec::new();
    for (source, candidate) in candidates.iter().enumerate() {
        for class in &candidate.outline.mains {
            mains.push(Main { class, source, file: &candidate.script.name });
        }
    }
    mains
}

/// All of their names, with their files where two share a name.
fn describe(mains: &[Main]) -> String {
    let names = mains.iter().map(|main| {
        let name = main.class.replace('$', ".");
        if mains.iter().filter(|other| other.class == main.class).count() > 1 {
            format!("{name} in {}", main.file)
        } else {
            name
        }
    });
    names.collect::<Vec<_>>().join(", ")
}

/// Advice for a user who named the first candidate, which has no main.
fn what_to_name(candidates: &[Candidate]) -> String {
    let own_types: Vec<&str> =
        candidates[0].outline.types.iter().map(|class| simple_name(class)).collect();
    let launch_folder = std::env::current_dir().unwrap_or_default();
    let mut drivers = Vec::new();
    for Candidate { script, outline } in candidates {
        let mut words = outline.mentions.iter().flat_map(|mention| mention.split('.'));
        if !outline.mains.is_empty()
            && words.any(|word| own_types.contains(&word))
            && let Some(path) = &script.path
        {
            drivers.push(path.strip_prefix(&launch_folder).unwrap_or(path).display());
        }
    }
    if drivers.is_empty() {
        "Name the file whose main sets up the job, or the folder that holds them all".into()
    } else {
        format!("Name the file whose main sets up the job: {}", list(drivers))
    }
}

//! Hadoop Streaming's flags. One that would change the result and is not supported is refused.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};

/// Flags that take a value.
const VALUED: &str = "-input -output -mapper -combiner -reducer -numReduceTasks -files -file -cmdenv -D -jobconf \
    -partitioner -io -inputformat -outputformat -inputreader -mapdebug -reducedebug -conf -fs -jt -libjars -archives \
    -tokenCacheFile -dfs -additionalconfspec -cacheFile -cacheArchive";

/// Old property names, and what Hadoop calls them now.
pub const RENAMED: [(&str, &str); 19] = [
    ("mapred.text.key.partitioner.options", "mapreduce.partition.keypartitioner.options"),
    ("mapred.text.key.comparator.options", "mapreduce.partition.keycomparator.options"),
    ("mapred.output.key.comparator.class", "mapreduce.job.output.key.comparator.class"),
    ("map.output.key.field.separator", "mapreduce.map.output.key.field.separator"),
    ("mapred.reduce.tasks", "mapreduce.job.reduces"),
    ("mapred.map.tasks", "mapreduce.job.maps"),
    ("mapred.textoutputformat.separator", "mapreduce.output.textoutputformat.separator"),
    ("mapred.min.split.size", "mapreduce.input.fileinputformat.split.minsize"),
    ("mapred.input.dir.recursive", "mapreduce.input.fileinputformat.input.dir.recursive"),
    ("mapred.output.compress", "mapreduce.output.fileoutputformat.compress"),
    ("mapred.output.value.groupfn.class", "mapreduce.job.output.group.comparator.class"),
    ("map.input.file", "mapreduce.map.input.file"),
    ("map.input.start", "mapreduce.map.input.start"),
    ("map.input.length", "mapreduce.map.input.length"),
    ("mapred.task.partition", "mapreduce.task.partition"),
    ("mapred.task.is.map", "mapreduce.task.ismap"),
    ("mapred.job.id", "mapreduce.job.id"),
    ("mapred.tip.id", "mapreduce.task.id"),
    ("mapred.task.id", "mapreduce.task.attempt.id"),
];

/// Properties that change the result in ways that are not supported, and their harmless values.
const FIXED: [(&str, &[&str]); 14] = [
    ("mapreduce.output.fileoutputformat.compress", &["false"]),
    ("mapreduce.input.fileinputformat.input.dir.recursive", &["false"]),
    ("mapreduce.input.fileinputformat.input.dir.nonrecursive.ignore.subdirs", &["false"]),
    ("mapreduce.fileoutputcommitter.marksuccessfuljobs", &["true"]),
    ("mapreduce.job.output.key.comparator.class", &["KeyFieldBasedComparator"]),
    ("mapreduce.job.output.group.comparator.class", &["KeyFieldBasedComparator"]),
    ("textinputformat.record.delimiter", &[]),
    ("stream.map.input", &["text"]),
    ("stream.map.output", &["text"]),
    ("stream.reduce.input", &["text"]),
    ("stream.reduce.output", &["text", "keyonlytext"]),
    ("mapred.partitioner.class", &[]),
    ("mapred.input.format.class", &["TextInputFormat"]),
    ("mapred.output.format.class", &["TextOutputFormat"]),
];

#[derive(Debug, Default)]
pub struct Flags {
    pub inputs: Vec<String>,
    pub output: Option<String>,
    /// Commands. `None` passes records through unchanged.
    pub mapper: Option<String>,
    pub combiner: Option<String>,
    pub reducer: Option<String>,
    pub reducers: Option<usize>,
    pub files: Vec<String>,
    pub variables: Vec<(String, String)>,
    pub by_key_fields: bool,
    /// Under their current names.
    pub properties: BTreeMap<String, String>,
    /// The flags as given, without input and output.
    pub rest: Vec<String>,
}

/// Separates Hadoop's flags, which are words behind one dash, from the other arguments.
pub fn separate(arguments: impl IntoIterator<Item = String>) -> (Vec<String>, Vec<String>) {
    let (mut flags, mut others) = (Vec::new(), Vec::new());
    let mut arguments = arguments.into_iter().peekable();
    while let Some(argument) = arguments.next() {
        let word = argument.strip_prefix('-').unwrap_or("");
        if VALUED.split(' ').any(|flag| flag == argument) {
            let takes_many = ["-input", "-file"].contains(&argument.as_str());
            flags.push(argument);
            flags.extend(arguments.next());
            flags.extend(std::iter::from_fn(|| arguments.next_if(|next| takes_many && !next.starts_with('-'))));
        } else if word.starts_with('D') || (word.len() > 3 && word.chars().all(char::is_alphabetic)) {
            flags.push(argument);
        } else {
            others.push(argument);
        }
    }
    (flags, others)
}

/// `org.apache.hadoop.mapred.lib.X` as `X`.
fn class_name(value: &str) -> Option<&str> {
    value.strip_prefix("org.apache.hadoop.").and_then(|class| class.rsplit('.').next())
}

impl Flags {
    pub fn parse(arguments: &[String]) -> Result<Self> {
        let (mut flags, mut arguments) = (Self::default(), arguments.iter().map(String::as_str).peekable());
        let mut programs = BTreeMap::new();
        while let Some(argument) = arguments.next() {
            let (flag, mut values) = match argument.strip_prefix("-D").filter(|property| !property.is_empty()) {
                Some(property) => ("-D", vec![property]),
                None if VALUED.split(' ').any(|flag| flag == argument) => {
                    (argument, vec![arguments.next().with_context(|| format!("{argument} needs a value"))?])
                }
                None if ["-verbose", "-debug", "-background"].contains(&argument) => continue,
                None => bail!("the Streaming flag {argument} is not supported"),
            };
            let takes_many = ["-input", "-file"].contains(&flag);
            values.extend(std::iter::from_fn(|| arguments.next_if(|next| takes_many && !next.starts_with('-'))));
            for value in values {
                if !["-input", "-output"].contains(&flag) {
                    flags.rest.extend([flag.into(), value.into()]);
                }
                match flag {
                    // When one of these is repeated, Hadoop takes the first.
                    "-mapper" | "-combiner" | "-reducer" | "-numReduceTasks" => {
                        _ = programs.entry(flag).or_insert(value)
                    }
                    _ => flags.set(flag, value)?,
                }
            }
        }
        let program = |flag| programs.get(flag).map_or(Ok(None), |command| program(flag, command));
        (flags.mapper, flags.combiner, flags.reducer) =
            (program("-mapper")?, program("-combiner")?, program("-reducer")?);
        flags.reducers = match programs.get("-numReduceTasks") {
            _ if programs.get("-reducer") == Some(&"NONE") => Some(0),
            Some(count) => {
                Some(count.parse().ok().with_context(|| format!("-numReduceTasks needs a whole number, not {count}"))?)
            }
            None => flags.number("mapreduce.job.reduces")?,
        };
        if flags.mapper.is_none() && flags.reducers != Some(0) {
            bail!(
                "streaming needs a program after -mapper, typed with a plain dash. To pass lines through, use -mapper cat"
            );
        }
        Ok(flags)
    }

    fn set(&mut self, flag: &str, value: &str) -> Result<()> {
        let assignment = || value.split_once('=').with_context(|| format!("{flag} needs NAME=VALUE, not {value}"));
        match (flag, class_name(value).unwrap_or(value)) {
            ("-input", _) => self.inputs.push(value.into()),
            ("-output", _) => self.output = Some(value.into()),
            ("-files", _) => self.files.extend(value.split(',').filter(|file| !file.is_empty()).map(String::from)),
            ("-file", _) => self.files.push(value.into()),
            ("-cmdenv", _) => {
                // Hadoop cuts the value at its first space.
                let (name, value) = assignment()?;
                self.variables.push((name.into(), value.split(' ').next().unwrap_or("").into()));
            }
            ("-D" | "-jobconf", _) => {
                let (name, value) = assignment()?;
                let current = RENAMED.iter().find(|(old, _)| *old == name).map_or(name, |(_, current)| current);
                let harmless = |allowed: &[&str]| {
                    allowed.iter().any(|it| it.eq_ignore_ascii_case(class_name(value).unwrap_or(value)))
                };
                if FIXED.iter().any(|(fixed, allowed)| *fixed == current && !harmless(allowed)) {
                    bail!("{flag} {name}={value} is not supported, and would change the result");
                }
                self.properties.insert(current.into(), value.into());
            }
            ("-partitioner", "KeyFieldBasedPartitioner") => self.by_key_fields = true,
            ("-partitioner", "HashPartitioner") | ("-io", "text") => {}
            ("-inputformat", "TextInputFormat") | ("-outputformat", "TextOutputFormat") => {}
            _ => bail!("{flag} {value} is not supported, and would change the result"),
        }
        Ok(())
    }

    /// As in Hadoop, an empty value is no value.
    pub fn text(&self, property: &str) -> Option<&str> {
        self.properties.get(property).map(String::as_str).filter(|value| !value.is_empty())
    }

    pub fn number(&self, property: &str) -> Result<Option<usize>> {
        let parse = |value: &str| {
            value.trim().parse().ok().with_context(|| format!("{property} needs a whole number, not {value}"))
        };
        self.text(property).map(parse).transpose()
    }

    pub fn is_off(&self, property: &str) -> bool {
        self.text(property).is_some_and(|value| value.trim().eq_ignore_ascii_case("false"))
    }
}

fn program(flag: &str, command: &str) -> Result<Option<String>> {
    match class_name(command) {
        Some("IdentityMapper" | "IdentityReducer") => Ok(None),
        None if command == "NONE" && flag == "-reducer" => Ok(None),
        None if !command.eq_ignore_ascii_case("aggregate") => Ok(Some(command.into())),
        _ => bail!("{flag} {command} is not supported: it is a Java class, and mrlens runs only programs"),
    }
}

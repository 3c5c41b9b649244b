//! Hadoop Streaming's flags. One that would change the result and is not supported is refused.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};

use super::paths::local_path;
use super::properties::{self, class_name};

/// Flags that take a value.
const VALUED: &str = "-input -output -mapper -combiner -reducer -numReduceTasks -files -file -cmdenv -D -jobconf \
    -partitioner -io -inputformat -outputformat -inputreader -mapdebug -reducedebug -conf -fs -jt -libjars -archives \
    -tokenCacheFile -dfs -additionalconfspec -cacheFile -cacheArchive";

/// Hadoop's generic options, which it takes only before all Streaming flags.
const GENERIC: [&str; 8] =
    ["-D", "-files", "-libjars", "-archives", "-conf", "-fs", "-jt", "-tokenCacheFile"];

#[derive(Debug, Default)]
pub struct Flags {
    pub inputs: Vec<String>,
    pub output: Option<String>,
    /// Commands. `None` passes records through unchanged.
    pub mapper: Option<String>,
    pub combiner: Option<String>,
    pub reducer: Option<String>,
    /// madoop's kind, which is a command too.
    pub partitioner: Option<String>,
    pub reducers: Option<usize>,
    pub files: Vec<String>,
    pub variables: Vec<(String, String)>,
    pub by_key_fields: bool,
    /// Under their current names.
    pub properties: BTreeMap<String, String>,
    /// The flags as given, without input and output.
    pub command: Vec<String>,
    /// The first generic option that came after a Streaming flag.
    late_option: Option<String>,
}

pub struct Separated {
    pub flags: Vec<String>,
    pub others: Vec<String>,
}

/// Separates Hadoop's flags, which are words behind one dash, from the other arguments.
pub fn separate(arguments: Vec<String>) -> Separated {
    let mut flags = Vec::new();
    let mut others = Vec::new();
    let mut arguments = arguments.into_iter().peekable();
    while let Some(argument) = arguments.next() {
        if takes_value(&argument) {
            let takes_many = takes_many_values(&argument);
            flags.push(argument);
            flags.extend(arguments.next());
            while takes_many && let Some(value) = arguments.next_if(|next| !next.starts_with('-')) {
                flags.push(value);
            }
        } else if looks_like_a_flag(&argument) {
            flags.push(argument);
        } else {
            others.push(argument);
        }
    }
    Separated { flags, others }
}

fn takes_value(flag: &str) -> bool {
    VALUED.split(' ').any(|known| known == flag)
}

fn takes_many_values(flag: &str) -> bool {
    ["-input", "-file"].contains(&flag)
}

fn looks_like_a_flag(argument: &str) -> bool {
    let Some(word) = argument.strip_prefix('-') else { return false };
    word.starts_with('D') || (word.len() > 3 && word.chars().all(char::is_alphabetic))
}

/// A flag with one value. A flag that has several values gives several of these.
struct Given<'a> {
    flag: &'a str,
    value: &'a str,
}

fn pair_with_values(arguments: &[String]) -> Result<Vec<Given<'_>>> {
    let mut given = Vec::new();
    let mut arguments = arguments.iter().map(String::as_str).peekable();
    while let Some(flag) = arguments.next() {
        if takes_value(flag) {
            let value = arguments.next().with_context(|| format!("{flag} needs a value"))?;
            given.push(Given { flag, value });
            while takes_many_values(flag)
                && let Some(value) = arguments.next_if(|next| !next.starts_with('-'))
            {
                given.push(Given { flag, value });
            }
        } else if let Some(property) = flag.strip_prefix("-D") {
            given.push(Given { flag: "-D", value: property });
        } else if !["-verbose", "-debug", "-background"].contains(&flag) {
            bail!("the Streaming flag {flag} is not supported");
        }
    }
    Ok(given)
}

impl Flags {
    pub fn parse(arguments: &[String]) -> Result<Self> {
        let mut flags = Self::default();
        // When one of these is repeated, Hadoop takes the first.
        let mut first_values = BTreeMap::new();
        let mut seen_streaming_flag = false;
        // These go last in `command`, where they are still late once `-input` is left out.
        let mut late_options = Vec::new();
        for Given { flag, value } in pair_with_values(arguments)? {
            let is_generic = GENERIC.contains(&flag);
            seen_streaming_flag |= !is_generic;
            if is_generic && seen_streaming_flag {
                flags.late_option.get_or_insert(format!("{flag} {value}"));
                late_options.extend([flag.into(), value.into()]);
            } else if !["-input", "-output"].contains(&flag) {
                flags.command.extend([flag.into(), value.into()]);
            }
            if ["-mapper", "-combiner", "-reducer", "-numReduceTasks"].contains(&flag) {
                first_values.entry(flag).or_insert(value);
            } else {
                flags.set(flag, value)?;
            }
        }
        flags.command.append(&mut late_options);

        let program_of =
            |flag| first_values.get(flag).map_or(Ok(None), |value| program(flag, value));
        flags.mapper = program_of("-mapper")?;
        flags.combiner = program_of("-combiner")?;
        flags.reducer = program_of("-reducer")?;
        flags.reducers = if first_values.get("-reducer") == Some(&"NONE") {
            Some(0)
        } else if let Some(count) = first_values.get("-numReduceTasks") {
            let problem = || format!("-numReduceTasks needs a whole number, not {count}");
            Some(count.parse().ok().with_context(problem)?)
        } else {
            flags.number("mapreduce.job.reduces")?
        };
        if flags.mapper.is_none() && flags.reducers != Some(0) {
            bail!(
                "streaming needs a program after -mapper, typed with a plain dash. To pass lines \
                 through, use -mapper cat"
            );
        }
        Ok(flags)
    }

    fn set(&mut self, flag: &str, value: &str) -> Result<()> {
        let assignment = || {
            value.split_once('=').with_context(|| format!("{flag} needs NAME=VALUE, not {value}"))
        };
        match (flag, class_name(value).unwrap_or(value)) {
            ("-input", _) => self.inputs.push(value.into()),
            ("-output", _) => self.output = Some(local_path(flag, value)?.into()),
            ("-files", _) => {
                for file in value.split(',').filter(|file| !file.is_empty()) {
                    self.files.push(local_path(flag, file)?.into());
                }
            }
            ("-file", _) => self.files.push(local_path(flag, value)?.into()),
            ("-cmdenv", _) => {
                // Hadoop cuts the value at its first space.
                let (name, value) = assignment()?;
                self.variables.push((name.into(), value.split(' ').next().unwrap_or("").into()));
            }
            ("-D" | "-jobconf", _) => {
                let (name, value) = assignment()?;
                let current = properties::current_name(name);
                if !properties::is_supported(current, value) {
                    bail!("{flag} {name}={value} is not supported, and would change the result");
                }
                self.by_key_fields |= name == "mapred.partitioner.class"
                    && value.ends_with("KeyFieldBasedPartitioner");
                self.properties.insert(current.into(), value.into());
            }
            // Programs use no Java libraries, and a run here is a local one.
            ("-libjars", _) | ("-fs", "file:///" | "local") | ("-jt", "local") => {}
            ("-partitioner", "KeyFieldBasedPartitioner") => self.by_key_fields = true,
            ("-partitioner", "HashPartitioner") | ("-io", "text") => {}
            ("-partitioner", _) if !is_java_class(value) => self.partitioner = Some(value.into()),
            ("-inputformat", "TextInputFormat") | ("-outputformat", "TextOutputFormat") => {}
            _ => bail!("{flag} {value} is not supported, and would change the result"),
        }
        Ok(())
    }

    /// Why Hadoop would refuse this command, though mrlens runs it.
    pub fn refusal(&self) -> Option<String> {
        let late = self.late_option.as_ref()?;
        Some(format!(
            "Hadoop refuses {late} after a Streaming flag, as an unrecognized option. Put it \
             before -input and the rest"
        ))
    }

    pub fn only_for_madoop(&self) -> Option<String> {
        let program = self.partitioner.as_ref()?;
        Some(format!(
            "only madoop takes a program as in -partitioner {program}. Hadoop needs a Java class \
             there, such as org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner"
        ))
    }

    /// Properties that Hadoop ignores without a word, since they are misspelt.
    pub fn misspellings(&self) -> Vec<String> {
        let misspelling = |name: &String| {
            let meant = properties::probably_meant(name)?;
            Some(format!("Hadoop has no property {name}, and ignores it. Did you mean {meant}?"))
        };
        self.properties.keys().filter_map(misspelling).collect()
    }

    /// Says so if fields are chosen for a partitioner that is not named.
    pub fn missing_partitioner(&self) -> Option<String> {
        let choices =
            ["num.key.fields.for.partition", "mapreduce.partition.keypartitioner.options"];
        let chosen = choices.into_iter().find(|property| self.text(property).is_some())?;
        (!self.by_key_fields).then(|| {
            format!(
                "{chosen} does nothing without -partitioner \
                 org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner, so the whole key is \
                 hashed"
            )
        })
    }

    /// Says so if an order is chosen for a comparator that is not named.
    pub fn missing_comparator(&self) -> Option<String> {
        let class = "mapreduce.job.output.key.comparator.class";
        let options = "mapreduce.partition.keycomparator.options";
        (self.text(options).is_some() && self.text(class).is_none()).then(|| {
            format!("{options} does nothing without -D {class}=org.apache.hadoop.mapred.lib.KeyFieldBasedComparator")
        })
    }

    /// As in Hadoop, an empty value is no value.
    pub fn text(&self, property: &str) -> Option<&str> {
        self.properties.get(property).map(String::as_str).filter(|value| !value.is_empty())
    }

    /// A tab, unless the property says otherwise.
    pub fn separator(&self, property: &str) -> &str {
        self.text(property).unwrap_or("\t")
    }

    pub fn number(&self, property: &str) -> Result<Option<usize>> {
        let parse = |value: &str| {
            value
                .trim()
                .parse()
                .ok()
                .with_context(|| format!("{property} needs a whole number, not {value}"))
        };
        self.text(property).map(parse).transpose()
    }

    pub fn is_off(&self, property: &str) -> bool {
        self.text(property).is_some_and(|value| value.trim().eq_ignore_ascii_case("false"))
    }
}

/// Such as `org.example.ByYear`. A program has a folder, arguments, or a lower-case ending.
fn is_java_class(name: &str) -> bool {
    let last_part = name.rsplit('.').next().unwrap_or(name);
    !name.contains(['/', ' ']) && last_part.len() > 1 && last_part.starts_with(char::is_uppercase)
}

fn program(flag: &str, command: &str) -> Result<Option<String>> {
    match class_name(command) {
        Some("IdentityMapper" | "IdentityReducer") => Ok(None),
        None if command == "NONE" && flag == "-reducer" => Ok(None),
        None if !command.eq_ignore_ascii_case("aggregate") => Ok(Some(command.into())),
        _ => bail!(
            "{flag} {command} is not supported: it is a Java class, and mrlens runs only programs"
        ),
    }
}

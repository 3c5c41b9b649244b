//! Hadoop's properties, as `-D` sets them. One that would change the result is honoured or refused.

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

/// The properties that mrlens acts on.
const HONOURED: [&str; 20] = [
    "fs.local.block.size",
    "mapreduce.input.fileinputformat.split.minsize",
    "mapreduce.job.maps",
    "mapreduce.job.reduces",
    "mapreduce.map.output.key.field.separator",
    "mapreduce.output.textoutputformat.separator",
    "mapreduce.partition.keycomparator.options",
    "mapreduce.partition.keypartitioner.options",
    "num.key.fields.for.partition",
    "stream.map.input.field.separator",
    "stream.map.input.ignoreKey",
    "stream.map.output.field.separator",
    "stream.non.zero.exit.is.failure",
    "stream.num.map.output.key.fields",
    "stream.num.reduce.output.key.fields",
    "stream.reduce.input.field.separator",
    "stream.reduce.output.field.separator",
    "stream.stderr.reporter.prefix",
    "mapreduce.job.output.key.comparator.class",
    "mapred.partitioner.class",
];

/// Properties that change the result, with the only values that mrlens can run. So does any other
/// of Hadoop's whose name ends in `.class`.
const RESTRICTED: &[(&str, &[&str])] = &[
    ("fs.default.name", &["file:///", "local"]),
    ("fs.defaultFS", &["file:///"]),
    ("io.compression.codecs", &[]),
    ("mapred.cache.archives", &[]),
    ("mapred.cache.files", &[]),
    ("mapred.child.env", &[]),
    ("mapred.input.dir", &[]),
    ("mapred.input.format.class", &["TextInputFormat"]),
    ("mapred.linerecordreader.maxlength", &[]),
    ("mapred.map.child.env", &[]),
    ("mapred.mapoutput.key.class", &["Text"]),
    ("mapred.mapoutput.value.class", &["Text"]),
    ("mapred.mapper.new-api", &["false"]),
    ("mapred.max.map.failures.percent", &["0"]),
    ("mapred.max.reduce.failures.percent", &["0"]),
    ("mapred.output.format.class", &["TextOutputFormat"]),
    ("mapred.partitioner.class", &["HashPartitioner", "KeyFieldBasedPartitioner"]),
    ("mapred.reduce.child.env", &[]),
    ("mapred.reducer.new-api", &["false"]),
    ("mapred.skip.map.max.skip.records", &["0"]),
    ("mapred.skip.reduce.max.skip.groups", &["0"]),
    ("mapreduce.fileoutputcommitter.marksuccessfuljobs", &["true"]),
    ("mapreduce.input.fileinputformat.input.dir.nonrecursive.ignore.subdirs", &["false"]),
    ("mapreduce.input.fileinputformat.input.dir.recursive", &["false"]),
    ("mapreduce.input.fileinputformat.inputdir", &[]),
    ("mapreduce.input.linerecordreader.line.maxlength", &[]),
    ("mapreduce.job.cache.archives", &[]),
    ("mapreduce.job.cache.files", &[]),
    ("mapreduce.job.output.group.comparator.class", &["KeyFieldBasedComparator"]),
    ("mapreduce.job.output.key.class", &["Text"]),
    ("mapreduce.job.output.key.comparator.class", &["KeyFieldBasedComparator"]),
    ("mapreduce.job.output.value.class", &["Text"]),
    ("mapreduce.map.env", &[]),
    ("mapreduce.map.failures.maxpercent", &["0"]),
    ("mapreduce.map.output.key.class", &["Text"]),
    ("mapreduce.map.output.value.class", &["Text"]),
    ("mapreduce.map.skip.maxrecords", &["0"]),
    ("mapreduce.output.fileoutputformat.compress", &["false"]),
    ("mapreduce.reduce.env", &[]),
    ("mapreduce.reduce.failures.maxpercent", &["0"]),
    ("mapreduce.reduce.skip.maxgroups", &["0"]),
    ("stream.addenvironment", &[]),
    ("stream.combine.streamprocessor", &[]),
    ("stream.map.input", &["text"]),
    ("stream.map.output", &["text"]),
    ("stream.map.streamprocessor", &[]),
    ("stream.reduce.input", &["text"]),
    ("stream.reduce.output", &["text", "keyonlytext"]),
    ("stream.reduce.streamprocessor", &[]),
    ("textinputformat.record.delimiter", &[]),
    ("tmparchives", &[]),
    ("tmpfiles", &[]),
];

/// Real properties that change no result, and whose names are close to those that do.
const HARMLESS: [&str; 7] = [
    "mapreduce.input.fileinputformat.split.maxsize",
    "mapred.max.split.size",
    "mapreduce.job.name",
    "mapreduce.job.tags",
    "mapreduce.job.jar",
    "mapred.job.name",
    "tmpjars",
];

pub fn current_name(name: &str) -> &str {
    RENAMED.iter().find(|(old, _)| *old == name).map_or(name, |(_, current)| current)
}

/// `org.apache.hadoop.mapred.lib.X` as `X`.
pub fn class_name(value: &str) -> Option<&str> {
    value.strip_prefix("org.apache.hadoop.").and_then(|class| class.rsplit('.').next())
}

/// Whether mrlens gives the result that Hadoop gives with this property, named as it is now.
pub fn is_supported(name: &str, value: &str) -> bool {
    let value = class_name(value).unwrap_or(value).trim();
    if let Some((_, allowed)) = RESTRICTED.iter().find(|(restricted, _)| *restricted == name) {
        return allowed.iter().any(|allowed| allowed.eq_ignore_ascii_case(value));
    }
    let is_hadoops =
        ["mapred.", "mapreduce.", "stream."].iter().any(|start| name.starts_with(start));
    !(is_hadoops && name.ends_with(".class")) || probably_meant(name).is_some()
}

/// The known property that an unknown name is probably a misspelling of.
pub fn probably_meant(name: &str) -> Option<&'static str> {
    let renamed = RENAMED.iter().flat_map(|(old, current)| [*old, *current]);
    let restricted = RESTRICTED.iter().map(|(restricted, _)| *restricted);
    let known: Vec<&str> =
        HONOURED.into_iter().chain(renamed).chain(restricted).chain(HARMLESS).collect();
    if known.contains(&name) {
        return None;
    }
    // The commonest mistake is to give an old name the new prefix, or the other way round.
    let plain =
        |name: &str| name.to_lowercase().replacen("mapreduce.", "mapred.", 1).replace('_', ".");
    let distance = |other: &str| strsim::damerau_levenshtein(&plain(name), &plain(other));
    let nearest = known.into_iter().min_by_key(|other| distance(other))?;
    let most_edits = (name.len() / 8).min(2);
    (distance(nearest) <= most_edits && !HARMLESS.contains(&nearest)).then_some(nearest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn misspellings_are_told_from_other_properties() {
        assert_eq!(probably_meant("mapreduce.job.reducers"), Some("mapreduce.job.reduces"));
        assert_eq!(probably_meant("mapreduce.reduce.tasks"), Some("mapred.reduce.tasks"));
        assert_eq!(
            probably_meant("stream.num.map.output.key.field"),
            Some("stream.num.map.output.key.fields")
        );
        for real in [
            "mapreduce.job.name",
            "mapreduce.map.output.compress",
            "mapreduce.task.timeout",
            "my.limit",
        ] {
            assert_eq!(probably_meant(real), None);
            assert!(is_supported(real, "1"));
        }
        assert!(!is_supported("mapred.combiner.class", "my.Combiner"));
    }
}

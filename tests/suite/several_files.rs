//! The code pane and the editor, for a job whose code is in several files.

use std::fs;
use std::path::Path;

use mrlens::input::Input;
use mrlens::jobs::JobSpec;
use mrlens::scenario::Scenario;

use crate::driver::Driver;

const MAIN: &str = "\
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;

public class Count {
    public static class Lines extends Mapper<Object, Text, Text, IntWritable> {
        public void map(Object key, Text line, Context context) throws java.io.IOException, InterruptedException {
            Pairs.put(context, line);
        }
    }

    public static void main(String[] args) throws Exception {
        Job job = Job.getInstance();
        job.setMapperClass(Lines.class);
        job.setReducerClass(IntSumReducer.class);
        job.setOutputKeyClass(Text.class);
        job.setOutputValueClass(IntWritable.class);
        FileInputFormat.addInputPath(job, new Path(args[0]));
        FileOutputFormat.setOutputPath(job, new Path(args[1]));
        job.waitForCompletion(true);
    }
}
";

const PAIRS: &str = "\
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;

class Pairs {
    static void put(TaskInputOutputContext<?, ?, Text, IntWritable> context, Text key)
            throws java.io.IOException, InterruptedException {
        context.write(key, new IntWritable(1));
    }
}
";

fn open(folder: &Path, main: &str) -> Driver {
    fs::write(folder.join("Count.java"), main).unwrap();
    fs::write(folder.join("Pairs.java"), PAIRS).unwrap();
    let job = JobSpec::read(&folder.join("Count.java")).unwrap().unwrap();
    Driver::open(Scenario::new(job, Input::from_texts([("birds.txt", "owl\nowl\n")])))
}

#[test]
#[ignore = "needs a JDK and Hadoop"]
fn the_code_pane_shows_a_helper_in_another_file_and_the_editor_opens_there() {
    let folder = tempfile::tempdir().unwrap();
    let mut driver = open(folder.path(), MAIN);
    driver.press("5").shows("is not among the job's sources");
    driver.press("2").shows("╭ Pairs.java").shows("▶ 7 context.write(key, new IntWritable(1));");
    driver.press("e").shows("Edit Pairs.java").paste("key.set(\"bird\");\n");
    driver.press("Ctrl-s").shows("(bird, 1)").shows("▶ 8 context.write");
}

#[test]
#[ignore = "needs a JDK and Hadoop"]
fn each_file_is_written_back_and_reloaded_by_itself() {
    let folder = tempfile::tempdir().unwrap();
    let pairs = folder.path().join("Pairs.java");
    let mut driver = open(folder.path(), MAIN);
    driver.press("e Ctrl-n").paste("// edited\n").press("Ctrl-s s").shows("Write Pairs.java to");
    driver.press("Enter y Esc");
    assert_eq!(fs::read_to_string(&pairs).unwrap(), format!("// edited\n{PAIRS}"));
    assert_eq!(fs::read_to_string(folder.path().join("Count.java")).unwrap(), MAIN);

    fs::write(&pairs, PAIRS.replace("(1)", "(1) oops")).unwrap();
    assert!(driver.app.tick());
    driver.app.settle();
    driver.shows("Pairs.java:7").press("e").paste("// here\n").shows("7 // here");
}

#[test]
#[ignore = "needs a JDK and Hadoop"]
fn equal_keys_that_a_comparator_parts_are_told_as_two_groups() {
    let comparator = "public class Count {
    public static class Never extends Text.Comparator {
        public int compare(byte[] a, int i, int m, byte[] b, int j, int n) { return 1; }
    }";
    let main = MAIN.replace("public class Count {", comparator);
    let main = main.replace("job.wait", "job.setSortComparatorClass(Never.class); job.wait");
    let folder = tempfile::tempdir().unwrap();
    let mut driver = open(folder.path(), &main);
    driver.press("4 Right").shows("the job's comparator did not return 0");
    driver.press("5 Right").shows("Reduce is called again for key \"owl\", with 1 value");
}

import java.io.*;
import java.util.*;
import org.apache.hadoop.conf.*;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.*;
import org.apache.hadoop.mapreduce.lib.output.*;
import org.apache.hadoop.mapreduce.lib.jobcontrol.*;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;

public class Controlled {
  public static class Words extends Mapper<Object, Text, Text, IntWritable> {
    public void map(Object key, Text value, Context context) throws IOException, InterruptedException {
      for (String word : value.toString().split(" ")) context.write(new Text(word), new IntWritable(1));
    }
  }

  public static class Counts extends Mapper<Text, Text, Text, IntWritable> {
    public void map(Text word, Text count, Context context) throws IOException, InterruptedException {
      context.write(count, new IntWritable(1));
    }
  }

  static ControlledJob step(Class<? extends Mapper<?, ?, ?, ?>> mapper, String input, String output) throws IOException {
    Job job = Job.getInstance();
    job.setMapperClass(mapper);
    job.setReducerClass(IntSumReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(IntWritable.class);
    if (mapper == Counts.class) job.setInputFormatClass(KeyValueTextInputFormat.class);
    FileInputFormat.addInputPath(job, new Path(input));
    FileOutputFormat.setOutputPath(job, new Path(output));
    return new ControlledJob(job, null);
  }

  public static void main(String[] args) throws Exception {
    ControlledJob first = step(Words.class, args[0], "counts");
    ControlledJob second = step(Counts.class, "counts", args[1]);
    second.addDependingJob(first);
    JobControl control = new JobControl("how many words have each count");
    control.addJob(first);
    control.addJob(second);
    new Thread(control).start();
    while (!control.allFinished()) Thread.sleep(100);
    control.stop();
  }
}

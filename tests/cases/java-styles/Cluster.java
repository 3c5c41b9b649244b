import java.io.*;
import java.util.*;
import org.apache.hadoop.conf.*;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.*;
import org.apache.hadoop.mapreduce.lib.output.*;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;

public class Cluster {
  public static class Words extends Mapper<Object, Text, Text, IntWritable> {
    public void map(Object key, Text value, Context context) throws IOException, InterruptedException {
      for (String word : value.toString().split(" ")) context.write(new Text(word), new IntWritable(1));
    }
  }

  public static void main(String[] args) throws Exception {
    System.setProperty("HADOOP_USER_NAME", "hadoop");
    Configuration conf = new Configuration();
    conf.set("fs.defaultFS", "hdfs://master.invalid:9000");
    conf.set("fs.hdfs.impl", "org.apache.hadoop.hdfs.DistributedFileSystem");
    conf.set("mapreduce.framework.name", "yarn");
    conf.set("yarn.resourcemanager.hostname", "master.invalid");
    conf.set("mapreduce.jobhistory.address", "master.invalid:10020");
    conf.set("mapreduce.app-submission.cross-platform", "true");
    Job job = Job.getInstance(conf);
    job.setMapperClass(Words.class);
    job.setReducerClass(IntSumReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(IntWritable.class);
    Path output = new Path("hdfs://master.invalid:9000/user/hadoop/output");
    FileSystem fs = FileSystem.get(java.net.URI.create("hdfs://master.invalid:9000"), conf, "hadoop");
    if (fs.exists(output)) fs.delete(output, true);
    FileInputFormat.addInputPath(job, new Path("/user/hadoop/no-such-input"));
    FileOutputFormat.setOutputPath(job, output);
    System.exit(job.waitForCompletion(true) ? 0 : 1);
  }
}

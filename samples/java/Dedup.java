import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** Each distinct line, once. */
public class Dedup {
  public static class LineMapper
      extends Mapper<LongWritable, Text, Text, NullWritable> {
    @Override
    public void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      if (!line.toString().trim().isEmpty()) {
        context.write(line, NullWritable.get());
      }
    }
  }

  public static class OnceReducer
      extends Reducer<Text, NullWritable, Text, NullWritable> {
    @Override
    public void reduce(Text line, Iterable<NullWritable> copies,
        Context context) throws IOException, InterruptedException {
      context.write(line, NullWritable.get());
    }
  }

  public static void main(String[] args) throws Exception {
    Job job = Job.getInstance();
    job.setJarByClass(Dedup.class);
    job.setMapperClass(LineMapper.class);
    job.setCombinerClass(OnceReducer.class);
    job.setReducerClass(OnceReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(NullWritable.class);
    FileInputFormat.addInputPath(job, new Path(args[0]));
    FileOutputFormat.setOutputPath(job, new Path(args[1]));
    System.exit(job.waitForCompletion(true) ? 0 : 1);
  }
}

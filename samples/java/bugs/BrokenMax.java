import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** The warmest reading of each year. Wrong on purpose. */
public class BrokenMax {
  public static class ReadingMapper
      extends Mapper<LongWritable, Text, Text, IntWritable> {
    @Override
    public void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      String[] cells = line.toString().split(",");
      int degrees = Integer.parseInt(cells[1]);
      context.write(new Text(cells[0]), new IntWritable(degrees));
    }
  }

  public static class MaxReducer
      extends Reducer<Text, IntWritable, Text, IntWritable> {
    @Override
    public void reduce(Text year, Iterable<IntWritable> readings,
        Context context) throws IOException, InterruptedException {
      IntWritable warmest = null;
      for (IntWritable reading : readings) {
        if (warmest == null || reading.get() > warmest.get()) {
          warmest = reading;
        }
      }
      context.write(year, warmest);
    }
  }

  public static void main(String[] args) throws Exception {
    Job job = Job.getInstance();
    job.setJarByClass(BrokenMax.class);
    job.setMapperClass(ReadingMapper.class);
    job.setReducerClass(MaxReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(IntWritable.class);
    FileInputFormat.addInputPath(job, new Path(args[0]));
    FileOutputFormat.setOutputPath(job, new Path(args[1]));
    System.exit(job.waitForCompletion(true) ? 0 : 1);
  }
}

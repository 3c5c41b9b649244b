import java.io.*;
import java.util.*;
import org.apache.hadoop.conf.*;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.*;
import org.apache.hadoop.mapreduce.lib.output.*;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;

public class WholeFiles {
  public static class WholeFileFormat extends FileInputFormat<Text, BytesWritable> {
    protected boolean isSplitable(JobContext context, Path file) { return false; }

    public RecordReader<Text, BytesWritable> createRecordReader(InputSplit split, TaskAttemptContext context) {
      return new WholeFileReader();
    }
  }

  static class WholeFileReader extends RecordReader<Text, BytesWritable> {
    private Path path;
    private byte[] bytes;
    private int calls;

    public void initialize(InputSplit split, TaskAttemptContext context) throws IOException, InterruptedException {
      path = ((FileSplit) split).getPath();
      bytes = new byte[(int) split.getLength()];
      try (DataInputStream in = path.getFileSystem(context.getConfiguration()).open(path)) {
        in.readFully(bytes);
      }
    }

    public boolean nextKeyValue() { return calls++ == 0; }
    public Text getCurrentKey() { return new Text(path.getName()); }
    public BytesWritable getCurrentValue() { return new BytesWritable(bytes); }
    public float getProgress() { return 0; }
    public void close() {}
  }

  public static class Sizes extends Mapper<Text, BytesWritable, Text, IntWritable> {
    public void map(Text name, BytesWritable bytes, Context context) throws IOException, InterruptedException {
      context.write(name, new IntWritable(bytes.getLength()));
    }
  }

  public static void main(String[] args) throws Exception {
    Job job = Job.getInstance();
    job.setMapperClass(Sizes.class);
    job.setReducerClass(IntSumReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(IntWritable.class);
    job.setInputFormatClass(WholeFileFormat.class);
    FileInputFormat.addInputPath(job, new Path(args[0]));
    FileOutputFormat.setOutputPath(job, new Path(args[1]));
    System.exit(job.waitForCompletion(true) ? 0 : 1);
  }
}

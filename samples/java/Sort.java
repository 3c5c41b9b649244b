import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/**
 * Whole numbers in total order, with ranks. Reducers share no counter,
 * so each mapper tells each reducer how many numbers lie below its range.
 * The value 1 is one copy of the key, and -n is n smaller numbers.
 */
public class Sort {
  // Larger numbers go to the last reducer: still in order, but skewed.
  static final int LARGEST = 65223;

  static int width(int reducers) {
    return LARGEST / reducers + 1;
  }

  static int range(int number, int reducers) {
    return Math.max(0, Math.min(number / width(reducers), reducers - 1));
  }

  public static class NumberMapper
      extends Mapper<LongWritable, Text, IntWritable, IntWritable> {
    private int[] counts;

    @Override
    public void setup(Context context) {
      counts = new int[context.getNumReduceTasks()];
    }

    @Override
    public void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      String typed = line.toString().trim();
      if (!typed.isEmpty()) {
        int number = Integer.parseInt(typed);
        counts[range(number, counts.length)]++;
        context.write(new IntWritable(number), new IntWritable(1));
      }
    }

    @Override
    public void cleanup(Context context)
        throws IOException, InterruptedException {
      int below = 0;
      for (int reducer = 1; reducer < counts.length; reducer++) {
        below += counts[reducer - 1];
        // The start of a range is the first key that its reducer sees.
        int start = reducer * width(counts.length);
        context.write(new IntWritable(start), new IntWritable(-below));
      }
    }
  }

  public static class RangePartitioner
      extends Partitioner<IntWritable, IntWritable> {
    @Override
    public int getPartition(IntWritable number, IntWritable value,
        int reducers) {
      return range(number.get(), reducers);
    }
  }

  public static class RankReducer
      extends Reducer<IntWritable, IntWritable, IntWritable, IntWritable> {
    private int rank = 0;

    @Override
    public void reduce(IntWritable number, Iterable<IntWritable> values,
        Context context) throws IOException, InterruptedException {
      int copies = 0;
      for (IntWritable value : values) {
        if (value.get() == 1) {
          copies++;
        } else {
          rank += -value.get();
        }
      }
      for (int copy = 0; copy < copies; copy++) {
        rank++;
        context.write(new IntWritable(rank), number);
      }
    }
  }

  public static void main(String[] args) throws Exception {
    Job job = Job.getInstance();
    job.setJarByClass(Sort.class);
    job.setMapperClass(NumberMapper.class);
    job.setPartitionerClass(RangePartitioner.class);
    job.setReducerClass(RankReducer.class);
    job.setOutputKeyClass(IntWritable.class);
    job.setOutputValueClass(IntWritable.class);
    FileInputFormat.addInputPath(job, new Path(args[0]));
    FileOutputFormat.setOutputPath(job, new Path(args[1]));
    System.exit(job.waitForCompletion(true) ? 0 : 1);
  }
}

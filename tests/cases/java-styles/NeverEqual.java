import java.io.*;
import java.util.*;
import org.apache.hadoop.conf.*;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.*;
import org.apache.hadoop.mapreduce.lib.output.*;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;

public class NeverEqual {
  public static class Score implements WritableComparable<Score> {
    int points;

    public void write(DataOutput out) throws IOException { out.writeInt(points); }
    public void readFields(DataInput in) throws IOException { points = in.readInt(); }
    public int compareTo(Score other) { return points > other.points ? -1 : 1; }
    public String toString() { return "" + points; }
  }

  public static class Scores extends Mapper<Object, Text, Score, IntWritable> {
    public void map(Object key, Text value, Context context) throws IOException, InterruptedException {
      Score score = new Score();
      score.points = Integer.parseInt(value.toString());
      context.write(score, new IntWritable(1));
    }
  }

  public static void main(String[] args) throws Exception {
    Job job = Job.getInstance();
    job.setMapperClass(Scores.class);
    job.setReducerClass(IntSumReducer.class);
    job.setOutputKeyClass(Score.class);
    job.setOutputValueClass(IntWritable.class);
    FileInputFormat.addInputPath(job, new Path(args[0]));
    FileOutputFormat.setOutputPath(job, new Path(args[1]));
    System.exit(job.waitForCompletion(true) ? 0 : 1);
  }
}

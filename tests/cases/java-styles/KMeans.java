import java.io.*;
import java.util.*;
import org.apache.hadoop.conf.*;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.*;
import org.apache.hadoop.mapreduce.lib.output.*;
import org.apache.hadoop.fs.FileSystem;

public class KMeans {
  static List<Double> read(Configuration conf, Path path) throws IOException {
    List<Double> numbers = new ArrayList<>();
    try (BufferedReader in = new BufferedReader(new InputStreamReader(FileSystem.get(conf).open(path)))) {
      for (String line; (line = in.readLine()) != null; ) numbers.add(Double.valueOf(line.split("\t")[1]));
    }
    return numbers;
  }

  public static class Nearest extends Mapper<Object, Text, IntWritable, DoubleWritable> {
    private List<Double> centres;

    protected void setup(Context context) throws IOException {
      centres = read(context.getConfiguration(), new Path("centres.txt"));
    }

    public void map(Object key, Text value, Context context) throws IOException, InterruptedException {
      double point = Double.parseDouble(value.toString());
      int best = 0;
      for (int i = 1; i < centres.size(); i++)
        if (Math.abs(point - centres.get(i)) < Math.abs(point - centres.get(best))) best = i;
      context.write(new IntWritable(best), new DoubleWritable(point));
    }
  }

  public static class Centre extends Reducer<IntWritable, DoubleWritable, IntWritable, DoubleWritable> {
    public void reduce(IntWritable key, Iterable<DoubleWritable> points, Context context) throws IOException, InterruptedException {
      DoubleSummaryStatistics all = new DoubleSummaryStatistics();
      for (DoubleWritable point : points) all.accept(point.get());
      context.write(key, new DoubleWritable(all.getAverage()));
    }
  }

  public static void main(String[] args) throws Exception {
    Configuration conf = new Configuration();
    FileSystem fs = FileSystem.get(conf);
    List<Double> centres = Arrays.asList(1.0, 2.0);
    for (int round = 1; round < 10; round++) {
      try (PrintWriter out = new PrintWriter(fs.create(new Path("centres.txt"), true))) {
        for (int i = 0; i < centres.size(); i++) out.println(i + "\t" + centres.get(i));
      }
      fs.delete(new Path(args[1]), true);
      Job job = Job.getInstance(conf, "k-means " + round);
      job.setMapperClass(Nearest.class);
      job.setReducerClass(Centre.class);
      job.setOutputKeyClass(IntWritable.class);
      job.setOutputValueClass(DoubleWritable.class);
      FileInputFormat.addInputPath(job, new Path(args[0]));
      FileOutputFormat.setOutputPath(job, new Path(args[1]));
      job.waitForCompletion(false);
      List<Double> moved = read(conf, new Path(args[1], "part-r-00000"));
      System.out.println("centres " + moved);
      if (moved.equals(centres)) break;
      centres = moved;
    }
  }
}

import java.io.IOException;
import java.util.*;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.partition.HashPartitioner;

/** Joins the left table's last column to the right table's first. */
public class Join {
  static final List<String> LEFT = Arrays.asList(
      "factory.txt", "orders.csv", "students.csv", "sales.csv");
  static final List<String> RIGHT = Arrays.asList(
      "address.txt", "customers.csv", "rooms.csv", "buyers.csv");
  // The two headers join too, under a key that sorts first.
  static final Text HEADER = new Text("");

  public static class TagMapper
      extends Mapper<LongWritable, Text, Text, Text> {
    @Override
    public void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      FileSplit split = (FileSplit) context.getInputSplit();
      String file = split.getPath().getName();
      String row = line.toString();
      if (row.trim().isEmpty()) {
        return;
      }
      String separator = file.endsWith(".csv") ? "," : " ";
      String key;
      String tagged;
      if (LEFT.contains(file)) {
        int cut = row.lastIndexOf(separator);
        key = row.substring(cut + 1);
        tagged = "left:" + row.substring(0, cut);
      } else if (RIGHT.contains(file)) {
        int cut = row.indexOf(separator);
        key = row.substring(0, cut);
        tagged = "right:" + row.substring(cut + 1);
      } else {
        throw new IOException("Add " + file + " to LEFT or RIGHT");
      }
      if (offset.get() == 0) {
        context.write(HEADER, new Text(tagged));
      } else if (!key.isEmpty()) {
        context.write(new Text(key), new Text(tagged));
      }
    }
  }

  public static class HeaderFirst extends HashPartitioner<Text, Text> {
    @Override
    public int getPartition(Text key, Text value, int reducers) {
      if (key.equals(HEADER)) {
        return 0;
      }
      return super.getPartition(key, value, reducers);
    }
  }

  public static class JoinReducer extends Reducer<Text, Text, Text, Text> {
    @Override
    public void reduce(Text key, Iterable<Text> rows, Context context)
        throws IOException, InterruptedException {
      List<String> lefts = new ArrayList<>();
      List<String> rights = new ArrayList<>();
      for (Text row : rows) {
        String[] tagAndRest = row.toString().split(":", 2);
        if (tagAndRest[0].equals("left")) {
          lefts.add(tagAndRest[1]);
        } else {
          rights.add(tagAndRest[1]);
        }
      }
      for (String left : lefts) {
        for (String right : rights) {
          context.write(new Text(left), new Text(right));
        }
      }
    }
  }

  public static void main(String[] args) throws Exception {
    Job job = Job.getInstance();
    job.setJarByClass(Join.class);
    job.setMapperClass(TagMapper.class);
    job.setPartitionerClass(HeaderFirst.class);
    job.setReducerClass(JoinReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
    FileInputFormat.addInputPath(job, new Path(args[0]));
    FileOutputFormat.setOutputPath(job, new Path(args[1]));
    System.exit(job.waitForCompletion(true) ? 0 : 1);
  }
}

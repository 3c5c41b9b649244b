import java.io.IOException;
import java.util.*;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** Grandchildren and grandparents, from rows of child and parent. */
public class SelfJoin {
  public static class FamilyMapper
      extends Mapper<LongWritable, Text, Text, Text> {
    @Override
    public void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      String[] names = line.toString().trim().split("[,\\s]+");
      if (names[0].isEmpty() || names[0].equals("child")) {
        return; // a blank line, or the header
      }
      String child = names[0];
      String parent = names[1];
      context.write(new Text(parent), new Text("child:" + child));
      context.write(new Text(child), new Text("parent:" + parent));
    }
  }

  public static class FamilyReducer
      extends Reducer<Text, Text, Text, Text> {
    @Override
    public void setup(Context context)
        throws IOException, InterruptedException {
      // Not a static flag: every reducer would have its own.
      if (context.getTaskAttemptID().getTaskID().getId() == 0) {
        context.write(new Text("grandchild"), new Text("grandparent"));
      }
    }

    @Override
    public void reduce(Text person, Iterable<Text> relatives,
        Context context) throws IOException, InterruptedException {
      List<String> children = new ArrayList<>();
      List<String> parents = new ArrayList<>();
      for (Text relative : relatives) {
        String[] tagAndName = relative.toString().split(":", 2);
        if (tagAndName[0].equals("child")) {
          children.add(tagAndName[1]);
        } else {
          parents.add(tagAndName[1]);
        }
      }
      for (String grandchild : children) {
        for (String grandparent : parents) {
          context.write(new Text(grandchild), new Text(grandparent));
        }
      }
    }
  }

  public static void main(String[] args) throws Exception {
    Job job = Job.getInstance();
    job.setJarByClass(SelfJoin.class);
    job.setMapperClass(FamilyMapper.class);
    job.setReducerClass(FamilyReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
    FileInputFormat.addInputPath(job, new Path(args[0]));
    FileOutputFormat.setOutputPath(job, new Path(args[1]));
    System.exit(job.waitForCompletion(true) ? 0 : 1);
  }
}

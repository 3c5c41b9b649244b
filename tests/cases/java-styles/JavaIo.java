import java.io.*;
import java.util.*;
import org.apache.hadoop.conf.*;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.*;
import org.apache.hadoop.mapreduce.lib.output.*;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;

public class JavaIo {
  public static class Words extends Mapper<Object, Text, Text, IntWritable> {
    private final Set<String> stopWords = new HashSet<>();

    protected void setup(Context context) throws IOException {
      try (Scanner in = new Scanner(new FileReader("stop.txt"))) {
        while (in.hasNext()) stopWords.add(in.next());
      }
    }

    public void map(Object key, Text value, Context context) throws IOException, InterruptedException {
      for (String word : value.toString().split(" "))
        if (!stopWords.contains(word)) context.write(new Text(word), new IntWritable(1));
    }
  }

  static void delete(File file) {
    if (file.isDirectory()) for (File child : file.listFiles()) delete(child);
    file.delete();
  }

  public static void main(String[] args) throws Exception {
    Job job = Job.getInstance();
    job.setMapperClass(Words.class);
    job.setReducerClass(IntSumReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(IntWritable.class);
    delete(new File("output"));
    FileInputFormat.addInputPath(job, new Path(args[0]));
    FileOutputFormat.setOutputPath(job, new Path("output"));
    System.exit(job.waitForCompletion(true) ? 0 : 1);
  }
}

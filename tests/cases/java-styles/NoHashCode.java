import java.io.*;
import java.util.*;
import org.apache.hadoop.conf.*;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.*;
import org.apache.hadoop.mapreduce.lib.output.*;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;

public class NoHashCode {
  public static class Word implements WritableComparable<Word> {
    String text;

    public void write(DataOutput out) throws IOException { out.writeUTF(text); }
    public void readFields(DataInput in) throws IOException { text = in.readUTF(); }
    public int compareTo(Word other) { return text.compareTo(other.text); }
    public String toString() { return text; }
  }

  public static class Words extends Mapper<Object, Text, Word, IntWritable> {
    public void map(Object key, Text value, Context context) throws IOException, InterruptedException {
      for (String text : value.toString().split(" ")) {
        Word word = new Word();
        word.text = text;
        context.write(word, new IntWritable(1));
      }
    }
  }

  public static void main(String[] args) throws Exception {
    Job job = Job.getInstance();
    job.setMapperClass(Words.class);
    job.setReducerClass(IntSumReducer.class);
    job.setOutputKeyClass(Word.class);
    job.setOutputValueClass(IntWritable.class);
    FileInputFormat.addInputPath(job, new Path(args[0]));
    FileOutputFormat.setOutputPath(job, new Path(args[1]));
    System.exit(job.waitForCompletion(true) ? 0 : 1);
  }
}

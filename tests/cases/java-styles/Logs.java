import java.io.*;
import java.util.*;
import org.apache.hadoop.conf.*;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.*;
import org.apache.hadoop.mapreduce.lib.output.*;
import org.apache.commons.lang.StringUtils;
import org.apache.commons.logging.*;
import org.apache.log4j.BasicConfigurator;
import org.apache.log4j.Logger;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;

public class Logs {
  private static final Logger LOGGER = Logger.getLogger(Logs.class);
  private static final Log LOG = LogFactory.getLog(Logs.class);

  public static class Words extends Mapper<Object, Text, Text, IntWritable> {
    public void map(Object key, Text value, Context context) throws IOException, InterruptedException {
      LOG.info("line " + value);
      for (String word : StringUtils.split(value.toString())) context.write(new Text(word), new IntWritable(1));
    }
  }

  public static void main(String[] args) throws Exception {
    Job job = Job.getInstance();
    BasicConfigurator.configure();
    LOGGER.info("starting");
    job.setMapperClass(Words.class);
    job.setReducerClass(IntSumReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(IntWritable.class);
    FileInputFormat.addInputPath(job, new Path(args[0]));
    FileOutputFormat.setOutputPath(job, new Path(args[1]));
    System.exit(job.waitForCompletion(true) ? 0 : 1);
  }
}

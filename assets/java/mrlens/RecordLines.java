package mrlens;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.hadoop.util.ReflectionUtils;

/** Shows each record of a split as one line, as the job's own InputFormat reads it. */
final class RecordLines {
  private static final int MOST_CHARACTERS = 2000;

  private RecordLines() {}

  static void send(Object split, JobConf conf, SubmittedJob job, Conversation mrlens)
      throws Exception {
    if (!conf.getUseNewMapper()) {
      org.apache.hadoop.mapred.InputFormat<?, ?> format = conf.getInputFormat();
      org.apache.hadoop.mapred.InputSplit oldSplit = (org.apache.hadoop.mapred.InputSplit) split;
      sendAll(format.getRecordReader(oldSplit, conf, Reporter.NULL), mrlens);
      return;
    }
    TaskAttemptContext context = new TaskAttemptContextImpl(conf, job.attemptId(TaskType.MAP, 0));
    InputFormat<?, ?> format = ReflectionUtils.newInstance(context.getInputFormatClass(), conf);
    try (RecordReader<?, ?> reader = format.createRecordReader((InputSplit) split, context)) {
      reader.initialize((InputSplit) split, context);
      while (reader.nextKeyValue()) {
        sendOne(reader.getCurrentKey(), reader.getCurrentValue(), mrlens);
      }
    }
  }

  private static <K, V> void sendAll(
      org.apache.hadoop.mapred.RecordReader<K, V> reader, Conversation mrlens) throws IOException {
    K key = reader.createKey();
    V value = reader.createValue();
    while (reader.next(key, value)) {
      sendOne(key, value, mrlens);
    }
    reader.close();
  }

  private static void sendOne(Object key, Object value, Conversation mrlens) {
    boolean isOffset = key instanceof LongWritable && value instanceof Text;
    boolean showsKey = !isOffset && !(key instanceof NullWritable);
    String line = (showsKey ? Shown.text(key) + "\t" : "") + Shown.text(value);
    if (line.length() > MOST_CHARACTERS) {
      line = line.substring(0, MOST_CHARACTERS) + "\u2026";
    }
    line = line.replace("\n", "\\n").replace("\r", "\\r") + "\n";
    byte[] bytes = line.getBytes(StandardCharsets.UTF_8);
    mrlens.reply('b').bytes(bytes, bytes.length);
  }
}

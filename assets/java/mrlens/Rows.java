package mrlens;

import java.io.IOException;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.OutputFormat;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.hadoop.util.Progressable;
import org.apache.hadoop.util.ReflectionUtils;

/** Shows mrlens each row on its way to the job's own OutputFormat, which writes the real file. */
final class Rows {
  private static final String NEW_FORMAT = "mapreduce.job.outputformat.class";
  private static final String OLD_FORMAT = "mapred.output.format.class";
  private static final String OWN_FORMAT = "mrlens.outputformat.class";

  private final Attempt attempt = Attempt.current();
  private final String separator;
  private final Function<Object, String> show;

  private Rows(Object format, Configuration conf) {
    separator = conf.get("mapreduce.output.textoutputformat.separator", "\t");
    // A text file really gets toString, even where that says nothing.
    boolean isText = format.getClass().getName().endsWith(".TextOutputFormat");
    show = isText ? String::valueOf : Shown::text;
  }

  static void watch(Attempt attempt) {
    JobConf conf = attempt.conf;
    if (!attempt.job.writesWithNewApi()) {
      conf.set(OWN_FORMAT, conf.getOutputFormat().getClass().getName());
      conf.set(OLD_FORMAT, OldApi.class.getName());
      return;
    }
    conf.set(OWN_FORMAT, conf.get(NEW_FORMAT, TextOutputFormat.class.getName()));
    conf.set(NEW_FORMAT, NewApi.class.getName());
    for (String name : conf.get("mapreduce.multipleoutputs", "").split(" ")) {
      String property = "mapreduce.multipleoutputs.namedOutput." + name + ".format";
      if (TextOutputFormat.class.getName().equals(conf.get(property))) {
        conf.set(property, NamedText.class.getName());
      }
    }
  }

  private static Object ownFormat() {
    JobConf conf = Attempt.current().conf;
    return ReflectionUtils.newInstance(conf.getClass(OWN_FORMAT, null), conf);
  }

  private void send(Object key, Object value) {
    String row = Shown.row(key, value, separator, show);
    if (attempt.stage == 'r') {
      attempt.sendPlace();
      attempt.mrlens.reply('w').text(row);
      return;
    }
    // A map-only job's pairs are its rows. The whole row stands in for the value's bytes.
    String keyText = Shown.isNull(key) ? "" : show.apply(key);
    Message stored = new Message().text(Shown.isNull(value) ? "" : show.apply(value)).text(row);
    attempt.sendPlace();
    attempt.mrlens.reply('p').text(keyText).bytes(stored);
  }

  private static RecordWriter<Object, Object> watched(
      OutputFormat<Object, Object> format, TaskAttemptContext context)
      throws IOException, InterruptedException {
    Rows rows = new Rows(format, context.getConfiguration());
    RecordWriter<Object, Object> writer = format.getRecordWriter(context);
    return new RecordWriter<Object, Object>() {
      @Override
      public void write(Object key, Object value) throws IOException, InterruptedException {
        writer.write(key, value);
        rows.send(key, value);
      }

      @Override
      public void close(TaskAttemptContext context) throws IOException, InterruptedException {
        writer.close(context);
      }
    };
  }

  public static final class NewApi extends OutputFormat<Object, Object> {
    @SuppressWarnings("unchecked")
    private final OutputFormat<Object, Object> own = (OutputFormat<Object, Object>) ownFormat();

    @Override
    public RecordWriter<Object, Object> getRecordWriter(TaskAttemptContext context)
        throws IOException, InterruptedException {
      return watched(own, context);
    }

    @Override
    public void checkOutputSpecs(JobContext context) throws IOException, InterruptedException {
      own.checkOutputSpecs(context);
    }

    @Override
    public OutputCommitter getOutputCommitter(TaskAttemptContext context)
        throws IOException, InterruptedException {
      return own.getOutputCommitter(context);
    }
  }

  /** One of MultipleOutputs' named outputs. */
  public static final class NamedText extends TextOutputFormat<Object, Object> {
    @Override
    public RecordWriter<Object, Object> getRecordWriter(TaskAttemptContext context)
        throws IOException, InterruptedException {
      return watched(new TextOutputFormat<>(), context);
    }
  }

  public static final class OldApi implements org.apache.hadoop.mapred.OutputFormat<Object, Object> {
    @SuppressWarnings("unchecked")
    private final org.apache.hadoop.mapred.OutputFormat<Object, Object> own =
        (org.apache.hadoop.mapred.OutputFormat<Object, Object>) ownFormat();

    @Override
    public org.apache.hadoop.mapred.RecordWriter<Object, Object> getRecordWriter(
        FileSystem files, JobConf conf, String name, Progressable progress) throws IOException {
      Rows rows = new Rows(own, conf);
      org.apache.hadoop.mapred.RecordWriter<Object, Object> writer =
          own.getRecordWriter(files, conf, name, progress);
      return new org.apache.hadoop.mapred.RecordWriter<Object, Object>() {
        @Override
        public void write(Object key, Object value) throws IOException {
          writer.write(key, value);
          rows.send(key, value);
        }

        @Override
        public void close(Reporter reporter) throws IOException {
          writer.close(reporter);
        }
      };
    }

    @Override
    public void checkOutputSpecs(FileSystem files, JobConf conf) throws IOException {
      own.checkOutputSpecs(files, conf);
    }
  }
}

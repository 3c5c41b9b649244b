package mrlens;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.split.JobSplit.TaskSplitIndex;
import org.apache.hadoop.mapreduce.split.JobSplit.TaskSplitMetaInfo;
import org.apache.hadoop.mapreduce.split.SplitMetaInfoReader;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * A job's input. A file of plain lines is handed to mrlens, which cuts it as Hadoop would, into as
 * many splits as the user asks for. Any other split stays as its InputFormat made it.
 */
final class Splits {
  private static final String LINE_FORMATS = "org\\.apache\\.hadoop\\..*\\.(KeyValue)?TextInputFormat";

  /** One of Hadoop's splits, or all those of a file of lines. */
  private static final class Source {
    TaskSplitIndex index;
    /** With MultipleInputs, the split that also names a mapper and a format. */
    Object tagged;

    Object split;
    /** Null if the split is not part of one file. */
    Path file;

    boolean isLines;
  }

  private final SubmittedJob job;
  private final Path folder;
  private final LocalFileSystem files;
  private final List<Source> sources = new ArrayList<>();

  Splits(SubmittedJob job, Path folder) throws Exception {
    this.job = job;
    this.folder = folder;
    files = FileSystem.getLocal(job.conf);
    JobConf conf = job.conf;
    boolean cutsInItsOwnWay =
        conf.get("textinputformat.record.delimiter") != null
            || conf.get("mapreduce.input.fileinputformat.split.maxsize") != null
            || conf.getLong("mapreduce.input.fileinputformat.split.minsize", 0) > 1;
    CompressionCodecFactory codecs = new CompressionCodecFactory(conf);
    for (TaskSplitMetaInfo info : SplitMetaInfoReader.readSplitMetaInfo(job.id, files, conf, folder)) {
      Source source = new Source();
      source.index = info.getSplitIndex();
      source.split = read(source.index, conf);
      Object format =
          conf.getUseNewMapper() ? job.context.getInputFormatClass() : conf.getInputFormat().getClass();
      if (source.split.getClass().getSimpleName().equals("TaggedInputSplit")) {
        source.tagged = source.split;
        source.split = call(source.tagged, "getInputSplit");
        format = call(source.tagged, "getInputFormatClass");
      }
      long start = 0;
      if (source.split instanceof FileSplit || source.split instanceof org.apache.hadoop.mapred.FileSplit) {
        source.file = (Path) call(source.split, "getPath");
        start = (Long) call(source.split, "getStart");
      }
      source.isLines =
          ((Class<?>) format).getName().matches(LINE_FORMATS)
              && !cutsInItsOwnWay
              && codecs.getCodec(source.file) == null;
      if (!source.isLines || start == 0) {
        sources.add(source);
      }
    }
  }

  /** MultipleInputs' splits are of a class that is not public. */
  private static Object call(Object split, String getter) throws ReflectiveOperationException {
    Method method = split.getClass().getMethod(getter);
    method.setAccessible(true);
    return method.invoke(split);
  }

  private Object read(TaskSplitIndex index, JobConf conf) throws IOException, ClassNotFoundException {
    try (FSDataInputStream in = files.open(new Path(index.getSplitLocation()))) {
      in.seek(index.getStartOffset());
      Object split = ReflectionUtils.newInstance(conf.getClassByName(Text.readString(in)), conf);
      ((Writable) split).readFields(in);
      return split;
    }
  }

  Set<Class<?>> taggedMappers() throws ReflectiveOperationException {
    Set<Class<?>> mappers = new LinkedHashSet<>();
    for (Source source : sources) {
      if (source.tagged != null) {
        mappers.add((Class<?>) call(source.tagged, "getMapperClass"));
      }
    }
    return mappers;
  }

  void describe(Message message) {
    message.number(sources.size());
    for (int number = 0; number < sources.size(); number++) {
      Source source = sources.get(number);
      message.text(source.file == null ? "split " + number : source.file.toUri().getPath());
      message.text(source.isLines ? files.pathToFile(source.file).getPath() : "");
    }
  }

  /** What a map task reads: a source, or the bytes of it that mrlens has cut if it is lines. */
  TaskSplitIndex forMapper(int mapper, int number, long start, long end) throws Exception {
    Source source = sources.get(number);
    if (!source.isLines) {
      return source.index;
    }
    String[] noHosts = {};
    Object split =
        source.split instanceof FileSplit
            ? new FileSplit(source.file, start, end - start, noHosts)
            : new org.apache.hadoop.mapred.FileSplit(source.file, start, end - start, noHosts);
    if (source.tagged != null) {
      split = tag(split, source.tagged);
    }
    Path file = new Path(folder, "split-" + mapper);
    try (FSDataOutputStream out = files.create(file)) {
      Text.writeString(out, split.getClass().getName());
      ((Writable) split).write(out);
    }
    return new TaskSplitIndex(file.toString(), 0);
  }

  private Object tag(Object split, Object like) throws ReflectiveOperationException {
    for (Constructor<?> constructor : like.getClass().getConstructors()) {
      if (constructor.getParameterCount() == 4) {
        constructor.setAccessible(true);
        return constructor.newInstance(
            split, job.conf, call(like, "getInputFormatClass"), call(like, "getMapperClass"));
      }
    }
    throw new NoSuchMethodException("TaggedInputSplit has no constructor that mrlens knows");
  }

  /** Sends the records of a source that is not plain lines, for mrlens to show. */
  void sendRecords(int number, Conversation mrlens) {
    try {
      JobConf conf = job.freshConf();
      RecordLines.send(read(sources.get(number).index, conf), conf, job, mrlens);
    } catch (Exception failure) {
      // The map task will fail in the same way, and is the better place to say so.
    }
    mrlens.reply('d');
  }
}

package mrlens;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.JobContextImpl;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.hadoop.util.ReflectionUtils;

/** One job, from its submission to its commit. This is the part of Hadoop's application master. */
final class SubmittedJob {
  final Program program;
  final JobID id;
  final JobConf conf;
  final JobContext context;
  final Splits splits;
  final Keys keys;
  final Functions functions;
  /** By mapper. A combiner runs in its mapper's JVM, and so shares its static fields. */
  final Map<Integer, ClassLoader> mapLoaders = new ConcurrentHashMap<>();
  /** The output as it was committed, since main may go on to move or delete it. Null if none. */
  Path keptOutput;

  private final OutputCommitter committer;
  private final Counters counters = new Counters();
  private final BitSet countedMappers = new BitSet();

  SubmittedJob(Program program, JobID id, JobConf conf, String folder) throws Exception {
    this.program = program;
    this.id = id;
    this.conf = conf;
    context = new JobContextImpl(conf, id);
    splits = new Splits(this, new Path(folder));
    keys = new Keys(this);
    functions = new Functions(this);
    committer = committer();
    committer.setupJob(context);
    copyCache("files");
    copyCache("archives");
  }

  boolean isMapOnly() {
    return conf.getNumReduceTasks() == 0;
  }

  boolean writesWithNewApi() {
    return isMapOnly() ? conf.getUseNewMapper() : conf.getUseNewReducer();
  }

  TaskAttemptID attemptId(TaskType type, int number) {
    return new TaskAttemptID(new TaskID(id, type, number), 0);
  }

  /** The job's settings, with classes whose static fields are fresh. */
  JobConf confFor(ClassLoader loader) {
    JobConf copy = new JobConf(conf);
    copy.setClassLoader(loader);
    Thread.currentThread().setContextClassLoader(loader);
    return copy;
  }

  JobConf freshConf() {
    return confFor(program.classes.newLoader());
  }

  private OutputCommitter committer() throws Exception {
    if (!writesWithNewApi()) {
      return conf.getOutputCommitter();
    }
    return ReflectionUtils.newInstance(context.getOutputFormatClass(), conf)
        .getOutputCommitter(new TaskAttemptContextImpl(conf, attemptId(TaskType.MAP, 0)));
  }

  /** Puts the distributed cache in the working folder, each file under its #alias or its name. */
  private void copyCache(String kind) throws IOException {
    List<String> copies = new ArrayList<>();
    for (String given : conf.getTrimmedStrings("mapreduce.job.cache." + kind)) {
      URI uri = URI.create(given);
      Path path = new Path(uri.getPath());
      File copy = new File(uri.getFragment() == null ? path.getName() : uri.getFragment());
      File original = FileSystem.getLocal(conf).pathToFile(path);
      copies.add(copy.getAbsolutePath());
      if (original.equals(copy.getCanonicalFile())) {
        continue;
      }
      // The name may be a link to a real file.
      if (Files.isSymbolicLink(copy.toPath()) || copy.isFile()) {
        Files.delete(copy.toPath());
      }
      if (kind.equals("archives") && path.getName().matches("(?i).*\\.(zip|jar)")) {
        FileUtil.unZip(original, copy);
      } else {
        FileUtil.copy(FileSystem.getLocal(conf), path, copy, false, conf);
      }
    }
    if (!copies.isEmpty()) {
      conf.set("mapreduce.job.cache.local." + kind, String.join(",", copies));
    }
  }

  /** As src/jobs/java/run/description.rs reads it. */
  void describe(Message message) throws Exception {
    message.number(conf.getNumReduceTasks()).flag(writesWithNewApi());
    keys.describe(message);
    functions.describe(message);
    splits.describe(message);
  }

  synchronized void count(Counters ofTask) {
    counters.incrAllCounters(ofTask);
  }

  /** A mapper may run twice, and only its first attempt counts. */
  synchronized void countMapper(int number, Counters ofAttempt) {
    if (!countedMappers.get(number)) {
      countedMappers.set(number);
      count(ofAttempt);
    }
  }

  Counters counters() {
    return counters;
  }

  void commit() throws IOException {
    committer.commitJob(context);
    mapLoaders.clear();
    Path output = FileOutputFormat.getOutputPath(conf);
    if (output != null && FileSystem.getLocal(conf).exists(output)) {
      java.nio.file.Path kept = Files.createTempDirectory("output");
      link(FileSystem.getLocal(conf), output, kept);
      keptOutput = new Path(kept.toUri());
    }
  }

  /** Gives each file of a folder a second name. */
  private static void link(LocalFileSystem files, Path folder, java.nio.file.Path to)
      throws IOException {
    for (FileStatus child : files.listStatus(folder)) {
      java.nio.file.Path name = to.resolve(child.getPath().getName());
      java.nio.file.Path file = files.pathToFile(child.getPath()).toPath();
      if (child.isDirectory()) {
        link(files, child.getPath(), Files.createDirectory(name));
      } else if (file.startsWith(Guard.SCRATCH.toPath())) {
        Files.createLink(name, file);
      }
    }
  }
}

package mrlens;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.JobID;

/** One run of a user's main. */
final class Program {
  /** How long a program that is stopped may take to unwind, before the JVM is given up. */
  private static final long STOP_MILLISECONDS = 300;

  private static volatile Program current;
  /** A rerun mostly has the same code, which then need not be compiled. */
  private static String lastCode;

  private static Classes lastClasses;

  final PrivateFiles files;
  volatile Classes classes;

  private Conversation mrlens;
  private volatile SubmittedJob job;
  private final Object oneJobAtATime = new Object();

  Program(Fields request) throws IOException {
    current = this;
    files = new PrivateFiles(request);
  }

  static Program current() {
    return current;
  }

  /** The job that is running, or else the last. */
  SubmittedJob job() {
    return job;
  }

  void run(Conversation conversation, Fields request) throws Exception {
    mrlens = conversation;
    classes = classes(request);
    ClassLoader loader = classes.newLoader();
    Method main = classes.main(request.text(), loader);
    String[] arguments = request.texts().toArray(new String[0]);
    Runner.Defaults.load();
    Thread.currentThread().setContextClassLoader(loader);
    Prints.listen(this::print);
    try {
      main.invoke(null, (Object) arguments);
    } catch (InvocationTargetException thrown) {
      if (thrown.getCause() instanceof Conversation.Abandoned) {
        return;
      }
      if (!(thrown.getCause() instanceof Exit)) {
        throw thrown;
      }
    }
    synchronized (this) {
      mrlens.reply('d');
    }
  }

  private static Classes classes(Fields request)
      throws IOException, URISyntaxException, Compiler.CompileError {
    List<Compiler.Source> sources = new ArrayList<>();
    StringBuilder code = new StringBuilder();
    for (int left = request.integer(); left > 0; left--) {
      Compiler.Source source = new Compiler.Source(request.text(), request.text(), request.integer());
      sources.add(source);
      code.append(source.name).append('\0').append(source.text).append('\0');
    }
    // A jar's path holds a hash of its bytes.
    List<String> jars = request.texts();
    code.append(String.join(File.pathSeparator, jars));
    if (!code.toString().equals(lastCode)) {
      lastClasses = new Classes(sources, jars);
      lastCode = code.toString();
    }
    return lastClasses;
  }

  private synchronized void print(byte[] text) {
    mrlens.reply('P').bytes(text, text.length);
    mrlens.flush();
  }

  /** Tells mrlens of a job, and returns once mrlens has had all of its tasks run. */
  SubmittedJob submit(JobID id, JobConf conf, String folder) throws Exception {
    synchronized (oneJobAtATime) {
      job = new SubmittedJob(this, id, conf, folder);
      synchronized (this) {
        job.describe(mrlens.reply('j'));
        mrlens.flush();
      }
      mrlens.receive();
      job.commit();
      return job;
    }
  }

  /** Ends what is left of the program. Returns whether the JVM is fit to run another. */
  boolean stop() throws IOException, InterruptedException {
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(STOP_MILLISECONDS);
    Thread[] threads = new Thread[Thread.activeCount() + 16];
    int count = Thread.enumerate(threads);
    for (int index = 0; index < count; index++) {
      Thread thread = threads[index];
      if (thread.isDaemon() || thread == Thread.currentThread() || thread == Runner.READER) {
        continue;
      }
      thread.interrupt();
      TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
      if (thread.isAlive()) {
        return false;
      }
    }
    FileSystem.closeAll();
    return true;
  }
}

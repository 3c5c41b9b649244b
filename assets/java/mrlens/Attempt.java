package mrlens;

import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.mapred.AMFeedback;
import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapTask;
import org.apache.hadoop.mapred.ReduceTask;
import org.apache.hadoop.mapred.Task;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapred.TaskUmbilicalProtocol;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.split.JobSplit.TaskSplitIndex;
import org.apache.hadoop.util.Progress;
import org.apache.hadoop.yarn.util.ResourceCalculatorProcessTree;

/** Runs one map, combine or reduce task with Hadoop's own classes, and tells mrlens what it does. */
final class Attempt {
  /** In place of a record's number: the task has not read one yet. */
  private static final long SETUP = 0xffffffffL;
  /** Finding a line of code takes longer than most map calls, so it stops after this many. */
  private static final int MOST_CODE_LINES = 20_000;

  private static final ThreadLocal<Attempt> CURRENT = new InheritableThreadLocal<>();

  final SubmittedJob job;
  final Conversation mrlens;
  /** 'm', 'c' or 'r'. */
  final char stage;

  final int number;
  /** Stands for what differs between two runs on a cluster. */
  final int seed;
  /** Whether mrlens wants to know where each pair and row comes from. */
  final boolean isRecorded;
  /** Whether mrlens wants the partition that the job's partitioner gives each pair. */
  final boolean partitions;

  final JobConf conf;
  /** What a combiner or a reducer reads. */
  final ReduceInput input;

  private final int mappers;
  private final boolean hasCleanup;
  private Task task;
  private Counters.Counter itemsRead;
  private long records;
  private int codeLines;
  private boolean isInCleanup;

  Attempt(SubmittedJob job, Conversation mrlens, Fields request) {
    this.job = job;
    this.mrlens = mrlens;
    stage = (char) request.tag();
    number = request.integer();
    mappers = request.integer();
    int reducers = request.integer();
    seed = request.integer();
    isRecorded = request.flag();
    partitions = request.flag();
    hasCleanup = stage != 'c' && job.functions.has(stage == 'm' ? 'e' : 'E');
    ClassLoader fresh = job.program.classes.newLoader();
    if (stage == 'm' && job.functions.hasCombiner) {
      job.mapLoaders.put(number, fresh);
    }
    conf = job.confFor(stage == 'c' ? job.mapLoaders.get(number) : fresh);
    conf.setNumMapTasks(mappers);
    conf.setNumReduceTasks(job.isMapOnly() ? 0 : reducers);
    input = stage == 'm' ? null : new ReduceInput(this);
  }

  /** Hadoop makes the objects that mrlens plugs in, so they find their attempt by its thread. */
  static Attempt current() {
    return CURRENT.get();
  }

  void run(Fields request) throws Exception {
    CURRENT.set(this);
    task = newTask(request);
    Counters counters = counters();
    itemsRead =
        counters.findCounter(
            stage == 'm' ? TaskCounter.MAP_INPUT_RECORDS : TaskCounter.REDUCE_INPUT_GROUPS);
    Prints.listen(this::print);
    try {
      plugIn();
      task.setConf(conf);
      task.localizeConfiguration(conf);
      if (stage == 'c') {
        combine(counters);
      } else {
        task.run(conf, umbilical());
      }
    } catch (Conversation.Abandoned abandoned) {
      throw abandoned;
    } catch (Throwable failure) {
      isInCleanup |= hasCleanup && isCleanup(Failures.ownCause(failure).getStackTrace());
      Failures.send(failure, item(), mrlens);
      return;
    }
    if (stage == 'm') {
      job.countMapper(number, new org.apache.hadoop.mapreduce.Counters(counters));
    } else {
      job.count(new org.apache.hadoop.mapreduce.Counters(counters));
    }
    sendCounters(counters);
  }

  private Task newTask(Fields request) throws Exception {
    TaskType type = stage == 'r' ? TaskType.REDUCE : TaskType.MAP;
    TaskAttemptID id = TaskAttemptID.downgrade(job.attemptId(type, number));
    if (stage == 'r') {
      return new ReduceTask("", id, number, mappers, 1);
    }
    TaskSplitIndex split = new TaskSplitIndex();
    if (stage == 'm') {
      split = job.splits.forMapper(number, request.integer(), request.number(), request.number());
      records = request.number();
    }
    return new MapTask("", id, number, split, 1);
  }

  private void plugIn() {
    conf.set(MRJobConfig.MAP_OUTPUT_COLLECTOR_CLASS_ATTR, MapOutput.class.getName());
    conf.set(MRConfig.SHUFFLE_CONSUMER_PLUGIN, ReduceInput.Shuffle.class.getName());
    conf.set(MRConfig.RESOURCE_CALCULATOR_PROCESS_TREE, NoProcessTree.class.getName());
    if (stage == 'm' && !partitions) {
      MapOutput.skipPartitioner(conf);
    }
    if (stage == 'r' && job.keys.kind == Keys.Kind.RANKED) {
      input.reportGroups();
    }
    if (isRecorded && (stage == 'r' || job.isMapOnly())) {
      Rows.watch(this);
    }
  }

  private void combine(Counters counters) throws Exception {
    Task.TaskReporter reporter = task.new TaskReporter(new Progress(), umbilical());
    Counters.Counter read = counters.findCounter(TaskCounter.COMBINE_INPUT_RECORDS);
    Task.CombinerRunner<Object, Object> combiner =
        Task.CombinerRunner.create(conf, task.getTaskID(), read, reporter, null);
    MapOutput output = new MapOutput();
    output.open(counters.findCounter(TaskCounter.COMBINE_OUTPUT_RECORDS));
    combiner.combine(input, output::send);
    output.flush();
  }

  private Counters counters() throws ReflectiveOperationException {
    Method getter = Task.class.getDeclaredMethod("getCounters");
    getter.setAccessible(true);
    return (Counters) getter.invoke(task);
  }

  private void sendCounters(Counters counters) {
    List<String> names = new ArrayList<>();
    List<Long> amounts = new ArrayList<>();
    for (Counters.Group group : counters) {
      if (group.getName().startsWith("org.apache.hadoop.")) {
        continue;
      }
      for (Counters.Counter counter : group) {
        names.add(group.getName().replaceAll("^.*\\$", "") + ": " + counter.getName());
        amounts.add(counter.getValue());
      }
    }
    TaskCounter written =
        stage == 'r' ? TaskCounter.REDUCE_OUTPUT_RECORDS : TaskCounter.MAP_OUTPUT_RECORDS;
    Message done = mrlens.reply('d').number(itemsRead.getValue());
    done.number(counters.findCounter(written).getValue()).number(names.size());
    for (int index = 0; index < names.size(); index++) {
      done.text(names.get(index)).number(amounts.get(index));
    }
  }

  private void print(byte[] text) {
    sendPlace();
    mrlens.reply('P').bytes(text, text.length);
  }

  /** Tells which record or group the task is at, and on which line of code. */
  void sendPlace() {
    boolean hasReadAll = stage == 'm' ? itemsRead.getValue() == records : input.hasEnded();
    int codeLine = 0;
    if (codeLines++ < MOST_CODE_LINES || (hasReadAll && hasCleanup && !isInCleanup)) {
      StackTraceElement[] frames = new Throwable().getStackTrace();
      codeLine = job.program.classes.codeLine(frames);
      isInCleanup |= hasCleanup && isCleanup(frames);
    }
    mrlens.reply('@').number(item()).number(codeLine);
  }

  private boolean isCleanup(StackTraceElement[] frames) {
    Classes classes = job.program.classes;
    for (int at = 0; at + 1 < frames.length; at++) {
      String name = frames[at].getMethodName();
      if ((name.equals("cleanup") || name.equals("close"))
          && classes.isOwn(frames[at].getClassName())
          && frames[at + 1].getMethodName().startsWith("run")) {
        return true;
      }
    }
    return false;
  }

  /** The number of the current record or group. Cleanup comes one past the last. */
  private long item() {
    if (stage == 'c') {
      return input.currentGroup();
    }
    long read = itemsRead.getValue();
    if (isInCleanup) {
      return read;
    }
    if (read > 0) {
      return read - 1;
    }
    return job.functions.has(stage == 'm' ? 's' : 'S') ? SETUP : 0;
  }

  /** The task's line to its master, which agrees to everything. */
  private static TaskUmbilicalProtocol umbilical() {
    AMFeedback goOn = new AMFeedback();
    goOn.setTaskFound(true);
    Class<?>[] protocol = {TaskUmbilicalProtocol.class};
    return (TaskUmbilicalProtocol)
        Proxy.newProxyInstance(
            Attempt.class.getClassLoader(),
            protocol,
            (proxy, method, arguments) -> {
              if (method.getReturnType() == boolean.class) {
                return true;
              }
              return method.getReturnType() == AMFeedback.class ? goOn : null;
            });
  }

  /** Hadoop's own reads all of /proc for every task. */
  public static final class NoProcessTree extends ResourceCalculatorProcessTree {
    public NoProcessTree(String root) {
      super(root);
    }

    @Override
    public void updateProcessTree() {}

    @Override
    public String getProcessTreeDump() {
      return "";
    }

    @Override
    public boolean checkPidPgrpidForMatch() {
      return true;
    }
  }
}

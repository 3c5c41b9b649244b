package mrlens;

import java.io.IOException;
import java.util.Random;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.io.serializer.Serializer;
import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapOutputCollector;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.TaskCounter;

/**
 * Sends the pairs of a mapper or a combiner to mrlens, where Hadoop would sort and spill them.
 *
 * <p>A pair is the key's text, and a value of three parts that mrlens hands back unchanged: the
 * value's text if the run is recorded, the key's bytes if keys are ranked, and the value's bytes.
 */
public final class MapOutput implements MapOutputCollector<Object, Object> {
  /** A partitioner's answer that names no reducer. */
  static final class IllegalPartition extends IOException {
    private static final long serialVersionUID = 1;

    IllegalPartition(String message) {
      super(message);
    }
  }

  private final Attempt attempt = Attempt.current();
  private final Keys keys = attempt.job.keys;
  private final int reducers = attempt.conf.getNumReduceTasks();
  private final Class<?> keyClass = attempt.conf.getMapOutputKeyClass();
  private final Class<?> valueClass = attempt.conf.getMapOutputValueClass();
  private final Message keyBytes = new Message();
  private final Message storedValue = new Message();
  private Serializer<Object> keyWriter;
  private Serializer<Object> valueWriter;
  private Counters.Counter written;
  private long pairs;

  private final Random hashes = new Random(31L * attempt.number + attempt.seed);
  private Object lastKey;
  private int lastKeysPartition = (attempt.number + attempt.seed) % reducers;

  public MapOutput() {}

  @Override
  public void init(Context context) throws IOException {
    open(context.getReporter().getCounter(TaskCounter.MAP_OUTPUT_RECORDS));
  }

  void open(Counters.Counter counter) throws IOException {
    written = counter;
    keyWriter = writer(keyClass, keyBytes);
    valueWriter = writer(valueClass, storedValue);
  }

  @SuppressWarnings("unchecked")
  private Serializer<Object> writer(Class<?> type, Message to) throws IOException {
    Serializer<Object> writer =
        new SerializationFactory(attempt.conf).getSerializer((Class<Object>) type);
    if (writer == null) {
      throw new IOException(
          "Hadoop cannot send a " + type.getSimpleName() + ", since it does not implement Writable");
    }
    writer.open(to);
    return writer;
  }

  @Override
  public synchronized void collect(Object key, Object value, int partition) throws IOException {
    if (attempt.partitions) {
      if (partition < 0 || partition >= reducers) {
        throw new IllegalPartition(
            String.format(
                "Illegal partition for %s (%d): with %d reducers it must be from 0 to %d",
                Shown.text(key), partition, reducers, reducers - 1));
      }
      boolean isArbitrary = keys.isHashed && keys.lacksHashCode;
      attempt.mrlens.reply('r').number(isArbitrary ? arbitraryPartition(key) : partition);
    }
    send(key, value);
  }

  /**
   * Object's hashCode differs for each object and in each run. This stands in for it, so that a
   * rerun shows the same.
   */
  private int arbitraryPartition(Object key) {
    if (lastKey != null && key != lastKey) {
      lastKeysPartition = hashes.nextInt(reducers);
    }
    lastKey = key;
    return lastKeysPartition;
  }

  void send(Object key, Object value) throws IOException {
    checkType("key", keyClass, key);
    checkType("value", valueClass, value);
    storedValue.clear();
    if (attempt.isRecorded) {
      attempt.sendPlace();
      storedValue.text(Shown.isNull(value) ? "" : Shown.text(value));
    } else {
      if (attempt.stage == 'c' && keys.kind == Keys.Kind.RANKED) {
        attempt.mrlens.reply('@').number(attempt.input.currentGroup()).number(0);
      }
      storedValue.number(0);
    }
    if (keys.kind == Keys.Kind.RANKED) {
      keyBytes.clear();
      keyWriter.serialize(key);
      storedValue.bytes(keyBytes);
    }
    valueWriter.serialize(value);
    if (key instanceof Text) {
      attempt.mrlens.reply('p').bytes(((Text) key).getBytes(), ((Text) key).getLength()).bytes(storedValue);
    } else {
      String text = Shown.text(key);
      attempt.mrlens.reply('p').text(text).bytes(storedValue);
    }
    pairs++;
  }

  private void checkType(String part, Class<?> declared, Object given) throws IOException {
    if (given == null) {
      throw new NullPointerException("the " + part + " is null. Write NullWritable.get() for none");
    }
    if (given.getClass() != declared) {
      throw new IOException(
          String.format(
              "Type mismatch in %s from %s: expected %s, received %s",
              part,
              attempt.stage == 'm' ? "map" : "the combiner",
              declared.getSimpleName(),
              given.getClass().getSimpleName()));
    }
  }

  @Override
  public void flush() {
    written.setValue(pairs);
  }

  @Override
  public void close() {}

  /** For when mrlens places the pairs itself. */
  static void skipPartitioner(JobConf conf) {
    conf.set("mapreduce.job.partitioner.class", NoPartitioner.class.getName());
    conf.set("mapred.partitioner.class", NoPartitioner.class.getName());
  }

  /** It serves both APIs. */
  public static final class NoPartitioner extends Partitioner<Object, Object>
      implements org.apache.hadoop.mapred.Partitioner<Object, Object> {
    public NoPartitioner() {}

    @Override
    public int getPartition(Object key, Object value, int reducers) {
      return 0;
    }

    @Override
    public void configure(JobConf conf) {}
  }
}

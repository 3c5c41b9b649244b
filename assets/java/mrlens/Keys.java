package mrlens;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.serializer.Deserializer;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;

/**
 * The keys that a job's mappers write. mrlens can order and hash Text and whole numbers itself. Any
 * other key, and any key under a comparator of the job's own, is ranked here.
 */
final class Keys {
  enum Kind {
    TEXT,
    INT,
    LONG,
    RANKED
  }

  final Kind kind;
  final Class<?> partitioner;
  final boolean isHashed;
  /** Whether equal keys get different hashes, since their class inherits Object's. */
  final boolean lacksHashCode;

  private final SubmittedJob job;
  private final Class<?> type;

  Keys(SubmittedJob job) throws ReflectiveOperationException, Failures.Refusal {
    this.job = job;
    JobConf conf = job.conf;
    type = conf.getMapOutputKeyClass();
    partitioner =
        conf.getUseNewMapper() ? job.context.getPartitionerClass() : conf.getPartitionerClass();
    isHashed = partitioner.getName().matches("org\\.apache\\.hadoop\\..*\\.HashPartitioner");
    lacksHashCode =
        !type.isInterface() && type.getMethod("hashCode").getDeclaringClass() == Object.class;
    boolean hasComparator = conf.get(MRJobConfig.KEY_COMPARATOR) != null;
    if (job.isMapOnly()) {
      kind = Kind.TEXT;
    } else if (!hasComparator && !WritableComparable.class.isAssignableFrom(type)) {
      throw new Failures.Refusal(
          "Hadoop cannot sort keys of class " + type.getSimpleName()
              + ". A key must implement WritableComparable, as Text and IntWritable do");
    } else if (hasComparator || hasGroupingComparator()) {
      kind = Kind.RANKED;
    } else if (type == Text.class) {
      kind = Kind.TEXT;
    } else if (type == IntWritable.class) {
      kind = Kind.INT;
    } else {
      kind = type == LongWritable.class ? Kind.LONG : Kind.RANKED;
    }
  }

  private boolean hasGroupingComparator() {
    return job.conf.get(MRJobConfig.GROUP_COMPARATOR_CLASS) != null;
  }

  void describe(Message message) {
    message.number(kind.ordinal()).text(type.getSimpleName()).flag(hasGroupingComparator());
    message.text(isHashed ? "" : partitioner.getSimpleName()).flag(lacksHashCode);
  }

  /** Takes the job's different keys, and tells each one's rank and hash. Keys that tie share a rank. */
  void sendRanks(Conversation mrlens) throws IOException {
    List<byte[]> keys = new ArrayList<>();
    for (Fields batch = mrlens.nextBatch(); batch.hasMore(); batch = mrlens.nextBatch()) {
      while (batch.hasMore()) {
        keys.add(batch.bytes());
      }
    }
    JobConf conf = job.freshConf();
    RawComparator<?> comparator = conf.getOutputKeyComparator();
    Order order =
        (a, b) ->
            comparator.compare(
                keys.get(a), 0, keys.get(a).length, keys.get(b), 0, keys.get(b).length);
    int[] sorted = sort(0, keys.size(), order);
    int[] ranks = new int[sorted.length];
    for (int at = 1; at < sorted.length; at++) {
      boolean ties = order.compare(sorted[at - 1], sorted[at]) == 0;
      ranks[sorted[at]] = ties ? ranks[sorted[at - 1]] : at;
    }
    DataInputBuffer bytes = new DataInputBuffer();
    Deserializer<?> reader =
        new SerializationFactory(conf).getDeserializer(conf.getMapOutputKeyClass());
    reader.open(bytes);
    for (int index = 0; index < ranks.length; index++) {
      bytes.reset(keys.get(index), keys.get(index).length);
      int hash = isHashed && !lacksHashCode ? reader.deserialize(null).hashCode() : 0;
      mrlens.reply('k').number(ranks[index]).number(Integer.toUnsignedLong(hash));
    }
    mrlens.reply('d');
  }

  private interface Order {
    int compare(int a, int b);
  }

  /** A merge sort. Java's own throws if a comparator never returns 0, and Hadoop's does not. */
  private static int[] sort(int start, int end, Order order) {
    if (end - start <= 1) {
      return end > start ? new int[] {start} : new int[0];
    }
    int middle = (start + end) >>> 1;
    int[] left = sort(start, middle, order);
    int[] right = sort(middle, end, order);
    int[] merged = new int[end - start];
    int fromLeft = 0;
    int fromRight = 0;
    for (int at = 0; at < merged.length; at++) {
      boolean takesLeft =
          fromRight == right.length
              || (fromLeft < left.length && order.compare(left[fromLeft], right[fromRight]) <= 0);
      merged[at] = takesLeft ? left[fromLeft++] : right[fromRight++];
    }
    return merged;
  }
}

package mrlens;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.mapred.ShuffleConsumerPlugin;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.util.Progress;

/**
 * The sorted pairs that mrlens gives a combiner or a reducer, in place of Hadoop's merge.
 *
 * <p>Each comes as a flag for the start of one of mrlens's groups, then the key's text if so, then
 * the value that {@link MapOutput} made.
 */
final class ReduceInput implements RawKeyValueIterator {
  private final Attempt attempt;
  private final Keys.Kind kind;
  private final DataOutputBuffer keyBytes = new DataOutputBuffer();
  private final DataInputBuffer key = new DataInputBuffer();
  private final DataInputBuffer value = new DataInputBuffer();
  private final Progress progress = new Progress();
  private Fields batch = new Fields(new byte[0]);
  private RawComparator<Object> grouping;
  private long pairs;
  private long groups;
  private boolean isAtGroupStart;
  private boolean hasEnded;

  ReduceInput(Attempt attempt) {
    this.attempt = attempt;
    kind = attempt.job.keys.kind;
  }

  @Override
  public boolean next() throws IOException {
    if (!batch.hasMore() && !hasEnded) {
      batch = attempt.mrlens.nextBatch();
      hasEnded = !batch.hasMore();
    }
    if (hasEnded) {
      isAtGroupStart = false;
      return false;
    }
    pairs++;
    isAtGroupStart = batch.flag();
    if (isAtGroupStart) {
      groups++;
      readKeyText();
    }
    int length = batch.integer();
    int end = batch.position() + length;
    batch.skip(batch.integer());
    if (kind == Keys.Kind.RANKED) {
      int keyLength = batch.integer();
      key.reset(batch.array, batch.position(), keyLength);
      batch.skip(keyLength);
    } else {
      key.reset(keyBytes.getData(), keyBytes.getLength());
    }
    value.reset(batch.array, batch.position(), end - batch.position());
    batch.skip(end - batch.position());
    return true;
  }

  private void readKeyText() throws IOException {
    byte[] text = batch.bytes();
    keyBytes.reset();
    if (kind == Keys.Kind.TEXT) {
      WritableUtils.writeVInt(keyBytes, text.length);
      keyBytes.write(text);
    } else if (kind == Keys.Kind.INT) {
      keyBytes.writeInt(Integer.parseInt(new String(text, StandardCharsets.US_ASCII)));
    } else if (kind == Keys.Kind.LONG) {
      keyBytes.writeLong(Long.parseLong(new String(text, StandardCharsets.US_ASCII)));
    }
  }

  boolean hasEnded() {
    return hasEnded;
  }

  /** mrlens's group of the last pair that the user's code got. Hadoop reads one pair ahead. */
  long currentGroup() {
    return Math.max(0, groups - (isAtGroupStart ? 2 : 1));
  }

  @Override
  public DataInputBuffer getKey() {
    return key;
  }

  @Override
  public DataInputBuffer getValue() {
    return value;
  }

  @Override
  public Progress getProgress() {
    return progress;
  }

  @Override
  public void close() {}

  /** Has mrlens told where each call of reduce really starts. */
  @SuppressWarnings("unchecked")
  void reportGroups() {
    grouping = attempt.conf.getOutputValueGroupingComparator();
    attempt.conf.set(MRJobConfig.GROUP_COMPARATOR_CLASS, GroupReporter.class.getName());
  }

  private int reportIfNewGroup(int comparison) {
    if (comparison != 0) {
      attempt.mrlens.reply('g').number(pairs - 1);
    }
    return comparison;
  }

  /** Hadoop asks the grouping comparator about each pair as soon as it has read it. */
  public static final class GroupReporter implements RawComparator<Object> {
    private final ReduceInput input = Attempt.current().input;

    @Override
    public int compare(byte[] a, int startA, int lengthA, byte[] b, int startB, int lengthB) {
      return input.reportIfNewGroup(input.grouping.compare(a, startA, lengthA, b, startB, lengthB));
    }

    @Override
    public int compare(Object a, Object b) {
      return input.reportIfNewGroup(input.grouping.compare(a, b));
    }
  }

  public static final class Shuffle implements ShuffleConsumerPlugin<Object, Object> {
    @Override
    public void init(Context<Object, Object> context) {}

    @Override
    public RawKeyValueIterator run() {
      return Attempt.current().input;
    }

    @Override
    public void close() {}
  }
}

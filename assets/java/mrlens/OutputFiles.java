package mrlens;

import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.mapred.JobConf;

/** Sends the files of a job's output folder: as they are, or as `hadoop fs -text` shows them. */
final class OutputFiles {
  private final JobConf conf;
  private final boolean asText;
  private final Conversation mrlens;
  private final FileSystem files;

  private OutputFiles(JobConf conf, boolean asText, Conversation mrlens) throws IOException {
    this.conf = conf;
    this.asText = asText;
    this.mrlens = mrlens;
    files = FileSystem.getLocal(conf);
  }

  static void send(SubmittedJob job, boolean asText, Conversation mrlens) throws IOException {
    if (job.keptOutput != null) {
      new OutputFiles(job.conf, asText, mrlens).sendFolder(job.keptOutput, "");
    }
    mrlens.reply('d');
  }

  private void sendFolder(Path folder, String prefix) throws IOException {
    for (FileStatus child : files.listStatus(folder)) {
      String name = child.getPath().getName();
      if (name.startsWith("_") || name.startsWith(".")) {
        continue;
      }
      if (child.isDirectory()) {
        sendFolder(child.getPath(), prefix + name + "/");
      } else {
        mrlens.reply('f').text(prefix + name);
        sendFile(child.getPath());
      }
    }
  }

  private void sendFile(Path file) throws IOException {
    if (asText && isSequenceFile(file)) {
      sendPairs(file);
      return;
    }
    CompressionCodec codec = asText ? new CompressionCodecFactory(conf).getCodec(file) : null;
    try (InputStream in = codec == null ? files.open(file) : codec.createInputStream(files.open(file))) {
      byte[] buffer = new byte[64 << 10];
      for (int count = in.read(buffer); count > 0; count = in.read(buffer)) {
        mrlens.reply('b').bytes(buffer, count);
      }
    }
  }

  private boolean isSequenceFile(Path file) throws IOException {
    try (InputStream in = files.open(file)) {
      return in.read() == 'S' && in.read() == 'E' && in.read() == 'Q' && in.read() == 6;
    }
  }

  private void sendPairs(Path file) throws IOException {
    try (SequenceFile.Reader reader = new SequenceFile.Reader(conf, SequenceFile.Reader.file(file))) {
      for (Object key = reader.next((Object) null); key != null; key = reader.next(key)) {
        Object value = reader.getCurrentValue((Object) null);
        mrlens.reply('b').text(Shown.row(key, value, "\t", Shown::text) + "\n");
      }
    }
  }
}

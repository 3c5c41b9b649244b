package mrlens;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;

/**
 * Runs users' Hadoop programs for mrlens, one after another.
 *
 * <p>A program's main runs as it would under {@code hadoop jar}. When it submits a job, mrlens is
 * told, and asks for the job's tasks one by one. Hadoop's own task classes run them. mrlens takes
 * the pairs that mappers write, and gives each reducer its pairs in order: it is the shuffle.
 */
public final class Runner {
  /** The thread that reads from mrlens. */
  static final Thread READER = Thread.currentThread();

  private Runner() {}

  public static void main(String[] unused) throws IOException {
    Prints.install();
    Guard.install();
    Thread warmUp = new Thread(Runner::loadHadoop);
    warmUp.setDaemon(true);
    warmUp.start();
    DataInputStream frames =
        new DataInputStream(new BufferedInputStream(new FileInputStream(FileDescriptor.in)));
    try {
      while (true) {
        int number = frames.readInt();
        byte[] frame = new byte[frames.readInt()];
        frames.readFully(frame);
        Conversation.deliver(number, frame, Runner::answer);
      }
    } catch (EOFException mrlensHasEnded) {
      Guard.halt();
    }
  }

  /** The requests are those of src/jobs/java/run/wire.rs. */
  private static void answer(Conversation mrlens, Fields request) throws Exception {
    int kind = request.tag();
    if (kind == 'M') {
      new Program(request).run(mrlens, request);
      return;
    }
    Program program = Program.current();
    switch (kind) {
      case 'L':
        program.job().splits.sendRecords(request.integer(), mrlens);
        break;
      case 'T':
        new Attempt(program.job(), mrlens, request).run(request);
        break;
      case 'K':
        program.job().keys.sendRanks(mrlens);
        break;
      case 'O':
        OutputFiles.send(program.job(), request.flag(), mrlens);
        break;
      case 'S':
        mrlens.abandonTheOthers();
        mrlens.reply('d').flag(program.stop());
        break;
      default:
        throw new IllegalArgumentException("unknown request " + kind);
    }
  }

  /** Holds the defaults that keep a program private. They must come after Hadoop's own. */
  static final class Defaults {
    static {
      new JobConf(false);
      Configuration.addDefaultResource("mrlens-site.xml");
    }

    private Defaults() {}

    static void load() {}
  }

  /** Loading Hadoop takes about as long as compiling the program, so both happen at once. */
  private static void loadHadoop() {
    Defaults.load();
    try {
      Job.getInstance().getConfiguration().writeXml(new Message());
    } catch (IOException | RuntimeException failure) {
      // The program will meet the same failure, and report it.
    }
  }
}

package mrlens;

import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * One request from mrlens and the replies to it, on a thread of its own. All conversations share
 * standard input and output, in frames of a number, a length and whole messages.
 */
final class Conversation {
  interface Handler {
    void answer(Conversation mrlens, Fields request) throws Exception;
  }

  /** Unwinds a thread whose program mrlens has given up. */
  static final class Abandoned extends Error {
    private static final long serialVersionUID = 1;
  }

  private static final int FRAME_BYTES = 60 << 10;
  private static final Map<Integer, Conversation> OPEN = new ConcurrentHashMap<>();
  private static final DataOutputStream FRAMES =
      new DataOutputStream(
          new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 2 * FRAME_BYTES));
  private static final byte[] ABANDONED = new byte[0];

  private final int number;
  private final BlockingQueue<byte[]> received = new LinkedBlockingQueue<>();
  private final Message unsent = new Message();
  private volatile boolean isAbandoned;

  private Conversation(int number) {
    this.number = number;
  }

  /** Hands a frame to its conversation. The first frame of one is its request. */
  static void deliver(int number, byte[] frame, Handler handler) {
    Conversation open = OPEN.get(number);
    if (open != null) {
      open.received.add(frame);
      return;
    }
    Conversation started = new Conversation(number);
    OPEN.put(number, started);
    new Thread(() -> started.run(handler, new Fields(frame))).start();
  }

  private void run(Handler handler, Fields request) {
    try {
      try {
        handler.answer(this, request);
      } catch (Exception | LinkageError | AssertionError | VirtualMachineError failure) {
        Failures.send(failure, 0, this);
      }
      flush();
    } catch (Abandoned nobodyIsListening) {
      // There is nothing left to say.
    } finally {
      OPEN.remove(number);
    }
  }

  void abandonTheOthers() {
    for (Conversation open : OPEN.values()) {
      if (open != this) {
        open.isAbandoned = true;
        open.received.add(ABANDONED);
      }
    }
  }

  /** Starts a message. Its fields must be added before the next one starts. */
  Message reply(char tag) {
    if (unsent.length() >= FRAME_BYTES) {
      flush();
    }
    unsent.write(tag);
    return unsent;
  }

  void flush() {
    if (isAbandoned) {
      throw new Abandoned();
    }
    synchronized (FRAMES) {
      try {
        FRAMES.writeInt(number);
        FRAMES.writeInt(unsent.length());
        FRAMES.write(unsent.array(), 0, unsent.length());
        FRAMES.flush();
      } catch (IOException mrlensHasEnded) {
        Guard.halt();
      }
    }
    unsent.clear();
  }

  /** Waits for mrlens's next frame. */
  Fields receive() {
    try {
      byte[] frame = received.take();
      if (frame != ABANDONED) {
        return new Fields(frame);
      }
    } catch (InterruptedException stopped) {
      // Only the end of the program interrupts a thread that waits here.
    }
    throw new Abandoned();
  }

  /** The next batch of a long input. An empty one is its end. */
  Fields nextBatch() {
    reply('m');
    flush();
    return receive();
  }
}

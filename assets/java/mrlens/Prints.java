package mrlens;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.function.Consumer;

/** Takes what the user's code prints, and passes it to whatever its thread is working for. */
final class Prints extends OutputStream {
  /** Of main, and of each task. */
  private static final int MOST_BYTES = 1 << 20;

  private static final ThreadLocal<Listener> LISTENER = new InheritableThreadLocal<>();

  private static final class Listener {
    Consumer<byte[]> take;
    int bytesLeft = MOST_BYTES;
  }

  private Prints() {}

  static void install() throws IOException {
    PrintStream stream = new PrintStream(new Prints(), true, "UTF-8");
    System.setOut(stream);
    System.setErr(stream);
  }

  /** From now on, this thread's prints and those of the threads that it starts go to {@code take}. */
  static void listen(Consumer<byte[]> take) {
    Listener listener = new Listener();
    listener.take = take;
    LISTENER.set(listener);
  }

  @Override
  public void write(int next) {
    write(new byte[] {(byte) next}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int start, int count) {
    Listener listener = LISTENER.get();
    if (listener == null || listener.bytesLeft <= 0) {
      return;
    }
    listener.bytesLeft -= count;
    listener.take.accept(Arrays.copyOfRange(bytes, start, start + count));
    if (listener.bytesLeft <= 0) {
      listener.take.accept("\n[later prints are left out]\n".getBytes());
    }
  }
}

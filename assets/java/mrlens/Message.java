package mrlens;

import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Fields on their way to mrlens. A number takes seven bits a byte, and bytes follow their length. */
final class Message extends OutputStream {
  private byte[] array = new byte[256];
  private int length;

  byte[] array() {
    return array;
  }

  int length() {
    return length;
  }

  void clear() {
    length = 0;
  }

  @Override
  public void write(int next) {
    makeRoom(1);
    array[length++] = (byte) next;
  }

  @Override
  public void write(byte[] bytes, int start, int count) {
    makeRoom(count);
    System.arraycopy(bytes, start, array, length, count);
    length += count;
  }

  private void makeRoom(int count) {
    if (length + count > array.length) {
      array = Arrays.copyOf(array, Math.max(2 * array.length, length + count));
    }
  }

  Message number(long number) {
    long rest = number;
    while ((rest & ~0x7fL) != 0) {
      write((int) rest | 0x80);
      rest >>>= 7;
    }
    write((int) rest);
    return this;
  }

  Message flag(boolean flag) {
    return number(flag ? 1 : 0);
  }

  Message bytes(byte[] bytes, int count) {
    number(count);
    write(bytes, 0, count);
    return this;
  }

  Message bytes(Message other) {
    return bytes(other.array, other.length);
  }

  Message text(String text) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    return bytes(bytes, bytes.length);
  }
}

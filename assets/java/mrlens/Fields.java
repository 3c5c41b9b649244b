package mrlens;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A frame from mrlens, read field by field. They are written as in a {@link Message}. */
final class Fields {
  final byte[] array;
  private int position;

  Fields(byte[] array) {
    this.array = array;
  }

  boolean hasMore() {
    return position < array.length;
  }

  int position() {
    return position;
  }

  void skip(int count) {
    position += count;
  }

  int tag() {
    return array[position++];
  }

  long number() {
    long number = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = array[position++];
      number |= (next & 0x7fL) << shift;
      if (next >= 0) {
        return number;
      }
    }
  }

  int integer() {
    return (int) number();
  }

  boolean flag() {
    return number() != 0;
  }

  byte[] bytes() {
    int count = integer();
    position += count;
    return Arrays.copyOfRange(array, position - count, position);
  }

  String text() {
    return new String(bytes(), StandardCharsets.UTF_8);
  }

  List<String> texts() {
    List<String> texts = new ArrayList<>();
    for (int left = integer(); left > 0; left--) {
      texts.add(text());
    }
    return texts;
  }
}

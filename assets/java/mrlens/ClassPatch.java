package mrlens;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;

/**
 * Changes two things among the constants of a user's class. Its calls of System.exit go to {@link
 * Exit}, and a property such as fs.hdfs.impl gets another name, so that setting it does not replace
 * the private file system.
 */
final class ClassPatch {
  private static final int COUNT_OFFSET = 8;
  private static final int UTF8 = 1;
  private static final int LONG = 5;
  private static final int DOUBLE = 6;
  private static final int CLASS = 7;
  private static final int METHOD = 10;
  /** The bytes that follow each tag. */
  private static final int[] SIZES = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

  private static final Pattern FILE_SYSTEM = Pattern.compile("fs\\.\\w+\\.impl");

  private final ByteBuffer file;
  /** Where each constant starts. */
  private final int[] offsets;

  private int end = COUNT_OFFSET + 2;

  static byte[] apply(byte[] classFile) throws IOException {
    return new ClassPatch(classFile.clone()).patched();
  }

  private ClassPatch(byte[] classFile) {
    file = ByteBuffer.wrap(classFile);
    offsets = new int[file.getChar(COUNT_OFFSET)];
    for (int index = 1; index < offsets.length; index++) {
      int tag = file.get(end);
      offsets[index] = end;
      end += 1 + SIZES[tag] + (tag == UTF8 ? file.getChar(end + 1) : 0);
      if (tag == LONG || tag == DOUBLE) {
        index++;
      }
    }
  }

  private byte[] patched() throws IOException {
    int exitName = offsets.length;
    int exitClass = exitName + 1;
    for (int offset : offsets) {
      int tag = offset == 0 ? 0 : file.get(offset);
      if (tag == METHOD && name(offset + 1).equals("java/lang/System")) {
        if (name(offset + 3).equals("exit")) {
          file.putChar(offset + 1, (char) exitClass);
        }
      } else if (tag == UTF8 && FILE_SYSTEM.matcher(text(offset)).matches()) {
        file.put(offset + 3, (byte) '_');
      }
    }
    file.putChar(COUNT_OFFSET, (char) (exitClass + 1));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    out.write(file.array(), 0, end);
    out.writeByte(UTF8);
    out.writeUTF("mrlens/Exit");
    out.writeByte(CLASS);
    out.writeChar(exitName);
    out.write(file.array(), end, file.capacity() - end);
    return bytes.toByteArray();
  }

  /** The name of the class or the member whose index is at {@code offset}. */
  private String name(int offset) {
    return text(offsets[file.getChar(offsets[file.getChar(offset)] + 1)]);
  }

  private String text(int offset) {
    return new String(file.array(), offset + 3, file.getChar(offset + 1), StandardCharsets.UTF_8);
  }
}

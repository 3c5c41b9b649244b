package mrlens;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.StringJoiner;
import java.util.function.Function;
import org.apache.hadoop.io.NullWritable;

/** Keys and values as text: by toString, or by their fields when a class has none. */
final class Shown {
  private static final int MOST_DEPTH = 3;

  private static final ClassValue<Boolean> HAS_TO_STRING =
      new ClassValue<Boolean>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          try {
            return type.getMethod("toString").getDeclaringClass() != Object.class;
          } catch (NoSuchMethodException impossible) {
            return false;
          }
        }
      };

  private Shown() {}

  static String text(Object object) {
    return text(object, MOST_DEPTH);
  }

  /** A line as TextOutputFormat writes it, which leaves out a key or a value that is null. */
  static String row(Object key, Object value, String separator, Function<Object, String> show) {
    StringJoiner row = new StringJoiner(separator);
    for (Object part : new Object[] {key, value}) {
      if (!isNull(part)) {
        row.add(show.apply(part));
      }
    }
    return row.toString();
  }

  static boolean isNull(Object part) {
    return part == null || part instanceof NullWritable;
  }

  private static String text(Object object, int depth) {
    if (object == null) {
      return "null";
    }
    try {
      if (HAS_TO_STRING.get(object.getClass())) {
        return String.valueOf(object.toString());
      }
      return depth == 0 ? "\u2026" : parts(object, depth - 1);
    } catch (RuntimeException | IllegalAccessException failure) {
      // Hadoop would never have asked, so this must not fail the job.
      return object.getClass().getSimpleName();
    }
  }

  private static String parts(Object object, int depth) throws IllegalAccessException {
    if (object.getClass().isArray()) {
      StringJoiner items = new StringJoiner(", ", "[", "]");
      for (int index = 0; index < Array.getLength(object); index++) {
        items.add(text(Array.get(object, index), depth));
      }
      return items.toString();
    }
    StringJoiner fields = new StringJoiner(", ", "{", "}");
    for (Class<?> type = object.getClass(); type != Object.class; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers()) && !field.isSynthetic()) {
          field.setAccessible(true);
          fields.add(field.getName() + "=" + text(field.get(object), depth));
        }
      }
    }
    return fields.toString();
  }
}

package mrlens;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;

/** Which of the user's methods a job calls, and those that were meant to be called and are not. */
final class Functions {
  private static final class Found {
    /** Its place in mrlens's list of functions. */
    char function;

    Method method;
  }

  final boolean hasCombiner;
  /** Sentences about methods that override nothing. */
  final Set<String> mistakes = new LinkedHashSet<>();

  private final Classes classes;
  private final List<Found> found = new ArrayList<>();

  Functions(SubmittedJob job) throws ReflectiveOperationException {
    JobConf conf = job.conf;
    classes = job.program.classes;
    Set<Class<?>> mappers = job.splits.taggedMappers();
    if (mappers.isEmpty()) {
      mappers.add(conf.getUseNewMapper() ? job.context.getMapperClass() : conf.getMapperClass());
    }
    for (Class<?> mapper : mappers) {
      addTask(mapper, "map", 's', 'm', 'e');
    }
    Class<?> combiner =
        conf.getCombinerClass() != null ? conf.getCombinerClass() : job.context.getCombinerClass();
    hasCombiner = combiner != null && !job.isMapOnly();
    if (job.isMapOnly()) {
      return;
    }
    boolean isNew = conf.getUseNewReducer();
    addTask(isNew ? job.context.getReducerClass() : conf.getReducerClass(), "reduce", 'S', 'r', 'E');
    if (hasCombiner) {
      add('c', combiner, "reduce");
    }
    add('p', job.keys.partitioner, "getPartition");
  }

  private void addTask(Class<?> type, String name, char setup, char function, char cleanup) {
    boolean isNew = Mapper.class.isAssignableFrom(type) || Reducer.class.isAssignableFrom(type);
    add(setup, type, isNew ? "setup" : "configure");
    add(function, type, name);
    add(cleanup, type, isNew ? "cleanup" : "close");
  }

  private void add(char function, Class<?> type, String name) {
    Method meant = null;
    for (Class<?> at = type; at != null && classes.isOwn(at.getName()); at = at.getSuperclass()) {
      for (Method method : at.getDeclaredMethods()) {
        if (method.getName().equals(name) && overrides(method)) {
          Found one = new Found();
          one.function = function;
          one.method = method;
          found.add(one);
          return;
        }
        if (method.getName().toLowerCase().matches(name + "(r|per)?")) {
          meant = method;
        }
      }
    }
    if (meant != null) {
      mistakes.add(explain(meant, name));
    }
  }

  /** A method with the job's own types overrides through one that javac adds beside it. */
  private static boolean overrides(Method method) {
    Class<?> type = method.getDeclaringClass();
    Class<?> base = Mapper.class.isAssignableFrom(type) ? Mapper.class : Reducer.class;
    if (!base.isAssignableFrom(type)) {
      // The old API has interfaces, which javac holds a class to.
      return true;
    }
    try {
      base.getDeclaredMethod(method.getName(), method.getParameterTypes());
      return true;
    } catch (NoSuchMethodException differs) {
      return false;
    }
  }

  private static String explain(Method meant, String name) {
    List<String> parameters = new ArrayList<>();
    for (Class<?> parameter : meant.getParameterTypes()) {
      parameters.add(parameter.getSimpleName());
    }
    String right = name + "(Context)";
    if (name.equals("map")) {
      right = "map(KEY, VALUE, Context), with the class's first two types";
    } else if (name.equals("reduce")) {
      right = "reduce(KEY, Iterable<VALUE>, Context), with the class's first two types";
    }
    return String.format(
        "%s.%s(%s) overrides nothing, so it never runs%s. It must be %s. Put @Override on it",
        meant.getDeclaringClass().getSimpleName(),
        meant.getName(),
        String.join(", ", parameters),
        name.equals("map") || name.equals("reduce") ? " and pairs pass through unchanged" : "",
        right);
  }

  boolean has(char function) {
    return found.stream().anyMatch(one -> one.function == function);
  }

  void describe(Message message) {
    message.flag(hasCombiner).number(found.size());
    for (Found one : found) {
      message.number(one.function);
      message.text(one.method.getDeclaringClass().getName()).text(one.method.getName());
    }
    message.number(mistakes.size());
    mistakes.forEach(message::text);
  }
}

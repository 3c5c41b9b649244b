package mrlens;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Words an exception for someone who wrote the job and not Hadoop. */
final class Failures {
  /** A problem whose message says it all. */
  static final class Refusal extends Exception {
    private static final long serialVersionUID = 1;

    Refusal(String message) {
      super(message);
    }
  }

  private static final int MOST_FRAMES = 4;

  /** What a failure's text holds, and the advice that goes with it. $1 is the first group. */
  private static final String[][] ADVICE = {
    {
      "Type mismatch in key from map: .* received (\\S+)",
      "The map output types must be declared, or they are taken from the job's output types. In"
          + " main, call setMapOutputKeyClass($1.class)."
    },
    {
      "Type mismatch in value from map: .* received (\\S+)",
      "The map output types must be declared, or they are taken from the job's output types. In"
          + " main, call setMapOutputValueClass($1.class)."
    },
    {
      "Type mismatch in \\w+ from the combiner",
      "A combiner must write the same types as map does, since its pairs take the place of map's."
    },
    {
      "LongWritable cannot be cast",
      "With the usual input format, map gets a LongWritable offset as its key and a Text line as its"
          + " value. A reducer gets the types that map writes."
    },
    {
      "NoSuchMethodException: (\\S+)\\.<init>",
      "Hadoop makes each $1 itself, so it needs a constructor with no arguments. A class inside"
          + " another must be static."
    },
    {
      "(?:absolute URI: |opaque part.*: |scheme:? \"?)[A-Za-z](?::|\"|$)",
      "That is a Windows path. Take the paths from main's arguments, or use relative ones."
    },
    {"Output directory .* already exists", "Hadoop never writes into a folder that exists."},
    {"Input path does not exist", "Name the input files after the job, or give main's arguments after --."},
    {
      "Illegal partition .*\\(-",
      "In Java, % keeps the sign of a negative number. Use (hash & Integer.MAX_VALUE) % reducers."
    },
  };

  private Failures() {}

  /** Hadoop and reflection wrap exceptions. This is the deepest that passed through the user's code. */
  static Throwable ownCause(Throwable failure) {
    Throwable deepest = failure;
    Throwable own = null;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      deepest = cause;
      if (!ownFrames(cause).isEmpty()) {
        own = cause;
      }
    }
    return own == null ? deepest : own;
  }

  private static List<StackTraceElement> ownFrames(Throwable failure) {
    List<StackTraceElement> own = new ArrayList<>();
    Classes classes = Program.current().classes;
    for (StackTraceElement frame : failure.getStackTrace()) {
      if (classes != null && classes.isOwn(frame.getClassName())) {
        own.add(frame);
      }
    }
    return own;
  }

  static String withoutPackages(String text) {
    return text.replaceAll("\\b(?:java|org\\.apache\\.hadoop)(?:\\.[a-z]\\w*)*\\.(?=[A-Z])", "");
  }

  /** As src/jobs/java/run/wire.rs reads it. {@code item} is the record or the group. */
  static void send(Throwable failure, long item, Conversation mrlens) {
    Throwable cause = ownCause(failure);
    if (cause instanceof Compiler.CompileError) {
      Compiler.CompileError error = (Compiler.CompileError) cause;
      send(mrlens, item, error.codeLine, error.getMessage(), error.detail, false);
      return;
    }
    if (cause instanceof Refusal) {
      send(mrlens, item, 0, cause.getMessage(), "", false);
      return;
    }
    String message = withoutPackages(cause.toString()).replaceAll("^mrlens\\.\\S+ ", "");
    message = message.replaceAll("(?s) \\(\\S+ (?:and \\S+ are|is) in .*loader.*\\)$", "");
    List<String> detail = new ArrayList<>();
    List<StackTraceElement> frames = ownFrames(cause);
    boolean isInPartitioner = cause instanceof MapOutput.IllegalPartition;
    String lastPlace = "";
    for (StackTraceElement frame : frames) {
      isInPartitioner |= frame.getMethodName().equals("getPartition");
      // javac puts a second frame of the same name on the class's first line.
      String place = frame.getClassName() + "." + frame.getMethodName();
      if (!place.equals(lastPlace) && detail.size() < MOST_FRAMES) {
        detail.add(describe(frame));
      }
      lastPlace = place;
    }
    detail.addAll(advice(message, cause, frames));
    int codeLine = 0;
    if (!frames.isEmpty()) {
      codeLine = Program.current().classes.codeLine(cause.getStackTrace());
      message = frames.get(0).getFileName() + ":" + frames.get(0).getLineNumber() + ": " + message;
    }
    send(mrlens, item, codeLine, message, String.join("\n", detail), isInPartitioner);
  }

  private static void send(
      Conversation mrlens, long item, int line, String message, String detail, boolean inPartitioner) {
    mrlens.reply('!').number(item).number(line).text(message).text(detail).flag(inPartitioner);
  }

  private static String describe(StackTraceElement frame) {
    Compiler.Source source = Program.current().classes.sourceOf(frame);
    String place =
        String.format(
            "  %s:%d in %s", frame.getFileName(), frame.getLineNumber(), frame.getMethodName());
    return source == null ? place : place + ":  " + source.line(frame.getLineNumber()).trim();
  }

  private static List<String> advice(String message, Throwable cause, List<StackTraceElement> frames) {
    List<String> sentences = new ArrayList<>();
    SubmittedJob job = Program.current().job();
    if (Attempt.current() != null && !job.functions.mistakes.isEmpty()) {
      job.functions.mistakes.forEach(mistake -> sentences.add(mistake + "."));
      return sentences;
    }
    for (String[] known : ADVICE) {
      Matcher found = Pattern.compile(known[0]).matcher(message);
      if (found.find()) {
        sentences.add(found.groupCount() == 0 ? known[1] : known[1].replace("$1", found.group(1)));
      }
    }
    boolean isInMain = !frames.isEmpty() && frames.get(0).getMethodName().matches("main|run");
    if (cause instanceof ArrayIndexOutOfBoundsException && isInMain && job == null) {
      sentences.add("If main takes more than an input and an output, give its arguments after --.");
    }
    return sentences;
  }
}

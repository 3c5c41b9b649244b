package mrlens;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Compiles a program's sources in memory. */
final class Compiler {
  /** A source file. mrlens numbers the lines of all of them end to end. */
  static final class Source extends SimpleJavaFileObject {
    final String name;
    final String text;
    final int linesBefore;

    Source(String name, String text, int linesBefore) throws URISyntaxException {
      super(new URI("source", null, "/" + name, null), Kind.SOURCE);
      this.name = name;
      this.text = text;
      this.linesBefore = linesBefore;
    }

    @Override
    public CharSequence getCharContent(boolean ignoreErrors) {
      return text;
    }

    /** From 1. */
    String line(int number) {
      String[] lines = text.split("\r?\n");
      return number >= 1 && number <= lines.length ? lines[number - 1] : "";
    }
  }

  /** The first error that javac found. */
  static final class CompileError extends Exception {
    private static final long serialVersionUID = 1;

    final int codeLine;
    final String detail;

    CompileError(String message, int codeLine, String detail) {
      super(message);
      this.codeLine = codeLine;
      this.detail = detail;
    }
  }

  private Compiler() {}

  static void compile(List<Source> sources, List<String> jars, Classes into)
      throws IOException, CompileError {
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    List<String> classPath = new ArrayList<>(jars);
    classPath.add(System.getProperty("java.class.path"));
    List<String> options =
        Arrays.asList(
            "-g", "-proc:none", "-nowarn", "-sourcepath", "",
            "-cp", String.join(File.pathSeparator, classPath));
    DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
    try (StandardJavaFileManager files = javac.getStandardFileManager(null, null, null)) {
      javac.getTask(null, writingTo(into, files), diagnostics, options, null, sources).call();
    }
    List<Diagnostic<? extends JavaFileObject>> errors =
        new ArrayList<>(diagnostics.getDiagnostics());
    errors.removeIf(found -> found.getKind() != Diagnostic.Kind.ERROR);
    if (!errors.isEmpty()) {
      throw describe(errors.get(0), errors.size() - 1);
    }
  }

  private static JavaFileManager writingTo(Classes classes, JavaFileManager files) {
    return new ForwardingJavaFileManager<JavaFileManager>(files) {
      @Override
      public JavaFileObject getJavaFileForOutput(
          Location location, String name, JavaFileObject.Kind kind, FileObject source) {
        return new SimpleJavaFileObject(URI.create("class:/output"), kind) {
          @Override
          public OutputStream openOutputStream() {
            return new ByteArrayOutputStream() {
              @Override
              public void close() throws IOException {
                classes.add(name, toByteArray(), (Source) source);
              }
            };
          }
        };
      }
    };
  }

  private static CompileError describe(Diagnostic<? extends JavaFileObject> error, int others) {
    String message = Failures.withoutPackages(error.getMessage(Locale.ROOT));
    if (!(error.getSource() instanceof Source)) {
      return new CompileError(message, 0, "");
    }
    Source source = (Source) error.getSource();
    int line = (int) error.getLineNumber();
    int position = (int) Math.min(Math.max(0, error.getPosition()), source.text.length());
    int lineStart = source.text.lastIndexOf('\n', position - 1) + 1;
    String before = source.text.substring(lineStart, position).replaceAll("^\\s+", "");
    String[] parts = message.split("\\R", 2);
    String detail = "    " + source.line(line).trim() + "\n    " + before.replaceAll(".", " ") + "^";
    if (parts.length > 1) {
      detail += "\n" + parts[1];
    }
    if (error.getCode().equals("compiler.err.doesnt.exist")) {
      detail += "\nIf a library has that package, add its jar to $HADOOP_CLASSPATH.";
    }
    if (others > 0) {
      detail += "\njavac found " + others + (others == 1 ? " more error." : " more errors.");
    }
    String place = source.name + ":" + line;
    return new CompileError(place + ": " + parts[0], source.linesBefore + line, detail);
  }
}

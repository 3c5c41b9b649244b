package mrlens;

/** What a program's System.exit becomes: it ends the program, and not the JVM. */
public final class Exit extends Error {
  private static final long serialVersionUID = 1;

  final int status;

  private Exit(int status) {
    super("System.exit(" + status + ") was called");
    this.status = status;
  }

  public static void exit(int status) {
    throw new Exit(status);
  }
}

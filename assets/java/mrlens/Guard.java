package mrlens;

import java.io.File;
import java.io.IOException;
import java.security.Permission;

/**
 * Stops a program that goes around Hadoop's FileSystem to change a real file, start a process or
 * contact a host. It guards against accidents. It is no sandbox for hostile code.
 */
final class Guard extends SecurityManager {
  /** Where everything that a program may change lies. The working folder is inside it. */
  static final File SCRATCH = new File(System.getProperty("mrlens.scratch"));

  private static volatile boolean mayHalt;

  private Guard() {}

  static void install() {
    if (Boolean.getBoolean("mrlens.guard")) {
      System.setSecurityManager(new Guard());
    }
  }

  static void halt() {
    mayHalt = true;
    Runtime.getRuntime().halt(0);
  }

  @Override
  public void checkPermission(Permission permission) {}

  @Override
  public void checkPermission(Permission permission, Object context) {}

  @Override
  public void checkRead(String file) {}

  @Override
  public void checkExit(int status) {
    if (!mayHalt) {
      Exit.exit(status);
    }
  }

  @Override
  public void checkWrite(String file) {
    refuseOutsideScratch(new File(file), "write to " + file);
  }

  /** Deleting a link leaves its target alone, so only the folder counts. */
  @Override
  public void checkDelete(String file) {
    File folder = new File(file).getAbsoluteFile().getParentFile();
    refuseOutsideScratch(folder == null ? new File(file) : folder, "delete " + file);
  }

  @Override
  public void checkExec(String command) {
    if (!onlyAsks()) {
      throw new SecurityException("mrlens does not let a job start the program " + command);
    }
  }

  /** A port of -1 only looks a name up, which is answered from a file. */
  @Override
  public void checkConnect(String host, int port) {
    if (port != -1) {
      throw new SecurityException("mrlens does not let a job contact the host " + host);
    }
  }

  /** Java makes the same check to answer whether a file could be written or run. */
  private static boolean onlyAsks() {
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      if (frame.getMethodName().matches("isWritable|canWrite|isExecutable|canExecute")) {
        return true;
      }
    }
    return false;
  }

  private static void refuseOutsideScratch(File file, String action) {
    try {
      if (file.getCanonicalFile().toPath().startsWith(SCRATCH.toPath())) {
        return;
      }
    } catch (IOException unknownPlace) {
      // It is refused below.
    }
    if (onlyAsks()) {
      return;
    }
    throw new SecurityException(
        "mrlens does not let a job "
            + action
            + ", which is a real path. Use Hadoop's FileSystem, or a relative path");
  }
}

package mrlens;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathFilter;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.Progressable;

/**
 * {@link PrivateFiles} as Hadoop's FileSystem, for every scheme and host. It is a LocalFileSystem
 * only because Hadoop expects one for file: paths.
 */
public final class PrivateFileSystem extends LocalFileSystem {
  private static final long BLOCK_BYTES = 128 << 20;

  public PrivateFileSystem() {
    super(new Operations());
    super.setWriteChecksum(false);
    super.setVerifyChecksum(false);
  }

  @Override
  public File pathToFile(Path path) {
    try {
      return ((Operations) fs).readable(path);
    } catch (IOException missing) {
      throw new IllegalArgumentException(missing);
    }
  }

  @Override
  public FSDataOutputStream append(Path path, int buffer, Progressable progress)
      throws IOException {
    return fs.append(path, buffer, progress);
  }

  /** Where a job's input path does not exist, the INPUT of that name stands in, or all of them. */
  @Override
  public FileStatus[] globStatus(Path pattern, PathFilter filter) throws IOException {
    FileStatus[] found = super.globStatus(pattern, filter);
    File inputs = Program.current().files.inputFolder;
    if ((found != null && found.length > 0) || !inputs.exists() || !isAskedForInput()) {
      return found;
    }
    File namesake = new File(inputs, pattern.getName());
    boolean isFirstJob = Program.current().job() == null;
    if (!namesake.exists() && !isFirstJob) {
      return found;
    }
    Path standIn = new Path((namesake.exists() ? namesake : inputs).toURI());
    return new FileStatus[] {getFileStatus(standIn)};
  }

  private static boolean isAskedForInput() {
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      if (frame.getClassName().endsWith(".FileInputFormat")) {
        return true;
      }
    }
    return false;
  }

  private static final class Operations extends FileSystem {
    private final PrivateFiles files = Program.current().files;
    private final RawLocalFileSystem disk = new RawLocalFileSystem();
    private URI uri;
    private Path workingFolder;

    @Override
    public void initialize(URI name, Configuration conf) throws IOException {
      super.initialize(name, conf);
      setConf(conf);
      disk.initialize(URI.create("file:///"), conf);
      String host = name.getRawAuthority();
      uri = URI.create(name.getScheme() + "://" + (host == null ? "/" : host));
      workingFolder = new Path(files.launchFolder.toUri().getPath()).makeQualified(uri, null);
    }

    private java.nio.file.Path local(Path path) {
      return new File(new Path(workingFolder, path).toUri().getPath()).toPath();
    }

    File readable(Path path) throws IOException {
      return files.forReading(local(path)).toFile();
    }

    @Override
    public URI getUri() {
      return uri;
    }

    @Override
    protected void checkPath(Path path) {}

    @Override
    public Path getWorkingDirectory() {
      return workingFolder;
    }

    @Override
    public void setWorkingDirectory(Path folder) {
      workingFolder = new Path(workingFolder, folder);
    }

    @Override
    public FSDataInputStream open(Path path, int buffer) throws IOException {
      return disk.open(new Path(readable(path).toURI()), buffer);
    }

    @Override
    public FSDataOutputStream create(
        Path path,
        FsPermission permission,
        boolean overwrite,
        int buffer,
        short replicas,
        long block,
        Progressable progress)
        throws IOException {
      if (exists(path) && (!overwrite || readable(path).isDirectory())) {
        throw new FileAlreadyExistsException("File already exists: " + path);
      }
      return writer(files.forWriting(local(path), false).toFile());
    }

    @Override
    public FSDataOutputStream append(Path path, int buffer, Progressable progress)
        throws IOException {
      return writer(files.forWriting(local(path), true).toFile());
    }

    private FSDataOutputStream writer(File file) throws IOException {
      FileOutputStream out = new FileOutputStream(file, true);
      return new FSDataOutputStream(new BufferedOutputStream(out, 64 << 10), null, file.length());
    }

    @Override
    public boolean rename(Path from, Path to) throws IOException {
      Path target = exists(to) && readable(to).isDirectory() ? new Path(to, from.getName()) : to;
      if (!exists(from) || local(target).startsWith(local(from))) {
        return false;
      }
      files.move(local(from), local(target));
      return true;
    }

    @Override
    public boolean delete(Path path, boolean recursive) throws IOException {
      if (!exists(path)) {
        return false;
      }
      if (!recursive && !files.list(local(path)).isEmpty()) {
        throw new IOException("Directory " + path + " is not empty");
      }
      files.delete(local(path));
      return true;
    }

    @Override
    public boolean mkdirs(Path path, FsPermission permission) throws IOException {
      files.makeFolder(local(path));
      return true;
    }

    @Override
    public boolean exists(Path path) throws IOException {
      return files.find(local(path)) != null;
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
      File file = readable(path);
      String user = UserGroupInformation.getCurrentUser().getShortUserName();
      FsPermission ownerOnly = new FsPermission((short) 0700);
      long time = file.lastModified();
      return new FileStatus(
          file.isDirectory() ? 0 : file.length(), file.isDirectory(), 1, BLOCK_BYTES, time, time,
          ownerOnly, user, user, makeQualified(path));
    }

    @Override
    public FileStatus[] listStatus(Path path) throws IOException {
      if (!readable(path).isDirectory()) {
        return new FileStatus[] {getFileStatus(path)};
      }
      List<FileStatus> children = new ArrayList<>();
      for (String name : files.list(local(path))) {
        // Without the dot, a name with a colon would be read as a scheme.
        children.add(getFileStatus(new Path(path, "./" + name)));
      }
      return children.toArray(new FileStatus[0]);
    }
  }
}

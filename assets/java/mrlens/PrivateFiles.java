package mrlens;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * The files that one program sees. Reads fall through to the real files, and nothing else reaches
 * them: what is written lies under the scratch folder, and what is deleted is only noted.
 *
 * <p>A path within the launch folder leads to the JVM's working folder, which is a copy of it. So
 * java.io and Hadoop's FileSystem agree about relative paths.
 */
final class PrivateFiles {
  private static final Path SCRATCH = Guard.SCRATCH.toPath();

  final Path launchFolder;
  /** It holds the INPUT files. */
  final File inputFolder;

  private final boolean worksInCopy;
  private final Path workingFolder = Paths.get("").toAbsolutePath();
  /** What is written to a real path is at that path under here. */
  private final Path written;

  private final Set<Path> deleted = new HashSet<>();

  PrivateFiles(Fields request) throws IOException {
    launchFolder = Paths.get(request.text());
    worksInCopy = request.flag();
    inputFolder = new File(request.text());
    written = Paths.get(request.text());
    // An input that was edited or saved takes the place of the file of its name.
    List<String> names = request.texts();
    List<String> copies = request.texts();
    for (int index = 0; index < names.size(); index++) {
      Path name = launchFolder.resolve(names.get(index));
      Files.copy(Paths.get(copies.get(index)), forWriting(name, false));
    }
  }

  /** The one path that all ways of naming a file lead to. */
  private Path canonical(Path named) throws IOException {
    Path path = named.normalize();
    if (worksInCopy && path.startsWith(launchFolder) && !path.startsWith(SCRATCH)) {
      path = workingFolder.resolve(launchFolder.relativize(path));
    }
    return path.toFile().getCanonicalFile().toPath();
  }

  private Path privateCopy(Path canonical) {
    if (canonical.startsWith(SCRATCH)) {
      return canonical;
    }
    return Paths.get(written.toString(), canonical.toString().replace(":", ""));
  }

  private boolean showsRealFile(Path canonical) {
    for (Path above = canonical; above != null; above = above.getParent()) {
      if (above.equals(SCRATCH) || deleted.contains(above)) {
        return false;
      }
    }
    return Files.exists(canonical);
  }

  /** Where a file or a folder can be read. Null if the program sees none. */
  synchronized Path find(Path path) throws IOException {
    Path canonical = canonical(path);
    if (Files.exists(privateCopy(canonical))) {
      return privateCopy(canonical);
    }
    return showsRealFile(canonical) ? canonical : null;
  }

  Path forReading(Path path) throws IOException {
    Path found = find(path);
    if (found == null) {
      throw new FileNotFoundException("File " + path + " does not exist");
    }
    return found;
  }

  /** Where a file may be written. Unless it keeps its text, nothing is there yet. */
  synchronized Path forWriting(Path path, boolean keepsText) throws IOException {
    Path copy = privateCopy(canonical(path));
    Files.createDirectories(copy.getParent());
    if (keepsText) {
      // The copy may be a second name of a real file.
      Path fresh = Files.createTempFile(copy.getParent(), ".append", "");
      Files.copy(forReading(path), fresh, StandardCopyOption.REPLACE_EXISTING);
      Files.move(fresh, copy, StandardCopyOption.REPLACE_EXISTING);
    } else {
      Files.deleteIfExists(copy);
    }
    return copy;
  }

  synchronized void makeFolder(Path path) throws IOException {
    Files.createDirectories(privateCopy(canonical(path)));
  }

  /** The names in a folder, in order. */
  synchronized Set<String> list(Path folder) throws IOException {
    Path canonical = canonical(folder);
    Set<String> names = new TreeSet<>();
    addNames(privateCopy(canonical), names);
    if (showsRealFile(canonical)) {
      addNames(canonical, names);
    }
    Set<String> visible = new TreeSet<>();
    for (String name : names) {
      if (find(folder.resolve(name)) != null) {
        visible.add(name);
      }
    }
    return visible;
  }

  private static void addNames(Path folder, Set<String> names) {
    String[] found = folder.toFile().list();
    if (found != null) {
      Collections.addAll(names, found);
    }
  }

  synchronized void delete(Path path) throws IOException {
    Path canonical = canonical(path);
    deleted.add(canonical);
    Path copy = privateCopy(canonical);
    if (workingFolder.startsWith(copy)) {
      throw new IOException("mrlens does not let a job delete the folder that it runs in");
    }
    deleteWithoutFollowingLinks(copy);
  }

  private static void deleteWithoutFollowingLinks(Path path) throws IOException {
    if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      try (DirectoryStream<Path> children = Files.newDirectoryStream(path)) {
        for (Path child : children) {
          deleteWithoutFollowingLinks(child);
        }
      }
    }
    Files.deleteIfExists(path);
  }

  synchronized void move(Path from, Path to) throws IOException {
    Path source = forReading(from);
    if (Files.isDirectory(source)) {
      Set<String> names = list(from);
      makeFolder(to);
      for (String name : names) {
        move(from.resolve(name), to.resolve(name));
      }
    } else if (source.startsWith(SCRATCH)) {
      Files.move(source, forWriting(to, false));
    } else {
      Files.copy(source, forWriting(to, false));
    }
    delete(from);
  }
}

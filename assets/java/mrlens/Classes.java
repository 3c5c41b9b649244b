package mrlens;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.apache.hadoop.io.IOUtils;

/** A program's class files, from its sources or its jar, and those of its libraries. */
final class Classes {
  private final Map<String, byte[]> files = new HashMap<>();
  /** The classes that the user wrote, as against those of libraries. */
  private final Set<String> own = new LinkedHashSet<>();

  private final Map<String, Compiler.Source> sourceOf = new HashMap<>();
  private final List<Compiler.Source> sources;
  private final URLClassLoader resources;
  private String mainInManifest;

  Classes(List<Compiler.Source> sources, List<String> jars)
      throws IOException, Compiler.CompileError {
    this.sources = sources;
    URL[] urls = new URL[jars.size()];
    for (int index = 0; index < urls.length; index++) {
      urls[index] = new File(jars.get(index)).toURI().toURL();
      addJar(jars.get(index), index == 0 && sources.isEmpty());
    }
    resources = new URLClassLoader(urls, null);
    if (!sources.isEmpty()) {
      Compiler.compile(sources, jars, this);
    }
  }

  private void addJar(String path, boolean isOwn) throws IOException {
    try (JarFile jar = new JarFile(path)) {
      Manifest manifest = jar.getManifest();
      if (isOwn && manifest != null) {
        mainInManifest = manifest.getMainAttributes().getValue("Main-Class");
      }
      for (JarEntry entry : Collections.list(jar.entries())) {
        if (!entry.getName().endsWith(".class")) {
          continue;
        }
        String name = entry.getName().replaceAll("\\.class$", "").replace('/', '.');
        Message bytes = new Message();
        try (InputStream in = jar.getInputStream(entry)) {
          IOUtils.copyBytes(in, bytes, 8192);
        }
        files.putIfAbsent(name, Arrays.copyOf(bytes.array(), bytes.length()));
        if (isOwn && !name.startsWith("org.apache.")) {
          own.add(name);
        }
      }
    }
  }

  void add(String name, byte[] file, Compiler.Source source) {
    files.put(name, file);
    own.add(name);
    sourceOf.put(name, source);
  }

  boolean isOwn(String className) {
    return own.contains(className);
  }

  /** Null for a class from a jar. */
  Compiler.Source sourceOf(StackTraceElement frame) {
    return sourceOf.get(frame.getClassName());
  }

  /** The line of the innermost frame that has a source, or 0. */
  int codeLine(StackTraceElement[] frames) {
    for (StackTraceElement frame : frames) {
      Compiler.Source source = sourceOf(frame);
      if (source != null) {
        return source.linesBefore + frame.getLineNumber();
      }
    }
    return 0;
  }

  /** Loads the classes afresh, so that no static field remembers anything. */
  ClassLoader newLoader() {
    return new ClassLoader(Classes.class.getClassLoader()) {
      @Override
      protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (!files.containsKey(name)) {
          throw new ClassNotFoundException(name);
        }
        try {
          byte[] file = ClassPatch.apply(files.get(name));
          return defineClass(name, file, 0, file.length);
        } catch (IOException damaged) {
          throw new ClassNotFoundException(name, damaged);
        }
      }

      @Override
      protected URL findResource(String name) {
        return resources.findResource(name);
      }

      @Override
      protected Enumeration<URL> findResources(String name) throws IOException {
        return resources.findResources(name);
      }
    };
  }

  /** The main that was asked for by its full or its simple name, or else the only one. */
  Method main(String asked, ClassLoader loader) throws Failures.Refusal {
    String wanted = asked.isEmpty() && mainInManifest != null ? mainInManifest : asked;
    List<Method> all = new ArrayList<>();
    List<Method> fitting = new ArrayList<>();
    for (String name : own) {
      Method main = mainOf(name, loader);
      if (main == null) {
        continue;
      }
      all.add(main);
      String dotted = "." + name.replace('$', '.');
      boolean isInFirstFile = sources.isEmpty() || sourceOf.get(name) == sources.get(0);
      if (wanted.isEmpty() ? isInFirstFile : dotted.endsWith("." + wanted.replace('$', '.'))) {
        fitting.add(main);
      }
    }
    if (fitting.size() == 1) {
      return fitting.get(0);
    }
    if (all.isEmpty()) {
      throw new Failures.Refusal("no class has a public static void main(String[] args)");
    }
    List<String> names = new ArrayList<>();
    all.forEach(main -> names.add(main.getDeclaringClass().getName()));
    throw new Failures.Refusal("name the class to run with --main: " + String.join(", ", names));
  }

  private Method mainOf(String name, ClassLoader loader) {
    // Loading every class of a large jar would be slow.
    String file = new String(files.get(name), StandardCharsets.ISO_8859_1);
    if (!file.contains("([Ljava/lang/String;)V")) {
      return null;
    }
    try {
      Method main = loader.loadClass(name).getDeclaredMethod("main", String[].class);
      main.setAccessible(true);
      return Modifier.isStatic(main.getModifiers()) ? main : null;
    } catch (ReflectiveOperationException | NoClassDefFoundError hasNone) {
      return null;
    }
  }
}

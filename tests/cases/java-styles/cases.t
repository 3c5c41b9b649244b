# Java programs in other people's styles. Rows are from Hadoop 3.5.0's local mode, or plain word counts, unless reasoned.

# main exits with 1 on success.
$ mrlens run ExitsOne.java words.txt
  elk	1
  fox	2
  hen	2
  owl	4
  the	2

# setJar names a file that does not exist.
$ mrlens run MissingJar.java words.txt
  elk	1
  fox	2
  hen	2
  owl	4
  the	2

# Packages that do not match their folders, beside a program that does not compile.
$ mrlens run homework/Driver.java words.txt
  elk	1
  fox	2
  hen	2
  owl	4
  the	2

$ mrlens run homework words.txt --main com.example.count.Driver
  elk	1
  fox	2
  hen	2
  owl	4
  the	2

# A byte order mark with CRLF, and comments in GBK.
$ mrlens run Bom.java words.txt
  elk	1
  fox	2
  hen	2
  owl	4
  the	2

$ mrlens run Gbk.java words.txt
  elk	1
  fox	2
  hen	2
  owl	4
  the	2

# A Windows path (reasoned).
$ mrlens run WindowsPath.java words.txt
! WindowsPath.java:24
! Windows path

# java.io reads a file of the launch folder, and its delete spares the real one (reasoned).
$ mkdir output && echo precious >output/keep && mrlens run JavaIo.java words.txt && ls output
  fox	2
  hen	2
  owl	4
  keep

# k-means reads its output and rewrites its centres, until they stay.
$ mrlens run KMeans.java points.txt 2>log && grep -o 'centres .*' log && test ! -e centres.txt
  0	2.0
  1	11.0
  centres [1.0, 7.6]
  centres [2.0, 11.0]
  centres [2.0, 11.0]

# A cluster's settings. The JVM looks names up in a file alone, so even a fault here asks no name server.
$ echo "127.0.0.1 localhost $(hostname)" >hosts && JAVA_TOOL_OPTIONS="-Djdk.net.hosts.file=$PWD/hosts" mrlens run Cluster.java words.txt
  elk	1
  fox	2
  hen	2
  owl	4
  the	2

# The old API, with a combiner and JobClient.runJob.
$ mrlens run OldCombiner.java words.txt -o out 2>log && parts out && grep -o 'combined .*' log
  [part-00000]
  fox	2
  hen	2
  the	2
  [part-00001]
  elk	1
  owl	4
  combined 11

# JobControl submits two jobs from a thread of its own.
$ mrlens run Controlled.java words.txt
  1	1
  2	3
  4	1

# NLineInputFormat gives each mapper two lines.
$ mrlens run TwoLines.java words.txt
  owl	1
  owl fox owl/hen owl	2
  the fox/elk the hen	2

# An InputFormat that makes each file one record.
$ mrlens run WholeFiles.java words.txt more.txt
  more.txt	12
  words.txt	44

# A comparator that never returns 0 gives each pair a reduce call.
$ mrlens run NeverEqual.java scores.txt
  9	1
  9	1
  5	1
  5	1
  5	1
  -2	1

# DoubleWritable hashes its low bits, which are 0 in all of these.
$ mrlens run DoubleKeys.java prices.csv -o out && parts out
  [part-r-00000]
  -3.0	1
  -1.25	1
  0.5	1
  2.5	2
  7.0	1
  10.0	1
  [part-r-00001]
  [part-r-00002]

# A key without hashCode is right with one reducer, and check catches it (reasoned).
$ mrlens run NoHashCode.java words.txt
  elk	1
  fox	2
  hen	2
  owl	4
  the	2

$ { mrlens check NoHashCode.java words.txt --json; test $? = 1; } | json '[(f["cause"], "hashCode" in str(f)) for f in j["findings"]]'
  [('reducers', True)]

# The map output's value type was never declared (reasoned).
$ mrlens run Undeclared.java words.txt
! Undeclared.java:13
! setMapOutputValueClass

# This reduce takes an Iterator, so Hadoop's own runs in its place.
$ mrlens run WrongReduce.java more.txt 2>log && grep -o 'overrides nothing' log
  elk	1
  elk	1
  fox	1
  overrides nothing

# log4j, commons-logging and commons-lang. Logs stay out of the result.
$ mrlens run Logs.java words.txt
  elk	1
  fox	2
  hen	2
  owl	4
  the	2

# A main whose paths are written into it needs no INPUT, and the tabs that it prints stay tabs.
$ sed 's/new Path(args\[0\])/new Path("more.txt")/; s/Job job =/System.out.println("a\\tb"); &/' WrongReduce.java >copy && mv copy WrongReduce.java && mrlens run WrongReduce.java 2>log | wc -l && grep '^a' log
  3
  a	b

# A delete that goes around Hadoop's FileSystem, by an absolute path, does not reach the real file.
$ sed "s|Job job =|new java.io.File(\"$PWD/words.txt\").delete(); &|" WrongReduce.java >copy && mv copy WrongReduce.java; mrlens run WrongReduce.java more.txt >/dev/null 2>&1; ls words.txt
  words.txt

# --header keeps each file's first line from the mappers.
$ printf 'word\nelk\n' >titled.txt && mrlens run Logs.java titled.txt --header
  elk	1

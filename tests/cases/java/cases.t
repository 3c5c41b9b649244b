# Unchanged Java jobs. Results recorded from Hadoop 3.5.0's LocalJobRunner, unless a comment says otherwise.

# Word count, with the program's own combiner and its 3 reducers.
$ mrlens run WordCount.java a.txt b.txt -o out --counters 2>log && parts out && grep -oE '(Map|Combine|Reduce) (in|out)put records=.*|Reduce input groups=.*' log | sort
  [part-r-00000]
  owl	4
  北京	1
  [part-r-00001]
  café	1
  fox	2
  hen	2
  [part-r-00002]
  Fox	1
  elk	1
  Combine input records=12
  Combine output records=9
  Map input records=5
  Map output records=12
  Reduce input groups=7
  Reduce input records=9
  Reduce output records=7

# -r overrides the program's 3 reducers (recorded from a copy that sets 1).
$ mrlens run WordCount.java a.txt b.txt -r 1
  Fox	1
  café	1
  elk	1
  fox	2
  hen	2
  owl	4
  北京	1

# The old API, whose parts have no -r- in their names.
$ mrlens run OldMax.java temps.csv -o out && parts out
  [part-00000]
  1949	111
  1950	22
  1952	-3
  [part-00001]
  1951	4

# ToolRunner takes -D from the arguments; the result goes to stdout and no real folder is made.
$ mrlens run WarmDays.java -- -D warm.from=9 temps.csv out && test ! -e out
  1949	2
  1950	2

# IntWritable keys under the default partitioner: each part is sorted, the whole is not.
$ mrlens run IntSort.java numbers.txt -o out && parts out
  [part-r-00000]
  -20
  0
  15
  654
  [part-r-00001]
  -1
  7
  100
  [part-r-00002]
  -3
  32
  32

# A range partitioner; the rank starts again in each reducer.
$ mrlens run RangeRank.java numbers.txt -o out && parts out
  [part-r-00000]
  1	-20
  2	-3
  3	-1
  [part-r-00001]
  1	0
  2	7
  3	15
  4	32
  5	32
  [part-r-00002]
  1	100
  2	654

# A descending sort comparator, which works on bytes.
$ mrlens run Descending.java numbers.txt
  654	1
  100	1
  32	2
  15	1
  7	1
  0	1
  -1	1
  -3	1
  -20	1

# Secondary sort: the key object changes as the values are read.
$ mrlens run SecondarySort.java temps.csv -o out && parts out
  [part-r-00000]
  1950	first=22 all=22;9;-11; last=-11
  1952	first=-3 all=-3; last=-3
  [part-r-00001]
  1949	first=111 all=111;78; last=78
  1951	first=4 all=4; last=4

# A custom Writable value passes through a combiner and is printed by its toString.
$ mrlens run Mean.java marks
  art	4	66.25
  law	1	81.0
  math	3	65.0

# Hadoop reuses one value object, so a list of kept values holds only one distinct mark.
$ mrlens run ReusedValue.java marks
  art	kept 1, copied 4
  law	kept 1, copied 1
  math	kept 1, copied 3

# Top 3, with setup and cleanup in both the mapper and the reducer.
$ mrlens run TopWords.java a.txt b.txt
  owl	4
  fox	3
  hen	2

# A join that learns its table from the FileSplit's name.
$ mrlens run NameJoin.java customers.csv orders.csv
  Ada	ink
  Ada	pen
  Cy	cup

# An outer join with MultipleInputs, a mapper for each table.
$ mrlens run TwoMappers.java -- customers.csv orders.csv out
  5	?	[map]
  7	Ada	[ink, pen]
  8	Bo	[]
  9	Cy	[cup]

# A map-side join opens its cache file by the #alias, which leaves nothing in the real folder.
$ mrlens run CacheJoin.java -- customers.csv orders.csv out && test ! -e lookup && test ! -L lookup
  pen	Ada
  cup	Cy
  ink	Ada
  map	unknown

# Map only: a part for each file, no sort, byte offsets as keys, and a user counter.
$ mrlens run FindOwls.java a.txt b.txt -o out --counters 2>log && parts out && grep -o 'SKIPPED=.*' log
  [part-m-00000]
  owl fox owl	0
  café hen owl	12
  [part-m-00001]
  hen owl	0
  SKIPPED=2

# KeyValueTextInputFormat cuts at the first separator; a line without one has an empty value.
$ mrlens run Glossary.java glossary.txt
  elk	[]
  fox	[renard]
  noon	[12:00]
  owl	[chouette, hibou]

# Two jobs with a SequenceFile between them; only the last job's output is printed.
$ mrlens run TwoJobs.java a.txt b.txt && test ! -e counts
  1	Fox café elk 北京
  2	fox hen
  4	owl

# Breadth-first search loops until a counter is 0; what main prints goes to stderr.
$ mrlens run Bfs.java graph.txt 2>log && grep -o 'Round . changed .*' log
  A	0 B,C
  B	1 D
  C	1 A,D
  D	2 E
  E	3 -
  F	99 A
  Round 1 changed 2
  Round 2 changed 1
  Round 3 changed 1
  Round 4 changed 0

# MultipleOutputs: a named output, a sub-folder, and the empty default part.
$ mrlens run PassFail.java marks -o out && cd out && for f in *-r-* */*; do echo "[$f]"; cat "$f"; done
  [failed-r-00000]
  art	40
  math	50
  math	55
  [part-r-00000]
  [passed/art-r-00000]
  art	60
  art	70
  art	95
  [passed/law-r-00000]
  law	81
  [passed/math-r-00000]
  math	90

# Hard-coded hdfs:// and absolute paths; a real folder survives the delete (reasoned; counts from a copy with local paths).
$ mkdir results && echo precious >results/keep && mrlens run HardCoded.java b.txt && cat results/keep && test ! -e /user/student
  Fox	1
  elk	1
  hen	1
  owl	1
  precious

# A real folder given as the output survives the delete, and gains nothing (reasoned; counts recorded).
$ mkdir mine && echo precious >mine/keep && mrlens run Overwrite.java -- b.txt "$PWD/mine" && ls -A mine && cat mine/keep
  Fox	1
  elk	1
  hen	1
  owl	1
  keep
  precious

# Each reducer has fresh static state, so each prints the header (reasoned: LocalJobRunner prints it once).
$ mrlens run Header.java temps.csv -o out && parts out
  [part-r-00000]
  year	readings
  1949	2
  1950	3
  1952	1
  [part-r-00001]
  year	readings
  1951	1

# A folder of sources in two packages; the only main is found.
$ mrlens run shop sales.csv
  cup	4.25
  ink	7.5
  pen	7.0

# A jar with no main class in its manifest.
$ export HADOOP_CLASSPATH="${HADOOP_CLASSPATH:-$(pyspark_jars)}"; mkdir classes && javac -cp "$HADOOP_CLASSPATH" -d classes $(find shop -name '*.java') && jar cf shop.jar -C classes . && mrlens run shop.jar sales.csv --main edu.shop.RevenueDriver
  cup	4.25
  ink	7.5
  pen	7.0

# A compile error names the source line.
$ mrlens run Broken.java a.txt
! Broken.java:12
! IntWritable

# An exception in map names the source line and the record (reasoned: Hadoop does not name the record).
$ mrlens run IntSort.java typo.txt
! NumberFormatException
! IntSort.java:12
! typo.txt:3

# A reducer used as the combiner of a mean (reasoned; on Hadoop, the result changes without the combiner).
$ { mrlens check MeanOfMeans.java marks --json; test $? = 1; } | grep -oE '"cause": ?"combiner"' | tr -d ' ' | sort -u
  "cause":"combiner"

# A partitioner that returns a negative number (reasoned; Hadoop passes with 1 reducer and fails with 2 or 3).
$ { mrlens check Remainder.java numbers.txt --json; test $? = 1; } | grep -oE '"cause": ?"partitioner"' | tr -d ' ' | sort -u
  "cause":"partitioner"

# A sound job has no findings (reasoned; on Hadoop, its rows survive 3 reducers and no combiner).
$ mrlens check Mean.java marks --json | tr -d ' \n' | grep -oF '"findings":[]'
  "findings":[]

# A trace passes through every phase, in order (reasoned, from the built-in jobs' traces).
$ mrlens trace WordCount.java a.txt | grep -oE '"phase": ?"[a-z]+"' | cut -d'"' -f4 | uniq | paste -sd' '
  input map partition shuffle reduce output

# A row is traced through the jobs that main submits.
$ mrlens trace TwoJobs.java a.txt b.txt --row '1 Fox café elk 北京' | json '*j["sources"]'
  a.txt:2 a.txt:3 b.txt:2

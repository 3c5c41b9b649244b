# Users' programs: their folders, their processes, and what only a cluster would show.
# "Recorded" means from Hadoop Streaming 3.4.1 in local mode; other results follow from the inputs.

# Each task has a working folder of its own.
$ mrlens run scratch.py one.txt two.txt
  lines	6

# Files that tasks make are kept, apart from the part files.
$ mrlens run report.py one.txt -o out >/dev/null && cat out/_task-files/reducer-0/report.txt
  a
  b

# A check reruns the job many times, and none of them writes to the user's files.
$ echo mine >spill.txt && { mrlens check scratch.py one.txt >/dev/null; cat spill.txt; }
  mine

# A job runs as plain Python would run it.
$ mrlens run plain.py one.txt
  int	True

# A combiner's output is merged as it was written, and never sorted again (recorded).
$ mrlens run streaming -input one.txt,two.txt -mapper cat -combiner commonest_first.py -reducer sum.py
  a	2
  b	3
  a	1

$ causes streaming -input one.txt,two.txt -mapper cat -combiner commonest_first.py -reducer sum.py | grep -o combiner
  combiner

# Different keys that tie under the comparator are not brought together (recorded: four rows).
$ printf '2024-01\t1\n2024-02\t1\n2024-01\t1\n2024-02\t1\n' >m.txt &&
> mrlens run streaming \
>   -D mapreduce.job.output.key.comparator.class=org.apache.hadoop.mapred.lib.KeyFieldBasedComparator \
>   -D mapreduce.partition.keycomparator.options=-n -input m.txt -mapper cat -reducer sum.py | wc -l
  4

$ printf '2024-01\t1\n2024-02\t1\n2024-01\t1\n2024-02\t1\n' >m.txt &&
> causes streaming \
>   -D mapreduce.job.output.key.comparator.class=org.apache.hadoop.mapred.lib.KeyFieldBasedComparator \
>   -D mapreduce.partition.keycomparator.options=-n -input m.txt -mapper cat -reducer sum.py |
> grep -o comparator
  comparator

# `run streaming` cuts splits as Hadoop's local mode does, so this file has one mapper.
$ seq 400000 >n.txt && mrlens run streaming -input n.txt -mapper 'tail -n +2' -reducer 'wc -l' | tr -d '\t'
  399999

$ python3 -c 'import bz2; open("t.bz2", "wb").write(bz2.compress(b"a\t1\na\t1\n"))' && mrlens run streaming -input t.bz2 -mapper cat -reducer sum.py
  a	2

$ mrlens run streaming -input one.txt -mapper cat -reducer sum.py -output "file://$PWD/out" && cat out/part-*
  a	1
  b	2

$ mkdir d && cp one.txt d/a && cp two.txt "d/caf$(printf '\351')" && mrlens run streaming -input 'd/*' -mapper cat -reducer sum.py
  a	3
  b	3

$ mrlens run streaming -D mapred.reducer.class=org.apache.hadoop.mapred.lib.aggregate.ValueAggregatorReducer -input one.txt -mapper cat
! mapred.reducer.class
? 2

# Right here, and a failure on a cluster: a file that is not shipped; -D after the Streaming flags.
$ causes streaming -files uses_helper.py -input one.txt -mapper uses_helper.py -reducer cat
  files

$ mrlens check streaming -files uses_helper.py,helper.py -input one.txt -mapper uses_helper.py -reducer cat >/dev/null

$ causes streaming -input one.txt -mapper cat -reducer cat -D mapreduce.job.reduces=2
  command

# A job that cannot finish is a finding too.
$ printf 'def mapper(offset, line:\n' >typo.py && causes typo.py one.txt
  fails

$ printf 'def mapper(offset, line):\n    while True: pass\n' >loop.py && causes loop.py one.txt --timeout 1
  fails

# Messages name the real cause.
$ printf 'import sys\nprint(sys.stdin.read())\n' >bare.py && mrlens run streaming -input one.txt -mapper bare.py
! bare.py
! #!

$ mrlens run streaming -input hdfs:///user/me/in -mapper cat
! hdfs:///user/me/in
! local

$ mrlens run streaming -input one.txt -mapper 'grep z'
! stream.non.zero.exit.is.failure

$ mrlens run streaming -input one.txt -mapper 'cat | sort'
! no shell

# A signal that was ignored at the start stays ignored.
$ nohup mrlens run streaming -input one.txt \
>   -mapper 'sleep 1' -reducer 'wc -l' -output out >/dev/null 2>&1 & sleep 0.5; kill -HUP $!; wait $! && ls out
  _SUCCESS
  part-00000

# Files in subfolders are copies too, and what a task changed is kept.
$ mkdir logs && echo mine >logs/a && cat >j.py <<'EOF'
> def mapper(o, line):
>     open("logs/a", "a").write("x")
>     yield line, 1
> EOF
> mrlens run j.py one.txt two.txt -j 1 -o out 2>/dev/null && cat logs/a out/_task-files/mapper-1/logs/a && echo
  mine
  mine
  xxx

$ folder=$(TMPDIR=$PWD mrlens run report.py one.txt 2>&1 >/dev/null | sed 's/.* kept in //') &&
> cat "$folder"/reducer-0/report.txt && ls -d mrlens* | wc -l
  a
  b
  1

$ printf '#!/bin/sh\nrm one.txt; cat; ls one.txt 2>/dev/null; true\n' >m.sh &&
> mrlens run streaming -input one.txt,two.txt -mapper m.sh -j 1 2>&1 | wc -l && wc -l <one.txt
  6
  3

$ head -c 5000000 /dev/zero >large.bin && mrlens run scratch.py one.txt -o out 2>&1 | grep -o 'linked: large.bin'
  linked: large.bin

# A decorator does not hide the context, and workers can be started in any way.
$ cat >j.py <<'EOF'
> def twice(f):
>     def wrapper(*a):
>         yield from f(*a)
>         yield from f(*a)
>     return wrapper
> @twice
> def mapper(o, line, context):
>     yield context.file, o
> EOF
> mrlens run j.py one.txt | head -2
  one.txt	0
  one.txt	0

$ cat >j.py <<'EOF'
> import multiprocessing
> def square(n):
>     return n * n
> def mapper(o, line):
>     with multiprocessing.get_context("spawn").Pool(1) as pool:
>         yield line, pool.map(square, [2, 3])
> EOF
> echo x | mrlens run j.py -
  x	[4, 9]

$ cat >j.py <<'EOF'
> import sys
> def mapper(o, line):
>     sys.stdout.buffer.write(b"raw\n")
>     print(sys.stdout.encoding, file=sys.stderr)
>     yield from ()
> EOF
> echo x | mrlens run j.py - 2>&1
  [mapper 0] raw
  [mapper 0] utf-8

# A skipped record emits nothing, even if it failed only after a yield.
$ cat >j.py <<'EOF'
> def mapper(o, line):
>     yield "seen", line
>     yield "half", int(line) / 2
> EOF
> printf '4\nx\n6\n' | mrlens run j.py - --skip-bad 2>&1
  seen	4
  half	2.0
  seen	6
  half	3.0
  mrlens: skipped 1 bad record

# `timeout` leaves its process group, and still ends with the job: after a signal, and after SIGKILL.
$ printf '#!/bin/sh\necho $$ >%s/pid\nexec sleep 60\n' "$PWD" >slow.sh; chmod +x slow.sh;
> for signal in TERM KILL; do rm -f pid;
> TMPDIR=$PWD mrlens run streaming -input one.txt \
>   -mapper 'sh -c "timeout 60 ./slow.sh; true"' & until test -s pid; do sleep 0.01; done; kill -$signal $!;
> for i in $(seq 500); do case $(ps -o stat= -p $(cat pid)) in ""|Z*) echo gone; break;; esac; sleep 0.01; done;
> done
  gone
  gone

# A process that got away holds the pipes open, and nothing waits for it.
$ cat >away.py <<EOF
> import subprocess
> def mapper(o, line):
>     away = subprocess.Popen(["sleep", "60"], start_new_session=True)
>     open("$PWD/pids", "a").write(f"{away.pid} ")
>     while True: pass
> EOF
> cat >m.py <<'EOF'
> import away
> away.mapper(0, "")
> EOF
> causes streaming -input one.txt -mapper 'python3 m.py' --timeout 2; kill $(cat pids)
  fails

# Harmless options are taken, and a slip in a property's name is told.
$ mrlens run streaming -libjars x.jar -fs file:/// -jt local -D mapreduce.job.reducers=2 -input one.txt -mapper cat -reducer sum.py 2>&1
  a	1
  b	2
  mrlens: Hadoop has no property mapreduce.job.reducers, and ignores it. Did you mean mapreduce.job.reduces?

$ causes streaming -input one.txt -D mapreduce.job.reduces=2 -mapper cat -reducer cat
  command

$ ln -s loop loop && mrlens run streaming -input '{one.txt,loop/*}' -mapper cat
! cannot read loop

# The check names the true reason, and the job of a chain.
$ cat >j.py <<'EOF'
> def mapper(o, line):
>     yield line[0], 1
> def combiner(key, ones):
>     yield key.upper(), sum(ones)
> def reducer(key, ones):
>     yield key, sum(ones)
> EOF
> { mrlens check wordcount one.txt --then j.py || true; } |
> grep -o -e 'in round 2, j.py' -e 'combiner changes keys'
  in round 2, j.py
  combiner changes keys

$ printf 'a\t1\na\t2\na\t3\nb\t4\n' >t.txt &&
> { mrlens check streaming -D stream.num.map.output.key.fields=2 \
>   -D mapreduce.partition.keypartitioner.options=-k1,1 -input t.txt \
>   -mapper cat -reducer 'sh -c "cut -f1 | uniq"' 2>/dev/null || true; } |
> grep -o 'does nothing without -partitioner'
  does nothing without -partitioner

$ echo a a | mrlens check wordcount - | grep -o 'All keys reached one reducer'
  All keys reached one reducer

$ cat >j.py <<'EOF'
> def mapper(o, line):
>     yield "sum", 12345678.91
> EOF
> echo 'sum 12345678.92' >known.txt && echo x | causes j.py - --expect known.txt
  expect

# Every round that is kept counts against the memory limit.
$ seq 20000 >n.txt && mrlens partitions dedup n.txt --max-memory 8M >/dev/null && mrlens partitions dedup n.txt --rounds 20 --max-memory 8M
! --max-memory

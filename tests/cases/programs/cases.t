# More of what Python jobs and Streaming programs may do.

# Keys sort by value, and keys and values come back as they were yielded.
$ cat >j.py <<'EOF'
> def mapper(o, line):
>     yield from [(10, {1: (2,)}), (2.5, {3}), (-1, b"x"), (2**70, 1.0)]
> def reducer(k, v):
>     yield repr(k), repr(v)
> EOF
> echo x | mrlens run j.py -
  -1	[b'x']
  2.5	[{3}]
  10	[{1: (2,)}]
  1180591620717411303424	[1.0]

$ printf 'def mapper(o, line)\n' >j.py && echo x | mrlens run j.py -
! j.py:1
! SyntaxError

$ printf 'def mapper(o, line):\n    return line, 1\n' >j.py && echo x | mrlens run j.py -
! yield

$ printf 'import os\ndef mapper(o, line):\n    os._exit(3)\n' >j.py && echo x | mrlens run j.py -
! status 3

$ mrlens run mean --python ./no-python
! Python 3
! --python

# A file named like a standard module cannot break the runner, and a task's own files stay out of ours.
$ echo 'raise SystemExit' >struct.py && cat >j.py <<'EOF'
> def mapper(o, line, context):
>     open("litter", "w").close()
>     context.count("lines")
>     yield open("skip").read().strip(), line
> EOF
> echo side >s.txt && echo x | mrlens run j.py - --file s.txt#skip --counters 2>log && grep lines= log &&
> test ! -e litter
  side	x
  lines=1

$ printf 'b a b\n' | mrlens run wordcount - --then 'streaming -mapper "cut -f2"' --then sort
  1	1
  2	2

$ printf 'k\t2\nk\t10\nk\t1\n' >a.txt &&
> mrlens run streaming -input '*.{txt,none}' -mapper cat -reducer cat --value-order sorted | cut -f2 |
> paste -sd' '
  1 10 2

$ printf 'a.b.c.d\n' >a.txt && mrlens run streaming -D stream.map.output.field.separator=. \
>   -D stream.num.map.output.key.fields=2 -D mapred.reduce.tasks=2 -input a.txt \
>   -mapper cat -reducer cat -output out && ls out | paste -sd' ' && cat out/part*
  _SUCCESS part-00000 part-00001
  a.b	c.d

# Map-only parts are numbered longest first, and an idle reducer's output is thrown away.
$ echo a >a.txt; echo bbb >b.txt; mrlens run streaming -input a.txt,b.txt -mapper cat -reducer NONE &&
> mrlens run streaming -input a.txt -mapper cat -reducer 'wc -l' -numReduceTasks 3
  bbb	
  a	
  1	

$ printf '#!/bin/sh\necho $mapred_task_partition $my_prop $B\n' >m.sh && echo a >a.txt &&
> mrlens run streaming -D 'my.prop=p q' -cmdenv 'B=x y' -input a.txt -mapper m.sh 2>log &&
> grep -o 'wrote no tab' log && test ! -x m.sh
  0 p q x	
  wrote no tab

$ printf '#!/no/such/python\n' >m.py && echo a >a.txt && mrlens run streaming -input a.txt -mapper m.py
! m.py
! interpreter

$ echo a >a.txt && mrlens run streaming -input a.txt -mapper cat -reducer aggregate
! aggregate
? 2

$ echo a >a.txt && mrlens run streaming -input a.txt -mapper cat -lazyOutput
! -lazyOutput
? 2

# Even a grandchild ends when mrlens is killed outright.
$ printf '#!/bin/sh\nsleep 60 &\necho $! >%s/pid\nwait\n' "$PWD" >m.sh && echo a >a.txt &&
> { TMPDIR=$PWD mrlens run streaming -input a.txt -mapper m.sh & } && until test -s pid; do sleep 0.01; done;
> kill -9 $!; for i in $(seq 500); do case $(ps -o stat= -p $(cat pid)) in ""|Z*) echo gone; break;; esac;
> sleep 0.01; done
  gone

# Mistakes that would lose rows without a word.
$ printf 'def mapper(o, line):\n    if line: return line, 1\n    yield line, 0\n' >j.py && echo x | mrlens run j.py -
! returned
! yield

$ printf 'def mapper(o, line):\n    yield line, 1\ndef reduce(k, v):\n    yield k, 1\n' >j.py && echo x | mrlens run j.py -
! j.py:3
! reducer

$ touch a.txt m.py r.py && mrlens run streaming -input a.txt -files m.py r.py -mapper cat
! r.py
! commas
? 2

# A shell's PYTHONUNBUFFERED would not reach a cluster's task, but -cmdenv does.
$ echo x > in.txt; for extra in A=1 PYTHONUNBUFFERED=2;
> do PYTHONUNBUFFERED=1 mrlens run streaming -input in.txt -cmdenv $extra \
>   -mapper 'sh -c "cat >/dev/null; echo is$PYTHONUNBUFFERED"' -reducer NONE | tr -d '\t'; done
  is
  is2

# A program finds the attempt at the end of its attempt id.
$ echo a >a.txt &&
> mrlens run streaming -input a.txt -reducer NONE --attempt 3 \
>   -mapper 'sh -c "cat >/dev/null; echo $mapreduce_task_attempt_id"' | grep -o '_m_[0-9_]*'
  _m_000000_3

# A combiner that is named runs once, unless --combiner-passes says otherwise.
$ printf 'a\tx\n' >a.txt && for option in '' --combiner-passes=0 --combiner-passes=2; do
> mrlens run streaming -input a.txt -mapper cat -combiner 'sed s/$/+/' $option; done
  a	x+
  a	x
  a	x++

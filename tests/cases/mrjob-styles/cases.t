# Jobs in other styles give the rows of mrjob's own inline runner.

$ python3 initials.py -q a.txt | sort > theirs; mrlens run initials.py a.txt -m 2 -r 2 | sort | diff - theirs && wc -l < theirs
  5

$ sed -i '/reporter/d' ratings.py; python3 ratings.py -q ratings.tsv | sort > theirs; mrlens run ratings.py ratings.tsv -m 3 -r 2 | sort | diff - theirs && cat theirs
  "Caf\u00e9 Fox"	3
  "Owls"	2

$ mrlens run ratings.py ratings.tsv --counters 2>&1 | grep -oE 'ratings=.*|status: .*' | sort
  ratings=6
  status: ranking

$ mrlens run ratings.py ratings.tsv --shipped-only 2>/dev/null | wc -l
  2

# The inline runner ignores the comparator, so this one follows Hadoop's rules.
$ mrlens run readings.py readings.jsonl -o out && parts out
  [part-00000]
  [part-00001]
  Oslo,15C
  Rome,20C

$ mrlens run readings.py readings.jsonl -- -D readings.unit=F
  Oslo,15F
  Rome,20F

# The faster JSON gives the same bytes and objects as mrjob's.
$ cat > odd.py <<'END'
> from mrjob.job import MRJob
> class Job(MRJob):
>     def mapper(self, _, line):
>         for key in (None, "a\tb\n", "é😀", 1, 1.0, (1, [2]), {1: 2}):
>             for value in (True, -3, 2**70, 1e100, float("nan"), "x\r,", (), {"k": (None,)}):
>                 yield key, value
>     def reducer(self, key, values):
>         yield repr(key), [sorted(map(repr, values)), list(values)]
> Job.run()
> END
> python3 odd.py -q --num-cores 1 a.txt | sort > theirs; mrlens run odd.py a.txt | sort | diff - theirs && wc -l < theirs
  6

# Errors.
$ echo 'owl .' > b.txt; mrlens run initials.py b.txt
! base.py:7: ZeroDivisionError
! b.txt:1

$ printf 'owl .\nhen\n' > b.txt; mrlens run initials.py b.txt --skip-bad 2>/dev/null
  {"initial": "h", "long": false}	0.333

$ sed -i '/INTERNAL_PROTOCOL/d' ratings.py; mrlens run ratings.py ratings.tsv
! ratings.py:23: TypeError
! not JSON serializable
! ratings.tsv:1

$ sed -i 's/yield key, round/yield round/' base.py; mrlens run initials.py a.txt
! base.py:10: reducer must yield two things

$ mrlens run initials.py a.txt -- --most 3
! unrecognized arguments: --most

$ printf 'from mrjob.job import MRJob\nclass Job(MRJob):\n    def spark(self, a, b): pass\n' > job.py; mrlens run job.py a.txt
! step 1 needs Spark

$ printf 'from mrjob.job import MRJob\nclass Job(MRJob):\n    def mapper_cmd(self): return "cat"\n' > job.py; mrlens run job.py a.txt
! step 1 has a mapper_cmd

$ python3 -m venv --without-pip bare; mrlens run initials.py a.txt --python "$PWD/bare/bin/python"
! needs mrjob
! pip install mrjob

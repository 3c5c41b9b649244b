# A join with a random salt is right until a mapper runs twice.

$ { mrlens check join.py rows.csv; test $? = 1; } > found; grep '^✗' found; grep -c 'salt by a hash of the record' found; grep -v -e --step found | grep -c 'mrlens explore .*--retry'
  ✗ retry: the rows differ between [mappers run once] and [mappers run twice]
  1
  1

$ { mrlens check streaming -files map.py,reduce.py -input rows.csv -mapper 'python3 map.py' -reducer 'python3 reduce.py' --shrink 0; test $? = 1; } | grep '^✗' | cut -d: -f1
  ✗ retry

# Python's hash() of a string differs between attempts too.
$ sed 's/random.randrange(4)/hash(line) % 4/' join.py > hashed.py; { mrlens check hashed.py rows.csv --shrink 0; test $? = 1; } | grep '^✗' | cut -d: -f1
  ✗ retry

# A hash of the record is the cure.
$ sed 's/import random/import zlib/; s/random.randrange(4)/zlib.crc32(line.encode()) % 4/' join.py > cured.py; mrlens check cured.py rows.csv
  No findings. Passed: rerun, splits, reducers, value-order, retry.

# A job that is random even without a retry has one finding.
$ sed 's/yield order, place/yield order, _/' join.py > shown.py; { mrlens check shown.py rows.csv --shrink 0; test $? = 1; } | grep '^✗' | cut -d: -f1
  ✗ rerun

# Built-ins need no such trial.
$ mrlens check wordcount | grep -c retry || true
  0

# Even reducers read the first attempt, and odd ones the second.
$ printf '%s\n' 'for key in b c; do echo "$key	${mapreduce_task_attempt_id##*_}"; done' > attempt.sh;
> mrlens run streaming -files attempt.sh -input rows.csv -mapper 'sh attempt.sh' -reducer cat -m 1 -r 2 --retry 2>/dev/null | tr '\t' ' '
  c 0
  b 1

# Counters count one attempt.
$ mrlens run streaming -files map.py,reduce.py -input rows.csv -mapper 'python3 map.py' -reducer 'python3 reduce.py' -r 2 --retry -o out --counters 2>&1 | grep -E 'lines|Map (in|out)put' | grep -oE '[0-9]+$'
  33
  39
  33

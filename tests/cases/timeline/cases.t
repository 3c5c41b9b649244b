# The simulated cluster on the command line.

$ mrlens timeline wordcount | sed -n 2p | grep -c 'The job ends at t=.*time is simulated'
  1

# The text has a row for each worker, and every event of the JSON.
$ mrlens timeline wordcount --workers 3 --kill 1@1 >t.txt; grep -c '^w[0-9] ' t.txt; grep -c '^w1 .*✗ died' t.txt
> mrlens timeline wordcount --workers 3 --kill 1@1 --json | json 'all(e["sentence"] in open("t.txt").read() for e in j["events"])'
  3
  1
  True

$ mrlens timeline wordcount --kill 1@1 --json | json '*sorted(a["task"] for a in j["attempts"] if a["outcome"] == "done"), [a["worker"] for a in j["attempts"] if a["outcome"] == "killed"], j["end"] == max(a["end"] for a in j["attempts"])'
  m0 m1 m2 r0 r1 [1] True

$ mrlens timeline sort --json | json '*list(j["attempts"][0])[:7]'
  task worker start end backup local outcome

# Backups cure a slow worker.
$ end() { mrlens timeline wordcount --slow 0=10 --json "$@" | json 'j["end"]'; }; test $(end) -lt $(end --no-backups) && echo sooner
  sooner

$ for round in "" "--round 1"; do mrlens timeline pagerank --rounds 3 $round | grep -o 'round . of .'; done
  round 3 of 3
  round 1 of 3

$ mrlens timeline wordcount --workers 2 --kill 0@1 --kill 1@2 | grep -c '^The job fails at t=2'
  1
! every worker is dead

$ mrlens timeline wordcount --workers 2 --kill 0@1,1@2 --json | json 'j["failed"]'
  True
! every worker is dead

# Hundreds of workers are summarised.
$ seq 1000 4999 >n.txt; mrlens timeline sort n.txt -m 800 -r 50 --workers 300 --kill 299@1 >t.txt; grep -c '^w[0-9]' t.txt; grep -c '^w299 .*died\|^mapping\|more events' t.txt
> mrlens timeline sort n.txt -m 800 -r 50 --workers 300 -o t.svg; grep -c '8 of 300 workers' t.svg
  8
  3
  1

$ echo mine >t.svg; mrlens timeline wordcount -o t.svg; s=$?; cat t.svg; exit $s
  mine
! already exists

$ mrlens timeline wordcount -o t.png
! Use -o t.svg

# A job's name stays text.
$ printf 'def mapper(key, line):\n    yield line, 1\n' >'<b>&.py'; echo a >a.txt; mrlens timeline '<b>&.py' a.txt -o t.svg
> python3 -c "import xml.etree.ElementTree as x; print(x.parse('t.svg').getroot()[0].text.strip()[:4])"
  <b>&

$ mrlens run wordcount --workers 3
! --workers would do nothing here
? 2

$ mrlens check wordcount --no-backups
! --no-backups would do nothing here
? 2

$ mrlens timeline wordcount --workers 0
! a whole number from 1 to
? 2

$ mrlens timeline wordcount --kill 4@1
! there is no worker 4
? 2

$ mrlens timeline wordcount --kill 1
! such as 1@7
? 2

$ mrlens timeline wordcount --slow 1=0
! must be from 1 to
? 2

# `partitions` gives each partitioner the end that `timeline` gives it.
$ cluster="--workers 5 --slow 1=2"; for rule in hash range sample best; do mrlens timeline sort --partitioner $rule $cluster --json | json 'j["end"]'; done >ends
> mrlens partitions sort $cluster --json | json '*[a["simulated_end"] for a in j["alternatives"][:4]], sep="\n"' | cmp - ends
> mrlens partitions sort $cluster | grep -A5 'on 5 workers, in simulated time' | tail -4 | sed 's/.*t=//' | cmp - ends && test $(sort -u ends | wc -l) -gt 1 && echo same
  same

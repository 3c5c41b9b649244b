# Jobs that repeat. Expected results follow from the inputs.

# Repeat until a counter stays 0, or until the output no longer changes.
$ mrlens run bfs.py graph.txt --until changed
  A	0	B,C
  B	1	D
  C	1	D
  D	2	E
  E	3	A

$ mrlens run bfs.py graph.txt --until unchanged | cut -f2 | paste -sd,
  0,1,1,2,3

$ mrlens run bfs.py graph.txt --until unchanged --rounds 2
! 2 rounds

# With --feed, every round reads the same input, and the last round's output as that side file.
$ mrlens run kmeans.py points.txt --feed centres.txt --until unchanged && cat centres.txt
  0	2.0
  1	11.0
  0	1
  1	2

# A counter is named in any letter case. One that the code holds may stay 0 from the start.
$ mrlens run bfs.py graph.txt --until CHANGED -r 3 -o out && mrlens run bfs.py out --until changed | cut -f2 | paste -sd,
  0,1,1,2,3

$ mrlens run bfs.py graph.txt --until change
! no counter "change". It counted "changed"

$ mrlens run bfs.py graph.txt --until changed --rounds 3 -o out || { test ! -e out && exit 1; }
! in 3 rounds: in the last, the counter "changed" was still 1

$ mrlens partitions bfs.py graph.txt --until changed --rounds 3
! in 3 rounds

$ mrlens run grow.py points.txt --until unchanged
! in 100 rounds: in the last, 2 rows still changed

$ mrlens partitions bfs.py graph.txt --until unchanged -r 4 --json | json 'j["rounds"]'
  4

# Streaming, with a counter in a group.
$ mrlens run streaming -files centres.txt,nearest.py,means.py -input points.txt -mapper 'python3 nearest.py' -reducer 'python3 means.py' --feed centres.txt --until centres:moved
  0	2.0
  1	11.0

# A fed file in a folder is found by its path too, and a header is left out in every round.
$ mkdir data && mv centres.txt data && sed -i s,centres.txt,data/centres.txt, kmeans.py && sed -i 1ix points.txt
> mrlens run kmeans.py points.txt --header --feed data/centres.txt --rounds 3
  0	2.0
  1	11.0

$ mrlens run kmeans.py points.txt --feed centres.txt
! Add --until unchanged
? 2

$ mrlens run kmeans.py points.txt --feed centers.txt --until unchanged
! there is no file centers.txt
? 2

# A job may follow the loop.
$ mrlens run bfs.py graph.txt --until changed --then wordcount | grep '^3'
  3	1

$ mrlens run bfs.py graph.txt --until changed --then wordcount --rounds 2
! are for one job
? 2

# A limit that is reached is a finding, and its command repeats in the same way.
$ { mrlens check kmeans.py points.txt --feed centres.txt --until unchanged --rounds 2 || true; } | grep -c -e '--rounds 2 --until unchanged --feed centres.txt'
  1

# The samples. A number of rounds replaces a sample's own way to end.
$ mrlens run bfs | cut -f2 | paste -sd,
  0,1,2,2,2,1,3,4

$ mrlens run bfs --rounds 2 | cut -f2 | paste -sd,
  0,1,2,2,2,1,inf,inf

$ rm centres.txt && mrlens run kmeans
  A	1.5	1.75
  B	8.0	2.0
  C	5.0	8.0

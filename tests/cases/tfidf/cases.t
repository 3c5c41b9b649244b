# tf-idf in four Streaming jobs. Line 5 of docs.txt has "dya" for "day", which gives the highest score of all.

$ ./pipeline.sh run | sort -k3 | tail -1
  dya	d5	0.448

$ ./pipeline.sh trace --row 'dya d5 0.448' | json '*j["sources"], *(r["round"] for r in j["path"])'
  docs.txt:5 4 3 2 1

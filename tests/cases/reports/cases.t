# partitions, trace, diagram and check.

$ mrlens partitions sort --json --why |
> python3 -c 'import json,sys
> r=json.load(sys.stdin)
> print(r["boundaries"], [(p["pairs"],p["keys"]) for p in r["partitions"]], r["sorted"], r["diagnosis"]["kind"])'
  [13044, 26088, 39132, 52176] [(13, 12), (0, 0), (0, 0), (0, 0), (1, 1)] True boundaries

$ mrlens partitions sort --sample marks --why | tail -1 | grep -o '^One hot key .*(100: 10 pairs)' | cut -c1-14
  One hot key is

# The kind of skew is told only on request.
$ mrlens partitions sort --sample marks | grep -ci 'hot key' || true
  0

$ mrlens partitions wordcount --boundaries hen,sees --json |
> python3 -c 'import json,sys; print([(p["first_key"],p["last_key"]) for p in json.load(sys.stdin)["partitions"]])'
  [('fox', 'fox'), ('hen', 'runs'), ('sees', 'the')]

$ mrlens run wordcount -r 2 --partitioner range
! numbers
! sample

$ mrlens run sort --boundaries 9,3
! rise

$ mrlens trace self-join --key Lucy | python3 -c 'import json,sys; print(*[json.loads(line)["phase"] for line in sys.stdin])'
  map map map map partition partition partition partition shuffle reduce

$ mrlens trace join --sample orders --key 07 | tail -1 | grep -o 'Near miss[^}]*'
  Near miss: \"7\" has 1 customers row, and differs only in how the number is written."

# A user's text stays text in SVG, and a worksheet holds no answer.
$ printf '<script>&\x01 x\n' | mrlens diagram wordcount - |
> python3 -c 'import sys,xml.dom.minidom as x
> d=x.parse(sys.stdin)
> print(len(d.getElementsByTagName("script")), any("<script>&\\x01" in t.firstChild.data for t in d.getElementsByTagName("text")))'
  0 True

$ for blank in "" --blank; do mrlens diagram self-join $blank | sed 's/\xc2\xa0/ /g' | grep -c 'Tom · Mary' || true; done
  1
  0

$ echo mine >d.svg; mrlens diagram sort -o d.svg; s=$?; grep -q mine d.svg || exit 0; exit $s
! exists

# A finding is shrunk, and its command gives the wrong answer again.
$ mrlens check broken-mean --json >f.json;
> python3 -c 'import json
> f,=json.load(open("f.json"))["findings"]
> print(f["cause"], len(f["input"]))
> print(f["explore"].replace("explore","run").split(" --step")[0], file=open("again.sh","w"))
> print(*f["outputs"][1]["rows"], file=open("wrong","w"))' &&
> bash again.sh | cmp - wrong
  combiner 3

$ cat >j.py <<'EOF'
> def mapper(o, line):
>     for w in line.split():
>         yield w, 1
> def partitioner(key, n):
>     return hash(key) % n
> def reducer(k, v):
>     yield k, sum(v)
> EOF
> for i in 1 2 3 4; do echo a b c d e f; done >t.txt && { mrlens check j.py t.txt --json || true; } |
> grep -o '"cause": "[a-z]*"'
  "cause": "partitioner"

$ cat >j.py <<'EOF'
> import random
> def mapper(o, line):
>     yield line, random.random()
> EOF
> seq 3 >t.txt && { mrlens check j.py t.txt --json || true; } | grep -o '"cause": "[a-z]*"'
  "cause": "rerun"

$ printf 'Tom Mary\nTom Ben\ngrandchild grandparent\nTom Alice\n' >want.txt &&
> { mrlens check self-join --sample small-family --expect want.txt || true; } | grep -o '"Tom.*'
  "Tom Jesse" came from small-family.txt:3 and small-family.txt:5

# `best` evens out pairs. Where rows decide, boundaries by work are advised, and can be typed back.
$ { seq 300 | sed 's/^/k/'; seq 14 | sed 's/.*/zzz/'; } | sed 's/$/,x/;1i k,v' >t.csv && b=$(mrlens partitions join t.csv t.csv --on k -r 4 --why | tee why | sed -n 's/^ *boundaries: //p') && grep -o 'by work, not by pairs, bring the skew from .* to 1.0' why | cut -c1-7 && mrlens partitions join t.csv t.csv --on k --boundaries "$b" | grep -o '^skew 1.0'
  by work
  skew 1.0

# One large value is named by its size, and salting is no cure for it.
$ { seq 50 | sed 's/$/,x/;1i k,v'; printf '99,%090000d\n' 0; } >big.csv && mrlens partitions join big.csv big.csv --on k -r 3 --why | grep -oE '2 pairs of [0-9.]+ KiB|emit only what reduce needs|salt'
  2 pairs of 175.8 KiB
  emit only what reduce needs

# A job that groups its keys is never advised a partitioner that would split a group.
$ { seq 40 | sed 's/^/1950,/'; echo 1951,1; echo 1952,1; } >y.csv && mrlens partitions secondary-sort y.csv -r 3 --why | tail -1 | grep -oE 'group 1950: 40 pairs|--partitioner'
  group 1950: 40 pairs

# A join's hot key that makes no rows can be dropped.
$ { echo k,v; seq 50 | sed 's/.*/,x/'; echo 1,y; } >e.csv && printf 'k,w\n1,z\n' >f.csv && mrlens partitions join e.csv f.csv --on k -r 3 --why | grep -o 'drop it before the shuffle'
  drop it before the shuffle

# Limits, and nothing lost when things go wrong.

$ yes | gzip -1 | mrlens run wordcount - --max-memory 8M; test ${PIPESTATUS[2]} = 0
! --max-memory

$ seq 100000 | mrlens run wordcount - --max-memory 1M
! --max-memory

$ mrlens run wordcount /dev/zero
! line length

$ mrlens run wordcount -r 10001
! 10,000
? 2

$ seq 100000 | mrlens run sort - --split-size 1
! 100,000 mappers

# A failed write leaves no folder, finished or not.
$ seq 100000 >n.txt && mkdir w && (ulimit -f 8; mrlens run sort n.txt -o w/out); s=$?; test -z "$(ls -A w)" || exit 0; exit $s
! cannot write
! too large

# A billion rows stream, and the explorer's steps reach them at once.
$ seq 32000 | sed 's/.*/c& hub\nhub p&/' >hub.txt && mrlens run self-join hub.txt | head -2 &&
> mrlens trace self-join hub.txt --key hub | tail -1 | grep -o '"row_count":[0-9]*'
  grandchild	grandparent
  c1	p1
  "row_count":1024000000

# A signal in the middle of writing leaves nothing behind.
$ seq 32000 | sed 's/.*/c& hub\nhub p&/' >hub.txt; mkdir w;
> mrlens run self-join hub.txt -o w/out & until ls w/.mrlens*/part* >/dev/null 2>&1; do sleep 0.01; done;
> kill $!; wait $!; echo $?; ls -A w
  143

$ printf 'a\nb\033[2J\n' >$'e\033[1m.txt' && { mrlens run sort e*.txt 2>&1 || true; } | grep -c $'\033' || true
  0

$ mrlens explore wordcount
! terminal
! mrlens run
? 2

$ mrlens run wordcount --on id; test $? = 2

# A file this large is mapped, cut into many buckets, and checked for its encoding to the last byte.
$ seq 700000 -1 1 > big.txt; mrlens run sort big.txt -r 3 | cmp - <(paste <(seq 700000) <(seq 700000)) &&
> printf '\xff' >> big.txt && (mrlens run sort big.txt 2>&1 || true) | cut -d. -f1,2
  mrlens: big.txt:700001: this is not UTF-8 text

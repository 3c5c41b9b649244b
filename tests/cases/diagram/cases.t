# Answer keys and worksheets.

# An answer key holds every value of a long group.
$ seq 101 140 | sed 's/$/ k/' >a.txt; echo 'k x' >b.txt
> mrlens diagram join a.txt b.txt --no-header >d.svg; grep -o 'a:1[0-4][0-9]' d.svg | sort | uniq -c | grep -c ' 3 '; grep -c 'more\|…' d.svg || true
  40
  0

# Two inputs that differ only in their answers give the same worksheet, apart from the input.
$ sheet() { echo "$1" >in.txt; mrlens diagram wordcount in.txt --combiner --blank=map,partitions,groups,output | sed 's/\xc2\xa0/ /g' | grep -v "$1"; }
> sheet 'a a a a a' >one.svg; sheet 'a b c d e' >two.svg; cmp one.svg two.svg && grep -c 'height="210mm".*width="297mm"' one.svg
  1

$ mrlens diagram --blank self-join | cmp - <(mrlens diagram self-join --blank=groups,output) && echo same
  same

$ mrlens diagram self-join --blank=answers
! map, partitions, groups, output
? 2

$ for round in "" "--round 1"; do mrlens diagram pagerank --rounds 3 $round | grep -o 'round . of .' | sort -u; done
  round 3 of 3
  round 1 of 3

$ mrlens diagram wordcount --round 2
! no round 2

$ mrlens diagram wordcount -o x.png; s=$?; test -e x.png && exit 0; exit $s
! Use -o x.svg

# What follows from the pairs or from their partitions is left empty with them.
$ sheet() { mrlens diagram wordcount --blank=$1; }
> cmp <(sheet map) <(sheet map,partitions,groups,output) && cmp <(sheet partitions) <(sheet partitions,groups,output) && echo same
  same

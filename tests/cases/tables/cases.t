# The rules of docs/input.md, one kind of file at a time.

# A quoted line break across every split, and quoted again on output.
$ printf 'child,parent\r\n"Ada\r\nNg",Bo\r\nBo,"Cy\tLi"\r\n' >f.csv && for n in $(seq 40); do mrlens run self-join f.csv --split-size $n | cat -v | paste -sd'|'; done | sort -u
  grandchild	grandparent|"Ada^M|Ng"	"Cy	Li"

$ printf 'child,parent\n"Ada\nNg",Bo\nlonely\n' >f.csv && mrlens run self-join f.csv
! f.csv:4
! lonely

$ printf 'child,parent\n"Ada,Bo\nBo,Cy\nCy,Di\n' >f.csv && mrlens run self-join f.csv
! f.csv:2
! quote

# Columns in another order, with spaces, a trailing column and a title of two lines.
$ printf 'My family\nas of today\n Parent ; CHILD ;\n Bo ; Ada ;\nCy;Bo;\n' >f.csv && mrlens run self-join f.csv 2>log && grep -c title log
  grandchild	grandparent
  Ada	Cy
  1

$ printf '| child | parent |\n|---|---|\n| Ada | Bo |\n| Bo | Cy |\n' >f.md && mrlens run self-join f.md
  grandchild	grandparent
  Ada	Cy

# Each file has its own header, and a folder's files are aligned by name.
$ mkdir l && printf 'id,name,age\n1,Ada,36\n' >l/a.csv && printf 'AGE;ID;NAME\n41;2;Bo\n' >l/b.csv && printf 'id,city\n1,Oslo\n2,Rome\n' >r.csv && mrlens run join l r.csv --on id
  name	age	city
  Ada	36	Oslo
  Bo	41	Rome

# An earlier output folder has its header in part 0 alone.
$ mrlens run self-join -r 3 -o out && printf 'who,age\nTom,7\nMark,9\n' >r.csv && mrlens run join out r.csv --on grandchild=who | sort | paste -sd' '
  Alice	7 Alice	9 Ben	7 Jesse	7 Jesse	9 Mary	7 grandparent	age

$ printf 'a,1,x\nb,2,y\n' >l.csv && printf '2\n' >r.csv && mrlens run join l.csv r.csv --on 2=1
  b	y

$ printf 'name,city\nAda,Oslo\n' >l.csv && printf 'city,country\nOslo,Norway\n' >r.csv && mrlens run join l.csv r.csv --on 2=1
! --no-header

$ printf 'Our factories\nfactoryname addressID\nRed Star 1\n' >l.txt && printf '1 Oslo\n' >r.txt && mrlens run join l.txt r.txt
! l.txt:2
! --header

$ printf 'Ada,7\nBo,\n' >l.csv && printf '7,Oslo\n,Rome\n' >r.csv && mrlens run join l.csv r.csv --join right
  	Rome
  Ada	Oslo

# Exact order past what a double holds, and every number as typed.
$ printf '%s\n' 9007199254740993 9007199254740992 0.5 07 7 -0 1e1 +3 -9223372036854775808 >n.txt && mrlens run sort n.txt -r 3 | cut -f2 | paste -sd' '
  -9223372036854775808 -0 0.5 +3 07 7 1e1 9007199254740992 9007199254740993

$ printf '1\n9223372036854775808\n' >n.txt && mrlens run sort n.txt
! n.txt:2
! 64 bits

$ printf 'item;price\npen;2,50\ncup;1.234,5\nink;10\n' >p.csv && mrlens run sort p.csv --column price | cut -f2 | paste -sd' '
  2,50 10 1.234,5

$ printf 'item;price\npen;1,234\nink;10\n' >p.csv && mrlens run sort p.csv --column price
! p.csv:2
! thousands

$ printf 'a\nb\n' >n.txt && mrlens run sort n.txt --skip-bad
! every row

$ printf 'a\0 \0b\0\n\0' >u.txt && mrlens run wordcount u.txt
! u.txt
! --encoding

$ printf 'caf\xe9\n' | gzip | mrlens run wordcount - --encoding windows-1252
  café	1

$ mkdir -p d/inner && mrlens run wordcount d
! inner
! folder

# Half a header that would turn the family upside down.
$ printf 'Father,Child\nLucy,Tom\nMary,Lucy\n' >f.csv && mrlens run self-join f.csv
! --on

$ printf 'name,2023,2024\nA,5,7\nB,3,1\n' >y.csv && mrlens run sort y.csv --column 2024
  1	1
  2	7

# Bad records under a header are never taken for the header.
$ printf 'name,score\nA,absent\nB,absent\nC,5\nD,3\n' >s.csv && mrlens run sort s.csv --column 2
! s.csv:2

$ printf '+-------+--------+\n| child | parent |\n+-------+--------+\n| Ada | Bo |\n| Bo | Cy |\n+-------+--------+\n' >f.txt && mrlens run self-join f.txt
  grandchild	grandparent
  Ada	Cy

# A join that matches nothing says which columns it compared.
$ printf '7,Ada\n8,Bo\n' > a.csv; printf '7,Oslo\n' > b.csv; mrlens run join a.csv b.csv 2>&1 | cut -d. -f1
  mrlens: no key in column 2 of a matches one in column 1 of b

# Decimal commas in one column put the points of another in doubt.
$ printf 'town;people;price\nA;1.200;2,50\nB;950;3,75\n' > a.csv; mrlens run sort a.csv --column people
! a.csv:2
! not a clear number

$ printf 'town;size;price\nA;10.5;2,50\nB;9.250;3,75\n' > a.csv; mrlens run sort a.csv --column size
  1	9.250
  2	10.5

# A stray note far down, in a column that is otherwise empty.
$ (echo id,v,; seq 200 | sed 's/.*/&,&,/'; echo 201,201,note) > a.csv; mrlens run sort a.csv --column v | tail -1
  201	201

# A header is a header even when most rows fall short of it.
$ printf 'id,name,note\n1,Ann\n2,Bo\n3,Cy,vip\n' > a.csv; mrlens run sort a.csv --column note
! a.csv:2
! has 2 cells, but the table has 3 columns

# An empty first column is ignored, whether the key is named or numbered.
$ printf ',id,a,\n,1,x,\n' > a.csv; printf 'id,b\n1,y\n' > b.csv; mrlens run join a.csv b.csv --on 2=id
  a	b
  x	y

# Tab-separated text is not CSV: a quote spans lines only when those lines are no rows on their own.
$ printf '1\t"Open\t5\n2\tShut\t6\n3\tA 12"\t7\n4\tEnd\t8\n' >t.tsv && mrlens run sort t.tsv --column 3 | cut -f2 | paste -sd,
  5,6,7,8

$ printf 'id\tnote\n1\t"up\ndown"\n' >l.tsv && printf 'id,n\n1,5\n' >r.csv && mrlens run join l.tsv r.csv --on id
  note	n
  "up
  down"	5

# One job's output is the next one's input, quotes and all.
$ echo 'He said "go now and then stop" twice twice' >b.txt && mrlens run wordcount b.txt --then sort --column 2 | wc -l
  8

$ printf '"a,1\nb",2\n' >t.csv && mrlens run sort t.csv --column 2 --no-quotes
  1	1
  2	2

$ printf 'id,note\r\n1,"up\r\ndown"\r\n' >l.csv && printf 'id,n\n1,5\n' >r.csv && mrlens run join l.csv r.csv --on id | cat -v
  note	n
  "up^M
  down"	5

$ printf 'id,note\n1,"a \\"b\\", c"\n2,d\n' >l.csv && printf 'id,n\n1,5\n' >r.csv && mrlens run join l.csv r.csv --on id
! l.csv:2
! backslash

# Commas and pipes both fit, and nothing settles it: ask.
$ printf '1,Owl,A|B\n2,Fox,A|C\n' >f.csv && printf '1,4\n2,5\n' >s.csv && mrlens run join f.csv s.csv --on 1 --join left
! f.csv
! --separator

# A pipe inside quotes is no separator.
$ printf '1,"A|B"\n2,"A|C"\n' >f.csv && printf '1,4\n2,5\n' >s.csv && mrlens run join f.csv s.csv --on 1 --join left
  A|B	4
  A|C	5

# A file that takes its columns from the first file of its folder takes its separator too.
$ mkdir d && printf 'id,tags\n1,a\n' >d/1.csv && printf '2,a|b\n3,c|d\n' >d/2.csv && printf 'id,n\n1,4\n2,5\n3,6\n' >s.csv && mrlens run join d s.csv --on id
  tags	n
  a	4
  a|b	5
  c|d	6

# MovieLens.
$ printf '1::5\n2::3\n' >r.dat && printf '1::Owl: The Night, Part 2\n2::Fox\n' >m.dat && mrlens run join r.dat m.dat --on 1
  5	Owl: The Night, Part 2
  3	Fox

$ printf 'a::3\nb::1\n' >r.dat && mrlens run sort r.dat --column 2 --separator ::
  1	1
  2	3

# When a file opens with a comment, its # lines are comments.
$ { for n in $(seq 12); do echo "# note $n"; done; printf '1\t2\n# more\n2\t3\n'; } >e.txt && mrlens run self-join e.txt
  grandchild	grandparent
  1	3

$ printf '# towns\n# by hand\nNO Oslo\nFR Lyon\n' >t.txt && printf '# lands\nNO Norway\nFR France\n' >l.txt && mrlens run join t.txt l.txt --on 1
  Lyon	France
  Oslo	Norway

$ printf '#fff,3\n#000,1\n' >c.csv && mrlens run sort c.csv --column 2
  1	1
  2	3

# Under a header, or between tabs, a row may leave off cells after the last one that it needs.
$ printf 'AD\tAndorra\nAE\tDubai\tmost areas\n' >z.tab && printf 'AD\t1\nAE\t2\n' >n.tab && mrlens run join z.tab n.tab --on 1
  Andorra		1
  Dubai	most areas	2

$ printf 'n,name,note\n3,a\n1,b,x\n2,c,y\n' >t.csv && mrlens run sort t.csv --column n
  1	1
  2	2
  3	3

# Two first rows without a digit or a partner may be headers, and an outer join would keep them: ask.
$ printf 'town,land_code\nOslo,NO\nLyon,FR\n' >t.csv && printf 'code,land\nNO,Norway\nFR,France\n' >l.csv && mrlens run join t.csv l.csv --join left
! --header

# Tables typed with spaces, named the wrong way round: ask, and do not match "Oslo" with a shop's first word.
$ printf 'id town\n1 Oslo\n2 Lyon\n' >p.txt && printf 'shop place\nLyon Books 2\nOslo Fish Market 1\nCorner Bakery 2\n' >s.txt && mrlens run join p.txt s.txt
! p.txt
! s.txt
! --on

$ printf 'name,n\na,"12,426"\nb,"1,158"\nc,776\n' >t.csv && mrlens run sort t.csv --column n
! --decimal

$ printf 'name,n\na,"12,426"\nb,"1,158"\nc,776\n' >t.csv && mrlens run sort t.csv --column n --decimal .
  1	776
  2	1,158
  3	12,426

# What pandas writes for one column.
$ printf ',score\n0,30\n1,10\n2,20\n' >t.csv && mrlens run sort t.csv --column score
  1	10
  2	20
  3	30

# Jobs that read lines can be told of a header, and can skip the records that they fail on.
$ printf 'town,temp\nOslo,4\nOslo,4\n' >t.csv && mrlens run dedup t.csv t.csv --header
  town,temp
  Oslo,4

$ printf 'town,temp\nOslo,4\nOslo,6\n' >t.csv && mrlens run mean t.csv --header
  Oslo	5.0

$ printf 'Oslo,4\nOslo,?\nOslo,6\n' >t.csv && mrlens run mean t.csv --skip-bad
  Oslo	5.0

$ python3 -c 'import bz2; open("t.bz2", "wb").write(bz2.compress(b"x\nx\n"))' && mrlens run wordcount t.bz2
  x	2

$ python3 -c 'import lzma; open("t.packed", "wb").write(lzma.compress(b"x\n"))' && mrlens run wordcount t.packed
! xz

$ mrlens run wordcount --lines 5-2
! --lines
? 2

# A later round reads what the earlier one wrote: no quotes, comments or guessed header.
$ echo '# "a" +--+ " x,y x,y' >b.txt && mrlens run wordcount b.txt -r 3 --then sort --column 2 | cut -f2 | paste -sd,
  1,1,1,1,2

$ printf 'id,note\n1,"up\ndown"\n2,"""a"\n3,"b"""\n' >l.csv && printf 'id,n\n1,5\n2,4\n3,6\n' >r.csv && mrlens run join l.csv r.csv --on id -r 3 --then sort --column n | cut -f2 | paste -sd,
  4,5,6

$ printf 'a b\nb c\nc d\nd e\n' >f.txt && mrlens run self-join f.txt -r 2 --rounds 2 | sort
  a	e
  grandchild	grandparent

# Lines that a job did not cut into cells are read as a user's file is.
$ printf 'b,2\na,10\n' >t.csv && mrlens run streaming -input t.csv -mapper cat -reducer cat --then sort --column 2
  1	2
  2	10

$ printf 'town;n\nOslo;4\nOslo;4\nAlta;3\n' >t.csv && mrlens run dedup t.csv --header -r 2 --then sort --column n
  1	3
  2	4

$ printf 'h\na\nb\n' >t.txt && for n in 1 2 3 4; do mrlens run wordcount t.txt --header --split-size $n | paste -sd,; done | sort -u
  a	1,b	1

$ printf 'h\na\n' >t.txt && mrlens run streaming -input t.txt -mapper cat -reducer NONE --header | cut -f1
  a

$ printf 'h\na\n' >a.txt && printf 'b\nc\n' >b.txt && mrlens run dedup a.txt b.txt --header
! b.txt
! --header

# Quotes between tabs: around a cell, around a tab, and as inch marks in rows of several widths.
$ printf '"id"\t"note"\n1\t"a\tb"\n2\t"c"\n' >l.tsv && printf 'id,n\n1,5\n2,6\n' >r.csv && mrlens run join l.tsv r.csv --on id
  note	n
  "a	b"	5
  c	6

$ printf '5\t"Open\n6\tShut\tx\n7\t12"\ty\n' >t.tsv && mrlens run sort t.tsv --column 1 | cut -f2 | paste -sd,
  5,6,7

$ printf 'id\tnote\tn\n1\t"up\ndown"\t5\n' >t.tsv && mrlens run sort t.tsv --column n
  1	5

# Decimal commas settle a tie with semicolons, and so does the column that holds numbers.
$ printf 'pen;2,50\nink;1,75\n' >t.csv && mrlens run sort t.csv --column 2
  1	1,75
  2	2,50

$ printf '2,a|b\n1,c|d\n' >t.csv && mrlens run sort t.csv --column 1 | cut -f2 | paste -sd,
  1,2

$ printf '1.234\n2,5\n1,234\n' >n.txt && mrlens run sort n.txt --decimal , | cut -f2 | paste -sd' '
  1,234 2,5 1.234

# A comment that holds the names asked for is the header.
$ printf '# by hand, "today\n#code\tland\nNO\tNorway\n#\nFR\tFrance"\n' >l.tab && printf 'code,n\nNO,1\n' >r.csv && mrlens run join l.tab r.csv --on code
  land	n
  Norway	1

$ printf '# parent child\nBo Ada\nCy Bo\n' >f.txt && mrlens run self-join f.txt
  grandchild	grandparent
  Ada	Cy

$ printf '# a,b\n1,5\n2,4\n' >t.csv && mrlens run sort t.csv --column 2 --header | cut -f2 | paste -sd,
  4,5

$ printf 'n,name,note\n3,a\n1\n2,c\n' >t.csv && mrlens run sort t.csv --column 1 | cut -f2 | paste -sd,
  1,2,3

$ printf '# zones\n#code\tzone\t\t\tnote\nAD\tAndorra\nAE\tDubai\tmost\n' >z.tab && printf 'code,n\nAE,2\n' >n.csv && mrlens run join z.tab n.csv --on code
  zone	note	n
  Dubai	most	2

$ printf '```csv\nchild,parent\nAda,Bo\nBo,Cy\n```\n' >f.md && mrlens run self-join f.md
  grandchild	grandparent
  Ada	Cy

$ printf '1::Owl::A|B\n2::Fox::A|C\n' >m.dat && printf '2::4\n' >r.dat && mrlens run join m.dat r.dat --on 1
  Fox	A|C	4

# A missing number in the first row is no header.
$ printf 'pen,NaN\nink,7\ncup,4\n' >p.csv && mrlens run sort p.csv --column 2
! p.csv:1

# Tabs that only line up columns leave off no cells.
$ printf 'a\t\t1\nb\t\t2\nlong name\t3\n' >l.txt && printf 'b\tx\n' >r.txt && mrlens run join l.txt r.txt --on 1
! l.txt:3

# Skipping is no cure when most rows are bad.
$ printf 'a,x\nb,y\nc,1\nd,z\n' >t.csv && mrlens run sort t.csv --column 2 2>log; grep -o -e --skip-bad -e 'Most rows' log
  Most rows

$ python3 -c 'print("1," * 100000 + "1")' >t.csv && mrlens run sort t.csv --column 1
! t.csv:1
! 100,000 columns

$ echo x >a.txt && tar czf a.tgz a.txt && mrlens run streaming -input a.tgz -mapper cat
! a.tgz
! tar

$ python3 -c 'import bz2; open("t.bz2", "wb").write(bz2.compress(b"x\n") + bz2.compress(b"y\n"))' && mrlens run streaming -input t.bz2 -mapper cat -reducer 'wc -l' | tr -d ' \t'
  2

# Input that shrinks while the mappers read it leaves nothing behind.
$ seq 1000000 >big.txt && mrlens run streaming -input big.txt -output out -mapper "sh -c ': >$PWD/big.txt; wc -l'" 2>log; echo $?; grep -c shrank log; ls -A | grep -c -e '^out$' -e unfinished || true
  1
  1
  0

# Between tabs, the file shows whether its quotes are quoting. In a job's output they are text.
$ printf 'say "hi" hi\n' >z.txt && printf 'hi\tgreeting\n' >d.tsv && mrlens run wordcount z.txt -o z 2>log && mrlens run join z d.tsv --on 1 --keep-key | tr '\t' ,
  hi,1,greeting

$ printf '"hi"\t1\nhi\t2\nsay\t3\n' >l.tsv && printf 'ho\tx\nhi\tgreeting\n' >d.tsv && mrlens run join l.tsv d.tsv --on 1 | tr '\t' ,
  2,greeting

$ printf '"hi"\t1\n"as-is",\t2\nsay\t3\n' >l.tsv && printf 'say\tverb\nhi\tgreeting\n' >d.tsv && mrlens run join l.tsv d.tsv --on 1 | tr '\t' ,
  3,verb

$ printf '"word"\t"n"\n"hi"\t1\n"say"\tNA\n' >l.tsv && printf 'word,kind\nhi,greeting\n' >d.csv && mrlens run join l.tsv d.csv --on word | tail -1 | tr '\t' ,
  1,greeting

$ printf 'id\tname\n1\t"Ng, Al"\n2\tBo\n' >l.tsv && printf 'id,n\n1,5\n' >r.csv && mrlens run join l.tsv r.csv --on id | tail -1 | tr '\t' '|'
  Ng, Al|5

$ printf 'go\t1\n"hi"\t2\nsay\t3\n' >l.tsv && printf 'hi\tgreeting\n' >d.tsv && mrlens run join l.tsv d.tsv --on 1
! l.tsv:2
! --quotes
! --no-quotes

$ printf 'go\t1\n"hi"\t2\nsay\t3\n' >l.tsv && printf 'hi\ta\n"hi"\tb\nso\tc\n' >d.tsv && for reading in --quotes --no-quotes; do mrlens run join l.tsv d.tsv --on 1 $reading | cut -f2 | paste -sd,; done
  a,b
  b

# Quotes in a column that the job does not read are no doubt.
$ printf 'go\t3\n"hi"\t2\nsay\t1\n' >t.tsv && mrlens run sort t.tsv --column 2 | cut -f2 | paste -sd,
  1,2,3

# A header that is narrower than its rows is the cause, not a missing name.
$ printf 'id,name\n1,Al,Smith\n2,Bo,Jones\n3,Cy,Li\n' >y.csv && mrlens run sort y.csv --column id
! y.csv:1: the header has 2 cells, but the rows have 3

$ printf 'child,parent\nAl,Ng,Bo\nBo,Ng,Cy\nCy,Li,Di\n' >y.csv && mrlens run self-join y.csv
! y.csv:1: the header has 2 cells, but the rows have 3

# The rules of docs/input.md, one kind of file at a time.

# A quoted line break across every split, and quoted again on output.
$ printf 'child,parent\r\n"Ada\r\nNg",Bo\r\nBo,"Cy\tLi"\r\n' >f.csv && for n in $(seq 40); do mrlens run self-join f.csv --split-size $n | paste -sd'|'; done | sort -u
  grandchild	grandparent|"Ada|Ng"	"Cy	Li"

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
$ printf 'id,name,note\n1,Ann\n2,Bo\n3,Cy,vip\n' > a.csv; mrlens run sort a.csv --column id
! a.csv:2
! has 2 cells, but the table has 3 columns

# An empty first column is ignored, whether the key is named or numbered.
$ printf ',id,a,\n,1,x,\n' > a.csv; printf 'id,b\n1,y\n' > b.csv; mrlens run join a.csv b.csv --on 2=id
  a	b
  x	y

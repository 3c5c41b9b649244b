# The bundled Python jobs. Each answer is worked out from the sample, or by another program.

$ mrlens run mean --combiner -m 3
  Lima	19.0
  Oslo	6.0
  Rome	23.0

$ mrlens run inverted-index
  at	["hen.txt", "owl.txt"]
  fox	["fox.txt"]
  hen	["fox.txt", "hen.txt"]
  hunts	["fox.txt", "owl.txt"]
  night	["hen.txt", "owl.txt"]
  owl	["owl.txt"]
  sleeps	["hen.txt", "owl.txt"]
  the	["fox.txt", "hen.txt", "owl.txt"]

$ mrlens run secondary-sort -r 2 --value-order reversed
  2024	[-6, 11, 30]
  2026	[8, 21]
  2025	[-3, 9, 27]

$ mrlens run map-side-join
  Ada	pen	2.50
  Bo	cup	4.25
  Ada	ink	7.00
  Dee	pen	2.50
  Bo	ink	7.00

$ mrlens run top-n -m 4
  Hana	99
  Bo	95
  Finn	90

$ mrlens run common-friends
  Ada	Bo	["Cy"]
  Ada	Cy	["Bo", "Dee"]
  Ada	Dee	["Cy"]
  Bo	Cy	["Ada"]
  Cy	Dee	["Ada"]
  Dee	Eli	[]

$ mrlens run pairs --combiner -r 1
  bun	egg	1
  bun	jam	2
  bun	tea	3
  egg	bun	1
  egg	jam	1
  egg	tea	2
  jam	bun	2
  jam	egg	1
  jam	tea	3
  tea	bun	3
  tea	egg	2
  tea	jam	3

$ mrlens run stripes -r 1
  bun	egg	1
  bun	jam	2
  bun	tea	3
  egg	bun	1
  egg	jam	1
  egg	tea	2
  jam	bun	2
  jam	egg	1
  jam	tea	3
  tea	bun	3
  tea	egg	2
  tea	jam	3

$ mrlens run in-mapper -r 1
  bun	egg	1
  bun	jam	2
  bun	tea	3
  egg	bun	1
  egg	jam	1
  egg	tea	2
  jam	bun	2
  jam	egg	1
  jam	tea	3
  tea	bun	3
  tea	egg	2
  tea	jam	3

$ mrlens run matrix -r 1
  1	1	40
  1	2	38
  1	3	35
  2	1	21
  2	2	21
  2	3	20
  3	1	50
  3	2	38
  3	3	21

$ mrlens run matrix-rows -r 1
  1	1	40
  1	2	38
  1	3	35
  2	1	21
  2	2	21
  2	3	20
  3	1	50
  3	2	38
  3	3	21

# 65223 // 5 is 13044, so the last range ends below 65220. 60000 is in it, and 65223 is in none.
$ printf '65223\n60000\n2\n' > n.txt; mrlens run broken-bound n.txt -r 5
  1	2
  2	65223
  1	60000

# The fixed point of the four equations: blog = .05, shop = .05 + .4 home, news = 1.4 shop, home = .05 + .8 (news + shop / 2 + blog).
$ mrlens run pagerank --rounds 30 | awk '{ printf "%s %.3f\n", $1, $2 }'
  blog 0.050
  home 0.423
  news 0.307
  shop 0.219

# The ranks sum to 1 after every round.
$ for n in 1 2 3 10; do mrlens run pagerank --rounds $n | awk '{ sum += $2 } END { printf "%.5f\n", sum }'; done
  1.00000
  1.00000
  1.00000
  1.00000

# So they do for any number of pages, and for a graph whose ranks all start at 1.
$ printf 'a 1 b c\nb 1 c\nc 1 a' > g.txt; for n in 1 3; do mrlens run pagerank g.txt --rounds $n | awk '{ sum += $2 } END { printf "%.4f\n", sum }'; done
  1.0000
  1.0000

# A header is no record of a table, so each row of a join is sent once.
$ mrlens trace join | tail -1 | grep -o '"replication_rate":[0-9.]*'
  "replication_rate":1.0

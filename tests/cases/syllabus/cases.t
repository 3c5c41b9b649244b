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
  2024	[30, 11, -6]
  2026	[21, 8]
  2025	[27, 9, -3]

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

# The fixed point of the four equations: blog = .15, shop = .15 + .425 home, news = 1.425 shop, home = .15 + .85 (news + shop / 2 + blog).
$ mrlens run pagerank --rounds 30 | awk '{ printf "%s %.3f\n", $1, $2 }'
  blog 0.150
  home 1.717
  news 1.254
  shop 0.880

# Text as a sort key, whole rows, and a join's key of several columns.

# Bytes decide, and a line of several words is one name.
$ printf 'ada\nÉmile Zola\nZoe B C\n"Smith, J"\n' | mrlens run sort - --text -r 2
  1	Smith, J
  2	Zoe B C
  3	ada
  4	Émile Zola

$ printf 'Full name\nBo Li\nAda King\n' | mrlens run sort - --text --column 'full name' --keep-rows
  rank	Full name
  1	Ada King
  2	Bo Li

$ mrlens partitions sort orders.csv --column day --text --json | json 'j["partitioner"], j["sorted"]'
  sample True

$ mrlens run sort orders.csv --column day --text --partitioner range -r 2
! needs numbers

# A word above dates is a header. One that only another column speaks for is in doubt.
$ mrlens run sort orders.csv --column 1 --text | tail -1
  4	2025-11-30

$ mrlens run sort orders.csv --column 2 --text
! orders.csv:1
! --header

$ mrlens run sort orders.csv --column day --keep-rows
! orders.csv:2
! --text

# Quoted cells, an empty key, a short row, and ties across mappers and reducers.
$ printf 'n;who;note\n1;b;"x;y"\n2;;z\n3;"a\tb";"p\nq"\n4;b\n' >t && mrlens run sort t --column who --text --keep-rows -m 3 -r 2
  rank	n	who	note
  1	2		z
  2	3	"a	b"	"p
  q"
  3	1	b	x;y
  4	4	b	

$ printf 'b 2,50\na 1,5\nc 2,5\n' | mrlens run sort - --column 2 --keep-rows --separator blank
  1	a	1,5
  2	b	2,50
  3	c	2,5

$ printf '10\n9\n' | mrlens run sort - --keep-rows
  1	9
  2	10

# The files of one table are aligned by name.
$ printf 'k,a,b\n2,x,y\n' >1.csv && printf 'b,k,a\nq,1,p\n' >2.csv && mrlens run sort 1.csv 2.csv --column k --keep-rows
  rank	k	a	b
  1	1	p	q
  2	2	x	y

$ : >empty && mrlens run sort empty --text --keep-rows && mrlens run join empty prices.csv --on country,sku --join right --keep-key
  FR	cup		4.00
  FR	pen		2.00
  US	pen		1.50

$ mrlens run join orders.csv prices.csv --on country,sku --keep-key --then sort --column price --keep-rows
  rank	country	sku	day	amount	price
  1	US	pen	2025-03-01	2	1.50
  2	FR	pen	2025-11-30	7	2.00

# Cells do not run together, and a key with an empty one matches nothing.
$ printf 'a|b|x\nab|c|1\na|bc|2\na||3\n' >l && printf 'y\td\tc\n4\tbc\ta\n5\t\ta\n' >r && mrlens run join l r --on 'a, b=c,d' --join full --keep-key
  a	b	x	y
  a		3	
  a			5
  a	bc	2	4
  ab	c	1	

$ mrlens run join orders.csv prices.csv --on 2,3=1,2 --header
  day	amount	price
  2025-11-30	7	2.00
  2025-03-01	2	1.50

$ mrlens run join orders.csv prices.csv --on 2,3=1,2
! --on 'country,sku'

$ printf '"Name, first",x\nAda,1\n' >l && printf 'y;Name, first\n2;Ada\n' >r && mrlens run join l r --on 'Name, first'
  x	y
  1	2

$ mrlens run join orders.csv prices.csv --on country,sku=sku
! 2 columns of the left table
! 1 of the right

$ mrlens run join orders.csv prices.csv --on country,size
! no header with a column "size"

$ mrlens run join orders.csv prices.csv --on country,
! no column beside it

$ mrlens partitions join orders.csv prices.csv --on country,sku --boundaries '(FR, pen)' --json | json 'j["loads"]'
  [2, 5]

$ mrlens run wordcount orders.csv --text
! --text would do nothing
? 2

$ mrlens run join orders.csv prices.csv --on sku --keep-rows
! --keep-rows would do nothing
? 2

$ mrlens run sort orders.csv --column day --text --decimal ,
! --decimal would do nothing

$ mrlens check sort orders.csv --column day --text | cut -d. -f1 && mrlens check join orders.csv prices.csv --on country,sku | cut -d. -f1
  No findings
  No findings

# Where output rows came from. The expected lines follow from the inputs.

$ mrlens trace self-join --row 'Tom Mary' | json '*j["sources"]'
  family.txt:2 family.txt:6

$ mrlens trace wordcount a.txt --then by_count.py --row '1   elk hen' | json '*j["sources"]'
  a.txt:2 a.txt:4

$ mrlens trace wordcount a.txt --combiner -m 2 --then by_count.py --row '2 fox' | json '*j["sources"]'
  a.txt:1 a.txt:3

# Only the last round's files have their plain names.
$ mrlens trace wordcount a.txt -r 1 --then by_count.py --row '2 fox' | json '*(r["rows"][0]["file"] for r in j["path"])'
  part-r-00000 round-1/part-r-00000

$ mrlens trace wordcount a.txt --row 'fox 3'
! no row "fox 3"
! nearest is --row 'fox 2'

# One object for each row with the text.
$ mrlens trace streaming -input a.txt -mapper 'sed s/.*/x/' -numReduceTasks 0 --row x | grep -c sources
  4

# A header is no row, and a quoted line break makes one row two lines.
$ mrlens trace join people.csv towns.csv --on town -r 1 --then lines.py --row 'Cy Bern 1' | json '*j["sources"]'
  people.csv:5 towns.csv:4

$ mrlens trace join people.csv towns.csv --on town -r 1 --then lines.py --row 'Berg" Lund 1' | json '*j["sources"]'
  people.csv:3 towns.csv:3

# A row that is written at a task's end may come from all of that task's input.
$ mrlens trace wordcount a.txt -r 1 --then at_end.py --row 'words 4' | json '*j["sources"], j["path"][0]["whole_task"]'
  a.txt:1 a.txt:2 a.txt:3 a.txt:4 True

# A line that a mapper remembers is a source of the rows of later lines.
$ mrlens trace sections.py sections.txt -m 1 --row 'hen birds' | json '*j["sources"]'
  sections.txt:1 sections.txt:3

# A program that is not Python is known only task by task.
$ mrlens trace streaming -input a.txt -mapper cat -reducer cat -m 2 --row elk | json '"a.txt:4" in j["sources"]'
  True

# Any point may have moved a centre that the next round reads. Each line is named once.
$ mrlens trace kmeans.py points.txt --feed centres.txt --rounds 2 --row '0 2.0' | json 'len(j["sources"]) == len(open("points.txt").readlines()), j["path"][0]["side_file"]'
  True True

# Streaming programs in Python are seen line by line. Expected results follow from a.txt.

$ mrlens trace streaming -input a.txt -mapper map.py -reducer reduce.py --row 'fox 2' | json '*j["sources"]'
  a.txt:1 a.txt:3

$ mrlens trace streaming -input a.txt -mapper 'python3 map.py' -reducer reduce.py -m 1 | grep -c '"kind":"record"'
  4

# The usual reducer writes a total after it reads the next key, and the last at its end.
$ mrlens trace streaming -input a.txt -mapper map.py -reducer reduce.py | grep '"phase":"reduce"' | grep '"code"' |
> while read -r step; do echo "$step" | json 'j["data"].get("key", "end"), j["code"], *j["data"]["rows"][0].split()'; done
  fox reduce.py:9 elk 1
  hen reduce.py:9 fox 2
  owl reduce.py:9 hen 1
  end reduce.py:13 owl 3

$ mrlens trace streaming -input a.txt -mapper map.py -reducer grouped.py | grep -c 'Only on reading'
  3

$ for style in readline input fileinput csv buffer; do mrlens trace streaming -input a.txt -mapper "styles.py $style" -reducer grouped.py -m 1 --row 'fox 2' | json '*j["sources"]'; done | uniq -c | xargs
  5 a.txt:1 a.txt:3

# A program that cannot be followed is one step, and says why.
$ for mapper in 'styles.py read' 'styles.py readlines' 'styles.py wrapped' 'styles.py opened' 'sh -c "python3 map.py | sort"' 'sed s/$/\t1/'; do
> mrlens trace streaming -input a.txt -mapper "$mapper" -m 1 | grep '"map-task"' | json 'j["sentence"].split("since ")[-1]'; done
  styles.py reads all its input at once.
  styles.py reads all its input at once.
  styles.py reads in blocks, as a re-wrapped stdin does.
  styles.py reads no line through sys.stdin.
  its command is a pipeline.
  sed is not a Python program.

$ mrlens trace streaming -input a.txt -mapper map.py -reducer 'uniq -c' -m 1 | grep -oE '"kind":"(record|reduce)[^"]*' | cut -d'"' -f4 | uniq -c | xargs
  4 record 1 reduce-task

# This mapper writes for line 2 when it has read line 3.
$ mrlens trace streaming -input a.txt -mapper late.py -reducer reduce.py -m 1 --row 'hen 1' | json '*j["sources"]'
  a.txt:1 a.txt:2 a.txt:3

# A row that starts with no key may come from any key that was read.
$ mrlens trace streaming -input a.txt -mapper map.py -reducer 'grouped.py count-first' --row '1 elk' | json '*j["sources"]'
  a.txt:1 a.txt:3 a.txt:4

$ mrlens run streaming -input a.txt -mapper dies_on_hen.py
! dies_on_hen.py:5
! a.txt:2

$ mrlens run streaming -input a.txt -mapper map.py -reducer dies_on_hen.py
! dies_on_hen.py:5
! line 4 of its input

# The user's own sitecustomize still runs, and PYTHONPATH is as it was.
$ mkdir site && echo 'import builtins; builtins.mark = "ran"' >site/sitecustomize.py
> echo 'import os, sys; [print(mark, os.environ["PYTHONPATH"], sep="\t") for line in sys.stdin]' >env.py
> mrlens trace streaming -input a.txt -mapper 'python3 env.py' -cmdenv PYTHONPATH=site -m 1 | grep '"kind":"record"' | tail -1 | json '*j["data"]["pairs"][0].values()'
  ran site

# madoop's partitioner.
$ mrlens run streaming -input a.txt -mapper map.py -reducer reduce.py -partitioner ./first_letter.py -numReduceTasks 2 -output out && parts out
  [part-00000]
  elk	1
  fox	2
  [part-00001]
  hen	1
  owl	3

$ echo 'sed s/.*/7/' >seven.sh && mrlens run streaming -input a.txt -mapper map.py -partitioner seven.sh -numReduceTasks 2
! a number from 0 to 1

$ mrlens run streaming -input a.txt -mapper map.py -partitioner org.example.ByYear
! not supported
? 2

$ mrlens check streaming -input a.txt -mapper map.py -reducer reduce.py -partitioner first_letter.py | grep -c 'only madoop'
  1
? 1

# A share of the total starts with its key, and yet depends on every other key.
$ printf 'import sys\nkeys = [line.split()[0] for line in sys.stdin]\nfor key in sorted(set(keys)):\n    print(key, 100 * keys.count(key) // len(keys))\n' >share.py
> mrlens trace streaming -input a.txt -mapper map.py -reducer 'python3 share.py' --row 'elk 14' | json '*j["sources"]'
  a.txt:1 a.txt:2 a.txt:3 a.txt:4

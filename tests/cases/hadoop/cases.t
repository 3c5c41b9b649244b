# Part files and counters recorded from Hadoop 3.5.0 with bench/HadoopJobs.java.
# The header line of a join is added to part 0 afterwards, and is not counted.

$ mrlens run wordcount words.txt -r 1 -o out --counters 2>log && parts out && record_counters log
  [part-r-00000]
  THE	1
  Zoë	1
  and	2
  café	1
  end	1
  fox	6
  naïve	1
  owl	3
  the	4
  zebra	1
  上海	1
  北京	2
  서울	1
  ～	1
  😀	2
  Combine output records=0
  Map input records=8
  Map output records=28
  Reduce input groups=15
  Reduce output records=15

$ mrlens run wordcount words.txt -r 4 -o out --counters 2>log && parts out && record_counters log
  [part-r-00000]
  THE	1
  the	4
  😀	2
  [part-r-00001]
  café	1
  zebra	1
  [part-r-00002]
  Zoë	1
  and	2
  end	1
  fox	6
  [part-r-00003]
  naïve	1
  owl	3
  上海	1
  北京	2
  서울	1
  ～	1
  Combine output records=0
  Map input records=8
  Map output records=28
  Reduce input groups=15
  Reduce output records=15

$ mrlens run wordcount words.txt -r 3 --combiner --split-size 40 -o out --counters 2>log && parts out && record_counters log
  [part-r-00000]
  end	1
  owl	3
  北京	2
  [part-r-00001]
  THE	1
  café	1
  fox	6
  naïve	1
  the	4
  서울	1
  😀	2
  [part-r-00002]
  Zoë	1
  and	2
  zebra	1
  上海	1
  ～	1
  Combine output records=18
  Map input records=8
  Map output records=28
  Reduce input groups=15
  Reduce output records=15

$ mrlens run wordcount boundary.txt -r 1 --combiner --split-size 4 -o out --counters 2>log && parts out && record_counters log
  [part-r-00000]
  aaa	6
  Combine output records=5
  Map input records=6
  Map output records=6
  Reduce input groups=1
  Reduce output records=1

$ mrlens run wordcount boundary.txt -r 1 --combiner --split-size 11 -o out --counters 2>log && parts out && record_counters log
  [part-r-00000]
  aaa	6
  Combine output records=2
  Map input records=6
  Map output records=6
  Reduce input groups=1
  Reduce output records=1

$ mrlens run dedup visits1.txt visits2.txt -r 3 -o out --counters 2>log && parts out && record_counters log
  [part-r-00000]
  03-01 ana b
  03-02 Bo
  03-03 李
  [part-r-00001]
  03-01 ana
  03-04 émile
  [part-r-00002]
  03-02 bo
  Combine output records=0
  Map input records=9
  Map output records=9
  Reduce input groups=6
  Reduce output records=6

$ mrlens run dedup visits1.txt visits2.txt -r 2 --combiner -o out --counters 2>log && parts out && record_counters log
  [part-r-00000]
  03-01 ana
  03-01 ana b
  03-02 Bo
  03-02 bo
  03-04 émile
  [part-r-00001]
  03-03 李
  Combine output records=8
  Map input records=9
  Map output records=9
  Reduce input groups=6
  Reduce output records=6

$ mrlens run sort signed.txt -r 4 -o out --counters 2>log && parts out && record_counters log
  [part-r-00000]
  1	-100
  2	-51
  [part-r-00001]
  3	-50
  4	-1
  [part-r-00002]
  5	0
  6	7
  7	7
  8	7
  9	49
  [part-r-00003]
  10	50
  11	99
  12	100
  Combine output records=0
  Map input records=12
  Map output records=12
  Reduce input groups=10
  Reduce output records=12

$ mrlens run sort tiny.txt -r 5 -o out --counters 2>log && parts out && record_counters log
  [part-r-00000]
  1	0
  [part-r-00001]
  2	1
  [part-r-00002]
  3	2
  4	2
  [part-r-00003]
  [part-r-00004]
  Combine output records=0
  Map input records=4
  Map output records=4
  Reduce input groups=3
  Reduce output records=4

$ mrlens run sort wide.txt -r 3 -o out --counters 2>log && parts out && record_counters log
  [part-r-00000]
  1	-2147483648
  2	-1
  3	4
  4	5
  5	8
  6	12
  7	2147483648
  8	4294967301
  [part-r-00001]
  [part-r-00002]
  9	1099511627776
  Combine output records=0
  Map input records=9
  Map output records=9
  Reduce input groups=9
  Reduce output records=9

$ mrlens run sort wide.txt -r 3 --partitioner hash -o out --counters 2>log && parts out | cut -f2 && record_counters log
  [part-r-00000]
  -2147483648
  12
  2147483648
  1099511627776
  [part-r-00001]
  -1
  4
  [part-r-00002]
  5
  8
  4294967301
  Combine output records=0
  Map input records=9
  Map output records=9
  Reduce input groups=9
  Reduce output records=9

$ mrlens run self-join family.tsv -r 3 -o out --counters 2>log && parts out && record_counters log
  [part-r-00000]
  grandchild	grandparent
  Tom	Alice
  Tom	Jesse
  Jone	Alice
  Jone	Jesse
  Tom	Mary
  Tom	Ben
  Jone	Mary
  Jone	Ben
  [part-r-00001]
  Philip	Alice
  Philip	Jesse
  Mark	Alice
  Mark	Jesse
  [part-r-00002]
  Combine output records=0
  Map input records=15
  Map output records=28
  Reduce input groups=12
  Reduce output records=12

$ mrlens run self-join family.tsv -r 5 --split-size 50 -o out --counters 2>log && parts out && record_counters log
  [part-r-00000]
  grandchild	grandparent
  Philip	Alice
  Philip	Jesse
  Mark	Alice
  Mark	Jesse
  [part-r-00001]
  [part-r-00002]
  [part-r-00003]
  Tom	Alice
  Tom	Jesse
  Jone	Alice
  Jone	Jesse
  [part-r-00004]
  Tom	Mary
  Tom	Ben
  Jone	Mary
  Jone	Ben
  Combine output records=0
  Map input records=15
  Map output records=28
  Reduce input groups=12
  Reduce output records=12

$ mrlens run join factory.tsv address.tsv -r 2 -o out --counters 2>log && parts out && record_counters log
  [part-r-00000]
  factoryname	addressname
  Beijing Red Star	Beijing
  Beijing Rising	Beijing
  Bank of Beijing	Beijing
  Shenzhen Thunder	Shenzhen
  Tencent	Shenzhen
  [part-r-00001]
  Guangzhou Honda	Guangzhou
  Guangzhou Development Bank	Guangzhou
  Combine output records=0
  Map input records=13
  Map output records=11
  Reduce input groups=4
  Reduce output records=7

$ mrlens run join staff.tsv rooms.tsv -r 3 -o out --counters 2>log && parts out && record_counters log
  [part-r-00000]
  [part-r-00001]
  Bo	12:30 hall
  Ana	3 West
  Ana	4 East
  Cy	3 West
  Cy	4 East
  [part-r-00002]
  Di	x
  Combine output records=0
  Map input records=9
  Map output records=9
  Reduce input groups=4
  Reduce output records=6


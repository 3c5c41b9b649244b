# NumPy's values are written whole.

$ mrlens run arrays.py one.txt
  mean	[0.125, 1.125, 2.125, 3.125, 4.125, 5.125, 6.125, 7.125, 8.125, 9.125, 10.125, 11.125]
  list	[3, 1.5]

$ cat >j.py <<'EOF'
> import numpy
> def mapper(o, line):
>     yield numpy.float32(0.5), numpy.arange(2000)
> def reducer(key, arrays):
>     yield key, sum(arrays)
> EOF
> mrlens run j.py one.txt | tr , '\n' | sed -n '1p;$=;$p'
  0.5	[0
  2000
   5997]

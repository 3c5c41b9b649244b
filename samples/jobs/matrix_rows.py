"""C = A x B, with one reduce call for each row of C."""

N = 3  # rows, and columns, of each matrix


def mapper(offset, line):
    name, *numbers = line.split()
    row, col, x = map(int, numbers)
    assert 1 <= row <= N and 1 <= col <= N, "count from 1 to N"
    if name == "A":
        yield row, ("A", row, col, x)
    else:
        for k in range(1, N + 1):
            yield k, ("B", row, col, x)


def reducer(row, values):
    a = {j: x for name, i, j, x in values if name == "A"}
    b = {(j, k): x for name, j, k, x in values if name == "B"}
    for k in range(1, N + 1):
        yield (row, k), sum(a[j] * b.get((j, k), 0) for j in a)

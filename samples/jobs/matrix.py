"""C = A x B, with one reduce call for each cell of C."""

N = 3  # rows, and columns, of each matrix


def mapper(offset, line):
    name, *numbers = line.split()
    row, col, x = map(int, numbers)
    assert 1 <= row <= N and 1 <= col <= N, "count from 1 to N"
    for k in range(1, N + 1):
        if name == "A":
            yield (row, k), ("A", col, x)
        else:
            yield (k, col), ("B", row, x)


def reducer(cell, values):
    a = {j: x for name, j, x in values if name == "A"}
    b = {j: x for name, j, x in values if name == "B"}
    yield cell, sum(a[j] * b[j] for j in a if j in b)

"""C = A x B, with one reduce call for each cell of C."""

N = 3  # rows, and columns, of each matrix


def read(line):
    name, row, col, x = line.split()
    if not (1 <= int(row) <= N and 1 <= int(col) <= N):
        raise ValueError(f"rows and columns go from 1 to N = {N}")
    return name, int(row), int(col), int(x)


def mapper(offset, line):
    name, row, col, x = read(line)
    for k in range(1, N + 1):
        if name == "A":
            yield (row, k), ("A", col, x)
        else:
            yield (k, col), ("B", row, x)


def reducer(cell, values):
    a = {j: x for name, j, x in values if name == "A"}
    b = {j: x for name, j, x in values if name == "B"}
    yield cell, sum(a[j] * b[j] for j in a if j in b)

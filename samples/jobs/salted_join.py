"""Joins a large CSV table to a small one, and splits its hot keys."""

import csv
from zlib import crc32

HOT_KEYS = {"hotel"}
SALTS = 3  # groups for each hot key
KEY_COLUMN = {"large": 1, "small": 0}  # counted from 0
SKIP_HEADERS = True


def mapper(offset, line, context):
    if line.strip() == "" or (SKIP_HEADERS and offset == 0):
        return
    table = "large" if context.input == 0 else "small"
    row = next(csv.reader([line]))
    key = row.pop(KEY_COLUMN[table])
    if key in HOT_KEYS and table == "large":
        # A hash, not a random number: a rerun must pick the same salt.
        salt = crc32(str(offset).encode()) % SALTS
        yield (key, salt), (table, *row)
    elif key in HOT_KEYS:
        for salt in range(SALTS):
            yield (key, salt), (table, *row)
    elif key != "":
        yield (key, 0), (table, *row)


def reducer(salted_key, rows):
    large_rows = [row[1:] for row in rows if row[0] == "large"]
    small_rows = [row[1:] for row in rows if row[0] == "small"]
    for large in large_rows:
        for small in small_rows:
            yield large, small

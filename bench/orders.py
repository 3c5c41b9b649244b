"""One variant on the orders, on one library peer, output in key order: orders.py PEER JOB OUT ORDERS [PRICES]"""

import sys

peer, job, out, *files = sys.argv[1:]
ORDERS = dict(id="bigint", day="string", customer="string", country="string", sku="string", cents="bigint")
PRICES = dict(country="string", sku="string", price="bigint")
tables = dict(zip(["orders", "prices"], zip(files, [ORDERS, PRICES])))
has_header = job != "sort-text"

if peer == "duckdb":
    import duckdb

    # The ids rise, so they keep equal keys in input order.
    query = {
        "sort-text": "select row_number() over (), * from (select customer from orders order by customer)",
        "sort-rows": "select row_number() over () as rank, * from (from orders order by cents, id)",
        "join-columns": "select id, day, customer, cents, price from orders join prices using (country, sku) "
        "order by country, sku",
    }[job]
    duckdb.sql("set enable_progress_bar=false")
    for name, (file, types) in tables.items():
        duckdb.sql(f"create view {name} as from read_csv('{file}', header=true, auto_detect=false, columns={types})")
    duckdb.sql(f"copy ({query}) to '{out}' (sep '\t', header {has_header}, quote '')")

elif peer == "polars":
    import polars as pl

    TYPES = {"bigint": pl.Int64, "string": pl.String}
    scans = {
        name: pl.scan_csv(file, schema={column: TYPES[kind] for column, kind in types.items()})
        for name, (file, types) in tables.items()
    }
    if job == "sort-text":
        plan = scans["orders"].select("customer").sort("customer").with_row_index(offset=1)
    elif job == "sort-rows":
        plan = scans["orders"].sort("cents", maintain_order=True).with_row_index("rank", offset=1)
    else:
        key = ["country", "sku"]
        plan = scans["orders"].join(scans["prices"], on=key).sort(key).drop(key)
    plan.sink_csv(out, separator="\t", include_header=has_header, quote_style="never")

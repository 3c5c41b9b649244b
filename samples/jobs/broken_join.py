"""Should pair each company with its city."""


def mapper(offset, line):
    if line[0].isdigit():
        key, city = line.split(" ", 1)
        yield key, ("city", city)
    else:
        company, key = line.rsplit(" ", 1)
        yield key, ("company", company)


def reducer(key, rows):
    companies = [name for tag, name in rows if tag == "company"]
    cities = [name for tag, name in rows if tag == "city"]
    for company in companies:
        for city in cities:
            yield company, city

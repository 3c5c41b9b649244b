"""A subclass of a class from another file, whose last line has no guard."""

from base import Words


class Initials(Words):
    def key(self, word):
        return {"initial": word[0], "long": len(word) > 3}


Initials.run()

"""How entities are identified and how names are compared.

An entity's id is its Wikipedia-style title with spaces ("John Kennedy (Louisiana politician)"). It follows from the
name alone, so graphs and articles meet at the same node in whatever order they arrive.
"""

import re
import unicodedata

from graphsvc.errors import InputError

AUTHOR = "<Author>"
SOMEONE = "<Someone>"
PARTISAN = ("lib", "con")  # the graphs that KHAN takes political knowledge from
WIKIPEDIA2VEC = "wikipedia2vec"  # stands where a graph's name would, for vectors that have no graph

_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})|_u([0-9A-F]{4})_")  # YAGO3 and YAGO 4.5
_QUALIFIER = re.compile(r"(?<=\S) \([^()]*\)$")
_NOT_WORD = re.compile(r"[\W_]+")


def entity_id(title: str) -> str:
    """The id for a title as graphs spell it: `Democratic_Party_(United_States)`."""
    title = _ESCAPE.sub(lambda match: chr(int(match[1] or match[2], 16)), title)
    if not title.isascii():
        # Escapes come as UTF-16 units, so pairs of them must be joined.
        title = unicodedata.normalize("NFC", title.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))
    return " ".join(title.replace("_", " ").replace("’", "'").split())


def display_name(identifier: str) -> str:
    """The id without the qualifier that tells namesakes apart."""
    return _QUALIFIER.sub("", identifier)


def check_collection(collection: str) -> None:
    if not re.fullmatch(r"[^/\n]{1,100}", collection) or not collection.strip():
        raise InputError(f"{collection!r} cannot name a collection. Use 1 to 100 characters and no slash.")


def term_id(graph: str, word: str) -> str:
    return f"{graph}:{word}"


def fold(name: str) -> str:
    """A key that ignores case, accents and punctuation: "U.S." and "US" share one."""
    name = name.casefold().replace(".", "").replace("'", "").replace("’", "")
    if not name.isascii():
        name = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return _NOT_WORD.sub(" ", name).strip()

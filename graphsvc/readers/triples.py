"""Stream the triples of a graph file: RDF, YAGO3's TSV, or any table of head, relation and tail.

Names come out as the file spells them, less any IRI prefix. A label comes out as `(entity, LABEL, text)`. Facts whose
object is any other literal are left out, since both ends of a fact are nodes.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import IO, cast
from urllib.parse import unquote

from graphsvc.errors import InputError
from graphsvc.readers import tables
from graphsvc.readers.files import open_text, suffix
from graphsvc.readers.text import one_line

Triple = tuple[str, str, str]
LABEL = "\0label"
MAX_NAME = 1000  # Neo4j's index holds some 8 kB a key

COLUMNS = {
    "head": ("head", "subject", "source", "h", "s", "from", "head entity", "entity1"),
    "relation": ("relation", "predicate", "relationship", "rel", "r", "p", "property", "type", "label"),
    "tail": ("tail", "object", "target", "t", "o", "to", "tail entity", "entity2"),
}
LABELS = {"label", "prefLabel", "altLabel", "alternateName", "redirectedFrom"}
LINKS_OUT = {"sameAs", "mainEntityOfPage", "url", "image", "logo", "hasWebsite", "hasWikipediaUrl", "fromClass"}
# Excerpts of YAGO 4.5 leave these out. They take no line of their own, so that errors keep their line numbers.
PREFIXES = (
    "@prefix yago: <http://yago-knowledge.org/resource/> . @prefix schema: <http://schema.org/> . "
    "@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> . @prefix owl: <http://www.w3.org/2002/07/owl#> . "
    "@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> . "
    "@prefix wd: <http://www.wikidata.org/entity/> . "
)
_LOCAL_NAME = re.compile(r"^https?://[^/]+/(?:resource|wiki)/(.+)|([^/#]+)[/#]*$")
_YAGO3_ROW = re.compile(r"(<id_[^\t]*>)?\t<[^\t]+>\t[^\t]+\t|<[^\t]+>\t<[^\t]+>\t[^\t]+$")
_YAGO3_TEXT = re.compile(r'"(.+)"(@eng?)?')


def read_triples(path: Path) -> Iterator[Triple]:
    with open_text(path) as text:
        preview = list(islice(text, tables.PREVIEW_LINES))
        lines = chain(preview, text)
        if suffix(path) in (".nt", ".ntx", ".ttl") or any(line.startswith("@prefix") for line in preview):
            yield from _rdf(lines, path)
        elif any(_YAGO3_ROW.match(line) for line in preview):
            yield from _yago3(lines, path)
        else:
            yield from _table(preview, lines, path)


@lru_cache(maxsize=1 << 16)
def local_name(iri: str) -> str:
    match = _LOCAL_NAME.search(iri)
    return unquote(match[1] or match[2]) if match else iri


class _Encoded:
    """Lines of text as the byte stream that the RDF parser reads."""

    def __init__(self, lines: Iterable[str]) -> None:
        self.lines = iter(lines)
        self.rest = memoryview(b"")

    def read(self, size: int) -> bytes:
        if not self.rest:
            self.rest = memoryview("".join(islice(self.lines, 1000)).encode())
        chunk, self.rest = self.rest[:size], self.rest[size:]
        return bytes(chunk)


def _rdf(lines: Iterable[str], path: Path) -> Iterator[Triple]:
    from pyoxigraph import Literal, NamedNode, RdfFormat, parse

    source = cast(IO[bytes], _Encoded(chain([PREFIXES], lines)))
    try:
        # N-Triples is a subset of Turtle. Lenient, because YAGO's IRIs break the IRI rules here and there.
        for quad in parse(source, RdfFormat.TURTLE, base_iri="http://yago-knowledge.org/resource/", lenient=True):
            head, relation, tail = quad.subject, local_name(quad.predicate.value), quad.object
            if not isinstance(head, NamedNode):
                continue
            if isinstance(tail, NamedNode) and relation not in LINKS_OUT:
                yield local_name(head.value), relation, local_name(tail.value)
            elif isinstance(tail, Literal) and relation in LABELS and (tail.language or "en").split("-")[0] == "en":
                yield local_name(head.value), LABEL, tail.value
    except SyntaxError as error:
        raise InputError(f"{path}, line {error.lineno}: not valid RDF ({error.msg.partition(': ')[2]}).") from error


def _yago3(lines: Iterable[str], path: Path) -> Iterator[Triple]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        cells = line.rstrip("\n").split("\t")
        terms = cells if len(cells) == 3 and not cells[0].startswith("<id_") else cells[1:4]
        if len(terms) != 3 or not all(terms):
            raise _malformed(path, number, cells)
        head, relation, tail = (local_name(term.strip("<>")) if "://" in term else term.strip("<>") for term in terms)
        relation = relation.rpartition(":")[2]
        if head.startswith("id_") or relation in LINKS_OUT:  # a fact about a fact, or a web address
            continue
        if terms[2][0] != '"':
            yield head, relation, tail
        elif relation in LABELS and (label := _YAGO3_TEXT.fullmatch(terms[2])):
            yield head, LABEL, label[1]


def _table(preview: list[str], lines: Iterable[str], path: Path) -> Iterator[Triple]:
    header = tables.find_header(preview, COLUMNS, COLUMNS)
    if header is None:
        if (partial := tables.find_header(preview[:1], COLUMNS, ())) and len(partial.positions) == 2:
            (missing,) = COLUMNS.keys() - partial.positions.keys()
            raise InputError(f"{path}, line 1: this looks like a header, but no column is named {missing}.")
        delimiter = max(tables.DELIMITERS, key=lambda mark: sum(line.count(mark) >= 2 for line in preview))
        header = tables.Header(0, delimiter, {"head": 0, "relation": 1, "tail": 2}, 3)
    if header.delimiter == "\t":
        # Not through `csv`: a title may start with a quotation mark that quotes nothing.
        numbered = islice(enumerate(lines, 1), header.line, None)
        rows: Iterable[tuple[int, list[str]]] = ((number, line.split("\t")) for number, line in numbered)
    else:
        rows = tables.rows(lines, header.delimiter, path, header.line)
    h, r, t = (header.positions[name] for name in COLUMNS)
    needed, width = max(h, r, t) + 1, header.width
    for number, cells in rows:
        if len(cells) >= needed and (len(cells) <= width or not "".join(cells[width:]).strip()):
            head, relation, tail = cells[h].strip(), cells[r].strip(), cells[t].strip()
            if head and relation and tail and len(head) <= MAX_NAME >= len(tail):
                yield _plain(head), _plain(relation), _plain(tail)
                continue
        if "".join(cells).strip() and not cells[0].startswith("#"):
            raise _malformed(path, number, cells)


def _plain(cell: str) -> str:
    if not cell.isprintable():
        cell = one_line(cell) or cell
    if cell[0] == '"' == cell[-1] and len(cell) > 2:  # as a spreadsheet quotes it
        cell = cell[1:-1].replace('""', '"')
    return local_name(cell) if cell.startswith(("http://", "https://")) else cell


def _malformed(path: Path, number: int, cells: list[str]) -> InputError:
    found = [cell.strip()[:40] for cell in cells[:6]]
    return InputError(
        f"{path}, line {number}: expected head, relation and tail (each up to {MAX_NAME} characters), found {found}. "
        "A table with other columns needs a header that names these three."
    )

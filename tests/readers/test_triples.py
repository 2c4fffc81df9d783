import bz2
import csv
import gzip
import io
import lzma

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphsvc.errors import InputError
from graphsvc.names import entity_id
from graphsvc.readers.triples import LABEL, read_triples

Y = "http://yago-knowledge.org/resource"
FACT, ALIAS = ("José Núñez", "livesIn", "Ohio"), ("José Núñez", LABEL, "Pepe")
FILES = {
    "plain.txt": "José_Núñez\tlivesIn\tOhio\n",
    "escaped.tsv": "Jos\\u00e9_N\\u00fa\\u00f1ez\tlivesIn\tOhio\r\n\r\n",
    "sheet.csv": "\ufeffMy graph;;\nObject;Subject;Predicate\nOhio;José Núñez;livesIn\n;;\n",
    "padded.csv": "José\u00a0Núñez\x00,livesIn\x00,Ohio\n",
    "bare.csv": '"José Núñez", livesIn, Ohio\n',
}
LABELLED = {
    "yago3.tsv": '<id_1>\t<José_Núñez>\t<livesIn>\t<Ohio>\t\n\t<José_Núñez>\trdfs:label\t"Pepe"@eng\t\n'
    '\t<José_Núñez>\t<wasBornOnDate>\t"1950-01-01"^^xsd:date\t1950.0101\n<id_2>\t<id_1>\t<occursIn>\t<Ohio>\t\n',
    "yago4.nt": f"<{Y}/Jos%C3%A9_N%C3%BA%C3%B1ez>\t<http://schema.org/livesIn>\t<{Y}/Ohio>\t.\n"
    f'<{Y}/José_Núñez> <http://www.w3.org/2000/01/rdf-schema#label> "Pepe"@en .\n',
    "yago45.ttl": 'yago:José_Núñez schema:livesIn yago:Ohio ;\n  rdfs:label "Pepe"@en, "Peppino"@it .\n',
}


def read(path):
    return [(entity_id(head), relation, entity_id(tail)) for head, relation, tail in read_triples(path)]


@pytest.mark.parametrize("name", [*FILES, *LABELLED])
@pytest.mark.parametrize(
    ("ending", "pack"), [("", bytes), (".gz", gzip.compress), (".bz2", bz2.compress), (".xz", lzma.compress)]
)
def test_every_format_gives_the_same_facts(write, name, ending, pack):
    path = write(name + ending, pack((FILES | LABELLED)[name].encode()))
    assert read(path) == ([FACT, ALIAS] if name in LABELLED else [FACT])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", "a\tr\tb\n\nc\tr\n"),
        ("a.tsv", "a\tr\tb\n\nc\tr\td\te\n"),
        ("a.csv", 'a,r,b\n\n"c,r,d\n'),
        ("a.ttl", "yago:a yago:r yago:b .\n\nyago:c yago:r .\n"),
        ("a.tsv", "<a>\t<r>\t<b>\n\n<c>\t<r>\n"),
    ],
)
def test_a_malformed_row_is_reported_with_its_file_and_line(write, name, content):
    with pytest.raises(InputError, match=f"{name}, line 3"):
        read(write(name, content))


def test_an_edge_list_is_not_taken_for_triples(write):
    with pytest.raises(InputError, match="no column is named relation"):
        read(write("a.csv", "source,target,weight\na,b,1\n"))


NAMES = st.text("abc é,;'\"-", min_size=1).map(lambda text: f"x{text}y")


@given(st.lists(st.tuples(NAMES, NAMES, NAMES), min_size=1), st.sampled_from(",;"))
def test_what_a_csv_writer_wrote_is_read_back(write, triples, delimiter):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows([("head", "relation", "tail"), *triples])
    assert list(read_triples(write("a.csv", out.getvalue()))) == triples


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("native/yago3-facts.tsv", 70),
        ("native/06-sample-entities.ttl", 6),
        ("native/05-yago-final-wikipedia.tsv", 9),
        ("native/05-yago-final-wikipedia-labels.tsv", 0),  # none is English
        ("native/05-yago-final-meta.tsv", 0),  # facts about facts
        ("yago4-subset.tsv.gz", 27_545),
    ],
)
def test_the_makers_samples_of_yago_are_read(public_data, name, count):
    triples = read(public_data / "yago" / name)
    assert len(triples) == count
    assert not any(part.startswith(("<", "http:")) for triple in triples for part in triple)

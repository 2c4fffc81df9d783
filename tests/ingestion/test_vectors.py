import numpy as np
import pytest
from samples import tsv, vector_lines

import graphsvc
from graphsvc.errors import InputError

VECTORS = {
    "Joe Biden": [1, 0],
    "Kamala Harris": [1, 0.5],
    "Donald Trump": [-1, 0],
    "Nancy Pelosi": [0, 1],
    "Nobody": [1, 1],
}
STORED = "MATCH (e:Entity) RETURN e.id, e.wikipedia2vec"


@pytest.fixture
def graph(write, database):
    facts = [("Joe Biden", "knows", name) for name in ("Kamala Harris", "Donald Trump", "No Vector")]
    graphsvc.ingest_graph([write("g.tsv", tsv(facts))], "mine")


def test_only_known_entities_get_vectors_and_the_index_finds_the_nearest(graph, write, cypher):
    report = graphsvc.ingest_vectors(write("v.txt", vector_lines(VECTORS)))
    assert (report.in_file, report.stored, report.dim) == (5, 3, 2)
    assert dict(cypher(STORED))["No Vector"] is None
    assert graphsvc.query("nearest", {"entity": "Joe Biden"}) == [
        {"entity": "Kamala Harris", "cosine": pytest.approx(0.8944, abs=1e-3)},
        {"entity": "Donald Trump", "cosine": -1},
    ]


def test_entities_that_arrive_later_get_theirs_even_if_the_file_is_gone(database, write, cypher):
    path = write("v.txt", vector_lines(VECTORS))
    graphsvc.ingest_vectors(path)
    path.unlink()
    graphsvc.ingest_graph([write("g.tsv", "Joe_Biden\tknows\tKamala_Harris\n")], "mine")
    graphsvc.ingest_articles([write("a.txt", "Speaker Pelosi spoke.")])
    assert dict(cypher(STORED)) == {name: VECTORS[name] for name in ("Joe Biden", "Kamala Harris", "Nancy Pelosi")}


def test_another_file_replaces_the_set_whole_and_a_broken_one_changes_nothing(graph, write, cypher, snapshot):
    graphsvc.ingest_vectors(write("v.txt", vector_lines(VECTORS)))
    graphsvc.ingest_vectors(write("w.txt", vector_lines({"Joe Biden": [1, 2, 3], "No Vector": [1, 2, 4]})))
    assert {name for name, vector in cypher(STORED) if vector} == {"Joe Biden", "No Vector"}
    assert graphsvc.query("nearest", {"entity": "Joe Biden"})[0]["entity"] == "No Vector"
    before = snapshot()
    with pytest.raises(InputError, match="line 6"):
        graphsvc.ingest_vectors(write("x.txt", vector_lines(VECTORS) + "ENTITY/Cut\t1"))
    assert snapshot() == before


def test_exported_vectors_import_again(database, write, tmp_path, cypher):
    graphsvc.ingest_graph([write("g.tsv", "obama\tsign\tbill\nbill\thelp\tworker\n")], "lib")
    graphsvc.embed(["lib"], dim=8, epochs=2)
    graphsvc.export_vectors(tmp_path / "lib.npy", "lib")
    assert (tmp_path / "lib.dict").read_text() == "0\tbill\n1\tobama\n2\tworker\n"
    graphsvc.ingest_vectors(tmp_path / "lib.npy", graph="lib")
    assert cypher("MATCH (t:Term) RETURN t.lib_imported = t.lib_rotate") == [True] * 3
    with pytest.raises(InputError, match="exists and was kept"):
        graphsvc.export_vectors(tmp_path / "lib.npy", "lib")


@pytest.mark.parametrize(
    ("matrix", "cause"), [(np.ones((2, 4)), "belong together"), (np.array([{}]), "cannot be read")]
)
def test_a_matrix_that_does_not_fit_or_holds_objects_is_refused(graph, write, tmp_path, matrix, cause):
    np.save(tmp_path / "v.npy", matrix)
    with pytest.raises(InputError, match=cause):
        graphsvc.ingest_vectors(tmp_path / "v.npy", graph="mine", names=write("names", "0\tJoe Biden\n"))

import hashlib
import io
import tarfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from samples import POLITICIANS

import graphsvc
from graphsvc.errors import DownloadError
from graphsvc.ingestion import origins

WIKIDATA = "Joe Biden\tspouse\tJill Biden\nJosé Núñez\tspouse\tJill Biden"


@pytest.fixture
def mirror(database, write, tmp_path, monkeypatch):
    """A server on loopback in place of every origin."""
    import graphsvc.embeddings  # noqa: F401

    # isort: split
    import pykeen.datasets

    files = {
        "lib": ("l/train.txt", "a\tr\tb\n"),
        "con": ("c/train.txt", "a\tr\tc\n"),
        "politicians": ("p.yaml", POLITICIANS),
    }
    for place, content in files.values():
        write(f"site/{place}", content)
    write("site/w/ent_ids_2", "5\tJoe_Biden\n6\tJill_Biden\n7\tJos%C3%A9_N%C3%BA%C3%B1ez\n")
    write("site/w/rel_ids_2", "0\tspouse\n")
    write("site/w/triples_2", "5\t0\t6\t1\t2\n5\t0\t6\t3\t4\n7\t0\t6\t1\t2\n")
    with tarfile.open(tmp_path / "site" / "yago.tar.gz", "w:gz") as archive:
        for name in ("train", "valid", "test"):
            content = f"Joe_Biden\tlivesIn\t{name}\nJoe_Biden\tlivesIn\tDelaware\n".encode()
            member = tarfile.TarInfo(f"{name}.txt")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "site"))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    host = f"http://127.0.0.1:{server.server_port}"

    class Yago(pykeen.datasets.YAGO310):
        def __init__(self, **options):
            super().__init__(**options)
            self.url = f"{host}/yago.tar.gz"

    pinned = {name: {place: hashlib.sha256(content.encode()).hexdigest()} for name, (place, content) in files.items()}
    monkeypatch.setattr(pykeen.datasets, "YAGO310", Yago)
    monkeypatch.setattr(origins, "HOST", host)
    monkeypatch.setattr(origins, "PINNED", pinned)
    monkeypatch.setattr(origins, "WIKIDATA", "w")
    monkeypatch.setattr(origins, "WIKIDATA_SHA256", hashlib.sha256(WIKIDATA.encode()).hexdigest())
    monkeypatch.setenv("GRAPHSVC_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield server
    server.shutdown()
    server.server_close()


def test_the_standard_graphs_are_downloaded_once(mirror):
    expected = {"lib": 1, "con": 1, "politicians": 6, "wikidata": 2, "yago": 4}
    assert {report.graph: report.new for report in graphsvc.ingest()} == expected
    mirror.shutdown()
    mirror.server_close()
    assert {report.graph: (report.new, report.facts) for report in graphsvc.ingest()} == {
        k: (0, n) for k, n in expected.items()
    }


def test_a_changed_or_missing_download_is_refused_and_the_rest_is_loaded(mirror, write):
    write("site/l/train.txt", "a\tr\tother\n")
    write("site/w/rel_ids_2", "0\tenemy\n")
    write("site/yago.tar.gz", "not an archive")
    with pytest.raises(DownloadError, match=r"(?s)lib was not.*checksum.*wikidata was not.*checksum.*yago was not"):
        graphsvc.ingest()
    assert [row["graph"] for row in graphsvc.query("graphs")] == ["con", "politicians"]


def test_the_pinned_sums_are_those_of_the_public_files(public_data):
    for name, folder in {"lib": "kg-lib", "con": "kg-con", "politicians": "politicians"}.items():
        for place, expected in origins.PINNED[name].items():
            assert (
                hashlib.sha256((public_data / folder / place.rpartition("/")[2]).read_bytes()).hexdigest() == expected
            )


def test_khans_graphs_and_vectors_are_stored_whole(public_data, cypher):
    for name, side, facts, terms in (("lib", "liberal", 29_967, 5581), ("con", "conservative", 33_207, 6316)):
        folder = public_data / f"kg-{name}"
        graphsvc.ingest_graph([folder / "train.txt", folder / "test.txt"], name)
        assert cypher("MATCH ()-[f:FACT {graph: $name}]->() RETURN count(f)", name=name) == [facts]
        vectors = public_data / "khan-vectors" / f"{side}.ModE.128.npy"
        assert graphsvc.ingest_vectors(vectors, graph=name, names=folder / "entities.dict").stored == terms


def test_a_data_folder_that_lacks_a_graph_is_named(tmp_path, monkeypatch, cli):
    monkeypatch.setenv("GRAPHSVC_DATA", str(tmp_path))
    result = cli("ingest")
    assert (result.status, "kg-lib/train.txt" in result.err) == (1, True)

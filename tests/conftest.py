"""One real Neo4j server for the whole run, in a folder of its own, emptied before each test that uses it."""

import logging
import os
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

import graphsvc
from graphsvc.annotation.annotator import annotate
from graphsvc.article import Labels, Stance
from graphsvc.commands.app import main
from graphsvc.prediction import Leaning, Prediction
from graphsvc.server import process
from graphsvc.store.articles import save_document, save_prediction
from graphsvc.store.database import connect

PUBLIC_DATA = Path(os.environ.get("GRAPHSVC_DATA") or Path(__file__).parents[2] / "shared" / "data")
settings.register_profile(
    "quick", derandomize=True, deadline=None, max_examples=40, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    """No test may reach the user's own database."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("NEO4J_URI", "NEO4J_USERNAME", "NEO4J_PASSWORD", "NEO4J_DATABASE", "GRAPHSVC_DATA"):
            patch.delenv(name, raising=False)
        patch.setenv("GRAPHSVC_HOME", str(folder := tmp_path_factory.mktemp("home")))
        yield folder
        process.stop()
    shutil.rmtree(folder)


@pytest.fixture(scope="session")
def _database(home):
    with connect() as database:
        yield database


@pytest.fixture
def database(_database):
    with _database.session() as session:
        session.run("MATCH (n) WHERE NOT n:GraphsvcSchema CALL (n) { DETACH DELETE n } IN TRANSACTIONS").consume()
    return _database


@pytest.fixture
def cypher(database):
    """Run Cypher and give the rows as tuples, or as values if there is one column."""

    def run(text, **parameters):
        with database.session() as session:
            return [row[0] if len(row) == 1 else tuple(row) for row in session.run(text, parameters)]

    return run


@pytest.fixture
def snapshot(cypher):
    """Everything that is stored, in a form that does not depend on the order of writing."""

    def take():
        name = "coalesce({0}.key, {0}.id, {0}.name, {0}.text, {0}.label)".format
        nodes = cypher("MATCH (n) RETURN labels(n), properties(n)")
        edges = cypher(f"MATCH (a)-[r]->(b) RETURN [{name('a')}, type(r), {name('b')}], properties(r)")
        return sorted(
            repr((kind, sorted(p for p in values.items() if p[0] != "written"))) for kind, values in nodes + edges
        )

    return take


@pytest.fixture
def cli(monkeypatch, capsys):
    def run(*arguments):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["graphsvc", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(status=stopped.value.code or 0, out=out, err=err)

    yield run
    logging.getLogger("graphsvc").handlers.clear()


@pytest.fixture
def write(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture(scope="session")
def public_data():
    if not PUBLIC_DATA.is_dir():
        pytest.skip("set GRAPHSVC_DATA to a copy of the public data")
    return PUBLIC_DATA


@pytest.fixture(scope="session")
def tiny_bart(tmp_path_factory):
    """An untrained BART with the real vocabulary, small enough to train on in seconds."""
    import torch
    from transformers import BartConfig, BartModel

    from graphsvc.backbone.bart import load_backbone

    folder = tmp_path_factory.mktemp("bart")
    sizes = {"layers": 2, "attention_heads": 2, "ffn_dim": 64}
    sizes = {f"{part}_{name}": size for part in ("encoder", "decoder") for name, size in sizes.items()}
    torch.manual_seed(0)
    BartModel(BartConfig(d_model=32, init_std=0.15, **sizes)).save_pretrained(folder)
    load_backbone().tokenizer.save(str(folder / "tokenizer.json"))
    return str(folder)


@pytest.fixture
def say(database):
    """Store an article whose second sentence holds this stance."""

    def store(source, polarity, target, collection="default", label=False, confidence=0.5, model="m", **about):
        text = f"It was Monday. {source} {'praised' if polarity == 'POS' else 'attacked'} {target}."
        document = annotate(graphsvc.make_article(text, **about))
        stances = (Stance(1, source, polarity, target, confidence),)
        if label:
            save_document(database, collection, document, Labels(stances=stances))
        else:
            save_prediction(
                database, collection, Prediction(document, Leaning(None, {}), None, stances, (), model), 0.2
            )

    return store

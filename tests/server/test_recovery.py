"""Nothing is lost when graphsvc or the server is killed, and a backup brings everything back."""

import json
import os
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import psutil
import pytest
import samples

import graphsvc
from graphsvc.errors import InputError
from graphsvc.pipeline.predictor import Predictor
from graphsvc.server import process
from graphsvc.store.database import connect

WHOLE = "MATCH (a:Article) RETURN count(a), count(CASE WHEN COUNT { (a)-[:HAS_SENTENCE]->() } = 2 THEN 1 END)"


def launch(*arguments):
    code = "from graphsvc.commands.app import main; main()"
    return subprocess.Popen(
        [sys.executable, "-c", code, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )


def wait_until(condition, child):
    while not condition():
        assert child.poll() is None, child.stderr.read()
        time.sleep(0.02)


def corpus(write, count):
    rows = ({"id": n, "text": f"Ted Cruz attacked Joe Biden {n} times. Ann Lee{n} left."} for n in range(count))
    return write("corpus.jsonl", "\n".join(map(json.dumps, rows)))


@pytest.fixture
def own_home(tmp_path, monkeypatch):
    """A server that the test may kill."""
    monkeypatch.setenv("GRAPHSVC_HOME", str(tmp_path / "home"))
    yield tmp_path / "home"
    process.stop()


def test_a_killed_ingest_leaves_whole_articles_and_the_next_run_ends_alike(cypher, write, snapshot):
    child = launch("ingest", "articles", path := corpus(write, 80))
    wait_until(lambda: cypher(WHOLE)[0][0] >= 5, child)
    child.kill()
    child.communicate()
    ((stored, whole),) = cypher(WHOLE)
    assert stored == whole < 80
    assert graphsvc.ingest_articles([path]).already_stored >= stored
    resumed = snapshot()
    graphsvc.remove_collection("default")
    graphsvc.ingest_articles([path])
    assert snapshot() == resumed


def test_a_killed_predict_goes_on_without_redoing_finished_articles(cypher, write, monkeypatch):
    child = launch("predict", path := corpus(write, 25))
    wait_until(lambda: cypher(WHOLE)[0][0] >= 3, child)
    child.kill()
    child.communicate()
    ((stored, whole),) = cypher(WHOLE)
    assert stored == whole == cypher("MATCH (:Article)-[:LEANS]->() RETURN count(*)")[0] < 25
    fresh = [prediction.record() for prediction in graphsvc.predict(path, save=False)]
    calls, original = [], Predictor.__call__
    monkeypatch.setattr(Predictor, "__call__", lambda *given: calls.append(1) or original(*given))
    assert [prediction.record() for prediction in graphsvc.predict(path)] == fresh
    assert len(calls) <= 25 - stored
    assert cypher("MATCH ()-[s:STANCE]->() RETURN count(s)") == [sum(len(record["stances"]) for record in fresh)]


def test_a_killed_embed_resumes(database, write, home, cli):
    graphsvc.ingest_graph([write("clubs.tsv", samples.tsv(samples.clubs()))], "clubs")
    child = launch("embed", "--graph", "clubs", "--dim", 8)
    wait_until(lambda: list(home.glob("checkpoints/embed-*.pt")), child)
    child.kill()
    child.communicate()
    result = cli("embed", "--graph", "clubs", "--dim", 8)
    assert (result.status, "Resuming" in result.err) == (0, True)


def test_a_killed_server_loses_nothing_and_a_backup_round_trips(own_home, write, tmp_path):
    def count():
        return graphsvc.query("RETURN COUNT { (:Article) } AS n")[0]["n"]

    def everything():
        nodes = "MATCH (n) RETURN labels(n), properties(n), n.sketch, COUNT { (n)--() }"
        return sorted(map(repr, graphsvc.query(nodes)))

    connect().close()
    child = launch("ingest", "articles", path := corpus(write, 90))
    wait_until(lambda: count() >= 5, child)
    before = count()
    psutil.Process(process.running().pid).kill()
    errors = child.communicate()[1].splitlines()
    assert (child.returncode, len(errors), "Cannot reach Neo4j" in errors[0]) == (1, 1, True)
    report = graphsvc.ingest_articles([path])  # the dead server's locks and process id are stale now
    assert (report.already_stored >= before, report.new + report.already_stored) == (True, 90)

    model = write("home/models/mine/khan.json", "{}")
    whole, backup = everything(), tmp_path / "backup.zip"
    assert graphsvc.backup(backup)["articles"] == 90
    with pytest.raises(InputError, match="not a whole"):
        graphsvc.restore(write("cut.zip", backup.read_bytes()[:-100]), replace=True)
    graphsvc.remove_articles(["1", "2"])
    model.unlink()
    with pytest.raises(InputError, match="--replace"):
        graphsvc.restore(backup)
    graphsvc.restore(backup, replace=True)
    assert (everything(), model.read_text()) == (whole, "{}")


def test_a_backup_of_a_newer_release_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "b.zip", "w") as archive:
        archive.writestr("graphsvc.json", json.dumps({"format": 1, "database": 99}))
    with pytest.raises(InputError, match="newer graphsvc"):
        graphsvc.restore(tmp_path / "b.zip", replace=True)


def test_a_taken_port_gets_one_line(database, tmp_path, monkeypatch, cli, write):
    write("home/neo4j/conf/user.conf", f"server.bolt.listen_address=127.0.0.1:{process.running().port}\n")
    monkeypatch.setenv("GRAPHSVC_HOME", str(tmp_path / "home"))
    result = cli("db", "start")
    assert (result.status, "in use" in result.err.splitlines()[-1]) == (1, True)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_gets_one_line(database):
    code = "from graphsvc.commands.app import main; main()"
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-c", code, "query", "RETURN 1", "--format", "jsonl"]
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, env=os.environ, check=False)
    assert result.returncode
    assert result.stderr.startswith("No space left on device. Free some space")

"""The command line with a real `graphsvc serve` running."""

import json
import subprocess
import sys

import pytest
import requests
from samples import EXAMPLE, ROOT

import graphsvc
from graphsvc.pipeline import handover, predicting
from graphsvc.settings import SHIPPED

CLI = [sys.executable, ROOT / "cli.py"]


@pytest.fixture(scope="module")
def notice(home, _database):
    with subprocess.Popen([*CLI, "serve", "--port", "0"], stderr=subprocess.PIPE, text=True) as server:
        next(line for line in server.stderr if line.startswith("Serving"))
        yield home / "service.json"
        server.kill()


@pytest.fixture
def local_jobs(monkeypatch):
    jobs, run_job = [], predicting.run_job
    monkeypatch.setattr(predicting, "run_job", lambda job, *rest: jobs.append(job) or run_job(job, *rest))
    return jobs


def test_the_service_gives_and_stores_what_this_process_would(notice, database, cli, write, local_jobs, cypher):
    rows = [
        {"id": "a", "sentences": ["Ted Cruz attacked Joe Biden. Twice.", "Né?"], "date": "2021-03-04", "wave": "2"},
        {"id": "a", "text": "Other words under the same id."},
        {"id": "b"},
    ]
    path = write("rows.jsonl", "".join(json.dumps(row) + "\n" for row in rows))
    result = cli("predict", path, EXAMPLE, "--collection", "c", "--explain", "--format", "json")
    assert (result.status, local_jobs) == (1, [])
    assert "Read 4 into the collection 'c': 2 new, 0 updated, 0 already stored, 2 skipped." in result.err
    assert "already in the collection" in result.err
    assert cypher("MATCH (a:Article {collection: 'c', id: 'a'}) RETURN toString(a.date), a.extra_wave") == [
        ("2021-03-04", "2")
    ]
    assert json.loads(result.out) == [p.record() for p in graphsvc.predict([path, EXAMPLE], save=False, explain=True)]


def test_the_command_line_then_loads_neither_torch_nor_the_driver(notice):
    run = subprocess.run(
        [sys.executable, "-X", "importtime", CLI[1], "predict", EXAMPLE, "--no-save"], capture_output=True
    )
    assert (run.returncode, b"Joe Biden supports" in run.stdout) == (0, True)
    assert not {b"torch", b"neo4j"} & set(run.stderr.split())


def test_another_model_or_database_is_not_left_to_the_service(notice, cli, local_jobs, monkeypatch):
    assert cli("predict", EXAMPLE, "--no-save", "--model", SHIPPED).status == 0
    monkeypatch.setenv("NEO4J_DATABASE", "other")
    assert (cli("predict", EXAMPLE, "--no-save").status, len(local_jobs)) == (0, 2)


@pytest.mark.parametrize("change", [{"started": 1.0}, {"pid": 2**22 + 1}, {"secret": "wrong"}])
def test_a_stale_notice_is_passed_over(notice, cli, local_jobs, change):
    true = notice.read_text()
    notice.write_text(json.dumps(json.loads(true) | change))
    result = cli("predict", EXAMPLE, "--no-save")
    notice.write_text(true)
    assert (result.status, len(local_jobs)) == (0, 1)


def test_only_the_owner_of_the_notice_may_hand_over(notice):
    about = json.loads(notice.read_text())
    assert notice.stat().st_mode & 0o077 == 0
    assert requests.post(f"http://127.0.0.1:{about['port']}{handover.ROUTE}", json={}).status_code == 403

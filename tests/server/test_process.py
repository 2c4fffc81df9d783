import json
import socket
import stat
import subprocess
import sys

import psutil
import pytest

import graphsvc
from graphsvc.errors import DatabaseError
from graphsvc.server import process
from graphsvc.store.database import connect


def test_the_server_listens_on_one_loopback_socket_with_a_private_password(database):
    listening = [c.laddr.ip for c in psutil.Process(process.running().pid).net_connections() if c.status == "LISTEN"]
    assert [ip.removeprefix("::ffff:") for ip in listening] == ["127.0.0.1"]
    assert stat.S_IMODE((process.folder() / "password").stat().st_mode) == 0o600
    assert process.running().password not in " ".join(psutil.Process(process.running().pid).cmdline())


def test_the_server_sends_no_usage_reports(cypher):
    names = ["dbms.usage_report.enabled", "client.allow_telemetry"]
    assert cypher("SHOW SETTINGS YIELD name, value WHERE name IN $names RETURN value", names=names) == ["false"] * 2


def test_cypher_cannot_read_a_file(cypher, write):
    with pytest.raises(DatabaseError):
        cypher("LOAD CSV FROM $url AS row RETURN row", url=write("own.csv", "a,b\n").as_uri())


def test_the_gds_plugin_runs(cypher):
    cypher("CREATE (:Entity {id: 'a'})-[:STANCE]->(:Entity {id: 'hub'})<-[:STANCE]-(:Entity {id: 'b'})")
    with graphsvc.gds() as gds:
        gds.run_cypher("MATCH (s)-[:STANCE]->(t) RETURN gds.graph.project('test', s, t)")
        with gds.graph.get("test") as graph:
            scores = sorted(gds.page_rank.stream(graph)["score"])
    assert scores[0] == scores[1] < scores[2]


def test_two_commands_at_once_share_one_server_whose_data_outlives_a_stop(tmp_path, monkeypatch, cli):
    monkeypatch.setenv("GRAPHSVC_HOME", str(tmp_path / "a home"))
    assert json.loads(cli("db", "status", "--format", "json").out)[0]["status"] == "stopped"
    command = [
        sys.executable,
        "-c",
        "from graphsvc.commands.app import main; main()",
        "db",
        "start",
        "--format",
        "json",
    ]
    try:
        both = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
        assert len({json.loads(started.communicate()[0])[0]["pid"] for started in both}) == 1
        with connect() as database:
            database.write("facts/open_graph", graph="kept", terms=False)
        assert cli("db", "stop").status == 0
        assert process.running() is None
        assert graphsvc.query("graphs")[0]["graph"] == "kept"
    finally:
        process.stop()


def test_neo4j_uri_names_the_server_to_use(database, cypher, monkeypatch, tmp_path, cli):
    server = process.running()
    cypher("CREATE (:Graph {name: 'theirs', facts: 0})")
    monkeypatch.setenv("GRAPHSVC_HOME", str(tmp_path))
    monkeypatch.setenv("NEO4J_URI", server.uri)
    monkeypatch.setenv("NEO4J_PASSWORD", server.password)
    assert graphsvc.query("graphs")[0]["graph"] == "theirs"
    assert not (tmp_path / "neo4j").exists()
    monkeypatch.setenv("NEO4J_PASSWORD", "wrong")
    result = cli("db", "status")
    assert (result.status, "NEO4J_PASSWORD" in result.err) == (1, True)


def test_a_server_that_does_not_answer_gets_one_line(monkeypatch, cli):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("NEO4J_URI", f"bolt://127.0.0.1:{closed.getsockname()[1]}")
        result = cli("query", "graphs")
    assert result.status == 1
    assert result.err.startswith("Cannot reach Neo4j")
    assert len(result.err.splitlines()) == 1


def test_a_database_of_a_newer_format_is_left_alone(cypher):
    cypher("MATCH (s:GraphsvcSchema) SET s.version = s.version + 1")
    try:
        with pytest.raises(DatabaseError, match="newer graphsvc"):
            connect()
    finally:
        cypher("MATCH (s:GraphsvcSchema) SET s.version = s.version - 1")

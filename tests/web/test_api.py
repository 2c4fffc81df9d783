import socket
import subprocess
import sys
from pathlib import Path

import pytest
import requests
from samples import EXAMPLE

import graphsvc
from graphsvc.web.guard import MAX_BODY


def test_predict_gives_the_record_of_the_python_call_and_stores_it(site, database):
    record = graphsvc.predict(EXAMPLE, save=False)[0].record()
    assert requests.post(f"{site}/api/predict", json={"text": EXAMPLE.read_text()}).json() == record | {"saved": True}
    upload = requests.post(f"{site}/api/predict/file?ending=txt&save=false", data=EXAMPLE.read_text().encode("utf-16"))
    assert upload.json() == record | {"saved": False}
    stored = requests.get(f"{site}/api/article", {"id": record["id"]}).json()
    assert [stored[key] for key in ("leaning", "sentences", "entities")] == [
        record[key] for key in ("leaning", "sentences", "entities")
    ]
    assert requests.get(f"{site}/api/neighbours?entity=biden").json() == graphsvc.neighbours("biden")
    assert requests.get(f"{site}/api/entities?text=BID").json()[0]["entity"] == "Joe Biden"


@pytest.mark.parametrize("text", [str(EXAMPLE), "https://example.org/story"])
def test_a_path_or_a_url_is_only_text(site, text):
    answer = requests.post(f"{site}/api/predict", json={"text": text, "save": False}).json()
    assert "only a URL" in answer["detail"] if "//" in text else answer["sentences"][0]["text"] == text


@pytest.mark.parametrize(
    "headers",
    [{"Host": "example.org"}, {"Origin": "https://example.org"}, {"Origin": "null"}, {"Sec-Fetch-Site": "cross-site"}],
)
def test_other_sites_and_hosts_are_refused(site, headers):
    assert requests.get(f"{site}/api/health", headers=headers).status_code == 403


def test_a_large_body_is_refused_whether_or_not_it_declares_its_length(site):
    for data in (b" " * (MAX_BODY + 1), iter([b" " * MAX_BODY, b"  "])):
        assert (
            requests.post(f"{site}/api/predict", data=data, headers={"Content-Type": "application/json"}).status_code
            == 413
        )


def test_a_token_is_needed_once_there_is_one(locked_site):
    statuses = [
        requests.get(f"{locked_site}/api/health", headers={"Authorization": f"Bearer {token}"}).status_code
        for token in ("wrong", "a secret of some length")
    ]
    assert statuses == [401, 200]


def test_serve_refuses_an_open_address_without_a_token_and_names_a_taken_port(cli, monkeypatch):
    monkeypatch.delenv("GRAPHSVC_TOKEN", raising=False)
    assert "GRAPHSVC_TOKEN" in cli("serve", "--host", "0.0.0.0").err
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "in use" in cli("serve", "--port", taken.getsockname()[1]).err


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("neighbours?entity=Bidne", 404, "Joe Biden"),
        ("neighbours?entity=biden&since=03/04/2021", 400, "two ways"),
        ("neighbours?entity=biden&hops=9", 422, "hops"),
        ("article?id=gone", 404, "gone"),
    ],
)
def test_a_bad_request_names_its_cause(site, say, path, status, cause):
    say("Ted Cruz", "NEG", "Joe Biden")
    response = requests.get(f"{site}/api/{path}")
    assert (response.status_code, cause in response.json()["detail"]) == (status, True)


def test_the_api_keeps_to_its_specification(site, say, tmp_path):
    say("Ted Cruz", "NEG", "Joe Biden")
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    options = "--checks", checks, "--phases", "fuzzing", "--max-examples", "15", "--seed", "0", "--workers", "1"
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{site}/openapi.json", *options]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout

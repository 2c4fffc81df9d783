"""`predict --ray` on a real cluster of two nodes on this machine."""

import json
import random
import secrets
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import samples
from ray._private import ray_constants
from ray.cluster_utils import Cluster

import graphsvc
from graphsvc.pipeline import cluster
from graphsvc.pipeline.job import Job


@pytest.fixture(scope="module")
def nodes():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_AUTH_TOKEN", secrets.token_hex())
        patch.setenv(ray_constants.ENABLE_RAY_CLUSTERS_ENV_VAR, "0")  # keeps Ray on loopback
        patch.setattr(ray_constants, "ENABLE_RAY_CLUSTER", False)
        node = {"num_cpus": 1, "node_ip_address": "127.0.0.1", "object_store_memory": 10**8}
        node["memory"] = cluster.WORKER_BYTES
        nodes = Cluster(initialize_head=True, head_node_args=node | {"include_dashboard": False})
        nodes.add_node(**node)
        yield nodes
        nodes.shutdown()


def workers(nodes):
    """For each node, its processes that have loaded the models."""
    raylets = [psutil.Process(node.all_processes["raylet"][0].process.pid) for node in nodes.list_all_nodes()]
    return [[p for p in raylet.children(recursive=True) if p.memory_info().rss > 10**9] for raylet in raylets]


def test_two_nodes_store_what_one_process_does_though_a_worker_is_killed(nodes, cli, cypher, snapshot, write):
    rng = random.Random(0)
    rows = [{"id": f"{n}", "text": samples.partisan_text("left", rng), "outlet": f"O{n % 2}"} for n in range(48)]
    rows[20:20] = [rows[3], {"id": "19", "text": "Other words."}, {"id": "empty"}]
    arguments = "predict", write("rows.jsonl", "".join(json.dumps(row) + "\n" for row in rows)), "--format", "jsonl"
    alone, stored = cli(*arguments), snapshot()
    graphsvc.remove_collection("default")

    def kill_midway():
        while not (all(found := workers(nodes)) and cypher("MATCH (a:Article) RETURN count(a)")[0] >= 3):
            assert not ended.wait(0.3)
        found[1][0].kill()
        return cypher("MATCH (a:Article) RETURN count(a)")[0]

    with ThreadPoolExecutor(1) as pool:
        ended = threading.Event()
        killing = pool.submit(kill_midway)
        try:
            shared = cli(*arguments, "--ray", nodes.address)
        finally:
            ended.set()
    assert 0 < killing.result() < 40
    assert (shared.status, shared.out) == (alone.status, alone.out)
    assert "'19' is already in the collection" in shared.err
    assert snapshot() == stored


def test_a_worker_with_other_models_is_refused():
    row = {"item": cluster.pickle.dumps([graphsvc.make_article("It rained.")])}
    answer = cluster.pickle.loads(cluster.Worker(Job(save=False), "another", None)(row)["item"])
    assert "its models are not" in str(answer)


def test_an_address_where_nothing_listens_gets_a_message(cli):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        result = cli("predict", samples.EXAMPLE, "--no-save", "--ray", f"127.0.0.1:{deaf.getsockname()[1]}")
    assert (result.status, "No Ray cluster" in result.err) == (1, True)

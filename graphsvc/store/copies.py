"""Group the copies of one wire story, which outlets trim and retitle, by MinHash of their five-word runs."""

import zlib

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from graphsvc.batching import batched
from graphsvc.names import fold
from graphsvc.store.database import Database

RUN, HASHES = 5, 64
LEAST_SHARED = 0.45  # of two articles' runs together; a story that is cut by a third passes with room to spare
_FACTORS = np.random.RandomState(0).randint(1 << 62, size=(HASHES, 1), dtype=np.int64).astype(np.uint64) * 2 + 1


def sketch(text: str) -> bytes:
    words = fold(text).split()
    runs = (" ".join(words[at : at + RUN]) for at in range(max(1, len(words) - RUN + 1)))
    hashes = np.fromiter((zlib.crc32(run.encode()) for run in runs), np.uint64)
    return np.array([(hashes * factor).min() >> np.uint64(32) for factor in _FACTORS], "<u4").tobytes()


def group_copies(database: Database, collection: str) -> None:
    """Give each article its `original`: the key of the oldest of its copies, in whatever order they arrived."""
    fresh = ([row["key"], sketch(row["text"])] for row in database.stream("copies/unsketched", collection=collection))
    for batch in batched(fresh, 1000):
        database.write("copies/write_sketches", rows=batch)
    keys, originals, sketches = [], [], bytearray()
    for row in database.stream("copies/sketches", collection=collection):
        for key, original, content in row["articles"]:
            keys.append(key)
            originals.append(key if original == key else original)  # most are their own, and need no second string
            sketches += content
    groups = _groups(np.frombuffer(sketches, "<u4").reshape(-1, HASHES))
    oldest = np.unique(groups, return_index=True)[1][groups]
    changes = ([key, keys[at]] for key, was, at in zip(keys, originals, oldest, strict=True) if was != keys[at])
    for batch in batched(changes, 1000):
        database.write("copies/write", rows=batch)


def _groups(sketches: np.ndarray) -> np.ndarray:
    """Only articles that agree in a band of two hashes are compared, each with the next, so the work stays linear."""
    pairs = []
    for band in sketches.view("<u8").T:
        order = band.argsort(kind="stable")
        found = np.stack((order[:-1], order[1:]))[:, band[order[:-1]] == band[order[1:]]]
        pairs.append(found[:, (sketches[found[0]] == sketches[found[1]]).mean(1) >= LEAST_SHARED])
    edges = np.concatenate(pairs, 1)
    graph = coo_array((np.ones(edges.shape[1]), tuple(edges)), shape=(len(sketches),) * 2)
    return connected_components(graph, directed=False)[1]

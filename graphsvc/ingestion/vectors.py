"""Vectors in and out: Wikipedia2Vec, and a graph's vectors in KHAN's layout (`.npy` with a `.dict` of row names)."""

import logging
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from graphsvc.errors import InputError
from graphsvc.names import WIKIPEDIA2VEC
from graphsvc.progress import track
from graphsvc.readers.files import open_text
from graphsvc.readers.wikipedia2vec import read_wikipedia2vec
from graphsvc.store import graphs, vectors
from graphsvc.store.database import connect
from graphsvc.store.reserve import Reserve
from graphsvc.store.vectors import VectorSet

log = logging.getLogger(__name__)
METHODS = ("rotate", "mode", "hake", "imported")


@dataclass(frozen=True)
class VectorReport:
    property: str
    dim: int
    in_file: int
    stored: int
    fingerprint: str | None


def ingest_vectors(
    path: str | Path, *, graph: str | None = None, names: str | Path | None = None, method: str = "imported"
) -> VectorReport:
    """Load Wikipedia2Vec or, with `graph`, a `.npy` file whose rows follow `names`. Either replaces its earlier set."""
    path = Path(path)
    if (path.suffix.lower() == ".npy") != bool(graph):
        raise InputError(f"{path}: a .npy file needs --graph, and only a .npy file takes it.")
    report = _matrix(path, graph, Path(names or path.with_suffix(".dict")), method) if graph else _wikipedia2vec(path)
    log.info(vectors.UNCHANGED)
    return report


def _wikipedia2vec(path: Path) -> VectorReport:
    reserve, count, dim = Reserve.fill(track(read_wikipedia2vec(path), path.name))
    target = VectorSet(WIKIPEDIA2VEC, "imported", dim)
    with connect() as database:
        before = {found.fingerprint for found in vectors.vector_sets(database) if found.graph == WIKIPEDIA2VEC}
        database.write("vectors/drop_index")
        # Lazy: `lacking` is asked only after the old vectors are cleared.
        rows = reserve.lookup(vectors.lacking(database, target.property))
        vectors.replace_vectors(database, target, rows, reserve.fingerprint)
        if dim <= vectors.LARGEST_INDEXED:
            database.write("vectors/create_index", dim=dim)
            database.read("schema/await_indexes")
        else:
            log.warning("Neo4j indexes up to %d dimensions, so `nearest` cannot be used.", vectors.LARGEST_INDEXED)
        for fingerprint in before - {reserve.fingerprint}:
            Reserve(fingerprint or "").remove()
        return VectorReport(
            target.property, dim, count, len(vectors.holders(database, target.property)), reserve.fingerprint
        )


def _matrix(path: Path, graph_name: str, names_path: Path, method: str) -> VectorReport:
    if method not in METHODS:
        raise InputError(f"--method is {method!r}; choose from {', '.join(METHODS)}.")
    try:
        matrix = np.load(path, mmap_mode="r", allow_pickle=False)
        if matrix.ndim != 2 or not matrix.size or not np.isfinite(matrix).all():
            raise ValueError("expected a matrix of finite numbers")
    except (OSError, ValueError, EOFError, TypeError, AttributeError) as error:
        raise InputError(f"{path}: cannot be read as vectors ({str(error).partition('. ')[0]}).") from error
    if not names_path.exists():
        raise InputError(f"{names_path}: no such file. Give the names of the rows with --names (KHAN's entities.dict).")
    rows: dict[int, str] = {}
    with open_text(names_path) as lines:
        for number, line in enumerate(lines, 1):
            row, _, name = line.strip().partition("\t")
            if row and not (row.isdecimal() and name):
                raise InputError(f"{names_path}, line {number}: expected a row number, a tab and a name.")
            rows |= {int(row): name} if row else {}
    if sorted(rows) != list(range(len(matrix))):
        raise InputError(
            f"{names_path} names {len(rows):,} rows and {path} has {len(matrix):,}. Do they belong together?"
        )
    with connect() as database:
        graph = graphs.find_graph(database, graph_name)
        nodes = set(graphs.read_facts(database, graph.name).nodes)
        wanted = {graph.node_id(name): row for row, name in sorted(rows.items()) if graph.node_id(name) in nodes}
        if not wanted:
            raise InputError(f"{names_path}: none of its names is in the graph {graph.name}.")
        target = VectorSet(graph.name, method, matrix.shape[1])
        found = ((node, matrix[row].astype(np.float32)) for node, row in wanted.items())
        return VectorReport(
            target.property, target.dim, len(rows), len(wanted), vectors.replace_vectors(database, target, found)
        )


def export_vectors(path: str | Path, graph: str, method: str | None = None) -> VectorReport:
    """Write the graph's newest vectors, or those of `method`, to `path` (.npy) and their names beside it (.dict)."""
    path = Path(path)
    if path.suffix != ".npy":
        raise InputError(f"{path}: the name must end in .npy.")
    if taken := [str(file) for file in (path, path.with_suffix(".dict")) if file.exists()]:
        raise InputError(f"{taken[0]} exists and was kept. Choose another name.")
    with connect() as database:
        sets = [
            found for found in vectors.vector_sets(database) if found.graph == graph and method in (None, found.method)
        ]
        if not sets:
            raise InputError(
                f"{graph!r} has no {method or 'stored'} vectors. Run `graphsvc embed --graph {graph}` first."
            )
        source = sets[-1]
        stored = vectors.read_vectors(database, source.property, vectors.holders(database, source.property))
        terms = graph != WIKIPEDIA2VEC and (found := graphs.find_graph(database, graph)).terms
    names = [found.node_name(node) if terms else node for node in stored]
    try:
        np.save(path, np.array(list(stored.values()), np.float32).reshape(-1, source.dim))
        path.with_suffix(".dict").write_text(
            "".join(f"{n}\t{name}\n" for n, name in enumerate(names)), encoding="utf-8"
        )
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror}).") from error
    return VectorReport(source.property, source.dim, len(names), len(names), source.fingerprint)

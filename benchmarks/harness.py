"""What all benchmarks share: a server in a scratch folder, timers, and a peak-memory probe."""

import logging
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psutil

from graphsvc import settings
from graphsvc.commands.output import Format, print_rows
from graphsvc.readers.datasets import DATASETS, Labelled
from graphsvc.readers.records import Skipped
from graphsvc.server import process
from graphsvc.store.database import Database, connect

GRAPHSVC = Path(sys.executable).with_name("graphsvc")
ALLSIDES_L = 719_256  # articles


def data() -> Path:
    return settings.data() or sys.exit("Set GRAPHSVC_DATA to a copy of the public data (docs/data.md).")


def dataset(name: str) -> Iterator[Labelled]:
    reader, place = DATASETS[name]
    return (item for item in reader(data() / place) if not isinstance(item, Skipped))


@contextmanager
def scratch_server() -> Iterator[tuple[Database, Path]]:
    """An empty database of its own, so that a benchmark never touches the user's."""
    logging.basicConfig(level=logging.ERROR)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["GRAPHSVC_HOME"] = folder
        os.environ.pop("NEO4J_URI", None)
        try:
            with connect() as database:
                yield database, Path(folder)
        finally:
            process.stop()


@contextmanager
def serving() -> Iterator[tuple[str, psutil.Popen]]:
    """A running `graphsvc serve`: the address of its API, and its process."""
    with psutil.Popen([GRAPHSVC, "serve", "--port", "0"], stderr=subprocess.PIPE, text=True) as server:
        address = next(line for line in server.stderr if line.startswith("Serving")).split()[-1]
        threading.Thread(target=server.stderr.read, daemon=True).start()
        try:
            yield f"{address}/api", server
        finally:
            server.terminate()


def timed(work: Callable[..., Any], *arguments: Any, **options: Any) -> tuple[float, Any]:
    started = time.perf_counter()
    result = work(*arguments, **options)
    return time.perf_counter() - started, result


def command(*arguments: object) -> tuple[float, int]:
    """Seconds and peak resident megabytes of one run of the command line."""
    started, peak = time.perf_counter(), 0
    child = psutil.Popen([GRAPHSVC, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while child.poll() is None:
        peak = max(peak, child.memory_info().rss)
        time.sleep(0.01)
    if child.returncode:
        sys.exit(f"graphsvc {arguments} failed.")
    return time.perf_counter() - started, peak // 10**6


def report(title: str, rows: list[dict[str, Any]]) -> None:
    print(f"\n{title}")
    print_rows(
        (
            {k: round(v, 3 if v < 1 else 2 if v < 10 else 1) if isinstance(v, float) else v for k, v in r.items()}
            for r in rows
        ),
        Format.table,
    )
    sys.stdout.flush()

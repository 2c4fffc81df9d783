"""Fetch what the server needs: Neo4j's and GDS's jars, and Java where the machine has none that fits.

Neo4j and GDS are GPL-3.0. They are downloaded and run as a separate process, never bundled.
"""

import hashlib
import logging
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from filelock import FileLock

from graphsvc import conda, settings
from graphsvc.errors import DownloadError
from graphsvc.progress import track

log = logging.getLogger(__name__)
LOCK = Path(__file__).with_name("jars.lock")
SUPPORTED_JAVA = ("17", "21")
ATTEMPTS = 3


def java() -> Path:
    if found := shutil.which("java"):
        banner = subprocess.run([found, "-version"], capture_output=True, text=True, check=False).stderr
        version = re.search(r'version "(\d+)', banner)
        if version and version[1] in SUPPORTED_JAVA:
            return Path(found)
    return conda.environment("java-21", "openjdk=21") / "lib" / "jvm" / "bin" / "java"


def jars() -> Path:
    """A folder with `lib/` and `plugins/`, every jar checked against the lock."""
    lock = LOCK.read_text(encoding="utf-8")
    folder = settings.cache() / f"neo4j-{hashlib.sha256(lock.encode()).hexdigest()[:12]}"
    done = folder / ".complete"
    with FileLock(settings.cache() / "neo4j.lock"):
        if not done.exists():
            log.info("Downloading Neo4j and its GDS plugin (140 MB, first use only).")
            entries = [line.split() for line in lock.splitlines()]
            with ThreadPoolExecutor(16) as pool:
                fetched = pool.map(lambda entry: _fetch(entry[0], entry[1], folder), entries)
                list(track(fetched, "Neo4j", len(entries)))
            shutil.rmtree(folder / "downloads", ignore_errors=True)
            done.touch()
    return folder


def _fetch(coordinate: str, sha256: str, folder: Path) -> None:
    from jgo.maven import MavenContext

    group, name, version, classifier = coordinate.split(":")
    target = folder / ("plugins" if group == "org.neo4j.gds" else "lib") / f"{group}.{name}-{version}{classifier}.jar"
    target.parent.mkdir(parents=True, exist_ok=True)
    maven = MavenContext(repo_cache=folder / "downloads", timeout=120)
    problem = ""
    for _ in range(ATTEMPTS):
        if target.exists():
            return
        try:
            path = maven.project(group, name).at_version(version).artifact(classifier).resolve()
        except (OSError, RuntimeError) as error:
            problem = str(error)
            continue
        # jgo writes in place, so an interrupted download looks finished; only the sum tells.
        if hashlib.sha256(path.read_bytes()).hexdigest() == sha256:
            path.replace(target)
            return
        path.unlink()
        problem = "its checksum is wrong"
    raise DownloadError(f"Could not download {name} {version} for Neo4j: {problem}. Check the network and try again.")

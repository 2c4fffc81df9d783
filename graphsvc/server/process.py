"""Start, find and stop the server that lives in `GRAPHSVC_HOME/neo4j`."""

import json
import logging
import os
import secrets
import socket
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import psutil
from filelock import FileLock

from graphsvc import settings
from graphsvc.errors import DatabaseError

log = logging.getLogger(__name__)
START_SECONDS = 180
STOP_SECONDS = 120
OPENS = [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "java.io", "sun.nio.ch")]


@dataclass(frozen=True)
class Server:
    pid: int
    port: int
    password: str = field(repr=False)

    @property
    def uri(self) -> str:
        return f"bolt://127.0.0.1:{self.port}"


def folder() -> Path:
    return settings.home() / "neo4j"


def running() -> Server | None:
    """The server of this home, if its process is alive. A process id that was reused does not count."""
    try:
        state = json.loads((folder() / "server.json").read_text(encoding="utf-8"))
        if f"--home-dir={folder()}" in psutil.Process(state["pid"]).cmdline():
            return Server(state["pid"], state["port"], (folder() / "password").read_text(encoding="utf-8"))
    except (OSError, ValueError, psutil.Error):
        pass
    return None


def start() -> Server:
    """The running server, started if need be. Callers that arrive together share one."""
    try:
        if (server := running()) and _has_started():
            return server
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(folder() / "start.lock"):
            server = running() or _launch()
            _wait_for(server)
    except OSError as error:
        raise DatabaseError(
            f"Cannot start Neo4j in {folder()}: {error.strerror or error}. "
            "Set GRAPHSVC_HOME to a writable folder with free space, or NEO4J_URI to a server of your own."
        ) from error
    return server


def stop() -> bool:
    """Stop the server and say whether one was running."""
    if running() is None:
        return False
    with stopped():
        return True


@contextmanager
def stopped() -> Iterator[None]:
    """Stop the server, and keep other commands from starting it meanwhile."""
    with FileLock(folder() / "start.lock"):
        if server := running():
            psutil.Process(server.pid).terminate()
            deadline = time.monotonic() + STOP_SECONDS
            while running():
                if time.monotonic() > deadline:
                    raise DatabaseError(f"Neo4j (process {server.pid}) is still shutting down. Try again shortly.")
                time.sleep(0.05)
        yield


def admin(*arguments: str, home: Path | None = None) -> None:
    """Run `neo4j-admin` on the server's folder, or on another."""
    places = {"NEO4J_HOME": str(home or folder()), "NEO4J_CONF": str(folder() / "conf")}
    command = [*_java()[0], "org.neo4j.cli.AdminTool", *arguments]
    result = subprocess.run(command, env=os.environ | places, capture_output=True, text=True, check=False)
    if result.returncode:
        cause = " ".join((result.stderr or result.stdout).split()[-60:])
        raise DatabaseError(f"Neo4j's `{' '.join(arguments[:2])}` failed: {cause}")


def _java() -> tuple[list[str], Path]:
    """The command that runs a class of Neo4j, and the folder of its plugins."""
    from graphsvc.server import install

    with ThreadPoolExecutor(1) as pool:
        java = pool.submit(install.java)
        jars = install.jars()
    class_path = os.pathsep.join(str(jars / part / "*") for part in ("lib", "plugins"))
    return [
        str(java.result()),
        "-XX:+UseParallelGC",
        "-Dfile.encoding=UTF-8",
        *OPENS,
        "-cp",
        class_path,
    ], jars / "plugins"


def _launch() -> Server:
    jvm, plugins = _java()
    log.info("Starting Neo4j. It keeps running until `graphsvc db stop`.")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    heap, password = _configure(port, plugins), _password()
    places = [f"--home-dir={folder()}", f"--config-dir={folder() / 'conf'}"]
    with (folder() / "console.log").open("wb") as console:
        process = subprocess.Popen(
            [*jvm, f"-Xmx{heap}", "org.neo4j.server.CommunityEntryPoint", *places, "--console-mode"],
            stdin=subprocess.DEVNULL,
            stdout=console,
            stderr=subprocess.STDOUT,
            cwd=folder(),
            start_new_session=True,
        )
    process.returncode = 0  # it outlives this process on purpose, so Popen must not warn about it
    (folder() / "server.json").write_text(json.dumps({"pid": process.pid, "port": port}), encoding="utf-8")
    return Server(process.pid, port, password)


def _configure(port: int, plugins: Path) -> str:
    """Write neo4j.conf and return the heap size, which Java must be told itself."""
    conf = folder() / "conf"
    conf.mkdir(exist_ok=True)
    (conf / "user.conf").touch()
    lines = [
        *Path(__file__).with_name("neo4j.conf").read_text(encoding="utf-8").splitlines(),
        f"server.bolt.listen_address=127.0.0.1:{port}",
        f"server.directories.plugins={plugins.as_posix()}",
        *(conf / "user.conf").read_text(encoding="utf-8").splitlines(),
    ]
    # Neo4j refuses a setting that is given twice, so the last one is kept.
    last = {line.partition("=")[0].strip(): line for line in lines}
    (conf / "neo4j.conf").write_text("\n".join(last.values()) + "\n", encoding="utf-8")
    return last["server.memory.heap.max_size"].partition("=")[2].strip()


def _password() -> str:
    path = folder() / "password"
    if not path.exists():
        draft = folder() / "password.new"
        draft.touch(mode=0o600)
        draft.write_text(secrets.token_hex(24), encoding="utf-8")
        # `@file` keeps the password out of the process list.
        admin("dbms", "set-initial-password", f"@{draft}")
        draft.replace(path)
    return path.read_text(encoding="utf-8")


def _has_started() -> bool:
    """An open port proves nothing: another program may have taken it. Neo4j's own word does."""
    said = (folder() / "console.log").read_bytes()
    return b" Started." in said and b" Stopping..." not in said


def _wait_for(server: Server) -> None:
    console = folder() / "console.log"
    deadline = time.monotonic() + START_SECONDS
    while not _has_started():
        time.sleep(0.05)
        if running() is None:
            lines = console.read_text(encoding="utf-8", errors="replace").splitlines()
            causes = [line for line in lines if line.startswith("Caused by") or "ERROR" in line] or lines or [""]
            raise DatabaseError(f"Neo4j stopped while starting: {causes[-1][:300]} Its log is {console}.")
        if time.monotonic() > deadline:
            raise DatabaseError(f"Neo4j has not started after {START_SECONDS} s. Its log is {console}.")

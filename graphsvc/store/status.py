"""The call behind `graphsvc db status`."""

import os

from graphsvc.server import process
from graphsvc.store.database import Row, own_server


def server_status() -> Row:
    """A user's own server that cannot be reached is an error; graphsvc's, if stopped, is not."""
    if os.environ.get("NEO4J_URI"):
        with own_server() as database:
            return {"status": "running", "uri": database.uri, "database": database.name}
    server, folder = process.running(), process.folder()
    if server is None:
        return {"status": "stopped", "folder": str(folder)}
    login = {"username": "neo4j", "password_file": str(folder / "password")}
    return {"status": "running", "uri": server.uri, **login, "pid": server.pid, "folder": str(folder)}

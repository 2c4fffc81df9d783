import socket
import threading
import time
from contextlib import contextmanager

import pytest
import uvicorn

from graphsvc.web.service import create_app


@contextmanager
def serving(**options):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(create_app(**options), log_level="warning"))
        (thread := threading.Thread(target=server.run, args=([listener],), daemon=True)).start()
        while not server.started:
            time.sleep(0.01)
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()


@pytest.fixture(scope="session")
def site(home):
    with serving() as address:
        yield address


@pytest.fixture
def locked_site():
    with serving(token="a secret of some length") as address:
        yield address

"""The call behind `graphsvc serve`."""

import gc
import logging
import os
import socket
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

from graphsvc.errors import GraphsvcError, InputError, NotFoundError
from graphsvc.pipeline import handover
from graphsvc.pipeline.lanes import share_the_lock
from graphsvc.pipeline.stages import load_predictor
from graphsvc.readers.records import make_article
from graphsvc.store.database import connect
from graphsvc.web.api import private, router
from graphsvc.web.guard import Guard, is_loopback
from graphsvc.web.standalone import STATIC

log = logging.getLogger(__name__)
SHORTEST_TOKEN = 16


def create_app(model: Path | None = None, token: str | None = None) -> FastAPI:
    # FastAPI's own pages of docs load scripts from the internet, so only the specification is served.
    app = FastAPI(title="graphsvc", version=version("graphsvc"), docs_url=None, redoc_url=None)
    app.state.model, app.state.predicting, app.state.secret = model, ThreadPoolExecutor(1), None
    app.include_router(private)
    app.include_router(router)
    app.mount("/static", StaticFiles(directory=STATIC))
    app.add_middleware(Guard, token=token)

    @app.get("/", include_in_schema=False)
    def page() -> FileResponse:
        return FileResponse(STATIC / "index.html")

    @app.exception_handler(GraphsvcError)
    def explained(_: Request, error: GraphsvcError) -> JSONResponse:
        status = 404 if isinstance(error, NotFoundError) else 400 if isinstance(error, InputError) else 503
        return JSONResponse({"detail": str(error)}, status)

    @app.exception_handler(RequestValidationError)
    def invalid(_: Request, error: RequestValidationError) -> JSONResponse:
        causes = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}." for each in error.errors()[:5])
        return JSONResponse({"detail": " ".join(causes).encode(errors="replace").decode()}, 422)

    return app


def _warm_up(app: FastAPI) -> None:
    """Load the models, and have Neo4j plan the page's main query, which takes a second the first time."""
    first = make_article("The first prediction is the slowest.")
    loading = app.state.predicting.submit(lambda: load_predictor(app.state.model)(first))
    with connect() as database:
        nothing = {"collections": [""], "since": None, "until": None, "outlet": None, "once": False}
        database.read("queries/neighbours", entity="-", limit=10, origin="all", min_confidence=0.0, **nothing)
        database.read("names/exact", id="-")
    loading.result()
    share_the_lock()
    gc.freeze()  # a full collection of the libraries' objects would stall every request


def serve(host: str = "127.0.0.1", port: int = 8421, model: str | Path | None = None) -> None:
    """Runs until it is interrupted. The token, if any, is `GRAPHSVC_TOKEN`."""
    token = os.environ.get("GRAPHSVC_TOKEN") or None
    if (token or not is_loopback(host)) and not (token and len(token) >= SHORTEST_TOKEN and token.isascii()):
        raise InputError(
            f"GRAPHSVC_TOKEN must hold a secret of {SHORTEST_TOKEN} or more ASCII characters"
            + ("." if is_loopback(host) else f", since others could reach the server on {host}.")
        )
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
        raise InputError(f"Cannot listen on {host}, port {port}: {cause}. Choose another --port or --host.") from error
    with listener:
        app = create_app(Path(model) if model else None, token)
        _warm_up(app)
        address, port = listener.getsockname()[:2]
        with handover.announced(address, port, app.state.model) as app.state.secret:
            log.info("Serving at http://%s:%d", f"[{host}]" if ":" in host else host, port)
            uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])

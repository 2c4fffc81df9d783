"""The call behind `graphsvc serve`."""

import logging
import os
import socket
from importlib.metadata import version
from pathlib import Path

import anyio
import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

from graphsvc.errors import GraphsvcError, InputError, NotFoundError
from graphsvc.predicting import load_predictor
from graphsvc.readers.records import make_article
from graphsvc.store.database import connect
from graphsvc.web.api import router
from graphsvc.web.guard import Guard, is_loopback
from graphsvc.web.standalone import STATIC

log = logging.getLogger(__name__)
SHORTEST_TOKEN = 16


def create_app(model: Path | None = None, token: str | None = None) -> FastAPI:
    # FastAPI's own pages of docs load scripts from the internet, so only the specification is served.
    app = FastAPI(title="graphsvc", version=version("graphsvc"), docs_url=None, redoc_url=None)
    app.state.model, app.state.predicting = model, anyio.CapacityLimiter(1)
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
        connect().close()
        folder = Path(model) if model else None
        load_predictor(folder)(make_article("The first prediction is the slowest."))
        log.info("Serving at http://%s:%d", f"[{host}]" if ":" in host else host, listener.getsockname()[1])
        uvicorn.Server(uvicorn.Config(create_app(folder, token), log_level="warning")).run([listener])

"""The HTTP API. Each route is a thin shell over the Python call that the command line uses."""

import asyncio
import hmac
import tempfile
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Request
from fastapi.responses import JSONResponse, Response

import graphsvc
from graphsvc.article import Article
from graphsvc.errors import InputError
from graphsvc.pipeline import handover
from graphsvc.pipeline.job import Job, Tally
from graphsvc.pipeline.predicting import run_job
from graphsvc.prediction import Prediction
from graphsvc.readers.articles import read_articles
from graphsvc.readers.records import Skipped, whole
from graphsvc.store.status import server_status
from graphsvc.web import bodies

Row = dict[str, Any]
PROBLEMS: dict[int | str, Any] = {code: {"model": bodies.Problem} for code in (400, 401, 403, 404, 413, 422, 503)}
BINARY = {"required": True, "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}
router = APIRouter(prefix="/api", responses=PROBLEMS)
private = APIRouter(include_in_schema=False)


@router.get("/health")
def health() -> Row:
    """The models are loaded before the server listens."""
    return {"version": version("graphsvc"), "database": server_status()["status"]}


async def _in_turn(request: Request, work: Any) -> Row:
    """Predictions queue for one thread, always the same, since torch keeps memory for each that it has run on."""
    return await asyncio.wrap_future(request.app.state.predicting.submit(work))


def _predict(article: Article, options: bodies.Options, model: Path | None) -> Row:
    chosen = options.model_dump(include=set(bodies.Options.model_fields))
    results = list(run_job(Job(model=model, **chosen), [article], Tally()))
    problems = [result.reason for result in results if isinstance(result, Skipped)]
    record = next(result for result in results if isinstance(result, Prediction)).record()
    return record | {"notes": record["notes"] + problems, "saved": options.save and not problems}


@router.post("/predict")
async def predict(body: bodies.Text, request: Request) -> Row:
    """The prediction record. If it could not be stored, `saved` is false and `notes` says why."""

    def work() -> Row:
        article = graphsvc.make_article(**body.model_dump(exclude=set(bodies.Options.model_fields)))
        return _predict(whole(article), body, request.app.state.model)

    return await _in_turn(request, work)


@router.post("/predict/file", openapi_extra={"requestBody": BINARY})
async def predict_file(options: Annotated[bodies.Upload, Query()], request: Request) -> Row:
    """As `/predict`, for the bytes of a file that holds one article."""

    def work(content: bytes) -> Row:
        with tempfile.TemporaryDirectory(prefix="graphsvc-") as folder:
            (path := Path(folder) / f"upload.{options.ending}").write_bytes(content)
            first, *more = islice(read_articles([path]), 2)
        if isinstance(first, Skipped):
            raise InputError(first.reason.replace(str(path), "The file"))
        if more:
            raise InputError("The file holds several articles. Load it with `graphsvc predict FILE`.")
        return _predict(first, options, request.app.state.model)

    return await _in_turn(request, partial(work, await request.body()))


@private.post(handover.ROUTE)
async def take_over(request: Request) -> Response:
    """A job from the command line, whose articles it has read already."""
    secret = request.app.state.secret
    if not secret or not hmac.compare_digest(request.headers.get(handover.HEADER, "").encode(), secret.encode()):
        raise HTTPException(403, "Only the command line may use this.")
    given = bodies.Handover.model_validate_json(await request.body())

    def work() -> Row:
        results = list(run_job(replace(given.job, model=request.app.state.model), given.articles, tally := Tally()))
        records = [result.record() for result in results if isinstance(result, Prediction)]
        problems = [result.reason for result in results if isinstance(result, Skipped)]
        return {"records": records, "problems": problems, "tally": tally}

    return JSONResponse(await _in_turn(request, work))


def _named(name: str, given: bodies.Listing | bodies.Selected) -> list[Row]:
    return graphsvc.query(name, given.model_dump(exclude={"collection"}), collections=given.collection)


@router.get("/collections")
def collections() -> list[Row]:
    """Each collection with its counts."""
    return graphsvc.query("collections")


@router.get("/articles")
def articles(given: Annotated[bodies.Page, Query()]) -> list[Row]:
    """Articles whose title or outlet holds `text`, the newest first."""
    return _named("recent", given)


@router.get("/article")
def article(id: bodies.Name, collection: bodies.Name = "default") -> Row:
    """A stored article's record, with corrections applied."""
    return graphsvc.stored_article(id, collection)


@router.get("/entities")
def entities(given: Annotated[bodies.Listing, Query()]) -> list[Row]:
    """Entities with stances whose name holds `text`, the busiest first."""
    return _named("search", given)


@router.get("/neighbours")
def neighbours(given: Annotated[bodies.Neighbourhood, Query()]) -> list[Row]:
    """Whom an entity supports and opposes, and who supports and opposes it."""
    return graphsvc.neighbours(**given.model_dump(exclude={"collection"}), collections=given.collection)


@router.get("/evidence")
def evidence(given: Annotated[bodies.Pair, Query()]) -> list[Row]:
    """The sentences in which one of two entities takes a stance on the other."""
    return _named("evidence", given)


@router.get("/timeline")
def timeline(given: Annotated[bodies.Timeline, Query()]) -> list[Row]:
    """Support for and opposition to an entity in each period."""
    return _named("timeline", given)


@router.get("/outlets")
def outlets(given: Annotated[bodies.Selected, Query()]) -> list[Row]:
    """Support for and opposition to an entity in each outlet."""
    return _named("outlets", given)


@router.get("/partisan")
def partisan(entity: bodies.Name) -> list[Row]:
    """The words that KG-lib and KG-con join to an entity."""
    return graphsvc.query("partisan", {"entity": entity})


@router.get("/corrections")
def corrections() -> list[Row]:
    """All corrections, in the order made."""
    return graphsvc.corrections()


@router.post("/corrections/stance")
def correct_stance(body: bodies.StanceCorrection) -> Row:
    """Confirm, fix, reject or add a stance."""
    found, right = ((t.source, t.polarity, t.target) if t else None for t in (body.found, body.right))
    return graphsvc.correct_stance(body.article, body.sentence, found, right, body.collection)


@router.post("/corrections/name")
def correct_name(body: bodies.NameCorrection) -> Row:
    """Merge or rename an entity."""
    return graphsvc.merge_entities(body.old, body.new, rename=body.rename)


@router.post("/corrections/undo")
def undo(body: bodies.Undo) -> list[Row]:
    """Take a step back, by default the last."""
    return graphsvc.undo(body.step)

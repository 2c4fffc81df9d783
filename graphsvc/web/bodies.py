"""What the API takes. Each string has a greatest length, which also makes pydantic refuse broken Unicode."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from graphsvc.article import Article, Polarity
from graphsvc.choices import MOST_HOPS, Origin, Period
from graphsvc.pipeline.job import Job
from graphsvc.readers.limits import MAX_CHARACTERS, MAX_FIELD

Short = Annotated[str, Field(max_length=MAX_FIELD)]
Name = Annotated[str, Field(min_length=1, max_length=MAX_FIELD)]
Long = Annotated[str, Field(max_length=MAX_CHARACTERS)]
Count = Annotated[int, Field(ge=1, le=1000)]
Index = Annotated[int, Field(ge=0, le=10**8)]
Confidence = Annotated[float, Field(ge=0, le=1)]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Problem(BaseModel):
    detail: str


class Options(Strict):
    save: bool = True
    collection: Name = "default"
    min_confidence: Confidence | None = None
    explain: bool = False


class Text(Options):
    """An article, with `text` or `sentences`. `url` is only recorded."""

    text: Long | None = None
    sentences: list[Long] | None = None
    title: Short | None = None
    id: Short | None = None
    outlet: Short | None = None
    date: Short | None = None
    url: Short | None = None


class Upload(Options):
    ending: Literal["txt", "md", "html", "htm", "pdf", "docx"]


class Handover(Strict):
    job: Job
    articles: list[Article]


class Listing(Strict):
    collection: list[Name] = []
    text: Short = ""
    limit: Count = 50


class Page(Listing):
    skip: Index = 0


class Selected(Strict):
    entity: Name
    collection: list[Name] = []
    origin: Origin | None = None
    since: Short | None = None
    until: Short | None = None
    outlet: Short | None = None
    min_confidence: Confidence = 0.0
    once: bool = False


class Neighbourhood(Selected):
    hops: Annotated[int, Field(ge=1, le=MOST_HOPS)] = 1
    limit: Count = 10


class Pair(Selected):
    other: Name
    limit: Count = 100


class Timeline(Selected):
    period: Period = "week"


class Triplet(Strict):
    source: Name
    polarity: Polarity
    target: Name


class StanceCorrection(Strict):
    """`found` alone rejects a stance, and `right` alone adds one. Both fix it or, if they are equal, confirm it."""

    article: Name
    sentence: Index
    collection: Name = "default"
    found: Triplet | None = None
    right: Triplet | None = None


class NameCorrection(Strict):
    """Merges `old` into `new`. With `rename`, `new` is a name that no entity has yet."""

    old: Name
    new: Name
    rename: bool = False


class Undo(Strict):
    step: Index | None = None

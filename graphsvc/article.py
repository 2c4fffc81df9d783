"""An article as it was read, and the labels that a data set gives it."""

import datetime
import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

Polarity = Literal["POS", "NEG"]
POLARITIES: tuple[Polarity, Polarity] = ("POS", "NEG")
Sentiment = Literal["negative", "neutral", "positive"]
Span = tuple[int, int]


@dataclass(frozen=True)
class Article:
    """Normalised text and its metadata. Build one with `graphsvc.make_article`."""

    text: str
    title: str | None = None
    given_id: str | None = None
    outlet: str | None = None
    date: datetime.date | None = None
    url: str | None = None
    given_sentences: tuple[Span, ...] | None = None
    extra: tuple[tuple[str, str], ...] = ()  # the user's other columns, sorted by heading

    @cached_property
    def digest(self) -> str:
        """Identifies the words, however they were wrapped."""
        return hashlib.sha256(" ".join(f"{self.title or ''} {self.text}".split()).encode()).hexdigest()

    @cached_property
    def id(self) -> str:
        """The user's own id, or one that tells a reprint in another outlet or on another day from a repeat."""
        origin = f"{self.digest}|{self.outlet}|{self.date}|{self.url}"
        return self.given_id or hashlib.sha256(origin.encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Stance:
    """One statement of support or opposition. `source` and `target` are names."""

    sentence: int
    source: str
    polarity: Polarity
    target: str
    confidence: float = 1.0

    @property
    def triplet(self) -> tuple[str, Polarity, str]:
        return self.source, self.polarity, self.target


def in_order(stances: Iterable[Stance]) -> list[Stance]:
    """By sentence, and the surest first."""
    return sorted(stances, key=lambda stance: (stance.sentence, -stance.confidence, stance.triplet))


@dataclass(frozen=True)
class EntityLabel:
    """The whole article's view of one entity."""

    name: str
    main: bool
    sentiment: Sentiment | None


@dataclass(frozen=True)
class Labels:
    """What a data set says of an article. `splits` holds names such as `train` or `media/test`."""

    splits: tuple[str, ...] = ()
    leaning: str | None = None
    stances: tuple[Stance, ...] = ()
    story: str | None = None
    entities: tuple[EntityLabel, ...] = ()

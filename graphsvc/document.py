"""The annotated article: the one type that goes through every stage. Offsets index `article.text`."""

from dataclasses import dataclass
from typing import Literal

from graphsvc.article import Article

EntityType = Literal["person", "organization", "place", "event", "group", "other", "topic", "phrase"]
MentionKind = Literal["name", "title", "pronoun", "phrase"]


@dataclass(frozen=True)
class Sentence:
    start: int
    end: int
    speaker: int | None = None  # the entity that is quoted here, as an index into `Document.entities`


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    sentence: int
    kind: MentionKind


@dataclass(frozen=True)
class Entity:
    """An entity node: all co-referring mentions in one article.

    `id` names the shared `(:Entity)`. It is None for what means something only in this article: "the bill", a bare
    surname that nobody is known by, or a clause (type `phrase`) that is the argument of a predicate.
    """

    name: str
    type: EntityType
    id: str | None
    mentions: tuple[Mention, ...]

    @property
    def is_named(self) -> bool:
        return self.type not in ("topic", "phrase")


@dataclass(frozen=True)
class Predicate:
    """A predicate node, with edges from its subjects and to its objects (indexes into `Document.entities`)."""

    start: int
    end: int
    sentence: int
    subjects: tuple[int, ...]
    objects: tuple[int, ...]


@dataclass(frozen=True)
class Document:
    """An article with its semantic graph (E2E paper, section 4.1)."""

    article: Article
    sentences: tuple[Sentence, ...]
    entities: tuple[Entity, ...]
    predicates: tuple[Predicate, ...]
    parsed: bool = True  # if not, it holds sentences and names only

    def text_of(self, part: Sentence | Mention | Predicate) -> str:
        return self.article.text[part.start : part.end]

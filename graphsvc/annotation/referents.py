"""The linker's working state: referents that gather mentions as the article is read."""

from dataclasses import dataclass, field

from spacy.tokens import Span

from graphsvc.annotation.lexicon import Known
from graphsvc.document import EntityType, MentionKind


@dataclass(eq=False)
class Referent:
    name: str
    type: EntityType
    id: str | None
    gender: str | None = None
    titles: set[str] = field(default_factory=set)  # that the article gives the person

    @staticmethod
    def of(known: Known) -> "Referent":
        return Referent(known.name, known.type, known.id, known.gender)


@dataclass(frozen=True)
class Link:
    """A span of one sentence and what it refers to."""

    span: Span
    referent: Referent
    kind: MentionKind


class Referents(dict[str, Referent]):
    """An article's referents by key, so that each exists once."""

    def known(self, entry: Known) -> Referent:
        return self.setdefault(entry.id, Referent.of(entry))

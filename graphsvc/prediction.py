"""What `predict` says of one article, and the public record made from it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from graphsvc.article import Stance
from graphsvc.document import Document


@dataclass(frozen=True)
class Leaning:
    """`label` is None, and `scores` empty, where no leaning can be given."""

    label: str | None
    scores: Mapping[str, float]


@dataclass(frozen=True)
class Prediction:
    document: Document
    leaning: Leaning
    hyperpartisan: float | None
    stances: tuple[Stance, ...]
    notes: tuple[str, ...]
    model: str  # a fingerprint of the weights

    def record(self) -> dict[str, Any]:
        document, article = self.document, self.document.article
        involved = {name for stance in self.stances for name in (stance.source, stance.target)}
        return {
            "id": article.id,
            "title": article.title,
            "outlet": article.outlet,
            "date": article.date.isoformat() if article.date else None,
            "leaning": {"label": self.leaning.label, "scores": dict(self.leaning.scores)},
            "hyperpartisan": self.hyperpartisan,
            "sentences": [{"start": s.start, "end": s.end, "text": document.text_of(s)} for s in document.sentences],
            "entities": [
                {
                    "name": entity.name,
                    "type": entity.type,
                    "mentions": [
                        {"start": m.start, "end": m.end, "text": document.text_of(m)} for m in entity.mentions
                    ],
                }
                for entity in document.entities
                if entity.is_named or (entity.type == "topic" and entity.name in involved)
            ],
            "stances": [dict(vars(stance)) for stance in self.stances],
            "notes": list(self.notes),
        }

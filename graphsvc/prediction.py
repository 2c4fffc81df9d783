"""What `predict` says of one article, and the public record made from it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from graphsvc.article import EntityLabel, Stance
from graphsvc.document import Document

SPECTRUM = ("left", "lean left", "center", "lean right", "right")


def in_spectrum_order(labels: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(labels, key=lambda label: (SPECTRUM.index(label) if label in SPECTRUM else -1, label)))


@dataclass(frozen=True)
class Explanation:
    sentences: tuple[tuple[int, float], ...]  # each one's index, and the fall in the label's score without it
    entities: tuple[str, ...]  # whose knowledge was injected

    def record(self) -> dict[str, Any]:
        sentences = [{"sentence": number, "effect": effect} for number, effect in self.sentences]
        return {"sentences": sentences, "entities": list(self.entities)}


@dataclass(frozen=True)
class Leaning:
    """`label` is None, and `scores` empty, where no leaning can be given."""

    label: str | None
    scores: Mapping[str, float]
    explanation: Explanation | None = None

    def record(self) -> dict[str, Any]:
        why = {"explanation": self.explanation.record()} if self.explanation else {}
        return {"label": self.label, "scores": dict(self.scores)} | why


@dataclass(frozen=True)
class Prediction:
    document: Document
    leaning: Leaning
    hyperpartisan: float | None
    stances: tuple[Stance, ...]
    notes: tuple[str, ...]
    model: str  # a fingerprint of the weights
    entities: tuple[EntityLabel, ...] = ()  # the view of each of the document's; none where the text was not read

    def record(self) -> dict[str, Any]:
        document, article = self.document, self.document.article
        involved = {name for stance in self.stances for name in (stance.source, stance.target)}
        views = self.entities or [EntityLabel(entity.name, False, None) for entity in document.entities]
        return {
            "id": article.id,
            "title": article.title,
            "outlet": article.outlet,
            "date": article.date.isoformat() if article.date else None,
            "leaning": self.leaning.record(),
            "hyperpartisan": self.hyperpartisan,
            "sentences": [{"start": s.start, "end": s.end, "text": document.text_of(s)} for s in document.sentences],
            "entities": [
                {
                    "name": entity.name,
                    "type": entity.type,
                    "sentiment": view.sentiment,
                    "main": view.main,
                    "mentions": [
                        {"start": m.start, "end": m.end, "text": document.text_of(m)} for m in entity.mentions
                    ],
                }
                for entity, view in zip(document.entities, views, strict=True)
                if entity.is_named or (entity.type == "topic" and (view.main or entity.name in involved))
            ],
            "stances": [dict(vars(stance)) for stance in self.stances],
            "notes": list(self.notes),
        } | {key: value for key, value in (("url", article.url), ("extra", dict(article.extra))) if value}

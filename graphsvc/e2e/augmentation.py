"""Ways to make more of a small training set."""

import random
import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate
from typing import TypeVar

from graphsvc.annotation.lexicon import Known, shipped_lexicon
from graphsvc.article import Article, Stance
from graphsvc.document import Document, Entity, Mention, Predicate, Sentence
from graphsvc.e2e.alignment import Aligned, align
from graphsvc.e2e.passages import FAR

Part = TypeVar("Part", Sentence, Mention, Predicate)
PARTIES = {"Republican": "Democratic", "Republicans": "Democrats", "GOP": "Democratic"}
PARTIES |= {"Democratic": "Republican", "Democrat": "Republican", "Democrats": "Republicans"}


@cache
def _stand_ins(gender: str | None) -> list[Known]:
    people = shipped_lexicon().entries.values()
    return [person for person in people if person.type == "person" and person.party and gender in (None, person.gender)]


def swap_names(document: Document, rng: random.Random) -> Document:
    """Give people other names and exchange the parties, so that the model reads the sentence and not its prior."""
    entities = list(document.entities)
    edits: dict[tuple[int, int], str] = {}
    words = dict(PARTIES)  # for the title
    for node, entity in enumerate(entities):
        names = [(mention, document.text_of(mention)) for mention in entity.mentions if mention.kind == "name"]
        if entity.type == "person":
            known = shipped_lexicon().entries.get(entity.id or "")
            other = rng.choice(_stand_ins(known.gender if known else None))
            entities[node] = replace(entity, name=other.name, id=other.id)
            words |= dict(zip(entity.name.split()[::-1], other.name.split()[::-1], strict=False))
            edits |= {(m.start, m.end): other.name if " " in text else other.name.split()[-1] for m, text in names}
        elif any(text in PARTIES for _, text in names):
            entities[node] = replace(entity, id=None)
            for m, text in names:
                edits[m.start, m.end] = " ".join(PARTIES.get(word, word) for word in text.split())
    spans, text = sorted(edits), document.article.text
    ends = [end for _, end in spans]
    growth = list(accumulate((len(edits[span]) - span[1] + span[0] for span in spans), initial=0))
    kept = zip([0, *ends], [*spans, (len(text), len(text))], strict=True)
    text = "".join(text[since : span[0]] + edits.get(span, "") for since, span in kept)

    def moved(part: Part) -> Part:
        start, end = (offset + growth[bisect_right(ends, offset)] for offset in (part.start, part.end))
        return replace(part, start=start, end=end)

    return Document(
        Article(text, re.sub(r"\w+", lambda word: words.get(word[0], word[0]), document.article.title or "") or None),
        tuple(map(moved, document.sentences)),
        tuple(replace(entity, mentions=tuple(map(moved, entity.mentions))) for entity in entities),
        tuple(map(moved, document.predicates)),
    )


def bundle(items: Sequence[tuple[Document, Sequence[Stance]]]) -> tuple[Document, dict[int, list[Aligned]]]:
    """Short documents as one, to train on them together. Empty sentences keep them out of each other's context."""
    text = ""
    sentences: list[Sentence] = []
    entities: list[Entity] = []
    predicates: list[Predicate] = []
    gold = {}
    for document, stances in items:
        shift, first, nodes = len(text), len(sentences), len(entities)
        text += document.article.text + " "
        for sentence in document.sentences:
            sentences.append(Sentence(sentence.start + shift, sentence.end + shift, _plus(sentence.speaker, nodes)))
        sentences += [Sentence(len(text), len(text))] * (FAR - 1)
        for entity in document.entities:
            mentions = (Mention(m.start + shift, m.end + shift, m.sentence + first, m.kind) for m in entity.mentions)
            entities.append(replace(entity, mentions=tuple(mentions)))
        for p in document.predicates:
            subjects, objects = (tuple(node + nodes for node in role) for role in (p.subjects, p.objects))
            predicates.append(Predicate(p.start + shift, p.end + shift, p.sentence + first, subjects, objects))
        for number, found in align(document, stances).items():
            gold[number + first] = [Aligned(a.stance, _plus(a.source, nodes), _plus(a.target, nodes)) for a in found]
    return Document(Article(text), tuple(sentences), tuple(entities), tuple(predicates)), gold


def with_names(document: Document, stances: Sequence[Stance]) -> Document:
    """Give each name that the first sentence spells, and the linker has no node for, one of its own."""
    found = align(document, stances).get(0, ())
    ends = (end for a in found for end in ((a.stance.source, a.source), (a.stance.target, a.target)))
    starts = {name: document.article.text.find(name) for name, node in ends if node is None}
    added = (
        Entity(name, "other", None, (Mention(start, start + len(name), 0, "name"),))
        for name, start in starts.items()
        if name and start >= 0
    )
    return replace(document, entities=(*document.entities, *added))


def _plus(node: int | None, shift: int) -> int | None:
    return None if node is None else node + shift

"""Match a data set's names to an article's entity nodes, to make training targets."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from graphsvc.annotation.lexicon import SUFFIXES
from graphsvc.article import Stance
from graphsvc.document import Document
from graphsvc.names import AUTHOR, SOMEONE, fold

LINKING_WORDS = frozenset("of to on in for with by from that at against between about who which over".split())
FUNCTION_WORDS = LINKING_WORDS | frozenset("a an the and s united states president".split())
# To support "ending the war" is not to support the war, so such a name is matched whole or not at all.
REVERSING = re.compile(r"(end|ban|bar|strip|delay|stop|repeal|cut|block|defund|censure|impeach|clos|shut|anti)\w{0,4} ")


@dataclass(frozen=True)
class Aligned:
    """A gold stance with the entity node of each end. None is `<Author>`, `<Someone>` or a name with no node."""

    stance: Stance
    source: int | None
    target: int | None


def _stems(name: str) -> list[str]:
    return [
        word.removesuffix("es").removesuffix("s").removesuffix("e") for word in fold(name.replace("'s", "")).split()
    ]


def _words(name: str) -> frozenset[str]:
    return frozenset(_stems(" ".join(word for word in name.split() if fold(word) not in FUNCTION_WORDS)))


def _head(name: str) -> str:
    """The noun that a name is about: "plan" in "Obama's plan to expand overtime"."""
    words = name.split()
    end = next((at for at, word in enumerate(words) if at and word.lower() in LINKING_WORDS), len(words))
    stems = [stem for stem in _stems(" ".join(words[:end])) if stem not in SUFFIXES]
    return stems[-1] if stems else ""


def node_finder(document: Document) -> Callable[[str, int], int | None]:
    """Finds the node that a name means, preferring one that is mentioned near the given sentence."""
    entities = {node: entity for node, entity in enumerate(document.entities) if entity.type != "phrase"}
    exact = {fold(document.text_of(m)): node for node, e in entities.items() for m in e.mentions if m.kind == "name"}
    exact |= {fold(entity.name): node for node, entity in reversed(entities.items())}
    words = {node: _words(entity.name) for node, entity in entities.items()}

    def node_for(name: str, sentence: int) -> int | None:
        if name in (AUTHOR, SOMEONE) or fold(name) in exact:
            return None if name in (AUTHOR, SOMEONE) else exact[fold(name)]
        wanted, head, best, best_score = _words(name), _head(name), None, 0.3
        reverses = REVERSING.match(f"{fold(name)} ")
        for node, found in words.items():
            entity = entities[node]
            overlap = 2 * len(wanted & found) / max(1, len(wanted) + len(found))
            # "Trump's wall" is not Trump, and a "shooting at a clinic" is not the clinic.
            if not overlap or (head != _head(entity.name) and (overlap < 0.75 or entity.type == "person")):
                continue
            if reverses and _stems(reverses[0])[0] not in found:
                continue
            near = min(abs(mention.sentence - sentence) for mention in entity.mentions)
            score = overlap + 0.1 * math.log(len(entity.mentions)) + 0.1 / (1 + near)
            best, best_score = (node, score) if score > best_score else (best, best_score)
        return best

    return node_for


def align(document: Document, stances: Sequence[Stance]) -> dict[int, list[Aligned]]:
    """Each sentence's stances in the paper's order: by where their entities first occur in it."""
    node_for = node_finder(document)

    def position(node: int | None, sentence: int) -> int:
        mentions = document.entities[node].mentions if node is not None else ()
        return min((mention.start for mention in mentions if mention.sentence == sentence), default=-1)

    by_sentence: dict[int, list[Aligned]] = defaultdict(list)
    for stance in stances:
        source, target = (node_for(name, stance.sentence) for name in (stance.source, stance.target))
        by_sentence[stance.sentence].append(Aligned(stance, source, None if target == source else target))
    for sentence, aligned in by_sentence.items():
        aligned.sort(key=lambda item: (position(item.source, sentence), position(item.target, sentence)))
    return dict(by_sentence)

"""Match a data set's names to an article's entity nodes, to make training targets."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from graphsvc.article import Stance
from graphsvc.document import Document
from graphsvc.names import AUTHOR, SOMEONE, fold

FUNCTION_WORDS = frozenset(
    [
        "a",
        "an",
        "the",
        "of",
        "to",
        "on",
        "in",
        "for",
        "and",
        "with",
        "by",
        "from",
        "that",
        "s",
        "united",
        "states",
        "president",
    ]
)


@dataclass(frozen=True)
class Aligned:
    """A gold stance with the entity node of each end. None is `<Author>`, `<Someone>` or a name with no node."""

    stance: Stance
    source: int | None
    target: int | None


def _words(name: str) -> frozenset[str]:
    return frozenset(
        word.removesuffix("s") for word in fold(name.replace("'s", "")).split() if word not in FUNCTION_WORDS
    )


def align(document: Document, stances: Sequence[Stance]) -> dict[int, list[Aligned]]:
    """Each sentence's stances in the paper's order: by where their entities first occur in it."""
    entities = {node: entity for node, entity in enumerate(document.entities) if entity.type != "phrase"}
    exact = {fold(document.text_of(m)): node for node, e in entities.items() for m in e.mentions if m.kind == "name"}
    exact |= {fold(entity.name): node for node, entity in reversed(entities.items())}
    words = {node: _words(entity.name) for node, entity in entities.items()}

    def node_for(name: str, sentence: int) -> int | None:
        if name in (AUTHOR, SOMEONE) or fold(name) in exact:
            return None if name in (AUTHOR, SOMEONE) else exact[fold(name)]
        wanted, best, best_score = _words(name), None, 0.3
        for node, found in words.items():
            if shared := len(wanted & found):
                entity = entities[node]
                if entity.type == "person" and fold(entity.name).split()[-1].removesuffix("s") not in _words(
                    name.split()[-1]
                ):
                    continue  # "Trump's wall" is not Trump
                near = min(abs(mention.sentence - sentence) for mention in entity.mentions)
                score = 2 * shared / (len(wanted) + len(found)) + 0.25 / (1 + near) - 0.05
                best, best_score = (node, score) if score > best_score else (best, best_score)
        return best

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

"""Task B: given a sentence and two of its names, who holds the stance, and is it for or against?"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from graphsvc.article import POLARITIES, Stance
from graphsvc.document import Document
from graphsvc.e2e.alignment import Aligned, align
from graphsvc.e2e.model import E2EModel, Example
from graphsvc.loaders.documents import document_graph


def choose(model: E2EModel, document: Document, stance: Stance) -> tuple[np.ndarray, int]:
    """The probability of each of the four triplets on the stance's two names, and which of them is the stance.

    They are: the name that comes first in the text for the other, against it, and the same two reversed.
    """
    gold = align(document, [stance])[stance.sentence][0]
    reverse = Aligned(replace(stance, source=stance.target, target=stance.source), gold.target, gold.source)
    ways = sorted((gold, reverse), key=lambda way: (document.article.text.find(way.stance.source), way.stance.source))
    options: Sequence[Aligned] = [
        replace(way, stance=replace(way.stance, polarity=polarity)) for way in ways for polarity in POLARITIES
    ]
    example = Example(document, document_graph(document, model.knowledge), targets=[stance.sentence])
    return model.compare(example, options).softmax(0).numpy(), options.index(gold)

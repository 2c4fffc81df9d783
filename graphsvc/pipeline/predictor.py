"""Both models over one encoding of an article. Nothing here touches the database."""

import copy
import hashlib
from pathlib import Path

from graphsvc.annotation.annotator import annotate, sentences_of
from graphsvc.article import Article
from graphsvc.e2e.model import E2EModel, Example
from graphsvc.errors import InputError
from graphsvc.khan import explanation
from graphsvc.khan.inputs import Words, words_of
from graphsvc.khan.model import Khan
from graphsvc.loaders.documents import document_graph
from graphsvc.pipeline import scope
from graphsvc.pipeline.lanes import both
from graphsvc.prediction import Leaning, Prediction

NO_LEANING = Leaning(None, {})


class Predictor:
    """The models in the folder `model`, and the shipped ones for any that it lacks. Keep one to predict many times."""

    def __init__(self, model: str | Path | None = None) -> None:
        folder = Path(model) if model else None
        self.e2e, self.khan, self.hyperpartisan = (
            E2EModel.load(folder),
            Khan.load(folder),
            Khan.load(folder, "hyperpartisan"),
        )
        if self.e2e.config.oracle:
            raise InputError(
                f"{model}: this model was trained with --oracle, so it needs labels. Only `evaluate` can use it."
            )
        self.threshold = self.e2e.config.threshold
        models: list[E2EModel | Khan] = [self.e2e, self.khan, self.hyperpartisan]
        self.knowledge = {each.knowledge.fingerprint: each.knowledge for each in models}
        self.fingerprint = hashlib.sha256("".join(each.fingerprint for each in models).encode()).hexdigest()[:12]

    def at(self, min_confidence: float | None) -> "Predictor":
        """The same models with another threshold."""
        if min_confidence is None:
            return self
        if not 0 <= min_confidence <= 1:
            raise InputError(f"--min-confidence is {min_confidence}; it must lie between 0 and 1.")
        other = copy.copy(self)
        other.threshold = min_confidence
        return other

    def __call__(self, article: Article, explain: bool = False) -> Prediction:
        if not scope.is_english(article):
            note = "No leaning and no stances: the text does not seem to be English prose."
            return Prediction(annotate(article), NO_LEANING, None, (), (note,), self.fingerprint)
        outline = sentences_of(article)  # all that the encoder needs
        backbones = dict.fromkeys(model.backbone for model in (self.e2e, self.khan, self.hyperpartisan))
        document, encodings = both(
            lambda: annotate(article), lambda: {each: each.encode(each.article_layout(outline)) for each in backbones}
        )
        graphs = {key: document_graph(document, knowledge) for key, knowledge in self.knowledge.items()}
        inputs: dict[tuple[str, str, str], Words] = {}

        def words(model: Khan) -> Words:
            if (key := (model.config.backbone, model.config.words, model.knowledge.fingerprint)) not in inputs:
                encoded = encodings[model.backbone]
                hidden = encoded.hidden if model.config.words == "backbone" else None
                inputs[key] = words_of(document, graphs[key[2]], encoded.layout, hidden)
            return inputs[key]

        def scores(model: Khan) -> dict[str, float]:
            values = model.probabilities([words(model)])[0].tolist()
            return {label: round(value, 3) for label, value in zip(model.config.labels, values, strict=True)}

        example = Example(document, graphs[self.e2e.knowledge.fingerprint], encoded=encodings[self.e2e.backbone])
        generated = self.e2e.generate(example)
        stances, views = tuple(self.e2e.stances(generated, self.threshold)), tuple(self.e2e.views(example, generated))
        if reason := scope.why_no_leaning(document):
            return Prediction(document, NO_LEANING, None, stances, (reason,), self.fingerprint, views)
        sides, graph = scores(self.khan), graphs[self.khan.knowledge.fingerprint]
        why = explanation.explain(self.khan, document, graph, words(self.khan)) if explain else None
        leaning = Leaning(max(sides, key=sides.__getitem__), sides, why)
        hyperpartisan = scores(self.hyperpartisan)["hyperpartisan"]
        return Prediction(document, leaning, hyperpartisan, stances, (), self.fingerprint, views)

"""Which way a news article leans, and who supports or opposes whom in it, kept in Neo4j.

Each name is imported on first use, so that `import graphsvc` and the light commands stay quick.
"""

import warnings
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from graphsvc.analysis.analyze import analyze as analyze
    from graphsvc.analysis.exports import export_network as export_network
    from graphsvc.analysis.exports import export_stances as export_stances
    from graphsvc.analysis.sides import ingest_ratings as ingest_ratings
    from graphsvc.embeddings.embed import embed as embed
    from graphsvc.errors import GraphsvcError as GraphsvcError
    from graphsvc.evaluation.leanings import cross_validate_khan as cross_validate_khan
    from graphsvc.evaluation.leanings import evaluate_khan as evaluate_khan
    from graphsvc.evaluation.stances import evaluate_e2e as evaluate_e2e
    from graphsvc.ingestion.articles import ingest_articles as ingest_articles
    from graphsvc.ingestion.articles import ingest_dataset as ingest_dataset
    from graphsvc.ingestion.graphs import ingest_graph as ingest_graph
    from graphsvc.ingestion.posts import ingest_posts as ingest_posts
    from graphsvc.ingestion.standard import ingest as ingest
    from graphsvc.ingestion.vectors import export_vectors as export_vectors
    from graphsvc.ingestion.vectors import ingest_vectors as ingest_vectors
    from graphsvc.pipeline.predicting import predict as predict
    from graphsvc.pipeline.predicting import predict_each as predict_each
    from graphsvc.queries.article import stored_article as stored_article
    from graphsvc.queries.named import query as query
    from graphsvc.queries.neighbours import neighbours as neighbours
    from graphsvc.queries.selection import Selection as Selection
    from graphsvc.readers.records import make_article as make_article
    from graphsvc.review.coding import agreement as agreement
    from graphsvc.review.coding import coding_sample as coding_sample
    from graphsvc.review.corrections import correct_stance as correct_stance
    from graphsvc.review.corrections import corrections as corrections
    from graphsvc.review.corrections import merge_entities as merge_entities
    from graphsvc.review.corrections import merge_from_sheet as merge_from_sheet
    from graphsvc.review.corrections import split_entity as split_entity
    from graphsvc.review.corrections import undo as undo
    from graphsvc.server.backup import backup as backup
    from graphsvc.server.backup import restore as restore
    from graphsvc.store.gds import gds as gds
    from graphsvc.store.removal import remove_articles as remove_articles
    from graphsvc.store.removal import remove_collection as remove_collection
    from graphsvc.store.removal import remove_person as remove_person
    from graphsvc.training import train_e2e as train_e2e
    from graphsvc.training import train_khan as train_khan
    from graphsvc.web.service import serve as serve

_MODULES = {
    "embeddings.embed": ["embed"],
    "errors": ["GraphsvcError"],
    "evaluation.leanings": ["cross_validate_khan", "evaluate_khan"],
    "evaluation.stances": ["evaluate_e2e"],
    "ingestion.articles": ["ingest_articles", "ingest_dataset"],
    "ingestion.graphs": ["ingest_graph"],
    "ingestion.posts": ["ingest_posts"],
    "ingestion.standard": ["ingest"],
    "ingestion.vectors": ["export_vectors", "ingest_vectors"],
    "pipeline.predicting": ["predict", "predict_each"],
    "queries.named": ["query"],
    "queries.neighbours": ["neighbours"],
    "readers.records": ["make_article"],
    "server.backup": ["backup", "restore"],
    "store.removal": ["remove_articles", "remove_collection", "remove_person"],
    "analysis.analyze": ["analyze"],
    "analysis.exports": ["export_network", "export_stances"],
    "analysis.sides": ["ingest_ratings"],
    "queries.selection": ["Selection"],
    "review.corrections": [
        "correct_stance",
        "corrections",
        "merge_entities",
        "merge_from_sheet",
        "split_entity",
        "undo",
    ],
    "review.coding": ["agreement", "coding_sample"],
    "queries.article": ["stored_article"],
    "web.service": ["serve"],
    "store.gds": ["gds"],
    "training": ["train_e2e", "train_khan"],
}
_HOME = {name: module for module, names in _MODULES.items() for name in names}
__all__ = sorted(_HOME)

# PyG and PyKEEN cause it on import, and a user can do nothing about it.
warnings.filterwarnings("ignore", "`torch.jit.script` is deprecated")


def __getattr__(name: str) -> Any:
    if name not in _HOME:
        raise AttributeError(f"module 'graphsvc' has no attribute {name!r}")
    return getattr(import_module(f"graphsvc.{_HOME[name]}"), name)

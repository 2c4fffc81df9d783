"""The calls behind `graphsvc export stances` and `export network`."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

import networkx as nx
import pandas as pd

from graphsvc.analysis.sides import known_parties
from graphsvc.analysis.statements import read_statements, ties, with_keys
from graphsvc.queries.selection import Selection
from graphsvc.store.database import Row, connect
from graphsvc.writing import as_cell, new_file

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@contextmanager
def _selected(
    path: str | Path, endings: tuple[str, ...], selection: Selection | None, text: bool, overwrite: bool
) -> Iterator[tuple[Path, pd.DataFrame, Row]]:
    """The file to write, the statements, and where they come from."""
    with new_file(path, endings, overwrite) as draft, connect() as database:
        parameters = (selection or Selection()).parameters(database)
        frame = read_statements(database, parameters, text)
        models = sorted(frame["model"].dropna().unique())
        yield draft, frame, {"graphsvc": version("graphsvc"), "models": models, "selection": parameters}


def export_stances(
    path: str | Path, selection: Selection | None = None, *, text: bool = True, overwrite: bool = False
) -> Row:
    with _selected(path, (".csv", ".parquet"), selection, text, overwrite) as (draft, frame, about):
        frame["graphsvc"] = about["graphsvc"]
        if draft.suffix == ".parquet":
            frame.attrs = about
            frame.to_parquet(draft, index=False)
        else:  # with a byte-order mark, by which Excel knows UTF-8
            frame.map(as_cell).to_csv(draft, index=False, encoding="utf-8-sig")
    return {"file": str(path), "stances": len(frame)}


def export_network(
    path: str | Path, selection: Selection | None = None, *, text: bool = True, overwrite: bool = False
) -> Row:
    """One edge for each ordered pair, since Gephi merges parallel ones. Its weight is all of its statements."""
    with _selected(path, (".gexf", ".graphml"), selection, text, overwrite) as (draft, frame, about):
        frame, parties = with_keys(frame), known_parties()
        for column in ("source", "target", *(["text"] if text else [])):
            frame[column] = frame[column].map(lambda value: _NOT_XML.sub("", value))
        kinds = {
            name: kind
            for end in ("source", "target")
            for name, kind in frame[[end, f"{end}_type"]].to_numpy()
            if kind != "local"
        }
        surest = frame.sort_values("confidence", kind="stable")
        evidence = {(s, t): words for s, t, words in surest[["source", "target", "text"]].to_numpy()} if text else {}
        graph = nx.DiGraph(name=json.dumps(about))
        for tie in ties(frame).to_dict("records"):
            pair, net = (tie["source"], tie["target"]), tie["support"] - tie["opposition"]
            graph.add_nodes_from(
                (name, {"label": name, "kind": kinds[name], "party": parties.get(name, "")}) for name in pair
            )
            graph.add_edge(
                *pair,
                weight=float(tie["statements"]),
                support=tie["support"],
                opposition=tie["opposition"],
                articles=tie["articles"],
                balance=round(net / tie["statements"], 3),
                sign="POS" if net > 0 else "NEG" if net < 0 else "MIXED",
                **({"evidence": evidence[pair]} if text else {}),
            )
        (nx.write_gexf if draft.suffix == ".gexf" else nx.write_graphml)(graph, draft)
    return {"file": str(path), "entities": len(graph), "edges": graph.number_of_edges()}

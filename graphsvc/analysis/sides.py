"""Outlets' sides and people's parties. Both are imported facts, never a model's guess."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from graphsvc.annotation.lexicon import shipped_lexicon
from graphsvc.errors import InputError
from graphsvc.names import entity_id, fold
from graphsvc.readers.files import suffix
from graphsvc.readers.politicians import read_politicians
from graphsvc.readers.rows import sheet
from graphsvc.readers.text import one_line
from graphsvc.store.database import Database, Row, connect

SIDES = ("left", "center", "right")
PARTIES = ("D", "R")
RATING_COLUMNS = {
    "outlet": ("outlet", "source", "news source", "publication", "name"),
    "side": ("side", "rating", "bias", "leaning", "bias rating"),
}
BUILT_IN = "known"
SPELLINGS = dict.fromkeys(("d", "dem", "democrat", "democratic"), "D") | dict.fromkeys(
    ("r", "rep", "republican", "gop"), "R"
)
SPELLINGS |= dict.fromkeys(("", "i", "independent", "none"), "")
PARTY_COLUMNS = {"name": ("name", "entity", "person"), "party": ("party",)}


def side_of(rating: str | None) -> str | None:
    """AllSides' and others' wordings: "Lean Left" and "left-center" are left."""
    words = set(fold(rating or "").split()) - {"lean", "leans", "far", "extreme"}
    if words and words <= {"center", "centre", "left", "right"} and not {"left", "right"} <= words:
        return next((side for side in ("left", "right") if side in words), "center")
    return None


def ingest_ratings(path: str | Path) -> Row:
    """Outlets are matched to articles' by name, apart from case and punctuation. A later rating replaces an earlier."""
    sides: dict[str, tuple[str, str]] = {}
    unrated = 0
    for place, row in sheet(Path(path), RATING_COLUMNS, ("outlet", "side")):
        if fold(row["side"]) in ("", "mixed", "not rated", "allsides"):
            unrated += 1
        elif not (side := side_of(row["side"])) or not fold(outlet := one_line(row["outlet"])):
            raise InputError(f"{path}{place}: expected an outlet and left, center or right. Nothing was stored.")
        elif sides.setdefault(fold(outlet), (outlet, side))[1] != side:
            raise InputError(f"{path}{place}: {outlet} is rated twice, differently. Nothing was stored.")
    with connect() as database:
        database.write("analysis/write_ratings", rows=list(sides.values()))
    return {"rated": len(sides), "unrated": unrated}


def article_sides(database: Database, parameters: Mapping[str, object]) -> dict[str, str | None]:
    """By key: the outlet's rating, or else the one that a data set gave the article."""
    rated = {fold(row["outlet"]): row["side"] for row in database.stream("analysis/ratings")}
    rows = database.stream("analysis/articles", **parameters)
    return {row["key"]: rated.get(fold(row["outlet"] or "")) or side_of(row["rating"]) for row in rows}


def known_parties(sources: Sequence[str | Path] = (BUILT_IN,)) -> dict[str, str]:
    """By entity id. A source is a table of name and party, a politicians' file, or `known` for the linker's list."""
    entries = [entry for entry in shipped_lexicon().entries.values() if entry.party]
    parties = {name: e.party or "" for e in entries if e.type != "person" for name in (e.name, e.id)}
    for source in sources:
        if source == BUILT_IN:
            parties |= {entry.id: entry.party or "" for entry in entries}
        elif suffix(path := Path(source)) in (".json", ".yaml"):
            parties |= {
                p.id: parties[p.parties[-1]] for p in read_politicians(path) if p.parties and p.parties[-1] in parties
            }
        else:
            parties |= dict(_listed(path))
    return {name: party for name, party in parties.items() if party}


def _listed(path: Path) -> Iterator[tuple[str, str]]:
    for place, row in sheet(path, PARTY_COLUMNS, ("name", "party")):
        if (party := SPELLINGS.get(fold(row["party"]).split(" ")[0])) is None:
            raise InputError(f"{path}{place}: the party is {row['party']!r}; it must be D, R or empty.")
        yield entity_id(row["name"]), party

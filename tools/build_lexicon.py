"""Rewrite the shipped lexicon from the standard knowledge. Run `graphsvc ingest` on an empty database first."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from graphsvc.annotation.lexicon import PATH, Known, Lexicon, table
from graphsvc.document import EntityType
from graphsvc.readers.politicians import OFFICES, PARTIES
from graphsvc.store.database import connect

TITLES = dict(zip(OFFICES.values(), ("president", "vice president", "senator", "representative"), strict=True))
SIDES = {PARTIES["Democratic"]: "D", PARTIES["Republican"]: "R"}
PLACE_RELATIONS = {"shares border with", "located in time zone", "twinned administrative body", "diplomatic relation"}
ORGANIZATIONS = {"University", "Political party", "Business", "Business enterprise", "International organization"}
AMERICAN, IN_CONGRESS, INSTITUTION = 30, 30, 10_000  # fame beyond the count of facts: this is a tool for US news


def known(row: Any) -> Iterator[Known]:
    facts = {(relation, tail) for _, relation, tail in row["facts"]}
    kinds = {tail for relation, tail in facts if relation == "instance of"}
    politician = any(graph == "politicians" for graph, _, _ in row["facts"])
    if not politician and "Human" not in kinds:
        kind: EntityType = "place" if PLACE_RELATIONS & {relation for relation, _ in facts} else "organization"
        if kind == "place" or kinds & ORGANIZATIONS:
            yield Known(row["id"], kind, fame=len(facts))
        return
    served = sorted(row["terms"], key=lambda term: term[1])
    terms = [(TITLES[office], start, end) for office, start, end, _ in served]
    terms += [("speaker", start, end) for name, start, end in table("speakers") if name == row["id"]]
    listed = {tail for graph, _, tail in row["facts"] if graph == "politicians"} & set(SIDES)
    parties = {served[-1][3]} if served else listed or {tail for _, tail in facts} & set(SIDES)
    sexes = {tail.lower() for relation, tail in facts if relation == "sex or gender"} & {"male", "female"}
    american = politician or ("country of citizenship", "United States") in facts
    recent = (row["last_in_congress"] or 0) >= 2010 or any(end >= "2010" for _, _, end in terms)
    yield Known(
        row["id"],
        "person",
        tuple(row["aliases"]),
        row["gender"] or min(sexes, default=None),
        SIDES.get(parties.pop()) if len(parties) == 1 else None,
        len(facts) + AMERICAN * american + IN_CONGRESS * recent,
        tuple(terms),
    )


def split(cells: list[str]) -> tuple[str, ...]:
    return tuple(alias for cell in cells for alias in cell.split("|"))


def main() -> None:
    with connect() as database:
        entries = {entry.id: entry for row in database.stream("names/lexicon") for entry in known(row)}
    for identifier, gender, *aliases in table("people"):
        entry = entries.get(identifier, Known(identifier, "person", fame=AMERICAN + IN_CONGRESS))
        entries[identifier] = replace(entry, gender=gender, aliases=entry.aliases + split(aliases))
    for identifier, kind, *aliases in table("institutions"):
        entries[identifier] = Known(identifier, kind, split(aliases), party=SIDES.get(identifier), fame=INSTITUTION)
    Lexicon(entries.values()).save(PATH)


if __name__ == "__main__":
    main()
